"""Keeping sources between the rebuilds of `mkdocs serve`, since an edit changes few of them."""

import time
from collections.abc import Callable

from msgspec.structs import asdict

from guidebook.formats.model import Request, SourceVersion

# File systems round their times down, some by this much.
_CLOCK_SECONDS = 2


class ReadCache:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[object, SourceVersion, set[str], float]] = {}

    def read(
        self, read: Callable[[Request, str], SourceVersion], request: Request, version: str, name: str
    ) -> SourceVersion:
        """`version` is what the tree calls it, and `name` what the site does."""
        tree = request.tree
        inputs = (tree.identity, version, request.options, request.languages)
        known_inputs, source, paths, since = self._known.get((tree.source, name), (None, None, set(), 0))
        if source and known_inputs == inputs and tree.is_unchanged(paths, since):
            fields = asdict(source)
            fields["tree"] = tree
            return SourceVersion(**fields)
        start, since = len(tree.consulted), time.time() - _CLOCK_SECONDS
        source = read(request, version)
        self._known[tree.source, name] = inputs, source, set(tree.consulted[start:]), since
        return source

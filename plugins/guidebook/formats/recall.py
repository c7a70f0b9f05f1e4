"""Keeping volumes between the rebuilds of `mkdocs serve`, since an edit changes few of them."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from guidebook.formats.model import Request, Volume

# File systems round their times down, some by this much.
_CLOCK_SECONDS = 2


class Recall:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[object, Volume, set[str], float]] = {}

    def volume(
        self, read: Callable[[Request, str], Volume], request: Request, version: str, name: str
    ) -> Volume:
        """`version` is what the tree calls it, and `name` what the site does."""
        tree = request.tree
        inputs = (tree.identity, version, request.options, request.languages)
        known_inputs, volume, paths, since = self._known.get((tree.source, name), (None, None, set(), 0))
        if volume and known_inputs == inputs and tree.is_unchanged(paths, since):
            return replace(volume, tree=tree)
        start, since = len(tree.consulted), time.time() - _CLOCK_SECONDS
        volume = read(request, version)
        self._known[tree.source, name] = inputs, volume, set(tree.consulted[start:]), since
        return volume

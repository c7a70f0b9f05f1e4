"""Keeping sources between the rebuilds of `mkdocs serve`, since an edit changes few of them."""

import time
from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict

from guidebook.formats.model import Request, SourceVersion
from guidebook.formats.submodules import submodule_findings

# File systems round their times down, some by this much.
_CLOCK_SECONDS = 2


class ReadCache:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[object, SourceVersion, set[str], float]] = {}

    def read(
        self,
        read: Callable[[Request, str], SourceVersion],
        request: Request,
        version: str,
        name: str,
        is_moving: bool = True,
    ) -> SourceVersion:
        """`version` is what the tree calls it, and `name` what the site does."""
        tree = request.tree
        inputs = (tree.identity, version, is_moving, request.options, request.languages, request.has_versions)
        known_inputs, source, paths, since = self._known.get((tree.source, name), (None, None, set(), 0))
        if source and known_inputs == inputs and tree.is_unchanged(paths, since):
            return _changed(source, tree=tree)
        start, since = len(tree.consulted), time.time() - _CLOCK_SECONDS
        source = read(request, version)
        findings = [*source.findings, *submodule_findings(source)]
        source = _changed(source, version=version or name, is_moving=is_moving, findings=findings)
        self._known[tree.source, name] = inputs, source, set(tree.consulted[start:]), since
        return source


def _changed(source: SourceVersion, **fields: Any) -> SourceVersion:
    """Unlike `replace`, this hands the guides over to the new value."""
    return SourceVersion(**asdict(source) | fields)

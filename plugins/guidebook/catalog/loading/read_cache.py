"""Cache sources between the rebuilds of `mkdocs serve`, since an edit changes few of them."""

import time
from collections.abc import Callable

from guidebook.catalog.loading.submodules import submodule_findings
from guidebook.reading.model import Request, SourceVersion
from guidebook.reading.selection import ignored_pages
from guidebook.sources.folder import CLOCK_SECONDS


class ReadCache:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[object, SourceVersion, set[str], float]] = {}

    def read(
        self,
        read: Callable[[Request, str], SourceVersion],
        request: Request,
        version: str,
        name: str,
        is_development: bool = True,
    ) -> SourceVersion:
        """Read one version of a source, or reuse the last result if nothing has changed.

        `version` is what upstream calls the version, and `name` is what this site calls it.
        """
        tree = request.tree
        inputs = (
            tree.identity,
            {path: tree.text(path) for path in tree.originals},
            version,
            is_development,
            request.options,
            request.languages,
            request.has_versions,
            request.is_docs_dir,
            request.meta_file,
        )
        known_inputs, source, paths, since = self._known.get((tree.source, name), (None, None, set(), 0))
        # Read a source with ignored pages again, since `git add -f` publishes one without changing a file.
        if (
            source
            and known_inputs == inputs
            and not ignored_pages(source)
            and tree.is_unchanged(paths, since)
        ):
            return source.changed(tree=tree)
        start, since = len(tree.consulted), time.time() - CLOCK_SECONDS
        source = read(request, version)
        findings = [*source.findings, *submodule_findings(source)]
        source = source.changed(version=version or name, is_development=is_development, findings=findings)
        self._known[tree.source, name] = inputs, source, set(tree.consulted[start:]), since
        return source

"""What `mkdocs serve` keeps from one build to the next, and what it watches."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs.exceptions import MkDocsException

from guidebook.book import Book
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.checks.reporting import as_line
from guidebook.compose.finding_overlays import FindingOverlays
from guidebook.findings import SITE, Finding
from guidebook.review.renames import RenameTracker
from guidebook.site.internals import reload_error_pages, watch_through_absence
from guidebook.site.server_notices import Notices, with_notices
from guidebook.sources.corrections.patches import FOLDER
from guidebook.sources.folder import FolderTree

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


log = logging.getLogger("mkdocs.plugins.guidebook")


class Serving:
    def __init__(self) -> None:
        self.read_cache = ReadCache()
        self._server: LiveReloadServer | None = None
        self._wanted: set[tuple[Path, bool]] = set()
        self._watched: set[Path] = set()
        self.renames = RenameTracker()
        # Why the last build failed, if it did, and the findings that no page shows.
        self._failure: list[str] = []
        self._findings: list[Finding] = []

    @property
    def is_running(self) -> bool:
        """Whether the server has started. It starts only after the first build."""
        return self._server is not None

    def start(self, server: LiveReloadServer) -> None:
        self._server, self._watched = server, set()
        server.builder = partial(self._rebuild, server.builder)
        server.set_app(with_notices(server.serve_request, self._notices))
        watch_through_absence(server)
        reload_error_pages(server)
        self._watch_more()

    def _rebuild(self, build: Callable[[], None]) -> None:
        """Build, and keep serving the last good site if that fails. MkDocs would block every request."""
        try:
            build()
        except MkDocsException as error:
            log.error(error.message)
            self._failure = [f"This is the last site that could be built. {error.message}"]
        else:
            self._failure = []

    def _notices(self) -> Notices:
        errors, warnings = (
            [as_line(each) for each in self._findings if each.severity == severity]
            for severity in ("error", "warning")
        )
        return Notices(self._failure or errors, warnings)

    def show(self, book: Book, late_findings: list[Finding]) -> None:
        """Keep the open findings that no page shows, to show them above every page."""
        overlays = FindingOverlays(book)
        self._findings = [each for each in book.open_findings if not overlays.place_of(each)[0]]
        self._findings += [each for each in late_findings if not each.accepted]

    def watch(self, book: Book) -> None:
        self._wanted = set(_watched_paths(book))
        self._watch_more()

    def _watch_more(self) -> None:
        # If a folder is wanted both alone and recursively, watch it recursively.
        for path, recursive in sorted(self._wanted, reverse=True):
            if self._server and path not in self._watched:
                self._server.watch(str(path), recursive=recursive)
                self._watched.add(path)


def _watched_paths(book: Book) -> Iterator[tuple[Path, bool]]:
    """Return each path to watch, and whether recursively. Folders that a build writes to are left out."""
    project = book.project
    written = (project.cache.clones.parent.resolve(), project.site_dir.resolve())
    yield from ((path, False) for path in (project.lock_file, project.baseline_file))
    yield from _around(project.components_dir, written)
    yield from _around(project.config_file.parent / FOLDER, written)
    built = {edition.version for edition in book.editions}
    local = [
        (version, source.tree, [source.tree.root / name for name in source.folders])
        for version, sources in book.catalog.sources.items()
        for source in sources
        if isinstance(source.tree, FolderTree) and source.tree.source != SITE
    ]
    own = {folder for version, _, folders in local if version in built for folder in folders}
    guides = {each for folder in own for each in _around(folder, written)}
    yield from guides
    # Each path costs MkDocs a polling thread, so the guides of versions that are not served are left out.
    covered = {path for path, is_recursive in guides if is_recursive}
    covered |= {folder for _, _, folders in local for folder in folders} - own
    # Sidebars, menus, partials and images can be anywhere.
    for tree in {tree for version, tree, _ in local if version in built}:
        for folder in (tree.root / name for name in tree.folders_consulted()):
            if covered.isdisjoint((folder, *folder.parents)):
                yield from [(folder, False)] if folder.is_dir() else _around(folder, written)


def _around(folder: Path, written: tuple[Path, ...]) -> Iterator[tuple[Path, bool]]:
    """Return the paths to watch for a folder, which need not exist yet."""
    if folder.is_file() or folder in written:
        return
    if not any(path.is_relative_to(folder) for path in written) and not (folder / ".git").exists():
        yield folder, True
        return
    yield folder, False
    for child in sorted(folder.glob("*")):
        if not child.name.startswith(".") and child.name != "node_modules":
            yield from _around(child, written)

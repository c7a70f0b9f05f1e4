"""What `mkdocs serve` keeps from one build to the next."""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs.exceptions import MkDocsException

from guidebook.book import Book
from guidebook.checks.reporting import as_line
from guidebook.compose.finding_overlays import FindingOverlays
from guidebook.formats.read_cache import ReadCache
from guidebook.review.renames import RenameTracker
from guidebook.site.internals import reload_error_pages, watch_through_absence
from guidebook.site.server_notices import with_notices
from guidebook.site.watching import watched_paths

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
        self._findings: list[str] = []

    @property
    def is_running(self) -> bool:
        """Whether the server has started, which it has not during the first build."""
        return self._server is not None

    def start(self, server: LiveReloadServer) -> None:
        self._server, self._watched = server, set()
        server.builder = partial(self._rebuild, server.builder)
        server.set_app(with_notices(server.serve_request, lambda: self._failure or self._findings))
        watch_through_absence(server)
        reload_error_pages(server)
        self._watch_more()

    def _rebuild(self, build: Callable[[], None]) -> None:
        """Build, and keep the last good site if that fails. MkDocs would hold back every request."""
        try:
            build()
        except MkDocsException as error:
            log.error(error.message)
            self._failure = [f"This is the last site that could be built. {error.message}"]
        else:
            self._failure = []

    def watch(self, book: Book) -> None:
        overlays = FindingOverlays(book)
        self._findings = [
            as_line(each)
            for each in book.open_findings
            if each.severity == "error" and not overlays.place_of(each)[0]
        ]
        self._wanted = set(watched_paths(book))
        self._watch_more()

    def _watch_more(self) -> None:
        # If a folder is wanted both alone and recursively, watch it recursively.
        for path, recursive in sorted(self._wanted, reverse=True):
            if self._server and path not in self._watched:
                self._server.watch(str(path), recursive=recursive)
                self._watched.add(path)

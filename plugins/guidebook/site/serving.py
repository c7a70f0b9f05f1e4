"""What `mkdocs serve` keeps from one build to the next."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from guidebook.book import Book
from guidebook.formats.read_cache import ReadCache
from guidebook.review.renames import RenameTracker
from guidebook.site.internals import reload_error_pages, watch_through_absence
from guidebook.site.watching import watched_paths

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


class Serving:
    def __init__(self) -> None:
        self.read_cache = ReadCache()
        self._server: LiveReloadServer | None = None
        self._wanted: set[tuple[Path, bool]] = set()
        self._watched: set[Path] = set()
        self.renames = RenameTracker()

    @property
    def is_running(self) -> bool:
        """Whether the server has started, which it has not during the first build."""
        return self._server is not None

    def start(self, server: LiveReloadServer) -> None:
        self._server, self._watched = server, set()
        watch_through_absence(server)
        reload_error_pages(server)
        self._watch_more()

    def watch(self, book: Book) -> None:
        self._wanted = set(watched_paths(book))
        self._watch_more()

    def _watch_more(self) -> None:
        # If a folder is wanted both alone and recursively, watch it recursively.
        for path, recursive in sorted(self._wanted, reverse=True):
            if self._server and path not in self._watched:
                self._server.watch(str(path), recursive=recursive)
                self._watched.add(path)

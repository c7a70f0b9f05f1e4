"""What `mkdocs serve` keeps from one build to the next."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import address_key
from guidebook.formats.read_cache import ReadCache
from guidebook.links.redirects.table import Redirect
from guidebook.publish.diff import compare
from guidebook.publish.manifest import Manifest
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
        self._manifest: Manifest | None = None
        self._moves: dict[str, str] = {}

    @property
    def is_running(self) -> bool:
        """False during the first build."""
        return self._server is not None

    def start(self, server: LiveReloadServer) -> None:
        self._server, self._watched = server, set()
        watch_through_absence(server)
        reload_error_pages(server)
        self._watch_more()

    def watch(self, book: Book) -> None:
        self._wanted = set(watched_paths(book))
        self._watch_more()

    def with_renames(self, book: Book, manifest: Manifest) -> Book:
        """With a redirect for each page that was renamed meanwhile, so that a browser on it follows."""
        moved = {was.address: now.address for was, now in compare(self._manifest or manifest, manifest).moved}
        self._manifest = manifest
        self._moves = {old: moved.get(new, new) for old, new in self._moves.items()} | moved
        page_at = book.catalog.page_at
        added = [
            Redirect(old, new)
            for old, new in self._moves.items()
            if page_at(new) and not page_at(old) and address_key(old) not in book.redirects.by_key
        ]
        return replace(book, redirects=replace(book.redirects, exact=[*book.redirects.exact, *added]))

    def _watch_more(self) -> None:
        # A folder that is wanted both ways is watched with all below it.
        for path, recursive in sorted(self._wanted, reverse=True):
            if self._server and path not in self._watched:
                self._server.watch(str(path), recursive=recursive)
                self._watched.add(path)

"""Redirect pages that are renamed under `mkdocs serve`, so that an open browser tab follows them."""

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import address_key
from guidebook.links.redirects.table import Redirect
from guidebook.review.diff import compare
from guidebook.stored.manifest import Manifest


class RenameTracker:
    def __init__(self) -> None:
        self._manifest: Manifest | None = None
        self._moves: dict[str, str] = {}

    def with_redirects(self, book: Book, manifest: Manifest) -> Book:
        """Add a redirect for each page that was renamed since the first call."""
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

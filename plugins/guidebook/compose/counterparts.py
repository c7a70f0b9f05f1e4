"""The same page in another edition, for the version and language menus."""

from itertools import count

from guidebook.book import Book
from guidebook.catalog.model import Edition, GuidePage, Page
from guidebook.file_names import without_suffix
from guidebook.likeness import clear_matches


class Counterparts:
    def __init__(self, book: Book) -> None:
        self._catalog = book.catalog
        # A lineage is one page through its renames: its number by version and id, and its id by the two.
        self._lineages: dict[tuple[str, str], int] = {}
        self._ids: dict[tuple[str, int], str] = {}
        self._trace(book)

    def of(self, page: Page, viewed: Edition, edition: Edition) -> Page:
        """The page itself, under whichever name; else the nearest chapter that exists."""
        own, target = self._catalog.editions[viewed], self._catalog.editions[edition]
        # An unversioned page would lead back to itself, and the reader could never leave it.
        if not page.versioned and edition.version != viewed.version:
            return target.home
        lineage = self._lineages.get((viewed.version, page.id), -1)
        if found := target.pages.get(page.id) or target.pages.get(
            self._ids.get((edition.version, lineage), "")
        ):
            return found
        chapter = (
            page.place.chapter
            if page.place
            else next((c.id for c in own.chapters.values() if c.index == page.id), "")
        )
        while chapter not in target.chapters:
            chapter = own.chapters[chapter].place.chapter
        return target.pages[target.chapters[chapter].index or ""]

    def _trace(self, book: Book) -> None:
        """Compare each version with the one before it, so that the work grows with their number."""
        declared = {
            without_suffix(old): without_suffix(new or "")
            for old, new in book.project.options.redirects.items()
        }
        numbers, by_id = count(), dict[str, int]()
        newer: dict[str, GuidePage] = {}
        newer_version = ""
        for version, edition in _first_of_each(book.editions):
            pages = {
                name: page
                for name, page in self._catalog.editions[edition].pages.items()
                if page.kind == "guide"
            }
            only_here, only_newer = (
                [book.articles.likeness(page) for name, page in ours.items() if name not in theirs]
                if newer
                else []
                for ours, theirs in ((pages, newer), (newer, pages))
            )
            renames = (
                clear_matches(only_here, only_newer)
                | book.redirects.moves.renames.get(newer_version, {})
                | declared
            )
            for name in pages:
                known = by_id.get(name, by_id.get(renames.get(name, "")))
                by_id[name] = self._lineages[version, name] = next(numbers) if known is None else known
                self._ids[version, by_id[name]] = name
            newer, newer_version = pages, version


def _first_of_each(editions: list[Edition]) -> list[tuple[str, Edition]]:
    first: dict[str, Edition] = {}
    for edition in editions:
        first.setdefault(edition.version, edition)
    return list(first.items())

"""Choose the canonical address of a page that exists in several versions."""

from guidebook.book import Book
from guidebook.catalog.model import Page


def canonical_page(book: Book, page: Page) -> Page:
    """Return the page's copy in the default version, or else in the newest release."""
    catalog = book.catalog
    if book.project.options.versions.canonical == "own" or not page.versioned:
        return page
    series = catalog.series[page.series]
    for name in (series.default, *(each for each in series.names if each != series.development)):
        edition = catalog.edition_in(series, name, page.edition.language)
        if edition == page.edition:
            break
        other = book.counterparts.same(page, edition) if edition in book.editions else None
        if (
            other
            and other.kind == page.kind
            and not (other.kind == "guide" and other.guide.visibility.is_hidden)
        ):
            return canonical_page(book, other)
    return page

"""Choose the address that search engines get for a page that several versions have."""

from guidebook.book import Book
from guidebook.catalog.model import Edition, Page


def canonical_page(book: Book, page: Page) -> Page:
    """Return the page's copy in the default version, or else in the newest release."""
    catalog = book.catalog
    if book.project.options.versions.canonical == "own" or not page.versioned:
        return page
    releases = (each for each in catalog.versions if each != catalog.development_version)
    for version in (catalog.default.version, *releases):
        edition = Edition(version, page.edition.language)
        if edition == page.edition:
            break
        other = book.counterparts.same(page, edition) if edition in book.editions else None
        if other and other.kind == page.kind and not (other.kind == "guide" and other.guide.is_hidden):
            return canonical_page(book, other)
    return page

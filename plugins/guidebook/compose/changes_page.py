"""The lists on the page of a release's changes."""

from functools import partial

from guidebook.book import Book
from guidebook.catalog.model import Contents, Edition, GuidePage, guide_pages
from guidebook.catalog.version_changes import PageState, changes_between
from guidebook.compose.urls import relative
from guidebook.support.templating import render_template


def changes_html(book: Book, contents: Contents, page: GuidePage) -> str:
    earlier = book.catalog.editions[Edition(page.guide.compares_with, page.edition.language)]
    sections = changes_between(_states(book, earlier), _states(book, contents))
    href = partial(relative, page.address)
    return render_template("guidebook/version-changes.html", sections=sections, href=href)


def _states(book: Book, contents: Contents) -> dict[str, PageState]:
    return {
        page.id: PageState(
            book.quoted_title(page),
            page.address,
            (page.original or page.guide).digests.wording,
            page.guide.reference.signatures if page.guide.reference else None,
        )
        for page in guide_pages(contents.pages.values())
        if page.versioned and not page.guide.visibility.is_hidden and not page.guide.compares_with
    }

"""The lists on the page of a release's changes."""

from functools import partial

from guidebook.book import Book
from guidebook.catalog.model import Contents, Edition, GuidePage, guide_pages, is_hidden
from guidebook.catalog.version_changes import PageState, changes_between
from guidebook.compose.urls import relative
from guidebook.links.pairing import former_ids
from guidebook.support.templating import render_template


def changes_html(book: Book, contents: Contents, page: GuidePage) -> str:
    earlier = book.catalog.editions[Edition(page.guide.compares_with, page.edition.language)]
    old, new = _compared(earlier), _compared(contents)
    former = former_ids(old, new, book.redirects.permanent_targets(), book.articles.identity)
    sections = changes_between(_states(book, old), _states(book, new), former)
    href = partial(relative, page.address)
    return render_template("guidebook/version-changes.html", sections=sections, href=href)


def _compared(contents: Contents) -> list[GuidePage]:
    pages = guide_pages(contents.pages.values())
    return [page for page in pages if page.versioned and not (is_hidden(page) or page.guide.compares_with)]


def _states(book: Book, pages: list[GuidePage]) -> dict[str, PageState]:
    return {
        page.id: PageState(
            book.quoted_title(page),
            page.address,
            (page.original or page.guide).digests.wording,
            page.guide.reference.signatures if page.guide.reference else None,
        )
        for page in pages
    }

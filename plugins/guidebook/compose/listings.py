"""The list of a chapter's pages."""

import posixpath
from collections.abc import Container
from html import unescape

from guidebook.book import Book
from guidebook.catalog.model import Page
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.compose.summaries import first_paragraph, shortened
from guidebook.compose.urls import relative
from guidebook.reading.markdown.model import Article
from guidebook.reading.model import STANDALONE, localized
from guidebook.sources.tree import is_below, join
from guidebook.support.languages import Words, say
from guidebook.support.templating import render_template


def listing_html(page: Page, navigation: Navigation, book: Book, left_out: Container[str] = ()) -> str:
    """Render the list of a chapter's pages.

    The chapter is the one whose index is `page`, or else the one that contains `page`.
    """
    led = navigation.led_by.get(page.id)
    # A page that is kept out of the navigation has no chapter, so use its folder.
    folder = "" if is_below(page.id, STANDALONE) else posixpath.dirname(page.id)
    members = navigation.by_chapter.get(led.id if led else page.place.chapter if page.place else folder, [])
    items = _with_targets(book.written.items(members, book.catalog.editions[page.edition].home))
    return render_template(
        "guidebook/chapter.html",
        description=(page.kind == "listing" and navigation.override(page, "description"))
        or (led and localized(led.descriptions, page.edition.language)),
        cards=[
            _card(item, page, navigation, book)
            for item in items
            if (not item.page or item.page.id != page.id) and item.id not in left_out
        ],
    )


def sources_html(page: Page, book: Book, navigation: Navigation, words: Words) -> str:
    """Render a card for each source that has its own versions, with its newest release."""
    series_by_chapter = {
        join(book.project.options.sources[name].into): each
        for name, each in book.catalog.series.items()
        if name
    }
    cards = [
        _card(item, page, navigation, book) | {"note": say(words, "newest_release", version=series.newest)}
        for item in book.written.items(list(navigation.chapters()), page)
        if (series := series_by_chapter.get(item.id))
    ]
    return render_template("guidebook/chapter.html", description="", cards=cards) if cards else ""


def _card(item: NavItem, listing: Page, navigation: Navigation, book: Book) -> dict[str, str]:
    target = f"/{item.page.address}" if item.page else item.url or ""
    return {
        "href": relative(listing.address, target[1:]) if target.startswith("/") else target,
        "label": item.label,
        "note": "",
        "description": book.quoted_description(item.page, navigation) or summary_of(item, book)
        if item.page
        else "",
    }


def summary_of(item: NavItem, book: Book) -> str:
    """Summarise a navigation item by the start of its page's first paragraph.

    If there is none, list the labels of the item's children, or else the page's section titles.
    """
    page = item.page if item.page and item.page.kind == "guide" else None
    article = book.quoted_article(page) if page and not page.guide.visibility.is_hidden else Article(parts=[])
    text = first_paragraph(article) or " · ".join(child.label for child in item.children or ())
    titles = (unescape(each.title) for each in article.searched_sections if each.title)
    return shortened(text or " · ".join(titles))


def _with_targets(items: list[NavItem]) -> list[NavItem]:
    return [
        found
        for item in items
        for found in ([item] if item.page or item.url else _with_targets(item.children or []))
    ]

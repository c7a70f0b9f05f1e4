"""What surrounds every page of an edition: the top navigation, the announcement and the footer."""

from collections.abc import Iterator

import msgspec
from rapidfuzz.distance import Prefix

from guidebook.book import Book
from guidebook.catalog.model import Edition, Page
from guidebook.compose.content import url_of
from guidebook.compose.model import Brand, Frame, SiteLink
from guidebook.compose.urls import encoded
from guidebook.config.options import LinkOptions, Options, Text
from guidebook.reading.model import localized
from guidebook.support.languages import match_language

_FEED_TYPES = {"rss": "application/rss+xml", "atom": "application/atom+xml", "json": "application/feed+json"}


def frame_of(book: Book, edition: Edition) -> Frame:
    options, blogs = book.project.options, book.catalog.editions[edition].blogs
    translated = options.translated.get(match_language(edition.language, options.translated) or "")
    return Frame(
        top_links=list(_links(options.top_links, book, edition)),
        footer_links=list(_links(options.footer_links, book, edition)),
        announcement=_text(options.announcement, edition.language),
        settings={
            key: text for key, text in msgspec.to_builtins(translated or {}).items() if text is not None
        },
        feeds=[
            (encoded(address), _FEED_TYPES[feed.kind], blogs.lists[feed.page].title)
            for address, feed in blogs.feeds.items()
            if address.removeprefix(blogs.root) in feed.blog.feeds
        ],
        brand=brand_of(options),
    )


def brand_of(options: Options) -> Brand:
    return Brand(options.colour, options.logo_has_name, options.dark_logo)


def current_link(links: list[SiteLink], page: Page, front: Page) -> int | None:
    """Return the index of the link in the top navigation to highlight on this page, or None."""
    address = encoded(page.address)
    targets = [
        (index, each) for index, link in enumerate(links) for each in link.links or [link] if each.is_inside
    ]
    around = [
        (len(folder), -index)
        for index, each in targets
        if address.startswith(folder := each.href.removesuffix("index.html"))
        and (folder != encoded(front.address).removesuffix("index.html") or page.id == front.id)
    ]
    if around:
        return -max(around)[1]
    # No link leads to a folder that contains this page. For a versioned page, highlight the general link to
    # the documentation instead. That is the only link to a versioned page or, if there are several, the
    # nearest one that does not lead to a chapter's index.
    guides = [(index, each) for index, each in targets if each.is_versioned and page.versioned]
    general = {index: each.href for index, each in guides if len(guides) == 1 or not each.is_chapter}
    steps = address.split("/")
    return max(general, key=lambda index: Prefix.similarity(general[index].split("/"), steps), default=None)


def _links(options: tuple[LinkOptions, ...], book: Book, edition: Edition) -> Iterator[SiteLink]:
    indexes = {each.index for name, each in book.catalog.editions[edition].chapters.items() if name}
    for link in options:
        label = _text(link.label, edition.language)
        if inner := list(_links(link.links, book, edition)):
            yield SiteLink(label, links=inner)
        elif link.to and (found := book.site_links.find(link.to, edition)):
            page = found.target if isinstance(found.target, Page) else None
            yield SiteLink(
                label,
                url_of(found, "", book.media),
                is_inside=not isinstance(found.target, str),
                is_versioned=bool(page and page.versioned),
                is_chapter=bool(page and page.id in indexes),
            )


def _text(text: Text | None, language: str) -> str:
    """Return the text for a language, or the first text if that language has none."""
    if not isinstance(text, dict):
        return text or ""
    return localized(text, match_language(language, text) or "") or next(iter(text.values()), "")

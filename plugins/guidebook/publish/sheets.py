"""Everything that decides how one page of one edition looks."""

from html import escape
from typing import Any

from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.model import Page
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.checks.links.model import File, Linked, SitePath
from guidebook.checks.media import Media
from guidebook.findings import SITE
from guidebook.formats.model import localized
from guidebook.formats.reading import mapping, number, sequence
from guidebook.markdown.model import Article, Heading, Section
from guidebook.markdown.sections import with_word_breaks
from guidebook.publish.chrome import Chrome
from guidebook.publish.urls import encoded, relative
from guidebook.templating import render_template


class Sheet(Struct, frozen=True, kw_only=True):
    """Two equal sheets give equal files, under one navigation and one theme."""

    id: str
    address: str
    title: str
    language: str
    chrome: Chrome
    meta: dict[str, Any] = {}
    # Its path in `docs_dir`, for one of the site's own pages.
    own_path: str | None = None
    edit_url: str | None = None
    # The article's key and where its links lead; or, for a generated page, its HTML.
    article_key: str = ""
    hrefs: list[str] = []
    html: str = ""


def sheet_of(book: Book, page: Page, navigation: Navigation, chrome: Chrome) -> Sheet:
    title, text = navigation.title(page), page.text
    if not text:
        html = _listing(page, navigation)
        return Sheet(
            id=page.id, address=page.address, title=title, language=page.language, chrome=chrome, html=html
        )
    tree = text.volume.tree
    return Sheet(
        id=page.id,
        address=page.address,
        title=title,
        language=page.language,
        chrome=chrome,
        meta=text.guide.meta if text.volume.options.trusted else _harmless_meta(text.guide.meta),
        own_path=text.guide.path if tree.source == SITE else None,
        edit_url=tree.forge.link("edit", tree.locate(text.guide.path) or text.guide.path)
        if tree.forge
        else None,
        article_key=book.articles.key(text),
        hrefs=hrefs_of(page, book.links[page], book.media),
    )


def hrefs_of(page: Page, linked: Linked, media: Media) -> list[str]:
    hrefs = []
    for destination in linked.destinations:
        target = destination.target
        if isinstance(target, File):
            target = media.places.get(target, "")
        if isinstance(target, Page):
            is_here = target.address == page.address and destination.suffix.startswith("#")
            target = "" if is_here else relative(page.address, target.address)
        elif isinstance(target, SitePath):
            target = relative(page.address, target.path)
        hrefs.append(escape(target + destination.suffix))
    return hrefs


def content_of(sheet: Sheet, article: Article | None) -> str:
    """With the title above it, unless a heading of its own serves."""
    if article and (article.has_top_heading or article.title == sheet.title):
        return article.html(sheet.hrefs)
    return f"<h1>{escape(sheet.title)}</h1>\n{article.html(sheet.hrefs) if article else sheet.html}"


def outline_of(article: Article | None) -> list[Heading]:
    """Material shows only what is below the first `h1`, so further ones must not end it."""
    headings = [heading for heading in article.headings if heading.id] if article else []
    if sum(heading.level == 1 for heading in headings) > 1:
        return [
            Heading(1, headings[0].id, ""),
            *(Heading(each.level + 1, each.id, each.text) for each in headings),
        ]
    return headings


def search_entries(
    sheet: Sheet, sections: list[Section], root: str, meta: dict[str, Any]
) -> list[dict[str, Any]]:
    settings = mapping(meta.get("search"))
    if settings.get("exclude"):
        return []
    location = relative(root, sheet.address).removeprefix("./")
    title = with_word_breaks(escape(sheet.title, quote=False))
    extra: dict[str, Any] = {"boost": settings["boost"]} if number(settings.get("boost")) else {}
    if tags := [str(tag) for tag in sequence(meta.get("tags")) if isinstance(tag, str | int | float)]:
        extra["tags"] = tags
    return [
        {
            "location": f"{location}#{encoded(each.id)}" if each.id else location,
            "title": each.title or title,
            "text": each.text,
            **extra,
        }
        for each in sections
    ]


def _listing(page: Page, navigation: Navigation) -> str:
    chapter = navigation.led_by[page.id]

    def card(item: NavItem) -> dict[str, object]:
        target = item.page.address if item.page else (item.url or "")
        description = item.page.text.guide.meta.get("description") if item.page and item.page.text else None
        if item.page and not item.page.text:
            description = localized(navigation.led_by[item.page.id].descriptions, page.language)
        href = (
            relative(page.address, target.removeprefix("/"))
            if item.page or target.startswith("/")
            else target
        )
        return {
            "href": href,
            "label": item.label,
            "description": description if isinstance(description, str) else "",
        }

    items = _with_targets(navigation.by_chapter.get(chapter.id, []))
    description = localized(chapter.descriptions, page.language)
    return render_template(
        "guidebook/chapter.html",
        description=description,
        cards=[card(item) for item in items if item.page is not page],
    )


def _with_targets(items: list[NavItem]) -> list[NavItem]:
    return [
        found
        for item in items
        for found in ([item] if item.page or item.url else _with_targets(item.children or []))
    ]


def _harmless_meta(meta: dict[str, Any]) -> dict[str, Any]:
    """Material writes front matter into pages as it is, and reads templates and icons by its names."""
    kept = {
        key: _escaped(value)
        for key, value in meta.items()
        if key not in ("template", "icon", "hide", "search", "status")
    }
    if "hide" in meta:
        kept["hide"] = [
            part for part in sequence(meta["hide"]) if part in ("navigation", "toc", "footer", "path", "tags")
        ]
    if settings := mapping(meta.get("search")):
        kept["search"] = {"exclude": bool(settings.get("exclude")), "boost": number(settings.get("boost"))}
    if meta.get("hide_table_of_contents") is True:
        kept["hide"] = [*kept.get("hide", ()), "toc"]
    return kept


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {_escaped(key): _escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [_escaped(item) for item in value]
    return escape(value) if isinstance(value, str) else None if isinstance(value, bytes) else value

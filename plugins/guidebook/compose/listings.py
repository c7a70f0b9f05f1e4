"""The list of a chapter's pages."""

import re
from html import unescape

from guidebook.catalog.articles import Articles
from guidebook.catalog.model import Page
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.compose.urls import relative
from guidebook.formats.model import localized
from guidebook.markdown.sections import WORD_BREAK
from guidebook.templating import render_template

_PARAGRAPH = re.compile(r"<(?:p|li)>(.*?)</(?:p|li)>")
# In bytes, by which Chinese takes about the room of English.
_SHORTEST, _LONGEST = 24, 160


def listing_html(page: Page, navigation: Navigation, articles: Articles) -> str:
    """Of the chapter that the page leads, or else of the one that it is in."""
    led = navigation.led_by.get(page.id)
    items = _with_targets(
        navigation.by_chapter.get(led.id if led else page.place.chapter if page.place else "", [])
    )
    return render_template(
        "guidebook/chapter.html",
        description=(page.kind == "listing" and navigation.override(page, "description"))
        or (led and localized(led.descriptions, page.edition.language)),
        cards=[
            _card(item, page, navigation, articles)
            for item in items
            if not item.page or item.page.id != page.id
        ],
    )


def description_of(page: Page, navigation: Navigation) -> str:
    description = navigation.override(page, "description") or (
        page.guide.meta.get("description")
        if page.kind == "guide"
        else localized(navigation.led_by[page.id].descriptions, page.edition.language)
    )
    return description if isinstance(description, str) else ""


def _card(item: NavItem, listing: Page, navigation: Navigation, articles: Articles) -> dict[str, str]:
    target = f"/{item.page.address}" if item.page else item.url or ""
    return {
        "href": relative(listing.address, target[1:]) if target.startswith("/") else target,
        "label": item.label,
        "description": description_of(item.page, navigation) or _summary(item, articles) if item.page else "",
    }


def _summary(item: NavItem, articles: Articles) -> str:
    """The start of a page's first paragraph, or the names in a chapter."""
    sections = articles[item.page.guide].sections if item.page and item.page.kind == "guide" else []
    paragraphs = (found[1] for each in sections for found in _PARAGRAPH.finditer(each.text))
    # Not `plain_text`, which would put a space between code and the full stop after it.
    texts = (unescape(re.sub(f"<[^>]*>|{WORD_BREAK}", "", each)).strip() for each in paragraphs)
    # Shorter ones are labels, such as a date or an author.
    text = next((each for each in texts if len(each.encode()) > _SHORTEST), "")
    text = text or " · ".join(child.label for child in item.children or ())
    text = text or " · ".join(unescape(each.title.replace(WORD_BREAK, "")) for each in sections if each.title)
    if len(text.encode()) <= _LONGEST:
        return text
    start = text.encode()[:_LONGEST].decode(errors="ignore")
    sentences = re.match(r".{20,}(?:[.!?](?= )|[。！？])", start)
    return sentences[0] if sentences else re.sub(r"\W+[\x00-\x1f!-~]*$", "", start) + "…"


def _with_targets(items: list[NavItem]) -> list[NavItem]:
    return [
        found
        for item in items
        for found in ([item] if item.page or item.url else _with_targets(item.children or []))
    ]

"""A page's entries in its edition's search index."""

from collections.abc import Mapping
from html import escape
from typing import Any

from guidebook.compose.model import ComposedPage
from guidebook.compose.urls import encoded, relative
from guidebook.render.markdown.sections import WORD_BREAK, searchable, split_sections, with_word_breaks
from guidebook.support.values import mapping, number, sequence


def search_entries(page: ComposedPage, root: str, html: str, meta: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return a page's search entries from its final HTML, with locations that start from `root`."""
    settings = mapping(meta.get("search"))
    if page.is_hidden or settings.get("exclude"):
        return []
    sections = page.sections if page.sections and html == page.html else searchable(split_sections(html))
    location = relative(root, page.address).removeprefix("./")
    title = with_word_breaks(escape(page.title, quote=False))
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


def with_word_separator(separator: str) -> str:
    """Add our separator for Chinese words to the pattern by which the browser splits text."""
    return separator if WORD_BREAK in separator or r"\u200b" in separator else rf"{separator}|\u200b"

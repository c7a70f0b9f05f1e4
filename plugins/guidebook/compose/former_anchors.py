"""Add a page's former anchors to its HTML, so that old links still lead to the right section."""

import re
from collections import defaultdict
from html import escape, unescape

from guidebook.book import Book
from guidebook.catalog.model import GuidePage
from guidebook.compose.urls import encoded, relative
from guidebook.links.model import Place
from guidebook.support.languages import Words
from guidebook.support.templating import render_template

_WITH_ID = re.compile(r'<(?:h[1-6]|a|span|div|p)\b[^>]*? id="([^"]+)"[^>]*>')


def with_former_anchors(html: str, page: GuidePage, book: Book, words: Words) -> str:
    if not (places := book.former_anchors.places.get(page)):
        return html
    own, moved = defaultdict[str, str](str), []
    for anchor, place in places.items():
        if not isinstance(place.page, str) and place.page.address == page.address:
            own[place.anchor] += f'<span id="{escape(anchor)}"></span>'
        else:
            moved.append((anchor, *_link(page, place, book)))
    html = _WITH_ID.sub(lambda tag: tag[0] + own.pop(unescape(tag[1]), ""), html)
    notices = render_template("guidebook/moved.html", moved=moved, words=words) if moved else ""
    return notices + "".join(own.values()) + html


def _link(page: GuidePage, place: Place, book: Book) -> tuple[str, str]:
    """Return the address and the text of a link to a moved section."""
    if isinstance(other := place.page, str):
        return other, other
    title = book.quoted_title(other) if other.kind == "guide" else f"/{other.address}"
    fragment = f"#{encoded(place.anchor)}" if place.anchor else ""
    return relative(page.address, other.address) + fragment, title

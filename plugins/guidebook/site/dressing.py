"""Putting the menus, banners and notices into a finished page.

They go into the HTML and not into template blocks, which a site's own `main.html` may override.
"""

import re
from html import escape

from msgspec import Struct

from guidebook.publish.chrome import Chrome
from guidebook.publish.preview import REPORT_ADDRESS
from guidebook.publish.stylesheet import stylesheet
from guidebook.publish.urls import encoded
from guidebook.templating import macros_of

# Each list goes from Material's markup to what any theme has.
_MENU_PLACES = (
    '<label class="md-header__button md-icon" for="__search">',
    '<div class="md-header__source">',
    "</nav>",
    "</body>",
)
_BANNER_PLACES = (re.compile(r'<div [^>]*data-md-component="container">'), re.compile(r"<body[^>]*>"))
_NOTICE_PLACES = (re.compile(r"<article\b[^>]*>"), re.compile(r'<[^<>]*role="main"[^>]*>'))


class Dresser(Struct, frozen=True):
    language: str
    words: dict[str, str]
    # The edition's folder, where its search index is.
    root: str
    site_url: str
    is_preview: bool

    def dress(
        self, html: str, chrome: Chrome, to_root: str, content_language: str, *, is_page: bool = True
    ) -> str:
        """`to_root` leads from the page to the site's root, and ends with a slash."""
        parts = macros_of("guidebook/chrome.html")
        alternates = chrome.languages if is_page else []
        head = parts.head(
            to_root + stylesheet(self.is_preview)[0], alternates, self.site_url or to_root, self.is_preview
        )
        html = _before(html, ("</head>",), head)
        if chrome.versions or chrome.languages:
            html = _before(html, _MENU_PLACES, parts.menus(chrome, to_root, self.words))
        report = to_root + REPORT_ADDRESS if self.is_preview else None
        if chrome.banner or report or alternates:
            html = _after(
                html,
                _BANNER_PLACES,
                parts.banners(chrome.banner, to_root, report, bool(alternates), self.words),
            )
        if chrome.notice:
            attribute = f' lang="{escape(content_language)}"' if content_language != self.language else ""
            html = _after(
                html, _NOTICE_PLACES, parts.notice(chrome.notice, to_root, self.language), attribute
            )
        html = re.sub(r'<html lang="[^"]*"', f'<html lang="{self.language}"', html, count=1)
        return self._with_own_base(html, to_root)

    def _with_own_base(self, html: str, to_root: str) -> str:
        """Material's script looks for the search index below `base`."""
        start = html.rfind('<script id="__config"')
        if start < 0 or not self.root:
            return html
        return html[:start] + re.sub(
            r'"base": "[^"]*"', lambda _: f'"base": "{to_root}{encoded(self.root)}"', html[start:], count=1
        )


def _before(html: str, places: tuple[str, ...], addition: object) -> str:
    position = next((found for place in places if (found := html.find(place)) >= 0), None)
    return html if position is None else f"{html[:position]}{addition}{html[position:]}"


def _after(html: str, places: tuple[re.Pattern[str], ...], addition: object, attribute: str = "") -> str:
    tag = next(filter(None, (place.search(html) for place in places)), None)
    return f"{html[: tag.end() - 1]}{attribute}>{addition}{html[tag.end() :]}" if tag else html

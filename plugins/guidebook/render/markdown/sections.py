"""A page's text for the search index."""

import re
from html import escape, unescape

from guidebook.render.markdown.model import Section

_HEADING = re.compile(r'<h([1-6])\b[^>]*? id="([^"]*)"[^>]*>(.*?)</h\1>', re.S)
_UNSEEN = re.compile(r'<(script|style|svg)\b.*?</\1>|<!--.*?-->|<a class="headerlink".*?</a>', re.S)
_INLINE_TAG = re.compile(r"</?(?:a|span|b|i|em|strong|mark|kbd)\b[^>]*>")
# A page's summary is cut at these tags.
_OTHER_TAG = re.compile(r"<(?!/?(?:p|pre|code|li|ul|ol)>)(/?(?:p|pre|code|li|ul|ol)\b)?[^>]*>")


def split_sections(html: str) -> list[Section]:
    opening, *rest = _HEADING.split(_UNSEEN.sub("", html))
    sections = [Section("", "", _text(opening))]
    for index, (level, name, title, text) in enumerate(zip(*[iter(rest)] * 4, strict=True)):
        if level == "1" and index == 0:
            sections[0] = Section("", "", sections[0].text + _text(text))
        else:
            sections.append(Section(unescape(name), escape(plain_text(title), quote=False), _text(text)))
    return sections


def plain_text(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", _INLINE_TAG.sub("", html))).split())


def _text(html: str) -> str:
    kept = _OTHER_TAG.sub(lambda tag: f"<{tag[1]}>" if tag[1] else " ", _INLINE_TAG.sub("", html))
    return " ".join(kept.split())

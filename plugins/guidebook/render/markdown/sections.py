"""A page's text for the search index."""

import re
from functools import lru_cache
from html import escape, unescape

from guidebook.render.markdown.model import Section

_HEADING = re.compile(r'<h([1-6])\b[^>]*? id="([^"]*)"[^>]*>(.*?)</h\1>', re.S)
_UNSEEN = re.compile(r'<(script|style|svg)\b.*?</\1>|<!--.*?-->|<a class="headerlink".*?</a>', re.S)
_INLINE_TAG = re.compile(r"</?(?:a|span|b|i|em|strong|mark|kbd)\b[^>]*>")
# Material's search shows these tags, and cuts its excerpts at them.
_OTHER_TAG = re.compile(r"<(?!/?(?:p|pre|code|li|ul|ol)>)(/?(?:p|pre|code|li|ul|ol)\b)?[^>]*>")
_HAN = re.compile("[\u3400-\u9fff]+")
WORD_BREAK = "\u200b"


def split_sections(html: str) -> list[Section]:
    opening, *rest = _HEADING.split(_UNSEEN.sub("", html))
    sections = [Section("", "", _text(opening))]
    for index, (level, name, title, text) in enumerate(zip(*[iter(rest)] * 4, strict=True)):
        if level == "1" and index == 0:
            sections[0] = Section("", "", sections[0].text + _text(text))
        else:
            sections.append(Section(unescape(name), escape(plain_text(title), quote=False), _text(text)))
    return sections


def searchable(sections: list[Section]) -> list[Section]:
    return [Section(each.id, with_word_breaks(each.title), with_word_breaks(each.text)) for each in sections]


def plain_text(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", _INLINE_TAG.sub("", html))).split())


def with_word_breaks(text: str) -> str:
    """Insert breaks between Chinese words, since the browser's search finds only whole words."""
    return text if text.isascii() or not _HAN.search(text) else _cut(text)


# The versions of a page repeat most of its sections.
@lru_cache(maxsize=512)
def _cut(text: str) -> str:
    import rjieba

    return _HAN.sub(lambda run: WORD_BREAK.join(["", *rjieba.cut(run[0]), ""]), text).strip(WORD_BREAK)


def _text(html: str) -> str:
    kept = _OTHER_TAG.sub(lambda tag: f"<{tag[1]}>" if tag[1] else " ", _INLINE_TAG.sub("", html))
    return " ".join(kept.split())

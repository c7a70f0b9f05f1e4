"""Summarise a page in a sentence or two of its own text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from guidebook.reading.markdown.model import Article

_PARAGRAPH = re.compile(r"<(?:p|li)>(.*?)</(?:p|li)>")
_TAG = re.compile("<[^>]*>")
# Measured in bytes, so that Chinese and English summaries take about the same room.
_SHORTEST, _LONGEST = 24, 160


def paragraphs_of(article: Article) -> Iterator[str]:
    return (each for section in article.searched_sections for each in _paragraphs_in(section.text))


def first_paragraph(article: Article) -> str:
    return next(filter(None, (_first_in(section.text) for section in article.searched_sections)), "")


# Cached, since the same summary is needed for each version of a page, and for each list that shows the page.
@lru_cache(maxsize=4096)
def _first_in(html: str) -> str:
    return next(_paragraphs_in(html), "")


def _paragraphs_in(html: str) -> Iterator[str]:
    # Strip the tags here and not with `plain_text`, which would put a space between `</code>` and a full
    # stop.
    texts = (unescape(_TAG.sub("", found[1])).strip() for found in _PARAGRAPH.finditer(html))
    # Skip short paragraphs, which are labels such as a date or an author.
    return (each for each in texts if len(each.encode()) > _SHORTEST)


@lru_cache(maxsize=4096)
def shortened(text: str, longest: int = _LONGEST) -> str:
    if len(text.encode()) <= longest:
        return text
    start = text.encode()[:longest].decode(errors="ignore")
    sentences = re.match(r".{20,}(?:[.!?](?= )|[。！？])", start)
    return sentences[0] if sentences else re.sub(r"\W+[\x00-\x1f!-~]*$", "", start) + "…"

"""Summarise a page in a sentence or two of its own text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from guidebook.render.markdown.model import Article

_PARAGRAPH = re.compile(r"<(?:p|li)>(.*?)</(?:p|li)>")
_TAG = re.compile("<[^>]*>")
# Measured in bytes, so that Chinese and English summaries take about the same room.
_SHORTEST, _LONGEST = 24, 160


def paragraphs_of(article: Article) -> Iterator[str]:
    paragraphs = (found[1] for each in article.sections for found in _PARAGRAPH.finditer(each.text))
    # `plain_text` would put a space between code and the full stop after it.
    texts = (unescape(_TAG.sub("", each)).strip() for each in paragraphs)
    # Skip short paragraphs, which are labels such as a date or an author.
    return (each for each in texts if len(each.encode()) > _SHORTEST)


def first_paragraph(article: Article) -> str:
    return next(paragraphs_of(article), "")


@lru_cache(maxsize=4096)
def shortened(text: str, longest: int = _LONGEST) -> str:
    if len(text.encode()) <= longest:
        return text
    start = text.encode()[:longest].decode(errors="ignore")
    sentences = re.match(r".{20,}(?:[.!?](?= )|[。！？])", start)
    return sentences[0] if sentences else re.sub(r"\W+[\x00-\x1f!-~]*$", "", start) + "…"

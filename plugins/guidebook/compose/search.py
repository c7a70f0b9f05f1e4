"""Build an edition's search index: one small file of titles and terms, and a few files of page text.

`templates/guidebook/search-engine.js` reads these files and ranks the pages.
"""

import re
import struct
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from itertools import accumulate, chain, repeat
from operator import sub
from typing import Any

import msgspec
from msgspec import Struct

from guidebook.catalog.written import UNCHANGED, WrittenPage
from guidebook.compose.model import ComposedPage, NavEntry
from guidebook.compose.search_words import common_endings, stop_words, terms_of
from guidebook.compose.urls import encoded
from guidebook.reading.markdown.model import Section
from guidebook.reading.markdown.sections import split_sections, without_excluded
from guidebook.support.cache import Cache
from guidebook.support.text import digest
from guidebook.support.values import mapping, number, sequence

SEARCH_INDEX = "search/index.json"
_TEXT_FILE_BYTES = 30_000
# How a page uses a term is summarised as a "level", which is stored as one character. Bit 0 is set if the
# title contains the term, and bit 1 if a heading does. The higher bits are an index into `_COUNTS`: how often
# the text contains the term, rounded down. search-engine.js has the same constants.
_IN_TITLE, _IN_HEADING, _COUNT_SHIFT = 1, 2, 2
_COUNTS = (0, 1, 2, 3, 5, 8, 14, 30)
_FIRST_CODE = ord("0")
_LEVELS = {count: (bisect(_COUNTS, count) - 1) << _COUNT_SHIFT for count in range(_COUNTS[-1])}
_TOP_LEVEL = (len(_COUNTS) - 1) << _COUNT_SHIFT
_LEVEL_COUNT = len(_COUNTS) << _COUNT_SHIFT
# The layout of one (page number, level) pair while the index is built. Packed bytes can be joined and sliced
# without creating a Python object for each pair.
_POSTING = struct.Struct("IB3x")
# Rank posts, lists and standalone pages below guides, since they usually only mention a topic that a guide
# explains.
_MENTION_KINDS, _MENTION_WEIGHT = ("post", "listing", "standalone"), 0.6
_TAG = re.compile("<[^>]*>")


class SearchPage(Struct, frozen=True):
    address: str
    title: str
    # The page's breadcrumb: the labels of its chapters, followed by its own label.
    trail: list[str]
    series: str
    weight: float
    tags: list[str]
    sections: list[Section]
    language: str = "en"
    is_post: bool = False
    published: str = ""


class _Indexed(Struct, frozen=True):
    # `sections` has each section's id, title and plain text. `size` is the total size of the text in bytes.
    sections: list[tuple[str, str, str]]
    size: int
    # The number of terms in the page's text, including repeats.
    length: int
    # `terms` has the page's terms, separated by spaces, since one string is faster to cache than a list.
    # `levels` has one byte per term, which encodes its count and whether the title or a heading contains it.
    terms: str
    levels: bytes
    # One line for each word of the page, with the stem and then the word, such as `queu queues`.
    forms: str


def search_page(
    page: ComposedPage, trail: list[str], html: str, meta: Mapping[str, Any], written: WrittenPage = UNCHANGED
) -> SearchPage | None:
    """Return a page's search data, from its HTML and front matter as other plugins left them."""
    settings = mapping(meta.get("search"))
    if page.is_hidden or settings.get("exclude") or written.is_removed or written.left_search:
        return None
    weight = (number(settings.get("boost")) or 1) * (_MENTION_WEIGHT if page.kind in _MENTION_KINDS else 1)
    tags = [
        written.text(str(tag)) for tag in sequence(meta.get("tags")) if isinstance(tag, str | int | float)
    ]
    if page.kind == "listing":
        # Index no text for a generated list of pages, since it only repeats the text of those pages.
        sections = []
    elif written.article:
        sections = written.article.sections
    elif page.sections and html == page.html:
        sections = page.sections
    else:
        sections = split_sections(without_excluded(html))
    trail = [] if written.left_navigation else list(map(written.text, trail))
    return SearchPage(
        address=page.address,
        title=written.text(page.title),
        trail=trail,
        series=page.series,
        weight=weight,
        tags=tags,
        sections=sections,
        language=page.language,
        is_post=page.kind == "post",
        published=written.text(page.published),
    )


def trails_of(entries: Iterable[NavEntry], above: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Yield the id of each page in the navigation, with the labels that lead to it."""
    for entry in entries:
        if entry.page:
            yield entry.page, [*above, entry.label]
        yield from trails_of(entry.children, (*above, entry.label))


def search_files(pages: list[SearchPage], site_name: str, cache: Cache) -> dict[str, bytes]:
    calls = [(each.title, each.trail, each.tags, each.sections, each.language) for each in pages]
    # For each term, the packed (page number, level) pairs of all pages that contain it.
    postings: dict[str, bytearray] = defaultdict(bytearray)
    texts: list[dict[int, list[tuple[str, str, str]]]] = [{}]
    listed, forms, size = [], set[str](), 0
    for place, (page, found) in enumerate(zip(pages, cache.map(_Indexed, _indexed, calls), strict=True)):
        own = [_POSTING.pack(place, _FIRST_CODE + level) for level in range(_LEVEL_COUNT)]
        for term, level in zip(found.terms.split(" "), found.levels, strict=False):
            postings[term] += own[level]
        forms.update(found.forms.splitlines())
        if size + found.size > _TEXT_FILE_BYTES and texts[-1]:
            texts, size = [*texts, {}], 0
        texts[-1][place], size = found.sections, size + found.size
        about = (encoded(page.address), page.title, page.trail, page.series, page.weight)
        listed.append((*about, len(texts) - 1, found.length, int(page.is_post), page.published))
    files = {f"search/text-{place}.json": msgspec.json.encode(each) for place, each in enumerate(texts)}
    languages = {each.language for each in pages}
    index = {
        # A digest of the text files. The browser adds it to their URLs, so that it never uses cached text
        # files that belong to a different index.
        "stamp": digest(*files.values())[:8],
        "siteName": site_name,
        "pages": listed,
        "stopWords": " ".join(stop_words(languages)),
        "endings": sorted({ending for each in languages for ending in common_endings(each)}),
        **_packed(postings, forms),
    }
    return files | {SEARCH_INDEX: msgspec.json.encode(index)}


def _packed(postings: dict[str, bytearray], forms: set[str]) -> dict[str, object]:
    """Return the terms with their pages and levels, in the shape that compresses best."""
    words: dict[str, str] = {}
    for form in sorted(forms):
        stem, _, word = form.partition(" ")
        words[stem] = f"{words[stem]},{word}" if stem in words else word
    terms = sorted(postings)
    lists = [postings[term] for term in terms]
    joined = b"".join(lists)
    places = memoryview(joined).cast("I")[::2].tolist()
    gaps = list(map(sub, places, chain([0], places)))
    counts = [len(each) // _POSTING.size for each in lists]
    for start in accumulate(counts[:-1]):
        gaps[start] = places[start]
    return {
        # The terms, separated by spaces. Each stem is replaced by the words that have it, as in
        # `queue,queues`.
        "terms": " ".join(map(words.get, terms, terms)),
        # The number of pages that contain each term. `gaps` and `levels` list those pages, term by term.
        "counts": counts,
        # The page numbers, each as the difference from the previous page of the same term.
        "gaps": gaps,
        "levels": joined[4 :: _POSTING.size].decode(),
    }


def _indexed(
    title: str, trail: list[str], tags: list[str], sections: list[Section], language: str
) -> _Indexed:
    plain = [(encoded(each.id), unescape(each.title), _plain(each.text)) for each in sections]
    headings = [heading for _, heading, _ in plain]
    text = " ".join([*headings, *(text for _, _, text in plain)])
    counts, forms = terms_of(text, language)
    length = counts.total()
    # Move the terms of the title and the headings from `counts` to `flagged`, where they get their flag bits.
    flagged: dict[str, int] = {}
    for flag, labels in ((_IN_TITLE, [title, *trail[-1:]]), (_IN_HEADING, [*trail[:-1], *tags, *headings])):
        terms, more_forms = terms_of(" ".join(labels), language)
        forms |= more_forms
        for term in terms:
            flagged[term] = flag + (flagged.get(term) or _LEVELS.get(counts.pop(term, 0), _TOP_LEVEL))
    levels = bytes(chain(map(_LEVELS.get, counts.values(), repeat(_TOP_LEVEL)), flagged.values()))
    return _Indexed(
        plain, len(text.encode()), length, " ".join([*counts, *flagged]), levels, "\n".join(forms)
    )


def _plain(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", html.replace("<code>", "").replace("</code>", ""))).split())

"""An edition's search index: one small file of titles and terms, and a few files of text for the passages.

`templates/guidebook/search-engine.js` reads it, and has to split text into the same terms.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from typing import Any
from unicodedata import normalize

import msgspec
from msgspec import Struct

from guidebook.catalog.written import UNCHANGED, WrittenPage
from guidebook.compose.model import ComposedPage, NavEntry
from guidebook.compose.urls import encoded
from guidebook.reading.markdown.model import Section
from guidebook.reading.markdown.sections import split_sections, without_excluded
from guidebook.support.cache import Cache
from guidebook.support.text import digest
from guidebook.support.values import mapping, number, sequence

SEARCH_INDEX = "search/index.json"
# Kana and Han have no spaces between words, and Hangul joins endings to them. They are indexed in pairs.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))")
# A word, or a name such as `spec.minAvailable`, `--leader-elect` or `example.org/gpu-memory`.
_NAME = re.compile(rf"[^\W_{_UNSPACED}]++(?:[._/-][^\W_{_UNSPACED}]++)*+")
_JOINT = re.compile("[._/-]")
_LONGEST_TERM, _TEXT_FILE_BYTES = 64, 30_000
# Where and how often a term occurs in a page. The engine gives each level a weight.
_ONCE, _OFTEN, _IN_TAG, _IN_HEADING = range(4)
# Postings are encoded as characters, starting after the quote and skipping the surrogates.
_FIRST_CODE, _SURROGATES = 35, range(0xD800, 0xE000)
_POST_WEIGHT = 0.6
_TAG = re.compile("<[^>]*>")


class SearchPage(Struct, frozen=True):
    address: str
    title: str
    # The labels of its chapters, followed by its own.
    trail: list[str]
    series: str
    weight: float
    tags: list[str]
    sections: list[Section]


class _Indexed(Struct, frozen=True):
    # Each section's id, title and plain text, and the size of the texts in bytes.
    sections: list[tuple[str, str, str]]
    size: int
    # The level of each of its terms, such as `_IN_HEADING`.
    levels: dict[str, int]


def search_page(
    page: ComposedPage, trail: list[str], html: str, meta: Mapping[str, Any], written: WrittenPage = UNCHANGED
) -> SearchPage | None:
    """Return a page's search data, from its HTML and front matter as other plugins left them."""
    settings = mapping(meta.get("search"))
    if page.is_hidden or settings.get("exclude") or written.is_removed or written.left_search:
        return None
    weight = (number(settings.get("boost")) or 1) * (_POST_WEIGHT if page.kind in ("post", "listing") else 1)
    tags = [
        written.text(str(tag)) for tag in sequence(meta.get("tags")) if isinstance(tag, str | int | float)
    ]
    if page.kind == "listing":
        # A list only repeats the text of other pages.
        sections = []
    elif written.article:
        sections = written.article.sections
    elif page.sections and html == page.html:
        sections = page.sections
    else:
        sections = split_sections(without_excluded(html))
    trail = [] if written.left_navigation else list(map(written.text, trail))
    return SearchPage(page.address, written.text(page.title), trail, page.series, weight, tags, sections)


def trails_of(entries: Iterable[NavEntry], above: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Yield the id of each page in the navigation, with the labels that lead to it."""
    for entry in entries:
        if entry.page:
            yield entry.page, [*above, entry.label]
        yield from trails_of(entry.children, (*above, entry.label))


def search_files(pages: list[SearchPage], cache: Cache) -> dict[str, bytes]:
    indexed = cache.map(_Indexed, _indexed, [(each.title, each.tags, each.sections) for each in pages])
    postings: dict[str, list[str]] = defaultdict(list)
    texts: list[dict[int, list[tuple[str, str, str]]]] = [{}]
    listed, size = [], 0
    for place, (page, found) in enumerate(zip(pages, indexed, strict=True)):
        by_level = [_posting(place, level) for level in range(4)]
        for term, level in found.levels.items():
            postings[term].append(by_level[level])
        if size + found.size > _TEXT_FILE_BYTES and texts[-1]:
            texts, size = [*texts, {}], 0
        texts[-1][place], size = found.sections, size + found.size
        listed.append(
            (encoded(page.address), page.title, page.trail, page.series, page.weight, len(texts) - 1)
        )
    files = {f"search/text-{place}.json": msgspec.json.encode(each) for place, each in enumerate(texts)}
    index = {
        # Part of the text files' URLs, so that a browser never combines them with an outdated index.
        "stamp": digest(*files.values())[:8],
        "pages": listed,
        # The engine scans all terms for each word, so they need no order.
        "terms": " ".join(postings),
        "postings": " ".join(map("".join, postings.values())),
    }
    return files | {SEARCH_INDEX: msgspec.json.encode(index)}


def _posting(place: int, level: int) -> str:
    """Encode a page's number and a term's level in it as one character."""
    code = _FIRST_CODE + place * 4 + level
    return chr(code if code < _SURROGATES.start else code + len(_SURROGATES))


def _indexed(title: str, tags: list[str], sections: list[Section]) -> _Indexed:
    plain = [(encoded(each.id), unescape(each.title), _plain(each.text)) for each in sections]
    text = " ".join(text for _, _, text in plain)
    levels = {term: _OFTEN if count > 2 else _ONCE for term, count in _terms(text).items()}
    levels |= dict.fromkeys(_terms(" ".join(tags)), _IN_TAG)
    levels |= dict.fromkeys(_terms(" ".join([title, *(heading for _, heading, _ in plain)])), _IN_HEADING)
    return _Indexed(plain, len(text.encode()), levels)


def _plain(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", html.replace("<code>", "").replace("</code>", ""))).split())


def _terms(text: str) -> Counter[str]:
    """Count a text's words, its names and their parts, and its pairs of unspaced characters."""
    text = normalize("NFKC", text).lower()
    terms = Counter(_NAME.findall(text))
    for name, count in list(terms.items()):
        for part in () if name.isalnum() else _JOINT.split(name):
            terms[part] += count
    for term in [each for each in terms if len(each) > _LONGEST_TERM]:
        del terms[term]
    if not text.isascii():
        terms.update(_PAIR.findall(text))
    return terms

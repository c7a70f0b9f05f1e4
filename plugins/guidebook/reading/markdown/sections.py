"""A page's text for the search index."""

import re
from collections.abc import Iterator
from html import escape, unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.reading.markdown.hidden_elements import without_hidden
from guidebook.reading.markdown.model import SEARCH_EXCLUDE, Section

_SECTION_START = "h1[id], h2[id], h3[id], h4[id], h5[id], h6[id]"
_HEADING = re.compile(r'<h([1-6])\b[^>]*? id="([^"]*)"[^>]*>(.*?)</h\1>', re.S)
_UNSEEN = re.compile(r'<(script|style|svg)\b.*?</\1>|<!--.*?-->|<a class="headerlink".*?</a>', re.S)
_INLINE_TAG = re.compile(r"</?(?:a|span|b|i|em|strong|mark|kbd)\b[^>]*>")
# Matches the tags to remove, or to strip of their attributes. Paragraph, list and code tags without
# attributes are kept, since summaries use them to find a page's paragraphs.
_OTHER_TAG = re.compile(r"<(?!/?(?:p|pre|code|li|ul|ol)>)(/?(?:p|pre|code|li|ul|ol)\b)?[^>]*>")


def split_sections(html: str) -> list[Section]:
    opening, *rest = _HEADING.split(without_hidden(_UNSEEN.sub("", html)))
    sections = [Section("", "", _text(opening))]
    for index, (level, name, title, text) in enumerate(zip(*[iter(rest)] * 4, strict=True)):
        if level == "1" and index == 0:
            sections[0] = Section("", "", sections[0].text + _text(text))
        else:
            sections.append(Section(unescape(name), escape(plain_text(title), quote=False), _text(text)))
    return sections


def without_excluded(html: str) -> str:
    """Remove the elements that are marked `data-search-exclude`, and the section of each marked heading."""
    if SEARCH_EXCLUDE not in html:
        return html
    tree = LexborHTMLParser(f"<body>{html}")
    starts = tree.css(_SECTION_START)
    start_ids = {each.mem_id for each in starts}
    marked = tree.css(f"[{SEARCH_EXCLUDE}]")
    for heading in (each for each in marked if each.mem_id in start_ids):
        marked = [*marked, *_until_heading(heading.next, start_ids)]
    for node in {each.mem_id: each for each in marked}.values():
        node.decompose(recursive=False)
    return (tree.body and tree.body.inner_html) or ""


def _until_heading(node: LexborNode | None, start_ids: set[int]) -> Iterator[LexborNode]:
    """Yield a node and its later siblings, up to the next heading of any level, as Material's search does."""
    while node and node.mem_id not in start_ids:
        if node.is_element_node and node.css_first(_SECTION_START):
            # This element contains a heading. Yield only its children before that heading, and then carry on
            # after the element.
            yield from _until_heading(node.child, start_ids)
        else:
            yield node
        node = node.next


def plain_text(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", _INLINE_TAG.sub("", html))).split())


def _text(html: str) -> str:
    kept = _OTHER_TAG.sub(lambda tag: f"<{tag[1]}>" if tag[1] else " ", _INLINE_TAG.sub("", html))
    return " ".join(kept.split())

"""Split a page into sections, and give each a key: a digest that changes when the section is reworded.

The lock file stores these keys, so they must stay stable. This module therefore uses its own regexes instead
of a Markdown parser, whose output could change with an upgrade.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from msgspec import Struct
from msgspec.structs import replace

from guidebook.support.text import digest

OPENING, BOLD, INCLUDED = 0, 7, 8

_CODE = (
    r"^[ \t>]*+(?:[-*+] +|\d+\. +)?(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)[^\n]*+"
    r"(?P<code>(?:\n(?![ \t>]*+(?P=fence)[`~]*+[ \t]*$)[^\n]*+)*+)(?:\n[^\n]*+)?"
)
_COMMENT = r"<!--(?<!`....)(?s:.*?)(?:-->|\Z)|\{/\*(?<!`...)(?s:.*?)(?:\*/\}|\Z)"
_NO_PROSE = re.compile(f"{_CODE}|{_COMMENT}", re.M)
_HEADINGS = (
    r"^ {0,3}(?P<hashes>#{1,6})[ \t]++(?P<marked>[^\n]+)",
    r"^ {0,3}<h(?P<rank>[1-6])[^<>\n]*>(?P<tagged>[^\n]+?)</h[1-6]>",
    r"^(?<![^\n]\n)(?P<underlined>[^\s<>|*+-][^\n]*+)\n(?P<rule>={3,}|-{3,})[ \t]*$",
    r"^(?:\*\*|__)(?P<bold>[^*\n]{1,80}?)(?:\*\*|__)[:\uff1a]?[ \t]*$",
)
_BLOCKS = re.compile("|".join([_NO_PROSE.pattern, *_HEADINGS]), re.M)
_MARKUP = re.compile(
    r"""^(?:import\s.*["'];?|export\s.*)$|^[ \t>]*+(?:\d+[.)]\s|(?::::+|!!!|\?\?\?)\+? ?\w*)"""
    r"|\[![A-Za-z]+\]|\{[#:.][^{}\n]*\}",
    re.M,
)
_SPAN = re.compile(r"(?<!`)`++([^`\n]++)`+")
# Matches code spans too, so that tag-like text inside them is left alone.
_TAG = re.compile(r"((?<!`)`++[^`\n]++`+)|</?[A-Za-z][\w.-]*+(?:\s[^<>]*)?/?>")
_ATTRIBUTE = re.compile(r"""\b(?:src|href)=["']([^"']*)""")
_ADDRESS = re.compile(r"\]\([^()\n]*\)|https?://[^\s<>)]+|^\[[^\]\n]+\]:.*", re.M)
# Reduces an internal link to the page's name, so that `/docs/a/b` and `../a/b.md` compare as equal.
_PAGE_LINK = re.compile(r"\]\((?![\w+.-]+:|//)(?:[^()#\s]*/)?([^()#\s/.]++)(?:\.mdx?|/)?(?=[#)\s])")
_CODE_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*", re.M)
# Matches one "word": a number, a run of letters, up to two Chinese, Japanese or Korean characters, or a
# symbol such as a check mark.
_WORD = re.compile(
    r"(?:(?<![\w-])-|[<>]=? ?)?\d+(?:[.:]\d+)*%?|[^\W\d_\u2e80-\ud7ff]+|[\u3040-\ud7ff]{1,2}"
    r"|[\u2190-\u24ff\u2600-\u2bff\U0001f000-\U0001faff]"
)


class Text(Struct, frozen=True):
    title: str
    body: str
    includes: tuple[tuple[str, str], ...] = ()


class Section(Struct, frozen=True, kw_only=True):
    title: str
    # The heading's level, 1 to 6. Otherwise `OPENING` for the top of the page, `BOLD` for a bold line that
    # serves as a heading, or `INCLUDED` for an included file.
    level: int
    # The line number on which the section starts, counted from the first line after the front matter.
    line: int
    text: str
    # 11 hex digits: a digest of the title (2), a digest of the wording (6), the number of code spans (1), and
    # a digest of those spans (2).
    key: str
    wording: str
    # The section's words in lower case, without code and URLs.
    prose: list[str]
    # `terms` has all the section's words. `code` has the words of each code block. `facts` has the code and
    # the numbers, which a translation must repeat unchanged.
    terms: frozenset[str]
    code: list[frozenset[str]]
    facts: frozenset[str]
    # The size of its prose in UTF-8 bytes. Most languages need at least as many as English.
    size: int
    has_body: bool


def is_same(key: str, other: str) -> bool:
    """Whether two section keys stand for the same text. Adding or removing backticks is not a change."""
    return key[:8] == other[:8] and (key[8:9] != other[8:9] or key == other)


@lru_cache(maxsize=512)
def sections_of(page: Text) -> list[Section]:
    return [
        replace(_section(level, title, text, body), line=line)
        for level, title, line, text, body in _cut(page)
    ]


def titles_of(page: Text) -> list[tuple[int, str]]:
    """Return each section's level and title, without computing the keys."""
    return [(level, title) for level, title, *_ in _cut(page)]


def _cut(page: Text) -> list[tuple[int, str, int, str, str]]:
    """Split a page into sections, each as (level, title, line, text, text without the heading).

    The first section is the top of the page. Its title is the page's title, counted once even if both the
    front matter and a heading give it.
    """
    (_, _, _, opening), *parts = _parts(page.body)
    titles, text = [page.title], opening
    while parts and not _wording(opening):
        level, title, _, rest = parts[0]
        is_repeated = _wording(title) in map(_wording, titles)
        if not is_repeated and (level != 1 or len(titles) > 1):
            break
        titles.append("" if is_repeated else title)
        opening, text = rest.partition("\n")[2], text + rest
        del parts[0]
    return [
        (OPENING, " ".join(filter(None, titles)), 1, text, opening),
        *((level, title, line, text, text.partition("\n")[2]) for level, title, line, text in parts),
        *((INCLUDED, name.rpartition("/")[2], 1, text, text) for name, text in page.includes),
    ]


def page_wording(sections: list[Section]) -> str:
    """Return a digest of the page's wording that does not depend on where its sections start."""
    return digest("".join(each.wording for each in sections))[:8]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _parts(body: str) -> Iterator[tuple[int, str, int, str]]:
    """Return each section's level, title, line and whole text."""
    level, title, line, start = OPENING, "", 1, 0
    for found in _BLOCKS.finditer(body):
        if heading := found["marked"] or found["tagged"] or found["underlined"] or found["bold"]:
            yield level, title, line, body[start : found.start()]
            line += body.count("\n", start, found.start())
            rule = found["rule"] and "=-".index(found["rule"][0]) + 1
            level = len(found["hashes"] or "") or int(found["rank"] or rule or BOLD)
            title, start = _plain_title(heading), found.start()
    yield level, title, line, body[start:]


def _plain_title(heading: str) -> str:
    text = re.sub(r"\{#[^{}]*\}|\]\([^()]*\)|[\[`*]|\\(?=\W)", "", re.sub(_COMMENT, "", _untagged(heading)))
    return unescape(text).strip().rstrip("#").strip()


# Cached, since the versions and copies of a page have most of their sections in common.
@lru_cache(maxsize=1024)
def _section(level: int, title: str, text: str, body: str) -> Section:
    texts, blocks = _texts_and_code(body)
    outside = "\n".join(texts)
    spans = _SPAN.findall(outside)
    prose = words_of(f"{title} {_ADDRESS.sub(' ', _SPAN.sub(' ', outside))}")
    code = [frozenset(words_of(_CODE_COMMENT.sub("", block))) for block in blocks if block.strip()]
    wording = _interleaved(texts, blocks)
    heading = _joined(title)
    return Section(
        title=title,
        level=level,
        line=0,
        text=text,
        key=f"{digest(heading)[:2]}{digest(heading + wording)[:6]}{len(spans) % 16:x}{digest(*spans)[:2]}",
        wording=heading + wording,
        prose=prose,
        terms=frozenset(prose + words_of(" ".join([*blocks, *spans, *_ADDRESS.findall(outside)]))),
        code=code,
        facts=frozenset(words_of(" ".join(spans))).union(
            *code, (word for word in prose if word[-1].isdigit())
        ),
        size=len("".join(prose).encode()),
        has_body=bool(wording),
    )


def _texts_and_code(text: str) -> tuple[list[str], list[str]]:
    """Return a section's prose parts and its code blocks as two lists, without comments or markup.

    In the section, code block `i` comes between prose parts `i` and `i + 1`.
    """
    # Splitting gives the text between blocks, then a block's fence and its code.
    parts = _NO_PROSE.split(text)
    return [unescape(_untagged(_MARKUP.sub(" ", each))) for each in parts[::3]], [
        each or "" for each in parts[2::3]
    ]


def _wording(text: str) -> str:
    return _interleaved(*_texts_and_code(text))


def _interleaved(texts: list[str], blocks: list[str]) -> str:
    return "".join(
        _joined(text) + _code_wording(code) for text, code in zip(texts, [*blocks, ""], strict=True)
    )


def _joined(text: str) -> str:
    return "".join(
        "a" if word == "an" else f"{word.replace(' ', '')};" if word[-1].isdigit() else word
        for word in words_of(_PAGE_LINK.sub(r"](\1", text))
    )


def _code_wording(code: str) -> str:
    """Normalise code for comparison. Keep its nesting levels, but ignore how wide each indent is."""
    lines = [(len(line) - len(line.lstrip()), "".join(line.split())) for line in code.split("\n")]
    depths = {width: depth for depth, width in enumerate(sorted({width for width, text in lines if text}))}
    return "".join(f"\n{depths[width]}{text}" for width, text in lines if text)


def _untagged(text: str) -> str:
    """Remove HTML tags. A tag's `src` or `href` is kept as `](url)`, so that it equals a Markdown link."""

    def rest(tag: re.Match[str]) -> str:
        return tag[1] or " " + "".join(f"]({url})" for url in _ATTRIBUTE.findall(tag[0]))

    return _TAG.sub(rest, text) if "<" in text else text

"""Splitting a page into its front matter and its body."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml
from msgspec import Struct

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.support.data import compose_yaml, construct, join_surrogates, load_json, load_toml
from guidebook.support.text import decode, digest, line_at

BLOCK = re.compile(
    r"(?P<above>(?:\s*+(?:<!--(?>.*?-->)|#[ ][^\n]*+)){0,2})(?:[^\S\n]*+\n)*+"
    r"^[ ]{0,3}(?:-{3,4}[ \t]*+(?:ya?ml|json)?[ \t]*+\n(?P<yaml>.*?)^(?:-{3,}+|\.\.\.)"
    r"|\+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+)"
    r"[ \t]*+(?:#[^\n]*+)?(?:\n|\Z)",
    re.S | re.M,
)
JSON_BLOCK = re.compile(r'\s*+\{\s*+"(?:[^\n]*\}|.*?^\})[ \t]*+(?:\n|\Z)', re.S | re.M)
_COMMENTED = re.compile(r"\s*+<!--\s*+---[ \t]*\n((?:(?!-->).)*?)^---\s*+-->", re.S | re.M)
_UNCLOSED = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n(?i:title|id|slug|weight|sidebar_\w+) *[:=]")
# Matches a `#` line that is a YAML comment and not a Markdown title: it starts in lower case, like a
# commented-out key, or is a notice such as a copyright.
_NO_TITLE = re.compile(r"^#+ *[a-z]|(?i:copyright|spdx-|do not edit|generated|todo)")
_FIRST_KEY = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]*[\w-]+[ \t]*:")
# Matches the start of a page if it resembles front matter, even malformed: a block opened by `---`, `+++`,
# `{` or `<!--`, or bare `key: value` lines.
_HEADER = re.compile(
    r"(?:\s*+(?:#[ ][^\n]*+|<!--(?:(?!draft|-->).)*+-->))*+\s*+"
    r"(?:(?:(?:<!--\s*+)?(?:---|\+\+\+)|\{|<!--|[–—])[^\n]*+\n(?:(?!---|\+\+\+|\}|-->|```|~~~)[^\n]*+\n?){0,200}+"
    r"|<!--[^\n]*+|(?:[\w-]++[ \t]*+[:=][^\n]*+\n?)++)",
    re.S,
)
_SAYS_DRAFT = re.compile(
    r"""(?im)(?:^|[{,]|<!--)[ \t"']*+(?:draft|unlisted)["' \t]*+[:=\uff1a][ \t\xa0\u3000"']*+(?:true|yes)\b"""
)
_TEXT_KEYS = "title linktitle sidebar_label description id slug url default_lang_commit"
# Values of the front matter key `chapter` that are not a chapter's name. For example, some themes use
# `chapter: true` to choose a layout.
_NO_CHAPTER = ("true", "True", "TRUE", "false", "False", "FALSE", "null", "~")
_KNOWN_KEYS = frozenset(
    f"{_TEXT_KEYS} weight sidebar_position draft unlisted published aliases menu tags".split()
)


class Digests(Struct, frozen=True, gc=False):
    body: str
    # A digest of the body without its white space, so that rewrapping the text does not change it.
    wording: str


class PageText(Struct, frozen=True):
    meta: dict[str, Any]
    body: str
    first_line: int
    digests: Digests
    # Why the page cannot be read, and at which line. It then has no front matter and no body.
    error: tuple[str, int] | None = None


# Cached, since many files are identical between versions, and `mkdocs serve` rereads all after each edit.
@lru_cache(maxsize=4096)
def split_page(content: bytes) -> PageText:
    """Return a page's front matter and body, or why they cannot be read."""
    try:
        if len(content) > limits.PAGE_BYTES:
            raise TextError(f"it is larger than the limit of {limits.PAGE_BYTES >> 20} MB; split it")
        text = decode(content)
        return _with_block(text) or _in_comment(text) or _with_json(text) or _without_front_matter(text)
    except TextError as error:
        return PageText({}, "", 1, digests_of(""), (error.message, error.line))


def _with_block(text: str) -> PageText | None:
    if not (block := BLOCK.match(text)):
        return None
    language = "yaml" if block["yaml"] is not None else "toml"
    try:
        meta = _load_yaml(block["yaml"]) if language == "yaml" else load_toml(block["toml"])
    except TextError as error:
        if block["above"] or (language == "yaml" and not _FIRST_KEY.match(block["yaml"])):
            return None
        line = line_at(text, block.start(language)) + error.line - 1
        raise TextError(f"its front matter cannot be parsed: {error.message}", line) from None
    if meta is None and _has_only_comments(block, text):
        meta = {}
    if meta is None:
        return None
    meta = _with_usual_case(meta)
    if not block["above"]:
        return _page(meta, text[block.end() :], line_at(text, block.end()))
    # The block comes after a title or a licence comment. Accept it as front matter only if it has a known
    # key, since otherwise it is probably prose between two horizontal rules.
    if not _KNOWN_KEYS & meta.keys():
        return None
    blank = "\n" * text.count("\n", block.end("above"), block.end())
    return _page(meta, block["above"] + blank + text[block.end() :], 1)


def _has_only_comments(block: re.Match[str], text: str) -> bool:
    """Whether a `---` block with only `#` lines is front matter that consists of YAML comments.

    The same text could also be a Markdown title between two horizontal rules.
    """
    lines = [line for line in map(str.strip, block["yaml"].split("\n")) if line]
    if block["above"] or not all(line.startswith("#") for line in lines):
        return False
    # A title usually has a blank line above it, whereas a YAML comment directly follows the `---`.
    if not block["yaml"].startswith("#") and len(lines) < 3:
        return False
    has_title = re.match(r"\s*+(?:# |<h1)", text[block.end() :])
    return bool(lines[1:] or has_title or _NO_TITLE.search(lines[0]))


def without_commented_block(body: str) -> str:
    """Blank out a leading `---` block that contains only YAML comments. Site generators never show it."""
    return re.sub(
        r"\A---[ \t]*+\n(?:[ \t]*+(?:#.*+)?\n)++---[ \t]*+$",
        lambda found: "\n" * found[0].count("\n"),
        body,
        flags=re.M,
    )


def _in_comment(text: str) -> PageText | None:
    """Read front matter from an HTML comment, where authors put it so that GitHub does not display it."""
    if not (block := _COMMENTED.match(text)):
        return None
    with suppress(TextError):
        if (meta := _with_usual_case(_load_yaml(block[1]) or {})).keys() & _KNOWN_KEYS:
            return _page(meta, text[block.end() :], line_at(text, block.end()))
    return None


def _with_json(text: str) -> PageText | None:
    """Read a JSON object at the top as front matter, if it has a key that we know."""
    if not (block := JSON_BLOCK.match(text)):
        return None
    try:
        meta = _with_usual_case(load_json(block[0]))
    except TextError as error:
        if '"title"' in block[0]:
            raise TextError(f"its front matter cannot be parsed: {error.message}", error.line) from None
        return None
    return _page(meta, text[block.end() :], line_at(text, block.end())) if _KNOWN_KEYS & meta.keys() else None


def _without_front_matter(text: str) -> PageText:
    """Return the whole text as the body. Raise `TextError` if it starts with malformed front matter."""
    if not BLOCK.match(text) and (unclosed := _UNCLOSED.match(text)):
        raise TextError(f'its front matter has no closing "{unclosed[1]}"')
    if (header := _HEADER.match(text)) and (draft := _SAYS_DRAFT.search(header[0])):
        message = 'this line is meant to hide it, but is in no valid front matter between two lines of "---"'
        raise TextError(message, line_at(text, draft.end()))
    return _page({}, text, 1)


def _with_usual_case(meta: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).lower() if str(key).lower() in _KNOWN_KEYS else str(key): meta[key] for key in meta}


def _page(meta: dict[str, Any], body: str, first_line: int) -> PageText:
    return PageText(meta, body, first_line, digests_of(body))


# Cached, since most versions of a page have the same text.
@lru_cache(maxsize=1024)
def digests_of(body: str) -> Digests:
    return Digests(digest(body), digest("".join(body.split())))


@lru_cache(maxsize=4096)
def _load_yaml(text: str) -> dict[Any, Any] | None:
    """Parse YAML front matter. Return None if the text is not a mapping, for example if it is prose."""
    try:
        return _yaml_mapping(join_surrogates(text))
    except LimitError:
        raise
    except TextError:
        return _yaml_mapping(strict_yaml(join_surrogates(text)))


def strict_yaml(text: str) -> str:
    """Fix two things that Docusaurus accepts but YAML does not: tab indentation, and `key: {{ x }}`."""
    text = re.sub(r"(?m)^[ \t-]++", lambda indent: indent[0].replace("\t", "  "), text.replace("\u2028", " "))
    return re.sub(
        r"(?m)^([\w-]++:[ ]++)(\{\{.*\}\})$",
        lambda line: line[1] + "'{}'".format(line[2].replace("'", "''")),
        text,
    )


def _yaml_mapping(text: str) -> dict[Any, Any] | None:
    documents = compose_yaml(text)
    if not documents:
        return None if text.lstrip().startswith("#") else {}
    if not isinstance(documents[0], yaml.MappingNode):
        code = re.sub(r"\A(?:\s*+#.*+\n)++", "", text)
        if re.match(r"\s*[a-z_]+(:\S| *=)", code) and "://" not in code.partition("\n")[0]:
            return _spaced(text)
        return None
    _refuse_contradictions(documents[0])
    for key, value in documents[0].value:
        # Keep values such as `title: 1.10` and `title: No` as text.
        name = str(key.value).lower()
        is_text = name in _TEXT_KEYS.split() or (name == "chapter" and value.value not in _NO_CHAPTER)
        if isinstance(value, yaml.ScalarNode) and is_text and value.value:
            value.tag = "tag:yaml.org,2002:str"
    meta = construct(documents[0])
    return meta if isinstance(meta, dict) else None


def _refuse_contradictions(node: yaml.MappingNode) -> None:
    """Raise an error if a key that can hide the page is given twice, with different values."""
    values: dict[str, str] = {}
    for key, value in node.value:
        name, text = str(key.value).lower(), str(value.value).lower()
        if name in ("draft", "unlisted", "published") and values.setdefault(name, text) != text:
            raise TextError(f'"{name}" is given twice, with different values', key.start_mark.line + 1)


def _spaced(text: str) -> dict[Any, Any] | None:
    """Parse front matter with lines like `title:Queue` or `title = "Queue"`, which YAML reads as strings."""
    corrected = re.sub(r"(?m)^([a-z_]+)(?::(?=\S)| *= *)", r"\1: ", text)
    return _yaml_mapping(corrected) if corrected != text else None

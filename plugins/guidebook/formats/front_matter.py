"""Splitting a page into its front matter and its body."""

import re
from functools import lru_cache
from typing import Any

import yaml
from msgspec import Struct

from guidebook import limits
from guidebook.data import compose_yaml, construct, load_json, load_toml
from guidebook.errors import TextError
from guidebook.findings import Problem
from guidebook.text import decode, digest, line_at

_BLOCK = re.compile(
    r"(?P<above>(?:\s*+(?:<!--(?>.*?-->)|#[ ][^\n]*+)){0,2})\s*?"
    r"^[ ]{0,3}(?:-{3,4}[ \t]*\n(?P<yaml>.*?)^(?:-{3,}|\.\.\.)|\+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+)"
    r"[ \t]*(?:\n|\Z)",
    re.S | re.M,
)
_JSON = re.compile(r'\s*+\{\s*+"(?:[^\n]*\}|.*?^\})[ \t]*(?:\n|\Z)', re.S | re.M)
_FIRST_KEY = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]*[\w-]+[ \t]*:")
_TEXT_KEYS = (
    "title",
    "linktitle",
    "sidebar_label",
    "description",
    "id",
    "slug",
    "url",
    "default_lang_commit",
)
_KNOWN_KEYS = frozenset((*_TEXT_KEYS, "weight", "sidebar_position", "draft", "aliases", "menu", "tags"))


class PageText(Struct, frozen=True):
    meta: dict[str, Any]
    body: str
    first_line: int
    digest: str
    wording_digest: str
    problem: Problem | None = None


# Half of a versioned site's files are copies, and `mkdocs serve` reads them all again after each edit.
@lru_cache(maxsize=4096)
def split_page(content: bytes) -> PageText:
    try:
        if len(content) > limits.PAGE_BYTES:
            raise TextError(f"the page is larger than the limit of {limits.PAGE_BYTES >> 20} MB; split it")
        text = decode(content)
    except TextError as error:
        return _page({}, "", 1, Problem("page-unreadable", error.message, error.line))
    block = _BLOCK.match(text)
    if not block and (page := _with_json(text)):
        return page
    if not block:
        unclosed = re.match(r"\s*(---|\+\+\+)[ \t]*\n(?i:title|id|slug|weight|sidebar_\w+) *[:=]", text)
        problem = unclosed and Problem("front-matter", f'the front matter has no closing "{unclosed[1]}"', 1)
        return _page({}, text, 1, problem)

    language = "yaml" if block["yaml"] is not None else "toml"
    problem = None
    try:
        meta = _load_yaml(block["yaml"]) if language == "yaml" else load_toml(block["toml"])
    except TextError as error:
        if language == "yaml" and not _FIRST_KEY.match(block["yaml"]):
            return _page({}, text, 1)
        line = line_at(text, block.start(language)) + error.line - 1
        meta, problem = {}, Problem("front-matter", f"the front matter is ignored: {error.message}", line)
    if meta is None:
        return _page({}, text, 1)
    meta = _with_usual_case(meta)
    if not block["above"]:
        return _page(meta, text[block.end() :], line_at(text, block.end()), problem)
    # Below a title or a licence comment it may as well be prose between two rules.
    if not _KNOWN_KEYS & meta.keys():
        return _page({}, text, 1)
    blank = "\n" * text.count("\n", block.end("above"), block.end())
    return _page(meta, block["above"] + blank + text[block.end() :], 1)


def _with_json(text: str) -> PageText | None:
    """Without a key that we know, an object at the top is taken for the page's text."""
    if not (block := _JSON.match(text)):
        return None
    try:
        meta = _with_usual_case(load_json(block[0]))
    except TextError as error:
        problem = Problem("front-matter", f"the front matter is ignored: {error.message}", error.line)
        return _page({}, text, 1, problem) if '"title"' in block[0] else None
    return _page(meta, text[block.end() :], line_at(text, block.end())) if _KNOWN_KEYS & meta.keys() else None


def _with_usual_case(meta: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).lower() if str(key).lower() in _KNOWN_KEYS else str(key): meta[key] for key in meta}


def _page(meta: dict[str, Any], body: str, first_line: int, problem: Problem | None = None) -> PageText:
    return PageText(meta, body, first_line, digest(body), digest("".join(body.split())), problem)


@lru_cache(maxsize=4096)
def _load_yaml(text: str) -> dict[Any, Any] | None:
    """None for what is no mapping: the page opens with a rule, and has another further down."""
    documents = compose_yaml(text)
    if not documents:
        return None if text.lstrip().startswith("#") else {}
    if not isinstance(documents[0], yaml.MappingNode):
        if re.match(r"\s*[a-z_]+(:\S| *=)", text) and "://" not in text.partition("\n")[0]:
            return _spaced(text)
        return None
    for key, value in documents[0].value:
        # `title: 1.10` and `title: No` mean what they say.
        if isinstance(value, yaml.ScalarNode) and str(key.value).lower() in _TEXT_KEYS and value.value:
            value.tag = "tag:yaml.org,2002:str"
    meta = construct(documents[0])
    return meta if isinstance(meta, dict) else None


def _spaced(text: str) -> dict[Any, Any] | None:
    """Read `title:Queue` and `title = "Queue"`, which YAML takes for one plain string."""
    corrected = re.sub(r"(?m)^([a-z_]+)(?::(?=\S)| *= *)", r"\1: ", text)
    return _load_yaml(corrected) if corrected != text else None

"""Heading ids: GitHub's, or the `{#id}` that an author wrote."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

_EXPLICIT = re.compile(r"(?:\\?\{#([^\s{}\\]+)\\?\}|\{/\*\s*#([^\s{}*]+)\s*\*/\}|<!--\s*#([^\s<]+)\s*-->)$")


def heading_ids(md: MarkdownIt) -> None:
    md.add_render_rule("heading_open", _open)


def explicit_ids(md: MarkdownIt) -> None:
    md.core.ruler.after("block", "explicit_ids", _take_explicit)


def _take_explicit(state: StateCore) -> None:
    for token, inline in pairwise(state.tokens):
        if token.type == "heading_open" and (found := _EXPLICIT.search(inline.content)):
            token.attrSet("id", found[found.lastindex or 0])
            inline.content = inline.content[: found.start()].rstrip()


def _open(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Render a heading's opening tag, and generate an id if the heading has none.

    Ids are generated here and not during parsing, so that duplicates are numbered in page order even when
    some headings come from included files.
    """
    if "id" not in tokens[index].attrs:
        context = env["context"]
        text = "".join(
            child.meta.get("written", child.content)
            for child in tokens[index + 1].children or ()
            if child.type in ("text", "code_inline")
            or (child.type == "image" and context.syntax.ids_count_images)
        )
        if name := context.slugs.add(text):
            tokens[index].attrSet("id", name)
    return str(renderer.renderToken(tokens, index, options, env))

"""The parser that formats build on: CommonMark, with the constructs that all of them have."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_core import StateCore

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.reading.markdown import admonitions, headings
from guidebook.reading.markdown.autolinks import autolinks
from guidebook.reading.markdown.cjk_emphasis import cjk_emphasis
from guidebook.reading.markdown.context import Fence, RenderContext
from guidebook.reading.markdown.emoji import emoji_codes
from guidebook.reading.markdown.fences import render_fence
from guidebook.reading.markdown.footnotes import footnotes
from guidebook.reading.markdown.positions import link_lines
from guidebook.reading.markdown.rules import line_of, renders
from guidebook.reading.markdown.tasks import task_lists
from guidebook.support.text import line_at

_TOO_DEEP = f"it is nested more than {limits.PAGE_NESTING} levels deep"
# Matches too deeply nested lines before parsing, which would read them once for each level.
_DEEP_LINE = re.compile(rf"^(?: *+(?:>|[-+*] |\d{{1,9}}[.)] )){{{5 * limits.PAGE_NESTING}}}", re.M)
# Matches where our inline rules can start. Without it, markdown-it tries them at every `w`, `-` and `=`.
_INLINE_START = re.compile(r"[\n\\`*_~\[\]!<&{$@:w](?:(?<!w)|(?=ww\.))")


def render_commonmark(md: MarkdownIt, context: RenderContext, text: str, **env: Any) -> str:
    if deep := _DEEP_LINE.search(text):
        raise LimitError(_TOO_DEEP, line_at(text, deep.start()))
    return str(md.render(text, {"context": context, **env}))


def gfm_parser() -> MarkdownIt:
    """Return a parser for GitHub Flavored Markdown, with markdown-it's plain HTML."""
    options = {"maxNesting": limits.PAGE_NESTING, "strikethrough_single_tilde": True, "tasklists": True}
    md = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).use(autolinks)
    md.inline.terminator_re = _INLINE_START
    md.add_render_rule("s_open", lambda *_: "<del>")
    md.add_render_rule("s_close", lambda *_: "</del>")
    return md


def common_parser(*more: Callable[[MarkdownIt], None]) -> MarkdownIt:
    """Return the parser that all formats share. `more` adds a format's own constructs."""
    md = gfm_parser()
    for construct in (
        admonitions.alerts,
        footnotes,
        task_lists,
        emoji_codes,
        cjk_emphasis,
        headings.heading_ids,
        link_lines,
        *more,
    ):
        md.use(construct)
    md.core.ruler.after("block", "block_details", _block_details)
    renders(
        md,
        "fence",
        lambda token, context: render_fence(
            context, Fence(unescapeAll(token.info).strip(), token.content, line_of(token))
        ),
    )
    renders(
        md,
        "code_block",
        lambda token, context: render_fence(context, Fence("", token.content, line_of(token) - 1)),
    )
    return md


def _block_details(state: StateCore) -> None:
    for token in state.tokens:
        # Report this, because the parser silently drops anything deeper.
        if token.level >= limits.PAGE_NESTING - 1 or (
            token.type == "inline" and _has_deep_brackets(token.content)
        ):
            raise LimitError(_TOO_DEEP, line_of(token))
        # A cell's alignment is a style, which the cleaning would remove.
        if token.attrs and (style := token.attrs.pop("style", None)):
            token.attrSet("align", str(style).removeprefix("text-align:"))
    for last in state.tokens[-1:]:
        if (
            last.type == "fence"
            and last.map
            and last.map[1] - last.map[0] == len(last.content.splitlines()) + 1
        ):
            if "\n\n" not in last.content.strip():
                continue
            message = "this code block is never closed, so it takes the rest of the page"
            state.env["context"].report("unsupported-syntax", message, line_of(last), "; close its fence")


def _has_deep_brackets(text: str) -> bool:
    if text.count("[") <= limits.PAGE_NESTING:
        return False
    depths = accumulate(
        re.findall(r"[\[\]]", text), lambda depth, mark: max(depth + (1 if mark == "[" else -1), 0), initial=0
    )
    return any(depth > limits.PAGE_NESTING for depth in depths)

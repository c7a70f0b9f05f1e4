"""The Markdown parser that formats extend: CommonMark, plus shared syntax such as tables and footnotes."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.reading.markdown.admonitions import alerts
from guidebook.reading.markdown.autolinks import autolinks
from guidebook.reading.markdown.cjk_emphasis import cjk_emphasis
from guidebook.reading.markdown.context import Fence, RenderContext
from guidebook.reading.markdown.emoji import emoji_codes
from guidebook.reading.markdown.fences import render_fence
from guidebook.reading.markdown.footnotes import footnotes
from guidebook.reading.markdown.headings import heading_ids
from guidebook.reading.markdown.maths import maths
from guidebook.reading.markdown.positions import link_lines
from guidebook.reading.markdown.rules import line_of, renders
from guidebook.reading.markdown.tasks import task_lists
from guidebook.support.text import line_at

_COMMON = (alerts, footnotes, task_lists, emoji_codes, cjk_emphasis, heading_ids, link_lines)
_TOO_DEEP = f"it is nested more than {limits.PAGE_NESTING} levels deep"
# Matches a line that is nested too deeply. It is rejected before parsing, since the parser would reread it
# for each level.
_DEEP_LINE = re.compile(rf"^(?: *+(?:>|[-+*] |\d{{1,9}}[.)] )){{{5 * limits.PAGE_NESTING}}}", re.M)
# Matches the places where an inline rule can start. It replaces markdown-it's own pattern, which is slower
# because it tries the rules at every `w`, `-` and `=`.
_INLINE_START = re.compile(r"[\n\\`*_~\[\]!<&{$@:w](?:(?<!w)|(?=ww\.))")


def renderer(*constructs: Callable[[MarkdownIt], None], formulas: tuple[str, ...] = ()) -> Callable[..., str]:
    """Return a format's `to_html` function: CommonMark plus the markdown-it plugins in `constructs`.

    `formulas` are the patterns of maths delimiters. They apply only to sources that turn maths on.
    """

    def to_html(context: RenderContext, text: str, **env: Any) -> str:
        if deep := _DEEP_LINE.search(text):
            raise LimitError(_TOO_DEEP, line_at(text, deep.start()))
        md = _parser(constructs, formulas if context.features.get("maths") else ())
        return str(md.render(text, {"context": context, **env}))

    return to_html


def gfm_parser() -> MarkdownIt:
    """Return a parser for GitHub Flavored Markdown, with markdown-it's plain HTML."""
    options = {"maxNesting": limits.PAGE_NESTING, "strikethrough_single_tilde": True, "tasklists": True}
    md = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).use(autolinks)
    md.inline.terminator_re = _INLINE_START
    md.add_render_rule("s_open", lambda *_: "<del>")
    md.add_render_rule("s_close", lambda *_: "</del>")
    return md


@cache
def _parser(constructs: tuple[Callable[[MarkdownIt], None], ...], formulas: tuple[str, ...]) -> MarkdownIt:
    md = gfm_parser()
    for construct in (*_COMMON, *constructs):
        md.use(construct)
    if formulas:
        md.use(maths(*formulas))
    md.core.ruler.after("block", "block_details", _block_details)
    renders(md, "fence", _fence)
    renders(md, "code_block", _fence)
    return md


def _fence(token: Token, context: RenderContext) -> str:
    # `Fence.line` is the line of the opening backticks. Indented code has none, so use the line above the
    # code.
    line = line_of(token) if token.type == "fence" else line_of(token) - 1
    return render_fence(context, Fence(unescapeAll(token.info).strip(), token.content, line))


def _block_details(state: StateCore) -> None:
    for token in state.tokens:
        # Raise an error at the nesting limit, because the parser silently drops anything nested deeper.
        if token.level >= limits.PAGE_NESTING - 1 or (
            token.type == "inline" and _has_deep_brackets(token.content)
        ):
            raise LimitError(_TOO_DEEP, line_of(token))
        # Turn a table cell's `text-align` style into an `align` attribute, since the sanitiser may remove
        # styles.
        if token.attrs and (style := token.attrs.pop("style", None)):
            token.attrSet("align", str(style).removeprefix("text-align:"))
    for last in state.tokens[-1:]:
        is_open = last.map and last.map[1] - last.map[0] == len(last.content.splitlines()) + 1
        if last.type == "fence" and is_open and "\n\n" in last.content.strip():
            message = "this code block is never closed, so it takes the rest of the page"
            state.env["context"].report("unsupported-syntax", message, line_of(last), "; close its fence")


def _has_deep_brackets(text: str) -> bool:
    if text.count("[") <= limits.PAGE_NESTING:
        return False
    depths = accumulate(
        re.findall(r"[\[\]]", text), lambda depth, mark: max(depth + (1 if mark == "[" else -1), 0), initial=0
    )
    return any(depth > limits.PAGE_NESTING for depth in depths)

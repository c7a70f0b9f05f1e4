"""Helpers for writing markdown-it rules."""

from collections.abc import Callable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from guidebook.reading.markdown.context import RenderContext

# The markdown-it `alt` option for our block rules. It lets such a block start directly after one of these
# constructs, without a blank line.
INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def renders(md: MarkdownIt, token_type: str, render: Callable[[Token, RenderContext], str]) -> None:
    def rule(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return render(tokens[index], env["context"])

    md.add_render_rule(token_type, rule)


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]

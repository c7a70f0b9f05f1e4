"""`{#id .class key=value}` after a heading, or on the line below a block.

Only the id and `data-search-exclude` are kept.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from guidebook.reading.markdown.model import SEARCH_EXCLUDE
from guidebook.reading.markdown.rules import INTERRUPTS, line_text

_ATTRIBUTES = re.compile(
    r"""\{(?:[ ,]*+(?:[#.][\w:.-]++|[\w-]++=(?:"[^"{]*+"|[\w%-]++)|data-search-exclude))++ *\}$"""
)
_ID = re.compile(r'(?:[{ ,]#|\bid="?)([\w:.-]+)')


def attributes(md: MarkdownIt) -> None:
    md.core.ruler.after("block", "heading_attributes", _of_headings)
    md.block.ruler.before("table", "block_attributes", _of_block, {"alt": INTERRUPTS})


def _of_headings(state: StateCore) -> None:
    for opening, inline in zip(state.tokens, state.tokens[1:], strict=False):
        if opening.type == "heading_open" and (found := _ATTRIBUTES.search(inline.content)):
            inline.content = inline.content[: found.start()].rstrip()
            _set_attributes(opening, found[0])


def _of_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _ATTRIBUTES.match(line_text(state, start).rstrip())
    if not found or start == 0 or state.isEmpty(start - 1):
        return False
    if not silent:
        state.line = start + 1
        blocks = (each for each in reversed(state.tokens) if each.level == state.level and each.nesting >= 0)
        if block := next(blocks, None):
            _set_attributes(block, found[0])
    return True


def _set_attributes(token: Token, written: str) -> None:
    if name := _ID.search(written):
        token.attrSet("id", name[1])
    if SEARCH_EXCLUDE in written:
        token.attrSet(SEARCH_EXCLUDE, "")

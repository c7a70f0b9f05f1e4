"""Find the line number of each link. markdown-it records line numbers only for whole blocks."""

import re
from html import unescape
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.fences import note_mentions
from guidebook.reading.markdown.rules import line_of

_URL_ATTRIBUTE = re.compile(r"""\b(?:href|src|poster)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)


def link_lines(md: MarkdownIt) -> None:
    md.core.ruler.push("link_lines", _note_links)


def _note_links(state: StateCore) -> None:
    context = state.env["context"]
    for token in state.tokens:
        if token.type == "html_block":
            _note_html(context, token.content, line_of(token))
        elif token.children:
            _note_inline(context, token)


def _note_inline(context: RenderContext, inline: Token) -> None:
    line, after_code = line_of(inline), False
    for child in inline.children or ():
        child.map = [line - 1, line]
        if child.type in ("softbreak", "hardbreak"):
            line += 1
        elif child.type in ("link_open", "image"):
            url = str(child.attrs.get("href") or child.attrs.get("src") or "")
            line = _corrected(context, unquote(url), line, inline) if after_code else line
            context.note_link(url, line)
            after_code = False
        elif child.type == "code_inline":
            note_mentions(context, child.content, line)
            after_code |= child.content not in context.lines[min(line, len(context.lines)) - 1][:2000]
        elif child.type in ("html_inline", "component"):
            _note_html(context, child.content, line)
            line += child.meta.get("breaks", child.content.count("\n"))


def _corrected(context: RenderContext, url: str, line: int, inline: Token) -> int:
    """Return the real line of a link that follows a multi-line code span.

    The parser drops the line breaks inside code spans, so `line` may be too low. Search the next few lines
    for the URL.
    """
    last = min(inline.map[1] if inline.map else line, line + 5, len(context.lines))
    return next((number for number in range(line, last + 1) if url in context.lines[number - 1]), line)


def _note_html(context: RenderContext, html: str, first_line: int) -> None:
    for line, text in enumerate(html.split("\n"), first_line):
        for found in _URL_ATTRIBUTE.finditer(text):
            context.note_link(unescape(found[found.lastindex or 0]), line)

"""Footnotes in Material's markup."""

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.rules import renders


def footnotes(md: MarkdownIt) -> None:
    md.use(footnote_plugin, inline=False)
    renders(md, "footnote_ref", _reference)
    renders(
        md, "footnote_block_open", lambda token, context: f"<div {context.classes('footnote')}>\n<hr>\n<ol>\n"
    )
    renders(md, "footnote_block_close", lambda token, context: "</ol>\n</div>\n")
    renders(md, "footnote_open", lambda token, context: f'<li id="fn:{_name(token, context)}">')
    renders(md, "footnote_anchor", _way_back)


def _name(token: Token, context: RenderContext) -> str:
    """Return a footnote's id. In an included file it gets a prefix, since each file counts from 1."""
    return f"{context.included}-{token.meta['id'] + 1}" if context.include else str(token.meta["id"] + 1)


def _reference_id(token: Token, context: RenderContext) -> str:
    return f"fnref{token.meta['subId'] + 1 if token.meta['subId'] else ''}:{_name(token, context)}"


def _reference(token: Token, context: RenderContext) -> str:
    link = (
        f'<a {context.classes("footnote-ref")} href="#fn:{_name(token, context)}">{token.meta["id"] + 1}</a>'
    )
    return f'<sup id="{_reference_id(token, context)}">{link}</sup>'


def _way_back(token: Token, context: RenderContext) -> str:
    return (
        f'&#160;<a {context.classes("footnote-backref")} href="#{_reference_id(token, context)}">&#8617;</a>'
    )

"""Footnotes in Material's markup."""

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from guidebook.markdown.draft import Draft
from guidebook.markdown.rules import renders


def footnotes(md: MarkdownIt) -> None:
    md.use(footnote_plugin, inline=False)
    renders(md, "footnote_ref", _reference)
    renders(
        md, "footnote_block_open", lambda token, draft: f"<div {draft.classes('footnote')}>\n<hr>\n<ol>\n"
    )
    renders(md, "footnote_block_close", lambda token, draft: "</ol>\n</div>\n")
    renders(md, "footnote_open", lambda token, draft: f'<li id="fn:{_name(token, draft)}">')
    renders(md, "footnote_anchor", _way_back)


def _name(token: Token, draft: Draft) -> str:
    """Each partial numbers its footnotes from 1."""
    return f"{draft.included}-{token.meta['id'] + 1}" if draft.include else str(token.meta["id"] + 1)


def _reference_id(token: Token, draft: Draft) -> str:
    return f"fnref{token.meta['subId'] + 1 if token.meta['subId'] else ''}:{_name(token, draft)}"


def _reference(token: Token, draft: Draft) -> str:
    link = f'<a {draft.classes("footnote-ref")} href="#fn:{_name(token, draft)}">{token.meta["id"] + 1}</a>'
    return f'<sup id="{_reference_id(token, draft)}">{link}</sup>'


def _way_back(token: Token, draft: Draft) -> str:
    return f'&#160;<a {draft.classes("footnote-backref")} href="#{_reference_id(token, draft)}">&#8617;</a>'

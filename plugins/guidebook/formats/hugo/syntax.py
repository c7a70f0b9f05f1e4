"""Markdown as Hugo renders it."""

from functools import cache

from markdown_it import MarkdownIt

from guidebook.formats.hugo.shortcodes import Shortcodes
from guidebook.markdown.commonmark import common_parser, render_commonmark
from guidebook.markdown.context import RenderContext, Syntax
from guidebook.markdown.headings import explicit_ids


@cache
def _parser() -> MarkdownIt:
    return common_parser(explicit_ids)


def _to_html(context: RenderContext, text: str) -> str:
    shortcodes = Shortcodes(context)
    return shortcodes.insert_figures(render_commonmark(_parser(), context, shortcodes.expand(text)))


SYNTAX = Syntax(to_html=_to_html)

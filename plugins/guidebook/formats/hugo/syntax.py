"""Markdown as Hugo renders it."""

from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin

from guidebook.formats.hugo.tables import with_full_headers
from guidebook.reading.markdown.attributes import attributes
from guidebook.reading.markdown.commonmark import common_parser, render_commonmark
from guidebook.reading.markdown.context import RenderContext, Syntax
from guidebook.reading.markdown.headings import explicit_ids
from guidebook.reading.markdown.maths import DOLLARS, brackets, maths


@cache
def _parser(has_maths: bool) -> MarkdownIt:
    formulas = [maths(DOLLARS, brackets(1))] if has_maths else []
    return common_parser(explicit_ids, attributes, deflist_plugin, *formulas)


def _to_html(context: RenderContext, text: str) -> str:
    return render_commonmark(_parser(bool(context.features.get("maths"))), context, with_full_headers(text))


SYNTAX = Syntax(to_html=_to_html, has_math_fences=True)

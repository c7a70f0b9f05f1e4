"""MDX as Docusaurus renders it."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt

from guidebook.formats.docusaurus.magic_comments import without_magic_comments
from guidebook.formats.docusaurus.mdx import mdx_syntax
from guidebook.formats.docusaurus.tags import tags
from guidebook.reading.markdown.admonitions import directives
from guidebook.reading.markdown.commonmark import common_parser, render_commonmark
from guidebook.reading.markdown.context import RenderContext, Syntax
from guidebook.reading.markdown.headings import explicit_ids
from guidebook.reading.markdown.maths import DOLLARS, maths


@cache
def _parser(has_maths: bool) -> MarkdownIt:
    formulas = [maths(DOLLARS)] if has_maths else []
    return common_parser(explicit_ids, mdx_syntax, directives, lambda md: tags(md, _to_html), *formulas)


def _to_html(context: RenderContext, text: str, names: dict[str, Any] | None = None) -> str:
    return render_commonmark(_parser(bool(context.features.get("maths"))), context, text, names=names or {})


SYNTAX = Syntax(to_html=_to_html, ids_count_images=True, shown_code=without_magic_comments)

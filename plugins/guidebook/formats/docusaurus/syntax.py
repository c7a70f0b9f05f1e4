"""MDX as Docusaurus renders it."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt

from guidebook.formats.docusaurus.components import components
from guidebook.formats.docusaurus.magic_comments import without_magic_comments
from guidebook.formats.docusaurus.mdx import mdx_syntax, unwrap_code_blocks
from guidebook.markdown.admonitions import directives
from guidebook.markdown.commonmark import common_parser, render_commonmark
from guidebook.markdown.context import RenderContext, Syntax
from guidebook.markdown.headings import explicit_ids


@cache
def _parser() -> MarkdownIt:
    return common_parser(explicit_ids, mdx_syntax, directives, lambda md: components(md, _to_html))


def _to_html(context: RenderContext, text: str, names: dict[str, Any] | None = None) -> str:
    return render_commonmark(_parser(), context, unwrap_code_blocks(text), names=names or {})


SYNTAX = Syntax(to_html=_to_html, ids_count_images=True, marked_lines=without_magic_comments)

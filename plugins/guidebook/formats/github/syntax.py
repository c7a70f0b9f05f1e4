"""Markdown as GitHub shows it."""

from functools import cache

from guidebook.markdown.commonmark import common_parser, render_commonmark
from guidebook.markdown.context import Syntax

_parser = cache(common_parser)

SYNTAX = Syntax(
    to_html=lambda context, text: render_commonmark(_parser(), context, text),
    more_tags="",
    more_attributes="",
    title_heading="first",
    gives_raw_headings_ids=True,
)

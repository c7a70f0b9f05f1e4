"""Markdown as GitHub shows it."""

from functools import cache

from guidebook.reading.markdown.commonmark import common_parser, render_commonmark
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.markdown.maths import DOLLARS, maths

_parser = cache(lambda: common_parser(maths(DOLLARS)))

SYNTAX = Syntax(
    to_html=lambda context, text: render_commonmark(_parser(), context, text),
    more_tags="",
    more_attributes="",
    title_heading="first",
    gives_raw_headings_ids=True,
    has_math_fences=True,
)

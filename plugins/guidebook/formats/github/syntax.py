"""Markdown as GitHub shows it."""

from guidebook.reading.markdown.commonmark import renderer
from guidebook.reading.markdown.context import Syntax
from guidebook.reading.markdown.maths import DOLLARS, maths

SYNTAX = Syntax(
    to_html=renderer(maths(DOLLARS)),
    more_tags="",
    more_attributes="",
    title_heading="first",
    gives_raw_headings_ids=True,
    has_math_fences=True,
)

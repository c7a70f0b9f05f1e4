"""Markdown as mdBook renders it."""

import re

from mdit_py_plugins.deflist import deflist_plugin

from guidebook.reading.markdown.attributes import attributes
from guidebook.reading.markdown.commonmark import renderer
from guidebook.reading.markdown.context import SITE_TAGS, RenderContext, Syntax
from guidebook.reading.markdown.maths import DOLLARS, brackets

# Matches the `aside` that many books use for a note. Its heading is not in the page's outline.
_ASIDE = re.compile(
    r'<aside class="(?P<classes>(?:note|warning)[\w ]*)"[^<>]*>(?:\s*<h\d[^<>]*>(?P<title>.{1,500}?)</h\d>)?'
)
_render = renderer(attributes, deflist_plugin, formulas=(DOLLARS, brackets(2)))


def _to_html(context: RenderContext, text: str) -> str:
    html = _render(context, text)
    # `warning` is the only class that mdBook's stylesheet offers to authors.
    return _ASIDE.sub(_admonition, html).replace('<div class="warning">', '<div class="admonition warning">')


def _admonition(aside: re.Match[str]) -> str:
    title = f'<p class="admonition-title">{aside["title"]}</p>' if aside["title"] else ""
    return f'<aside class="admonition {"warning" if "warning" in aside["classes"] else "note"}">{title}'


def _without_hidden_lines(code: str, language: str) -> tuple[str, list[int]]:
    """Remove Rust's hidden lines, which start with `# `. A leading `##` stands for `#`."""
    if language != "rust":
        return code, []
    return re.sub(r"(?m)^([ \t]*+)##", r"\1#", re.sub(r"(?m)^[ \t]*+#(?: .*)?\n", "", code)), []


SYNTAX = Syntax(
    to_html=_to_html,
    more_tags=f"{SITE_TAGS} aside",
    gives_raw_headings_ids=True,
    shown_code=_without_hidden_lines,
)

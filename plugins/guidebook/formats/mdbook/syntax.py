"""Markdown as mdBook renders it."""

import re

from mdit_py_plugins.deflist import deflist_plugin
from selectolax.lexbor import LexborHTMLParser

from guidebook.reading.markdown.attributes import attributes
from guidebook.reading.markdown.commonmark import renderer
from guidebook.reading.markdown.context import SITE_TAGS, Fence, RenderContext, Syntax
from guidebook.reading.markdown.maths import DOLLARS, brackets

# Matches the `<aside>` that many books use for a note, with its heading. The heading becomes the note's
# title, so that it stays out of the page's table of contents.
_ASIDE = re.compile(
    r'<aside class="(?P<classes>(?:note|warning)[\w ]*)"[^<>]*>(?:\s*<h\d[^<>]*>(?P<title>.{1,500}?)</h\d>)?'
)
_HIDDEN_CLASS = re.compile(r"""\bclass=["']?[\w -]{0,200}\bhidden\b""")
_render = renderer(attributes, deflist_plugin, formulas=(DOLLARS, brackets(2)))


def _to_html(context: RenderContext, text: str) -> str:
    # mdBook's stylesheet defines the classes `hidden` and `warning` for authors. Reproduce their effect:
    # remove hidden elements, and turn warnings into admonitions.
    html = _without_hidden_elements(_render(context, text))
    return _ASIDE.sub(_admonition, html).replace('<div class="warning">', '<div class="admonition warning">')


def _admonition(aside: re.Match[str]) -> str:
    title = f'<p class="admonition-title">{aside["title"]}</p>' if aside["title"] else ""
    return f'<aside class="admonition {"warning" if "warning" in aside["classes"] else "note"}">{title}'


def _without_hidden_elements(html: str) -> str:
    if "hidden" not in html or not _HIDDEN_CLASS.search(html):
        return html
    tree = LexborHTMLParser(html, is_fragment=True)
    for node in reversed(tree.css(".hidden")):
        node.decompose()
    return tree.html or ""


def _without_hidden_lines(context: RenderContext, fence: Fence) -> tuple[str, list[int]]:
    """Remove the code lines that mdBook hides: those that start with the `hidelines` prefix.

    Rust's default prefix is `# `, and `##` there is an escaped `#`.
    """
    own = re.search(r"\bhidelines=([^\s,]+)", fence.info)
    if prefix := own[1] if own else context.features.get("hidelines", {}).get(fence.language):
        return re.sub(rf"(?m)^[ \t]*+{re.escape(prefix)}.*+\n", "", fence.code), []
    if fence.language != "rust":
        return fence.code, []
    return re.sub(r"(?m)^([ \t]*+)##", r"\1#", re.sub(r"(?m)^[ \t]*+#(?: .*)?\n", "", fence.code)), []


SYNTAX = Syntax(
    to_html=_to_html,
    more_tags=f"{SITE_TAGS} aside",
    gives_raw_headings_ids=True,
    shown_code=_without_hidden_lines,
)

"""MDX as Docusaurus renders it."""

import re
from typing import Any

from guidebook.formats.docusaurus.mdx import mdx_syntax
from guidebook.formats.docusaurus.tags import tags
from guidebook.reading.markdown.admonitions import directives
from guidebook.reading.markdown.commonmark import renderer
from guidebook.reading.markdown.context import RenderContext, Syntax
from guidebook.reading.markdown.headings import explicit_ids
from guidebook.reading.markdown.maths import DOLLARS

_MAGIC_COMMENT = re.compile(r"\s*(?://|#|/\*|<!--|\{/\*|--)\s*highlight-(next-line|start|end)\b[\s*/}>-]*")
_render = renderer(explicit_ids, mdx_syntax, directives, lambda md: tags(md, _to_html), formulas=(DOLLARS,))


def _to_html(context: RenderContext, text: str, names: dict[str, Any] | None = None) -> str:
    return _render(context, text, names=names or {})


def without_magic_comments(code: str) -> tuple[str, list[int]]:
    """Return the code without comments such as `// highlight-next-line`, and the lines that they mark."""
    if "highlight-" not in code:
        return code, []
    kept: list[str] = []
    marked, state = [], "end"
    for line in code.split("\n"):
        if comment := _MAGIC_COMMENT.fullmatch(line):
            state = comment[1]
            continue
        kept.append(line)
        if state != "end":
            marked.append(len(kept))
        state = "start" if state == "start" else "end"
    return "\n".join(kept), marked


SYNTAX = Syntax(
    to_html=_to_html, ids_count_images=True, shown_code=lambda _, fence: without_magic_comments(fence.code)
)

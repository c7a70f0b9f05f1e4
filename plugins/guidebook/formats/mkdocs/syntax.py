"""Pages in MkDocs' own dialect, through the site's `markdown_extensions`."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from markdown import Markdown
from markdown.preprocessors import Preprocessor

from guidebook.formats.mkdocs.link_limit import limit_link_work
from guidebook.formats.mkdocs.own_extensions import add_alerts, with_mathml, with_own_extensions
from guidebook.reading.markdown.code_spans import commented_lines
from guidebook.reading.markdown.context import (
    SITE_ATTRIBUTES,
    SITE_TAGS,
    Fence,
    Figure,
    RenderContext,
    Syntax,
)
from guidebook.reading.markdown.fences import study_fence

_OPENING = re.compile(r"(?P<indent>[ \t>]*)(?P<marker>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
# With this priority, `_Fences` runs after snippets are inserted, and before superfences and fenced_code.
_PRIORITY = 28


def _to_html(context: RenderContext, text: str) -> str:
    md = Markdown(extensions=with_own_extensions(context))
    limit_link_work(md, context.lines)
    md.preprocessors.register(_Fences(md, context), "guidebook_fences", _PRIORITY)
    add_alerts(md, context.words)
    return with_mathml(context, md.convert(text))


class _Fences(Preprocessor):
    """Renders diagram fences at any indentation, and records all other fences for the checks."""

    def __init__(self, md: Markdown, context: RenderContext) -> None:
        super().__init__(md)
        self._context = context

    def run(self, lines: list[str]) -> list[str]:
        # Inserted snippets shift the line numbers, so look up each fence's line in the original page.
        written: dict[str, deque[int]] = defaultdict(deque)
        for _, _, fence in _find_fences([line.expandtabs(4) for line in self._context.lines]):
            written[fence.code.strip()].append(fence.line)
        with_tabs = {
            each.line: each.code for _, _, each in _find_fences(self._context.lines) if "\t" in each.code
        }
        result, done = [], 0
        commented = commented_lines("\n".join(lines))
        for opening, end, found in _find_fences(lines):
            same = written[found.code.strip()]
            line = same.popleft() if same else found.line
            fence = Fence(found.info, found.code, line, with_tabs.get(line, ""))
            figure = None if found.line in commented else study_fence(self._context, fence)
            result += lines[done : found.line - 1]
            if not figure or figure.keeps_code or not figure.html:
                info = _plain_info(found, figure)
                result += [opening["indent"] + opening["marker"] + info, *lines[found.line : end]]
            if figure and figure.html:
                margin, held = opening["indent"], self.md.htmlStash.store(figure.html.strip())
                result += [margin.rstrip(), margin + held, margin.rstrip()]
            done = end
        return result + lines[done:]


def _plain_info(fence: Fence, figure: Figure | None) -> str:
    """Return a fence's info string without bare words after the language, which Python-Markdown rejects."""
    if not figure:
        return fence.info
    if not figure.keeps_code:
        return "text"
    return re.sub(r'("[^"]*+"|\{[^{}]*+\})|(?<=\S) ++[\w-]++(?!\S)', r"\1", fence.info)


def _find_fences(lines: list[str]) -> Iterator[tuple[re.Match[str], int, Fence]]:
    opening, start = None, 0
    for number, line in enumerate(lines, 1):
        if not opening:
            opening, start = _OPENING.match(line), number
        elif line.rstrip() == opening["indent"] + opening["marker"]:
            code = "".join(
                f"{each[len(opening['indent']) :].rstrip(' ')}\n" for each in lines[start : number - 1]
            )
            yield opening, number, Fence(opening["info"].strip(), code, start)
            opening = None


SYNTAX = Syntax(
    keeps_comments=True,
    to_html=_to_html,
    # Also allow the tags and attributes that the extensions generate for tabs, task lists and icons.
    more_tags=f"{SITE_TAGS} input label svg path",
    more_attributes=f"{SITE_ATTRIBUTES} for checked disabled viewBox d",
    keeps_classes=True,
    title_heading="any h1",
    has_own_permalinks=True,
)

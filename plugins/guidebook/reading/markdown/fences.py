"""Render a fenced block as highlighted code, as a figure such as a diagram, or as both."""

import re
from collections.abc import Sequence
from html import escape
from itertools import takewhile

from msgspec.structs import replace

from guidebook.diagrams import DIAGRAM_ID
from guidebook.reading.markdown import figures
from guidebook.reading.markdown.context import Fence, Figure, RenderContext
from guidebook.reading.markdown.model import HANDED_OVER, Example, Link

_EXAMPLE_LANGUAGES = "yaml yml sh bash zsh shell console shell-session shellscript text"
_EXEMPTION = re.compile(r"(?:<!--|\{/\*)\s*guidebook-ignore\b(.*)")
# Matches a line that starts a comment, ends a comment of several lines, or has one of our own.
_COMMENT = re.compile(r"^[\s>]*+(?:<!--|\{/\*)|^(?!.*<!--).*-->$|guidebook-ignore")
_WHOLE_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->|\{/\*(?:(?!\{/\*).)*?\*/\}")
# The most lines to search upwards for the comments above a block.
_LONGEST_COMMENTS = 12
# The most lines to search upwards for the start of a paragraph or table.
_LONGEST_BLOCK = 200
# Matches the URL of a file on a forge. It also matches a folder's URL as kustomize takes it: after `-k` or
# `kustomize build`, or with `?ref=`.
_REPOSITORY_URL = re.compile(
    r"""(?:https?://(?:raw\.githubusercontent\.com|[\w.-]+(?=/[\w./-]{1,200}?(?:/(?:blob|tree|raw)/|\?ref=)))/"""
    r"""|(?:(?<=\s-k )|(?<=\s-k ["'])|(?<=kustomize build ))https://)"""
    r"""(?:(?!,https?://|&&)[^\s"'`|;)\\>])++"""
    # Skip a URL that goes on after a quote or a backslash, as in `?ref="v1"` and `\?ref\=v1`.
    r"""(?<!=)(?!["']?\\?[?$])"""
)


def render_fence(context: RenderContext, fence: Fence) -> str:
    figure = study_fence(context, fence)
    is_shown = not figure or figure.keeps_code or not figure.html
    return (_code(context, fence) if is_shown else "") + (figure.html if figure else "")


def study_fence(context: RenderContext, fence: Fence) -> Figure | None:
    """Record a fence's code and URLs in `context`, so that they can be checked later.

    If the fence renders as a figure, return that figure with a placeholder in place of its HTML.
    """
    drawn = [figure for render in context.additions.fences if (figure := render(fence, context))]
    figure = _combined(drawn) if drawn else figures.mermaid(fence, context)
    if not figure and fence.language == "math" and context.syntax.has_math_fences:
        from guidebook.reading.markdown.maths import formula

        return Figure(formula(context, fence.code, fence.line))
    if not figure or figure.keeps_code:
        # An indented block has no opening line, so `fence.line` may be the comment above it.
        start = fence.line + any(map(_COMMENT.search, context.lines[fence.line - 1 : fence.line]))
        note_mentions(context, fence.code, fence.line + 1, start)
        if not fence.language or fence.language in _EXAMPLE_LANGUAGES.split():
            exempt = _exemptions(context, start) + (figure.checked if figure else ())
            context.examples.append(
                Example(fence.language, fence.code, fence.line + 1, context.include, exempt)
            )
    if not figure or not figure.html:
        return figure
    # A diagram's ids are replaced when it is put on a page, so no link can lead to them.
    context.figure_ids += re.findall(rf"""\sid=["'](?!{DIAGRAM_ID})([^"']++)""", figure.html)
    end = "" if figure.html.startswith(HANDED_OVER) else "\n"
    return replace(
        figure, html=context.hold(figure.html, figure.text and f"<p>{escape(figure.text)}</p>") + end
    )


def _combined(drawn: list[Figure]) -> Figure:
    """Join the figures that several extensions make of one fence, so that none depends on their order."""
    return Figure(
        "".join(each.html for each in drawn),
        " ".join(each.text for each in drawn if each.text),
        keeps_code=any(each.keeps_code for each in drawn),
        checked=tuple(code for each in drawn for code in each.checked),
    )


def note_mentions(context: RenderContext, code: str, first_line: int, fence_line: int = 0) -> None:
    """Record the repository URLs in a code span, or in the fence that opens at `fence_line`."""
    if "://" in code:
        exempt = _exemptions(context, fence_line or block_start(context.lines, first_line))
        # Put the flag beside its URL, where a line ends between them.
        for line, text in enumerate(re.sub(r" -k \\\n[ \t]*", "\n -k ", code).split("\n"), first_line):
            # Skip URLs that contain a variable or a placeholder.
            urls = (
                url.rstrip(".,:")
                for url in _REPOSITORY_URL.findall(text)
                if not re.search(r"[$<{*\[]|\.\.\.", url)
            )
            context.mentions += [Link(url, line, False, context.include, exempt) for url in urls]


def block_start(lines: list[str], line: int) -> int:
    """Return the first line of the paragraph or table that contains `line`."""

    def is_inside(text: str) -> bool:
        return bool(text.strip(" \t>")) and not text.startswith("#") and not _COMMENT.search(text)

    above = reversed(lines[max(line - 1 - _LONGEST_BLOCK, 0) : max(line - 1, 0)])
    return line - len(list(takewhile(is_inside, above)))


def _exemptions(context: RenderContext, line: int) -> tuple[str, ...]:
    return exempted_codes(context.lines, line, context.additions.codes)


def exempted_codes(lines: list[str], line: int, codes: Sequence[str]) -> tuple[str, ...]:
    """Return the finding codes that the `guidebook-ignore` comments above `line` turn off.

    A comment that names none of `codes` turns off all of them.
    """
    window = "\n".join(lines[max(line - 1 - _LONGEST_COMMENTS, 0) : max(line - 1, 0)])
    if "guidebook-ignore" not in window:
        return ()
    # Drop comments that are only quoted as code, and put each other comment on one line.
    unquoted = re.sub(r"`(?:<!--|\{/\*)[^`\n]*+`", "code", window)
    unwrapped = _WHOLE_COMMENT.sub(lambda comment: re.sub(r"\n[\s>]*+", " ", comment[0]), unquoted)
    above = (text for text in reversed(unwrapped.split("\n")) if text.strip(" \t>"))
    # Other tools' comments, such as `prettier-ignore`, may stand between ours and the block.
    comments = filter(None, map(_EXEMPTION.search, takewhile(_COMMENT.search, above)))
    named = [[code for code in codes if code in comment[1]] or codes for comment in comments]
    return tuple(code for code in codes if any(code in each for each in named))


def _code(context: RenderContext, fence: Fence) -> str:
    # Imported late: a build that finds every page in the cache never needs Pygments.
    from guidebook.reading.markdown.highlighting import highlight

    code, marked = context.syntax.shown_code(context, fence)
    title = re.search(r"""\btitle=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))""", fence.info)
    # Some sites show neighbouring blocks as tabs. Keep each tab's label, so that readers can tell them apart.
    tab = re.search(r'''\btab=(?:\{[^{}]*?"label": *)?"([^"]*)"''', fence.info)
    caption = ": ".join(each[each.lastindex or 0] for each in (tab, title) if each)
    ranges = re.search(r"""\{([\d\s,-]+)\}|hl_lines=["'\[]*([\d\s,"'-]+)""", fence.info)
    for first, last in re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", ranges[0] if ranges else "")[:100]:
        marked += range(int(first), min(int(last or first), code.count("\n")) + 1)
    numbered = context.settings.line_numbers or bool(
        re.search(r"showLineNumbers|linen[ou]m?s=(?!false)", fence.info)
    )
    html = highlight(code, fence.language, caption, tuple(marked), numbered)
    return context.hold(html, f"<pre><code>{escape(code, quote=False)}</code></pre>") + "\n"

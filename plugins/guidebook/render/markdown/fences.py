"""Code blocks: highlighted, drawn, or both."""

import re
from html import escape

from msgspec import Struct

from guidebook.diagrams.queues.picture import declares_hierarchy
from guidebook.findings import DEFAULT_SEVERITIES
from guidebook.render.markdown import figures
from guidebook.render.markdown.context import RenderContext
from guidebook.render.markdown.model import QUEUE_FILE, Example, Link

_EXAMPLE_LANGUAGES = (
    "",
    "yaml",
    "yml",
    "sh",
    "bash",
    "zsh",
    "shell",
    "console",
    "shell-session",
    "shellscript",
    "text",
)
_EXEMPTION = re.compile(r"(?:<!--|\{/\*)\s*guidebook-ignore\b(.*)")
_REPOSITORY_URL = re.compile(
    r"""https?://(?:raw\.githubusercontent\.com|[\w.-]+(?=/[\w./-]{1,200}?/(?:blob|tree|raw)/))/[^\s"'`|;)\\]+"""
)


class Fence(Struct, frozen=True):
    info: str
    code: str
    # The line of the opening fence.
    line: int

    @property
    def language(self) -> str:
        return re.split(r"[\s{}:,]", self.info.lstrip("{ ."), maxsplit=1)[0].lower()

    @property
    def flags(self) -> list[str]:
        return re.findall(r"[\w-]+", re.sub(r"""=("[^"]*"|'[^']*')""", "", self.info))[1:]


def render_fence(context: RenderContext, fence: Fence) -> str:
    picture, shows_code = study_fence(context, fence)
    return (_code(context, fence) if shows_code else "") + picture


def _queue_source(context: RenderContext, fence: Fence) -> tuple[str, int]:
    """Return a queue tree's text and line. The file that it names follows as further documents."""
    named = QUEUE_FILE.search(fence.info)
    manifests = context.includes.get(named[1].strip("\"'"), "") if named else ""
    return fence.code + figures.FILE_FOLLOWS + manifests if manifests else fence.code, fence.line


def study_fence(context: RenderContext, fence: Fence) -> tuple[str, bool]:
    """Record a fence for the checks. Return its picture, if any, and whether its code is shown."""
    language, flags = fence.language, fence.flags
    if language == "mermaid":
        picture = figures.mermaid(context, fence.code, fence.line)
        return picture, not picture
    if language == "math" and context.syntax.has_math_fences:
        from guidebook.render.markdown.maths import formula

        return formula(context, fence.code, fence.line), False
    if language == "queue-tree":
        picture = figures.queue_tree(context, *_queue_source(context, fence), invalid="invalid" in flags)
        return picture, not picture
    for word in (language, *flags):
        if word != "queue-tree" and re.fullmatch(r"(?i)queues?[-_]?trees?|qu[eu]{1,3}-tree", word):
            message = f'"{word}" draws nothing'
            context.report("queue-misread", message, fence.line, '; did you mean "queue-tree"?', subject=word)

    note_mentions(context, fence.code, fence.line + 1)
    exempt, picture = _exemptions(context, fence.line), ""
    if "queue-tree" in flags:
        picture = figures.queue_tree(context, fence.code, fence.line, invalid="invalid" in flags)
        exempt += ("example-queue",)
    elif context.settings.diagrams.queue_trees == "all" and declares_hierarchy(fence.code):
        picture = figures.queue_tree(context, fence.code, fence.line, checked=False)
    if language in _EXAMPLE_LANGUAGES:
        context.examples.append(Example(language, fence.code, fence.line + 1, context.include, exempt))
    return picture, True


def note_mentions(context: RenderContext, code: str, first_line: int) -> None:
    if "://" in code and "external-link" not in _exemptions(context, first_line - 1):
        for line, text in enumerate(code.split("\n"), first_line):
            # Skip URLs that contain a variable or a placeholder.
            urls = (
                url.rstrip(".,:")
                for url in _REPOSITORY_URL.findall(text)
                if not re.search(r"[$<{*\[]|\.\.\.", url)
            )
            context.mentions += [Link(url, line, False, context.include) for url in urls]


def _exemptions(context: RenderContext, line: int) -> tuple[str, ...]:
    above = [text for text in context.lines[max(line - 4, 0) : max(line - 1, 0)] if text.strip(" \t>")]
    comment = _EXEMPTION.search(above[-1]) if above else None
    if not comment:
        return ()
    return tuple(code for code in DEFAULT_SEVERITIES if code in comment[1]) or tuple(DEFAULT_SEVERITIES)


def _code(context: RenderContext, fence: Fence) -> str:
    # Imported late: a build that finds every page in the cache never needs Pygments.
    from guidebook.render.markdown.highlighting import highlight

    code, marked = context.syntax.shown_code(fence.code, fence.language)
    title = re.search(r"""\btitle=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))""", fence.info)
    ranges = re.search(r"""\{([\d\s,-]+)\}|hl_lines=["'\[]*([\d\s,"'-]+)""", fence.info)
    for first, last in re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", ranges[0] if ranges else "")[:100]:
        marked += range(int(first), min(int(last or first), code.count("\n")) + 1)
    numbered = context.settings.line_numbers or bool(
        re.search(r"showLineNumbers|linen[ou]m?s=(?!false)", fence.info)
    )
    html = highlight(
        code, fence.language, title[title.lastindex or 0] if title else "", tuple(marked), numbered
    )
    return context.hold(html, f"<pre><code>{escape(code, quote=False)}</code></pre>") + "\n"

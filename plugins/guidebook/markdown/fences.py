"""Code blocks: highlighted, drawn, or both."""

import re
from html import escape

from msgspec import Struct

from guidebook.diagrams.queues.picture import declares_hierarchy
from guidebook.findings import DEFAULT_SEVERITIES
from guidebook.markdown import figures
from guidebook.markdown.draft import Draft
from guidebook.markdown.model import Example, Link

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
_MAGIC_COMMENT = re.compile(r"\s*(?://|#|/\*|<!--|\{/\*|--)\s*highlight-(next-line|start|end)\b[\s*/}>-]*")
_REPOSITORY_URL = re.compile(
    r"""https?://(?:raw\.githubusercontent\.com|[\w.-]+(?=/[\w./-]{1,200}?/(?:blob|tree|raw)/))/[^\s"'`|;)\\]+"""
)


class Fence(Struct, frozen=True):
    info: str
    code: str
    # Of the line above its first line of code.
    line: int

    @property
    def language(self) -> str:
        return re.split(r"[\s{}:,]", self.info.lstrip("{ ."), maxsplit=1)[0].lower()

    @property
    def flags(self) -> list[str]:
        return re.findall(r"[\w-]+", re.sub(r"""=("[^"]*"|'[^']*')""", "", self.info))[1:]


def render_fence(draft: Draft, fence: Fence) -> str:
    picture, shows_code = study_fence(draft, fence)
    return (_code(draft, fence) if shows_code else "") + picture


def study_fence(draft: Draft, fence: Fence) -> tuple[str, bool]:
    """Note what the checks need. Returns its picture, if it has one, and whether its code is shown."""
    language, flags = fence.language, fence.flags
    if language == "mermaid":
        picture = figures.mermaid(draft, fence.code, fence.line)
        return picture, not picture
    if language == "queue-tree":
        picture = figures.queue_tree(draft, fence.code, fence.line, invalid="invalid" in flags)
        return picture, not picture

    draft.code_blocks += 1
    note_mentions(draft, fence.code, fence.line + 1)
    exempt, picture = _exemptions(draft, fence.line), ""
    if "queue-tree" in flags:
        picture = figures.queue_tree(draft, fence.code, fence.line, invalid="invalid" in flags)
        exempt += ("example-queue",)
    elif draft.settings.diagrams.queue_trees == "all" and declares_hierarchy(fence.code):
        picture = figures.queue_tree(draft, fence.code, fence.line, checked=False)
    if language in _EXAMPLE_LANGUAGES:
        draft.examples.append(Example(language, fence.code, fence.line + 1, draft.include, exempt))
    return picture, True


def note_mentions(draft: Draft, code: str, first_line: int) -> None:
    if "://" in code and "external-link" not in _exemptions(draft, first_line - 1):
        for line, text in enumerate(code.split("\n"), first_line):
            # Not those with a variable or a placeholder in them.
            urls = (
                url.rstrip(".,:")
                for url in _REPOSITORY_URL.findall(text)
                if not re.search(r"[$<{*\[]|\.\.\.", url)
            )
            draft.mentions += [Link(url, line, False, draft.include) for url in urls]


def _exemptions(draft: Draft, line: int) -> tuple[str, ...]:
    above = [text for text in draft.lines[max(line - 4, 0) : max(line - 1, 0)] if text.strip(" \t>")]
    comment = _EXEMPTION.search(above[-1]) if above else None
    if not comment:
        return ()
    return tuple(code for code in DEFAULT_SEVERITIES if code in comment[1]) or tuple(DEFAULT_SEVERITIES)


def _code(draft: Draft, fence: Fence) -> str:
    # Imported late: a build that finds every page in the cache never needs Pygments.
    from guidebook.markdown.highlighting import highlight

    code, marked = (
        _without_magic_comments(fence.code) if draft.settings.dialect == "mdx" else (fence.code, [])
    )
    title = re.search(r"""\btitle=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))""", fence.info)
    ranges = re.search(r"""\{([\d\s,-]+)\}|hl_lines=["'\[]*([\d\s,"'-]+)""", fence.info)
    for first, last in re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", ranges[0] if ranges else "")[:100]:
        marked += range(int(first), min(int(last or first), code.count("\n")) + 1)
    numbered = draft.settings.line_numbers or bool(
        re.search(r"showLineNumbers|linen[ou]m?s=(?!false)", fence.info)
    )
    html = highlight(
        code, fence.language, title[title.lastindex or 0] if title else "", tuple(marked), numbered
    )
    return draft.hold(html, f"<pre><code>{escape(code, quote=False)}</code></pre>") + "\n"


def _without_magic_comments(code: str) -> tuple[str, list[int]]:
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

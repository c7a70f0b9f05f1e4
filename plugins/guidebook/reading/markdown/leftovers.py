"""Find template syntax and directives that nothing replaced, and that readers would see raw."""

import re
from collections.abc import Iterable
from html import unescape
from itertools import pairwise

from guidebook.findings import Problem
from guidebook.reading.markdown.code_spans import CODE_PATTERN
from guidebook.reading.markdown.context import RenderContext

# The `subject` of every finding from this module starts with this text.
LEFTOVER = "leftover "
_DIRECTIVE = re.compile(
    r"""\{\{[<%]\s*[a-zA-Z][\w/-]*|\{%-?\s*[a-z]+|\{\{\s*\#[\w/-]+|\{![\w ./-]+!\}|--8<--
    | \[!(?i:note|tip|important|warning|caution)\] | \{(?:props|frontMatter)\.\w+
    | \{(?P<sign>[*@+~^])\ [^{}\n]{1,200}\ (?P=sign)\} | ^<<<\ [@./] | ^\.\.\ [a-z-]+:: | ^include::
    | :(?:material|octicons|fontawesome|simple)-[a-z0-9-]+:
    | (?<!\{)\{:?\ ?(?:\#[\w-]+\ ?\}|\.[a-z][\w-]+[ }])
    | ^[ \t]*(?:(?:!!!|\?\?\?\+?|:::+)\ ?\{?[a-zA-Z]+|===\ ")""",
    re.M | re.X,
)
# The prefixes of directives that can expand to whole sections, such as includes. If one of these is left
# unexpanded, the page may be missing text.
_GIVES_TEXT = ("{{", "{% include", "{!", "--8<--", "::: ", "{*", "<<<", "include::")
_RAW = re.compile(r"\{\{[^{}\n]{1,300}\}\}|\{%[^{}\n]{1,300}%\}|\{\*[^{}\n]{1,200}\*\}")
_CODE = re.compile(r"(<(?:pre|code)\b.*?</(?:pre|code)>)", re.S)
_RAW_FENCE = re.compile(r"(```[^<&\n]*+)(?:\n *)?([^<&\n]*+)")
_RAW_LINK = re.compile(r"(?<!\\)\]\((?:https?://|\.{0,2}/|#|[\w/-]+\.md)[^\s()]*+")
# The end of a cross-reference to a Python object, as in [`Pond`][pond.Pond], which mkdocstrings resolves.
_API_REFERENCE = re.compile(r"\]\[[A-Za-z_]\w*+(?:\.\w++)++\]")
_TABLE_RULE = re.compile(r"\|(?: *+:?-{3,}+:? *+\|)++")
_CONFLICT = re.compile(r"(?m)^<{7} .*")
_ICON_SETS = (":material-", ":octicons-", ":fontawesome-", ":simple-")
# `report_leftovers` skips a page that contains none of these strings, which saves running the patterns.
_SIGNS = ("{", "--", "&lt;&lt;&lt;", "::", "](", "][", "[!", "!!!", "???", "=== ", *_ICON_SETS)
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|<(pre|code|script|style)\b.*?(?:</\1>|\Z)|<[^>]*>?", re.S)


API_HINT = (
    "; an API reference, which a plugin such as mkdocstrings imports upstream's code for: "
    "list that plugin, and trust the source"
)


def without_leftovers(html: str) -> str:
    """Remove unexpanded directives such as `{{ x }}`, except in code.

    This keeps them out of summaries, feeds and the search index.
    """
    return "".join(
        each if number % 2 else _RAW.sub("", each) for number, each in enumerate(_CODE.split(html))
    )


def lacks_text(problems: Iterable[Problem]) -> bool:
    return any(each.subject.startswith(tuple(LEFTOVER + start for start in _GIVES_TEXT)) for each in problems)


def report_leftovers(context: RenderContext, html: str) -> None:
    if not any(sign in html for sign in _SIGNS):
        return
    prose = unescape(_NOT_PROSE.sub("", html))
    for written in dict.fromkeys(each[0].strip() for each in _DIRECTIVE.finditer(prose)):
        # Report the directive only if the Markdown source contains exactly this text. If it does not, the
        # author escaped the directive in order to show it.
        if line := context.line_with(written):
            message = f"{written} looks like a directive, which this format does not have, so readers see it"
            is_api = written.startswith("::: ") and context.syntax.has_own_permalinks
            hint = API_HINT if is_api else "; write plain Markdown, or rewrite it in a hook"
            context.report("unsupported-syntax", message, line, hint, subject=LEFTOVER + written)
    references = _API_REFERENCE.findall(prose) if context.syntax.has_own_permalinks else []
    if line := next(filter(None, map(context.line_with, references)), None):
        message = "this cross-reference is shown as text, with its brackets"
        context.report("unsupported-syntax", message, line, API_HINT, subject=LEFTOVER + "cross-reference")
    if rule := _TABLE_RULE.search(prose):
        message = "this table is shown as text: it needs a blank line above, and a header as wide as its rule"
        line = context.line_with(rule[0]) or 1
        context.report("unsupported-syntax", message, line, subject=LEFTOVER + "table")
    # To find the link's line, first search with the last three characters of its text, which distinguish it
    # from other links to the same URL. Then search without them.
    links = (
        prose[max(each.start() - back, 0) : each.end()]
        for each in _RAW_LINK.finditer(prose)
        for back in (3, 0)
    )
    if line := next(filter(None, map(context.line_with, links)), None):
        message = "this link is shown as text: it has a slip in its brackets, or stands in a block of HTML"
        context.report("unsupported-syntax", message, line, subject=LEFTOVER + "link")


def report_conflict(context: RenderContext) -> None:
    """Report the marks of a merge conflict, unless they are an example in code."""
    text = "\n".join(context.lines)
    if "<<<<<<< " in text and (mark := _CONFLICT.search(CODE_PATTERN.sub("", text))):
        message, line = "this merge conflict is not resolved", context.line_with(mark[0]) or 1
        context.report("unsupported-syntax", message, line, subject=LEFTOVER + "conflict")


def report_raw_fence(context: RenderContext, html: str) -> None:
    """Report a ``` that is visible on the rendered page, unless the source quotes it inside code."""
    if "```" not in html or context.included:
        return
    quoted = [
        each[0].partition("\n")[2].rpartition("\n")[0] if each["fence"] else each[0].strip("`")
        for each in CODE_PATTERN.finditer("\n".join(context.lines))
    ]
    # Ignore a fence in the middle of an indented code block. It is part of the sample, not a mistake.
    html = re.sub(r"<pre><code>(?!\s*+```)[^<]*+</code></pre>", "", html)
    if not any("```" in each for each in quoted) and (shown := _RAW_FENCE.search(html)):
        message = "this fence is shown as text: check its indentation, and that nothing else is on its line"
        # A page can have many fences, so identify this one by the line below it.
        pairs = enumerate(pairwise(context.lines), 1)
        lines = (
            number for number, (one, below) in pairs if one.rstrip().endswith(shown[1]) and shown[2] in below
        )
        line = next(lines, None) or context.line_with(shown[1]) or 1
        context.report("unsupported-syntax", message, line, subject=LEFTOVER + "fence")

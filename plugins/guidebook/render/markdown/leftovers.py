"""Find template syntax and directives that nothing replaced, and that readers would see raw."""

import re
from collections.abc import Iterable
from html import unescape

from guidebook.findings import Problem
from guidebook.render.markdown.code_spans import CODE
from guidebook.render.markdown.context import RenderContext

# Starts the subject of such a finding.
LEFTOVER = "leftover "
_DIRECTIVE = re.compile(
    r"""\{\{[<%]\s*[a-zA-Z][\w/-]*|\{%-?\s*[a-z]+|\{\{\s*\#[\w/-]+|\{![\w ./-]+!\}|--8<--
    | \[!(?i:note|tip|important|warning|caution)\] | \{(?:props|frontMatter)\.\w+
    | \{(?P<sign>[*@+~^])\ [^{}\n]{1,200}\ (?P=sign)\} | ^<<<\ [@./] | ^\.\.\ [a-z-]+:: | ^include::
    | :(?:material|octicons|fontawesome|simple)-[a-z0-9-]+:
    | (?<!\{)\{:?\ ?(?:\#[\w-]+\ ?\}|\.[a-z][\w-]+[ }])
    | ^[ \t]*(?:(?:!!!|\?\?\?\+?|:::+)\ ?[a-zA-Z]+|===\ ")""",
    re.M | re.X,
)
# The directives that may stand for whole sections of text.
_GIVES_TEXT = ("{{", "{% include", "{!", "--8<--", "::: ", "{*", "<<<", "include::")
_RAW = re.compile(r"\{\{[^{}\n]{1,300}\}\}|\{%[^{}\n]{1,300}%\}|\{\*[^{}\n]{1,200}\*\}")
_CODE = re.compile(r"(<(?:pre|code)\b.*?</(?:pre|code)>)", re.S)
# What authors hide on purpose, and code, which may be a diagram.
_HIDDEN = re.compile(
    rf"{CODE}|<!--.*?-->|\{{/\*.*?\*/\}}|<(script|style|svg)\b.*?</(?:script|style|svg)>", re.S | re.M
)
_PLAIN_SENTENCE = re.compile(r"(?m)^[A-Z][a-z]*+(?:,? [A-Za-z]++){7,}+\.$")
_TABLE_RULE = re.compile(r"\|(?: *+:?-{3,}+:? *+\|)++")
# A page with none of these needs no closer look.
_SIGNS = (
    "{",
    "--",
    "&lt;&lt;&lt;",
    "::",
    "[!",
    "!!!",
    "???",
    "=== ",
    ":material-",
    ":octicons-",
    ":fontawesome-",
    ":simple-",
)
_NOT_PROSE = re.compile(r"<(pre|code|script|style)\b.*?</\1>|<[^>]*>", re.S)


_API_HINT = (
    "; mkdocstrings' API reference, which imports upstream's code: list that plugin, and trust the source"
)


def without_leftovers(html: str) -> str:
    """Remove raw directives outside code, so that they reach no card, description, feed or search."""
    return "".join(
        each if number % 2 else _RAW.sub("", each) for number, each in enumerate(_CODE.split(html))
    )


def report_lost_text(context: RenderContext, html: str) -> None:
    """Report the first plain sentence of the source that the page does not have, whatever took it."""
    text = "\n".join(context.lines)
    if absent := [each for each in _PLAIN_SENTENCE.findall(text) if each not in html]:
        shown = _HIDDEN.sub("", text)
        for sentence in [each for each in absent if each in shown][:1]:
            message = f'this text is not on the page: "{sentence[:60]}"'
            context.report(
                "unsupported-syntax", message, context.line_with(sentence) or 1, subject="lost text"
            )


def lacks_text(problems: Iterable[Problem]) -> bool:
    return any(each.subject.startswith(tuple(LEFTOVER + start for start in _GIVES_TEXT)) for each in problems)


def report_leftovers(context: RenderContext, html: str) -> None:
    if not any(sign in html for sign in _SIGNS):
        return
    prose = unescape(_NOT_PROSE.sub("", html))
    for written in dict.fromkeys(each[0].strip() for each in _DIRECTIVE.finditer(prose)):
        # If the source lacks these exact characters, the author escaped them on purpose.
        if line := context.line_with(written):
            message = f"{written} looks like a directive, which this format does not have, so readers see it"
            hint = _API_HINT if written.startswith("::: ") and context.syntax.has_own_permalinks else ""
            context.report("unsupported-syntax", message, line, hint, subject=LEFTOVER + written)
    if rule := _TABLE_RULE.search(prose):
        message = "this table is shown as text: it needs a blank line above, and a header as wide as its rule"
        line = context.line_with(rule[0]) or 1
        context.report("unsupported-syntax", message, line, subject=LEFTOVER + "table")

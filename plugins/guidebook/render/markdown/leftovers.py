"""Find template syntax and directives that nothing replaced, and that readers would see raw."""

import re
from collections.abc import Iterable
from html import unescape

from guidebook.findings import Problem
from guidebook.render.markdown.context import RenderContext

# Starts the subject of such a finding.
LEFTOVER = "leftover "
_DIRECTIVE = re.compile(
    r"""\{\{[<%]\s*[a-zA-Z][\w/-]*|\{%-?\s*[a-z]+|\{\{\s*\#[\w/-]+|\{![\w ./-]+!\}|--8<--
    | \[!(?i:note|tip|important|warning|caution)\] | \{(?:props|frontMatter)\.\w+
    | :(?:material|octicons|fontawesome|simple)-[a-z0-9-]+:
    | (?<!\{)\{:?\ ?(?:\#[\w-]+\ ?\}|\.[a-z][\w-]+[ }])
    | ^[ \t]*(?:(?:!!!|\?\?\?\+?|:::+)\ ?[a-zA-Z]+|===\ ")""",
    re.M | re.X,
)
# The directives that may stand for whole sections of text.
_GIVES_TEXT = ("{{", "{% include", "{!", "--8<--", "::: ")
_TABLE_RULE = re.compile(r"\|(?: *+:?-{3,}+:? *+\|)++")
# A page with none of these needs no closer look.
_SIGNS = (
    "{",
    "--",
    "[!",
    "!!!",
    "???",
    ":::",
    "=== ",
    ":material-",
    ":octicons-",
    ":fontawesome-",
    ":simple-",
)
_NOT_PROSE = re.compile(r"<(pre|code|script|style)\b.*?</\1>|<[^>]*>", re.S)


def lacks_text(problems: Iterable[Problem]) -> bool:
    return any(each.subject.startswith(tuple(LEFTOVER + start for start in _GIVES_TEXT)) for each in problems)


def report_leftovers(context: RenderContext, html: str) -> None:
    if not any(sign in html for sign in _SIGNS):
        return
    prose = unescape(_NOT_PROSE.sub("", html))
    for written in dict.fromkeys(each.strip() for each in _DIRECTIVE.findall(prose)):
        # If the source lacks these exact characters, the author escaped them on purpose.
        if line := context.line_with(written):
            message = f"{written} looks like a directive, which this format does not have, so readers see it"
            context.report("unsupported-syntax", message, line, subject=LEFTOVER + written)
    if rule := _TABLE_RULE.search(prose):
        message = "this table is shown as text: it needs a blank line above, and a header as wide as its rule"
        line = context.line_with(rule[0]) or 1
        context.report("unsupported-syntax", message, line, subject=LEFTOVER + "table")

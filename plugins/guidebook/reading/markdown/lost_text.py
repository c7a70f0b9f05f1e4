"""Compare a rendered page with its source, and report text that is missing from the page."""

import re

from guidebook import limits
from guidebook.reading.markdown.code_spans import CODE
from guidebook.reading.markdown.context import RenderContext

# Matches a run of plain words with no markup between them, which every renderer leaves unchanged.
_PLAIN_RUN = re.compile(
    r"(?<= )[A-Za-z]++(?:,? [A-Za-z]++){4,}(?= |[.,]\s)|[\u3040-\u30ff\u4e00-\u9fff]{10,}+"
)
# Matches text that is hidden on purpose, and code, which may be rendered as a diagram.
_NOT_SHOWN = re.compile(
    rf"{CODE}|<!--.*?(?:-->|\Z)|\{{/\*.*?(?:\*/\}}|\Z)|<(?P<tag>script|style|svg)\b.*?(?:</(?P=tag)>|\Z)"
    r"""|<(?P<hidden>\w++)[^<>]{0,200}\bhidden\b.*?(?:</(?P=hidden)>|\Z)"""
    r"|<[A-Za-z][^<>]*+>|\]\([^()\n]*+|://\S++"
    r"|^ {0,3}\*?\[[^^\]\n]++\]:(?:[^\n]++\n?)++|^(?:import|export) (?:[^\n]++\n?)++",
    re.S | re.M,
)


def report_lost_text(context: RenderContext, html: str) -> None:
    """Report the first run of plain words that is in the source but not in the page."""
    source = "\n".join(context.lines)
    runs = _PLAIN_RUN.findall(source)
    if _has_in_order(html, runs):
        return
    absent = set(runs) - set(_PLAIN_RUN.findall(html))
    meant = _PLAIN_RUN.findall(_NOT_SHOWN.sub("<>", source))
    # An extension may have put tags or other spaces between the words.
    shown = " ".join(re.sub(r"<[^<>]*+>", "", html).split())
    suspects = [run for run in dict.fromkeys(meant) if run in absent][: limits.HINTS]
    if lost := next((run for run in suspects if run not in shown and run not in html), None):
        message = f'this text is not on the page: "{lost[:60]}"'
        line, hint = context.line_with(lost) or 1, "; check the markup around it"
        context.report("unsupported-syntax", message, line, hint, subject="lost text")


def _has_in_order(html: str, runs: list[str]) -> bool:
    """Whether the HTML contains all `runs` in order. This is the fast path, which nearly every page takes."""
    place = 0
    return all((place := html.find(run, place)) >= 0 for run in runs)

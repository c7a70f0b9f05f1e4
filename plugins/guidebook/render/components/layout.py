"""Fitting a component's text into the list, quotation, table or code block that it is used in."""

import re
from textwrap import dedent

_INLINE_HTML = re.compile(r"\s*+<(?:span|a|sup|sub|small|kbd)\s[^<>]*+>[ \t]*+\n")
_MARGIN = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?")


def inner_text(written: str, before: str) -> str:
    """Return a component's inner text without its indentation and `>` prefixes.

    `before` is the text that precedes the component on its line.
    """
    first, has_break, rest = written.partition("\n")
    if ">" in (margin := _margin(before)):
        rest = re.sub(rf"(?m)^{re.escape(margin.rstrip())}", "", rest)
    return f"{first.lstrip()}\n{dedent(rest)}".strip("\n") if has_break else written


def fitted(text: str, before: str) -> str:
    if "\n" not in text:
        return text
    if _INLINE_HTML.match(text) and not re.search(r"\n\s*\n|<pre|```", text.strip()):
        # A tag alone on its line would start a block of HTML, in which the Markdown after it stays as typed.
        return " ".join(map(str.strip, text.strip().split("\n")))
    if before.lstrip().startswith("|"):
        return " ".join(text.split("\n"))
    if before.strip(" \t>") and stands_first(before):
        # Drop leading blank lines, since two of them would end the list item before its content.
        text = text.lstrip("\n")
    return text.replace("\n", f"\n{_margin(before)}")


def stands_first(before: str) -> bool:
    return bool(_MARGIN.fullmatch(before))


def as_plain_text(written: str) -> str:
    """Escape text so that it is read neither as a tag nor as a directive."""
    return re.sub(r"^\{|<(?=[A-Za-z/])", lambda found: f"&#{ord(found[0])};", written)


def _margin(before: str) -> str:
    found = _MARGIN.match(before)
    return re.sub(r"[^\t>]", " ", found[0]) if found else ""

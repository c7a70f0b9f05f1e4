"""Angle brackets in labels, which Mermaid takes for HTML."""

import html
import re

# SVG labels would show these tags as typed.
_FORMATTING = re.compile(
    r"(?i)(?<!<)</?(?:b|i|u|em|strong|code|small|sub|sup|span|font|center)(?:\s[^<>\n=]*=[^<>\n]*)?>(?!>)"
)
# Such as `<NODE>` or `map<string, int>`. Neither `<<interface>>` nor an arrow is one.
_PLACEHOLDER = re.compile(
    r"(?i)(?<!<)<(?!(?:br|hr|a|img|div|p|ul|ol|li|h[1-6]|table|t[rdh])[\s/>])"
    r"""([^\W\d][^<>\n"]{0,200}+)(?<![-=.|~])>(?!>)"""
)
# Stand-ins for the brackets. Mermaid treats them as letters, and they are about as wide.
_OPENING, _CLOSING = "⋖", "⋗"
# An apostrophe at the end of a node's id, as in `duck'(Duckling)`, and a letter that stands in for it.
_PRIMED_ID, _PRIME = re.compile(r"(?<=\w)'(?=[(\[{]|[ \t]*(?:--|==|-\.|$))", re.M), "ʹ"
# The page has no icon font.
_ICON = re.compile(r"\bfa[bklrs]?:fa-[\w-]+ ?")
# The innermost parameters of a generic type, as in `List~int~`.
_GENERIC = re.compile(r"(?<=\w)~([^~\n]+)~(?!\w)")
# The members of a class, in braces or after its name.
_MEMBERS = re.compile(r"(?m)(?<=\{)[^{}]*(?=\})|^[ \t]*\w+[ \t]*:(?!::).*")


def for_mermaid(source: str) -> str:
    if re.search(r"(?m)^[ \t]*classDiagram\b", source):
        source = _MEMBERS.sub(lambda members: _with_brackets(members[0]), source)
    if re.search(r"(?m)^[ \t]*(?:flowchart|graph)\b", source):
        # Skip lines of settings, where an apostrophe is a quotation mark.
        source = "\n".join(
            line if re.search(r"%%|:\s*'", line) else _PRIMED_ID.sub(_PRIME, line)
            for line in source.split("\n")
        )
    source = _ICON.sub(lambda icon: "" if icon[0].endswith(" ") else icon[0].partition(":fa-")[2], source)
    return _PLACEHOLDER.sub(rf"{_OPENING}\1{_CLOSING}", _FORMATTING.sub("", source))


def _with_brackets(members: str) -> str:
    """Write out the brackets of generic types. The engine would put spaces around its own."""
    lines = members.split("\n")
    for number, line in enumerate(lines):
        # A namespace's braces hold classes and relations, whose names must stay as they are.
        may_have_more = not re.search(r"^\s*class\s|--|\.\.[>|\s]", line)
        while may_have_more:
            lines[number], found = _GENERIC.subn(rf"{_OPENING}\1{_CLOSING}", lines[number])
            may_have_more = found > 0
    return "\n".join(lines)


def as_written(label: str) -> str:
    # Mermaid's `#34;` reaches an SVG label as `&#34;`.
    return html.unescape(label).replace(_OPENING, "<").replace(_CLOSING, ">").replace(_PRIME, "'")

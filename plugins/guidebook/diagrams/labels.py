"""Angle brackets in labels, which Mermaid takes for HTML."""

import html
import re

# SVG labels would show these tags as typed.
_FORMATTING = re.compile(
    r"(?i)(?<!<)</?(?:b|i|u|em|strong|code|small|sub|sup|span|font|center)(?:\s[^<>\n]*)?>(?!>)"
)
# Such as `<NODE>` or `map<string, int>`. Neither `<<interface>>` nor an arrow is one.
_PLACEHOLDER = re.compile(
    r"(?i)(?<!<)<(?!(?:br|hr|a|img|div|p|ul|ol|li|h[1-6]|table|t[rdh])[\s/>])"
    r"""([^\W\d][^<>\n"]{0,200}+)(?<![-=.|~])>(?!>)"""
)
# Stand-ins for the brackets. Mermaid treats them as letters, and they are about as wide.
_OPENING, _CLOSING = "⋖", "⋗"


def for_mermaid(source: str) -> str:
    return _PLACEHOLDER.sub(rf"{_OPENING}\1{_CLOSING}", _FORMATTING.sub("", source))


def as_written(label: str) -> str:
    # Mermaid's `#34;` reaches an SVG label as `&#34;`.
    return html.unescape(label).replace(_OPENING, "<").replace(_CLOSING, ">")

"""JSX tags, and their literal attributes as HTML."""

import re
from html import escape, unescape
from typing import Any

from msgspec import Struct

from guidebook.formats.docusaurus.javascript import expression_value, first_computed


def _braces(depth: int) -> str:
    return rf"\{{(?:[^{{}}]++|{_braces(depth - 1)})*+\}}" if depth else r"\{[^{}]*+\}"


BRACES = _braces(4)
_VALUE = rf"""\"[^"]*+"|'[^']*+'|{BRACES}|[^\s"'<>{{}}=]++"""
_ATTRIBUTE = rf"([\w:-]++)(?:\s*+=\s*+({_VALUE}))?|{BRACES}"
# This has no capture groups, because `re` can crash on them inside a possessive repeat.
_ATTRIBUTES = rf"(?:\s++(?:[\w:-]++(?:\s*+=\s*+(?:{_VALUE}))?|{BRACES}))*+"
TAG = re.compile(
    rf"<(?P<end>/?)(?P<name>[A-Za-z][\w.-]*+|(?=>))(?P<attributes>{_ATTRIBUTES})\s*+(?P<empty>/?)>"
)
_VOID = ("area", "br", "col", "embed", "hr", "img", "input", "source", "track", "wbr")
_UNITLESS = "opacity fontWeight lineHeight flex flexGrow flexShrink zIndex order zoom"


class Tag(Struct, frozen=True):
    name: str
    opens: bool
    closes: bool
    attributes: dict[str, Any]
    # The names of the attributes whose values cannot be known without running JavaScript.
    computed: list[str]

    def html(self) -> str:
        written = "".join(
            f' {"class" if name == "className" else name}="{escape(_attribute_text(value))}"'
            for name, value in self.attributes.items()
            if value is not False and value is not None
        )
        start = f"<{self.name}{written}>" if self.opens else ""
        return start + (f"</{self.name}>" if self.closes and self.name not in _VOID else "")


def read_tag(match: re.Match[str], names: dict[str, Any]) -> Tag:
    """Parse a JSX tag.

    `names` holds the variables that attribute expressions can use, such as imported images and `props`.
    """
    attributes: dict[str, Any] = {}
    computed = []
    for name, written in re.findall(_ATTRIBUTE, match["attributes"]):
        value = expression_value(written[1:-1], names) if written.startswith("{") else _plain(written)
        if not name or first_computed(value):
            computed.append(name or "{...}")
        else:
            attributes[name] = value
    return Tag(match["name"], not match["end"], bool(match["end"] or match["empty"]), attributes, computed)


def _plain(written: str) -> str | bool:
    return unescape(written[1:-1] if written[0] in "\"'" else written) if written else True


def _attribute_text(value: object) -> str:
    if not isinstance(value, dict):
        return "" if value is True else str(value)
    return ";".join(_declaration(name, each) for name, each in value.items())


def _declaration(name: str, value: object) -> str:
    unit = "px" if isinstance(value, int | float) and value and name not in _UNITLESS.split() else ""
    return re.sub("([A-Z])", r"-\1", name).lower() + f":{value}{unit}"

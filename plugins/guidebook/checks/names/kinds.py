"""Classify a name by its shape, as a label, setting, variable, metric or flag, and find its prefix."""

import re
from typing import Literal

Kind = Literal["qualified", "dotted", "variable", "metric", "flag"]

_SHAPES = re.compile(
    r"(?P<qualified>(?:[a-z0-9-]+\.)+[a-z]{2,}/[A-Za-z0-9][\w.-]*)"
    r"|(?P<dotted>[a-z][\w-]+(?:\.[A-Za-z][\w-]*)+)"
    r"|(?P<variable>[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+)"
    r"|(?P<metric>[a-z][a-z0-9]+(?:_[a-z0-9]+){2,})"
    r"|(?P<flag>--[a-zA-Z][\w.-]+)",
    re.ASCII,
)
_FILE_OR_HOST = re.compile(
    r"\.(?:ya?ml|json|toml|conf|cfg|ini|xml|txt|md|html?|go|py|rs|js|ts|sh|so|log|sock|crt|key|pem|tar|gz|tgz"
    r"|zip|git|exe|service|properties|io|com|org|net|dev|ai|cn|svc|local)$|\.so\.|[a-z](?:Error|Exception)$"
)
_API_VERSION = re.compile(r"/v\d+(?:(?:alpha|beta)\d*)?$")
_WEB_PAGE = re.compile(r"/(?:blog|docs|guides?|community|downloads?|releases|news|slack|charts)$")
_SEPARATORS = {"qualified": "/", "dotted": ".", "variable": "_", "metric": "_"}
_KINDS: dict[str | None, Kind] = {
    "qualified": "qualified",
    "dotted": "dotted",
    "variable": "variable",
    "metric": "metric",
    "flag": "flag",
}
LONGEST = 150


def kind_of(name: str) -> Kind | None:
    """Return a name's kind, or None for any other word, such as a file's name or an API version."""
    shape = _SHAPES.fullmatch(name) if len(name) <= LONGEST and name[-1:].isalnum() else None
    if not shape or _API_VERSION.search(name) or _WEB_PAGE.search(name):
        return None
    return None if "." in name and _FILE_OR_HOST.search(name) else _KINDS[shape.lastgroup]


def family_of(name: str, kind: Kind) -> str:
    """Return a name's prefix, such as `pond.example/`, `pump.`, `PUMP_`, `pump_` or `--`."""
    return "--" if kind == "flag" else name[: name.index(_SEPARATORS[kind]) + 1]


def squeezed(name: str) -> str:
    """Return a name in lower case and without separators: `Max_Size` becomes `maxsize`."""
    return name.lower().replace("-", "").replace("_", "").replace(".", "")

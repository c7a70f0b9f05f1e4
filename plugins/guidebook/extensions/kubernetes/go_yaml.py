"""Read YAML as Helm and kubectl do. They differ from PyYAML in numbers, booleans and merge keys."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import yaml

# The path to a value, such as `("ducks", 0, "name")`. An integer is a list index.
Steps = tuple[str | int, ...]

_TEXT = "tag:yaml.org,2002:str"
# Matches the start of a scalar that can only be text. Most are.
_PLAIN_TEXT = re.compile(r"[^-+.\d~nNyYtTfFoO]|[A-Za-z].{5}")
_TRUE = re.compile("y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON")
_FALSE = re.compile("n|N|no|No|NO|false|False|FALSE|off|Off|OFF")
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[oO]?[0-7]{1,22}|[1-9][0-9]{0,18}|0)")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def scalar_of(node: yaml.Node) -> Any:
    text = str(node.value)
    if node.tag.endswith(":binary"):
        with suppress(ValueError):
            return b64decode(text).decode(errors="replace")
    if getattr(node, "style", None) or _PLAIN_TEXT.match(text):
        return text
    # The text is tagged `!!str` if PyYAML would have given it another tag.
    if node.tag == _TEXT != yaml.resolver.Resolver().resolve(yaml.ScalarNode, text, (True, False)):
        return text
    if text in ("", "~", "null", "Null", "NULL"):
        return None
    if _TRUE.fullmatch(text) or _FALSE.fullmatch(text):
        return bool(_TRUE.fullmatch(text))
    digits = text if text.startswith("_") else text.replace("_", "")
    if _INTEGER.fullmatch(digits):
        return int(digits, 8 if re.fullmatch("[-+]?0[0-7]+", digits) else 0)
    if _FLOAT.fullmatch(digits) and abs(number := float(digits)) < float("inf"):
        return int(number) if number.is_integer() and abs(number) < 1e21 else number
    return text


def entries_of(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """Map each key of a YAML mapping to its (key node, value node).

    If a key is repeated, the later one wins, even if it comes from a `<<` merge.
    """
    entries: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if key.tag.endswith(":merge"):
            for merged in reversed(value.value) if isinstance(value, yaml.SequenceNode) else [value]:
                entries |= entries_of(merged)
        elif isinstance(key, yaml.ScalarNode):
            name = scalar_of(key)
            entries[str(name).lower() if isinstance(name, bool) else str(name)] = key, value
    return entries


def children_of(node: yaml.Node) -> dict[str | int, tuple[yaml.Node, yaml.Node]]:
    """Like `entries_of`, but also for a list. Each list index maps to (item, item), as items have no key."""
    if isinstance(node, yaml.SequenceNode):
        return {number: (item, item) for number, item in enumerate(node.value)}
    return dict(entries_of(node).items())


def data_of(node: yaml.Node, is_hidden: Callable[[yaml.Node], bool] = lambda _: False) -> Any:
    """Convert a YAML node to Python data, leaving out each entry whose key or value `is_hidden` matches."""
    if isinstance(node, yaml.ScalarNode):
        return scalar_of(node)
    shown = {
        name: data_of(value, is_hidden)
        for name, (key, value) in children_of(node).items()
        if not is_hidden(key) and not is_hidden(value)
    }
    return list(shown.values()) if isinstance(node, yaml.SequenceNode) else shown


def path_of(steps: Steps) -> str:
    """Return a path such as `ducks[0].name`."""
    return "".join(f"[{each}]" if isinstance(each, int) else f".{each}" for each in steps).removeprefix(".")

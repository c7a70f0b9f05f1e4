"""Read values from YAML nodes, and report errors with the node's line number."""

from typing import NoReturn

import yaml

from guidebook.errors import TextError
from guidebook.extensions.volcano.quantities import Resources, parse_quantity
from guidebook.support.text import did_you_mean


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def refuse(node: yaml.Node, message: str) -> NoReturn:
    raise TextError(message, line_of(node))


def text_of(node: yaml.Node | None) -> str:
    return node.value if isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":null") else ""


def pairs_of(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    """Return a mapping's key and value nodes. Keys merged by `<<` come first, so explicit keys win."""
    if node is None or node.tag.endswith(":null"):
        return []
    if not isinstance(node, yaml.MappingNode):
        refuse(node, 'expected "name: value"')
    merged = [
        pair
        for key, value in node.value
        if key.value == "<<"
        for each in (reversed(value.value) if isinstance(value, yaml.SequenceNode) else [value])
        for pair in pairs_of(each)
    ]
    return merged + [pair for pair in node.value if pair[0].value != "<<"]


def fields_of(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return (
        {text_of(key): value for key, value in pairs_of(node)} if isinstance(node, yaml.MappingNode) else {}
    )


def known_fields(node: yaml.Node, known: tuple[str, ...]) -> dict[str, yaml.Node]:
    for key, _ in pairs_of(node):
        if text_of(key) not in known:
            hint = did_you_mean(text_of(key), known) or f"; expected {', '.join(known)}"
            refuse(key, f'unknown key "{text_of(key)}"{hint}')
    return fields_of(node)


def resources_of(node: yaml.Node | None) -> Resources:
    for name, amount in pairs_of(node):
        if text_of(name) in ("replicas", "count", "priority"):
            refuse(name, f'"{text_of(name)}" is no resource; list each pod with its own amounts')
        if isinstance(amount, yaml.MappingNode):
            refuse(name, f'write the amounts without "{text_of(name)}:" around them, as in {{cpu: 4}}')
    return {
        text_of(name): parse_quantity(text_of(amount), text_of(name))
        or refuse(amount, f'{text_of(name)}: "{text_of(amount)}" is no quantity such as 500m or 4Gi')
        for name, amount in pairs_of(node)
    }

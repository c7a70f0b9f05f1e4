"""Read a chart's values, with their comments and their schema."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import yaml
from msgspec.structs import replace

from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.extensions.kubernetes.reference.schemas import field_of, is_deprecated, shown
from guidebook.support.data import compose_yaml, construct
from guidebook.support.values import mapping, sequence

_TYPES = (
    *(("str", "string"), ("int", "integer"), ("float", "number"), ("bool", "boolean")),
    *(("seq", "list"), ("map", "object")),
)
# A comment that names its value, and so may stand anywhere: `# a.b -- text`, or `## @param a.b text`.
_NAMED_COMMENT = re.compile(r"(?m)^[ \t]*#+ *(?:@param +([\w.-]+) +|(\w[\w.-]*) +-- +)(.*)")
_SWITCHED_OFF = re.compile(r"\s*(?:- |[a-z][\w./-]*:(?: \S*)?$)")


def values_in(text: str) -> list[Field]:
    lines = text.split("\n")
    named = {each[1] or each[2]: each[3].strip() for each in _NAMED_COMMENT.finditer(text)}
    return [field for document in compose_yaml(text) for field in _fields(document, "", lines, named)]


def _fields(node: yaml.Node, prefix: str, lines: list[str], named: dict[str, str]) -> Iterator[Field]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if key.value == "<<":
            for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                yield from _fields(merged, prefix, lines, named)
            continue
        path, comment = f"{prefix}{key.value}", _comment(key, value, lines)
        if "@ignored" in comment:
            continue
        stated = [each.partition("--")[2].strip() for each in comment if each.startswith("@default")]
        description = named.get(path) or "\n".join(each for each in comment if not each.startswith("@"))
        typed = re.match(r"\(([\w/]+)\) *", description)
        has_children = isinstance(value, yaml.MappingNode) and value.value
        yield Field(
            path=path,
            type=typed[1] if typed else dict(_TYPES).get(value.tag.rpartition(":")[2], "any"),
            description=description[typed.end() if typed else 0 :].strip(),
            default=stated[0] if stated else "" if has_children else shown(construct(value)),
            is_deprecated=is_deprecated(description),
        )
        yield from _fields(value, f"{path}.", lines, named)


def _comment(key: yaml.Node, value: yaml.Node, lines: list[str]) -> list[str]:
    """Return the lines of the comment above a key, or else of the one after its value."""
    number, column = key.start_mark.line, key.start_mark.column
    if number >= len(lines) or lines[number][:column].strip():
        return []
    earlier = (lines[each] for each in range(number - 1, -1, -1))
    # A comment that is indented further belongs to the key before.
    above = list(takewhile(lambda line: line.lstrip().startswith("#") and line.find("#") <= column, earlier))
    texts = [re.sub(r"^\s*#+ ?", "", line).rstrip() for line in reversed(above)]
    if starts := [index for index, each in enumerate(texts) if re.match(r"--(?: |$)", each)]:
        ignored = [each for each in texts if each == "@ignored"]
        return [texts[starts[-1]][2:].strip(), *texts[starts[-1] + 1 :], *ignored]
    if texts := [each for each in texts if re.search(r"\w", each) and not _SWITCHED_OFF.match(each)]:
        return texts
    end = value.end_mark.column if value.end_mark.line == number else key.end_mark.column
    after = re.match(r":?\s*#+ *(?:-- )?(.+)", lines[number][end:])
    return [after[1].strip()] if after else []


def with_schema(fields: list[Field], schema: dict[str, Any]) -> list[Field]:
    """Add what `values.schema.json` says of each value, and the values that only it has."""
    found = {field.path: field for field in fields}
    for described in _described(schema, ""):
        own = found.get(described.path, described)
        found[described.path] = replace(
            described,
            type=own.type if described.type == "any" else described.type,
            description=own.description or described.description,
            default=own.default or described.default,
            is_deprecated=own.is_deprecated or described.is_deprecated,
        )
    places = {path: number for number, path in enumerate(found)}

    def position(field: Field) -> list[int]:
        steps = field.path.split(".")
        return [places.get(".".join(steps[:end]), 0) for end in range(1, len(steps) + 1)]

    return sorted(found.values(), key=position)


def _described(schema: dict[str, Any], prefix: str) -> Iterator[Field]:
    for name, inner in mapping(schema.get("properties")).items():
        yield field_of(
            f"{prefix}{name}", mapping(inner), is_required=name in sequence(schema.get("required"))
        )
        yield from _described(mapping(inner), f"{prefix}{name}.")

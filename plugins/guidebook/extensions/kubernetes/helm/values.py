"""Read a chart's values, with their comments and their schema."""

import re
from collections.abc import Container, Iterator
from typing import Any

import yaml
from msgspec import Struct
from msgspec.structs import replace

from guidebook.extensions.kubernetes.go_yaml import Steps, children_of, data_of, path_of
from guidebook.extensions.kubernetes.helm.comments import Comment, Comments
from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.extensions.kubernetes.reference.schemas import (
    field_of,
    is_deprecated,
    rules_of,
    shown,
    type_of,
)
from guidebook.support.data import compose_yaml
from guidebook.support.values import mapping, merged, sequence

_TYPES = (
    (bool, "boolean"),
    (str, "string"),
    (int, "integer"),
    (float, "number"),
    (list, "list"),
    (dict, "object"),
)


class Values(Struct, frozen=True):
    fields: list[Field] = []
    # The values that `@ignored` or `@skip` keeps off the page.
    hidden: list[Steps] = []
    # All other values, as Helm reads them.
    data: dict[str, Any] = {}


def values_in(text: str) -> Values:
    documents, values, data = compose_yaml(text), Values(), dict[str, Any]()
    comments = Comments(_without_block_texts(text, documents))
    for document in documents:
        hidden_nodes = set(_hidden_nodes(document, (), comments))
        _add_children(values, document, (), (), comments, hidden_nodes)
        data = merged(data, mapping(data_of(document, hidden_nodes.__contains__)))
    extras = (_field(path, comment, "any", "") for path, comment in comments.extras.items())
    hidden = tuple(f"{path_of(each)}." for each in values.hidden)
    # If several YAML documents in the file set the same value, the last one wins, as in Helm.
    fields = {each.path: each for each in values.fields}
    fields |= {
        each.path: each
        for each in extras
        if each.path not in fields and not f"{each.path}.".startswith(hidden)
    }
    return Values(_in_order(fields), values.hidden, data)


def _without_block_texts(text: str, documents: list[yaml.Node]) -> str:
    """Blank the lines of each `|` or `>` text, where a `#` starts no comment."""
    lines = text.split("\n")
    for node in (each for document in documents for each in _written_in(document, 0)):
        if isinstance(node, yaml.ScalarNode) and node.style in ("|", ">"):
            inside = slice(node.start_mark.line + 1, node.end_mark.line + bool(node.end_mark.column))
            lines[inside] = [""] * len(lines[inside])
    return "\n".join(lines)


def _hidden_nodes(node: yaml.Node, above: Steps, comments: Comments) -> Iterator[yaml.Node]:
    """Yield every node inside a hidden value, so that it stays hidden when an alias or `<<` reuses it."""
    for name, (key, value) in children_of(node).items():
        if comments.hides(path_of(steps := (*above, name)), key, value):
            yield key
            yield from _written_in(value, key.start_mark.index)
        else:
            yield from _hidden_nodes(value, steps, comments)


def _written_in(node: yaml.Node, start: int) -> Iterator[yaml.Node]:
    # A node that starts before `start` is an alias of a value defined elsewhere, which may be public.
    if node.start_mark.index >= start:
        yield node
        for child in () if isinstance(node, yaml.ScalarNode) else node.value:
            for each in child if isinstance(child, tuple) else (child,):
                yield from _written_in(each, start)


def _add_children(
    values: Values, node: yaml.Node, above: Steps, spelled: Steps, comments: Comments, hidden: set[yaml.Node]
) -> None:
    """Add the values inside a node. `above` is its path, and `spelled` that path as the page shows it."""
    children = children_of(node)
    for name, (key, value) in children.items():
        path, own = path_of(steps := (*above, name)), (*spelled, _spelling(name, children))
        if key in hidden or value in hidden:
            values.hidden.append(steps)
            continue
        # A value inside a list gets its own field only if it has a description. Otherwise it is enough that
        # the page shows the whole list as a default.
        if all(isinstance(each, str) for each in steps) or comments.is_marked(path, key):
            has_fields = (
                isinstance(value, yaml.MappingNode)
                and value.value
                and isinstance(name, str)
                and "[" not in path
            )
            data = {} if has_fields else data_of(value, hidden.__contains__)
            kind = next((word for each, word in _TYPES if isinstance(data, each)), "any")
            comment = comments.of(path, key, value)
            values.fields.append(_field(path_of(own), comment, kind, "" if has_fields else shown(data)))
        _add_children(values, value, steps, own, comments, hidden)


def _spelling(name: str | int, siblings: Container[str | int]) -> str | int:
    """Escape the dots of a key such as `a.b` as `--set` does, if it would look like a child of `a`."""
    if isinstance(name, str) and any(name[: dot.start()] in siblings for dot in re.finditer(r"\.", name)):
        return name.replace(".", "\\.")
    return name


def _field(path: str, comment: Comment, kind: str, default: str) -> Field:
    return Field(
        path=path,
        type=comment.type or kind,
        description=comment.description,
        default=comment.default or default,
        real_default=default,
        example=comment.example,
        is_deprecated=is_deprecated(comment.description),
    )


def with_schema(fields: list[Field], schema: dict[str, Any]) -> list[Field]:
    """Merge in the details from `values.schema.json`, and add the values that only the schema defines."""
    found = {field.path: field for field in fields}
    escaped = {path.replace("\\.", "."): path for path in found if "\\." in path}
    for described in _described(schema, ""):
        path = described.path if described.path in found else escaped.get(described.path, described.path)
        own = found.get(path, described)
        has_own_default = path in found and own.default and not own.is_default_unused
        found[path] = replace(
            described,
            path=path,
            type=own.type if described.type == "any" else described.type,
            description=own.description or described.description,
            default=own.default or described.default,
            is_default_unused=bool(described.default) and not has_own_default,
            # Keep the default from values.yaml, since Helm ignores a schema's defaults.
            real_default=own.real_default or "",
            example=own.example or described.example,
            is_deprecated=own.is_deprecated or described.is_deprecated,
        )
    return _in_order(found)


def _described(schema: dict[str, Any], prefix: str) -> Iterator[Field]:
    for name, inner in mapping(schema.get("properties")).items():
        # The schema `false` forbids the value.
        if inner is False:
            continue
        is_required = name in sequence(schema.get("required"))
        field = field_of(f"{prefix}{name}", mapping(inner), is_required=is_required)
        yield replace(field, rules=(*field.rules, *_rules_of_entries(mapping(inner))))
        yield from _described(mapping(inner), f"{prefix}{name}.")
    for part in sequence(schema.get("allOf")):
        yield from _described(mapping(part), prefix)


def _rules_of_entries(schema: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the types and limits of the keys in a list's items or a map's values, which have no rows."""
    entries = [(schema.get("items"), "each_item"), (schema.get("additionalProperties"), "each_value")]
    for pattern, inner in mapping(schema.get("patternProperties")).items():
        yield f"/{pattern}/", type_of(mapping(inner))
        yield from rules_of(mapping(inner), f"/{pattern}/ ")
        entries.append((inner, f"/{pattern}/"))
    for inner, place in entries:
        for field in _described(mapping(inner), "."):
            yield f"{place} {field.path}{' required' if field.is_required else ''}", field.type
            yield from ((f"{place} {field.path} {label}", text) for label, text in field.rules)


def _in_order(fields: dict[str, Field]) -> list[Field]:
    """Sort each field after its parent, and otherwise keep the existing order."""
    places = {path: number for number, path in enumerate(fields)}

    def position(field: Field) -> list[int]:
        above = (field.path[: end.start()] for end in re.finditer(r"[.\[]|$", field.path))
        return [places[path] for path in above if path in places]

    return sorted(fields.values(), key=position)

"""Read a chart's values, with their comments and their schema."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import Struct
from msgspec.structs import replace

from guidebook.extensions.kubernetes.helm.comments import Comment, Comments
from guidebook.extensions.kubernetes.helm.documents import Steps, children_of, data_of, path_of
from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.extensions.kubernetes.reference.schemas import field_of, is_deprecated, shown
from guidebook.support.data import compose_yaml
from guidebook.support.values import mapping, sequence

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


def values_in(text: str) -> Values:
    comments, values = Comments(text), Values()
    for document in compose_yaml(text):
        _add_children(values, document, (), comments)
    extras = (_field(path, comment, "any", "") for path, comment in comments.extras.items())
    hidden = tuple(f"{path_of(each)}." for each in values.hidden)
    # Helm merges a file's documents, of which the last wins.
    fields = {each.path: each for each in values.fields}
    fields |= {
        each.path: each
        for each in extras
        if each.path not in fields and not f"{each.path}.".startswith(hidden)
    }
    return Values(_in_order(fields), values.hidden)


def _add_children(values: Values, node: yaml.Node, above: Steps, comments: Comments) -> None:
    def is_hidden(steps: Steps, key: yaml.Node) -> bool:
        return comments.hides(path_of(steps), key)

    for name, (key, value) in children_of(node).items():
        path = path_of(steps := (*above, name))
        if is_hidden(steps, key):
            values.hidden.append(steps)
            continue
        # A list's default shows its items, so one gets an entry only for a description of its own.
        if all(isinstance(each, str) for each in steps) or comments.is_marked(path, key):
            has_fields = (
                isinstance(value, yaml.MappingNode)
                and value.value
                and isinstance(name, str)
                and "[" not in path
            )
            data = {} if has_fields else data_of(value, steps, is_hidden)
            kind = next((word for each, word in _TYPES if isinstance(data, each)), "any")
            values.fields.append(
                _field(path, comments.of(path, key, value), kind, "" if has_fields else shown(data))
            )
        _add_children(values, value, steps, comments)


def _field(path: str, comment: Comment, kind: str, default: str) -> Field:
    return Field(
        path=path,
        type=comment.type or kind,
        description=comment.description,
        default=comment.default or default,
        example=comment.example,
        is_deprecated=is_deprecated(comment.description),
    )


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
            example=own.example or described.example,
            is_deprecated=own.is_deprecated or described.is_deprecated,
        )
    return _in_order(found)


def _described(schema: dict[str, Any], prefix: str) -> Iterator[Field]:
    for name, inner in mapping(schema.get("properties")).items():
        yield field_of(
            f"{prefix}{name}", mapping(inner), is_required=name in sequence(schema.get("required"))
        )
        yield from _described(mapping(inner), f"{prefix}{name}.")
    for part in sequence(schema.get("allOf")):
        yield from _described(mapping(part), prefix)


def _in_order(fields: dict[str, Field]) -> list[Field]:
    """Put each field below its parent, and keep the order otherwise."""
    places = {path: number for number, path in enumerate(fields)}

    def position(field: Field) -> list[int]:
        above = (field.path[: end.start()] for end in re.finditer(r"[.\[]|$", field.path))
        return [places[path] for path in above if path in places]

    return sorted(fields.values(), key=position)

"""Prepare a chart's `values.schema.json`: resolve its `$ref`s, and remove the values that are hidden."""

from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from typing import Any
from urllib.parse import unquote

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.extensions.kubernetes.examples.schemas import compile_schema
from guidebook.extensions.kubernetes.go_yaml import Steps
from guidebook.support.data import load_json
from guidebook.support.values import mapping, sequence

Schema = dict[str, Any]
# Keywords that contain data instead of schemas. A `$ref` key inside them is not a reference.
_DATA = ("default", "examples", "const", "enum")
_ADDRESSES = ("$ref", "$dynamicRef", "$recursiveRef", "$schema", "$id")
_ANNOTATIONS = ("description", "title", "default", "examples", "deprecated", "$comment", *_ADDRESSES)
_DEFINITIONS = ("$defs", "definitions")


def load_schema(text: str) -> tuple[Schema, list[str]]:
    """Parse a schema and inline its local `$ref`s. Also return the references that could not be resolved."""
    root, unresolved, visits = mapping(load_json(text)), list[str](), count()

    def resolved(part: Any, inside: tuple[str, ...], depth: int, has_names: bool = False) -> Any:
        if next(visits) > limits.DATA_VALUES or depth > limits.DATA_NESTING:
            raise LimitError("its references expand to too much")
        if isinstance(part, list):
            return [resolved(each, inside, depth + 1) for each in part]
        if not isinstance(part, dict):
            return part
        if has_names:
            return {name: resolved(each, inside, depth + 1) for name, each in part.items()}
        own = {
            key: each
            if key in _DATA
            else resolved(
                each, inside, depth + 1, key.lower().endswith("properties") and key != "additionalProperties"
            )
            for key, each in part.items()
            if key not in _DEFINITIONS
        }
        if isinstance(reference := own.get("$ref"), str):
            if (target := _target(root, reference)) is None:
                unresolved.append(reference)
            # Expand a recursive type only once.
            elif reference not in inside:
                del own["$ref"]
                return _merged(mapping(resolved(target, (*inside, reference), depth + 1)), own)
        return own

    return resolved(root, ("#",), 0), list(dict.fromkeys(unresolved))


def _target(root: Schema, reference: str) -> Any:
    """Return the part of `root` that a `$ref` such as `#/$defs/port` points to, or None if there is none."""
    document, _, pointer = reference.partition("#")
    if document not in ("", root.get("$id")) or pointer[:1] not in ("", "/"):
        return None
    found: Any = root
    for step in unquote(pointer).split("/")[1:]:
        children = (
            {str(number): each for number, each in enumerate(found)} if isinstance(found, list) else found
        )
        found = mapping(children).get(step.replace("~1", "/").replace("~0", "~"))
    return found


def _merged(target: Schema, own: Schema) -> Schema:
    """Combine a `$ref`'s target with the keywords beside the `$ref`. A value has to satisfy both."""
    merged = target | own
    for key in (each for each in own if each in target and own[each] != target[each]):
        theirs, ours = target[key], own[key]
        if key == "properties":
            shared = (each for each in mapping(ours) if isinstance(mapping(theirs).get(each), dict))
            both = {
                each: _merged(theirs[each], ours[each]) for each in shared if isinstance(ours[each], dict)
            }
            merged[key] = mapping(theirs) | mapping(ours) | both
        elif key in ("required", "allOf"):
            merged[key] = [*sequence(theirs), *sequence(merged[key])]
        elif key.startswith(("max", "min")) and {type(theirs), type(ours)} <= {int, float}:
            merged[key] = (min if key.startswith("max") else max)(theirs, ours)
        elif key not in _ANNOTATIONS:
            merged["allOf"] = [*sequence(merged.get("allOf")), {key: theirs}]
    return merged


def without_values(schema: Schema, hidden: Iterable[Steps]) -> Schema:
    """Remove the hidden values from a schema: their names, and any defaults or examples that contain them."""
    for steps in hidden:
        schema = _without(schema, steps)
    return schema


def _without(schema: Any, steps: Steps) -> Any:
    if not isinstance(schema, dict) or not steps:
        return schema
    # Drop defaults and examples along the path too, since they may contain the hidden value.
    step, kept = steps[0], {key: each for key, each in schema.items() if key not in _DATA}
    for key in kept.keys() & {"allOf", "anyOf", "oneOf"}:
        kept[key] = [_without(each, steps) for each in sequence(kept[key])]
    for key in kept.keys() & {"if", "then", "else", "not"}:
        kept[key] = _without(kept[key], steps)
    for key in kept.keys() & {"items" if isinstance(step, int) else "additionalProperties"}:
        kept[key] = _without(kept[key], steps[1:])
    if step in (properties := mapping(kept.get("properties"))):
        inner = {step: _without(properties[str(step)], steps[1:])} if steps[1:] else {}
        kept["properties"] = {
            name: inner.get(name, each) for name, each in properties.items() if name != step or inner
        }
    if "required" in kept and not steps[1:]:
        kept["required"] = [each for each in sequence(kept["required"]) if each != step]
    return kept


def refused_values(schema: Schema, values: Any) -> Iterator[Steps]:
    """Yield the path of each value that fails validation against the schema.

    For an invalid list item, yield the path of the list. A missing required value counts only if the
    requirement is in a `then` or `else` branch of the schema.
    """
    if not schema:
        return
    if validator := compile_schema(_without_references(schema)):
        for error in validator.iter_errors(values):
            if error.schema_path[-1:] != ["required"] or {"then", "else"} & set(error.schema_path):
                yield tuple(takewhile(lambda step: isinstance(step, str), error.instance_path))
        return
    # The schema does not compile, so validate each property separately and skip only the broken ones.
    for name, inner in mapping(schema.get("properties")).items():
        if name in mapping(values):
            yield from ((name, *each) for each in refused_values(mapping(inner), values[name]))


def _without_references(part: Any) -> Any:
    """Remove `$ref`, `$schema` and similar keywords, whose URLs the validator would try to fetch."""
    if isinstance(part, list):
        return list(map(_without_references, part))
    if not isinstance(part, dict):
        return part
    return {key: _without_references(each) for key, each in part.items() if key not in _ADDRESSES}

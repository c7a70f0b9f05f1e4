"""Read a field from its JSON Schema."""

import json
import re
from collections.abc import Iterator
from typing import Any

from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.extensions.kubernetes.reference.schema_changes import IMPLIED, rule_text
from guidebook.support.values import mapping, nested, sequence, text_of

_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "pattern", "format"),
    *("nullable", "x-kubernetes-list-map-keys", "x-kubernetes-preserve-unknown-fields"),
)
# The keywords that contain nested schemas, each with a prefix for the labels of the rules inside. For
# example, a `maximum` inside `items` gets the label `each_item maximum`.
_INNER = (
    *(("items", "each_item "), ("additionalProperties", "each_value "), ("propertyNames", "each_key ")),
    *(("allOf", ""), ("anyOf", "alternative "), ("oneOf", "sole_alternative "), ("not", "not ")),
)
_DEPRECATED = re.compile(r"(?m)^[^\w\n]*(?:Deprecated|DEPRECATED)\b|\. Deprecated[:.]")


def shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def as_json(schema: object) -> dict[str, Any]:
    """Return a schema as Kubernetes reads it: keys are strings, and integers beyond 64 bits are floats."""
    return mapping(json.loads(shown(schema), parse_int=_number))


def _number(digits: str) -> float:
    return int(digits) if -(2**63) <= int(digits) < 2**64 else float(digits)


def is_deprecated(description: str) -> bool:
    return bool(_DEPRECATED.search(description))


def field_of(path: str, schema: dict[str, Any], *, is_required: bool) -> Field:
    description = text_of(schema.get("description")) and str(schema["description"]).strip()
    return Field(
        path=path,
        type=type_of(schema),
        description=description or "",
        default=shown(schema["default"]) if "default" in schema else "",
        is_required=is_required,
        is_deprecated=schema.get("deprecated") is True or is_deprecated(description or ""),
        rules=tuple(dict.fromkeys(rules_of(schema))),
    )


def rules_of(schema: dict[str, Any], place: str = "") -> Iterator[tuple[str, str]]:
    """Yield the constraints on a value, its list items and its map entries, as in `Field.rules`."""
    if allowed := [schema["const"]] if "const" in schema else sequence(schema.get("enum")):
        yield f"{place}allowed", ", ".join(map(shown, allowed))
    for name in _LIMITS:
        if name in schema and schema[name] != IMPLIED.get(name):
            label = name.removeprefix("x-kubernetes-").replace("-", "_")
            yield place + label, schema[name] if isinstance(schema[name], str) else shown(schema[name])
    if schema.get("x-kubernetes-list-type") == "set":
        yield f"{place}uniqueItems", shown(True)
    # Elsewhere, a required field is marked in its own row.
    if place.endswith(("alternative ", "not ")) and (required := sequence(schema.get("required"))):
        yield f"{place}required", ", ".join(map(str, required))
    for rule in map(mapping, sequence(schema.get("x-kubernetes-validations"))):
        message = f" — {rule['message']}" if "message" in rule else ""
        yield f"{place}rule", rule_text(rule) + message
    for keyword, word in _INNER:
        for inner in sequence(schema.get(keyword)):
            yield from rules_of(mapping(inner), place + word)


def root_rules(schema: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    """Return the rules to show for a manifest as a whole.

    They include the rules for fields such as `metadata.name`, since the page does not list `metadata`.
    """
    metadata = mapping(nested(schema, "properties", "metadata", "properties"))
    names = (rules_of(mapping(each), f"metadata.{name} ") for name, each in metadata.items())
    return (*rules_of(schema), *(rule for rules in names for rule in rules))


def type_of(schema: dict[str, Any]) -> str:
    if schema.get("x-kubernetes-int-or-string"):
        return "integer or string"
    if items := mapping(schema.get("items")):
        return f"list of {type_of(items)}"
    if values := mapping(schema.get("additionalProperties")):
        return f"map of {type_of(values)}"
    if own := sequence(schema.get("type")):
        return " or ".join(map(str, own))
    either = [type_of(mapping(each)) for each in sequence(schema.get("anyOf") or schema.get("oneOf"))]
    if either and "any" not in either:
        return " or ".join(dict.fromkeys(either))
    required = (type_of(mapping(each)) for each in sequence(schema.get("allOf")))
    return next((each for each in required if each != "any"), "any")

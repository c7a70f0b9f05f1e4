"""Read a field from its JSON Schema."""

import json
import re
from typing import Any

from guidebook.extensions.kubernetes.reference.model import Field
from guidebook.support.values import mapping, sequence, text_of

_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "pattern", "format"),
)
_DEPRECATED = re.compile(r"(?m)^[^\w\n]*(?:Deprecated|DEPRECATED)\b|\. Deprecated[:.]")


def shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def as_json(schema: object) -> dict[str, Any]:
    """Return a schema as Kubernetes reads it: each key is a text, and a number beyond 64 bits is a float."""
    return mapping(json.loads(shown(schema), parse_int=_number))


def _number(digits: str) -> float:
    return int(digits) if -(2**63) <= int(digits) < 2**64 else float(digits)


def is_deprecated(description: str) -> bool:
    return bool(_DEPRECATED.search(description))


def field_of(path: str, schema: dict[str, Any], *, is_required: bool) -> Field:
    description = text_of(schema.get("description")) and str(schema["description"]).strip()
    rules = []
    for each in (schema, mapping(schema.get("items"))):
        if allowed := sequence(each.get("enum")):
            rules.append(("allowed", ", ".join(map(shown, allowed))))
        rules += [(name, str(each[name])) for name in _LIMITS if name in each]
        for rule in map(mapping, sequence(each.get("x-kubernetes-validations"))):
            rules.append(("rule", " — ".join(str(rule[key]) for key in ("rule", "message") if key in rule)))
    return Field(
        path=path,
        type=type_of(schema),
        description=description or "",
        default=shown(schema["default"]) if "default" in schema else "",
        is_required=is_required,
        is_deprecated=schema.get("deprecated") is True or is_deprecated(description or ""),
        rules=tuple(rules),
    )


def type_of(schema: dict[str, Any]) -> str:
    if schema.get("x-kubernetes-int-or-string"):
        return "integer or string"
    if items := mapping(schema.get("items")):
        return f"list of {type_of(items)}"
    if values := mapping(schema.get("additionalProperties")):
        return f"map of {type_of(values)}"
    return " or ".join(map(str, sequence(schema.get("type")))) or "any"

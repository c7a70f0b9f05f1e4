"""Compare two JSON schemas, keyword by keyword.

A difference is breaking if a document that used to be valid may now be rejected or mean something else. Any
difference that cannot be shown to be harmless counts as breaking.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import Struct

from guidebook.support.values import mapping, number, sequence

Schema = dict[str, Any]

_KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
_RULES = "x-kubernetes-validations"
_ANNOTATIONS = frozenset(
    (
        *("description", "title", "example", "examples", "externalDocs", "$comment", "$id", "$defs"),
        *("definitions", "markdownDescription", "form"),
    )
)
_ALL_TYPES = frozenset(("object", "array", "string", "integer", "number", "boolean", "null"))
_BOUNDS = (("maximum", "exclusiveMaximum", 1), ("minimum", "exclusiveMinimum", -1))
# The keywords that the generic keyword comparison skips. They are either ignored or compared by special code.
_JUDGED_TOGETHER = _ANNOTATIONS | {
    *("type", "x-kubernetes-int-or-string", "enum", "const", "default", _RULES),
    *("properties", "required", "additionalProperties"),
    *("maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum"),
}
# The value that each keyword has when it is absent.
IMPLIED = {
    **dict.fromkeys(("minLength", "minItems", "minProperties"), 0),
    **dict.fromkeys(("uniqueItems", "nullable", "deprecated", _KEEPS_UNKNOWN), False),
    "x-kubernetes-embedded-resource": False,
    "x-kubernetes-list-type": "atomic",
    "x-kubernetes-map-type": "granular",
}
# Keywords that only add restrictions, so removing one from a schema is never breaking.
_REFUSING = frozenset(
    (
        *("maxLength", "maxItems", "maxProperties", "minLength", "minItems", "minProperties", "uniqueItems"),
        *("pattern", "format", "multipleOf", "allOf", "anyOf", "oneOf", "not", "contains", "propertyNames"),
        *("dependencies", "dependentRequired"),
    )
)
_WIDER_FORMATS = ((None, "int64"), ("int32", "int64"), (None, "double"), ("float", "double"))


class Difference(Struct, frozen=True):
    # The field's path, such as `spec.tasks[].env.*`. `[]` stands for a list's item, and `*` for a map's
    # value.
    path: str
    breaks: bool
    # The key of the message in templates/words, and the values for its placeholders.
    message: str
    name: str = ""
    was: str = ""
    now: str = ""


def without_annotations(schema: Any) -> Any:
    """Return a schema without the keywords that do not affect validation, such as `description`."""
    if isinstance(schema, list):
        return list(map(without_annotations, schema))
    if not isinstance(schema, dict):
        return schema
    kept = {
        key: each
        for key, each in schema.items()
        if key not in _ANNOTATIONS and (key, each) != ("required", [])
    }
    for key, each in kept.items():
        if key in ("properties", "patternProperties", "dependentSchemas"):
            kept[key] = {name: without_annotations(inner) for name, inner in mapping(each).items()}
        elif key in ("items", "additionalProperties", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"):
            kept[key] = without_annotations(each)
    return kept


def differences(old: Any, new: Any, *, is_crd: bool, path: str = "") -> Iterator[Difference]:
    """Yield the differences between two schemas.

    If `is_crd` is set, also report added and removed fields and changed defaults. For a chart, those changes
    are found by comparing values.yaml instead.
    """
    # Compare the JSON too, because `True == 1` in Python.
    if old == new and msgspec.json.encode(old) == msgspec.json.encode(new):
        return
    if old is False or new is False:
        yield Difference(path, new is False, "change_forbidden" if new is False else "change_permitted")
        return
    old, new = _normalised(old), _normalised(new)
    was, now = _types(old), _types(new)
    if was != now:
        yield Difference(path, not was <= now, "change_type", was=_type_name(was), now=_type_name(now))
    if not was & now:
        return
    yield from _allowed_values(old, new, path)
    yield from _bounds(old, new, path)
    yield from _rules(old, new, path)
    if is_crd and (defaults := (_text(old, "default"), _text(new, "default")))[0] != defaults[1]:
        yield Difference(path, not _is_empty_name(path, old, new), "change_default", "", *defaults)
    keywords = (old.keys() | new.keys()) - _JUDGED_TOGETHER
    if not any(isinstance(each.get("items"), list) for each in (old, new)):
        keywords.discard("items")
        if "array" in was & now:
            items = (each.get("items", anything(is_crd)) for each in (old, new))
            yield from differences(*items, is_crd=is_crd, path=f"{path}[]")
    if (was & now).isdisjoint(("object", "array")):
        keywords.discard(_KEEPS_UNKNOWN)
    for key in sorted(keywords):
        if _text(old, key) != _text(new, key):
            yield _of_keyword(old, new, key, path, breaks=not _is_harmless(old, new, key))
    if "object" in was & now:
        yield from _properties(old, new, path, is_crd)


def _normalised(schema: Any) -> Schema:
    """Rewrite a schema in a canonical form, so that equivalent spellings compare as equal."""
    stated = _without_lone_all_of(mapping(schema)).items()
    result = {key: each for key, each in stated if key not in IMPLIED or IMPLIED[key] != each}
    if isinstance(draft := result.get("$schema"), str):
        result["$schema"] = re.sub("^http:", "https:", draft).removesuffix("#")
    for key in result.keys() & {"allOf", "anyOf", "oneOf"}:
        result[key] = sorted(sequence(result[key]), key=_json)
    choices = sequence(result.get("anyOf"))
    if choices and "type" not in result and all(mapping(each).keys() == {"type"} for each in choices):
        result["type"] = [name for each in result.pop("anyOf") for name in sequence(each["type"])]
    return result


def _without_lone_all_of(schema: Schema) -> Schema:
    """Unwrap an `allOf` that holds only one type or enum, as generators write it around a `$ref`."""
    parts = sequence(schema.get("allOf"))
    inner = mapping(parts[0]) if len(parts) == 1 else {}
    agrees = all(key in ("type", "enum") and schema.get(key, each) == each for key, each in inner.items())
    return (
        {key: each for key, each in schema.items() if key != "allOf"} | inner if inner and agrees else schema
    )


def anything(is_crd: bool) -> Schema:
    """Return the schema that accepts every value."""
    return {_KEEPS_UNKNOWN: True} if is_crd else {}


def _types(schema: Schema) -> frozenset[str]:
    either = ["integer", "string"] if schema.get("x-kubernetes-int-or-string") else []
    choices = sequence(schema.get("anyOf") or schema.get("oneOf"))
    chosen = frozenset(name for each in choices for name in _types(mapping(each)))
    names = frozenset(map(str, sequence(schema.get("type")) or either)) or chosen or _ALL_TYPES
    return names | {"integer"} if "number" in names else names


def _type_name(types: frozenset[str]) -> str:
    named = types - {"integer"} if "number" in types else types
    return "any" if types == _ALL_TYPES else " | ".join(sorted(named))


def _json(value: object) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return json.dumps(whole, ensure_ascii=False, sort_keys=True)


def _text(schema: Schema, key: str) -> str:
    """Return a keyword's value as it is shown and compared, or "" if the schema lacks it."""
    if key not in schema:
        return ""
    # Show a pattern as it is, since JSON encoding would double its backslashes.
    return schema[key] if key == "pattern" and isinstance(schema[key], str) else _json(schema[key])


def _of_keyword(old: Schema, new: Schema, key: str, path: str, *, breaks: bool) -> Difference:
    return keyword_difference(path, key, _text(old, key), _text(new, key), breaks=breaks)


def keyword_difference(path: str, key: str, was: str, now: str, *, breaks: bool) -> Difference:
    message = "change_keyword" if was and now else "change_keyword_added" if now else "change_keyword_removed"
    return Difference(path, breaks, message, key, was, now)


def _is_harmless(old: Schema, new: Schema, key: str) -> bool:
    was, now = number(old.get(key)), number(new.get(key))
    if key == "deprecated" or (key in _REFUSING and key not in new):
        return True
    if key == "$schema":
        return key not in old or key not in new
    if key == _KEEPS_UNKNOWN:
        return key in new
    if key == "nullable":
        # Making a field nullable is breaking if the field had a default. Kubernetes used to replace a null
        # with that default, and now keeps the null.
        return key in new and "default" not in old
    if key == "format":
        return (old.get(key), new.get(key)) in _WIDER_FORMATS
    if key in ("anyOf", "allOf") and key in old:
        before, after = (set(map(_json, sequence(each[key]))) for each in (old, new))
        return before <= after if key == "anyOf" else after <= before
    if key not in _REFUSING or was is None or now is None:
        return False
    if key == "multipleOf":
        return now > 0 and Fraction(str(was)) % Fraction(str(now)) == 0
    return (key.startswith("max") and now > was) or (key.startswith("min") and now < was)


def _allowed_values(old: Schema, new: Schema, path: str) -> Iterator[Difference]:
    def allowed(schema: Schema) -> list[str] | None:
        listed = list(dict.fromkeys(map(_json, sequence(schema.get("enum"))))) or None
        if "const" not in schema:
            return listed
        return [each for each in [_json(schema["const"])] if not listed or each in listed]

    was, now = allowed(old), allowed(new)
    if was is not None and now is not None:
        yield from (Difference(path, True, "change_value_refused", each) for each in set(was) - set(now))
        yield from (Difference(path, False, "change_value_allowed", each) for each in set(now) - set(was))
    elif now is not None:
        yield Difference(path, True, "change_values_limited", now=", ".join(now))
    elif was is not None:
        yield Difference(path, False, "change_keyword_removed", "enum", was=", ".join(was))


def _bounds(old: Schema, new: Schema, path: str) -> Iterator[Difference]:
    for key, exclusive, sign in _BOUNDS:
        was, now = _reach(old, key, exclusive, sign), _reach(new, key, exclusive, sign)
        breaks = now < was if "number" in _types(old) else _last_integer(*now) < _last_integer(*was)
        for each in (key, exclusive):
            if _text(old, each) != _text(new, each):
                yield _of_keyword(old, new, each, path, breaks=breaks)


def _reach(schema: Schema, key: str, exclusive: str, sign: int) -> tuple[float, bool]:
    """Return a schema's numeric bound multiplied by `sign`, and whether that bound is inclusive.

    `sign` is 1 for a maximum and -1 for a minimum, so that a smaller result always means a stricter bound.
    """
    # `exclusiveMaximum` is a flag in a CRD, and a number in later drafts of JSON Schema.
    ends = ((schema.get(key), schema.get(exclusive) is not True), (schema.get(exclusive), False))
    given = [(sign * end, is_in) for end, is_in in ends if end is not None and type(end) in (int, float)]
    return min(given, default=(float("inf"), True))


def _last_integer(end: float, is_included: bool) -> float:
    if isinstance(end, float) and not math.isfinite(end):
        return end
    return math.floor(end) if is_included else math.ceil(end) - 1


def rule_text(rule: Mapping[str, Any]) -> str:
    """Return a CEL rule without its message."""
    return str(rule.get("rule")).strip() + (" (optionalOldSelf)" if rule.get("optionalOldSelf") else "")


def _rules(old: Schema, new: Schema, path: str) -> Iterator[Difference]:
    """Yield the added and removed CEL rules. A change to only a rule's message is ignored."""

    def rules(schema: Schema) -> set[str]:
        return {rule_text(mapping(each)) for each in sequence(schema.get(_RULES))}

    was, now = rules(old), rules(new)
    yield from (Difference(path, True, "change_rule_added", each) for each in now - was)
    yield from (Difference(path, False, "change_rule_removed", each) for each in was - now)


def _properties(old: Schema, new: Schema, path: str, is_crd: bool) -> Iterator[Difference]:
    def others(schema: Schema) -> Any:
        """Return the schema for keys that `properties` does not list. A CRD drops such keys by default."""
        is_open = not is_crd or schema.get(_KEEPS_UNKNOWN)
        stated = schema.get("additionalProperties", bool(is_open))
        return anything(is_crd) if stated is True else stated

    before, after = mapping(old.get("properties")), mapping(new.get("properties"))
    was_required, required = (set(map(str, sequence(each.get("required")))) for each in (old, new))
    prefix = f"{path}." if path else ""
    for name in sorted({*before, *after, *was_required, *required}):
        inner, is_new = prefix + name, is_crd and name in after and name not in before
        if is_crd and name in before and name not in after:
            yield Difference(inner, True, "change_removed")
            continue
        # A required field with a default need not be set, since Kubernetes
        # applies defaults before validating.
        must_be_set = name in required and not (
            is_crd and mapping(after.get(name)).get("default") is not None
        )
        if is_new:
            yield Difference(inner, must_be_set, "change_new_required" if name in required else "change_new")
        elif (name in required) != (name in was_required):
            yield Difference(inner, must_be_set, "change_required" if name in required else "change_optional")
        was, now = before.get(name, others(old)), after.get(name, others(new))
        # An empty default of a `name` is otherwise ignored, but it satisfies `required`.
        if must_be_set and name in was_required and mapping(was).get("default") == "" and name == "name":
            yield Difference(inner, True, "change_required")
        if name not in before and "patternProperties" in old:
            was = anything(is_crd)
        if (name in before or name in after) and not (is_new and was is False):
            yield from differences(was, now, is_crd=is_crd, path=inner)
    if "additionalProperties" in old or "additionalProperties" in new:
        yield from differences(others(old), others(new), is_crd=is_crd, path=f"{prefix}*")


def _is_empty_name(path: str, *schemas: dict[str, Any]) -> bool:
    """Whether the field is a plain string called `name`, whose default is "" or absent in each schema.

    In a reference to another object, a `name` of "" means the same as no `name`. Kubernetes added the default
    "" to all such references, and CRDs embed hundreds of them, so that change is not reported as breaking.
    """
    plain = ({"type": "string"}, {"type": "string", "default": ""})
    return path.rpartition(".")[2] == "name" and all(each in plain for each in schemas)

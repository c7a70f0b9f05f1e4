"""Which differences between two schemas can break a manifest or a values file."""

import copy
import random
import re

import jsonschema_rs
import pytest

from guidebook.extensions.kubernetes.reference.contracts import Contract, hidden_key
from guidebook.extensions.kubernetes.reference.schema_changes import differences, without_annotations
from guidebook.extensions.kubernetes.reference.value_changes import chart_differences

KEEPS, RULES = "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations"
EITHER = {"x-kubernetes-int-or-string": True, "anyOf": [{"type": "integer"}, {"type": "string"}]}
INTEGER, DEFAULTED = {"type": "integer"}, {"properties": {"a": {"default": 1}}}
# Some names are keywords too.
NAMES = ["a", "b", "description", "items"]
VALUES = {
    "string": ["", "a", "ab", "b1", "abc", "10.0.0.1"],
    "integer": [0, 1, 2, 3, 4],
    "number": [0, 1, 1.5, 3],
    "boolean": [True, False],
}
COUNTS = [0, 1, 2, 3]
NUMBERS = {
    **dict.fromkeys(("minimum", "maximum"), COUNTS),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), (True, False)),
    "multipleOf": [1, 2, 4],
    "enum": [[0, 1], [1], [1, 2, 3], [True]],
    "not": [{"enum": [1]}, {"enum": [2]}],
    **{key: [[{"minimum": 2}], [{"minimum": 2}, {"maximum": 2}]] for key in ("allOf", "anyOf", "oneOf")},
}
KEYWORDS = {
    "string": {
        **dict.fromkeys(("minLength", "maxLength"), COUNTS),
        "pattern": ["^a", "b", r"\d"],
        "format": ["ipv4", "date-time"],
        "enum": [["a"], ["a", "ab"], ["", "abc"]],
    },
    "integer": NUMBERS,
    "number": NUMBERS,
    "boolean": {"enum": [[True], [True, False], [1]]},
    "array": {"minItems": COUNTS, "maxItems": COUNTS, "uniqueItems": [True, False]},
    "object": {"minProperties": COUNTS, "maxProperties": COUNTS, "required": [["a"], ["b"], ["a", "items"]]},
}


def random_schema(chance, depth=0):
    kind = (
        chance.choice([*VALUES, *(["object", "object", "array"] if depth < 3 else [])]) if depth else "object"
    )
    schema = {"type": kind}
    if kind == "array":
        schema["items"] = random_schema(chance, depth + 1)
    elif kind == "object" and depth and chance.random() < 0.3:
        schema["additionalProperties"] = random_schema(chance, depth + 1)
    elif kind == "object":
        schema["properties"] = {name: random_schema(chance, depth + 1) for name in chance.sample(NAMES, 3)}
    for key, choices in KEYWORDS[kind].items():
        if chance.random() < 0.12:
            schema[key] = chance.choice(choices)
    return schema


def inner_schemas(schema):
    yield schema
    own = (schema.get("items"), schema.get("additionalProperties"), *schema.get("properties", {}).values())
    for each in filter(None, own):
        yield from inner_schemas(each)


def change(chance, root):
    schema, step = chance.choice(list(inner_schemas(root))), chance.random()
    key, choices = chance.choice(list(KEYWORDS[schema["type"]].items()))
    if step < 0.6:
        schema[key] = chance.choice(choices)
    elif step < 0.7:
        schema.pop(key, None)
    elif "properties" not in schema:
        schema.clear()
        schema.update(random_schema(chance, 2))
    elif step < 0.8:
        schema["properties"].pop(chance.choice(NAMES), None)
    elif step < 0.9:
        schema[KEEPS] = not schema.get(KEEPS)
    else:
        schema["properties"][chance.choice(NAMES)] = random_schema(chance, 2)


def random_value(chance, schema):
    if schema["type"] == "array":
        return [random_value(chance, schema["items"]) for _ in range(chance.choice(COUNTS))]
    if schema["type"] != "object":
        return chance.choice(VALUES[schema["type"]])
    other = schema.get("additionalProperties") or (schema.get(KEEPS) and {"type": "integer"})
    inner = {name: schema.get("properties", {}).get(name, other) for name in NAMES}
    return {
        name: random_value(chance, each) for name, each in inner.items() if each and chance.random() < 0.6
    }


def validator(schema):
    """Refuses unknown fields, as `kubectl` does."""
    strict = copy.deepcopy(schema)
    for each in inner_schemas(strict):
        if "properties" in each and not each.get(KEEPS):
            each["additionalProperties"] = False
        for bound in {"minimum", "maximum"} - each.keys():
            each.pop(f"exclusive{bound.title()}", None)
    return jsonschema_rs.Draft4Validator(strict, validate_formats=True)


def refused_paths(error):
    path = "".join("[]" if isinstance(step, int) else f".{step}" for step in error.instance_path)
    names = getattr(error.kind, "unexpected", None) or [getattr(error.kind, "property", None)]
    return [f"{path}.{name}" if name else path for name in names]


def covers(listed, refused):
    """A field stands for those inside it only if it went, or is of another type or no longer open."""
    shape = re.escape(f".{listed.path}".rstrip(".")).replace(r"\*", r"\w+")
    is_whole = listed.message in ("change_removed", "change_type", "change_forbidden") or listed.name == KEEPS
    return re.fullmatch(shape + (r"([.\[].*)?" if is_whole else ""), refused)


def test_whatever_a_validator_newly_refuses_is_listed_as_breaking():
    chance, refusals = random.Random(42), 0
    for _ in range(1500):
        old = random_schema(chance)
        change(chance, old)
        new = copy.deepcopy(old)
        for _ in range(chance.randint(1, 3)):
            change(chance, new)
        found = differences(without_annotations(old), without_annotations(new), is_crd=True)
        breaking, before, after = [each for each in found if each.breaks], validator(old), validator(new)
        for manifest in filter(before.is_valid, (random_value(chance, old) for _ in range(15))):
            for path in (path for error in after.iter_errors(manifest) for path in refused_paths(error)):
                refusals += 1
                assert any(covers(each, path) for each in breaking), (path, manifest, old, new)
    assert refusals > 1500


def reference_to(name):
    return {"properties": {"name": {"type": "string", **name}}}


@pytest.mark.parametrize(
    ("old", "new", "forwards", "backwards"),
    [
        ({"maxLength": 9}, {"maxLength": 8}, True, False),
        ({}, {"minLength": 0}, None, None),
        ({"minimum": 1}, {"minimum": 1, "exclusiveMinimum": True}, True, False),
        ({"maximum": 5}, {"exclusiveMaximum": 5}, True, False),
        (INTEGER | {"minimum": 0, "exclusiveMinimum": True}, INTEGER | {"minimum": 1}, False, False),
        ({"exclusiveMinimum": 0}, {"minimum": 1}, True, False),
        ({"$schema": "http://a/draft-07#"}, {"$schema": "https://a/draft-07"}, None, None),
        (DEFAULTED, DEFAULTED | {"required": ["a"]}, False, False),
        ({"multipleOf": 0.1}, {"multipleOf": 0.3}, True, False),
        ({"enum": ["a", "b"]}, {"enum": ["a"]}, True, False),
        ({"enum": ["a", "b"]}, {"enum": ["b", "a"]}, None, None),
        ({}, {"pattern": "a"}, True, False),
        ({"format": "int64"}, {"format": "int32"}, True, False),
        ({"type": "number"}, {"type": "integer"}, True, False),
        (EITHER, {"type": "integer"}, True, False),
        ({"nullable": True}, {}, True, False),
        ({"nullable": True, "default": 1}, {"default": 1}, True, True),
        ({}, {"default": 1}, True, True),
        ({"default": 1}, {"default": True}, True, True),
        (reference_to({}), reference_to({"default": ""}), False, False),
        (reference_to({"minLength": 1}), reference_to({"minLength": 1, "default": ""}), True, True),
        ({KEEPS: True}, {}, True, False),
        ({}, {RULES: [{"rule": "self > 1"}]}, True, False),
        ({RULES: [{"rule": "a"}]}, {RULES: [{"rule": "a", "message": "No."}]}, None, None),
        ({}, {"x-kubernetes-list-type": "atomic"}, None, None),
        ({}, {"x-kubernetes-list-type": "set"}, True, True),
        ({}, {"x-never-seen": 1}, True, True),
        ({"description": "a"}, {"description": "b"}, None, None),
        ({"properties": {"a": {}}}, {}, True, False),
        ({}, {"properties": {"a": {}}, "required": ["a"]}, True, True),
        ({}, {"properties": {"a": {"default": 1}}, "required": ["a"]}, False, True),
    ],
)
def test_each_keyword_in_both_directions(old, new, forwards, backwards):
    def verdict(one, other):
        return max((each.breaks for each in differences(one, other, is_crd=True)), default=None)

    assert (verdict(old, new), verdict(new, old)) == (forwards, backwards)


def test_a_chart_is_compared_by_its_values_and_its_schema():
    same = {"image": "", "pump": "", "labels": "{}"}
    old = same | {"image.tag": '"1"', "proxy_image": '"a.io:1/p:1"', "db_image": '"a/db:1"', "secret": "1"}
    new = same | {"image.tag": '"2"', "proxy_image": '"a.io:1/p:2"', "db_image": '"b/db:1"', "labels": ""}
    old |= {"pump.rate": "4", "gone": "", "gone.too": "1"}
    new |= {"pump.rate": "4", "labels.team": '"x"', "fresh": "1", "token": ""}
    limits = {"pump": {"properties": {"rate": {"maximum": 9}}}, "fresh": {"type": "integer"}, "token": {}}
    # Nobody has to set `tls`, so its key is not missed.
    new |= {"tls": "", "tls.key": ""}
    limits["tls"] = {"properties": {"key": {}}, "required": ["key"]}
    contract = Contract(
        values_schema={"properties": limits, "required": ["fresh", "token"]}, hidden=(hidden_key("secret"),)
    )
    fields = ({path: ("", default, False) for path, default in each.items()} for each in (old, new))
    found = {
        (each.path, each.message, each.breaks) for each in chart_differences(*fields, Contract(), contract)
    }
    assert found == {
        ("image.tag", "change_default", False),
        ("proxy_image", "change_default", False),
        ("db_image", "change_default", True),
        ("labels.team", "change_default", True),
        ("gone", "change_removed", True),
        ("pump.rate", "change_keyword_added", True),
        ("fresh", "change_new", False),
        ("tls", "change_new", False),
        ("token", "change_new", False),
        ("token", "change_required", True),
    }


def test_a_required_name_that_loses_its_empty_default_breaks():
    old, new = (
        {"type": "object", "required": ["name"], "properties": {"name": {"type": "string", **default}}}
        for default in ({"default": ""}, {})
    )
    assert [each.path for each in differences(old, new, is_crd=True) if each.breaks] == ["name"]

"""A small CRD."""

import yaml

_COUNT = {"type": "integer", "default": 1, "description": "How many fish of this sort the pond holds."}
FIELDS = {
    "depth": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
    "rows": {"type": "array", "items": {"type": "array", "items": {"type": "string", "enum": ["reed"]}}},
    "stock": {
        "type": "object",
        "additionalProperties": {"type": "object", "maxProperties": 4, "properties": {"count": _COUNT}},
    },
}


def version(name, fields, root=None, **flags):
    spec = {"type": "object", "properties": fields, "required": ["depth"]}
    schema = {"type": "object", "properties": {"spec": spec}} | (root or {})
    return {"name": name, "served": True, "schema": {"openAPIV3Schema": schema}} | flags


def pond(*versions):
    spec = {"group": "example.org", "names": {"kind": "Pond"}, "versions": list(versions)}
    return yaml.safe_dump({"kind": "CustomResourceDefinition", "spec": spec})

"""JSON schemas for kinds of manifest: from a source's CRDs, and from the Kubernetes core."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from guidebook.extensions.kubernetes.core_schemas import core_definitions
from guidebook.extensions.kubernetes.go_yaml import data_of
from guidebook.support.data import compose_yaml
from guidebook.support.values import mapping, nested, sequence

Schema = dict[str, Any]
# Maps a `kind_key` to the kind's correctly capitalised name and its schema.
Kinds = dict[str, tuple[str, Schema]]

_KEPT = ("type", "enum", "required", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_ANY_OBJECT = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
_TYPES = ("object", "array", "string", "integer", "number", "boolean")


def kind_key(api_version: object, kind: object) -> str:
    return f"{api_version} {str(kind).lower()}"


def compile_schema(schema: Schema) -> Any:
    """Return a validator, or None if the schema is invalid. The validator's regexes run in linear time."""
    import jsonschema_rs

    try:
        return jsonschema_rs.Draft7Validator(schema, pattern_options=jsonschema_rs.RegexOptions())
    except ValueError:
        return None


def crd_kinds(text: str) -> Kinds:
    kinds = {}
    documents = (mapping(data_of(document)) for document in compose_yaml(text))
    for crd in (mapping(crd) for each in documents for crd in sequence(each.get("items")) or [each]):
        spec = mapping(crd.get("spec")) if crd.get("kind") == "CustomResourceDefinition" else {}
        if not (kind := mapping(spec.get("names")).get("kind")):
            continue
        for version in map(mapping, sequence(spec.get("versions")) or [{"name": spec.get("version")}]):
            # A CRD with `version` is of the old API, which keeps unknown fields, so its schema is not used.
            written = version.get("schema") or (spec.get("validation") if "versions" in spec else None)
            schema = mapping(nested(written, "openAPIV3Schema")) or _ANY_OBJECT
            key = kind_key(f"{spec.get('group')}/{version.get('name')}", kind)
            kinds[key] = str(kind), _with_header(_strict(schema, {}))
    return kinds


@cache
def core_kind(key: str) -> tuple[str, Schema] | None:
    definitions = core_definitions()
    found = ((kind, each) for each in definitions.values() for name, kind in _names(each) if name == key)
    return next(((kind, _with_header(_strict(definition, definitions))) for kind, definition in found), None)


def _names(definition: Schema) -> Iterator[tuple[str, str]]:
    for each in definition.get("x-kubernetes-group-version-kind", ()):
        yield kind_key(f"{each['group']}/{each['version']}".lstrip("/"), each["kind"]), each["kind"]


def _strict(schema: Schema, definitions: dict[str, Schema], inside: tuple[str, ...] = ()) -> Schema:
    """Return the schema as the API server applies it, with unknown fields forbidden."""
    if reference := str(schema.get("$ref", "")).rpartition("/")[2]:
        if reference.endswith((".Quantity", ".IntOrString")):
            return {"type": ["string", "number"]}
        is_open = (
            reference in inside or reference.endswith((".RawExtension", ".FieldsV1")) or ".JSON" in reference
        )
        return {} if is_open else _strict(definitions.get(reference, {}), definitions, (*inside, reference))
    strict = {key: schema[key] for key in _KEPT if key in schema}
    if isinstance(schema.get("pattern"), str) and _is_usable(schema["pattern"]):
        strict["pattern"] = schema["pattern"]
    if schema.get("x-kubernetes-int-or-string"):
        return strict | {"type": ["string", "number"]}
    if types := [each for each in sequence(strict.pop("type", None)) if each in _TYPES]:
        strict["type"] = types
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            strict[key] = _strict(schema[key], definitions, inside)
    if properties := mapping(schema.get("properties")):
        strict["properties"] = {
            str(name): _strict(mapping(each), definitions, inside) for name, each in properties.items()
        }
        keeps_unknown = schema.get("x-kubernetes-preserve-unknown-fields")
        if not keeps_unknown and schema.get("additionalProperties") is not True:
            strict.setdefault("additionalProperties", False)
        # A field with a default is not required, since the API server applies defaults before it validates.
        required = sequence(schema.get("required"))
        strict["required"] = [
            name for name in required if "default" not in mapping(properties.get(str(name)))
        ]
    return strict


@lru_cache(maxsize=1024)
def _is_usable(pattern: str) -> bool:
    """Whether the validator can compile a regex. A CRD may use Go regex syntax that the validator lacks."""
    return compile_schema({"pattern": pattern}) is not None


def _with_header(schema: Schema) -> Schema:
    if "properties" not in schema:
        return schema
    return schema | {"properties": {"metadata": {}} | schema["properties"] | {"apiVersion": {}, "kind": {}}}

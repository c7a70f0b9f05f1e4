"""Read the kinds that a file of CRDs defines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.extensions.kubernetes.crd.embedded import embedded_type
from guidebook.extensions.kubernetes.go_yaml import data_of
from guidebook.extensions.kubernetes.reference.model import ApiVersion, Field, Reference
from guidebook.extensions.kubernetes.reference.schemas import as_json, field_of, root_rules
from guidebook.support.data import compose_yaml
from guidebook.support.text import slug
from guidebook.support.values import mapping, sequence, text_of

# The top-level fields that every kind has. The reference page does not list them.
_HEADER = ("apiVersion", "kind", "metadata")
_ESCAPED_PAIR = re.compile(r"(?i)(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}")
_VERSION = re.compile(r"v(\d{1,18})(?:(alpha|beta)(\d{1,18}))?")


def references_in(text: str) -> list[Reference]:
    references: list[Reference] = []
    if text.lstrip().startswith("{"):
        # JSON may write an emoji as a pair of escapes, which YAML does not allow.
        text = _ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    for node in compose_yaml(text):
        document = mapping(data_of(node))
        for crd in map(mapping, sequence(document.get("items")) or [document]):
            if crd.get("kind") == "CustomResourceDefinition":
                # The first version of the CRD API kept unknown fields unless it was told not to.
                defaults = {"preserveUnknownFields": crd.get("apiVersion") == "apiextensions.k8s.io/v1beta1"}
                references += _references(defaults | mapping(crd.get("spec")), node.start_mark.line + 1)
    return references


def _references(spec: dict[str, Any], line: int) -> Iterator[Reference]:
    """Yield the content of a CRD's reference pages, starting with the page of its preferred API version.

    Served API versions share a page if their descriptions, fields and rules are the same.
    """
    kind, group = text_of(mapping(spec.get("names")).get("kind")), text_of(spec.get("group"))
    versions = list(map(mapping, sequence(spec.get("versions")) or [{"name": spec.get("version")}]))
    # Skip a Kustomize patch, which has no `names`, and the empty CRD that Kubebuilder writes to `_.yaml`.
    if "names" not in spec or not (kind or group):
        return
    if not kind or not slug(kind) or not group or "{{" in kind + group:
        raise TextError("it names no kind or no group", line)
    scope = str(spec.get("scope") or "Namespaced")
    described = sorted((_api_version(each, spec) for each in versions), key=_priority)
    alike: dict[tuple[str, tuple[Field, ...], tuple[tuple[str, str], ...]], list[str]] = {}
    for version in [each for each in described if each.is_served] or described:
        schema = version.schema
        key = (str(schema.get("description") or ""), tuple(_fields(schema, "")), root_rules(schema))
        alike.setdefault(key, []).append(version.name)
    for number, ((description, fields, rules), names) in enumerate(alike.items()):
        yield Reference(
            id=slug(f"{kind} {names[0]}" if number else kind),
            name=f"{kind} ({names[0]})" if number else kind,
            description=description,
            facts=(
                ("group", group),
                ("scope", scope),
                *([("fields_of", ", ".join(names))] if len(alike) > 1 else []),
            ),
            fields=fields,
            rules=rules,
            api_versions=tuple(f"{group}/{name}" for name in names),
            group=group,
            kind=kind,
            plural=text_of(mapping(spec.get("names")).get("plural")) or "",
            short_names=tuple(map(str, sequence(mapping(spec.get("names")).get("shortNames")))),
            categories=tuple(map(str, sequence(mapping(spec.get("names")).get("categories")))),
            scope=scope,
            versions=tuple(described),
        )


def _priority(version: ApiVersion) -> tuple[int, int, int, str]:
    """Return a key that sorts API versions as Kubernetes does: `v2`, `v1`, `v1beta1`, `v1alpha1`, others."""
    if found := _VERSION.fullmatch(version.name):
        return (None, "beta", "alpha").index(found[2]), -int(found[1]), -int(found[3] or 0), ""
    return 3, 0, 0, version.name


def _api_version(version: dict[str, Any], spec: dict[str, Any]) -> ApiVersion:
    schema = as_json(mapping(version.get("schema") or spec.get("validation")).get("openAPIV3Schema"))
    if schema and spec["preserveUnknownFields"]:
        schema["x-kubernetes-preserve-unknown-fields"] = True
    return ApiVersion(
        name=str(version.get("name")),
        is_served=bool(version.get("served", True)),
        is_storage=bool(version.get("storage", "versions" not in spec)),
        is_deprecated=bool(version.get("deprecated")),
        deprecation_warning=text_of(version.get("deprecationWarning")) or "",
        subresources=as_json(version.get("subresources") or spec.get("subresources")),
        selectable_fields=tuple(
            str(mapping(each).get("jsonPath")) for each in sequence(version.get("selectableFields"))
        ),
        schema=schema,
    )


def _fields(schema: dict[str, Any], prefix: str) -> Iterator[Field]:
    for name, written in mapping(schema.get("properties")).items():
        if not prefix and name in _HEADER:
            continue
        path, inner = f"{prefix}{name}", mapping(written)
        field = field_of(path, inner, is_required=name in sequence(schema.get("required")))
        while deeper := mapping(inner.get("items")) or mapping(inner.get("additionalProperties")):
            path, inner = path if "items" in inner else f"{path}.*", deeper
        if embedded := embedded_type(inner):
            yield replace(field, type=field.type.removesuffix("object") + embedded[0], url=embedded[1])
        else:
            yield field
            yield from _fields(inner, f"{path}.")

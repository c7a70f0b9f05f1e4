"""Read the kinds that a file of CRDs defines."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.extensions.kubernetes.crd.embedded import embedded_type
from guidebook.extensions.kubernetes.reference.model import ApiVersion, Field, Reference
from guidebook.extensions.kubernetes.reference.schemas import as_json, field_of
from guidebook.support.data import compose_yaml, construct
from guidebook.support.text import slug
from guidebook.support.values import mapping, sequence, text_of

# Every kind has these.
_HEADER = ("apiVersion", "kind", "metadata")


def references_in(text: str) -> list[Reference]:
    references: list[Reference] = []
    for node in compose_yaml(text):
        document = mapping(construct(node))
        for crd in map(mapping, sequence(document.get("items")) or [document]):
            if crd.get("kind") == "CustomResourceDefinition":
                references += _references(mapping(crd.get("spec")), node.start_mark.line + 1)
    return references


def _references(spec: dict[str, Any], line: int) -> Iterator[Reference]:
    """Yield the kind in its stored API version, and again for each served one that has other fields."""
    kind, group = text_of(mapping(spec.get("names")).get("kind")), text_of(spec.get("group"))
    versions = list(map(mapping, sequence(spec.get("versions")) or [{"name": spec.get("version")}]))
    # A patch for Kustomize names no kind.
    if "names" not in spec:
        return
    if not kind or not slug(kind) or not group or "{{" in kind + group:
        raise TextError("it names no kind or no group", line)
    served = [each for each in versions if each.get("served", True)] or versions
    alike: dict[tuple[str, tuple[Field, ...]], list[str]] = {}
    for version in sorted(served, key=lambda each: not each.get("storage")):
        schema = mapping(mapping(version.get("schema") or spec.get("validation")).get("openAPIV3Schema"))
        key = (str(schema.get("description") or ""), tuple(_fields(schema, "")))
        alike.setdefault(key, []).append(str(version.get("name")))
    listed = ", ".join(
        f"{each.get('name')}{' (deprecated)' if each.get('deprecated') else ''}" for each in served
    )
    described = tuple(_api_version(each, spec) for each in versions)
    for number, ((description, fields), names) in enumerate(alike.items()):
        yield Reference(
            id=slug(f"{kind} {names[0]}" if number else kind),
            name=f"{kind} ({names[0]})" if number else kind,
            description=description,
            facts=(
                ("group", group),
                ("scope", str(spec.get("scope") or "Namespaced")),
                ("served as", listed),
                *([("fields of", ", ".join(names))] if len(alike) > 1 else []),
            ),
            fields=fields,
            api_versions=tuple(f"{group}/{name}" for name in names),
            group=group,
            kind=kind,
            scope=str(spec.get("scope") or "Namespaced"),
            versions=described,
        )


def _api_version(version: dict[str, Any], spec: dict[str, Any]) -> ApiVersion:
    return ApiVersion(
        name=str(version.get("name")),
        is_served=bool(version.get("served", True)),
        is_storage=bool(version.get("storage", "versions" not in spec)),
        is_deprecated=bool(version.get("deprecated")),
        deprecation_warning=text_of(version.get("deprecationWarning")) or "",
        schema=as_json(mapping(version.get("schema") or spec.get("validation")).get("openAPIV3Schema")),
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

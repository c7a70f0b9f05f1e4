"""Define `Contract`, which records what a kind or a chart accepts, for comparing versions."""

from typing import Any

from msgspec import Struct

from guidebook.extensions.kubernetes.reference.defaults import masked
from guidebook.extensions.kubernetes.reference.model import Dependency, Reference
from guidebook.extensions.kubernetes.reference.schema_changes import Schema, anything, without_annotations
from guidebook.support.text import digest
from guidebook.support.values import mapping


class Contract(Struct, frozen=True, kw_only=True, omit_defaults=True):
    source: str = ""
    # Whether the kind or chart is not really new, but was moved here. An earlier version defined it in a file
    # outside the source's `path`, so that version has no page for it.
    has_moved: bool = False
    # For a kind: its name with its API group, as in `Job.batch`, and its plural and scope. `schemas` has the
    # schema of each served API version that the page describes.
    kind: str = ""
    plural: str = ""
    scope: str = ""
    schemas: dict[str, Schema] = {}
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    selectable_fields: dict[str, tuple[str, ...]] = {}
    # For a kind: all of its API versions, served or not, and the one that is stored.
    listed_versions: tuple[str, ...] = ()
    stored_version: str = ""
    deprecated: tuple[str, ...] = ()
    subresources: dict[str, dict[str, Any]] = {}
    # The fields whose type is one of Kubernetes' own.
    embedded: tuple[str, ...] = ()
    # For a chart: its values.schema.json, and a digest of the path of each value that `@ignored` or `@skip`
    # keeps off the page.
    values_schema: Schema = {}
    hidden: tuple[str, ...] = ()
    # For a chart: digests of the defaults in values.yaml that differ from what the page shows, by path.
    # `refused` lists the values whose defaults fail the chart's own schema.
    defaults: dict[str, str] = {}
    refused: tuple[str, ...] = ()
    # For a chart: the maps that a template copies into a manifest as a whole.
    copied: tuple[str, ...] = ()
    # For a chart: the values that no template mentions, or that go to a subchart.
    unmentioned: tuple[str, ...] = ()
    dependencies: dict[str, Dependency] = {}
    kube_version: str = ""
    is_deprecated_chart: bool = False
    is_library: bool = False
    # For a chart: a digest of each value that a template reads, but that values.yaml does not list.
    unlisted: tuple[str, ...] = ()
    # For a chart: a digest of each key that templates read without its path, as in `$image.tag`, and the
    # values that are read only in that way.
    read_keys: tuple[str, ...] = ()
    read_by_key: tuple[str, ...] = ()


def contract_of(reference: Reference, source: str, *, has_moved: bool) -> Contract:
    shown = {each.rpartition("/")[2] for each in reference.api_versions}
    served = [each for each in reference.versions if each.is_served and each.name in shown]
    paths = {field.path for field in reference.fields}
    return Contract(
        source=source,
        has_moved=has_moved,
        kind=f"{reference.kind}.{reference.group}" if reference.kind else "",
        plural=reference.plural,
        scope=reference.scope,
        schemas={
            each.name: _with_header(without_annotations(each.schema or anything(is_crd=True)))
            for each in served
        },
        short_names=reference.short_names,
        categories=reference.categories,
        selectable_fields={each.name: each.selectable_fields for each in served if each.selectable_fields},
        listed_versions=tuple(each.name for each in reference.versions),
        stored_version=next((each.name for each in reference.versions if each.is_storage), ""),
        deprecated=tuple(each.name for each in served if each.is_deprecated),
        subresources={each.name: each.subresources for each in served if each.subresources},
        embedded=tuple(field.path for field in reference.fields if field.url),
        values_schema=without_annotations(reference.schema),
        hidden=tuple(map(hidden_key, reference.hidden_paths)),
        defaults={
            field.path: masked(field.path, field.real_default, paths)
            for field in reference.fields
            if field.real_default is not None and field.real_default != field.default
        },
        refused=reference.refused_paths,
        copied=tuple(each for each in reference.copied_paths if each in paths or not each),
        unmentioned=reference.unmentioned_paths,
        dependencies=reference.dependencies,
        kube_version=dict(reference.facts).get("kubeVersion", ""),
        is_library=reference.is_library,
        unlisted=tuple(map(hidden_key, reference.unlisted_paths)),
        read_keys=tuple(map(hidden_key, reference.read_keys)),
        read_by_key=reference.paths_read_by_key,
        is_deprecated_chart="deprecated" in dict(reference.facts),
    )


def hidden_key(path: str) -> str:
    return digest("hidden", path)[:12]


def _with_header(schema: Schema) -> Schema:
    """Add the fields that every kind has, whether or not its schema names them."""
    text: dict[str, Any] = {"type": "string"}
    properties = mapping(schema.get("properties"))
    metadata = mapping(properties.get("metadata"))
    names = {"name": text, "generateName": text} | mapping(metadata.get("properties"))
    header = {"metadata": metadata | {"type": "object", "properties": names}}
    return schema | {"type": "object", "properties": {"apiVersion": text, "kind": text} | properties | header}

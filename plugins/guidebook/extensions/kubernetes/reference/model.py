"""What a reference page describes: a kind of resource with its fields, or a chart with its values."""

from typing import Any

from msgspec import Struct


class Field(Struct, frozen=True, kw_only=True):
    # Such as `spec.tasks.name`. List items add no path segment.
    path: str
    type: str
    description: str = ""
    default: str = ""
    # For a chart: what values.yaml has, also where a comment or the schema states another default.
    real_default: str | None = None
    # Such as a chart's commented-out value. It may have several lines.
    example: str = ""
    is_required: bool = False
    is_deprecated: bool = False
    # Allowed values, limits and validation rules: a label and a text for each. A label is one or more
    # words, such as `each_item maximum`, which the page translates.
    rules: tuple[tuple[str, str], ...] = ()
    # The documentation of an embedded Kubernetes type, whose fields are not listed.
    url: str = ""
    # The release that added it, and the one that last changed its type or default.
    since: str = ""
    changed: str = ""

    @property
    def signature(self) -> tuple[str, str, bool]:
        """The properties that are compared between releases."""
        return self.type, self.default, self.is_required


class ApiVersion(Struct, frozen=True, kw_only=True):
    """One entry of a CRD's `versions`."""

    # Without the group, such as `v1beta1`.
    name: str
    is_served: bool = True
    is_storage: bool = False
    is_deprecated: bool = False
    deprecation_warning: str = ""
    subresources: dict[str, Any] = {}
    # Its whole `openAPIV3Schema`.
    schema: dict[str, Any] = {}


class Dependency(Struct, frozen=True, omit_defaults=True):
    """A subchart."""

    name: str
    version: str = ""
    # The values that switch it on.
    condition: str = ""
    tags: str = ""


class Reference(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    description: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    fields: tuple[Field, ...] = ()
    # For a kind: the rules for the whole manifest, in the form of `Field.rules`.
    rules: tuple[tuple[str, str], ...] = ()
    # For a kind: the values of `apiVersion` that have these fields. A chart has none.
    api_versions: tuple[str, ...] = ()
    group: str = ""
    kind: str = ""
    plural: str = ""
    scope: str = ""
    # For a kind: all of its CRD's versions, also those that are not served or have a page of their own.
    versions: tuple[ApiVersion, ...] = ()
    # For a chart: its `values.schema.json`, with local `$ref`s resolved.
    schema: dict[str, Any] = {}
    # For a chart: the paths below which any value may be set.
    open_paths: tuple[str, ...] = ()
    # For a chart: the values that a template copies into a manifest as a whole.
    copied_paths: tuple[str, ...] = ()
    # For a chart: the values that it has, and that no page may name.
    hidden_paths: tuple[str, ...] = ()
    # For a chart: the values whose defaults its schema refuses.
    refused_paths: tuple[str, ...] = ()
    # For a chart: its subcharts, by the key of their values.
    dependencies: dict[str, Dependency] = {}
    since: str = ""
    # The versions that follow releases which the site leaves out. What is new in them may be older.
    after_gaps: tuple[str, ...] = ()

    @property
    def signatures(self) -> dict[str, tuple[str, str, bool]]:
        return {field.path: field.signature for field in self.fields}

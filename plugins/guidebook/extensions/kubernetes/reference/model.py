"""What a reference page describes: a kind of resource with its fields, or a chart with its values."""

from typing import Any

from msgspec import Struct


class Field(Struct, frozen=True, kw_only=True):
    # The field's dotted path, such as `spec.tasks.name`. List items add no path segment.
    path: str
    type: str
    description: str = ""
    default: str = ""
    # For a chart: the actual default in values.yaml, even if a comment or the schema states another.
    real_default: str | None = None
    # For a chart: whether `default` comes only from values.schema.json, whose defaults Helm does not apply.
    is_default_unused: bool = False
    # An example value, such as one that is commented out in values.yaml. It may span several lines.
    example: str = ""
    is_required: bool = False
    is_deprecated: bool = False
    # Allowed values, limits and validation rules, as (label, text) pairs. A label consists of one or more
    # translation keys, such as `each_item maximum`.
    rules: tuple[tuple[str, str], ...] = ()
    # If the field has a built-in Kubernetes type such as `PodSpec`, the URL of that type's documentation. The
    # page links there instead of listing the nested fields.
    url: str = ""
    # The release that added the field, and the release that last changed its type, default or rules.
    since: str = ""
    changed: str = ""

    @property
    def signature(self) -> tuple[str, str, bool]:
        """The properties that are compared between releases."""
        return self.type, self.default, self.is_required


class ApiVersion(Struct, frozen=True, kw_only=True):
    """One entry of a CRD's `versions`."""

    # The version's name without the API group, such as `v1beta1`.
    name: str
    is_served: bool = True
    is_storage: bool = False
    is_deprecated: bool = False
    deprecation_warning: str = ""
    subresources: dict[str, Any] = {}
    # The fields by which `kubectl --field-selector` can select.
    selectable_fields: tuple[str, ...] = ()
    # The version's whole `openAPIV3Schema`.
    schema: dict[str, Any] = {}


class Dependency(Struct, frozen=True, omit_defaults=True):
    """A subchart."""

    name: str
    version: str = ""
    # The paths of the values that enable the subchart.
    condition: str = ""
    tags: str = ""
    repository: str = ""
    # The entries of `import-values`.
    imports: str = ""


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
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    scope: str = ""
    # For a kind: all of its CRD's versions, including those that are not served or have their own page.
    versions: tuple[ApiVersion, ...] = ()
    # For a chart: its `values.schema.json`, with local `$ref`s resolved.
    schema: dict[str, Any] = {}
    # For a chart: the paths below which any value may be set.
    open_paths: tuple[str, ...] = ()
    # For a chart: the values that a template copies into a manifest as a whole.
    copied_paths: tuple[str, ...] = ()
    # For a chart: the values that no template uses by name. A template may still use one by copying the whole
    # map that contains it.
    unmentioned_paths: tuple[str, ...] = ()
    # For a chart: the values that a template reads, but that values.yaml does not list.
    unlisted_paths: tuple[str, ...] = ()
    # For a chart: the keys that templates read from a variable instead of from `.Values`, such as `tag` in
    # `$image.tag`.
    read_keys: tuple[str, ...] = ()
    # For a chart: the paths of the values that no template names in full, but whose last key is in
    # `read_keys`.
    paths_read_by_key: tuple[str, ...] = ()
    # For a chart: whether it has `type: library`, and so cannot be installed.
    is_library: bool = False
    # For a chart: the values that `@ignored` or `@skip` hides. No page may mention them.
    hidden_paths: tuple[str, ...] = ()
    # For a chart: the values whose defaults fail the chart's own schema.
    refused_paths: tuple[str, ...] = ()
    # For a chart: its subcharts, keyed by the name under which values.yaml configures each.
    dependencies: dict[str, Dependency] = {}
    since: str = ""
    # The versions whose preceding release is not on the site. A field that first appears in such a version
    # may really have been added earlier.
    after_gaps: tuple[str, ...] = ()

    @property
    def signatures(self) -> dict[str, tuple[str, str, bool]]:
        return {field.path: field.signature for field in self.fields}

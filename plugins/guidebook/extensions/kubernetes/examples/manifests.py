"""Find manifests that the cluster would reject, or would not schedule as intended."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import yaml
from msgspec import Struct

from guidebook.extensions.kubernetes.examples.schemas import (
    Kinds,
    Schema,
    compile_schema,
    core_kind,
    kind_key,
)
from guidebook.findings import Problem
from guidebook.support.data import node_at
from guidebook.support.text import did_you_mean
from guidebook.support.values import mapping, sequence

Path = tuple[str | int, ...]

_PLACEHOLDER = re.compile(r"<[^<\n]*>|\$[{(\w]|\{[^{\n]*\}|^x{2,}$", re.I)
# More placeholders, such as `your-name` or `CHANGEME`. A string that has one is not reported for breaking its
# field's pattern or length limits.
_TEXT_PLACEHOLDER = re.compile(
    r"\.\.\.|…|\*\*\*|^\[.*\]$|^[A-Z]+(_[A-Z0-9]+)+$|(?i:xxx|^your[-_ ]|change.?me|^todo$)"
)
_TYPE_NAMES = (
    ("array", "a list"),
    ("object", "a mapping"),
    ("string", "text"),
    ("integer", "a whole number"),
    ("number", "a number"),
    ("boolean", "true or false"),
)
_TEXT_RULES = (
    ("pattern", "match {}"),
    ("minLength", "have at least {} characters"),
    ("maxLength", "have at most {} characters"),
)
_ELLIPSIS_COMMENT = re.compile(r"# ?[(\[]?(\.\.\.|…)")
_MAIN_PARTS = ("spec", "template", "jobTemplate", "containers")
_TEMPLATE = ("spec", "template", "spec")
# The path to the pod spec in each built-in kind, for checking `schedulerName`. Custom kinds are left out,
# since an operator may set the scheduler when it creates their pods.
_POD_SPECS = (
    ("v1 pod", ("spec",)),
    *((f"apps/v1 {kind}", _TEMPLATE) for kind in ("deployment", "statefulset", "daemonset", "replicaset")),
    ("batch/v1 job", _TEMPLATE),
    ("batch/v1 cronjob", ("spec", "jobTemplate", *_TEMPLATE)),
)


class SchemaFault(Struct, frozen=True):
    path: Path
    subject: str
    message: str
    hint: str = ""


class Validators:
    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._compiled: dict[str, Any] = {}

    def faults(self, manifest: dict[str, Any], *, has_ellipsis: bool) -> Iterator[SchemaFault]:
        """Yield the ways in which a manifest violates its schema. Yield nothing if its kind is unknown."""
        key = kind_key(manifest.get("apiVersion"), manifest.get("kind"))
        if not (known := self._kinds.get(key) or core_kind(key)):
            return
        kind, schema = known
        if kind != manifest["kind"]:
            message = f'there is no kind "{manifest["kind"]}"'
            yield SchemaFault(("kind",), str(manifest["kind"]), message, f'; did you mean "{kind}"?')
        if key not in self._compiled:
            self._compiled[key] = compile_schema(schema)
        if not self._compiled[key]:
            return
        errors = list(self._compiled[key].iter_errors(_as_json(manifest)))
        missing = [error.kind.property for error in errors if error.schema_path[-1] == "required"]
        lacking = Counter(tuple(each.instance_path) for each in errors if each.schema_path[-1] == "required")
        # Missing required fields are not reported for an excerpt. One field missing from `spec` is probably a
        # mistake, but several suggest an excerpt.
        is_excerpt = has_ellipsis or lacking["spec",] > 1 or _is_excerpt(manifest, missing)
        for error in errors:
            if not (is_excerpt and error.schema_path[-1] == "required"):
                yield from _explained(error, schema, kind)


def schema_problems(
    manifest: dict[str, Any], text: str, validators: Validators, line_of: Callable[[Path], int]
) -> Iterator[Problem]:
    # An example that ends in a key without a value is an excerpt.
    has_ellipsis = bool(_ELLIPSIS_COMMENT.search(text)) or text.rstrip().endswith(":")
    for fault in validators.faults(manifest, has_ellipsis=has_ellipsis):
        yield Problem("example-schema", fault.message, line_of(fault.path), fault.hint, subject=fault.subject)


def scheduler_problems(
    manifest: dict[str, Any], schedulers: Mapping[str, str], line_of: Callable[[Path], int]
) -> Iterator[Problem]:
    pod = _pod_spec(manifest)
    requested = [
        str(name)
        for each in _containers(pod)
        for part in mapping(each.get("resources")).values()
        for name in mapping(part)
    ]
    for prefix, scheduler in schedulers.items():
        resource = next((name for name in requested if name.startswith(prefix.removesuffix("*"))), None)
        named = pod.get("schedulerName")
        if resource and named != scheduler and not _PLACEHOLDER.search(str(named)):
            message = f"this {manifest['kind']} requests {resource} without `schedulerName: {scheduler}`"
            yield Problem("example-scheduler", message, line_of(("kind",)), subject=resource)


def line_finder(document: yaml.Node, first_line: int) -> Callable[[Path], int]:
    return lambda path: first_line + int(node_at(document, path).start_mark.line)


def _pod_spec(manifest: dict[str, Any]) -> dict[str, Any]:
    pod = manifest
    for step in dict(_POD_SPECS).get(kind_key(manifest.get("apiVersion"), manifest.get("kind")), ("none",)):
        pod = mapping(pod.get(step))
    return pod


def _containers(pod: dict[str, Any]) -> list[dict[str, Any]]:
    return [mapping(each) for key in ("containers", "initContainers") for each in sequence(pod.get(key))]


def _is_excerpt(manifest: dict[str, Any], missing: list[str]) -> bool:
    """Whether a manifest lacks so much that it must be a patch or an excerpt."""
    template = mapping(mapping(manifest.get("spec")).get("template"))
    return (
        any(name in _MAIN_PARTS for name in missing)
        or bool(re.search("<[^<]*>", str(mapping(manifest.get("metadata")).get("name"))))
        or any("image" not in each for each in _containers(_pod_spec(manifest)))
        or ("selector" in missing and not template.keys() >= {"metadata", "spec"})
    )


def _explained(error: Any, schema: Schema, kind: str) -> Iterator[SchemaFault]:
    path: Path = tuple(error.instance_path)
    name = f"{kind} {'.'.join(str(step) for step in path if isinstance(step, str))}".strip()
    keyword = error.schema_path[-1]
    if isinstance(error.instance, str) and _PLACEHOLDER.search(error.instance):
        return
    if keyword == "additionalProperties":
        yield from _unknown_fields(error.instance, _part(schema, error)["properties"], path, name)
    elif keyword == "type":
        wanted = " or ".join(words for each, words in _TYPE_NAMES if each in _part(schema, error)["type"])
        if not (isinstance(error.instance, dict) and all(value is None for value in error.instance.values())):
            yield SchemaFault(path, name, f"{name} must be {wanted}")
    elif keyword == "enum":
        choices = list(map(str, error.kind.options))
        hint = did_you_mean(str(error.instance), choices) or f"; it takes {_quoted(choices)}"
        yield SchemaFault(path, name, f'{name} cannot be "{error.instance}"', hint)
    elif keyword not in dict(_TEXT_RULES):
        yield SchemaFault(path, name, f"{name}: {error.message[:200]}")
    elif not _TEXT_PLACEHOLDER.search(error.instance):
        rule = dict(_TEXT_RULES)[keyword].format(_part(schema, error)[keyword])
        yield SchemaFault(path, name, f'{name} cannot be "{error.instance[:60]}"', f"; it must {rule}"[:200])


def _part(schema: Schema, error: Any) -> Schema:
    """Return the part of the schema that a validation error refers to."""
    for step in error.schema_path[:-1]:
        schema = schema[step]
    return schema


def _unknown_fields(given: Schema, fields: dict[str, Schema], path: Path, name: str) -> Iterator[SchemaFault]:
    unknown = [field for field in given if field not in fields]
    # If the schema allows only one field here and the example has only others, the author probably left out
    # that level of nesting. Report all the fields in one message.
    if len(fields) == 1 and len(unknown) == len(given) and not did_you_mean(unknown[0], fields):
        groups = [(unknown, f"; it belongs below {_quoted(list(fields))}")]
    else:
        groups = [([field], _field_hint(field, fields)) for field in unknown]
    for names, hint in groups:
        yield SchemaFault(
            (*path, names[0]), f"{name} {names[0]}", f"{name} has no field {_quoted(names)}", hint
        )


def _field_hint(field: str, fields: dict[str, Schema]) -> str:
    inner = ((name, each.get("items", each).get("properties", ())) for name, each in fields.items())
    parent = next((name for name, properties in inner if field in properties), None)
    return f'; it belongs below "{parent}"' if parent else did_you_mean(field, fields)


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _as_json(value: Any) -> Any:
    """Convert to JSON values, dropping nulls as the API server does."""
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | set):
        return [_as_json(item) for item in value]
    is_number = isinstance(value, int | float) and abs(value) < 1e18
    return value if value is None or is_number else str(value)

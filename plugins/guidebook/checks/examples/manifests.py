"""Manifests that the cluster would refuse, or would not schedule as their author thinks."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import yaml

from guidebook.checks.examples.schemas import Kinds, Schema, core_kind, kind_key
from guidebook.data import node_at
from guidebook.findings import Problem
from guidebook.formats.reading import mapping, sequence
from guidebook.text import did_you_mean

Path = tuple[str | int, ...]

_PLACEHOLDER = re.compile(r"<.*>|\$[{(\w]|\{.*\}|^x{2,}$", re.I)
_TYPE_NAMES = (
    ("array", "a list"),
    ("object", "a mapping"),
    ("string", "text"),
    ("integer", "a whole number"),
    ("number", "a number"),
    ("boolean", "true or false"),
)
_TEMPLATE = ("spec", "template", "spec")
# Only Kubernetes' own kinds: an operator may choose the scheduler for the pods that it makes.
_POD_SPECS = (
    ("v1 pod", ("spec",)),
    *((f"apps/v1 {kind}", _TEMPLATE) for kind in ("deployment", "statefulset", "daemonset", "replicaset")),
    ("batch/v1 job", _TEMPLATE),
    ("batch/v1 cronjob", ("spec", "jobTemplate", *_TEMPLATE)),
)


class Validators:
    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._compiled: dict[str, Any] = {}

    def faults(self, manifest: dict[str, Any]) -> Iterator[tuple[Path, str, str]]:
        """Each fault's path, message and hint. A kind with no schema at hand has none."""
        import jsonschema_rs

        key = kind_key(manifest.get("apiVersion"), manifest.get("kind"))
        if not (known := self._kinds.get(key) or core_kind(key)):
            return
        kind, schema = known
        if kind != manifest["kind"]:
            yield ("kind",), f'there is no kind "{manifest["kind"]}"', f'; did you mean "{kind}"?'
        try:
            if key not in self._compiled:
                self._compiled[key] = jsonschema_rs.Draft7Validator(schema)
        except ValueError:
            return
        for error in self._compiled[key].iter_errors(_as_json(manifest)):
            yield from _explained(error, schema, kind)


def schema_problems(
    manifest: dict[str, Any], validators: Validators, line_of: Callable[[Path], int]
) -> Iterator[Problem]:
    for path, message, hint in validators.faults(manifest):
        yield Problem("example-schema", message, line_of(path), hint)


def scheduler_problems(
    manifest: dict[str, Any], schedulers: Mapping[str, str], line_of: Callable[[Path], int]
) -> Iterator[Problem]:
    pod = manifest
    for step in dict(_POD_SPECS).get(kind_key(manifest.get("apiVersion"), manifest.get("kind")), ("none",)):
        pod = mapping(pod.get(step))
    containers = (
        mapping(each) for key in ("containers", "initContainers") for each in sequence(pod.get(key))
    )
    requested = [
        str(name)
        for each in containers
        for part in mapping(each.get("resources")).values()
        for name in mapping(part)
    ]
    for prefix, scheduler in schedulers.items():
        resource = next((name for name in requested if name.startswith(prefix.removesuffix("*"))), None)
        if (
            resource
            and pod.get("schedulerName") != scheduler
            and not _PLACEHOLDER.search(str(pod.get("schedulerName")))
        ):
            message = f"this {manifest['kind']} requests {resource} without `schedulerName: {scheduler}`"
            yield Problem("example-scheduler", message, line_of(("kind",)))


def line_finder(document: yaml.Node, first_line: int) -> Callable[[Path], int]:
    return lambda path: first_line + int(node_at(document, path).start_mark.line)


def _explained(error: Any, schema: Schema, kind: str) -> Iterator[tuple[Path, str, str]]:
    path: Path = tuple(error.instance_path)
    name = f"{kind} {'.'.join(str(step) for step in path if isinstance(step, str))}".strip()
    keyword = error.schema_path[-1]
    if isinstance(error.instance, str) and _PLACEHOLDER.search(error.instance):
        return
    if keyword == "additionalProperties":
        for step in error.schema_path[:-1]:
            schema = schema[step]
        fields = schema["properties"]
        unknown = [field for field in error.instance if field not in fields]
        # One fault when all of them lack the level that belongs between.
        if len(fields) == 1 and len(unknown) == len(error.instance) and not did_you_mean(unknown[0], fields):
            yield (
                (*path, unknown[0]),
                f"{name} has no field {_quoted(unknown)}",
                f"; it belongs below {_quoted(list(fields))}",
            )
            return
        yield from (
            ((*path, field), f'{name} has no field "{field}"', _field_hint(field, fields))
            for field in unknown
        )
    elif keyword == "type":
        wanted = " or ".join(
            words
            for each, words in _TYPE_NAMES
            if f'"{each}"' in error.message.rpartition(" is not of type")[2]
        )
        if not (isinstance(error.instance, dict) and all(value is None for value in error.instance.values())):
            yield path, f"{name} must be {wanted}", ""
    elif keyword == "enum":
        choices = list(map(str, error.kind.options))
        yield (
            path,
            f'{name} cannot be "{error.instance}"',
            did_you_mean(str(error.instance), choices) or f"; it takes {_quoted(choices)}",
        )
    else:
        yield path, f"{name}: {error.message[:200]}", ""


def _field_hint(field: str, fields: dict[str, Schema]) -> str:
    parent = next(
        (name for name, each in fields.items() if field in each.get("items", each).get("properties", ())),
        None,
    )
    return f'; it belongs below "{parent}"' if parent else did_you_mean(field, fields)


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _as_json(value: Any) -> Any:
    """Without nulls, which the API server drops too."""
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | set):
        return [_as_json(item) for item in value]
    is_number = isinstance(value, int | float) and abs(value) < 1e18
    return value if value is None or is_number else str(value)

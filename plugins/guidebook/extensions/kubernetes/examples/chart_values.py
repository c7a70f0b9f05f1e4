"""Check the values that examples set against the chart that they install."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile

import yaml
from rapidfuzz.distance import OSA

from guidebook.errors import TextError
from guidebook.extensions.kubernetes.go_yaml import Steps, entries_of, path_of
from guidebook.extensions.kubernetes.helm.arguments import commands_in
from guidebook.extensions.kubernetes.reference.model import Field, Reference
from guidebook.findings import Problem
from guidebook.reading.markdown.model import Example
from guidebook.support.data import compose_yaml
from guidebook.support.text import did_you_mean, line_at

_NAMES_ITS_FILE = re.compile(r"\s*#[^\n]*values[\w.-]{0,200}\.ya?ml")
# Matches a literal key. A key that contains a variable, a placeholder or an ellipsis is not checked.
_PLAIN_KEY = re.compile(r"[A-Za-z_](?:[\w/\[\]-]|\.(?!\.))*")
_STAND_IN = re.compile(r"[$<{…]|\.\.")
_SHORTEST_MISTYPED = 6
_NO_LISTS = ("object", "string", "integer", "number", "boolean")


def value_problems(example: Example, charts: Mapping[str, Reference]) -> Iterator[Problem]:
    """Report the values that an example sets, but that its chart does not have.

    This checks `--set` arguments, and YAML blocks that start with a comment such as `# values.yaml`.
    """
    text = example.text
    for command in commands_in(text) if "--set" in text else ():
        name = re.sub(r"-v?\d[\w.+-]{0,200}\.tgz$|[:@].*", "", command.chart.rstrip("/").rpartition("/")[2])
        for each in command.settings if name in charts else ():
            line, path = example.line + line_at(text, each.offset) - 1, path_of(each.steps)
            if each.has_value:
                yield from _faults(charts[name], each.steps, line) if _PLAIN_KEY.fullmatch(path) else ()
            elif len(command.settings) > 1 and re.search(r"\w", path) and not _STAND_IN.search(path):
                message = f'Helm reads "{path.strip()}" as a key without a value'
                hint = r"; write `\,` in quotes for a comma"
                yield Problem("example-values", message, line, hint, subject=path)
    if _NAMES_ITS_FILE.match(text):
        with suppress(TextError):
            leaves = [each for document in compose_yaml(text) for each in _leaves(document, (), example.line)]
            tops = {steps[0] for steps, _ in leaves} - {"global"}
            # No command names the chart, so identify it by the top-level keys.
            fitting = [each for each in charts.values() if _has_keys(each, tops)]
            fitting = fitting or [each for each in charts.values() if _has_keys(each, tops, typos=1)]
            for steps, line in leaves if len(fitting) == 1 else ():
                yield from _faults(fitting[0], steps, line)


def _has_keys(chart: Reference, keys: set[str | int], typos: int = 0) -> bool:
    """Whether the chart has all these top-level keys. `typos` is how many may be wrong by one letter."""
    known = {*(field.path for field in chart.fields), *chart.hidden_paths}
    unknown = [str(each) for each in keys - known]
    return len(unknown) <= typos and all(
        len(key) >= _SHORTEST_MISTYPED and any(OSA.distance(key, each) == 1 for each in known)
        for key in unknown
    )


def _leaves(node: yaml.Node, above: Steps, start: int) -> Iterator[tuple[Steps, int]]:
    for name, (key, value) in entries_of(node).items():
        yield from list(_leaves(value, (*above, name), start)) or [
            ((*above, name), start + key.start_mark.line)
        ]


def _faults(chart: Reference, steps: Steps, line: int) -> Iterator[Problem]:
    known = {field.path: field for field in chart.fields}
    # Check the path only up to its first list index, since a chart does not reliably describe list items.
    names = tuple(takewhile(lambda step: isinstance(step, str), steps))
    path = path_of(names)
    # The page escapes the dots of a key that would otherwise look like a nested one.
    escaped = path_of(tuple(str(each).replace(".", "\\.") for each in names))
    if escaped != path and any(f"{escaped}.".startswith(f"{each}.") for each in known if "\\." in each):
        return
    # Report a list index on a value that is not a list. Make an exception if the value's default is `{}` or
    # `""`, since charts also use those defaults for values that accept a list.
    if (
        names != steps
        and path in known
        and known[path].type in _NO_LISTS
        and known[path].default not in ("{}", '""')
    ):
        yield Problem(
            "example-values", f'the value "{path}" of the chart {chart.name} is no list', line, subject=path
        )
    elif path not in known and (scalar := _scalar_around(names, known)):
        yield Problem(
            "example-values", f'the value "{scalar}" of the chart {chart.name} is no map', line, subject=path
        )
    elif path not in known and not any(f"{path}.".startswith(f"{each}.") for each in chart.open_paths):
        message = f'the chart {chart.name} has no value "{path}"'
        yield Problem("example-values", message, line, did_you_mean(path, known), subject=path)


def _scalar_around(names: Steps, known: Mapping[str, Field]) -> str:
    """Return the path of an ancestor that cannot have children because it is a scalar, or "" if none is.

    For example, return `replicas` for `replicas.max` if the chart has `replicas: 1`.
    """
    for field in filter(None, (known.get(path_of(names[:end])) for end in range(1, len(names)))):
        default = field.real_default or "null"
        takes_a_map = re.search("object|map|dict", field.type)
        if default not in ("null", '""') and not default.startswith(("{", "[")) and not takes_a_map:
            return field.path
    return ""

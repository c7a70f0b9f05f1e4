"""Check the values that examples set against the chart that they install."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

import yaml

from guidebook.errors import TextError
from guidebook.extensions.kubernetes.reference.model import Reference
from guidebook.findings import Problem
from guidebook.reading.markdown.model import Example
from guidebook.support.data import compose_yaml
from guidebook.support.text import did_you_mean, line_at

_COMMAND = re.compile(r"\bhelm +(?:install|upgrade|template) (?:\\[ \t]*\n|[^\n;|&])*+")
_SET = re.compile(r"""--set(?:-string|-file|-json|-literal)?[= ]+((?:"[^"\n]*"|'[^'\n]*'|[^\s"'])++)""")
_KEY = re.compile(r"(?:^|(?<!\\),)([A-Za-z](?:\\+\.|[\w./\[\]-])*+)=")
_NAMES_ITS_FILE = re.compile(r"\s*#[^\n]*values[\w.-]{0,200}\.ya?ml")


def value_problems(example: Example, charts: Mapping[str, Reference]) -> Iterator[Problem]:
    """Report values that a chart lacks, in `--set` and in YAML whose first comment names a values file."""
    text = example.text
    for command in _COMMAND.finditer(text):
        if chart := _chart_of(command[0], charts):
            for option in _SET.finditer(command[0]):
                line = example.line + line_at(text, command.start() + option.start()) - 1
                keys = _KEY.findall(re.sub(r"""["']|\{[^{}]*\}""", "", option[1]))
                yield from _unknown(chart, ((re.sub(r"\[\d*\]|\\", "", key), line) for key in keys))
    if _NAMES_ITS_FILE.match(text):
        with suppress(TextError):
            paths = [each for document in compose_yaml(text) for each in _paths(document, "", example.line)]
            tops = {path.partition(".")[0] for path, _ in paths} - {"global"}
            # Without a command, only the keys show which chart the values belong to.
            fitting = [each for each in charts.values() if tops <= {field.path for field in each.fields}]
            yield from _unknown(fitting[0], paths) if len(fitting) == 1 else ()


def _chart_of(command: str, charts: Mapping[str, Reference]) -> Reference | None:
    """Return the chart that a command installs, which is its last argument that is no option."""
    without_options = re.sub(
        r"\s(?:--(?:install|wait|atomic|debug|devel|create-namespace|dry-run|re\w+-values)|-i)(?=\s|$)"
        r"|\s-[\w-]+(?:[= ]+[^\s-]\S*)?|\\|\s#.*",
        " ",
        _SET.sub("", command),
    )
    name = without_options.split()[-1].rstrip("/").rpartition("/")[2]
    return charts.get(re.sub(r"-v?\d[\w.+-]{0,200}\.tgz$", "", name))


def _paths(node: yaml.Node, prefix: str, start: int) -> Iterator[tuple[str, int]]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        inner = list(_paths(value, f"{prefix}{key.value}.", start))
        yield from inner or [(f"{prefix}{key.value}", start + key.start_mark.line)]


def _unknown(chart: Reference, paths: Iterable[tuple[str, int]]) -> Iterator[Problem]:
    known = {field.path for field in chart.fields}
    for path, line in paths:
        if path not in known and not any(f"{path}.".startswith(f"{each}.") for each in chart.open_paths):
            message = f'the chart {chart.name} has no value "{path}"'
            yield Problem("example-values", message, line, did_you_mean(path, known), subject=path)

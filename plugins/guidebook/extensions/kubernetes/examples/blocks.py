"""Run the Kubernetes checks on one code block."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import yaml

from guidebook.config.options import Options
from guidebook.extensions.kubernetes.examples import syntax, too_new
from guidebook.extensions.kubernetes.examples.manifests import (
    Path,
    line_finder,
    scheduler_problems,
    schema_problems,
)
from guidebook.extensions.kubernetes.examples.snippets import Snippet, snippets_in
from guidebook.extensions.kubernetes.examples.versions import Later, Schemas
from guidebook.extensions.kubernetes.go_yaml import data_of
from guidebook.findings import Problem
from guidebook.reading.markdown.model import Example
from guidebook.support.values import mapping

_SHELLS = ("sh", "bash", "zsh", "shell", "shellscript", "console", "shell-session")
_QUOTED_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|(?:^|\s)#.*""")
_PLACEHOLDER = re.compile(r"(?<!<)<[A-Za-z][\w .:/|-]{0,80}>")


def example_problems(example: Example, own: Schemas, later: Later, options: Options) -> list[Problem]:
    problems = [*_placeholders(example), *too_new.kind_problems(example, own, later)]
    for stream in snippets_in(example):
        documents = [(snippet, node) for snippet in stream if (node := syntax.parse(snippet, problems))]
        for snippet, document in documents:
            problems += _manifest_problems(snippet, document, own, later, options)
    return [problem for problem in problems if problem.code not in example.exempt]


def _manifest_problems(
    snippet: Snippet, document: yaml.Node, own: Schemas, later: Later, options: Options
) -> list[Problem]:
    problems: list[Problem] = []
    if "kind" not in snippet.text:
        return problems
    manifest = mapping(data_of(document))
    if manifest.get("kind") == "ConfigMap":
        for name, embedded in syntax.embedded_snippets(document, snippet.line):
            syntax.parse(embedded, problems, f'"{name}"')
    # Output from the cluster is not meant to be applied, so its schema is not checked.
    is_output = "status" in manifest or {"uid", "resourceVersion"} & mapping(manifest.get("metadata")).keys()
    if "apiVersion" in manifest and "kind" in manifest and not is_output:
        line_of = line_finder(document, snippet.line)
        early = too_new.field_problems(manifest, own, later, line_of)
        problems += early.values()
        problems += schema_problems(_without(manifest, early), snippet.text, own.validators, line_of)
        problems += scheduler_problems(manifest, options.examples.schedulers, line_of)
    return problems


def _without(value: Any, paths: Collection[Path], at: Path = ()) -> Any:
    """Return the manifest without the fields at `paths`, so that they are not reported twice."""
    if paths and isinstance(value, dict):
        return {
            key: _without(each, paths, (*at, key)) for key, each in value.items() if (*at, key) not in paths
        }
    if paths and isinstance(value, list):
        return [_without(each, paths, (*at, number)) for number, each in enumerate(value)]
    return value


def _placeholders(example: Example) -> Iterator[Problem]:
    lines = example.text.split("\n") if example.language in _SHELLS and "<" in example.text else []
    # If the block has `$ ` prompts, check only the commands. The other lines are output.
    has_prompts = any(line.startswith("$ ") for line in lines)
    heredoc_end, continues = None, False
    for number, line in enumerate(lines, example.line):
        if heredoc_end:
            heredoc_end = None if line.strip() == heredoc_end else heredoc_end
        elif continues or not has_prompts or line.startswith("$ "):
            continues = line.endswith("\\")
            for found in _PLACEHOLDER.findall(_QUOTED_OR_COMMENT.sub("", line)):
                message = f"a shell reads {found} as a redirection"
                yield Problem("example-placeholder", message, number, "; use a variable", subject=found)
            heredoc_end = opening[1] if (opening := re.search(r"""<<-?\s*['"]?(\w+)""", line)) else None

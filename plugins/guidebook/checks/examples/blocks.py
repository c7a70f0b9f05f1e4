"""All checks of one page's code blocks."""

import re
from collections.abc import Iterator
from contextlib import suppress

import yaml
from msgspec.structs import replace

from guidebook.checks.examples import syntax
from guidebook.checks.examples.manifests import Validators, line_finder, scheduler_problems, schema_problems
from guidebook.checks.examples.snippets import Snippet, snippets_in
from guidebook.data import construct
from guidebook.diagrams.queues.notation import is_queue_manifest, read_tree
from guidebook.diagrams.queues.picture import describe
from guidebook.diagrams.queues.rules import bounds_faults
from guidebook.errors import TextError
from guidebook.findings import Problem
from guidebook.formats.reading import mapping
from guidebook.markdown.model import Example
from guidebook.options import Options

_SHELLS = ("sh", "bash", "zsh", "shell", "shellscript", "console", "shell-session")
_QUOTED_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|(?:^|\s)#.*""")
_PLACEHOLDER = re.compile(r"(?<!<)<[A-Za-z][\w .:/|-]{0,80}>")


def example_problems(example: Example, validators: Validators, options: Options) -> list[Problem]:
    problems = list(_placeholders(example))
    for stream in snippets_in(example):
        documents = [(snippet, node) for snippet in stream if (node := syntax.parse(snippet, problems))]
        for snippet, document in documents:
            problems += _manifest_problems(snippet, document, validators, options)
        problems += _queue_problems(documents, options.diagrams.max_queue_depth)
    return [
        replace(problem, include=example.include)
        for problem in problems
        if problem.code not in example.exempt
    ]


def _manifest_problems(
    snippet: Snippet, document: yaml.Node, validators: Validators, options: Options
) -> list[Problem]:
    problems: list[Problem] = []
    if "kind" not in snippet.text:
        return problems
    try:
        manifest = mapping(construct(document))
    except TextError:
        return problems
    if manifest.get("kind") == "ConfigMap":
        for name, embedded in syntax.embedded_snippets(document, snippet.line):
            syntax.parse(embedded, problems, f'"{name}"')
    # What the cluster printed is no manifest to apply.
    is_output = "status" in manifest or {"uid", "resourceVersion"} & mapping(manifest.get("metadata")).keys()
    if "apiVersion" in manifest and "kind" in manifest and not is_output:
        line_of = line_finder(document, snippet.line)
        problems += schema_problems(manifest, validators, line_of)
        problems += scheduler_problems(manifest, options.examples.schedulers, line_of)
    return problems


def _queue_problems(documents: list[tuple[Snippet, yaml.Node]], max_depth: int) -> Iterator[Problem]:
    queues = [(snippet, document) for snippet, document in documents if is_queue_manifest(document)]
    # A placeholder for a number, or two takes on one queue, leaves nothing sure to say.
    with suppress(TextError):
        tree = read_tree(document for _, document in queues)
        first_lines = dict(zip(tree.queues, (snippet.line for snippet, _ in queues), strict=True))
        for fault in bounds_faults(tree.queues, max_depth):
            line = first_lines[fault.queue] + tree.line_of(fault) - 1
            yield Problem("example-queue", describe(fault), line, subject=fault.queue)


def _placeholders(example: Example) -> Iterator[Problem]:
    lines = example.text.split("\n") if example.language in _SHELLS and "<" in example.text else []
    # Where commands have prompts, the other lines are output.
    has_prompts = any(line.startswith("$ ") for line in lines)
    heredoc_end, continues = None, False
    for number, line in enumerate(lines, example.line):
        if heredoc_end:
            heredoc_end = None if line.strip() == heredoc_end else heredoc_end
        elif continues or not has_prompts or line.startswith("$ "):
            continues = line.endswith("\\")
            for found in _PLACEHOLDER.findall(_QUOTED_OR_COMMENT.sub("", line)):
                yield Problem(
                    "example-placeholder",
                    f"a shell reads {found} as a redirection",
                    number,
                    "; use a variable",
                    subject=found,
                )
            heredoc_end = opening[1] if (opening := re.search(r"""<<-?\s*['"]?(\w+)""", line)) else None

"""Check the `Queue` manifests in code examples against Volcano's limits on resources and depth."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.errors import TextError
from guidebook.extensions.kubernetes.examples import syntax
from guidebook.extensions.kubernetes.examples.snippets import snippets_in
from guidebook.extensions.volcano.bounds import bounds_faults
from guidebook.extensions.volcano.notation import is_queue_manifest, read_tree
from guidebook.findings import Finding, Problem
from guidebook.reading.markdown.model import Example
from guidebook.render.articles import finding_of


def check_queues(book: Book) -> Iterator[Finding]:
    shown = [
        (page, example)
        for page in book.links
        for example in book.articles[page.guide].examples
        if "Queue" in example.text and "example-queue" not in example.exempt
    ]
    # Ignore an example's position, so that it is checked only once for all versions.
    depth = book.project.options.diagrams.max_queue_depth
    calls = [(Example(example.language, example.text, 0), depth) for _, example in shown]
    for (page, example), problems in zip(
        shown, book.project.cache.map(list[Problem], _problems, calls), strict=True
    ):
        for each in problems:
            placed = replace(each, line=each.line + example.line, include=example.include)
            yield finding_of(placed, page.guide, str(page.edition))


def _problems(example: Example, max_depth: int) -> list[Problem]:
    problems: list[Problem] = []
    for stream in snippets_in(example):
        documents = ((each.line, syntax.parse(each, [])) for each in stream)
        queues = [(line, node) for line, node in documents if node and is_queue_manifest(node)]
        # Skip examples that are not one tree, such as those with placeholders or a queue declared twice.
        with suppress(TextError):
            tree = read_tree(node for _, node in queues)
            first_lines = dict(zip(tree.queues, (line for line, _ in queues), strict=True))
            for fault in bounds_faults(tree.queues, max_depth):
                line = first_lines[fault.queue] + tree.line_of(fault) - 1
                problems.append(Problem("example-queue", fault.describe(), line, subject=fault.queue))
    return problems

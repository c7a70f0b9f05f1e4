"""The bounds of the queues that an example declares among its other manifests."""

from collections.abc import Iterator
from contextlib import suppress

import yaml

from guidebook.diagrams.queues.bounds import bounds_faults
from guidebook.diagrams.queues.notation import is_queue_manifest, read_tree
from guidebook.errors import TextError
from guidebook.findings import Problem


def manifest_problems(documents: list[tuple[int, yaml.Node]], max_depth: int) -> Iterator[Problem]:
    """Return the broken bounds among an example's queues. Each document comes with its first line number."""
    queues = [(line, document) for line, document in documents if is_queue_manifest(document)]
    # Skip examples that cannot be read as one tree, such as those with placeholders or a queue declared
    # twice.
    with suppress(TextError):
        tree = read_tree(document for _, document in queues)
        first_lines = dict(zip(tree.queues, (line for line, _ in queues), strict=True))
        for fault in bounds_faults(tree.queues, max_depth):
            line = first_lines[fault.queue] + tree.line_of(fault) - 1
            yield Problem("example-queue", fault.describe(), line, subject=fault.queue)

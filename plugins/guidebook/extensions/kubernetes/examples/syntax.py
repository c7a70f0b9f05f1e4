"""Find YAML that does not parse, or that does not mean what it seems to say."""

import re
from collections.abc import Iterator

import yaml

from guidebook.errors import TextError
from guidebook.extensions.kubernetes.examples.snippets import Snippet, is_checkable
from guidebook.findings import Mend, Problem, state_of
from guidebook.support.data import all_nodes, compose_yaml, repeated_keys

_TYPOGRAPHIC = re.compile(r"[“”‘’].*[“”‘’\"']|[\"'].*[“”‘’]|[“”‘’]+|“[^”]*")
# Matches a value in one pair of quotes that can safely be replaced with straight quotes.
_QUOTED = re.compile(r"""[“”"]([^“”"\\]*)[“”"]|[‘’']([^‘’']*)[‘’']""")
_EMBEDDED_NAME = re.compile(r".*\.(ya?ml|conf)|config")


def parse(snippet: Snippet, problems: list[Problem], what: str = "this YAML") -> yaml.Node | None:
    try:
        documents = compose_yaml(snippet.text)
    except TextError as error:
        lines = snippet.text.rstrip().split("\n")
        index = min(error.line, len(lines)) - 1
        message = f"{what} does not parse: {error.message}"
        problems.append(
            Problem("example-syntax", message, snippet.line + index, state=state_of(lines[index]))
        )
        return None
    for document in documents:
        for node, message in _faults(document):
            line, mend = snippet.line + node.start_mark.line, _straightened(node, snippet)
            problems.append(Problem("example-syntax", message, line, subject=node.value[:60], mend=mend))
    return documents[0] if documents else None


def embedded_snippets(document: yaml.Node, first_line: int) -> Iterator[tuple[str, Snippet]]:
    """Return the YAML files in a ConfigMap. A `.conf` counts only if it looks like YAML."""
    for key, data in document.value if isinstance(document, yaml.MappingNode) else ():
        for name, value in data.value if key.value == "data" and isinstance(data, yaml.MappingNode) else ():
            is_file = (
                isinstance(value, yaml.ScalarNode)
                and value.style == "|"
                and _EMBEDDED_NAME.fullmatch(str(name.value))
            )
            if is_file and is_checkable(value.value):
                yield name.value, Snippet(value.value, first_line + value.start_mark.line + 1)


def _straightened(node: yaml.Node, snippet: Snippet) -> Mend | None:
    """Return a fix that replaces a value's typographic quotes with straight ones, or None."""
    is_plain = isinstance(node, yaml.ScalarNode) and not node.style
    if not is_plain or not (found := _QUOTED.fullmatch(node.value)):
        return None
    line = "".join(snippet.text.split("\n")[node.start_mark.line : node.start_mark.line + 1])
    new = f"'{found[2]}'" if found[1] is None else f'"{found[1]}"'
    if node.value not in line:
        return Mend("", new)
    return Mend(node.value, new, (line.count(node.value, 0, node.start_mark.column),))


def _faults(document: yaml.Node) -> Iterator[tuple[yaml.Node, str]]:
    for node in all_nodes(document):
        for key in repeated_keys(node):
            yield key, f'the key "{key.value}" appears twice, and only one of its values counts'
        if isinstance(node, yaml.ScalarNode) and not node.style and _TYPOGRAPHIC.fullmatch(node.value):
            yield (
                node,
                f"{node.value[:60]} has typographic quotes, which stay in the value; use straight ones",
            )

"""Parse upstream's YAML, TOML and JSON. Size limits are enforced, and every error has a line number."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import tomli
import yaml

from guidebook import limits
from guidebook.errors import LimitError, TextError

_TOO_DEEP = f"the data is nested more than {limits.DATA_NESTING} levels deep"


_SURROGATE_PAIR = re.compile(r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")


class _Loader(yaml.CSafeLoader):
    """A YAML loader that turns custom tags, such as `!ENV` and `!!python/name:`, into None."""


_Loader.add_multi_constructor("", lambda loader, tag, node: None)
# Read `=` and invalid dates as text, as upstream's own tools do.
_Loader.add_constructor("tag:yaml.org,2002:value", lambda loader, node: str(node.value))
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: str(node.value))


def parser_for(path: str) -> Callable[[str], Any]:
    return {"toml": load_toml, "json": load_json}.get(path.lower().rpartition(".")[2], load_yaml)


def load_yaml(text: str) -> Any:
    documents = [document for document in compose_yaml(join_surrogates(text)) if document.value != ""]
    if len(documents) > 1:
        raise TextError("expected one YAML document", documents[1].start_mark.line + 1)
    return construct(documents[0]) if documents else None


def join_surrogates(text: str) -> str:
    r"""Replace each escaped surrogate pair, such as `\ud83d\udd27`, with the character that it encodes.

    JSON writes emoji this way, but the YAML parser rejects such pairs.
    """
    return _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)


class _ReusingLoader(yaml.composer.Composer, _Loader):
    """Lets a later anchor take over an earlier one's name. YAML allows that, but PyYAML refuses it."""

    def __init__(self, text: str) -> None:
        _Loader.__init__(self, text)
        yaml.composer.Composer.__init__(self)

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            self.anchors.pop(getattr(self.peek_event(), "anchor", ""), None)
        return super().compose_node(parent, index)


def compose_yaml(text: str) -> list[yaml.Node]:
    """Parse each YAML document into nodes. Nodes keep their line numbers and any duplicate keys."""
    with _yaml_faults():
        # Skip the check for a short text with no aliases and few brackets, since it cannot exceed the limits.
        if "*" in text or len(text) > 1200 or sum(map(text.count, ("[", "{", "- ", "? "))) > 25:
            _enforce_limits(text)
        anchors = re.findall(r"&[\w-]++", text)
        return list(yaml.compose_all(text, _Loader if len(set(anchors)) == len(anchors) else _ReusingLoader))


def construct(node: yaml.Node) -> Any:
    with _yaml_faults(node.start_mark.line + 1):
        return _Loader("").construct_document(node)


def node_at(node: yaml.Node, path: tuple[str | int, ...]) -> yaml.Node:
    """Follow a path of keys and indexes, and return the last node that exists along it.

    For a mapping entry, the result is the node of the key, not of the value.
    """
    found = node
    for step in path:
        if isinstance(node, yaml.MappingNode):
            pairs = [pair for pair in node.value if pair[0].value == str(step)]
            if not pairs:
                break
            found, node = pairs[-1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            found = node = node.value[step]
        else:
            break
    return found


def all_nodes(document: yaml.Node) -> Iterator[yaml.Node]:
    """Yield each node once, however many aliases refer to it."""
    pending, visited = [document], set()
    while pending:
        node = pending.pop()
        if id(node) not in visited:
            visited.add(id(node))
            yield node
            if isinstance(node, yaml.MappingNode):
                pending += (each for pair in node.value for each in pair)
            elif isinstance(node, yaml.SequenceNode):
                pending += node.value


def repeated_keys(node: yaml.Node) -> Iterator[yaml.Node]:
    seen = set()
    for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in seen:
                yield key
            seen.add(key.value)


def load_toml(text: str) -> dict[str, Any]:
    """Parse TOML 1.1, which site generators accept and the standard library does not."""
    try:
        return _shallow(tomli.loads(text))  # type: ignore[no-any-return]
    except ValueError as error:
        line = re.search(r" \(at line (\d+).*", str(error))
        cause = str(error).partition(" (at ")[0]
        raise TextError(f"it is not valid TOML ({cause})", int(line[1]) if line else 1) from None
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None


def load_json(text: str) -> Any:
    try:
        return _shallow(json.loads(text))
    except ValueError as error:
        raise TextError(
            f"it is not valid JSON ({getattr(error, 'msg', error)})", getattr(error, "lineno", 1)
        ) from None
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None


def _shallow(value: Any, depth: int = 0) -> Any:
    if depth > limits.DATA_NESTING:
        raise LimitError(_TOO_DEEP)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _shallow(item, depth + 1)
    return value


def _enforce_limits(text: str) -> None:
    """Check the size and depth that the data would have with aliases expanded, without building it."""
    anchored: dict[str, tuple[int, int]] = {}
    # For each open collection: its anchor, the count of values before it, and the depth reached in it.
    opened: list[list[Any]] = []
    values = 0
    for event in yaml.parse(text, _Loader):
        size, height = 1, 0
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value) // 100
            if event.anchor:
                anchored[event.anchor] = (size, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append([event.anchor, values, 0])
            # Until the collection ends, record its size as the limit. An alias to the collection from inside
            # it would expand for ever, and this makes such an alias fail the size check.
            anchored[event.anchor or ""] = (limits.DATA_VALUES, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, height = opened.pop()
            size, height = 0, height + 1
            anchored[anchor or ""] = (values - before, height)
        elif isinstance(event, yaml.AliasEvent):
            size, height = anchored.get(event.anchor or "", (1, 0))
        values += size
        if opened and height > opened[-1][2]:
            opened[-1][2] = height
        if len(opened) + height > limits.DATA_NESTING:
            raise LimitError(_TOO_DEEP, _line(event))
        if values > limits.DATA_VALUES:
            message = f"the YAML expands to more than {limits.DATA_VALUES:,} values"
            raise LimitError(message, _line(event))


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


@contextmanager
def _yaml_faults(line: int = 1) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        # For an unclosed quote or a key without a colon, the parser only fails some lines later. Report the
        # line on which the quote or key starts.
        left_open = any(words in (error.context or "") for words in ("simple key", "quoted scalar"))
        mark = error.context_mark if left_open else error.problem_mark
        raise TextError(error.problem or "bad YAML", mark.line + 1 if mark else line) from None
    except (yaml.YAMLError, ValueError, KeyError, IndexError) as error:
        # PyYAML raises built-in exceptions such as `ValueError` if a value does not fit its tag: `!!int x`.
        raise TextError(str(error).partition("\n")[0], line) from None

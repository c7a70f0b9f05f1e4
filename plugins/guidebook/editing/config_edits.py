"""Add options to a `mkdocs.yml`, and keep every byte that it has.

Loading and dumping the file would re-indent it. So the parser only says where the new lines go.
"""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

import yaml

from guidebook.errors import GuidebookError, TextError, reading
from guidebook.support.data import compose_yaml, load_yaml
from guidebook.support.text import decode
from guidebook.support.values import mapping
from guidebook.support.yaml_text import as_yaml

_PLUGIN = "guidebook"


def plugins_file(config_file: Path) -> Path:
    """Return the file that lists the plugins: this one, or one that it inherits from."""
    chain = [config_file]
    while True:
        with reading(chain[-1].name):
            settings = mapping(load_yaml(decode(chain[-1].read_bytes())))
        if "plugins" in settings:
            return chain[-1]
        parent = (chain[-1].parent / str(settings.get("INHERIT", ""))).resolve()
        if not parent.is_file() or parent in chain:
            return config_file
        chain.append(parent)


def has_plugin(file: Path) -> bool:
    return _options_of(load_yaml(decode(file.read_bytes()))) is not None


def with_options(file: Path, options: dict[str, Any]) -> bytes:
    """Return the file with these options of Guidebook, and with the plugin listed if it was not."""
    content = file.read_bytes()
    text = decode(content).rstrip("\n") + "\n"
    try:
        text = _with_plugin(text)
        for path, value in _missing(mapping(_options_of(load_yaml(text))), options):
            text = _inserted(text, path, value)
        is_right = not _missing(mapping(_options_of(load_yaml(text))), options)
    except (TextError, LookupError):
        is_right = False
    if not is_right:
        written = yaml.safe_dump(options, default_flow_style=True, allow_unicode=True, width=10_000).strip()
        raise GuidebookError(
            f"{file.name} cannot be edited safely; add this under `guidebook` by hand: {written}"
        )
    newline = "\r\n" if b"\r\n" in content else "\n"
    return BOM_UTF8 * content.startswith(BOM_UTF8) + text.replace("\n", newline).encode()


def _options_of(settings: Any) -> dict[str, Any] | None:
    plugins = mapping(settings).get("plugins")
    for each in plugins if isinstance(plugins, list) else [plugins]:
        if each == _PLUGIN or _PLUGIN in mapping(each):
            return mapping(mapping(each).get(_PLUGIN))
    return None


def _missing(given: dict[str, Any], wanted: dict[str, Any], path: tuple[str, ...] = ()) -> list[Any]:
    """Return the path and value of each outermost key that is wanted and not given."""
    found = []
    for key, value in wanted.items():
        if key not in given:
            found.append(((*path, key), value))
        elif isinstance(value, dict):
            found += _missing(mapping(given[key]), value, (*path, key))
    return found


def _with_plugin(text: str) -> str:
    root = compose_yaml(text)[0]
    if not (plugins := _child(root, "plugins")):
        # Without a list of plugins, MkDocs uses `search`.
        return f"{text}\nplugins:\n  - search\n  - {_PLUGIN}:\n"
    listed = plugins[1]
    if not isinstance(listed, yaml.SequenceNode):
        return text if _child(listed, _PLUGIN) else _added(text, plugins, _PLUGIN, None)
    if bare := next((each for each in listed.value if each.value == _PLUGIN), None):
        return _spliced(text, bare.end_mark.index, ": {}" if listed.flow_style else ":")
    if any(_child(each, _PLUGIN) for each in listed.value):
        return text
    if listed.flow_style:
        return _into_brackets(text, listed, f"{{{_PLUGIN}: {{}}}}")
    return _after_line(text, _end_of(listed), f"{' ' * listed.start_mark.column}- {_PLUGIN}:")


def _inserted(text: str, path: tuple[str, ...], value: Any) -> str:
    listed = {name.value: node for name, node in compose_yaml(text)[0].value}["plugins"]
    holders = listed.value if isinstance(listed, yaml.SequenceNode) else [listed]
    pair = next(filter(None, (_child(each, _PLUGIN) for each in holders)))
    for key in path[:-1]:
        pair = {name.value: (name, node) for name, node in pair[1].value}[key]
    return _added(text, pair, path[-1], value)


def _added(text: str, parent: tuple[Any, Any], key: str, value: Any) -> str:
    """Add a key to the mapping that is the value of `parent`, which may be empty."""
    name, node = parent
    is_mapping = isinstance(node, yaml.MappingNode)
    if is_mapping and node.flow_style:
        written = yaml.safe_dump(
            {key: value}, default_flow_style=True, allow_unicode=True, sort_keys=False, width=10_000
        )
        return _into_brackets(text, node, written.strip()[1:-1])
    margin = " " * (node.value[0][0].start_mark.column if is_mapping else name.start_mark.column + 2)
    block = f"{key}:" if value is None else as_yaml({key: value})
    return _after_line(text, _end_of(node), "\n".join(margin + line for line in block.split("\n")))


def _child(node: yaml.Node, key: str) -> tuple[Any, Any] | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((pair for pair in pairs if pair[0].value == key), None)


def _end_of(node: Any) -> int:
    """Return where a node's last value ends, before the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _after_line(text: str, offset: int, lines: str) -> str:
    return _spliced(text, text.index("\n", offset - 1), f"\n{lines}")


def _into_brackets(text: str, node: Any, item: str) -> str:
    last = node.value[-1] if node.value else None
    last = last[1] if isinstance(last, tuple) else last
    return (
        _spliced(text, last.end_mark.index, f", {item}")
        if last
        else _spliced(text, node.start_mark.index + 1, item)
    )


def _spliced(text: str, offset: int, new: str) -> str:
    return text[:offset] + new + text[offset:]

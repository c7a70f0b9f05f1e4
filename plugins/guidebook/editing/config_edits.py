"""Add options to a `mkdocs.yml` without reformatting the rest of the file.

Loading and dumping the file would re-indent it, so the YAML parser is used only to find where to insert the
new lines.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from guidebook.errors import PasteError
from guidebook.support.text import decode
from guidebook.support.values import mapping, merged
from guidebook.support.yaml_text import as_yaml

_PLUGIN = "guidebook"


class _ValueLoader(yaml.SafeLoader):
    """Loads a tag such as `!ENV` as its name and its text, so that two loaded files can be compared."""


_ValueLoader.add_multi_constructor("", lambda loader, tag, node: (tag, yaml.serialize(node)))


class _PositionLoader(yaml.SafeLoader):
    """Loads each YAML alias (`*name`) as a node with the alias's own position in the text.

    By default PyYAML returns the node of the anchor (`&name`), so an edit would be made in the wrong place.
    """

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()
        return yaml.ScalarNode("alias", f"*{alias.anchor}", alias.start_mark, alias.end_mark)


def has_plugin(file: Path) -> bool:
    return _PLUGIN in _settings(file, decode(file.read_bytes()))["plugins"]


def written_options(file: Path) -> dict[str, Any]:
    """Return the options of Guidebook that the file sets or inherits."""
    return mapping(_settings(file, decode(file.read_bytes()))["plugins"].get(_PLUGIN))


def with_options(file: Path, content: bytes, options: dict[str, Any]) -> bytes:
    """Return the file's content with these Guidebook options added. Add the plugin too if it is missing.

    The result must load as the old settings plus exactly these options. If anchors, merge keys or an
    inherited file prevent that, raise a `PasteError` with the lines for the user to paste.
    """
    text = decode(content).rstrip("\n") + "\n"
    with suppress(yaml.YAMLError, LookupError):
        old = _settings(file, text)
        text = _with_plugin(text, inherits_plugins=_inherited(file, text).get("plugins") is not None)
        for path, value in _differences(old["plugins"].get(_PLUGIN, {}), options):
            text = _with_value(text, ("plugins", _PLUGIN, *path), value)
        if _settings(file, text) == merged(old, {"plugins": {_PLUGIN: options}}):
            newline = "\r\n" if b"\r\n" in content else "\n"
            mark = BOM_UTF8 if content.startswith(BOM_UTF8) else b""
            return mark + text.replace("\n", newline).encode()
    raise PasteError(
        f"{file.name} is not edited, since it shares these settings through an anchor or INHERIT, "
        "or writes them in an unusual way. Nothing is changed. Add this to `plugins` by hand, and run "
        "`guidebook update`:",
        as_yaml({_PLUGIN: options}),
    )


def _settings(file: Path, text: str) -> dict[str, Any]:
    """Return the settings that MkDocs would load, with the plugins as a mapping from names to options."""
    settings = merged(_inherited(file, text), mapping(yaml.load(text, _ValueLoader)))
    # Without a list of plugins, MkDocs uses `search`.
    listed = ["search"] if settings.get("plugins") is None else settings["plugins"]
    plugins: dict[str, Any] = {}
    for each in listed if isinstance(listed, list) else [listed]:
        for name, options in each.items() if isinstance(each, dict) else [(each, None)]:
            # A plugin can be listed twice. Give the second entry its own key, so that it is not lost.
            plugins[f"{name} #{len(plugins)}" if name in plugins else name] = options or {}
    return settings | {"plugins": plugins}


def _inherited(file: Path, text: str) -> dict[str, Any]:
    name = mapping(yaml.load(text, _ValueLoader)).get("INHERIT")
    if not isinstance(name, str):
        # If `INHERIT` comes from `!ENV`, the parent file is unknown. Assume that it has a list of plugins, to
        # which this file cannot add, and return a placeholder for that list.
        return {"plugins": [f"those of {name}"]} if name else {}
    parent = file.parent / name
    text = decode(parent.read_bytes())
    return merged(_inherited(parent, text), mapping(yaml.load(text, _ValueLoader)))


def _differences(given: dict[str, Any], wanted: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield the path and wanted value of each outermost key whose current value differs."""
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(given.get(key), dict):
            yield from (((key, *path), each) for path, each in _differences(given[key], value))
        elif key not in given or given[key] != value:
            yield (key,), value


def _with_plugin(text: str, *, inherits_plugins: bool) -> str:
    """Return the text with a `guidebook:` entry under `plugins`, to which options can then be added."""
    if not (plugins := _child(yaml.compose(text, _PositionLoader), "plugins")):
        # If plugins are inherited, write `plugins` as a mapping. MkDocs merges a mapping with the inherited
        # plugins, whereas a list would replace them.
        listed = f"  {_PLUGIN}:" if inherits_plugins else f"  - search\n  - {_PLUGIN}:"
        return f"{text}\nplugins:\n{listed}\n"
    node = plugins[1]
    if not isinstance(node, yaml.SequenceNode):
        return text if _child(node, _PLUGIN) else _added(text, plugins, _PLUGIN, None)
    if bare := next((each for each in node.value if each.value == _PLUGIN), None):
        return _spliced(text, bare.end_mark.index, ": {}" if node.flow_style else ":")
    if _child(node, _PLUGIN):
        return text
    if node.flow_style:
        return _into_brackets(text, node, f"{{{_PLUGIN}: {{}}}}")
    return _after_line(text, _end_of(node), f"{' ' * node.start_mark.column}- {_PLUGIN}:")


def _with_value(text: str, path: tuple[str, ...], value: Any) -> str:
    """Set the value at a path of keys, creating any keys on that path that are missing."""
    name, node = None, yaml.compose(text, _PositionLoader)
    for depth, key in enumerate(path):
        if not (pair := _child(node, key)):
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            return _added(text, (name, node), key, value)
        name, node = pair
    assert name
    start, end = name.end_mark.index, max(_end_of(node), name.end_mark.index + 1)
    if " #" in text[start:end]:
        raise LookupError("a comment would be lost")
    written = _in_brackets([value])
    return f"{text[:start]}: {written}{text[end:]}"


def _added(text: str, parent: tuple[Any, Any], key: str, value: Any) -> str:
    """Add a key to a mapping, which may be empty. `parent` is that mapping's (key node, value node)."""
    name, node = parent
    is_mapping = isinstance(node, yaml.MappingNode)
    if is_mapping and node.flow_style:
        return _into_brackets(text, node, _in_brackets({key: value}))
    margin = " " * (node.value[0][0].start_mark.column if is_mapping else name.start_mark.column + 2)
    block = f"{key}:" if value is None else as_yaml({key: value})
    return _after_line(text, _end_of(node), "\n".join(margin + line for line in block.split("\n")))


def _in_brackets(collection: object) -> str:
    """Format a list or a mapping as one line of YAML, without its outer brackets."""
    written = yaml.safe_dump(
        collection, default_flow_style=True, allow_unicode=True, sort_keys=False, width=100_000
    )
    return written.strip()[1:-1]


def _child(node: Any, key: str) -> tuple[Any, Any] | None:
    """Return a key's node and its value's node, from a mapping or from a list of mappings."""
    holders = node.value if isinstance(node, yaml.SequenceNode) else [node]
    pairs = (pair for each in holders if isinstance(each, yaml.MappingNode) for pair in each.value)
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
    if last:
        return _spliced(text, last.end_mark.index, f", {item}")
    return _spliced(text, node.start_mark.index + 1, item)


def _spliced(text: str, offset: int, new: str) -> str:
    return text[:offset] + new + text[offset:]

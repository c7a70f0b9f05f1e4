"""Find mkdocs.yml, and find the line on which an option is set. MkDocs itself keeps no line numbers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import yaml

from guidebook.errors import GuidebookError, OptionError, TextError
from guidebook.findings import SITE, Origin
from guidebook.support.data import compose_yaml, node_at
from guidebook.support.text import decode

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")


def existing_config(folder: Path) -> Path | None:
    return next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), None)


def option_origin(config_file: Path, where: tuple[str | int, ...]) -> Origin:
    return Origin(SITE, config_file.name, _line(config_file, ("guidebook", *where)))


def origin_of_text(config_file: Path, *texts: str) -> Origin:
    """Return the first line of the config file that has one of these texts, trying them in order."""
    lines = config_file.read_bytes().split(b"\n") if config_file.exists() else []
    found = (number for text in texts for number, line in enumerate(lines, 1) if text.encode() in line)
    return Origin(SITE, config_file.name, next(found, 1))


@contextmanager
def options_in(config_file: Path) -> Iterator[None]:
    """Turn an `OptionError` into a `GuidebookError` that names the config file and the option's line."""
    try:
        yield
    except OptionError as error:
        origin = option_origin(config_file, error.where)
        raise GuidebookError(f"{origin.path}:{origin.line}: {error}") from None


def _line(config_file: Path, where: tuple[str | int, ...]) -> int:
    try:
        holders = _plugin_nodes(config_file.read_bytes())
    except (OSError, TextError, IndexError):
        return 1
    found = (node for holder in holders if (node := node_at(holder, where)) is not holder)
    return next((int(node.start_mark.line) + 1 for node in found), 1)


# Cached, since the line of each redirect is looked up separately, and a site can have hundreds.
@lru_cache(maxsize=1)
def _plugin_nodes(content: bytes) -> list[yaml.Node]:
    """Return the YAML nodes of the plugins. `plugins` is a list of mappings, or one mapping."""
    root = compose_yaml(decode(content))[0]
    listed = [value for key, value in root.value if key.value == "plugins"]
    return [
        node for each in listed for node in (each.value if isinstance(each, yaml.SequenceNode) else [each])
    ]

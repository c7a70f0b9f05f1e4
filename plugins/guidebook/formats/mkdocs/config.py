"""A MkDocs site's own configuration."""

import posixpath
from typing import Any

from msgspec import Struct

from guidebook import limits
from guidebook.config.config_file import CONFIG_NAMES
from guidebook.errors import GuidebookError
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.data import load_yaml
from guidebook.support.values import mapping, merged, sequence, text_of


class Site(Struct, frozen=True):
    root: str
    folder: str
    file: str = ""
    config: dict[str, Any] = {}

    def listed(self, key: str) -> dict[str, dict[str, Any]]:
        """Return the options of each entry in `plugins` or `markdown_extensions`, a list or a mapping."""
        return {
            str(name).removeprefix("markdown.extensions."): mapping(options)
            for each in sequence(self.config.get(key))
            for name, options in (each.items() if isinstance(each, dict) else [(each, None)])
        }


def locate(reader: Reader, path: str) -> Site:
    """Find and read `mkdocs.yml`. `path` names the site's root, or the folder of its pages."""
    for root in dict.fromkeys((path, join(path, "..") if path else "", "")):
        if file := reader.tree.first_file(join(root, name) for name in CONFIG_NAMES):
            config = _load(reader, file, [])
            folder = join(root, text_of(config.get("docs_dir")) or "docs")
            if path == folder or (path == root and reader.tree.is_folder(folder)):
                return Site(root, folder, file, config)
    return Site("", path)


def _load(reader: Reader, file: str, heirs: list[str]) -> dict[str, Any]:
    config = mapping(reader.settings(file, load_yaml))
    if not (written := text_of(config.get("INHERIT"))):
        return config
    parent = join(posixpath.dirname(file), written)
    if not reader.tree.is_file(parent) or len(heirs) > limits.SYMLINK_HOPS:
        line = reader.line_with(file, "INHERIT")
        raise GuidebookError(
            f'{reader.tree.source}:{file}:{line}: INHERIT names "{written}", which cannot be read, '
            "and can withhold pages"
        )
    return merged(_load(reader, parent, [*heirs, file]), config)

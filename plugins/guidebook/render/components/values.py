"""What a template is told about the page that it is used in."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from guidebook.errors import TextError
from guidebook.formats.model import Guide, localized
from guidebook.render.components.blocks import blocks
from guidebook.render.components.files import Files
from guidebook.sources.tree import Tree, join
from guidebook.support.data import parser_for
from guidebook.support.text import decode


def page_values(guide: Guide, words: Mapping[str, str], files: Files) -> dict[str, Any]:
    source = guide.source
    params = source.site.params.get(guide.language) or source.site.params.get("", {})
    return blocks(words) | {
        "page": {"id": guide.id, "path": guide.path, "title": guide.title or "", "params": guide.meta},
        "version": {
            "name": source.version,
            "label": localized(source.version_labels, guide.language) or source.version,
            "is_moving": source.is_development,
        },
        "language": guide.language,
        "params": params,
        "param": partial(_param, guide.meta, guide.meta.get("params"), params),
        "data": _DataFolder(source.tree, source.site.data_folder, files) if source.site.data_folder else {},
        "words": words,
    }


def _param(*holders_and_name: Any) -> Any:
    """Look up a dotted name in the page's parameters, and then in the site's, ignoring case."""
    *holders, name = holders_and_name
    for value in holders:
        for step in str(name).lower().split("."):
            items = value.items() if isinstance(value, dict) else ()
            value = next((item for key, item in items if str(key).lower() == step), None)
        if value is not None:
            return str(value).lower() if isinstance(value, bool) else value
    raise TextError(f'neither the page nor the site has the parameter "{name}"')


class _DataFolder:
    """`data.releases.latest` reads `releases.yaml` only when a template asks for it."""

    def __init__(self, tree: Tree, folder: str, files: Files) -> None:
        self._files = files
        self._tree = tree
        self._folder = folder

    def __getitem__(self, name: str) -> Any:
        path = join(self._folder, str(name))
        if file := self._tree.first_file(f"{path}.{suffix}" for suffix in ("yaml", "yml", "toml", "json")):
            return parser_for(file)(decode(self._tree.read(self._files.find(file, [""]))))
        if not self._tree.is_folder(path):
            raise KeyError(name)
        return _DataFolder(self._tree, path, self._files)

"""The values and functions that a template gets for its page."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from jinja2 import Undefined

from guidebook.errors import TextError
from guidebook.reading.model import Guide, localized
from guidebook.render.components.blocks import blocks
from guidebook.render.components.files import Files
from guidebook.sources.tree import Tree, join
from guidebook.support.data import parser_for
from guidebook.support.text import decode, slug


def page_values(guide: Guide, words: Mapping[str, str], files: Files) -> dict[str, Any]:
    source = guide.source
    params = source.site.params.get(guide.language) or source.site.params.get("", {})
    usual_ref = "HEAD" if source.is_development else source.version
    return blocks(words) | {
        "page": {
            "id": guide.id,
            "path": guide.path,
            "url": _upstream_url(guide),
            "title": guide.title or "",
            "params": guide.meta,
        },
        "version": {
            "name": source.version,
            "label": localized(source.version_labels, guide.language) or source.version,
            "is_moving": source.is_development,
        },
        "ref": source.tree.forge.ref if source.tree.forge else usual_ref,
        "language": guide.language,
        "params": params,
        "param": partial(_param, guide.meta, guide.meta.get("params"), params),
        "data": _DataFolder(source.tree, source.site.data_folder, files) if source.site.data_folder else {},
        "words": words,
        "field": _field,
        "text": _text,
        "entries": _entries,
        "printf": _printf,
        "from_root": _from_root,
        "slug": lambda value: slug(_text(value)),
    }


def _upstream_url(guide: Guide) -> str:
    """Return the page's address on its source's own site, without a language."""
    route = (guide.source.links.route or "{page}").replace("{version}", guide.source.version)
    address = join(
        route.replace("{page}", guide.route.slug) if guide.route.address is None else guide.route.address
    )
    return f"/{address}/" if address else "/"


def _field(value: Any, *keys: object) -> Any:
    """Return `value[key1][key2]...`, ignoring the case of the keys. Return None if a key is missing."""
    for key in keys:
        if isinstance(value, dict):
            value = next(
                (each for name, each in value.items() if str(name).lower() == str(key).lower()), None
            )
        else:
            try:
                value = value[key] if isinstance(value, list | _DataFolder) else None  # type: ignore[call-overload, index]
            except (LookupError, TypeError):
                return None
    return value


def _text(value: object) -> str:
    if value is None or isinstance(value, Undefined):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _entries(value: object) -> list[tuple[Any, Any]]:
    """Return (index, item) pairs for a list, or (key, value) pairs sorted by key for a mapping."""
    if isinstance(value, dict):
        return sorted(value.items(), key=lambda item: str(item[0]))
    return list(enumerate(value)) if isinstance(value, list) else []


def _printf(form: str, *values: object) -> str:
    rest = iter(values)

    def filled(verb: re.Match[str]) -> str:
        if verb[1] not in ("%", "s", "v", "d", "q"):
            raise TextError(f"printf has no {verb[0]}")
        return "%" if verb[1] == "%" else ('"{}"' if verb[1] == "q" else "{}").format(_text(next(rest, None)))

    return re.sub("%(.)", filled, form)


def _from_root(url: object) -> str:
    return _text(url) if "://" in _text(url) else f"/{_text(url).lstrip('/')}"


def _param(*holders_and_name: Any) -> Any:
    """Look up a dotted name in the page's parameters, and then in the site's, ignoring case."""
    *holders, name = holders_and_name
    for holder in holders:
        if (value := _field(holder, *str(name).split("."))) is not None:
            return str(value).lower() if isinstance(value, bool) else value
    raise TextError(f'neither the page nor the site has the parameter "{name}"')


class _DataFolder:
    """A folder of data files, read on demand. In a template, `data.releases.latest` reads `releases.yaml`."""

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

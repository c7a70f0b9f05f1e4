"""A Hugo site's configuration, gathered from all the files that it can be split into."""

from typing import Any

from msgspec import Struct

from guidebook.data import load_json, load_toml, load_yaml
from guidebook.formats.reader import Reader
from guidebook.sources.tree import Tree, below, enclosing_folders, is_below, join
from guidebook.values import is_true, mapping, sequence, text_of

_SUFFIXES = ("toml", "yaml", "yml", "json")
_ROOT_FILES = tuple(f"{name}.{suffix}" for name in ("hugo", "config") for suffix in _SUFFIXES)


class Site(Struct, frozen=True):
    root: str
    title: str | None
    url: str | None
    # Each language's content folder, the default language's first.
    content: dict[str, str]
    # The folder below those that holds the documentation.
    section: str
    language_in_subdir: bool
    keeps_case: bool
    # By language, then by name.
    menus: dict[str, dict[str, list[dict[str, Any]]]]


def find_root(tree: Tree, path: str) -> str | None:
    """The Hugo site that `path` is in."""

    def is_root(folder: str) -> bool:
        has_config = any(tree.locate(join(folder, name)) for name in ("config/_default", *_ROOT_FILES))
        return has_config and tree.is_folder(join(folder, "content"))

    return next(filter(is_root, enclosing_folders(path)), None)


def read_site(reader: Reader, path: str) -> Site:
    tree = reader.tree
    root = find_root(tree, path) or ""
    config = _gather(reader, root)
    default = (text_of(config.get("defaultcontentlanguage")) or "en").lower()
    languages: dict[str, dict[str, Any]] = {default: {}}
    languages |= {code: mapping(each) for code, each in mapping(config.get("languages")).items()}
    shared = join(root, text_of(config.get("contentdir")) or "content")
    if len(languages) == 1 and tree.is_folder(join(shared, default)):
        languages |= {
            code: {} for code, is_folder in tree.entries(shared).items() if is_folder and code != default
        }
    content = {}
    for code, each in languages.items():
        own = (
            join(root, each["contentdir"]) if isinstance(each.get("contentdir"), str) else join(shared, code)
        )
        content[code] = own if tree.is_folder(own) else shared
    if inside := next((home for home in content.values() if is_below(path, home)), None):
        section = below(path, inside)
    else:
        section = "docs" if tree.is_folder(join(content[default], "docs")) else ""
    url = text_of(config.get("baseurl")) or ""
    return Site(
        root=root,
        title=text_of(config.get("title") or languages[default].get("title")),
        url=url if url.startswith("http") else None,
        content=content,
        section=section,
        language_in_subdir=is_true(config.get("defaultcontentlanguageinsubdir")),
        keeps_case=is_true(config.get("disablepathtolower")),
        menus={code: _menus(config) | _menus(each) for code, each in languages.items()},
    )


def lowered(value: Any) -> Any:
    """Hugo reads keys without regard to case."""
    if isinstance(value, dict):
        return {str(key).lower(): lowered(item) for key, item in value.items()}
    return [lowered(item) for item in value] if isinstance(value, list) else value


def _gather(reader: Reader, root: str) -> dict[str, Any]:
    file = reader.tree.first_file(join(root, name) for name in _ROOT_FILES)
    config = _load(reader, file) if file else {}
    folder = join(root, "config/_default")
    for name in reader.tree.entries(folder):
        key, *language, suffix = name.lower().split(".") if "." in name else ("", "")
        if suffix not in _SUFFIXES or key not in ("hugo", "config", "languages", "menu", "menus"):
            continue
        target = config
        for step in ("languages", language[0]) if language else ():
            target[step] = mapping(target.get(step))
            target = target[step]
        loaded = _load(reader, join(folder, name))
        if key in ("hugo", "config"):
            target.update(loaded)
        else:
            target[key] = mapping(target.get(key)) | (mapping(loaded.get(key)) or loaded)
    return config


def _load(reader: Reader, path: str) -> dict[str, Any]:
    parse = {"toml": load_toml, "json": load_json}.get(path.lower().rpartition(".")[2], load_yaml)
    return mapping(lowered(reader.load(path, parse)))


def _menus(config: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    menus = mapping(config.get("menu")) | mapping(config.get("menus"))
    return {name: [mapping(entry) for entry in sequence(entries)] for name, entries in menus.items()}

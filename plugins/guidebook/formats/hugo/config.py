"""A Hugo site's configuration, gathered from all the files that it can be split into."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, below, enclosing_folders, is_below, join
from guidebook.support.data import parser_for
from guidebook.support.values import is_true, mapping, merged, sequence, text_of

_SUFFIXES = ("toml", "yaml", "yml", "json")
_ROOT_FILES = tuple(f"{name}.{suffix}" for name in ("hugo", "config") for suffix in _SUFFIXES)


class Mount(Struct, frozen=True):
    # Where the folder is mounted, relative to the site's root, such as `content/docs`.
    target: str
    folder: str
    language: str | None = None
    # Glob patterns for the files to mount. A pattern that starts with `! ` excludes files instead.
    files: tuple[str, ...] = ()


class Site(Struct, frozen=True):
    root: str
    file: str
    # For each language code: the site's settings with that language's overrides. The default language is
    # first.
    settings: dict[str, dict[str, Any]]
    # Each language's own content folder.
    content: dict[str, str]
    mounts: list[Mount]
    # The documentation's folder inside each content folder.
    section: str

    @property
    def config(self) -> dict[str, Any]:
        return next(iter(self.settings.values()))

    @property
    def has_docsy(self) -> bool:
        return "docsy" in str([self.config.get("theme"), self.config.get("module")]).lower()

    def menus(self, code: str) -> dict[str, list[dict[str, Any]]]:
        menus = mapping(self.settings[code].get("menus"))
        return {name: [mapping(entry) for entry in sequence(entries)] for name, entries in menus.items()}

    def content_mounts(self, code: str) -> list[Mount]:
        """Return the mounts that contain a language's pages. If two contain the same file, the first wins."""
        others = (
            mount
            for mount in self.mounts
            if is_below(mount.target, "content") and mount.language in (code, None)
        )
        own = [mount for mount in others if mount.language or self.content[code] == self.default_content]
        has_home = any((mount.target, mount.folder) == ("content", self.content[code]) for mount in own)
        return own if has_home else [Mount("content", self.content[code]), *own]

    @property
    def default_content(self) -> str:
        return next(iter(self.content.values()))


def find_root(tree: Tree, path: str) -> str | None:
    """Return the root of the Hugo site that contains `path`."""

    def is_root(folder: str) -> bool:
        has_config = any(tree.locate(join(folder, name)) for name in ("config/_default", *_ROOT_FILES))
        is_named = tree.first_file(join(folder, name) for name in _ROOT_FILES[: len(_SUFFIXES)])
        return has_config and bool(is_named or tree.is_folder(join(folder, "content")))

    return next(filter(is_root, enclosing_folders(path)), None)


def read_site(reader: Reader, path: str) -> Site:
    tree = reader.tree
    root = find_root(tree, path) or ""
    file, config = _gather(reader, root)
    mounts = _mounts(root, config)
    default = (text_of(config.get("defaultcontentlanguage")) or "en").lower()
    languages: dict[str, dict[str, Any]] = {default: {}}
    languages |= {code: mapping(each) for code, each in mapping(config.get("languages")).items()}
    homes = {mount.language: mount.folder for mount in reversed(mounts) if mount.target == "content"}
    shared = homes.get(None) or join(root, text_of(config.get("contentdir")) or "content")
    names_no_languages = len(languages) == 1 and not homes and "languages" not in config
    if names_no_languages and tree.is_folder(join(shared, default)):
        languages |= {
            code: {} for code, is_folder in tree.entries(shared).items() if is_folder and code != default
        }
    content = {}
    for code, each in languages.items():
        if named := text_of(each.get("contentdir")):
            own = join(root, named)
        else:
            own = join(shared, code) if tree.is_folder(join(shared, code)) else shared
        content[code] = homes.get(code) or own
    settings = {code: merged(_with_menus(config), _with_menus(each)) for code, each in languages.items()}
    site = Site(root, file, settings, content, mounts, "")
    if inside := next((home for home in content.values() if is_below(path, home)), None):
        return replace(site, section=below(path, inside))
    has_docs = tree.is_folder(join(content[default], "docs")) or any(
        is_below(mount.target, "content/docs") for mount in mounts
    )
    return replace(site, section="docs" if has_docs else "")


def enabled_languages(site: Site) -> list[str]:
    disabled = [str(code).lower() for code in sequence(site.config.get("disablelanguages"))]
    return [
        code
        for code, each in site.settings.items()
        if code not in disabled and not is_true(each.get("disabled"))
    ]


def lowered(value: Any) -> Any:
    """Lower-case all keys, since Hugo ignores their case."""
    if isinstance(value, dict):
        return {str(key).lower(): lowered(item) for key, item in value.items()}
    return [lowered(item) for item in value] if isinstance(value, list) else value


def _with_menus(config: dict[str, Any]) -> dict[str, Any]:
    """Merge `menu`, the older name of this setting, into `menus`."""
    return config | {"menus": mapping(config.get("menu")) | mapping(config.get("menus"))}


def _gather(reader: Reader, root: str) -> tuple[str, dict[str, Any]]:
    files = [file] if (file := reader.tree.first_file(join(root, name) for name in _ROOT_FILES)) else []
    config = mapping(_load(reader, files[0])) if files else {}
    for folder in (join(root, "config/_default"), join(root, "config/production")):
        for name in reader.tree.entries(folder):
            key, *language, suffix = name.lower().split(".") if "." in name else ("", "")
            if suffix not in _SUFFIXES:
                continue
            loaded = _load(reader, join(folder, name))
            if key in ("hugo", "config"):
                files.append(join(folder, name))
            else:
                loaded = {key: mapping(loaded).get(key) or loaded}
            config = merged(config, {"languages": {language[0]: loaded}} if language else mapping(loaded))
    return files[0] if files else join(root, "config/_default"), config


def _load(reader: Reader, path: str) -> Any:
    return lowered(reader.settings(path, parser_for(path)))


def _mounts(root: str, config: dict[str, Any]) -> list[Mount]:
    mounts = []
    for each in map(mapping, sequence(mapping(config.get("module")).get("mounts"))):
        matrix = mapping(mapping(each.get("sites")).get("matrix"))
        languages = sequence(each.get("lang") or matrix.get("languages"))
        patterns = [
            *(f"! {pattern}" for pattern in sequence(each.get("excludefiles"))),
            *map(str, sequence(each.get("files") or each.get("includefiles"))),
        ]
        if (source := text_of(each.get("source"))) and (target := text_of(each.get("target"))):
            mounts += [
                Mount(join(target), join(root, source), code and str(code).lower(), tuple(patterns))
                for code in languages or [None]
            ]
    return mounts

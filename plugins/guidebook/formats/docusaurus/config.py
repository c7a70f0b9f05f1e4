"""Where a Docusaurus site keeps things, from `docusaurus.config.*` or from its defaults."""

import posixpath
from typing import Any

from msgspec import Struct

from guidebook.formats.docusaurus.javascript import exported_value
from guidebook.formats.reader import Reader
from guidebook.sources.tree import Tree, enclosing_folders, join
from guidebook.values import mapping, sequence, text_of

_CODE_SUFFIXES = ("js", "ts", "mjs", "cjs", "mts", "json")
_PLUGIN = "docusaurus-plugin-content-docs"


class DocsPlugin(Struct, frozen=True):
    """One instance of the docs plugin. The main one has the id ""."""

    root: str
    id: str
    folder: str
    route: str
    sidebar_file: str | None
    last_version: str | None = None
    current_path: str | None = None

    def versioned(self, name: str) -> str:
        return join(self.root, f"{self.id}_{name}" if self.id else name)

    def translations(self, locale: str) -> str:
        return join(self.root, "i18n", locale, f"{_PLUGIN}-{self.id}" if self.id else _PLUGIN)


class Site(Struct, frozen=True):
    root: str
    title: str | None
    url: str | None
    locales: list[str]
    static: tuple[str, ...]
    plugins: list[DocsPlugin]


def find_root(tree: Tree, path: str) -> str | None:
    """The Docusaurus site that `path` is in."""
    markers = [f"{name}.{suffix}" for name in ("docusaurus.config", "sidebars") for suffix in _CODE_SUFFIXES]

    def is_root(folder: str) -> bool:
        locales = tree.entries(join(folder, "i18n"))
        folders = ["versioned_docs", *(f"i18n/{locale}/{_PLUGIN}" for locale in locales)]
        has_file = any(tree.is_file(join(folder, name)) for name in markers)
        return has_file or any(tree.is_folder(join(folder, name)) for name in folders)

    return next(filter(is_root, enclosing_folders(path)), None)


def read_site(reader: Reader, path: str) -> Site:
    tree = reader.tree
    root = find_root(tree, path) or ""
    file = tree.first_file(join(root, f"docusaurus.config.{suffix}") for suffix in _CODE_SUFFIXES)
    config = mapping(reader.load(file, exported_value)) if file else {}
    i18n = mapping(config.get("i18n"))
    folders = [name for name, is_folder in tree.entries(join(root, "i18n")).items() if is_folder]
    locales = _texts(i18n.get("locales")) or folders
    url = text_of(config.get("url"))
    return Site(
        root=root,
        title=text_of(config.get("title")),
        url=url and url.rstrip("/") + (text_of(config.get("baseUrl")) or "/"),
        locales=list(dict.fromkeys([text_of(i18n.get("defaultLocale")) or "en", *locales])),
        static=tuple(join(root, name) for name in _texts(config.get("staticDirectories")) or ["static"]),
        plugins=[_plugin(tree, root, each) for each in _declared(config) or _implied(tree, root, folders)],
    )


def plugin_for(tree: Tree, site: Site, path: str) -> DocsPlugin:
    if path == site.root and tree.is_folder(site.plugins[0].folder):
        return site.plugins[0]
    name = posixpath.basename(path)
    undeclared = {"id": name, "path": posixpath.relpath(path or ".", site.root or "."), "routeBasePath": name}
    return next((each for each in site.plugins if each.folder == path), None) or _plugin(
        tree, site.root, undeclared
    )


def _declared(config: dict[str, Any]) -> list[dict[str, Any]]:
    pairs = [
        each for key in ("presets", "plugins") for each in sequence(config.get(key)) if isinstance(each, list)
    ]
    found = []
    for name, options in (pair for pair in pairs if len(pair) == 2):
        if "content-docs" in str(name):
            found.append(mapping(options))
        elif "classic" in str(name) and mapping(options).get("docs") is not False:
            found.append(mapping(mapping(options).get("docs")))
    has_main = any(not options.get("id") for options in found)
    return (
        found if has_main or not found or "classic" not in sequence(config.get("presets")) else [{}, *found]
    )


def _implied(tree: Tree, root: str, locales: list[str]) -> list[dict[str, Any]]:
    """Without a configuration, further instances show by the folders of their translations."""
    names = {name for locale in locales for name in tree.entries(join(root, "i18n", locale))}
    ids = sorted(name.removeprefix(f"{_PLUGIN}-") for name in names if name.startswith(f"{_PLUGIN}-"))
    return [
        {},
        *({"id": id_, "path": id_, "routeBasePath": id_} for id_ in ids if tree.is_folder(join(root, id_))),
    ]


def _plugin(tree: Tree, root: str, options: dict[str, Any]) -> DocsPlugin:
    plugin_id = (text_of(options.get("id")) or "").removeprefix("default")
    names = [f"sidebars-{plugin_id}", f"sidebars{plugin_id.title()}"] if plugin_id else ["sidebars"]
    usual = [f"{name}.{suffix}" for name in names for suffix in _CODE_SUFFIXES]
    candidates = [] if options.get("sidebarPath") is False else _texts(options.get("sidebarPath")) + usual
    route = options.get("routeBasePath")
    current = mapping(mapping(options.get("versions")).get("current"))
    return DocsPlugin(
        root=root,
        id=plugin_id,
        folder=join(root, text_of(options.get("path")) or "docs"),
        route=join(route) if isinstance(route, str) else "docs",
        sidebar_file=tree.first_file(join(root, name) for name in candidates),
        last_version=text_of(options.get("lastVersion")),
        current_path=text_of(current.get("path")),
    )


def _texts(value: object) -> list[str]:
    return [item for item in sequence(value) if isinstance(item, str)]

"""Where a Docusaurus site keeps things, from `docusaurus.config.*` or from its defaults."""

import posixpath
from functools import lru_cache
from typing import Any

from msgspec import Struct

from guidebook.formats.docusaurus.javascript import exported_value, guessed
from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, enclosing_folders, join
from guidebook.support.languages import match_language
from guidebook.support.values import mapping, sequence, site_url_of, text_of

CODE_SUFFIXES = ("js", "ts", "mjs", "cjs", "mts", "json")
_PLUGIN = "docusaurus-plugin-content-docs"


# Cached, since the same configuration is parsed for each version, and again for the blog and the pages.
_exported_once = lru_cache(maxsize=4)(exported_value)


class DocsPlugin(Struct, frozen=True):
    """One instance of the docs plugin. The main one has the id ""."""

    root: str
    id: str
    folder: str
    route: str
    sidebar_file: str | None
    options: dict[str, Any]

    @property
    def parses_numbers(self) -> bool:
        return self.options.get("numberPrefixParser") is not False

    def settings_of(self, version: str) -> dict[str, Any]:
        return mapping(mapping(self.options.get("versions")).get(version or "current"))

    def versioned(self, name: str) -> str:
        return join(self.root, f"{self.id}_{name}" if self.id else name)

    @property
    def name(self) -> str:
        """Return the name of the plugin's folder in `i18n/LOCALE/`."""
        return f"{_PLUGIN}-{self.id}" if self.id else _PLUGIN


class Site(Struct, frozen=True):
    root: str
    file: str | None
    config: dict[str, Any]
    url: str | None
    locales: list[str]
    i18n_folder: str
    # The name of each locale's folder inside `i18n_folder`.
    locale_folders: dict[str, str]
    static: tuple[str, ...]
    plugins: list[DocsPlugin]


def find_root(tree: Tree, path: str) -> str | None:
    """Return the root of the Docusaurus site that contains `path`."""
    markers = [f"{name}.{suffix}" for name in ("docusaurus.config", "sidebars") for suffix in CODE_SUFFIXES]

    def is_root(folder: str) -> bool:
        locales = tree.entries(join(folder, "i18n"))
        folders = ["versioned_docs", *(f"i18n/{locale}/{_PLUGIN}" for locale in locales)]
        has_file = any(tree.is_file(join(folder, name)) for name in markers)
        return has_file or any(tree.is_folder(join(folder, name)) for name in folders)

    return next(filter(is_root, enclosing_folders(path)), None)


def read_site(reader: Reader, path: str) -> Site:
    tree = reader.tree
    root = find_root(tree, path) or ""
    file = tree.first_file(join(root, f"docusaurus.config.{suffix}") for suffix in CODE_SUFFIXES)
    versions = tree.text(join(root, "versions.json"))
    config = mapping(reader.settings(file, lambda text: _exported_once(text, versions))) if file else {}
    i18n = mapping(config.get("i18n"))
    i18n_folder = join(root, text_of(i18n.get("path")) or "i18n")
    folders = [name for name, is_folder in tree.entries(i18n_folder).items() if is_folder]
    locales = strings_in(i18n.get("locales")) or folders
    paths = {
        code: text_of(mapping(each).get("path")) for code, each in mapping(i18n.get("localeConfigs")).items()
    }
    url, base = text_of(guessed(config.get("url"))), text_of(guessed(config.get("baseUrl", "/")))
    return Site(
        root=root,
        file=file,
        config=config,
        url=site_url_of(url.rstrip("/") + base) if url and base else None,
        i18n_folder=i18n_folder,
        locale_folders={name: name for name in folders}
        | {code: path for code, path in paths.items() if path},
        locales=list(dict.fromkeys([text_of(i18n.get("defaultLocale")) or "en", *locales])),
        static=tuple(join(root, name) for name in strings_in(config.get("staticDirectories")) or ["static"]),
        plugins=[_plugin(tree, root, each) for each in _declared(config) or _implied(tree, root, folders)],
    )


def plugin_for(tree: Tree, site: Site, path: str) -> DocsPlugin:
    is_blog_only = (
        site.file
        and not plugin_options(site.config, "content-docs", "docs")
        and tree.is_folder(join(path, "blog"))
    )
    folders = (site.plugins[0].folder, site.plugins[0].versioned("versioned_docs"))
    if path == site.root and (any(map(tree.is_folder, folders)) or is_blog_only):
        return site.plugins[0]
    name = posixpath.basename(path)
    undeclared = {"id": name, "path": posixpath.relpath(path or ".", site.root or "."), "routeBasePath": name}
    return next((each for each in site.plugins if each.folder == path), None) or _plugin(
        tree, site.root, undeclared
    )


def plugin_options(config: dict[str, Any], plugin: str, preset_key: str = "") -> list[dict[str, Any]]:
    """Return the options of each instance of a plugin.

    The classic preset can configure an instance too. `preset_key` is the key that it uses, such as "docs".
    """
    pairs = [
        each for key in ("presets", "plugins") for each in sequence(config.get(key)) if isinstance(each, list)
    ]
    found = []
    for name, options in (pair for pair in pairs if len(pair) == 2):
        own = mapping(options).get(preset_key)
        # Other presets mostly wrap the classic one, and take the same options.
        is_preset = "classic" in str(name) or ("preset" in str(name) and isinstance(own, dict))
        if plugin in str(name):
            found.append(mapping(options))
        elif preset_key and is_preset and own is not False:
            found.append(mapping(own))
    return found


def pages_options(site: Site) -> dict[str, Any]:
    """Return the options of the plugin for standalone pages."""
    found = plugin_options(site.config, "content-pages", "pages")
    return next(filter(None, found), {})


def pages_folder(site: Site) -> str:
    return join(site.root, text_of(pages_options(site).get("path")) or "src/pages")


def translated_folders(site: Site, languages: tuple[str, ...], name: str) -> dict[str, str]:
    """Return the path `i18n/LOCALE/{name}` for each language that upstream translates into."""
    return {
        language: join(site.i18n_folder, site.locale_folders[locale], name)
        for language in languages[1:]
        if (locale := match_language(language, site.locale_folders))
    }


def _declared(config: dict[str, Any]) -> list[dict[str, Any]]:
    found = plugin_options(config, "content-docs", "docs")
    has_main = any(not options.get("id") for options in found)
    return (
        found if has_main or not found or "classic" not in sequence(config.get("presets")) else [{}, *found]
    )


def _implied(tree: Tree, root: str, locales: list[str]) -> list[dict[str, Any]]:
    """Guess further docs plugins from their translation folders, when there is no configuration."""
    names = {name for locale in locales for name in tree.entries(join(root, "i18n", locale))}
    ids = sorted(name.removeprefix(f"{_PLUGIN}-") for name in names if name.startswith(f"{_PLUGIN}-"))
    return [
        {},
        *({"id": id_, "path": id_, "routeBasePath": id_} for id_ in ids if tree.is_folder(join(root, id_))),
    ]


def _plugin(tree: Tree, root: str, options: dict[str, Any]) -> DocsPlugin:
    plugin_id = (text_of(options.get("id")) or "").removeprefix("default")
    names = [f"sidebars-{plugin_id}", f"sidebars{plugin_id.title()}"] if plugin_id else ["sidebars"]
    usual = [f"{name}.{suffix}" for name in names for suffix in CODE_SUFFIXES]
    candidates = [] if options.get("sidebarPath") is False else strings_in(options.get("sidebarPath")) + usual
    route = options.get("routeBasePath")
    return DocsPlugin(
        root=root,
        id=plugin_id,
        folder=join(root, text_of(options.get("path")) or "docs"),
        route=join(route) if isinstance(route, str) else "docs",
        sidebar_file=tree.first_file(join(root, name) for name in candidates),
        options=options,
    )


def strings_in(value: object) -> list[str]:
    return [item for item in sequence(value) if isinstance(item, str)]

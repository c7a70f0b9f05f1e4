"""Detect a Docusaurus site, and derive the Guidebook options that reproduce it."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from guidebook.formats.docusaurus.blog import blog_plugins
from guidebook.formats.docusaurus.config import (
    DocsPlugin,
    Site,
    find_root,
    pages_folder,
    plugin_for,
    read_site,
)
from guidebook.formats.docusaurus.documents import document_id
from guidebook.formats.docusaurus.identity import IdentityReader
from guidebook.formats.docusaurus.javascript import Computed, guessed
from guidebook.formats.docusaurus.reader import read
from guidebook.formats.docusaurus.releases import (
    computed_versions,
    held_versions,
    last_version,
    path_of_version,
)
from guidebook.reading.model import SIDEBAR_THEME, Detected, HeldVersions, Outline, plain_request
from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, below, is_below, join
from guidebook.stored.lock import DEVELOPMENT
from guidebook.support.file_names import is_markdown
from guidebook.support.text import slug
from guidebook.support.values import sequence, text_of

# The settings that `guidebook init` does not report as ignored. Each is supported, reported by other
# code, or relevant only to Docusaurus's own build.
_READ_SETTINGS = """
    title tagline url baseUrl favicon i18n presets plugins themes themeConfig staticDirectories markdown
    noIndex trailingSlash organizationName projectName deploymentBranch future customFields headTags scripts
    stylesheets onBrokenLinks onBrokenAnchors onBrokenMarkdownLinks onDuplicateRoutes baseUrlIssueBanner
    clientModules
"""
_ROUTE = re.compile(r"""addRoute\(\s*\{\s*path:\s*["'`]([^"'`]{1,200})""")


def detect(reader: Reader, path: str) -> Detected | None:
    tree = reader.tree
    root = find_root(tree, path)
    # Docusaurus 1 has `siteConfig.js`, which is not read. Its pages are then taken as a folder of Markdown.
    if root is None or tree.is_file(join(root, "siteConfig.js")):
        return None
    site = read_site(reader, path)
    if path != site.root and not any(is_below(path, plugin.folder) for plugin in site.plugins):
        return None
    main = plugin_for(tree, site, path)
    sources: dict[str, dict[str, Any]] = {"website": {"format": "docusaurus", "path": path}}
    tasks = []
    for plugin in site.plugins if path == site.root else ():
        if plugin != main and tree.is_folder(plugin.folder):
            sources[plugin.id] = {
                "format": "docusaurus",
                "path": plugin.folder,
                "into": plugin.route or plugin.id,
                "url": "{language}/{page}",
                "versioned": False,
            }
            if held_versions(tree, site, plugin).releases:
                tasks.append(f"give the docs plugin {plugin.id} a site of its own: its releases are left out")
    held = held_versions(tree, site, main)
    route = main.route if tree.is_folder(main.folder) or held.releases else ""
    options: dict[str, Any] = {
        "languages": site.locales,
        "url": join("{language}", route, "{version}/{page}"),
    }
    last = last_version(main, held)
    if held.chosen_by_code:
        options["versions"] = _certain_versions(tree, site, main, held)
        tasks.append(
            f"list the versions to publish under `versions.names`: {held.chosen_by_code}, "
            f"so of {', '.join(['the development version', *held.releases])}, "
            f"the site has only {', '.join(options['versions']['names'])}"
        )
    elif held.releases:
        is_newest = last == next(iter(held.releases.values())) and "lastVersion" not in main.options
        default = "newest" if is_newest else last or "current"
        options["versions"] = {
            "from": "website",
            "current": path_of_version(main, DEVELOPMENT) or "next",
            "default": default,
        }
    elif current := path_of_version(main, DEVELOPMENT):
        options["versions"] = {"current": current}
    options["prefix_default_version"] = bool(path_of_version(main, last))

    identity, guesses = None, list[str]()
    if path == site.root:
        sources["website"] |= _parts(tree, site)
        identity_reader = IdentityReader(reader, site, partial(_page_of, tree, site))
        identity = identity_reader.read()
        tasks += [*_react_pages(tree, site), *dict.fromkeys(identity_reader.tasks)]
        guesses += dict.fromkeys(identity_reader.guesses)
    elif blog_plugins(tree, site) or tree.is_folder(site.static[0]):
        tasks.append(f"set `blog`, `static` or `standalone_pages` to publish the site outside {path}")
    if isinstance(url := site.config.get("url"), Computed) and site.url:
        guesses.append(f"site_url, from {site.file}:{url.line}")
    return Detected(
        sources,
        options,
        text_of(guessed(site.config.get("title"))),
        site.url,
        tasks,
        SIDEBAR_THEME,
        identity,
        site.root,
        guesses=guesses,
        unread_settings=[key for key in site.config if key not in _READ_SETTINGS.split()],
        version_folders=(main.folder, main.versioned("versioned_docs"), site.i18n_folder)
        if held.releases
        else (),
    )


def _certain_versions(tree: Tree, site: Site, plugin: DocsPlugin, held: HeldVersions) -> dict[str, Any]:
    """Return a `versions` option that lists only the versions that upstream is sure to publish.

    This is for sites where JavaScript, which Guidebook does not run, chooses the versions.
    """
    current, last = path_of_version(plugin, DEVELOPMENT) or "next", last_version(plugin, held)
    default = next((name for name, own in held.releases.items() if own == last), current)
    setting = computed_versions(tree, site, plugin)
    keeps_releases = setting and setting[0] == "includeCurrentVersion"
    names = dict.fromkeys([*(held.releases if keeps_releases else ()), default])
    return {"names": list(names), "current": current, "default": default}


def _parts(tree: Tree, site: Site) -> dict[str, bool]:
    found = {
        "standalone_pages": any(map(is_markdown, tree.files(pages_folder(site)))),
        "blog": bool(blog_plugins(tree, site)),
        "static": any(map(tree.is_folder, site.static)),
    }
    return {name: True for name, is_there in found.items() if is_there}


def _react_pages(tree: Tree, site: Site) -> list[str]:
    folder = pages_folder(site)
    names = (below(path, folder) for path in tree.files(folder) if re.search(r"(?<!\.test)\.[jt]sx?$", path))
    addresses = [
        f"/{re.sub(r'(^|/)index$', '', name.rpartition('.')[0])}" for name in names if "/_" not in f"/{name}"
    ]
    # Leave out the home page, which `init` handles separately.
    addresses = sorted({*addresses, *_plugin_routes(tree, site)} - {"/"})
    advice = "write these React pages anew in `docs_dir`, with `standalone: true`"
    return [f"{advice}: {', '.join(addresses)}"] if addresses else []


def _plugin_routes(tree: Tree, site: Site) -> Iterator[str]:
    """Return the routes that the site's own plugins add, with `*` for computed parts."""
    names = (str(each[0]) for each in map(sequence, sequence(site.config.get("plugins"))) if each)
    paths = (join(site.root, name) for name in names if name.startswith("."))
    for path in paths:
        file = tree.first_file(path + ending for ending in ("", ".js", ".ts", "/index.js", "/index.ts"))
        for route in _ROUTE.findall(tree.text(file)):
            yield "/" + re.sub(r"\$\{[^}]{0,500}\}", "*", re.sub(r"^\$\{[^}]*\}", "", route)).lstrip("/")


def _page_of(tree: Tree, site: Site, item: dict[str, Any]) -> str | None:
    plugin = next(
        (each for each in site.plugins if each.id == (item.get("docsPluginId") or "")), site.plugins[0]
    )
    if item.get("type") not in ("doc", "docSidebar"):
        return f"/{plugin.route}" if item.get("type") == "docsVersion" else None
    # The main documentation may be outside the site's folder, where its sidebars would not be found.
    source = read(plain_request(tree, site.root if plugin == site.plugins[0] else plugin.folder), DEVELOPMENT)
    if item.get("type") == "doc":
        pages = (each.id for each in source.guides if document_id(each.id, each.meta) == item.get("docId"))
    elif (chapter := slug(text_of(item.get("sidebarId")) or "")) in source.outline.chapters:
        ids = {each.id for each in source.guides}
        pages = (each for each in _pages_in(source.outline, chapter) if each in ids)
    else:
        # The site has only one sidebar.
        return f"/{plugin.route}"
    page = next(pages, None)
    return page and join((plugin.route or plugin.id) if plugin.id else "", page)


def _pages_in(outline: Outline, chapter: str) -> Iterator[str]:
    """Yield the ids of a chapter's pages, at any depth, in the order of the sidebar."""
    if index := outline.chapters[chapter].index:
        yield index
    inner = [(place, [name]) for name, place in outline.places.items() if place.chapter == chapter]
    inner += [
        (hint.place, list(_pages_in(outline, name)))
        for name, hint in outline.chapters.items()
        if hint.place.chapter == chapter
    ]
    for _, names in sorted(
        inner, key=lambda each: (each[0].weight is None, each[0].weight or 0, each[0].order)
    ):
        yield from names

"""Which format a repository is in, and the options that publish it as its own generator does."""

import posixpath
from collections import Counter
from typing import Any

from babel.localedata import exists
from msgspec import Struct

from guidebook.formats import mkdocs
from guidebook.formats.docusaurus import config as docusaurus_config
from guidebook.formats.hugo import config as hugo_config
from guidebook.formats.model import Request
from guidebook.formats.reading import (
    Reading,
    is_markdown,
    mapping,
    require_folder,
    sequence,
    text_of,
    without_suffix,
)
from guidebook.formats.volumes import READERS
from guidebook.options import SourceOptions
from guidebook.sources.tree import Tree, is_below, join
from guidebook.words import match_language

# Upstream's own list can name any module, so only these are taken over from it.
_PLAIN_EXTENSIONS = (
    *("abbr", "def_list", "md_in_html", "nl2br", "sane_lists", "smarty"),
    *(
        f"pymdownx.{name}"
        for name in ("caret", "critic", "inlinehilite", "keys", "mark", "tasklist", "tilde")
    ),
)


class Detected(Struct, frozen=True):
    format: str
    # Each source's options, apart from where its repository is.
    sources: dict[str, dict[str, Any]]
    options: dict[str, Any]
    title: str | None = None
    left_out: list[str] = []
    markdown_extensions: list[str] = []


def detect(tree: Tree, path: str | None) -> Detected:
    require_folder(tree, join(path or ""))
    reading = Reading(Request(tree, SourceOptions(""), ("en",)), "github")
    for place in [join(path)] if path is not None else ["", "website", "site", "docs"]:
        if found := tree.is_folder(place) and (
            _docusaurus(reading, place) or _hugo(reading, place) or _mkdocs(reading, place)
        ):
            return found
    folder = join(path) if path is not None else next(filter(tree.is_folder, ("docs", "doc")), "")
    return Detected("github", {"guides": {"path": folder}}, {"languages": _suffix_languages(tree, folder)})


def _docusaurus(reading: Reading, path: str) -> Detected | None:
    tree = reading.tree
    if docusaurus_config.find_root(tree, path) is None:
        return None
    site = docusaurus_config.read_site(reading, path)
    if path != site.root and not any(is_below(path, plugin.folder) for plugin in site.plugins):
        return None
    main = docusaurus_config.plugin_for(tree, site, path)
    sources: dict[str, dict[str, Any]] = {"website": {"format": "docusaurus", "path": path}}
    for plugin in site.plugins if path == site.root else ():
        if plugin != main and tree.is_folder(plugin.folder):
            sources[plugin.id] = {
                "format": "docusaurus",
                "path": plugin.folder,
                "into": plugin.route or plugin.id,
                "url": "{language}/{page}",
                "versioned": False,
            }
    options: dict[str, Any] = {
        "languages": site.locales,
        "url": join("{language}", main.route, "{version}/{page}"),
    }
    if _has_versions(tree, "docusaurus", path):
        options["versions"] = {
            "from": "website",
            "current": main.current_path or "next",
            "default": main.last_version or "newest",
        }
    parts = {"blog": "the blog", "src/pages": "the React pages"}
    left_out = [
        f"{what} ({join(site.root, folder)}/)"
        for folder, what in parts.items()
        if tree.is_folder(join(site.root, folder))
    ]
    if site.url:
        options["elsewhere"] = {"/blog": f"{site.url.rstrip('/')}/blog"}
    return Detected("docusaurus", sources, options, site.title, left_out or ["any blog and React pages"])


def _hugo(reading: Reading, path: str) -> Detected | None:
    tree = reading.tree
    root = hugo_config.find_root(tree, path)
    if root is None or not (path == root or is_below(path, join(root, "content"))):
        return None
    site = hugo_config.read_site(reading, path)
    options: dict[str, Any] = {
        "languages": list(site.content),
        "url": join("{language}", site.section, "{version}/{page}"),
        "prefix_default_language": site.language_in_subdir,
    }
    if _has_versions(tree, "hugo", path):
        options["versions"] = {"from": "website"}
    home = next(iter(site.content.values()))
    others = [
        name
        for name, is_folder in tree.entries(home).items()
        if is_folder and site.section and not is_below(site.section, name)
    ]
    if site.url and others:
        options["elsewhere"] = {f"/{name}": f"{site.url.rstrip('/')}/{name}" for name in others}
    left_out = [f"{join(home, name)}/" for name in others] or ["any blog, and the theme's own pages"]
    return Detected("hugo", {"website": {"format": "hugo", "path": path}}, options, site.title, left_out)


def _mkdocs(reading: Reading, path: str) -> Detected | None:
    _, folder, config = mkdocs.locate(reading, path)
    if not config:
        return None
    options = {"languages": _suffix_languages(reading.tree, folder)}
    listed = (
        name for each in sequence(config.get("markdown_extensions")) for name in mapping(each) or [each]
    )
    extensions = [name for name in listed if name in _PLAIN_EXTENSIONS]
    sources = {"guides": {"format": "mkdocs", "path": folder}}
    return Detected(
        "mkdocs", sources, options, text_of(config.get("site_name")), markdown_extensions=extensions
    )


def _has_versions(tree: Tree, format_name: str, path: str) -> bool:
    return bool(READERS[format_name].versions(Request(tree, SourceOptions("", path=path), ("en",))))


def _suffix_languages(tree: Tree, folder: str) -> list[str]:
    """English, and each language in which a `page.xx.md` stands beside a `page.md`."""
    ids = {without_suffix(path) for path in tree.files(folder) if is_markdown(path)}
    codes = Counter(
        suffix[1:]
        for stem, suffix in map(posixpath.splitext, sorted(ids))
        if suffix and (stem in ids or f"{stem}.en" in ids)
    )
    languages = ["en"]
    for code, _ in codes.most_common():
        if exists(code.replace("_", "-").partition("-")[0].lower()) and not match_language(code, languages):
            languages.append(code)
    return languages

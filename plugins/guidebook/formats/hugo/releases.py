"""The folders that hold a Hugo site's releases: `docs/v1.2`, or `v1.2/docs`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from guidebook.config.options import is_version_name
from guidebook.formats.hugo.config import Site
from guidebook.formats.hugo.menus import page_menus
from guidebook.reading.front_matter import split_page
from guidebook.sources.releases import newest_first, version_key
from guidebook.sources.tree import Tree, below, join
from guidebook.support.file_names import is_markdown
from guidebook.support.values import mapping

_NUMBERED = re.compile(r"v?\d{1,3}([.-](\d+|x))+(-(alpha|beta|rc|dev)[.\d]*)?|v\d+")


class Releases(Struct, frozen=True):
    names: list[str]
    # A release's folder in the content folder, with `{version}` for its name.
    pattern: str
    # False if the documentation's folder holds only releases and a page that lists them.
    has_development: bool = True

    def folder(self, version: str) -> str:
        return join(self.pattern.replace("{version}", version))


def find_releases(tree: Tree, site: Site, *, are_expected: bool) -> Releases:
    """Find the folders that hold releases.

    A folder with a version-like name counts if a Hugo menu has the same name. If `are_expected` is set,
    folders without such a menu can count too, for example when the site's parameters list them.
    """
    home, inside = site.default_content, join(site.section, "{version}")
    entries = tree.entries(join(home, site.section))
    folders = [name for name, is_folder in entries.items() if is_folder and is_version_name(name)]
    names = {name for name in folders if re.search(r"\d", name) and _has_menu(tree, site, name)}
    if not are_expected:
        return Releases(newest_first(names), inside)
    listed = set(map(version_key, listed_versions(site)))
    numbered = set(filter(_NUMBERED.fullmatch, folders))
    if not names and (
        numbered == set(folders)
        or any(version_key(name) in listed for name in numbered)
        or _are_copies(tree, [join(home, site.section, name) for name in newest_first(numbered)[:2]])
    ):
        names = numbered
    if names:
        others = (name for name in entries if name not in names and not name.startswith(("_index.", ".")))
        own = (name for name in others if not _holds_only_releases(tree, join(home, site.section, name)))
        paths = (path for name in own for path in (name, *tree.files(join(home, site.section, name))))
        return Releases(newest_first(names), inside, has_development=any(map(is_markdown, paths)))
    above = [
        name
        for name in tree.entries(home)
        if site.section and _NUMBERED.fullmatch(name) and tree.is_folder(join(home, name, site.section))
    ]
    return Releases(newest_first(above), join("{version}", site.section) if above else inside)


def _are_copies(tree: Tree, folders: list[str]) -> bool:
    """Whether two folders contain mostly the same pages.

    Two releases do, whereas two numbered chapters, such as `1.1` and `1.2`, do not.
    """
    pages = [
        {below(path, folder) for path in filter(is_markdown, tree.files(folder))} - {"_index.md", "index.md"}
        for folder in folders
    ]
    return len(pages) == 2 and 2 * len(pages[0] & pages[1]) > min(map(len, pages))


def _holds_only_releases(tree: Tree, folder: str) -> bool:
    """Whether a folder is an archive of older releases, and so no part of the development version."""
    names = [name for name in tree.entries(folder) if not name.startswith(("_index.", "."))]
    return bool(names) and all(map(_NUMBERED.fullmatch, names))


def listed_versions(site: Site) -> list[str]:
    """Return the versions that the site's parameters list, with the latest first."""
    params = mapping(site.config.get("params"))
    latest = [
        value
        for holder in (params, mapping(params.get("versions")))
        for key, value in holder.items()
        if key.startswith(("latest", "stable"))
    ]
    return list(_texts([latest, params.get("version"), params.get("versions")]))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str | float):
        yield str(value)


def _has_menu(tree: Tree, site: Site, name: str) -> bool:
    if any(name.lower() in site.menus(code) for code in site.settings):
        return True
    pages = list(filter(is_markdown, tree.files(join(site.default_content, site.section, name))))
    tree.prefetch(pages)
    texts = (text for path in pages if b"menu" in (text := tree.read(path)).lower())
    return any(name.lower() in page_menus(split_page(text).meta) for text in texts)

"""A new release: a copy of the documentation's folder in each language, with a menu of its own."""

import posixpath
import re
from collections.abc import Iterator, Mapping, MutableMapping
from functools import partial
from typing import Any

from guidebook.errors import GuidebookError, reading
from guidebook.formats.hugo.config import Site, read_site
from guidebook.formats.hugo.content import PATH_RULES, ContentFile, content_files
from guidebook.formats.hugo.publishing import Cascades, is_listed, withholding_rule
from guidebook.formats.hugo.releases import find_releases, listed_versions
from guidebook.reading.copying import copied
from guidebook.reading.front_matter_editing import edit_front_matter
from guidebook.reading.model import Release, Request
from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, below, join

# The front matter keys with which Hugo's `cascade` can unpublish a page or keep it off lists.
_WITHHOLDING_KEYS = ("draft", "headless", "build", "_build", "publishdate", "expirydate", "date")


def release(request: Request, version: str) -> Release:
    tree = request.tree
    reader = Reader(request)
    site = read_site(reader, join(request.options.path))
    releases = find_releases(tree, site, are_expected=True)
    if not releases.has_development:
        raise GuidebookError(
            f"{tree.source} has only folders of releases, and no development version to freeze"
        )
    menu, homes = (posixpath.basename(site.section) or "docs").lower(), dict.fromkeys(site.content.values())
    others = tuple(f"{join(home, releases.folder(name))}/" for home in homes for name in releases.names)
    folders = {join(home, releases.folder("")): join(home, releases.folder(version)) for home in homes}
    moving, cascades = releases.folder(""), Cascades(reader, site)
    pages = {each.path: each for each in content_files(reader, site, moving, bool)}
    # Do not copy files that a path rule such as `ignoreFiles` keeps unpublished. The copy has a different
    # path, so the rule would miss it and it would be published.
    left_out = {path for path, each in reader.withheld.items() if each in PATH_RULES}
    left_out |= {
        path for path, each in pages.items() if reader.selection_rule(below(each.written, moving), path)
    }
    files = {}
    for old, new in folders.items():
        copies = copied(tree, old, new, lambda path: not path.startswith(others) and path not in left_out)
        for path, content in copies.items():
            if page := pages.get(join(old, below(path, new))):
                edit = partial(_for_release, menu, version, _inherited_withholding(cascades, page, site))
                with reading(f"{tree.source}:{page.path}"):
                    content = edit_front_matter(content, edit)
            files[path] = content
    settings = dict(_with_menu(tree, site, menu, version))
    notes = (
        [f"add {version} to the theme's own list of versions in {site.file}"] if listed_versions(site) else []
    )
    return Release(files | settings, list(folders.values()), list(settings), notes)


def _inherited_withholding(cascades: Cascades, page: ContentFile, site: Site) -> dict[str, Any]:
    """Return the front matter, such as `draft`, that hides a page and is inherited through `cascade`.

    The release's copy of the page must set these keys itself, since the cascade may not match its new path.
    """
    inherited = cascades.inherited(page)
    hides = withholding_rule(inherited, site.config) or not is_listed(inherited)
    return {key: inherited[key] for key in _WITHHOLDING_KEYS if hides and key in inherited}


def _for_release(menu: str, version: str, inherited: dict[str, Any], meta: MutableMapping[str, Any]) -> None:
    """Edit a copied page's front matter for the release.

    Move the page to the release's menu. Drop `url` and `aliases`, which would clash with the original page.
    Add the keys in `inherited`, which keep a hidden page hidden.
    """
    for key in list(meta):
        value = meta[key]
        if str(key).lower() in ("aliases", "url"):
            del meta[key]
        elif str(key).lower() in ("menu", "menus"):
            if isinstance(value, Mapping):
                meta[key] = {
                    version if str(name).lower() == menu else name: each for name, each in value.items()
                }
            elif isinstance(value, list):
                meta[key] = [version if str(name).lower() == menu else name for name in value]
            elif str(value).lower() == menu:
                meta[key] = version
    own = {str(key).lower(): key for key in meta}
    for key, value in inherited.items():
        if key not in own:
            meta[key] = value
        elif isinstance(value, dict) and isinstance(meta[own[key]], Mapping):
            meta[own[key]] = value | dict(meta[own[key]])


def _with_menu(tree: Tree, site: Site, menu: str, version: str) -> Iterator[tuple[str, bytes]]:
    """Yield each config file that defines `menu`, with a copy of that menu added under the release's name."""
    name = rf"""["']?{re.escape(menu)}["']?"""
    for path in dict.fromkeys([site.file, *tree.files(join(site.root, "config"))]):
        text = tree.read(path).decode(errors="surrogateescape") if tree.is_file(path) else ""
        # In a `menus` file, each menu is a top-level key.
        is_top = posixpath.basename(path).startswith("menu")
        parents = r"(?:(?:[\w.-]+\.)?menus?\.)" + ("?" if is_top else "")
        in_toml = rf"(?im)^([ \t]*\[\[?{parents}){name}((?:\.\w+)?\]\]?.*\n(?:(?![ \t]*\[).*(?:\n|\Z))*)"
        in_yaml = rf"(?im)^([ \t]*){name}(:[ \t\r]*\n(?:(?:\1[ \t-].*|\s*)(?:\n|\Z))*)"
        if path.endswith(".toml"):
            tables = "".join(f'{start}"{version}"{rest}' for start, rest in re.findall(in_toml, text))
            # Do not copy comments, since one at the end of a table usually describes the next table.
            tables = re.sub(r"(?m)^[ \t]*#.*\n", "", tables)
            new = f"{text.rstrip()}\n\n{_in_release(tables, menu, version)}" if tables else text
        else:
            new = re.sub(in_yaml, lambda found: _with_yaml_copy(found, menu, version), text)
        if new != text:
            yield path, new.encode(errors="surrogateescape")


def _with_yaml_copy(found: re.Match[str], menu: str, version: str) -> str:
    parents = re.findall(rf"(?m)^[ \t]{{0,{max(len(found[1]) - 1, 0)}}}(\w+):", found.string[: found.start()])
    if not re.match(r":\s*-", found[2]) or (found[1] and parents[-1:] not in (["menu"], ["menus"])):
        return found[0]
    return f'{found[0].rstrip()}\n{found[1]}"{version}"{_in_release(found[2], menu, version)}'


def _in_release(entries: str, section: str, version: str) -> str:
    pattern = rf"""(?im)(\b(?:url|pageref) *[:=] *["']?(?:/[\w-]+)?/?{re.escape(section)})(?=[/"'\s])"""
    return re.sub(pattern, lambda found: f"{found[1]}/{version}", entries)

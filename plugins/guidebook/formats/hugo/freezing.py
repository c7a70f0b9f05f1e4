"""A new release: a copy of the documentation's folder in each language, with a menu of its own."""

import posixpath
import re
from collections.abc import Iterator

from guidebook.errors import GuidebookError
from guidebook.file_names import is_markdown
from guidebook.formats.copying import copied
from guidebook.formats.hugo.config import Site, read_site
from guidebook.formats.hugo.releases import find_releases, listed_versions
from guidebook.formats.model import Release, Request
from guidebook.formats.reader import Reader
from guidebook.sources.tree import Tree, join

_FRONT_MATTER = re.compile(r"(?ms)\A\W*?^\ufeff?(---|\+\+\+)\s*$.*?^\1")
# Two pages cannot both have these addresses.
_ADDRESSES = re.compile(
    r"(?im)^(?:aliases|url) *[:=] *(?:\[[^\]]*\])?.*\n(?:[ \t-]+\S.*\n(?<!---\n)(?<!---\r\n))*"
)


def release(request: Request, version: str) -> Release:
    tree = request.tree
    site = read_site(Reader(request), join(request.options.path))
    releases = find_releases(tree, site, are_expected=True)
    if not releases.has_moving:
        raise GuidebookError(f"{tree.source} has only folders of releases, and no moving version to freeze")
    menu, homes = (posixpath.basename(site.section) or "docs").lower(), dict.fromkeys(site.content.values())
    others = tuple(f"{join(home, releases.folder(name))}/" for home in homes for name in releases.names)
    folders = {join(home, releases.folder("")): join(home, releases.folder(version)) for home in homes}
    files = {
        path: _page(content, menu, version) if is_markdown(path) else content
        for old, new in folders.items()
        for path, content in copied(tree, old, new, lambda path: not path.startswith(others)).items()
    }
    settings = dict(_with_menu(tree, site, menu, version))
    notes = (
        [f"add {version} to the theme's own list of versions in {site.file}"] if listed_versions(site) else []
    )
    return Release(files | settings, list(folders.values()), list(settings), notes)


def _page(content: bytes, menu: str, version: str) -> bytes:
    def rewritten(found: re.Match[str]) -> str:
        names = (
            r"""(?im)(^\s*\[menus?\.|^menus?:\s*\n(?:[ \t].*\n)*?[ \t]+(?:- )?|^menus? *[:=][^\n]*?)["']?"""
        )
        renamed = re.sub(
            rf"""{names}\b{re.escape(menu)}\b["']?""", lambda name: f'{name[1]}"{version}"', found[0], count=1
        )
        return _ADDRESSES.sub("", renamed)

    return _FRONT_MATTER.sub(rewritten, content.decode(errors="surrogateescape")).encode(
        errors="surrogateescape"
    )


def _with_menu(tree: Tree, site: Site, menu: str, version: str) -> Iterator[tuple[str, bytes]]:
    """The files of the configuration that have the menu, each with a copy of it under the release's name."""
    name = rf"""["']?{re.escape(menu)}["']?"""
    for path in dict.fromkeys([site.file, *tree.files(join(site.root, "config"))]):
        text = tree.read(path).decode(errors="surrogateescape") if tree.is_file(path) else ""
        # In a file of menus, a menu stands at the top.
        is_top = posixpath.basename(path).startswith("menu")
        parents = r"(?:(?:[\w.-]+\.)?menus?\.)" + "?" * is_top
        in_toml = rf"(?im)^([ \t]*\[\[?{parents}){name}((?:\.\w+)?\]\]?.*\n(?:(?![ \t]*\[).*(?:\n|\Z))*)"
        in_yaml = rf"(?im)^([ \t]*){name}(:[ \t\r]*\n(?:(?:\1[ \t-].*|\s*)(?:\n|\Z))*)"
        if path.endswith(".toml"):
            tables = "".join(f'{start}"{version}"{rest}' for start, rest in re.findall(in_toml, text))
            # A comment after a table is about the next one.
            tables = re.sub(r"(?m)^\s*#.*\n", "", tables)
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

"""Rank the folders of plain Markdown that may hold a repository's documentation."""

import posixpath
import re
from collections import defaultdict

from guidebook.editing.starting.readme import read_readme
from guidebook.reading.audience import is_for_developers
from guidebook.sources.tree import Tree, below, enclosing_folders, is_below
from guidebook.support.file_names import is_index_name, is_markdown, without_suffix

_DOCS = re.compile(r"(?i)docs?|documentation")
_GUIDES = re.compile(r"(?i)(user[-_ ]?)?(guides?|manual|docs)|handbook|book|wiki|tutorials?")
# Folders whose Markdown belongs to dependencies, tests or internal code.
_NOT_READ = "vendor third_party testdata test tests fixtures e2e internal hack licenses LICENSES"
_ARTWORK = "assets images img logo logos"
# Files that are not for readers: instructions for coding agents, issue templates, and parts of a theme.
_NO_PAGES = re.compile(
    r"(AGENTS|CLAUDE|GEMINI)\.md|(?i:(pull_request|issue)_template(\.md)?|_(navbar|footer|404)\.md)"
)
# Folders in which a site generator keeps all its pages.
_PAGES = ("content", "src", "source", "pages", "docs")
# Matches the documents that nobody misses on the site.
NO_GUIDES = re.compile(
    r"(?i)(^|/)(vendor|third_party|node_modules|themes|archetypes|layouts|testdata|fixtures)/"
    r"|(^|/)(tests?([-_][^/]*)?|([^/]*[-_])?licenses?)/"
    r"|(^|/)(readme|changelog|contributing|license|security|code.of.conduct|maintainers|owners|summary)[^/]*$"
)
# In a folder's score, a page that the README links to counts as this many extra pages.
_LINK_WEIGHT = 5
# A folder whose name does not suggest documentation needs at least this many links from the README, and
# as many as the README has to guides beside it.
_FEWEST_LINKS = 2


def guide_folders(tree: Tree) -> list[str]:
    """Return the folders that hold pages for users, with the most likely first."""
    readme = read_readme(tree)
    linked = set(readme.links if readme else ())
    pages = defaultdict(list)
    for path in filter(is_markdown, tree.files("")):
        if "/" in path and not is_for_developers(path) and set(_NOT_READ.split()).isdisjoint(path.split("/")):
            pages[_folder_of(path)].append(path)
    at_root = sum(_is_guide(each) for each in linked if "/" not in each)
    merits = {}
    for folder, paths in pages.items():
        name = posixpath.basename(folder)
        # Do not count links to a folder's README, since any folder of code can have one.
        links = sum(each in linked and not is_index_name(without_suffix(each)) for each in paths)
        if _DOCS.fullmatch(name) or _GUIDES.fullmatch(name) or links >= max(_FEWEST_LINKS, at_root):
            has_pages = any(not is_index_name(without_suffix(below(each, folder))) for each in paths)
            is_likely = has_pages and (folder == name or links > 0)
            merit = len(paths) + _LINK_WEIGHT * (links + (folder in linked) + bool(_DOCS.fullmatch(folder)))
            merits[folder] = (is_likely, merit)
    return [_innermost(tree, each) for each in sorted(merits, key=merits.__getitem__, reverse=True)]


def _is_guide(path: str) -> bool:
    return is_markdown(path) and not is_for_developers(path) and not NO_GUIDES.search(path)


def _innermost(tree: Tree, folder: str) -> str:
    """Return a subfolder such as `content` if it has all the folder's pages, and else the folder itself."""
    pages = [each for each in tree.files(folder) if _is_guide(each)]
    for inner in (posixpath.join(folder, name) for name in _PAGES):
        if pages and all(is_below(each, inner) for each in pages):
            return _innermost(tree, inner)
    return folder


def _folder_of(path: str) -> str:
    """Return the candidate documentation folder for a file.

    Look for a name such as `docs` or `guide` in the first two levels of the path, and otherwise take the
    top-level folder. So `website/docs/a/b.md` gives `website/docs`, and `notes/a/b.md` gives `notes`.
    """
    outer = enclosing_folders(path)[-2:0:-1][:2]
    named = (
        each for each in outer if _DOCS.fullmatch(name := posixpath.basename(each)) or _GUIDES.fullmatch(name)
    )
    return next(named, outer[0])


def usual_folder(tree: Tree) -> str:
    """Return a top-level folder with a name such as `docs` that contains Markdown, or else "" (the root)."""
    named = (name for name in tree.entries("") if _DOCS.fullmatch(name) and tree.is_folder(name))
    return next((name for name in named if any(map(is_markdown, tree.files(name)))), "")


def guides_within(tree: Tree, folder: str) -> list[str]:
    """Return the subfolders with names such as `user-guide`.

    Return none unless at least a third of the folder's pages are for developers.
    """
    pages = [below(each, folder) for each in tree.files(folder) if is_markdown(each)]
    if sum(map(is_for_developers, pages)) * 3 < len(pages):
        return []
    inner = dict.fromkeys(each.partition("/")[0] for each in pages if "/" in each)
    return [posixpath.join(folder, name) for name in inner if _GUIDES.fullmatch(name)]


def exclusions(tree: Tree, folder: str) -> list[str]:
    """Return `exclude` patterns for a folder's Markdown files that are not documentation."""
    pages = (below(path, folder) for path in tree.files(folder) if is_markdown(path))
    names = {name for path in pages for name in path.split("/")}
    # Exclude folders such as `tests` and `vendor` only when the whole repository is read. Inside `docs/`, a
    # folder named `tests` is a real chapter.
    others = [] if folder else f"{_NOT_READ} {_ARTWORK}".split()
    return [*(f"{name}/" for name in others if name in names), *filter(_NO_PAGES.fullmatch, sorted(names))]

"""Read a folder of Markdown files. Each page's address follows its file's path."""

import posixpath
import re
from collections import Counter
from urllib.parse import unquote

from msgspec.structs import replace

from guidebook.formats.github.arranging import in_reading_order, is_numbered, with_labels, with_man_title
from guidebook.formats.github.home import with_home
from guidebook.reading.meta_files import MetaFiles
from guidebook.reading.model import Guide, LinkRules, Outline, Request, SourceVersion
from guidebook.reading.other_generators import other_generator
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.sources.tree import Tree, is_below, join
from guidebook.support.file_names import without_suffix

# Matches a link at the start of a list item or a table row. An emoji or a checkbox may come before it.
_LISTED = re.compile(
    r"(?m)^[ \t]*+(?:[-*+|]|\d+\.)[ \t*]++(?:\[[ x]\] |:\w+: |[^\w\x00-\x7f]{1,8}+ )?"
    r"\[[^\]\n]*+\]\(<?([^)#>\s]+)"
)


def read(request: Request, version: str) -> SourceVersion:
    reader = Reader(request)
    folder = join(request.options.path)
    reader.find_translations(folder, in_folders=True)
    paths = reader.pages(folder)
    if request.meta_file:
        guides = MetaFiles(reader, folder, request.tree.files(folder), request.meta_file).guides(paths)
    else:
        guides = reader.guides_with_suffixes(paths)
    outline = Outline()
    if request.options.home:
        guides, outline = in_reading_order(with_labels(with_home(reader, list(map(with_man_title, guides)))))
    return reader.source(
        guides=_in_listed_order(_with_contents_page(guides, request.tree, folder)),
        outline=outline,
        folders=(folder,),
        links=_link_rules(request.tree, folder),
        redirects=read_redirects(reader, "static/_redirects"),
    )


def _link_rules(tree: Tree, folder: str) -> LinkRules:
    """Return GitHub's link rules, with extra root folders if the pages were written for a site generator."""
    if not other_generator(tree, folder):
        return LinkRules()
    static = (join(each, name) for each in (folder, "") for name in ("public", "static"))
    return LinkRules(roots=(folder, *static, ""), loose_anchors=True)


def _with_contents_page(guides: list[Guide], tree: Tree, folder: str) -> list[Guide]:
    """Keep another generator's table of contents out of the navigation, which takes its place."""
    return [
        replace(each, visibility=replace(each.visibility, is_in_nav=False))
        if _is_contents(each) and other_generator(tree, folder)
        else each
        for each in guides
    ]


def _is_contents(guide: Guide) -> bool:
    return guide.id.lower() in ("summary", "_sidebar")


def _in_listed_order(guides: list[Guide]) -> list[Guide]:
    """Order a folder's pages as an index page, `SUMMARY.md` or `_sidebar.md` lists them.

    The list must cover at least half of the folder.
    """
    folders = {
        each.id: posixpath.dirname(each.route.slug if each.route.is_index else each.id) for each in guides
    }
    by_path = {each.path: each.id for each in guides}
    by_path |= {without_suffix(each.path): each.id for each in guides}
    by_path |= {posixpath.dirname(each.path): each.id for each in guides if each.route.is_index}
    sizes, orders = Counter(folders.values()), dict[str, str]()
    lists = (each for each in guides if each.route.is_index or _is_contents(each))
    for index in sorted(lists, key=lambda each: (not _is_contents(each), -each.id.count("/"))):
        parent = "" if _is_contents(index) else index.route.slug
        targets = (
            join(posixpath.dirname(index.path), unquote(url).lstrip("/"))
            for url in _LISTED.findall(index.body)
        )
        listed = list(dict.fromkeys(by_path[each] for each in targets if each in by_path))
        counts = Counter(map(folders.__getitem__, listed))
        for number, name in enumerate(listed, 1):
            if counts[folders[name]] >= max(2, sizes[folders[name]] / 2) and is_below(name, parent):
                # The numbers in file names give a better order than a list, which may be one of several.
                orders.setdefault(
                    name, f"2 {posixpath.basename(name)}" if is_numbered(name) else f"1 {number}"
                )
    return [
        replace(each, nav=replace(each.nav, order=orders[each.id])) if each.id in orders else each
        for each in guides
    ]

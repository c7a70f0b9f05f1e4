"""A folder's pages, each at the address of its path."""

import posixpath
import re
from collections import Counter
from urllib.parse import unquote

from msgspec.structs import replace

from guidebook.formats.github.home import with_home
from guidebook.reading.audience import first_step, is_for_developers
from guidebook.reading.meta_files import MetaFiles
from guidebook.reading.model import ChapterHint, Guide, LinkRules, Outline, Place, Request, SourceVersion
from guidebook.reading.other_generators import other_generator
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.sources.tree import Tree, enclosing_folders, is_below, join

# A link that is an item of a list, or starts a row of a table.
_LISTED = re.compile(r"(?m)^[ \t]*+(?:[-*+|]|\d+\.)[ \t*]++\[[^\]\n]*+\]\(<?([^)#>\s]+)")

_HEADING = re.compile(r"(?m)^#{1,6} (.+)")
# Sorts after every letter.
_LAST = "\uffff"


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
        guides, outline = _in_reading_order(_labelled_apart(with_home(reader, guides)))
    return reader.source(
        guides=_in_listed_order(guides),
        outline=outline,
        folders=(folder,),
        links=_link_rules(request.tree, folder),
        redirects=read_redirects(reader, "static/_redirects"),
    )


def _link_rules(tree: Tree, folder: str) -> LinkRules:
    """Read links as a forge does, and also as generators do if the pages were written for one."""
    if not other_generator(tree, folder):
        return LinkRules()
    return LinkRules(roots=(folder, join(folder, "public"), join(folder, "static"), ""), loose_anchors=True)


def _labelled_apart(guides: list[Guide]) -> list[Guide]:
    """Label pages by their file names where several of one folder start with the same heading."""
    headings = {
        each: (posixpath.dirname(each.route.slug), each.language, found[1].strip())
        for each in guides
        if each.route.slug and not (each.title or each.nav.label) and (found := _HEADING.search(each.body))
    }
    counts = Counter(headings.values())
    return [
        replace(each, nav=replace(each.nav, label=each.default_title))
        if each in headings and counts[headings[each]] > 1
        else each
        for each in guides
    ]


def _in_reading_order(guides: list[Guide]) -> tuple[list[Guide], Outline]:
    """Put a newcomer's pages and chapters first, then numbered ones, and those for developers last."""
    ordered = [replace(each, nav=replace(each.nav, order=_reading_order(each.route.slug))) for each in guides]
    # A chapter with an index page has that page's place.
    led = {each.route.slug for each in guides}
    folders = {folder for each in guides for folder in enclosing_folders(each.id)[1:-1]} - led
    chapters = {
        name: ChapterHint(Place(posixpath.dirname(name), order=order))
        for name in sorted(folders)
        if (order := _reading_order(name))
    }
    return ordered, Outline(chapters=chapters)


def _reading_order(slug: str) -> str:
    """Return a key that sorts before or after all titles, or "" to sort by the title."""
    name = posixpath.basename(slug)
    if (step := first_step(name)) is not None:
        return f"0 {step}"
    if re.match(r"\d+[-_. ]", name):
        return f"1 {name}"
    return f"{_LAST}{name}" if is_for_developers(name) else ""


def _in_listed_order(guides: list[Guide]) -> list[Guide]:
    """Order a folder's pages as an index page lists them, if that lists most of them."""
    folders = {
        each.id: posixpath.dirname(each.route.slug if each.route.is_index else each.id) for each in guides
    }
    by_path = {each.path: each.id for each in guides}
    by_path |= {posixpath.dirname(each.path): each.id for each in guides if each.route.is_index}
    sizes, orders = Counter(folders.values()), dict[str, str]()
    for index in sorted(
        (each for each in guides if each.route.is_index), key=lambda each: -each.id.count("/")
    ):
        targets = (join(posixpath.dirname(index.path), unquote(url)) for url in _LISTED.findall(index.body))
        listed = list(dict.fromkeys(by_path[each] for each in targets if each in by_path))
        counts = Counter(map(folders.__getitem__, listed))
        for number, name in enumerate(listed, 1):
            if counts[folders[name]] >= max(2, sizes[folders[name]] / 2) and is_below(name, index.route.slug):
                orders.setdefault(name, f"{number:05}")
    return [
        replace(each, nav=replace(each.nav, order=orders[each.id])) if each.id in orders else each
        for each in guides
    ]

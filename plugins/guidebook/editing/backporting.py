"""The edits of the development version, carried into the same pages of other versions."""

import difflib
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.model import GuidePage
from guidebook.editing.patch import Edit, patch_file
from guidebook.errors import GuidebookError, reading
from guidebook.reading.model import Guide, SourceVersion
from guidebook.sources.checkout import Checkout, checkout_of
from guidebook.sources.folder import FolderTree
from guidebook.sources.tree import is_below
from guidebook.support.text import decode


class Backport(Struct, frozen=True):
    """The outcome of carrying one file's edits into one version."""

    path: str
    version: str
    # None if that version lacks the page, or its translation.
    target: Guide | None = None
    edits: list[Edit] = []
    before: bytes = b""
    after: bytes = b""
    # For a file in a working tree, and whether that has changes which are not committed.
    file: Path | None = None
    is_dirty: bool = False


class Plan(Struct, frozen=True):
    backports: list[Backport]
    # Changed files of the development version that are not edits to a page.
    left_out: list[str]


def plan_backports(book: Book, since: str, versions: list[str]) -> Plan:
    catalog, plan, is_found = book.catalog, Plan([], []), False
    newest = {
        catalog.edition_in(series, series.names[0], "").version: None for series in catalog.series.values()
    }
    pages = {
        page.guide: page
        for page in book.links
        if page.guide.language == page.edition.language
        and (page.versioned or page.series)
        and catalog.version_name(page) == catalog.series[page.series].names[0]
    }
    for source in dict.fromkeys(each for version in newest for each in catalog.sources[version]):
        series = catalog.series[source.name if source.options.versions else ""]
        if not any(each in pages for each in source.guides):
            continue
        tree = source.tree
        if source.is_own or not source.options.versioned or not isinstance(tree, FolderTree):
            continue
        if not (checkout := checkout_of(tree.root)) or not (commit := checkout.commit_of(since)):
            continue
        is_found, changes, dirty = True, checkout.changes(commit), checkout.changes("HEAD")
        for guide in (each for each in source.guides if each in pages):
            if old := changes.get(tree.root / guide.path):
                del changes[tree.root / guide.path]
                texts = _texts(checkout, commit, old, guide)
                plan.backports.extend(
                    _backport(book, pages[guide], texts, each, dirty)
                    for each in versions
                    if texts[0] != texts[1] and each in series.names[1:]
                )
        plan.left_out.extend(_within(book, source, tree.root, changes))
    if not is_found:
        raise GuidebookError(
            f'no source with versions is a git checkout without `ref` that has the commit "{since}"'
        )
    return plan


def patch_of(backports: list[Backport]) -> bytes:
    """Return the backports as a patch for `git apply` at the repository's root."""
    lines: list[bytes] = []
    for each in backports:
        path = each.target.path.encode() if each.target else b""
        before, after = (content.splitlines(keepends=True) for content in (each.before, each.after))
        lines += difflib.diff_bytes(difflib.unified_diff, before, after, b"a/%b\t" % path, b"b/%b\t" % path)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _texts(checkout: Checkout, commit: str, old: Path, guide: Guide) -> tuple[str, str]:
    with reading(f"{guide.source.name}:{guide.path}"):
        return decode(checkout.content_at(commit, old)), decode(guide.source.tree.read(guide.path))


def _backport(
    book: Book, page: GuidePage, texts: tuple[str, str], version: str, dirty: Container[Path]
) -> Backport:
    guide = page.guide
    other = book.counterparts.same(
        page, book.catalog.edition_in(book.catalog.series[page.series], version, guide.language)
    )
    if (
        not other
        or other.kind != "guide"
        or (other.guide.language, other.guide.source.name) != (guide.language, guide.source.name)
    ):
        return Backport(guide.path, version)
    tree, path = other.guide.source.tree, other.guide.path
    before = tree.read(path)
    with reading(f"{tree.source}:{path}"):
        after, edits = patch_file(*texts, before)
    file = tree.root / (tree.locate(path) or path) if isinstance(tree, FolderTree) else None
    return Backport(guide.path, version, other.guide, edits, before, after, file, file in dirty)


def _within(book: Book, source: SourceVersion, root: Path, files: Iterable[Path]) -> Iterator[str]:
    """Keep the paths in the development version's folders, apart from releases nested in them."""
    releases = {
        folder
        for each in book.catalog.sources.values()
        for other in each
        if other.tree is source.tree
        for folder in other.folders
    } - set(source.folders)
    for path in (file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)):
        if any(is_below(path, each) for each in source.folders) and not any(
            is_below(path, each) for each in releases
        ):
            yield path

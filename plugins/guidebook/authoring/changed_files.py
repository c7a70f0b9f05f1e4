"""The changed files of a checkout that have no page of their own on the website."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from guidebook.authoring.first_page import file_on_disk
from guidebook.authoring.recognition import Match, is_from_checkout
from guidebook.book import Book
from guidebook.findings import Origin
from guidebook.reading.model import SourceVersion
from guidebook.reading.selection import ignored_pages
from guidebook.review.explanation import fate_of
from guidebook.sources.tree import is_below
from guidebook.support.file_names import is_markdown


class Unpublished(Struct, frozen=True):
    """A changed guide that the website does not show."""

    origin: Origin
    file: Path
    reason: str


class Included(Struct, frozen=True):
    """A changed file that pages include, with the addresses of those pages."""

    origin: Origin
    addresses: list[str]


def changed_since(base: str, match: Match) -> set[Path]:
    """Return the files changed since `base`.

    If a source's folder is a symlink, each file in it is also listed by its path through the symlink.
    """
    # Leave out the files that editors and macOS put beside a guide, such as `.#a.md` and `._a.md`.
    changed = {each for each in match.checkout.changes(base) if not each.name.startswith((".#", "._"))}
    for folder in (match.checkout.root / role.path for role in match.roles):
        real = folder.resolve()
        changed |= {folder / each.relative_to(real) for each in changed if each.is_relative_to(real)}
    return changed


def included_files(book: Book, changed: set[Path]) -> dict[Path, Included]:
    origins, addresses = {}, defaultdict(set)
    for page in book.links:
        source = page.guide.source
        for path in book.articles.included_paths(page.guide) if file_on_disk(source, "") else ():
            if (file := file_on_disk(source, path)) and file in changed:
                origins[file] = Origin(source.name, path)
                addresses[file].add(f"{book.project.base_path}/{page.address}")
    return {file: Included(origins[file], sorted(addresses[file])) for file in sorted(origins)}


def unpublished_guides(book: Book, match: Match, changed: set[Path]) -> Iterator[Unpublished]:
    every = book.catalog.all_sources
    roots = _checkout_roots(book, match)
    roots += [(each, match.others[each.name]) for each in every if each.name in match.others]
    shown = {
        file_on_disk(page.guide.source, page.guide.path)
        for page in book.catalog.by_address.values()
        if page.kind == "guide"
    }
    for file in sorted(each for each in changed - shown if is_markdown(each.name) and each.is_file()):
        paths = _paths_in(roots, file)
        if found := _first_inside(paths, lambda source: source.folders):
            source, path = found
            if source.name in match.others:
                reason = f'the website does not take the source "{source.name}" from {match.branch}'
                yield Unpublished(Origin(source.name, path), file, reason)
            elif (fate := fate_of(book, source, path)).startswith("no: "):
                yield Unpublished(Origin(source.name, path), file, fate.removeprefix("no: "))
        elif found := _first_inside(paths, lambda source: source.other_page_folders):
            source, path = found
            reason = "the website leaves out its folder, as it does for some versions and languages"
            yield Unpublished(Origin(source.name, path), file, reason)


def ignored_guides(book: Book, match: Match) -> list[Unpublished]:
    """Return the guides that git ignores, and that are therefore missing from the list of changed files.

    If a whole folder is ignored, return only one entry for that folder.
    """
    reported = {each.fault[:2] for each in book.sightings if each.code == "page-withheld"}
    found = (
        Unpublished(Origin(source.name, path), root / path, "git ignores it")
        for source, root in _checkout_roots(book, match)
        for path in ignored_pages(source)
        if (source.name, path) in reported
    )
    return list(dict.fromkeys(found))


def missing_in_clones(book: Book, match: Match, changed: set[Path]) -> Iterator[Unpublished]:
    """Yield the changed paths that the website's clone cannot read: broken symlinks and submodules."""
    roots = _checkout_roots(book, match)
    for file in sorted(changed):
        if (
            is_markdown(file.name)
            and file.is_symlink()
            and (file.readlink().is_absolute() or not file.exists())
        ):
            reason = "it is a symlink whose target is missing, or is given by an absolute path"
        elif file.is_dir() and (file / ".git").exists():
            reason = "it is a submodule, which a website does not fetch"
        else:
            continue
        if found := _first_inside(_paths_in(roots, file), lambda source: source.folders):
            yield Unpublished(Origin(found[0].name, found[1]), file, reason)


def _checkout_roots(book: Book, match: Match) -> list[tuple[SourceVersion, Path]]:
    sources = (each for each in book.catalog.all_sources if is_from_checkout(each, match))
    return [(each, root) for each in sources if (root := file_on_disk(each, ""))]


def _paths_in(roots: list[tuple[SourceVersion, Path]], file: Path) -> list[tuple[SourceVersion, str]]:
    """Return each source whose root contains the file, with the file's path relative to that root."""
    return [(each, file.relative_to(root).as_posix()) for each, root in roots if file.is_relative_to(root)]


def _first_inside(
    paths: list[tuple[SourceVersion, str]], folders_of: Callable[[SourceVersion], tuple[str, ...]]
) -> tuple[SourceVersion, str] | None:
    """Return the first (source, path) pair whose path is inside one of `folders_of(source)`."""
    for source, path in paths:
        if any(is_below(path, folder) for folder in folders_of(source)):
            return source, path
    return None

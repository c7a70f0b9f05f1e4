"""Delete the hand copies that a source replaces, where the site loses nothing by it."""

import glob
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Replaced
from guidebook.catalog.navigation import Navigation, all_items
from guidebook.checks.replaced import record_of
from guidebook.cli.add.copies import OWN_WORDS, described, is_up_to_date, own_passages
from guidebook.editing.transaction import Change
from guidebook.formats.model import Guide
from guidebook.sources.checkout import checkout_of
from guidebook.sources.folder import FolderTree
from guidebook.stored.lock import Lock
from guidebook.translations.past import Past
from guidebook.translations.sections import words_of


class Copy(Struct, frozen=True):
    replaced: Replaced
    file: Path | None
    # What only the copy has, in words.
    only_here: str
    # Why it must not be deleted, if so.
    obstacle: str


def copies_in(book: Book, source: str) -> list[Copy]:
    """Return each file that the source replaces, compared with every revision of its guide."""
    replaced = {(each.guide.source.name, each.guide.path): each for each in reversed(book.catalog.replaced)}
    pairs = [each for _, each in sorted(replaced.items()) if each.by.source.name == source]
    past = Past((each.by for each in book.catalog.replaced), is_thorough=True)
    guides: dict[str, list[Guide]] = {each.id: [] for each in pairs}
    for each in book.catalog.replaced:
        guides.get(each.id, []).append(each.by)
    past.load(
        (guide, each.blob) for some in guides.values() for guide in some for each in past.revisions(guide)
    )
    committed = _committed_files(book)
    copies = []
    for each in pairs:
        texts = {guide.body for guide in guides[each.id]}
        texts |= {text.body for guide in guides[each.id] for text in past.texts(guide)}
        passages, tree = own_passages(each.guide, texts), each.guide.source.tree
        file = tree.root / each.guide.path if isinstance(tree, FolderTree) else None
        obstacles = {
            "it has text of its own": bool(passages) and len(passages[0]) >= OWN_WORDS,
            "it is in no local folder": not file,
            "it is not committed as it is": bool(file and not committed(file)),
        }
        obstacle = next((text for text, holds in obstacles.items() if holds), "")
        copies.append(Copy(each, file, described(passages) if passages else "", obstacle))
    return copies


def kept_names(before: Book, after: Book, ids: set[str]) -> dict[str, dict[str, Any]]:
    """Return the `pages` option that keeps each copy's title and its label in the navigation."""
    old, new = (_titles_and_labels(book.navigations[before.catalog.default]) for book in (before, after))
    pages = {}
    for name in sorted(ids & old.keys() & new.keys()):
        (title, label), (new_title, new_label) = old[name], new[name]
        kept = {"title": title} if words_of(title) != words_of(new_title) else {}
        if words_of(label) != words_of(title if kept else new_label):
            kept["label"] = label
        if kept:
            pages[name] = kept
    return pages


def _titles_and_labels(navigation: Navigation) -> dict[str, tuple[str, str]]:
    items = all_items(navigation.items)
    return {item.page.id: (navigation.title(item.page), item.label) for item in items if item.page}


def kept_weights(copies: list[Copy]) -> dict[str, dict[str, Any]]:
    """Return the `pages` option that keeps the weight of each copy that has one."""
    guides = {each.replaced.id: each.replaced for each in copies if not each.obstacle}
    return {
        name: {"weight": int(weight) if weight == int(weight) else weight}
        for name, each in guides.items()
        if (weight := each.guide.weight) is not None and weight != each.by.weight
    }


def kept_order(before: Book, after: Book, ids: set[str]) -> dict[str, dict[str, Any]]:
    """Return the `chapters` option that restores the order of the chapters in which the copies were."""
    old, new = (book.navigations[before.catalog.default].by_chapter for book in (before, after))
    chapters = {}
    for name, items in old.items() if before.project.nav is None else ():
        former = [each.id for each in items if each.page and each.page.id == each.id]
        if ids.intersection(former) and former != [
            each.id for each in new.get(name, ()) if each.id in former
        ]:
            chapters[name] = {"pages": [glob.escape(each.removeprefix(f"{name}/")) for each in former]}
    return chapters


def without_translation_records(lock: Lock, book: Book) -> Lock:
    """Forget what translations matched where the guide only rewords its copy, so that they stay current."""
    same = {
        (book.catalog.stored_name(each.edition.version), each.id)
        for each in book.catalog.replaced
        if record_of(book.catalog, each) not in lock.replaced and is_up_to_date(each.guide, each.by)
    }
    return replace(
        lock, translations=tuple(each for each in lock.translations if (each.version, each.id) not in same)
    )


def adopt(
    change: Change, copies: list[Copy], book: Book, assemble: Callable[[], Book]
) -> tuple[list[Copy], Book]:
    """Delete the copies, and restore those without which a page loses its address or its place."""
    contents = {each.file: each.file.read_bytes() for each in copies if each.file and not each.obstacle}
    change.write(dict.fromkeys(contents))
    after = assemble()
    harmed = {name for name, *_ in set(_places(book)) - set(_places(after))}
    needed = [each for each in copies if each.file in contents and each.replaced.id in harmed]
    if needed:
        change.write({each.file: contents[each.file] for each in needed if each.file})
        after = assemble()
    cause = "it gives its page an address or a place that the source does not"
    return [replace(each, obstacle=cause) if each in needed else each for each in copies], after


def _places(book: Book) -> Iterator[tuple[str, str, str]]:
    for page in book.links:
        yield page.id, page.address, page.place.chapter if page.place else "~"


def _committed_files(book: Book) -> Callable[[Path], bool]:
    """Return a test for whether git could restore a file."""
    trees = {each.guide.source.tree for each in book.catalog.replaced}
    checkouts = {checkout_of(tree.root) for tree in trees if isinstance(tree, FolderTree)}
    changed = {each: each.changes("HEAD") for each in checkouts if each and each.commit_of("HEAD")}
    return lambda file: any(
        file.is_relative_to(each.root) and file not in files and each.is_tracked(file)
        for each, files in changed.items()
    )

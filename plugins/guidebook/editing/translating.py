"""List the work for translators, and plan to mark translations as current."""

import os
from pathlib import Path

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import GuidePage
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.sources.folder import FolderTree
from guidebook.stored.lock import lock_content
from guidebook.support.text import did_you_mean
from guidebook.translations.past import Past
from guidebook.translations.staleness import as_current
from guidebook.translations.work import PageWork, same_work, work_of


def translation_work(book: Book, names: tuple[str, ...]) -> tuple[list[PageWork], list[str]]:
    """Return the translation work for all pages or for the named pages, and any warnings.

    For named pages, the work includes the text of the affected sections.
    """
    groups = _groups(book, names)
    past = Past([page.original for page, *_ in groups if page.original], is_thorough=True) if names else None
    work = [work_of(group, book.translations, past) for group in groups]
    failures = past.failures if past else {}
    return work, [f"The history of {source} could not be read: {why}" for source, why in failures.items()]


def plan_marking(site: PlannedSite, names: tuple[str, ...]) -> Plan:
    """Plan to record these pages' translations as current, and to change nothing else in the lock file."""
    book = site.book()
    if not (pages := [page for group in _groups(book, names) for page in group if page.is_translation]):
        return Plan({}, ["No translation of these pages is behind."])
    path, pairs = book.project.lock_file, book.translations.pairs
    lock = book.lock if path.exists() else updated_lock(book)
    states = {
        (pairs[page].version, page.guide.language, page.id): pairs[page].state(as_current(*pairs[page].texts))
        for page in pages
    }
    others = [each for each in lock.translations if (each.version, each.language, each.id) not in states]
    content = lock_content(path, replace(lock, translations=(*others, *states.values())))
    return Plan(
        {path: content}, [f"{page.guide.path} ({page.edition}) is marked as current" for page in pages]
    )


def _groups(book: Book, names: tuple[str, ...]) -> list[list[GuidePage]]:
    asked = {page for name in names for page in _named(book, name)}
    # A group has the versions of a page that need the same work, and its line numbers come from its first
    # page. So sort the page that the user asked for to the front.
    return [
        sorted(group, key=lambda page: page not in asked)
        for group in same_work(book.catalog, book.translations, book.links)
        if not names or asked.intersection(group)
    ]


def _named(book: Book, name: str) -> list[GuidePage]:
    """Return the pages that `name` selects. It is a file path, an address or a page id.

    Naming a page in the original language also selects its translations.
    """
    at_address = book.catalog.page_at(name)
    guides = {at_address.guide} if at_address and at_address.kind == "guide" else set()
    file = Path(os.path.realpath(name))
    for guide in {each for page in book.links for each in (page.guide, page.original) if each}:
        tree = guide.source.tree
        if name in (guide.path, guide.id) or (
            isinstance(tree, FolderTree) and tree.root / guide.path == file
        ):
            guides.add(guide)
    if pages := [page for page in book.links if name == page.id or guides & {page.guide, page.original}]:
        return pages
    known = {each for page in book.links for each in (page.id, page.guide.path)}
    raise GuidebookError(f'there is no page "{name}"{did_you_mean(name, known)}')

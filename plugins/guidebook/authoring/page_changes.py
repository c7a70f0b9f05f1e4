"""The guides that a checkout adds to the website, moves or removes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from guidebook.authoring.first_page import file_on_disk
from guidebook.authoring.recognition import Match, Role, is_from_checkout
from guidebook.book import Book
from guidebook.catalog.chapter_keys import named_chapter
from guidebook.catalog.model import Edition, GuidePage, address_key, lineage
from guidebook.findings import Origin
from guidebook.links.pairing import pair_pages
from guidebook.sources.tree import is_below, join
from guidebook.support.similarity import PageIdentity
from guidebook.support.values import grouped


class Spot(Struct, frozen=True):
    """Where a guide is: in its source, and on the website."""

    origin: Origin
    address: str
    # The id of the guide's chapter, or None if the navigation does not list the guide. `trail` contains the
    # labels of the enclosing chapters, outermost first, such as ("User guide", "Storage").
    chapter: str | None
    trail: tuple[str, ...]
    # The ids of the same chapters as in `trail`. If these change while `chapter` does not, the guide's whole
    # chapter has moved.
    lineage: tuple[str, ...]


class PageChange(Struct, frozen=True):
    kind: Literal["added", "moved", "removed"]
    # Where the guide is now or, if it was removed, where it used to be.
    spot: Spot
    former: Spot | None = None
    # For a removed guide: where its address will redirect to, if anywhere.
    redirect: str = ""


def page_changes(before: Book | None, now: Book, match: Match) -> Iterator[PageChange]:
    def by_edition(book: Book) -> dict[Edition, list[GuidePage]]:
        written = (page for page in book.links if page.guide.language == page.edition.language)
        own = (page for page in written if is_from_checkout(page.guide.source, match))
        return grouped(own, lambda page: page.edition)

    def identify(page: GuidePage) -> PageIdentity:
        return (now if page in now.links or not before else before).articles.identity(page)

    old, new = by_edition(before) if before else {}, by_edition(now)
    targets = now.redirects.permanent_targets()
    for edition in {**new, **old}:
        were, are = old.get(edition, []), new.get(edition, [])
        pairs = pair_pages(were, are, targets, identify)
        successors = dict(pairs)
        kept = set(successors.values())
        yield from (PageChange("added", _spot(now, page)) for page in are if page not in kept)
        for page in were:
            was = _spot(before or now, page)
            if page not in successors:
                target = targets.get(address_key(page.address), "")
                base = now.project.base_path if target.startswith("/") else ""
                yield PageChange("removed", was, redirect=base + target)
            # Ignore `trail` in the comparison, so that renaming a chapter's label does not count as a move.
            elif replace(spot := _spot(now, successors[page]), trail=was.trail) != was:
                yield PageChange("moved", spot, was)


def deleted_pages(book: Book, deleted: list[Role]) -> Iterator[PageChange]:
    """Yield a removal for each page of a source whose folder the checkout has deleted.

    `book` still contains these pages, because such a source is read from the repository that the website
    configures, and not from the checkout.
    """
    names = {each.source for each in deleted}
    for page in book.links:
        is_meant = not page.versioned or page.edition.version == book.catalog.development_version
        source = page.guide.source
        is_deleted = source.name in names and is_below(page.guide.path, join(source.options.path))
        if is_meant and is_deleted and page.guide.language == page.edition.language:
            yield PageChange("removed", _spot(book, page))


def overruled_chapters(book: Book, changed: set[Path]) -> list[str]:
    """Return a warning for each changed guide whose `chapter` setting the website overrides."""
    notes = []
    for page in (each for each in book.links if each.id in book.catalog.editions[each.edition].ranks):
        guide, chapter = page.guide, page.place.chapter if page.place else None
        if named_chapter(guide) not in (None, chapter) and file_on_disk(guide.source, guide.path) in changed:
            notes.append(f'{guide.path}: `chapter` has no effect: the website lists the guide in "{chapter}"')
    return list(dict.fromkeys(notes))


def _spot(book: Book, page: GuidePage) -> Spot:
    chapters = book.catalog.editions[page.edition].chapters
    opened = next((name for name, each in chapters.items() if each.index == page.id), None)
    chapter = page.place.chapter if page.place else opened
    ids = lineage(chapters, chapter or "")
    navigation = book.navigations.get(page.edition)
    trail = map(navigation.chapter_label, ids) if navigation else ids
    address = f"{book.project.base_path}/{re.sub('[%#? ]', lambda sign: quote(sign[0]), page.address)}"
    return Spot(page.guide.origin(), address, chapter, tuple(trail), ids)

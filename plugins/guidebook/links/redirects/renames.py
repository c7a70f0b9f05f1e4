"""Find the guides and folders that upstream has renamed since the lock file was written."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from guidebook.catalog.chapter_keys import named_chapter
from guidebook.catalog.followed_options import keeps_id
from guidebook.catalog.model import Catalog, Contents, GuidePage, address_key, guide_pages
from guidebook.catalog.source_overlay import page_id
from guidebook.config.options import Options
from guidebook.links.redirects.moves import Moves, own_edition
from guidebook.render.articles import Articles
from guidebook.sources.tree import is_below
from guidebook.stored.lock import Lock, Renamed
from guidebook.support.similarity import PageIdentity, clear_matches


def new_renames(
    options: Options, catalog: Catalog, articles: Articles, moves: Moves, lock: Lock
) -> set[Renamed]:
    matched = [
        *moves.matched,
        *_uncovered(options, catalog, articles, lock),
        *_unlisted(catalog, articles, lock),
    ]
    renames = {Renamed(page.guide.source.name, old, page.id, page.guide.id) for old, page in matched}
    return renames | set(_of_folders(matched, catalog, lock))


def _uncovered(
    options: Options, catalog: Catalog, articles: Articles, lock: Lock
) -> Iterator[tuple[str, GuidePage]]:
    """Find the guides that upstream has renamed and that the site's `rename` or `replace` option refers to.

    Looking for lost addresses can miss these. When a guide that replaced another page is renamed, the
    replaced page is published again at the same address.
    """
    for name, source in options.sources.items():
        if not source.rename and isinstance(source.replace, bool):
            continue
        known = {address_key(each.address) for each in lock.addresses}
        for record in lock.addresses:
            is_listed = not record.moved_to and keeps_id(source, record.id)
            if not is_listed or not (edition := own_edition(record, catalog)):
                continue
            versions = (each for each in catalog.sources[edition.version] if each.name == name)
            if all(page_id(guide, each.options) != record.id for each in versions for guide in each.guides):
                pages = guide_pages(catalog.editions[edition].pages.values())
                own = {page.id: page for page in pages if page.guide.source.name == name}
                new = [
                    articles.identity(page) for page in own.values() if address_key(page.address) not in known
                ]
                was = PageIdentity(record.id, record.title, record.fingerprint)
                yield from ((record.id, own[each]) for each in clear_matches([was], new).values())


def _unlisted(catalog: Catalog, articles: Articles, lock: Lock) -> Iterator[tuple[str, GuidePage]]:
    """Find the new ids of unlisted guides, in every edition that lacks the id recorded in the lock file.

    Looking for lost addresses would miss a rename in a new release, which has no recorded addresses yet.
    """
    records = [each for each in lock.addresses if each.is_unlisted and not each.moved_to]
    unlisted = {each.id: PageIdentity(each.id, each.title, each.fingerprint) for each in records}
    known = {each.id for each in lock.addresses} if unlisted else set()
    for contents in catalog.editions.values():
        if lost := [was for name, was in unlisted.items() if name not in contents.pages]:
            new = {page.id: page for page in guide_pages(contents.pages.values()) if page.id not in known}
            articles.prepare(page.original or page.guide for page in new.values())
            matches = clear_matches(lost, [articles.identity(page) for page in new.values()])
            yield from ((old, new[name]) for old, name in matches.items())


def _of_folders(matched: list[tuple[str, GuidePage]], catalog: Catalog, lock: Lock) -> Iterator[Renamed]:
    """Yield a rename for each folder that is gone, if all its guides moved to the same new folder."""
    known = {posixpath.dirname(each.id) for each in lock.addresses} if matched else set()
    destinations = defaultdict(set)
    for old, page in matched:
        if _is_gone(folder := posixpath.dirname(old), catalog.editions[page.edition]):
            destinations[folder].add((page.guide.source.name, posixpath.dirname(page.id)))
    for folder, ((source, new), *others) in destinations.items():
        if not others and new not in known:
            yield Renamed(source, folder, new, "")


def _is_gone(folder: str, contents: Contents) -> bool:
    """Whether a folder no longer exists.

    A chapter with the folder's name may still exist, if a guide's front matter puts the guide in that
    chapter.
    """
    if folder not in contents.chapters:
        return True
    pages = list(guide_pages(contents.pages.values()))
    is_empty = not any(is_below(page.id, folder) for page in pages)
    return is_empty and any(named_chapter(page.guide) == folder for page in pages)

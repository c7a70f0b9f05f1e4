"""Find the new addresses of pages that are in the lock file but no longer in the catalog."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from msgspec import Struct

from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, address_key, guide_pages, is_unlisted
from guidebook.catalog.source_overlay import mounted_id, page_id
from guidebook.reading.model import STANDALONE, localized
from guidebook.render.articles import Articles
from guidebook.sources.tree import below, enclosing_folders
from guidebook.stored.lock import DEVELOPMENT, Published
from guidebook.support.languages import match_language
from guidebook.support.similarity import (
    PageIdentity,
    best_guesses,
    clear_matches,
    is_unrelated,
    plain,
    text_similarity,
)


class Moves(Struct, frozen=True):
    # Maps each old address to the page that it now leads to.
    found: dict[str, Page] = {}
    lost: list[Published] = []
    # Maps old page ids to new ones, by version. It includes the moves of earlier updates.
    renames: dict[str, dict[str, str]] = {}
    # (old page id, current page) for each renamed guide that was recognised by its text.
    matched: list[tuple[str, GuidePage]] = []


def own_edition(record: Published, catalog: Catalog) -> Edition | None:
    """Return the edition that published the address, or None if it is no longer built."""
    edition = _nearest_edition(record.version, record.language, catalog)
    is_own = catalog.version_stored_as(record.version)
    return edition if is_own and match_language(record.language, catalog.languages) else None


def edition_of(record: Published, catalog: Catalog) -> Edition:
    """Return the edition that should serve or redirect the recorded address now."""
    version = catalog.default.version if record.is_default else record.version
    return _nearest_edition(version, record.language, catalog)


def guesses_for(record: Published, catalog: Catalog, articles: Articles) -> list[str]:
    pages = catalog.editions[edition_of(record, catalog)].pages.values()
    return best_guesses(_recorded(record), (articles.identity(page) for page in guide_pages(pages)))


def find_moves(
    records: Iterable[Published],
    catalog: Catalog,
    articles: Articles,
    is_settled: Callable[[Published], bool],
) -> Moves:
    """Find where each lost address moved to. Skip those for which `is_settled` is true."""
    named = {address_key(page.named_address) for page in catalog.by_address.values() if page.named_address}
    live: dict[str, Published] = {}
    missing: list[Published] = []
    moved: list[Published] = []
    for record in records:
        if catalog.page_at(record.address) or address_key(record.address) in named:
            live[address_key(record.address)] = record
        elif not is_settled(record):
            (moved if record.moved_to else missing).append(record)
    finder = _Finder(catalog, articles, live)
    # An earlier redirect may lead to an address that now holds a different page. Look for the page that used
    # to be there too, so that the redirect can follow it.
    led_to = {address_key(record.moved_to) for record in moved}
    displaced = [record for key, record in live.items() if key in led_to and finder.is_displaced(record)]
    successors = finder.follow([*missing, *displaced], moved)

    moves = Moves(renames=finder.renames, matched=finder.matched)
    taken = {address_key(record.address) for record in displaced}
    for record in [*missing, *(record for record in moved if address_key(record.moved_to) in taken)]:
        if page := successors.get(address_key(record.moved_to or record.address)):
            moves.found[record.address] = page
        else:
            moves.lost.append(record)
    for record in moved:
        key = address_key(record.moved_to)
        finder.note_rename(record, successors.get(key) or (None if key in taken else catalog.page_at(key)))
    return moves


class _Finder:
    def __init__(self, catalog: Catalog, articles: Articles, live: dict[str, Published]) -> None:
        self.renames: dict[str, dict[str, str]] = {}
        self.matched: list[tuple[str, GuidePage]] = []
        self._catalog = catalog
        self._articles = articles
        self._live = live

    def is_displaced(self, record: Published) -> bool:
        page = self._catalog.editions[edition_of(record, self._catalog)].pages.get(record.id)
        return bool(record.fingerprint) and not (page and _is_same(record, self._articles.identity(page)))

    def follow(self, records: list[Published], moved: list[Published]) -> dict[str, Page]:
        """Return the page that each record became, by `address_key`."""
        catalog, successors = self._catalog, dict[str, Page]()
        for record in moved:
            self.note_rename(record, catalog.page_at(record.moved_to))
        groups: dict[tuple[bool, Edition, str, str], list[Published]] = defaultdict(list)
        for record in records:
            edition = edition_of(record, catalog)
            is_release = edition.version != _development_of(record, catalog)
            groups[is_release, edition, record.version, record.language].append(record)
        # Process the development version first, because its renames are then applied to the releases too.
        for (_, edition, _, _), group in sorted(groups.items(), key=lambda item: item[0][0]):
            successors |= self._follow_group(group, edition)
        return successors

    def note_rename(self, record: Published, page: Page | None) -> None:
        is_gone = page and record.id not in self._catalog.editions[page.edition].pages
        if page and page.kind == "guide" and record.fingerprint and is_gone:
            self.renames.setdefault(page.edition.version, {})[record.id] = page.id

    def _follow_group(self, records: list[Published], edition: Edition) -> dict[str, Page]:
        """Map the recorded addresses of one former edition to their current pages in `edition`."""
        pages, own = self._catalog.editions[edition].pages, own_edition(records[0], self._catalog)
        lost = {record.id: _recorded(record) for record in records if self.is_displaced(record)}
        kept = {record.id for record in records} - lost.keys()
        matches = clear_matches(
            list(lost.values()), self._new_pages(edition, kept, own is None) if lost else []
        )
        for old, new in matches.items():
            if old not in pages and (match := pages[new]).kind == "guide":
                self.matched.append((old, match))
        if own != edition:
            inherited = self.renames.get(_development_of(records[0], self._catalog), {})
            matches |= {
                old: inherited[old] for old in lost.keys() - pages.keys() if inherited.get(old) in pages
            }
        chapters, successors = _Chapters(self._catalog, edition, matches), {}
        for record in records:
            if record.id not in pages and (translated := self._as_translation(record, edition)):
                successors[address_key(record.address)] = translated
                continue
            page = pages.get(matches.get(record.id, record.id))
            if page and record.id not in matches and self._is_stranger(record, page):
                page = None
            # Do not redirect to a page that has become unlisted, since that would reveal its new name.
            if page and page.id != record.id and is_unlisted(page) and not record.is_unlisted:
                page = None
            if not page and not record.fingerprint:
                page = chapters.successor(record)
            # A page that the new default version lacks may still exist in its original version.
            if not page and own != edition:
                page = (
                    self._catalog.editions[own].pages.get(record.id) if own else chapters.nearest(record.id)
                )
            if page:
                successors[address_key(record.address)] = page
                self.note_rename(record, page)
        return successors

    def _as_translation(self, record: Published, edition: Edition) -> Page | None:
        """Return the translation that a formerly separate page, such as `page_cn.md`, has become."""
        name, language = self._former_pages.get((edition.version, record.id), ("", ""))
        return self._catalog.editions[Edition(edition.version, language)].pages.get(name) if name else None

    @cached_property
    def _former_pages(self) -> dict[tuple[str, str], tuple[str, str]]:
        return {
            (version, mounted_id(guide.translation.former_id, source.options)): (
                page_id(guide, source.options),
                guide.language,
            )
            for version, sources in self._catalog.sources.items()
            for source in sources
            for guide in source.guides
            if guide.translation.former_id
        }

    def _is_stranger(self, record: Published, page: Page) -> bool:
        """Whether the page now at the record's address is unrelated to the page that was recorded there."""
        is_live = address_key(record.address) in self._live
        return is_live and is_unrelated(_recorded(record), self._articles.identity(page))

    def _new_pages(self, edition: Edition, kept: set[str], takes_any: bool) -> list[PageIdentity]:
        """Return the pages that a lost page may have been renamed to.

        If `takes_any` is false, return only pages that are new since the lock file was written. This keeps a
        deleted page from being matched with a similar page that already existed.
        """
        contents = self._catalog.editions[edition]
        pages = [page for page in guide_pages(contents.pages.values()) if page.id not in kept]
        self._articles.prepare(page.original or page.guide for page in pages)
        likenesses = (
            (self._articles.identity(page), self._live.get(address_key(page.address))) for page in pages
        )
        return [
            now for now, was in likenesses if takes_any or not was or was.moved_to or not _is_same(was, now)
        ]


class _Chapters:
    """Finds the chapter to redirect to when the page itself is gone."""

    def __init__(self, catalog: Catalog, edition: Edition, matches: dict[str, str]) -> None:
        self._contents = catalog.editions[edition]
        self._matches = matches

    def successor(self, record: Published) -> Page:
        """Return the page to redirect to when a generated listing, such as a chapter's index, is gone.

        Look for a listing with the same name, or else for the chapter that most of its pages moved to.
        """
        folder, blogs = posixpath.dirname(record.id), self._contents.blogs
        if blogs.list_at and posixpath.basename(record.id) == STANDALONE:
            # Look for a blog listing whose address has the same last segment. For example, `tags/gpu` may
            # have moved to `blog/tags/gpu`.
            namesakes = [
                name
                for address, name in blogs.list_at.items()
                if posixpath.basename(address) == posixpath.basename(folder) and blogs.lists[name].number == 1
            ]
            if len(namesakes) == 1:
                return self._contents.pages[namesakes[0]]
            around = (blogs.list_at.get(each) for each in enclosing_folders(below(folder, STANDALONE)))
            return self._contents.pages[next(filter(None, around), next(iter(blogs.lists)))]
        by_id, by_label = self._by_name
        followed = [name for name, _ in self._destinations[folder].most_common(1)]
        names = (by_id.get(plain(folder)), by_label.get(plain(record.title)), *followed, folder)
        return self.nearest(posixpath.join(next(name for name in names if name is not None), ""))

    def nearest(self, page_id: str) -> Page:
        folder = posixpath.dirname(page_id)
        while folder not in self._contents.chapters:
            folder = posixpath.dirname(folder).strip("/")
        return self._contents.index_of(folder)

    @cached_property
    def _by_name(self) -> tuple[dict[str, str], dict[str, str]]:
        chapters = list(reversed(self._contents.chapters.values()))
        labels = {plain(localized(each.place.labels, "") or each.id): each.id for each in chapters if each.id}
        return {plain(each.id): each.id for each in chapters}, labels

    @cached_property
    def _destinations(self) -> dict[str, Counter[str]]:
        """Map each old folder to the chapters that its pages moved to."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for old, new in self._matches.items():
            if place := self._contents.pages[new].place:
                counts[posixpath.dirname(old)][place.chapter] += 1
        return counts


def _development_of(record: Published, catalog: Catalog) -> str:
    """Return the name of the site's development version, or the source's if it is versioned separately."""
    source, separator, _ = record.version.rpartition(OF_SOURCE)
    return catalog.version_stored_as(source + separator + DEVELOPMENT) or ""


def _nearest_edition(version: str, language: str, catalog: Catalog) -> Edition:
    return Edition(
        catalog.version_stored_as(version) or catalog.default.version,
        match_language(language, catalog.languages) or catalog.default.language,
    )


def _recorded(record: Published) -> PageIdentity:
    return PageIdentity(record.id, record.title, record.fingerprint)


def _is_same(record: Published, page: PageIdentity) -> bool:
    return record.title == page.title or text_similarity(record.fingerprint, page.fingerprint) >= 0.5

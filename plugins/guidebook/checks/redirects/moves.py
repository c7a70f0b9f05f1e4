"""Where the pages went whose addresses the lock file remembers and the catalog lacks."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct

from guidebook.catalog.likeness import Likeness, best_guesses, clear_matches, plain, text_similarity
from guidebook.catalog.model import Catalog, Contents, Edition, Page, address_key
from guidebook.formats.model import localized
from guidebook.markdown.articles import Articles
from guidebook.sources.lock import MOVING, Published
from guidebook.sources.releases import version_key
from guidebook.words import match_language


class Lost(Struct, frozen=True):
    record: Published
    edition: Edition
    candidates: list[str]


class Moves(Struct, frozen=True):
    # By old address.
    found: dict[str, Page] = {}
    lost: list[Lost] = []
    # From old page ids to new, by version. Earlier updates' moves are in it too.
    renames: dict[str, dict[str, str]] = {}


def likeness_of(page: Page, articles: Articles) -> Likeness:
    """Of the original, so that a page and its translations move together."""
    text = page.original or page.text
    return (
        Likeness(page.id, articles.title(text), articles[text].fingerprint)
        if text
        else Likeness(page.id, "", "")
    )


def edition_of(record: Published, catalog: Catalog) -> tuple[Edition, bool]:
    """The edition that takes the record's place, and whether that is its own."""
    versions = {version_key(name): name for name in catalog.versions}
    version = versions.get(
        version_key(catalog.moving_version if record.version == MOVING else record.version)
    )
    language = match_language(record.language, catalog.languages)
    edition = Edition(version or catalog.default.version, language or catalog.default.language)
    return edition, bool(version and language)


def find_moves(
    records: Iterable[Published],
    catalog: Catalog,
    articles: Articles,
    is_settled: Callable[[Published], bool],
) -> Moves:
    """`is_settled` tells the addresses that the configuration has already decided about."""
    moves = Moves()
    missing: dict[tuple[Edition, str, str], list[Published]] = defaultdict(list)
    live: dict[str, Published] = {}
    moved = []
    for record in records:
        if catalog.page_at(record.address):
            live[address_key(record.address)] = record
        elif record.moved_to:
            moved.append(record)
        elif not is_settled(record):
            missing[edition_of(record, catalog)[0], record.version, record.language].append(record)
    for (edition, _, _), group in missing.items():
        _follow(moves, group, catalog.editions[edition], edition_of(group[0], catalog)[1], live, articles)
    for record in [*moved, *(record for group in missing.values() for record in group)]:
        page = moves.found.get(record.moved_to or record.address) or catalog.page_at(
            record.moved_to or record.address
        )
        if (
            page
            and page.text
            and record.fingerprint
            and record.id not in catalog.editions[page.edition].pages
        ):
            moves.renames.setdefault(page.edition.version, {})[record.id] = page.id
    return moves


def _follow(
    moves: Moves,
    missing: list[Published],
    contents: Contents,
    is_own: bool,
    live: dict[str, Published],
    articles: Articles,
) -> None:
    pages = contents.pages
    written = [page for page in pages.values() if page.text]
    lost = {
        r.id: Likeness(r.id, r.title, r.fingerprint) for r in missing if r.fingerprint and r.id not in pages
    }
    likenesses = {}
    if lost:
        articles.prepare(text for page in written if (text := page.original or page.text))
        likenesses = {page.id: likeness_of(page, articles) for page in written}
    kept_ids = {record.id for record in missing}
    # A page that was there all along is no candidate, or a deleted page would lead to its twin.
    new = [
        likeness
        for name, likeness in likenesses.items()
        if name not in kept_ids
        and not (is_own and _was_there(likeness, live.get(address_key(pages[name].address))))
    ]
    matches = clear_matches(list(lost.values()), new)
    for record in missing:
        page = pages.get(matches.get(record.id, record.id))
        if not page and not record.fingerprint:
            page = _chapter_successor(record, matches, contents)
        if not page and not is_own:
            page = _nearest_chapter(record.id, contents)
        if page:
            moves.found[record.address] = page
        else:
            moves.lost.append(
                Lost(record, contents.edition, best_guesses(lost[record.id], likenesses.values()))
            )


def _was_there(page: Likeness, record: Published | None) -> bool:
    if not record or record.moved_to:
        return False
    return record.title == page.title or text_similarity(record.fingerprint, page.fingerprint) >= 0.5


def _chapter_successor(record: Published, matches: dict[str, str], contents: Contents) -> Page:
    """A generated list of pages follows its pages, or else its name. It is never lost."""
    folder = posixpath.dirname(record.id)
    places = (contents.pages[new].place for old, new in matches.items() if posixpath.dirname(old) == folder)
    followed = [name for name, _ in Counter(place.chapter for place in places if place).most_common(1)]
    named = [
        name
        for name, chapter in contents.chapters.items()
        if plain(name) == plain(folder)
        or (name and plain(localized(chapter.place.labels, "") or name) == plain(record.title))
    ]
    return _nearest_chapter(posixpath.join(next(iter(named or followed), folder), ""), contents)


def _nearest_chapter(page_id: str, contents: Contents) -> Page:
    folder = posixpath.dirname(page_id)
    while folder not in contents.chapters:
        folder = posixpath.dirname(folder).strip("/")
    return contents.pages[contents.chapters[folder].index or ""]

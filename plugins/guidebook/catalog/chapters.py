"""Put each page into a chapter, based on its folder, upstream's navigation and the `chapters` option."""

import posixpath
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.model import Chapter
from guidebook.catalog.source_overlay import Merged, MergedPage, page_slug
from guidebook.config.options import ChapterOptions
from guidebook.reading.model import Place
from guidebook.sources.tree import below, is_below, join
from guidebook.support.file_names import without_suffix


class Arrangement(Struct, frozen=True):
    chapters: dict[str, Chapter]
    # The place of each listed page that is not a chapter's index.
    places: dict[str, Place]
    ranks: dict[str, int]


def arrange(merged: Merged, configured: Mapping[str, ChapterOptions]) -> Arrangement:
    merged_pages = merged.pages
    leaders = {chapter.index for chapter in merged.chapters.values()}
    places = {
        name: merged_page.place or Place(posixpath.dirname(name))
        for name, merged_page in merged_pages.items()
        if merged_page.listed and name not in leaders
    }
    ranks = _regroup(places, merged_pages, configured)
    chapters = {"": Chapter("", Place(""))} | merged.chapters
    for place in [*places.values(), *(each.place for each in chapters.values())]:
        add_chapter(chapters, place.chapter, {})
    _cut_cycles(chapters)
    _choose_indexes(chapters, places, merged_pages, ranks)
    for name, options in configured.items():
        if chapter := chapters.get(join(name)):
            chapters[chapter.id] = _configured(chapter, options)
    return Arrangement(chapters, places, ranks)


def add_chapter(chapters: dict[str, Chapter], name: str, configured: Mapping[str, ChapterOptions]) -> None:
    """Add the chapter `name` and its parent chapters, unless they already exist."""
    while name not in chapters:
        chapters[name] = Chapter(name, Place(posixpath.dirname(name)))
        for options in (each for key, each in configured.items() if join(key) == name):
            chapters[name] = _configured(chapters[name], options)
        name = posixpath.dirname(name)


def _regroup(
    places: dict[str, Place], merged_pages: dict[str, MergedPage], configured: Mapping[str, ChapterOptions]
) -> dict[str, int]:
    """Move pages into the chapters whose `pages` patterns match them.

    If several chapters match a page, the most deeply nested one gets it. Return the index of the matching
    pattern for each moved page.
    """
    ranks = {}
    homes = {name: place.chapter for name, place in places.items()}
    for name in sorted(configured, key=lambda name: name.count("/")):
        chapter, taken = join(name), set()
        own = [page for page, home in homes.items() if is_below(home, chapter)]
        for rank, written in enumerate(configured[name].pages):
            pattern = without_suffix(written)
            matched = _matching(pattern, [page for page in own if homes[page] == chapter], chapter)
            # An index page stays with its folder, unless a pattern names its exact id.
            others = [
                page for page in homes if page == pattern or not merged_pages[page].first.route.is_index
            ]
            for page in matched or _matching(pattern, others, posixpath.dirname(chapter)):
                if page not in taken:
                    taken.add(page)
                    places[page], ranks[page] = replace(places[page], chapter=chapter), rank
    return ranks


def _matching(pattern: str, pages: Iterable[str], folder: str) -> list[str]:
    """Return the pages whose id, id relative to `folder`, or file name matches the pattern."""
    return [
        page
        for page in pages
        if ("/" in pattern and fnmatchcase(page, pattern))
        or (is_below(page, folder) and fnmatchcase(below(page, folder), pattern))
        or (is_below(page, folder) and fnmatchcase(posixpath.basename(page), pattern))
    ]


def _cut_cycles(chapters: dict[str, Chapter]) -> None:
    """Break cycles among chapters, since menu entries can name each other as parents."""
    for start in chapters:
        seen, name = set(), start
        while name and name not in seen:
            seen.add(name)
            name = chapters[name].place.chapter
        if name:
            chapters[name] = replace(chapters[name], place=replace(chapters[name].place, chapter=""))


def _choose_indexes(
    chapters: dict[str, Chapter],
    places: dict[str, Place],
    merged_pages: dict[str, MergedPage],
    ranks: dict[str, int],
) -> None:
    """Choose each chapter's index page.

    In order of preference: `index.md`, `foo.md` beside `foo/`, a page at the chapter's address, `README.md`.
    """
    candidates = []
    for name, place in places.items():
        guide, is_placed = merged_pages[name].first, merged_pages[name].place is not None
        if name in chapters and not is_placed and name not in ranks:
            candidates.append((1, name, name))
        elif guide.route.is_index and not is_placed and place.chapter == posixpath.dirname(name):
            candidates.append((3 if is_readme(name) else 0, name, place.chapter))
        elif place.chapter and page_slug(guide) == place.chapter:
            candidates.append((2, name, place.chapter))
    for _, name, chapter in sorted(candidates):
        if not chapters[chapter].index and not chapters[chapter].slug:
            chapters[chapter] = replace(chapters[chapter], index=name)
            del places[name]


def is_readme(page_id: str) -> bool:
    return posixpath.basename(page_id).lower() == "readme"


def _configured(chapter: Chapter, options: ChapterOptions) -> Chapter:
    place, titles = chapter.place, chapter.titles
    if options.title:
        given = {"": options.title} if isinstance(options.title, str) else options.title
        # A language for which the `title` option has no text keeps upstream's translated title.
        titles = {"": next(iter(given.values()))} | given
        place = replace(place, labels=place.labels | titles)
    if options.weight is not None:
        place = replace(place, weight=options.weight)
    return replace(chapter, place=place, titles=titles)

"""Prepare page moves and navigation changes for the report. A change shared by editions is listed once."""

import re
from collections.abc import Iterable, Iterator

from markupsafe import Markup
from msgspec import Struct

from guidebook.review.diff import NavChange, Pair, nav_key
from guidebook.review.report.comparing import compared_words
from guidebook.review.report.model import Block, Word
from guidebook.review.report.writing import comparison_html
from guidebook.stored.manifest import ManifestPage, NavLine
from guidebook.support.sequence_diff import runs
from guidebook.support.values import grouped


class Move(Struct, frozen=True):
    # The old and new address of `pages[0]`, as one inline diff.
    html: Markup
    pages: list[ManifestPage]


class NavStretch(Struct, frozen=True):
    """A run of navigation entries, before and after. None marks where unchanged entries are omitted."""

    is_changed: bool
    before: list[NavLine | None]
    after: list[NavLine | None]


class NavComparison(Struct, frozen=True):
    editions: list[str]
    stretches: list[NavStretch]


def by_page(pages: Iterable[ManifestPage]) -> list[list[ManifestPage]]:
    return list(grouped(pages, lambda page: page.id).values())


def moves(moved: Iterable[Pair]) -> list[Move]:
    found: dict[object, Move] = {}
    for was, now in moved:
        old, new = ([Word(each) for each in re.findall(r"[^/]+|/", page.address)] for page in (was, now))
        words = compared_words(old, new)
        # A renamed page is grouped by its old and new id. Other pages are grouped by the part of the address
        # that changed. For example, all pages that gain `/v1.2/` when the default version changes form one
        # group.
        key = (was.id, now.id) if was.id != now.id else tuple(word for word in words if word.side)
        html = Markup(comparison_html([Block("text", words=words)], "", lambda url, side: None))
        found.setdefault(key, Move(html, [])).pages.append(now)
    return list(found.values())


def nav_comparisons(changes: Iterable[NavChange]) -> list[NavComparison]:
    found: dict[object, NavComparison] = {}
    for change in changes:
        stretches = list(runs(change.before, change.after, nav_key))
        key = tuple(
            tuple(map(nav_key, side)) for is_equal, *sides in stretches if not is_equal for side in sides
        )
        shown = [
            NavStretch(not is_equal, *(list(_around(side) if is_equal else side) for side in (before, after)))
            for is_equal, before, after in stretches
        ]
        found.setdefault(key, NavComparison([], shown)).editions.append(change.edition)
    return list(found.values())


def _around(lines: Iterable[NavLine]) -> Iterator[NavLine | None]:
    """Shorten a run of unchanged navigation entries, yielding None in place of each omitted part.

    Keep the first entry, the last entry, and the chapters that contain the last entry.
    """
    numbered = list(enumerate(lines))
    wanted, depth = {0}, numbered[-1][1].depth + 1
    for number, line in reversed(numbered):
        if line.depth < depth:
            wanted.add(number)
            depth = line.depth
    for number, line in numbered:
        if number in wanted or {number - 1, number + 1} <= wanted:
            yield line
        elif number - 1 in wanted:
            yield None

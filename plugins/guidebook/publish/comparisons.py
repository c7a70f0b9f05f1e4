"""Write a JSON file for each language that lists the changes between any two versions.

`templates/guidebook/version-picker.js` reads the file. Each change is stored once, with the pairs of versions
that it applies to, so the size depends on the number of changes and not of pairs. Versions are numbered from
0, the oldest.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

import msgspec
from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.loading.changes_page import PAGE_ID
from guidebook.catalog.model import Edition
from guidebook.catalog.version_changes import Change, PageState, changes_between
from guidebook.compose.changes_page import (
    compared_versions,
    comparisons_file,
    former_ids_in,
    page_states,
    ref_notes,
)
from guidebook.compose.urls import encoded
from guidebook.support.languages import words_for


class _Line(Struct):
    """One change, shared by several pairs of versions.

    `was` maps each old version to the value before the change, and `now` maps each new version to the value
    after it.
    """

    change: Change
    was: dict[int, str] = {}
    now: dict[int, str] = {}
    # Maps each new version to a list of old versions. Comparing it with any of them shows this change.
    pairs: dict[int, list[int]] = {}


def comparison_files(book: Book) -> dict[str, bytes]:
    files = {}
    for language in book.catalog.languages if book.project.options.version_changes else ():
        if len(versions := compared_versions(book, language)) > 2 and _is_public(book, versions, language):
            files[comparisons_file(language)] = msgspec.json.encode(_comparisons(book, versions, language))
    return files


def _is_public(book: Book, versions: list[str], language: str) -> bool:
    """Whether the comparison file may be published.

    It may not if a plugin removed a changes page or some of its text, since the file would reveal that text.
    """
    editions = [book.catalog.editions[Edition(name, language)] for name in versions]
    pages = (each.pages[PAGE_ID] for each in editions if PAGE_ID in each.pages)
    is_removed = any(PAGE_ID in each.removed for each in editions)
    return not is_removed and not any(book.written[page].has_lost_text for page in pages)


def _comparisons(book: Book, versions: list[str], language: str) -> dict[str, Any]:
    words = words_for(language, book.project.options.words)
    editions = [Edition(name, language) for name in versions]
    states = [page_states(book, each) for each in editions]
    steps = [former_ids_in(book, *pair) for pair in pairwise(editions)]
    changes = book.project.cache.call(list[dict[str, Any]], _stored_changes, states, steps)
    listed = {each.get("page", "") for each in changes}
    return {
        "versions": versions,
        "words": {key: text for key, text in words.items() if key.startswith("change")},
        "refs": [ref_notes(book, name, words) for name in versions],
        "pages": [
            {name: (page.title, encoded(page.address)) for name, page in each.items() if name in listed}
            for each in states
        ],
        "changes": changes,
    }


def _stored_changes(
    states: Sequence[Mapping[str, PageState]], steps: Sequence[Mapping[str, str]]
) -> list[dict[str, Any]]:
    return list(map(_stored, _lines(states, steps)))


def _lines(states: Sequence[Mapping[str, PageState]], steps: Sequence[Mapping[str, str]]) -> list[_Line]:
    """Compare every pair of versions, and merge the changes that several pairs share.

    `steps[n]` maps the page ids of version n + 1 to the ids that the same pages had in version n.
    """
    found: dict[tuple[object, ...], list[_Line]] = defaultdict(list)
    for new in range(1, len(states)):
        former = {name: name for name in states[new]}
        for old in reversed(range(new)):
            former = _followed(former, steps[old], states[new], states[old])
            for change in changes_between(states[old], states[new], former):
                alike = found[*change.order, change.anchor]
                line = next((each for each in alike if _fits(each, change, old, new)), None)
                if not line:
                    alike.append(line := _Line(change))
                line.was[old], line.now[new] = change.was, change.now
                line.pairs.setdefault(new, []).append(old)
    return [line for key in sorted(found) for line in found[key]]


def _followed(
    former: Mapping[str, str], step: Mapping[str, str], new: Mapping[str, object], old: Mapping[str, object]
) -> dict[str, str]:
    """Extend `former`, a map from current page ids to earlier ids, back by one more version.

    A page that is missing from the versions in between is matched by its id.
    """
    followed = {name: step[was] for name, was in former.items() if was in step}
    return {name: name for name in (new.keys() & old.keys()) - set(followed.values())} | followed


def _fits(line: _Line, change: Change, old: int, new: int) -> bool:
    return line.was.get(old, change.was) == change.was and line.now.get(new, change.now) == change.now


def _stored(line: _Line) -> dict[str, Any]:
    stored = msgspec.structs.asdict(line.change) | {
        "page": line.change.page.id,
        "was": _steps(line.was),
        "now": _steps(line.now),
        "pairs": list(_ranges(line.pairs)),
    }
    return {key: value for key, value in stored.items() if value}


def _steps(values: Mapping[int, str]) -> list[tuple[int, str]]:
    """Return a (version, value) pair for each version where the value changes.

    For example, `{0: "a", 1: "a", 2: "b"}` gives `[(0, "a"), (2, "b")]`.
    """
    runs = groupby(sorted(values.items()), lambda each: each[1])
    return [next(run) for _, run in runs] if any(values.values()) else []


def _ranges(pairs: Mapping[int, list[int]]) -> Iterator[tuple[int, int, int, int]]:
    """Compress the pairs of versions into ranges: (first old, last old, first new, last new)."""
    news = defaultdict(list)
    for new, olds in pairs.items():
        for run in _runs(olds):
            news[run].append(new)
    return ((*olds, *run) for olds, each in news.items() for run in _runs(each))


def _runs(numbers: list[int]) -> Iterator[tuple[int, int]]:
    for _, group in groupby(enumerate(sorted(numbers)), lambda each: each[1] - each[0]):
        run = [number for _, number in group]
        yield run[0], run[-1]

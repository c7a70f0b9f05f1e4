"""Apply the edits made in one text to a similar text, but only where their position is unambiguous."""

from bisect import bisect_left
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from guidebook import limits
from guidebook.editing.word_patch import (
    Outcome,
    is_within,
    patch_words,
    solid,
    spliced,
    tokens_of,
    word_changes,
)
from guidebook.errors import LimitError
from guidebook.support.sequence_diff import runs
from guidebook.support.text import decode

# A line must have at least this many bytes to help find where an edit belongs. Shorter lines, such as a lone
# `}`, occur too often.
_TELLING = 8
# An edit is searched for between the nearest lines that both texts share. If those are more than about this
# many lines apart, search only near a word of the edit that occurs once in the target.
_LONG_GAP = 100

# A range of line numbers, and the lines that replace it.
_Change = tuple[int, int, list[str]]


class Edit(Struct, frozen=True):
    # The line number in the edited text.
    line: int
    outcome: Outcome


class _Hunk(Struct, frozen=True):
    start: int
    old: list[str]
    new: list[str]
    line: int


def patch_file(before: str, after: str, target: bytes) -> tuple[bytes, list[Edit]]:
    """Apply the edits between `before` and `after` to `target`. Return the result and each edit's outcome.

    Lines that no edit touches keep their bytes.
    """
    text = decode(target)
    changes, edits = _stable_changes(before.split("\n"), after.split("\n"), text.split("\n"))
    saved = target.removeprefix(BOM_UTF8).splitlines(keepends=True)
    lines = text.split("\n")
    endings = [line[len(line.rstrip(b"\r\n")) :].decode() for line in saved][: len(lines) - 1]
    # Give the last line a line ending too, in case lines are added after it. It is stripped again below.
    endings.append(endings[-1] if endings else "\n")
    with_endings = []
    for start, end, replacement in changes:
        own = dict(zip(lines[start:end], endings[start:end], strict=True))
        usual = endings[min(start, len(endings) - 1)]
        with_endings.append((start, end, [line + own.get(line, usual) for line in replacement]))
    result = spliced([line + ending for line, ending in zip(lines, endings, strict=True)], with_endings)
    result[-1:] = [each.rstrip("\r\n") for each in result[-1:]]
    return (BOM_UTF8 if target.startswith(BOM_UTF8) else b"") + "".join(result).encode(), edits


def _stable_changes(old: list[str], new: list[str], target: list[str]) -> tuple[list[_Change], list[Edit]]:
    """Return the changes to make and each edit's outcome.

    Make no changes if applying the edits a second time would change the target again, since their position is
    then unreliable.
    """
    hunks = list(_hunks(old, new))
    changes, edits = _changes(hunks, old, new, target)
    if changes and _changes(hunks, old, new, spliced(target, changes) or [""])[0]:
        return [], [Edit(each.line, "not there") if each.outcome == "carried" else each for each in edits]
    return changes, edits


def _changes(
    hunks: list[_Hunk], old: list[str], new: list[str], target: list[str]
) -> tuple[list[_Change], list[Edit]]:
    if target == new:
        return [], [Edit(each.line, "already there") for each in hunks]
    if target == old:
        copied = [(each.start, each.start + len(each.old), each.new) for each in hunks]
        return copied, [Edit(each.line, "carried") for each in hunks]
    placer, end = _Placer(old, target), 0
    outcomes: list[Outcome] = []
    changes: dict[int, _Change] = {}
    for number, hunk in enumerate(hunks):
        outcome, change = placer.place(hunk)
        if change and change[0] < end:
            outcome = "not there"
        elif change:
            changes[number], end = change, change[1]
        outcomes.append(outcome)
    while lossy := _lossy(changes, new, target):
        for number in lossy:
            del changes[number]
            outcomes[number] = "not there"
    return list(changes.values()), [
        Edit(each.line, outcome) for each, outcome in zip(hunks, outcomes, strict=True)
    ]


def _lossy(changes: dict[int, _Change], new: list[str], target: list[str]) -> list[int]:
    """Return the keys of the changes that would remove too many copies of a line from the target.

    After the changes, a line must occur in the target at least as often as in `new`, the edited text. For
    example, an edit may delete one of two equal lines, while the target has only one. Or an edit may move a
    line to a section that the target lacks, so that only the deletion would apply.
    """
    kept, result = Counter(solid(new)), Counter(solid(spliced(target, list(changes.values()))))
    lossy = []
    for number, (start, end, replacement) in changes.items():
        removed = Counter(solid(target[start:end])) - Counter(solid(replacement))
        lines = list(filter(_is_telling, removed)) or ([] if solid(replacement) else list(removed))
        if any(result[line] < kept[line] for line in lines):
            lossy.append(number)
    return lossy


def _hunks(old: list[str], new: list[str]) -> Iterator[_Hunk]:
    start = line = 0
    stretches: list[_Hunk] = []
    for is_equal, before, after in runs(old, new, str):
        if not is_equal:
            last = stretches[-1] if stretches else None
            between = old[last.start + len(last.old) : start] if last else []
            # Merge this hunk with the previous one if only blank lines, short lines or code fences lie
            # between them. Such lines are often equal in both texts by chance.
            if last and not any(map(_is_telling, between)) and not _is_line_by_line(before, after):
                last.old.extend([*between, *before])
                last.new.extend([*between, *after])
            else:
                stretches.append(_Hunk(start, list(before), list(after), line + 1))
        start, line = start + len(before), line + len(after)
    for hunk in stretches:
        if _is_line_by_line(hunk.old, hunk.new):
            pairs = enumerate(zip(hunk.old, hunk.new, strict=True))
            yield from (
                _Hunk(hunk.start + n, [was], [now], hunk.line + n) for n, (was, now) in pairs if was != now
            )
        else:
            yield hunk


def _is_line_by_line(old: Sequence[str], new: Sequence[str]) -> bool:
    pairs = zip(old, new, strict=True)
    return len(old) == len(new) and all(fuzz.ratio(was[:2000], now[:2000]) > 60 for was, now in pairs)


def _is_telling(line: str) -> bool:
    return len(line.strip().encode()) >= _TELLING and not line.lstrip().startswith(("```", "~~~"))


class _Placer:
    """Finds the position in the target text at which each hunk applies."""

    def __init__(self, old: list[str], target: list[str]) -> None:
        self._old = old
        self._target = target
        self._work = 0
        # Maps each line number of the old text to that of the same line in the target.
        self._places: dict[int, int] = {}
        here = there = 0
        for is_equal, ours, theirs in runs(old, target, str.rstrip):
            # Ignore short runs of common lines, which can be equal by chance.
            if is_equal and (any(map(_is_telling, ours)) or len(ours) > 2 or here == there == 0):
                self._places |= {here + step: there + step for step in range(len(ours))}
            here, there = here + len(ours), there + len(theirs)
        self._common = [-1, *self._places, len(old)]

    def place(self, hunk: _Hunk) -> tuple[Outcome, _Change | None]:
        end = hunk.start + len(hunk.old)
        above = self._common[bisect_left(self._common, hunk.start) - 1]
        below = self._common[bisect_left(self._common, end)]
        first, last = self._places.get(above, -1) + 1, self._places.get(below, len(self._target))
        if max(last - first, below - above) > _LONG_GAP + len(hunk.old) + len(hunk.new):
            return self._by_rare_word(hunk, first, last)
        region, lead, tail = self._target[first:last], self._old[above + 1 : hunk.start], self._old[end:below]
        self._spend(10 * sum(map(len, [*region, *lead, *tail])))
        if region == [*lead, *hunk.new, *tail]:
            return "already there", None
        is_same = list(map(str.rstrip, region)) == list(map(str.rstrip, [*lead, *hunk.old, *tail]))
        if is_same and (hunk.old or not region):
            return "carried", (first + len(lead), last - len(tail), hunk.new)
        if solid(region) == solid([*lead, *hunk.new, *tail]):
            return "already there", None
        has_new = any(map(_is_telling, hunk.new)) and is_within(solid(hunk.new), solid(region))
        if not solid(hunk.old):
            # The hunk only inserts lines, so there is no old text to search for. The lines around it differ
            # in the target too, so there is no safe place to insert.
            return ("already there" if has_new else "not there"), None
        if has_new and not is_within(solid(hunk.new), solid(hunk.old)):
            return "already there", None
        return self._by_words(hunk, first, last)

    def _by_rare_word(self, hunk: _Hunk, first: int, last: int) -> tuple[Outcome, _Change | None]:
        """Search only near a word of the hunk that occurs on exactly one line of the target."""
        lines = (self._lines_by_word.get(word, ()) for word in solid(tokens_of(hunk.old)))
        line = next((each[0] for each in lines if len(each) == 1 and first <= each[0] < last), None)
        if line is None:
            return "not there", None
        return self._by_words(hunk, max(first, line + 1 - len(hunk.old)), min(last, line + len(hunk.old)))

    def _by_words(self, hunk: _Hunk, first: int, last: int) -> tuple[Outcome, _Change | None]:
        region, old = self._target[first:last], tokens_of(hunk.old)
        changes = word_changes(old, tokens_of(hunk.new))
        self._spend(len(changes) * sum(map(len, region)))
        outcome, tokens = patch_words(old, changes, tokens_of(region))
        if outcome != "carried":
            return outcome, None
        merged = "".join(tokens).split("\n")[1:-1]
        same_start = Prefix.similarity(region, merged)
        same_end = Postfix.similarity(region[same_start:], merged[same_start:])
        return outcome, (first + same_start, last - same_end, merged[same_start : len(merged) - same_end])

    @cached_property
    def _lines_by_word(self) -> dict[str, list[int]]:
        lines = defaultdict(list)
        for number, line in enumerate(self._target):
            for word in set(tokens_of([line])):
                lines[word].append(number)
        return lines

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > limits.MERGE_WORK:
            raise LimitError("it differs too widely from the edited page; carry the edits by hand")

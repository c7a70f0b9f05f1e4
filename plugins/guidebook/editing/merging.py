"""Making one text's edits in another text, but only where it is certain what they mean there."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from guidebook.aligning import runs

Outcome = Literal["carried", "already there", "not there"]

# A word with the signs inside it, a run of spaces, or any other character.
_TOKEN = re.compile(r"[A-Za-z0-9_]+(?:[-./:][A-Za-z0-9_]+)*|[ \t]+|[\s\S]")
# How many words on each side of a change have to be the same.
_CONTEXT = 3
# A shorter line could be anywhere, as a fence or a brace is.
_TELLING = 8


class Edit(Struct, frozen=True):
    # In the edited text.
    line: int
    outcome: Outcome


class _Hunk(Struct, frozen=True):
    start: int
    old: list[str]
    new: list[str]
    line: int


def carried(before: str, after: str, target: str) -> tuple[str, list[Edit]]:
    """The target with each edit that fits it, and what became of every edit."""
    old, new, lines = before.split("\n"), after.split("\n"), target.split("\n")
    places = _places(old, lines)
    edits, changes = [], list[tuple[int, int, list[str]]]()
    for hunk in _hunks(old, new):
        outcome, change = _placed(hunk, old, lines, places)
        if change and changes and change[0] < changes[-1][1]:
            outcome, change = "not there", None
        changes += [change] if change else []
        edits.append(Edit(hunk.line, outcome))
    for start, end, replacement in reversed(changes):
        lines[start:end] = replacement
    return "\n".join(lines), edits


def _hunks(old: list[str], new: list[str]) -> Iterator[_Hunk]:
    start = line = 0
    stretches: list[_Hunk] = []
    for is_equal, before, after in runs(old, new, str):
        if not is_equal:
            last = stretches[-1] if stretches else None
            between = old[last.start + len(last.old) : start] if last else []
            # Blank lines and fences match by chance, and would cut a rewritten passage into senseless pieces.
            if last and not any(map(_is_telling, between)) and not _is_line_by_line(before, after):
                stretches[-1] = _Hunk(
                    last.start, [*last.old, *between, *before], [*last.new, *between, *after], last.line
                )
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
    return len(old) == len(new) and all(fuzz.ratio(*pair) > 60 for pair in zip(old, new, strict=True))


def _is_telling(line: str) -> bool:
    return len(line.strip().encode()) >= _TELLING and not line.lstrip().startswith(("```", "~~~"))


def _places(old: list[str], target: list[str]) -> dict[int, int]:
    """Where the target has the same lines, by their numbers."""
    places: dict[int, int] = {}
    here = there = 0
    for is_equal, ours, theirs in runs(old, target, str.rstrip):
        # One or two plain lines are equal by chance.
        if is_equal and (any(map(_is_telling, ours)) or len(ours) > 2 or here == there == 0):
            places |= {here + step: there + step for step in range(len(ours))}
        here, there = here + len(ours), there + len(theirs)
    return places


def _placed(
    hunk: _Hunk, old: list[str], target: list[str], places: dict[int, int]
) -> tuple[Outcome, tuple[int, int, list[str]] | None]:
    """With the lines of the target to replace, and their replacement."""
    end = hunk.start + len(hunk.old)
    above = next((number for number in reversed(range(hunk.start)) if number in places), -1)
    below = next((number for number in range(end, len(old)) if number in places), len(old))
    first, last = places.get(above, -1) + 1, places.get(below, len(target))
    region, lead, tail = target[first:last], old[above + 1 : hunk.start], old[end:below]
    if region == [*lead, *hunk.new, *tail]:
        return "already there", None
    if list(map(str.rstrip, region)) == list(map(str.rstrip, [*lead, *hunk.old, *tail])) and (
        hunk.old or not region
    ):
        return "carried", (first + len(lead), last - len(tail), hunk.new)
    if _solid(region) == _solid([*lead, *hunk.new, *tail]):
        return "already there", None
    has_new = any(map(_is_telling, hunk.new)) and _is_within(_solid(hunk.new), _solid(region))
    if not _solid(hunk.old):
        # What is only inserted has no text to be found by, and the target has other text in its place.
        return ("already there" if has_new else "not there"), None
    if has_new and not _is_within(_solid(hunk.new), _solid(hunk.old)):
        return "already there", None
    return _by_words(hunk, region, first)


def _by_words(
    hunk: _Hunk, region: list[str], first: int
) -> tuple[Outcome, tuple[int, int, list[str]] | None]:
    """All of the hunk's changes, each found once with the words around it, or none of them."""
    old, new, theirs = (_TOKEN.findall("\n".join(["", *lines, ""])) for lines in (hunk.old, hunk.new, region))
    changes = []
    for start, end, words in _word_changes(old, new):
        left, right = _context(old[:start][::-1])[::-1], _context(old[end:])
        found, done = (_occurrences([*left, *middle, *right], theirs) for middle in (old[start:end], words))
        if len(found) == 1 and not done:
            changes.append((found[0] + len(left), found[0] + len(left) + end - start, words))
        elif len(done) != 1 or found:
            return "not there", None
    if not changes:
        return "already there", None
    if any(one[1] > other[0] for one, other in pairwise(changes)):
        return "not there", None
    for start, end, words in reversed(changes):
        theirs[start:end] = words
    merged = "".join(theirs).split("\n")[1:-1]
    same_start = Prefix.similarity(region, merged)
    same_end = Postfix.similarity(region[same_start:], merged[same_start:])
    return "carried", (
        first + same_start,
        first + len(region) - same_end,
        merged[same_start : len(merged) - same_end],
    )


def _word_changes(old: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    """Changes that are nearer than their contexts reach are one."""
    changes: list[tuple[int, int, list[str]]] = []
    position = 0
    for is_equal, before, after in runs(old, new, str):
        if not is_equal:
            start, words = position, list(after)
            if changes and len(_solid(old[changes[-1][1] : position])) < _CONTEXT:
                start, end, earlier = changes.pop()
                words = [*earlier, *old[end:position], *words]
            changes.append((start, position + len(before), words))
        position += len(before)
    return changes


def _context(tokens: list[str]) -> list[str]:
    solid = [number for number, token in enumerate(tokens) if token.strip()]
    return tokens[: solid[_CONTEXT - 1] + 1] if len(solid) >= _CONTEXT else tokens


def _solid(parts: Sequence[str]) -> list[str]:
    return [each.rstrip() for each in parts if each.strip()]


def _occurrences(wanted: list[str], parts: list[str]) -> list[int]:
    return [
        start
        for start, part in enumerate(parts)
        if [part] == wanted[:1] and parts[start : start + len(wanted)] == wanted
    ]


def _is_within(wanted: list[str], parts: list[str]) -> bool:
    return bool(_occurrences(wanted, parts))

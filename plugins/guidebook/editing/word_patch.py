"""Apply a change of a few words to a text that differs elsewhere."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from guidebook.support.sequence_diff import runs

Outcome = Literal["carried", "already there", "not there"]

# A word with any inner punctuation, a run of spaces, or any other character.
_TOKEN = re.compile(r"[A-Za-z0-9_]++(?:[-./:][A-Za-z0-9_]++)*+|[ \t]++|[\s\S]")
# The number of words on each side of a change that must match in the target.
_CONTEXT = 3
# Look at no more than this many tokens on each side of a change to find its `_CONTEXT` words.
_WINDOW = 40


def tokens_of(lines: Sequence[str]) -> list[str]:
    return _TOKEN.findall("\n".join(["", *lines, ""]))


def solid(parts: Sequence[str]) -> list[str]:
    """Return the non-blank parts, without trailing white space."""
    return [each.rstrip() for each in parts if each.strip()]


def word_changes(old: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    """Return (start, end, new tokens) for each changed range of `old`. Nearby changes are merged."""
    changes: list[tuple[int, int, list[str]]] = []
    position = 0
    for is_equal, before, after in runs(old, new, str):
        if not is_equal:
            start, words = position, list[str]()
            if changes and len(solid(old[changes[-1][1] : position])) < _CONTEXT:
                start, end, words = changes.pop()
                words += old[end:position]
            words += after
            changes.append((start, position + len(before), words))
        position += len(before)
    return changes


def patch_words(
    old: list[str], changes: list[tuple[int, int, list[str]]], target: list[str]
) -> tuple[Outcome, list[str]]:
    """Apply the changes to the target's tokens, and return the outcome and the resulting tokens.

    Each change is found by its old words plus the words around them. If a change is neither found exactly
    once nor already made, the target is returned unchanged.
    """
    text, found_changes = _searchable(target), []
    for start, end, words in changes:
        left = _context(old[max(start - _WINDOW, 0) : start][::-1])[::-1]
        right = _context(old[end : end + _WINDOW])
        found, done = (
            _offsets(_searchable([*left, *each, *right]), text) for each in (old[start:end], words)
        )
        if len(found) == 1 and not done:
            first = text.count("\0", 0, found[0]) + len(left)
            found_changes.append((first, first + end - start, words))
        elif len(done) != 1 or found:
            return "not there", target
    if not found_changes:
        return "already there", target
    if any(one[1] > other[0] for one, other in pairwise(found_changes)):
        return "not there", target
    return "carried", spliced(target, found_changes)


def spliced(parts: list[str], changes: list[tuple[int, int, list[str]]]) -> list[str]:
    """Apply (start, end, replacement) changes to a list. They must be in order and must not overlap."""
    result, position = list[str](), 0
    for start, end, replacement in changes:
        result += [*parts[position:start], *replacement]
        position = end
    return result + parts[position:]


def is_within(wanted: list[str], parts: list[str]) -> bool:
    return bool(wanted) and _searchable(wanted) in _searchable(parts)


def _searchable(parts: list[str]) -> str:
    """Join the parts with separators, so that a substring search matches only whole parts."""
    return "\0".join(["", *(each.replace("\0", "\1") for each in parts), ""])


def _offsets(wanted: str, text: str) -> list[int]:
    """Return where the first two matches start."""
    first = text.find(wanted)
    return [each for each in (first, text.find(wanted, first + 1)) if each >= 0] if first >= 0 else []


def _context(tokens: list[str]) -> list[str]:
    words = [number for number, token in enumerate(tokens) if token.strip()]
    return tokens[: words[_CONTEXT - 1] + 1] if len(words) >= _CONTEXT else tokens

"""Fit a correction's edits into one version of a file, whose surrounding lines may differ."""

import re
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct
from rapidfuzz import fuzz

from guidebook.sources.corrections.patches import Edit
from guidebook.sources.git import git

# "applied": the edit changed the text. "present": the text already has the edit's new lines. "absent": it has
# neither the old lines nor the new.
State = Literal["applied", "present", "absent"]

# The minimum length of text that can locate an edit. Shorter text, such as a fence, may match by chance.
_TELLING = 8
# The similarity, out of 100, at which a line counts as a reworded form of a line that an edit removes.
# `_RELATED` is enough if the line still has all the words that the edit removes.
_REWORDED, _RELATED = 60, 35
# A word is common if this many lines of a file have it.
_COMMON = 4
# Words that are common in any guide.
_USUAL_VALUES = "latest master stable default false enabled disabled always never https localhost"
_GRAMMAR = """a an the is are was were be been has have had do does to of in on at by for from with as and or
    it its this that these those which who then than will can may A An The It This"""
# The similarity, out of 100, at which a line counts as part of a longer line.
_CONTAINED = 75
# The similarity, out of 100, at which an existing line counts as the same as a line that an edit inserts.
_NEARLY_EQUAL = 90
# For finding a passage that upstream has rewrapped. `_REWRAPPED` is the similarity needed, out of 100.
# Passages shorter than `_PASSAGE` characters are ignored, and only the first `_LONGEST` are compared.
_REWRAPPED, _PASSAGE, _LONGEST = 85, 24, 2000
_TERM = re.compile(r"\s*+[-*+|] *+`[^`]++`")


class Fitted(Struct, frozen=True):
    text: str
    # The state of each edit, in the order of the edits.
    states: list[State]
    # For each edit, the indexes in the original text of the lines that it replaced. For an insertion, these
    # are the context lines around it.
    places: list[tuple[int, ...]]


class _Place(Struct, frozen=True):
    start: int
    # How many of the edit's context lines match the file, above and below this position.
    above: int
    below: int


def fit(text: str, edits: list[Edit]) -> Fitted:
    """Apply each edit whose position in the text is unambiguous."""
    states: list[State] = []
    places: list[tuple[int, ...]] = []
    # Each line's index in the given text, or -1 for a new line.
    indexes = list(range(text.count("\n") + 1))
    for edit in edits:
        lines, window = text.removesuffix("\n").split("\n"), range(0)
        old, new = _place(lines, edit.removed, edit), _place(lines, edit.added, edit)
        if new and (not old or _is_done(edit, old, new)):
            states.append("present")
        elif old and not _has_reworded_insertion(lines, edit, old):
            states.append("applied")
            window = range(old.start, old.start + len(edit.removed))
            if not any(map(str.strip, edit.removed)):
                window = range(window.start - old.above, window.stop + old.below)
        else:
            states.append("absent")
        places.append(tuple(indexes[each] for each in window if lines[each].strip() and indexes[each] >= 0))
        if old and states[-1] == "applied":
            text = _applied(text, edit, old)
            indexes[old.start : old.start + len(edit.removed)] = [-1] * len(edit.added)
    return Fitted(text, states, places)


def remnants(lines: list[str], edit: Edit, *, is_strict: bool = False) -> list[str]:
    """Return the lines that seem to repeat, in other words, the text that an edit removes.

    With `is_strict`, a similar line counts even if it contains none of the removed words.
    """
    kept, new = _words(" ".join(edit.added)), _words(" ".join(edit.added)) - _words(" ".join(edit.removed))
    found = []
    # A rare word may be a secret wherever it stands. A plain word that many lines use is not.
    counts = Counter(word for line in lines for word in _words(line))
    common = {word for word, count in counts.items() if count >= _COMMON and re.fullmatch("[a-z]+", word)}
    common.update(f"{_USUAL_VALUES} {_GRAMMAR}".split())
    for line in (each for each in lines if each.strip() and each not in edit.added):
        for removed in (each for each in edit.removed if each.strip()):
            likeness, taken_out = _likeness(_unpadded(line), _unpadded(removed)), _words(removed) - kept
            left = taken_out & _words(line)
            is_unmended = left or is_strict or (not taken_out and not new <= _words(line))
            has_all = (
                left - common and left == taken_out and (likeness >= _RELATED or min(map(len, left)) > 4)
            )
            is_reworded = has_all or (is_unmended and likeness >= _REWORDED) or _has_most(line, taken_out)
            if line not in edit.above + edit.below and (is_reworded or (left and _extends(line, removed))):
                found.append(line)
    return list(dict.fromkeys([*found, *_rewrapped(lines, edit)]))


def rewordings(lines: list[str], edit: Edit) -> list[str]:
    """Return the lines that seem to say, in other words, what an edit inserts."""
    if any(map(str.strip, edit.removed)):
        return []
    inserted = [each for each in edit.added if _is_telling([each])]
    return [
        line
        for line in lines
        if line.strip() and line not in edit.above + edit.below
        if any(_likeness(_unpadded(line), _unpadded(each)) >= _REWORDED for each in inserted)
        or any(_has_same_term(line, each) for each in inserted)
    ]


def _has_most(line: str, words: set[str]) -> bool:
    """Whether a line has three quarters of several words, in any order. Words such as "the" do not count."""
    telling = set(map(str.lower, words.difference(_GRAMMAR.split())))
    return len(telling) > 3 and 4 * len(telling & _words(line.lower())) >= 3 * len(telling)


def _extends(line: str, other: str) -> bool:
    """Whether a line has all the words of another in order, whatever markup and text it adds."""
    words, wanted = iter(re.findall(r"\w+", line.lower())), re.findall(r"\w+", other.lower())
    return len(wanted) > 1 and all(word in words for word in wanted)


def _likeness(one: str, other: str) -> float:
    """Return how similar two lines are, out of 100, even if one is the other with much text added or cut."""
    is_long = min(len(one), len(other)) >= _PASSAGE
    within = fuzz.partial_ratio(one, other, score_cutoff=_CONTAINED) if is_long else 0
    return max(fuzz.ratio(one, other), within)


def _rewrapped(lines: list[str], edit: Edit) -> list[str]:
    """Return the lines that contain an edit's old text, or nearly that, but with different line breaks."""
    old, new = _unwrapped(edit.removed)[:_LONGEST], _unwrapped(edit.added)[:_LONGEST]
    text = _unwrapped(lines)
    if len(old) < _PASSAGE or len(text) < len(old) // 2:
        return []
    match = fuzz.partial_ratio_alignment(old, text, score_cutoff=_REWRAPPED)
    # Ignore the match if the edit's new text matches at least as closely. Upstream has then probably adopted
    # the edit and rewrapped the result.
    if not match or (new and new not in old and fuzz.partial_ratio(new, text) >= match.score):
        return []
    ends = accumulate(len(_unwrapped([line])) for line in lines)
    return [
        line
        for line, (start, end) in zip(lines, pairwise([0, *ends]), strict=True)
        if 2 * (min(end, match.dest_end) - max(start, match.dest_start)) > min(end - start, _PASSAGE)
        if line not in edit.added + edit.above + edit.below
    ]


def has_rewrapped(text: str, lines: list[str]) -> bool:
    """Whether the text has these lines with other line breaks. A short passage does not count."""
    return len(passage := _unwrapped(lines)) >= _PASSAGE and passage in _unwrapped([text])


def _unpadded(line: str) -> str:
    """Collapse runs of spaces and truncate the line. Otherwise padded table rows would all look similar."""
    return " ".join(line.split())[:_LONGEST]


def _unwrapped(lines: list[str]) -> str:
    return "".join("".join(lines).split())


def has_lines(text: str, lines: list[str]) -> bool:
    """Whether the text contains these lines consecutively, and they are too long to match by chance."""
    return _is_telling(lines) and bool(_places(text.split("\n"), lines))


def has_passage(text: str, edits: list[Edit]) -> bool:
    """Whether the text contains one of the edits, in its old or new form, along with its context lines."""
    return any(
        has_lines(text, edit.above + rest)
        for edit in edits
        for rest in (edit.removed + edit.below, edit.added + edit.below, edit.removed)
    )


def _has_reworded_insertion(lines: list[str], edit: Edit, place: _Place) -> bool:
    """Whether a line very like one that the edit inserts already exists near the insertion point."""
    if any(map(str.strip, edit.removed)) or _agreement(place) == len(edit.above) + len(edit.below):
        return False
    reach = len(edit.added) + 1
    near = set(lines[max(place.start - reach, 0) : place.start + reach]) - {*edit.above, *edit.below}
    return any(
        fuzz.ratio(_unmarked(line), _unmarked(added)) >= _NEARLY_EQUAL or _has_same_term(line, added)
        for added in edit.added
        if _is_telling([_unmarked(added)])
        for line in near - {added}
    )


def _has_same_term(one: str, other: str) -> bool:
    """Whether two list items or table rows start with the same code, such as the name of an option."""
    term = _TERM.match(one)
    return bool(term and other.startswith(term[0]))


def _unmarked(line: str) -> str:
    """Return a line's words in lower case, without markup or punctuation."""
    return " ".join(re.findall(r"\w+", line[:_LONGEST].lower()))


def _is_done(edit: Edit, old: _Place, new: _Place) -> bool:
    """Decide whether an edit is already applied, when the text contains both its old and its new lines."""
    if _agreement(new) != _agreement(old):
        return _agreement(new) > _agreement(old)
    # If the new lines include the old ones, finding both is expected once the edit is applied. Otherwise, go
    # by which match is nearer to the line number in the patch.
    only_adds = bool(edit.added and _places(edit.added, edit.removed))
    return only_adds or abs(new.start - edit.start) < abs(old.start - edit.start)


def _place(lines: list[str], wanted: list[str], edit: Edit) -> _Place | None:
    """Find where the lines in `wanted` occur in `lines`, preferring the match with the most matching context.

    Return None if there is no match, or if the choice is ambiguous.
    """
    places = _candidates(lines, wanted, edit)
    best = max(map(_agreement, places), default=0)
    likeliest = [each for each in places if _agreement(each) == best]
    if best == len(edit.above) + len(edit.below) and (best or wanted):
        # All the context matches, so choose the place nearest to the original line number, as git does.
        return min(likeliest, key=lambda each: abs(each.start - edit.start), default=None)
    if places[1:] and any(map(str.strip, wanted)):
        likeliest = _among_twins(places, edit)
    if len(likeliest) != 1:
        return None
    return likeliest[0] if _is_telling(wanted + _matched_context(likeliest[0], edit)) else None


def _candidates(lines: list[str], wanted: list[str], edit: Edit) -> list[_Place]:
    return [
        _Place(
            start,
            _common(lines[max(start - len(edit.above), 0) : start][::-1], edit.above[::-1]),
            _common(lines[start + len(wanted) : start + len(wanted) + len(edit.below)], edit.below),
        )
        for start in _places(lines, wanted)
    ]


def _among_twins(places: list[_Place], edit: Edit) -> list[_Place]:
    """Return the places that may be meant, when a file has an edit's lines several times.

    A matching neighbour with words, such as the YAML key above a value, decides. Fences and blank lines match
    by chance, so without such a neighbour a place must match on both sides, and no worse than any other.
    """
    above, below = (bool(_words("".join(each))) for each in (edit.above[-1:], edit.below[:1]))
    near = [each for each in places if (above and each.above) or (below and each.below)]
    if len(near) == 1:
        return near
    most = _Place(0, max(each.above for each in places), max(each.below for each in places))
    has_both_sides = (most.above or not edit.above) and (most.below or not edit.below)
    best = [each for each in places if (each.above, each.below) == (most.above, most.below)]
    return best if near or has_both_sides else []


def has_twins(text: str, edit: Edit) -> bool:
    """Whether the text has an edit's old lines several times, and one of them in a part of their context."""
    places = _candidates(text.split("\n"), edit.removed, edit) if any(map(str.strip, edit.removed)) else []
    return len(places) > 1 and any(_words("".join(_matched_context(each, edit))) for each in places)


def _matched_context(place: _Place, edit: Edit) -> list[str]:
    return edit.above[len(edit.above) - place.above :] + edit.below[: place.below]


def _places(lines: list[str], wanted: list[str]) -> list[int]:
    return [
        start for start in range(len(lines) - len(wanted) + 1) if lines[start : start + len(wanted)] == wanted
    ]


def _common(ours: list[str], theirs: list[str]) -> int:
    pairs = list(zip(ours, theirs, strict=False))
    return next((number for number, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _agreement(place: _Place) -> int:
    return place.above + place.below


def _is_telling(lines: list[str]) -> bool:
    return len("".join("".join(lines).split()).encode()) >= _TELLING


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _applied(text: str, edit: Edit, place: _Place) -> str:
    """Apply an edit with `git apply`, using only the context lines that match this text."""
    above, below = edit.above[len(edit.above) - place.above :], edit.below[: place.below]
    context, first = len(above) + len(below), place.start - len(above) + 1
    hunk = [f" {each}" for each in above] + [f"-{each}" for each in edit.removed]
    hunk += [f"+{each}" for each in edit.added] + [f" {each}" for each in below]
    header = f"@@ -{first},{context + len(edit.removed)} +{first},{context + len(edit.added)} @@"
    with TemporaryDirectory(prefix="guidebook-") as folder:
        file = Path(folder, "file")
        file.write_bytes(text.removesuffix("\n").encode() + b"\n")
        patch = "\n".join(["--- a/file", "+++ b/file", header, *hunk, ""])
        git(
            file.parent,
            "apply",
            "--unidiff-zero",
            "--whitespace=nowarn",
            stdin=patch,
            config={"core.autocrlf": "false"},
        )
        result = file.read_bytes().decode()
    return result if text.endswith("\n") else result.removesuffix("\n")

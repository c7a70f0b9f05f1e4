"""Recognise a section whose heading was renamed, or that moved to another page."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import TypeVar

from rapidfuzz import fuzz

from guidebook.reading.markdown.model import Article
from guidebook.reading.markdown.sections import plain_text
from guidebook.support.sequence_diff import runs
from guidebook.support.similarity import short_sketch, sketch_similarity

Old = TypeVar("Old", bound=Hashable)
New = TypeVar("New", bound=Hashable)
# Maps anchors, in order, to the MinHash sketches of their sections.
Sketches = Mapping[str, str]

# The lowest score for a match, and the lead that it needs over the runner-up.
_ENOUGH, _MARGIN = 0.5, 0.15
# The most pairs of sections to compare. Beyond this, so much has changed that no match would be reliable.
_MOST_PAIRS = 500_000
# A section whose MinHash sketch fills fewer buckets than this is too short to recognise by its text alone.
_TELLING = 5


def sketches_of(article: Article) -> dict[str, str]:
    """Map each section's anchor to a MinHash sketch of its text. Text before any heading is under ""."""
    return {each.id: _sketch(each.text) for each in article.sections}


def renamed(old: Sketches, new: Sketches, gone: list[str]) -> dict[str, str]:
    """Map each anchor that a page has lost to the anchor that replaced it, where there is a clear match.

    `old` and `new` are the page's sections before and after the change, and `gone` lists the lost anchors.
    """
    fresh = [
        each for each in new if each and (each not in old or sketch_similarity(old[each], new[each]) < 0.3)
    ]
    stretches = runs(list(old), list(filter(None, new)), str)
    in_place = {
        pair for _, was, now in stretches if len(was) == len(now) for pair in zip(was, now, strict=True)
    }

    def score(was: str, now: str) -> float:
        are_empty = not (old[was] + new[now]).strip("-")
        text, title = 0.3 if are_empty else sketch_similarity(old[was], new[now]), fuzz.ratio(was, now)
        # Allow a match with an anchor that already existed, if the text is very similar. For example, if the
        # first of two "Usage" sections is deleted, the second one's anchor changes from `usage-1` to `usage`.
        is_plausible = text >= 0.6 if now in old else text >= 0.3 or title >= 85
        for_place = 0.3 if (was, now) in in_place else 0
        return text + 0.6 * max(title / 50 - 1, 0) + for_place if is_plausible else 0

    pairs = product(gone, fresh) if len(gone) * len(fresh) < _MOST_PAIRS else ()
    return _clear((was, now, score(was, now)) for was, now in pairs)


def moved(
    gone: Mapping[tuple[Old, str], str], fresh: Mapping[tuple[New, str], str]
) -> dict[tuple[Old, str], tuple[New, str]]:
    """Match sections that moved between pages. Both arguments map (page, anchor) to a sketch."""

    def score(was: tuple[Old, str], now: tuple[New, str]) -> float:
        text, is_namesake = sketch_similarity(gone[was], fresh[now]), was[1] == now[1]
        is_telling = len(gone[was].replace("-", "")) >= _TELLING
        if is_namesake:
            return text + 0.3 if text >= 0.4 else 0
        return text if is_telling and text >= 0.6 else 0

    pairs = product(gone, fresh) if len(gone) * len(fresh) < _MOST_PAIRS else ()
    return _clear((was, now, score(was, now)) for was, now in pairs)


def _clear(scores: Iterable[tuple[Old, New, float]]) -> dict[Old, New]:
    """Return the pairs in which each side is clearly the other's best match."""
    candidates = [each for each in scores if each[2] > _ENOUGH - _MARGIN]
    rivals: dict[tuple[int, Hashable], list[float]] = defaultdict(list)
    for was, now, value in candidates:
        rivals[0, was].append(value)
        rivals[1, now].append(value)
    runners_up = {key: sorted([0, *values])[-2] for key, values in rivals.items()}
    return {
        was: now
        for was, now, value in candidates
        if value >= _ENOUGH and value - max(runners_up[0, was], runners_up[1, now]) >= _MARGIN
    }


# Cached, because the versions of a page have most sections in common.
@lru_cache(maxsize=8192)
def _sketch(html: str) -> str:
    return short_sketch(plain_text(html))

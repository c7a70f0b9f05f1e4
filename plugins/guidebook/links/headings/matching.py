"""Recognising a section under a new heading, on its own page or on another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import TypeVar

from rapidfuzz import fuzz

from guidebook.aligning import runs
from guidebook.likeness import short_sketch, sketch_similarity
from guidebook.markdown.model import Article
from guidebook.markdown.sections import WORD_BREAK, plain_text

Old = TypeVar("Old", bound=Hashable)
New = TypeVar("New", bound=Hashable)
# From anchors, in order, to the sketches of their sections' texts.
Sketches = Mapping[str, str]

# A match needs this much evidence, and this much more than any rival has.
_ENOUGH, _MARGIN = 0.5, 0.15
# Past this many pairs, so much has changed that nothing is clear.
_MOST_PAIRS = 500_000
# A text that fills fewer buckets than this could stand on any page.
_TELLING = 5


def sketches_of(article: Article) -> dict[str, str]:
    """The page's opening has the anchor ""."""
    return {each.id: _sketch(each.text) for each in article.sections}


def renamed(old: Sketches, new: Sketches, gone: list[str]) -> dict[str, str]:
    """From the `gone` anchors of one page to those that it did not have, or had for another text."""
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
        # Of two headings with one title, the second gets the first one's anchor when that goes.
        is_plausible = text >= 0.6 if now in old else text >= 0.3 or title >= 85
        return is_plausible * (text + 0.6 * max(title / 50 - 1, 0) + 0.3 * ((was, now) in in_place))

    pairs = product(gone, fresh) if len(gone) * len(fresh) < _MOST_PAIRS else ()
    return _clear((was, now, score(was, now)) for was, now in pairs)


def moved(
    gone: Mapping[tuple[Old, str], str], fresh: Mapping[tuple[New, str], str]
) -> dict[tuple[Old, str], tuple[New, str]]:
    """Both go from a page and an anchor to a sketch."""

    def score(was: tuple[Old, str], now: tuple[New, str]) -> float:
        text, is_namesake = sketch_similarity(gone[was], fresh[now]), was[1] == now[1]
        is_telling = len(gone[was].replace("-", "")) >= _TELLING
        return (
            text + 0.3 * is_namesake if text >= 0.4 and (is_namesake or (is_telling and text >= 0.6)) else 0
        )

    pairs = product(gone, fresh) if len(gone) * len(fresh) < _MOST_PAIRS else ()
    return _clear((was, now, score(was, now)) for was, now in pairs)


def _clear(scores: Iterable[tuple[Old, New, float]]) -> dict[Old, New]:
    """The pairs in which each is by far the other's best."""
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


# Versions of a page have most sections in common.
@lru_cache(maxsize=8192)
def _sketch(html: str) -> str:
    return short_sketch(plain_text(html.replace(WORD_BREAK, "")))

"""Pair a translation's sections with the original's, by the code, names and numbers that they share."""

from collections import Counter
from collections.abc import Callable, Collection
from math import fsum
from operator import itemgetter

from guidebook.translations.sections import INCLUDED, Section

# The most pairs to compare. On longer pages, only sections at about the same position are compared.
_MOST_PAIRS = 100_000
# To be paired out of order, two sections must have this share of their rare words in common.
_CLEARLY_ALIKE = 0.5

# The keys of an original section and of the translated section that was paired with it earlier.
Link = tuple[str, str]
_Chain = tuple[int, int, "_Chain"] | None


def counterparts(
    original: list[Section], translation: list[Section], links: Collection[Link]
) -> dict[int, int]:
    """Map the index of each original section to the index of the section that translates it.

    Section 0 is the text at the top of the page, and always maps to 0.
    """
    likeness = _likeness(original, translation)
    known, titled = set(links), {(ours[:2], theirs) for ours, theirs in links}

    def score(i: int, j: int) -> float:
        ours, theirs = original[i], translation[j]
        if (ours.level == INCLUDED) != (theirs.level == INCLUDED):
            return 0
        lengths = sorted(len(each.wording.encode()) + 20 for each in (ours, theirs))
        return (
            3 * likeness(i, j)
            + 0.7 * lengths[0] / lengths[1]
            + (0.2 if ours.level == theirs.level else 0)
            + (0.2 if bool(ours.code) == bool(theirs.code) else 0)
            + (3 if (ours.key, theirs.key) in known else 0)
            + (2 if (ours.key[:2], theirs.key) in titled else 0)
            - 0.3
        )

    pairs = {0: 0} | _in_order(len(original), len(translation), score)
    left = set(range(len(translation))) - set(pairs.values())
    unpaired = [i for i in range(len(original)) if i not in pairs]
    for i in unpaired if len(unpaired) * len(left) < _MOST_PAIRS else ():
        moved = [
            j
            for j in left
            if likeness(i, j) > _CLEARLY_ALIKE or (original[i].key, translation[j].key) in known
        ]
        if moved:
            pairs[i] = max(moved, key=lambda j: (score(i, j), -j))
            left.remove(pairs[i])
    return pairs


def _likeness(original: list[Section], translation: list[Section]) -> Callable[[int, int], float]:
    """Return a function that scores how many words two sections share. Rare words weigh more."""
    ours, theirs = (Counter(term for each in side for term in each.terms) for side in (original, translation))
    weights = {term: 1 / (ours[term] + theirs[term] - 1) for term in sorted(ours.keys() & theirs.keys())}

    def weight(terms: frozenset[str]) -> float:
        return fsum(map(weights.__getitem__, terms))

    terms = [[each.terms.intersection(weights) for each in side] for side in (original, translation)]
    totals = [list(map(weight, side)) for side in terms]
    return lambda i, j: 2 * weight(terms[0][i] & terms[1][j]) / (totals[0][i] + totals[1][j] + 0.5)


def _in_order(rows: int, columns: int, score: Callable[[int, int], float]) -> dict[int, int]:
    """Pair rows with columns so that both stay in order and the total score is highest.

    The result maps each paired row to its column. In a tie, earlier pairs win.
    """
    reach = max(_MOST_PAIRS // rows, 4)
    # For each column of the previous row: the best total score so far, and its pairs as a linked list.
    above: dict[int, tuple[float, _Chain]] = {}
    best: tuple[float, _Chain] = (0, None)
    for i in range(1, rows):
        middle = i * columns // rows
        first = max(middle - reach, 1)
        row = {first - 1: above.get(first - 1, best if first > 1 else (0, None))}
        for j in range(first, min(middle + reach, columns)):
            total, chain = above.get(j - 1, best)
            paired = (total + score(i, j), (i, j, chain))
            row[j] = max(above.get(j, best), row[j - 1], paired, key=itemgetter(0))
        above, best = row, row[max(row)]
    pairs, chain = {}, best[1]
    while chain:
        i, j, chain = chain
        pairs[i] = j
    return pairs

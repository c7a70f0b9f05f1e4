"""Compare two lists: find their equal items, and pair the changed ones."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby, product, zip_longest
from typing import TypeVar

from rapidfuzz.distance import Indel

T = TypeVar("T")
# Limits on `len(old) * len(new)`: the first for `runs`, the second for `aligned`. Both take quadratic time,
# so above the limit they switch to a quick method that gives a less detailed diff.
_MOST_EQUALITIES = 400_000_000
_MOST_LIKENESSES = 40_000


def runs(
    old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[bool, Sequence[T], Sequence[T]]]:
    """Diff two lists. Yield (is_equal, old items, new items) for each run of equal or of changed items."""
    numbers: dict[Hashable, int] = {}
    before, after = ([numbers.setdefault(key(item), len(numbers)) for item in side] for side in (old, new))
    if len(old) * len(new) > _MOST_EQUALITIES:
        yield before == after, old, new
        return
    for is_equal, group in groupby(Indel.opcodes(before, after), lambda step: step.tag == "equal"):
        steps = list(group)
        first, last = steps[0], steps[-1]
        yield is_equal, old[first.src_start : last.src_end], new[first.dest_start : last.dest_end]


def aligned(
    old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable], likeness: Callable[[T, T], float]
) -> Iterator[tuple[T | None, T | None]]:
    """Pair the items of two lists in order. One without a similar counterpart is paired with None."""
    for is_equal, before, after in runs(old, new, key):
        if is_equal:
            yield from zip(before, after, strict=True)
        elif len(before) * len(after) > _MOST_LIKENESSES:
            for was, now in zip_longest(before, after):
                is_pair = was is None or now is None or likeness(was, now)
                yield from [(was, now)] if is_pair else [(was, None), (None, now)]
        else:
            yield from _likeliest(before, after, likeness)


def _likeliest(
    old: Sequence[T], new: Sequence[T], likeness: Callable[[T, T], float]
) -> Iterator[tuple[T | None, T | None]]:
    # `best[i][j]` is the highest total similarity that any pairing of `old[i:]` with `new[j:]` can reach.
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i, j in product(reversed(range(len(old))), reversed(range(len(new)))):
        best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(old[i], new[j]))
    i = j = 0
    while i < len(old) or j < len(new):
        if i < len(old) and best[i][j] == best[i + 1][j]:
            yield old[i], None
            i += 1
        elif best[i][j] == best[i][j + 1]:
            yield None, new[j]
            j += 1
        else:
            yield old[i], new[j]
            i, j = i + 1, j + 1

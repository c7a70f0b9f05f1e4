"""Recognising a page under a new name, from its text, file name and title."""

import posixpath
import re
import string
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from rapidfuzz import fuzz
from rapidfuzz.distance import Hamming

from guidebook.support.text import digest

_ALPHABET = string.ascii_letters + string.digits
_BUCKETS, _FEW_BUCKETS = 64, 12
_EXACT = 10
# Each non-ASCII letter counts as a word, which suits Chinese and does no harm elsewhere.
_WORD = re.compile(r"[a-z0-9]+|[^\W_]")

# A match needs a score of at least `_ENOUGH`, and must beat the second-best candidate by `_MARGIN`.
_ENOUGH = 0.45
_MARGIN = 0.08
# Unrelated pages share up to this much text by chance.
_CHANCE = 0.1
# When looking for candidate matches, ignore a name, title or text hash that more than this many pages share.
_COMMON = 50


class PageIdentity(Struct, frozen=True):
    id: str
    title: str
    fingerprint: str


def fingerprint(text: str) -> str:
    """Return an exact digest of the text's words, followed by a MinHash of its three-word sequences.

    The MinHash changes little after a small edit, so it can be used to find similar texts.
    """
    words = _WORD.findall(text.lower())
    return digest(" ".join(words))[:_EXACT] + _sketch(words, _BUCKETS)


def short_sketch(text: str) -> str:
    """Return a MinHash of one section's text. It is shorter than the MinHash in a page's fingerprint."""
    return _sketch(_WORD.findall(text.lower()), _FEW_BUCKETS)


def text_similarity(one: str, other: str) -> float:
    """Estimate from two fingerprints how much text the pages share."""
    return sketch_similarity(one[_EXACT:], other[_EXACT:])


def is_same_guide(one: str, other: str) -> bool:
    """Whether two fingerprints are similar enough to treat one guide as a rename or copy of the other."""
    return text_similarity(one, other) >= 0.5


def sketch_similarity(one: str, other: str) -> float:
    # `-` marks an empty bucket. Replace it on one side, so that buckets empty in both do not count as equal.
    different, same = Hamming.distance(one, other), Hamming.similarity(one.replace("-", "?"), other)
    return same / (same + different) if same > 0 else 0


def _sketch(words: list[str], buckets: int) -> str:
    triples = map(" ".join, zip(words, [*words[1:], ""], [*words[2:], "", ""], strict=False))
    # Each bucket keeps its smallest hash. To save time, use only the smallest hashes overall, about six per
    # bucket, which leaves very few buckets empty.
    hashes = sorted(set(map(zlib.crc32, map(str.encode, triples))))[6 * buckets :: -1]
    least = {value % buckets: value // buckets for value in hashes}
    return "".join(
        _ALPHABET[least[each] % len(_ALPHABET)] if each in least else "-" for each in range(buckets)
    )


def score(old: PageIdentity, new: PageIdentity) -> float:
    text = text_similarity(old.fingerprint, new.fingerprint)
    is_unedited = text > 0 and old.fingerprint == new.fingerprint
    (old_folder, old_name), (new_folder, new_name) = _id_parts(old.id), _id_parts(new.id)
    return (
        0.6 * text
        + (0.15 if is_unedited else 0)
        + 0.25 * _name_similarity(old_name, new_name)
        + 0.25 * _name_similarity(plain(old.title), plain(new.title))
        + (0.1 if old_folder == new_folder else 0)
    )


def clear_matches(lost: Sequence[PageIdentity], found: Sequence[PageIdentity]) -> dict[str, str]:
    """Detect renames: map the id of each page in `lost` to the id of its match in `found`.

    Two pages match only if each is clearly the best candidate for the other.
    """
    matches = _unedited(lost, found)
    taken = set(matches.values())
    by_old: dict[str, list[tuple[float, str]]] = defaultdict(list)
    by_new: dict[str, list[tuple[float, str]]] = defaultdict(list)
    by_trait: dict[object, list[PageIdentity]] = defaultdict(list)
    for new in (each for each in found if each.id not in taken):
        for trait in _traits(new):
            by_trait[trait].append(new)
    for old in (each for each in lost if each.id not in matches):
        groups = (by_trait.get(trait, ()) for trait in _traits(old))
        for new in {each for group in groups if len(group) <= _COMMON for each in group}:
            if (value := score(old, new)) >= _ENOUGH - _MARGIN and _is_plausible(old, new):
                by_old[old.id].append((value, new.id))
                by_new[new.id].append((value, old.id))
    for old_id, candidates in by_old.items():
        if (new_id := _clear_best(candidates)) and _clear_best(by_new[new_id]) == old_id:
            matches[old_id] = new_id
    return matches


def is_unrelated(old: PageIdentity, new: PageIdentity) -> bool:
    return old.title != new.title and text_similarity(old.fingerprint, new.fingerprint) < _CHANCE


def best_guesses(old: PageIdentity, pages: Iterable[PageIdentity]) -> list[str]:
    scored = sorted((-score(old, page), page.id) for page in pages)
    return [page_id for value, page_id in scored[:3] if -value >= 0.2]


@lru_cache(maxsize=16384)
def plain(name: str) -> str:
    """Normalise a name, so that `QueueResourceManagement` equals `queue_resource_management`."""
    return re.sub(r"[\W_]+", "", name.lower())


def _unedited(lost: Sequence[PageIdentity], found: Sequence[PageIdentity]) -> dict[str, str]:
    """Match pages that have the same text and title.

    This needs no scoring, so moving a large folder is fast.
    """
    groups: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, pages in enumerate((lost, found)):
        for page in pages:
            groups[page.fingerprint, page.title][side].append(page.id)
    return {old[0]: new[0] for old, new in groups.values() if len(old) == len(new) == 1}


def _traits(page: PageIdentity) -> list[object]:
    """Return a page's lookup keys. Two pages are scored against each other only if they share a key."""
    (folder, name), title = _id_parts(page.id), plain(page.title)
    # Split the MinHash into 21 groups of three buckets, and use each group as a key. Two pages that agree in
    # 70% of their buckets are certain to share at least one whole group.
    runs = [(start, page.fingerprint[start : start + 3]) for start in range(_EXACT, _EXACT + _BUCKETS - 2, 3)]
    return [
        ("name", name),
        ("title", title),
        (name, title, folder),
        *(run for run in runs if run[1].strip("-")),
    ]


def _is_plausible(old: PageIdentity, new: PageIdentity) -> bool:
    """Whether there is enough evidence that two pages are the same page.

    If neither the file name nor the title matches, the text must be very similar, since authors often start a
    page by copying another. If both match but the text does not, the pages must be in the same folder, since
    any folder can have a page called "Overview".
    """
    text = text_similarity(old.fingerprint, new.fingerprint)
    (old_folder, old_name), (new_folder, new_name) = _id_parts(old.id), _id_parts(new.id)
    name, title = _name_similarity(old_name, new_name), _name_similarity(plain(old.title), plain(new.title))
    if name == title == 1:
        return text >= _CHANCE or old_folder == new_folder
    return text >= 0.7 or (text >= 0.3 and 1 in (name, title))


def _clear_best(candidates: list[tuple[float, str]]) -> str | None:
    (best, name), *rivals = sorted(candidates, reverse=True)
    return name if best >= _ENOUGH and (not rivals or best - rivals[0][0] >= _MARGIN) else None


@lru_cache(maxsize=16384)
def _id_parts(page_id: str) -> tuple[str, str]:
    folder, name = posixpath.split(re.sub(r"(?i)/(_?index|readme)$", "", page_id))
    return plain(folder), plain(name)


def _name_similarity(one: str, other: str) -> float:
    """Return the similarity of two names from 0 to 1. A 50% match gives 0, as unrelated names reach that."""
    return max(fuzz.ratio(one, other) / 50 - 1, 0)

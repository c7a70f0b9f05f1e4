"""Find the content that a translation clearly lacks, using only its text and the original's."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from guidebook.translations.section_matching import Link, counterparts
from guidebook.translations.sections import BOLD, INCLUDED, Section, words_of

Lack = Literal["", "missing", "incomplete"]

# A translated section is incomplete if it is shorter than this fraction of the original, and is also more
# than this many bytes shorter.
_LEAST_SHARE, _SLIGHT_BYTES = 0.45, 150
_NOISE_BYTES = 12
# A page is untranslated if less than this share of its words differ from the original's.
_OWN_SHARE = 0.05
# A page or a section needs this many distinct words before it can be judged untranslated. A shorter text may
# consist only of names, which stay the same in a translation.
_PAGE_WORDS, _SECTION_WORDS = 3, 40
# The offsets at which to search neighbouring sections, in case the text is under another heading.
_NEIGHBOURS = (0, 1, -1, 2, -2)


class Match(Struct, frozen=True):
    """A section of the original, with the sections that translate it."""

    original: Section
    translated: list[Section]
    # The matching section of the translation. If there is none, the section after which to add the text.
    place: Section
    lack: Lack = ""
    # Whether the translation has a matching section. If not, its text is missing or under another heading.
    is_paired: bool = False


@dataclass
class _Stretch:
    """A pair of matching sections, with the unmatched sections that follow them."""

    originals: list[Section]
    translated: list[Section]
    # How much more the translation has here than the original; negative if it has less. `spare` counts bytes
    # of text, adjusted for the translation's usual length ratio. `spare_blocks` counts code blocks.
    spare: float
    spare_blocks: int


def matches(
    original: list[Section], translation: list[Section], links: Collection[Link], has_own_script: bool
) -> list[Match]:
    """Return a match for each section of the original, in order."""
    pairs = counterparts(original, translation, links)
    ratios = [translation[j].size / original[i].size for i, j in pairs.items() if original[i].size]
    whole = (_size(translation) + 1) / (_size(original) + 1)
    # Estimate the usual ratio of translated to original length. Use at least 0.8, since a lower ratio
    # suggests missing text and not a more compact language.
    usual = max(min(median_low(ratios or [1]), max(whole, 1)), 0.8)
    stretches = _stretches(original, translation, pairs, usual)
    vocabulary, everywhere = _terms(original), _terms(translation)
    found = []
    for number, stretch in enumerate(stretches):
        near = [stretches[number + step] for step in _NEIGHBOURS if 0 <= number + step < len(stretches)]
        (first, *others), translated = stretch.originals, stretch.translated
        words = set(_prose(translated))
        lack: Lack = ""
        if len(words) > _SECTION_WORDS and not _own_words(words, vocabulary, has_own_script):
            lack = "missing"
        elif _is_short(stretch, near) or (stretch.spare_blocks < 0 and _lacks_code(first, everywhere, 0.3)):
            lack = "incomplete"
        # If the translated section is much shorter than expected, the translator probably split it, so count
        # the unmatched sections after it as part of it. Otherwise they are the translator's additions.
        own = translated if translated[0].size < 0.6 * usual * first.size else translated[:1]
        found.append(Match(first, own, own[0], "" if first.level == INCLUDED else lack, is_paired=True))
        found += [_unpaired(each, near) for each in others]
    has_more = _blocks(translation) >= _blocks(original) and (
        whole > 1.3 * usual or (whole >= 1 and len(translation) > len(original))
    )
    return [replace(each, lack="") for each in found] if has_more else found


def is_untranslated(original: list[Section], translation: list[Section], has_own_script: bool) -> bool:
    """Whether the text is still in the original's language.

    `has_own_script` is true if the translation's language uses a non-Latin script and the original's does
    not.
    """
    words = _prose(each for each in translation if each.level != INCLUDED)
    own = _own_words(words, _terms(original), has_own_script)
    return len(set(words)) >= _PAGE_WORDS and own < _OWN_SHARE * len(words)


def _stretches(
    original: list[Section], translation: list[Section], pairs: dict[int, int], usual: float
) -> list[_Stretch]:
    ends = dict(pairwise([*sorted(pairs.values()), len(translation)]))
    stretches = []
    for start, end in pairwise([*sorted(pairs), len(original)]):
        first, translated = original[start], translation[pairs[start] : ends[pairs[start]]]
        spare, blocks = _size(translated) / usual - first.size, _blocks(translated) - len(first.code)
        stretches.append(_Stretch(original[start:end], translated, spare, blocks))
    return stretches


def _is_short(stretch: _Stretch, near: list[_Stretch]) -> bool:
    first = stretch.originals[0]
    # Also compare the sizes with code included, since the translation may have in a code block what the
    # original has as prose.
    whole = sum(len(each.wording.encode()) for each in stretch.translated)
    least = max(_SLIGHT_BYTES, (1 - _LEAST_SHARE) * first.size)
    is_short = min(-stretch.spare, len(first.wording.encode()) - whole) > least
    return is_short and not _borrow(-stretch.spare, near[1:3])


def _unpaired(section: Section, near: list[_Stretch]) -> Match:
    own = near[0].translated
    if not section.has_body or section.level == INCLUDED:
        return Match(section, [], own[-1])
    terms = _terms(each for stretch in near for each in stretch.translated)
    has_blocks = sum(stretch.spare_blocks for stretch in near) > 0
    if (
        not _lacks_code(section, terms, 0.3 if has_blocks else 0)
        and len(section.facts - terms) <= len(section.facts) / 2
    ):
        if lenders := _borrow(section.size, near):
            return Match(section, [each for stretch in lenders for each in stretch.translated], own[-1])
        # A bold line with little text under it may just be part of the section above.
        if section.level == BOLD and section.size < _SLIGHT_BYTES:
            return Match(section, own, own[-1])
    return Match(section, [], own[-1], "missing")


def _borrow(size: float, near: list[_Stretch]) -> list[_Stretch]:
    """Return the nearby stretches with enough extra text to explain `size` missing bytes, or an empty list.

    The translator may have moved the text there. The bytes are subtracted from those stretches' `spare`, so
    that the same extra text cannot explain a second gap.
    """
    # Ignore small surpluses, which every translation has.
    lenders = [each for each in near if each.spare > 0.25 * each.originals[0].size + _NOISE_BYTES]
    if sum(each.spare for each in lenders) < 0.55 * size:
        return []
    for number, lender in enumerate(lenders, 1):
        taken = min(lender.spare, 0.8 * size)
        lender.spare, size = lender.spare - taken, size - taken / 0.8
        if size < 1:
            return lenders[:number]
    return lenders


def _lacks_code(section: Section, terms: frozenset[str], allowed_share: float) -> bool:
    return any(len(block - terms) > allowed_share * len(block) for block in section.code)


def _size(sections: list[Section]) -> int:
    return sum(each.size for each in sections)


def _blocks(sections: list[Section]) -> int:
    return sum(len(each.code) for each in sections)


def _terms(sections: Iterable[Section]) -> frozenset[str]:
    return frozenset().union(*(each.terms for each in sections))


def _prose(sections: Iterable[Section]) -> list[str]:
    """Return the words of the sections' bodies.

    Titles are left out, since a title is often just a name, or is the only part that was translated.
    """
    return [word for each in sections for word in each.prose[len(words_of(each.title)) :] if word.isalpha()]


def _own_words(words: Iterable[str], vocabulary: frozenset[str], has_own_script: bool) -> int:
    return sum(not word.isascii() if has_own_script else word not in vocabulary for word in words)

"""Find the texts that resemble a source's guides. A match is only a candidate for being a copy."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from guidebook.reading.model import Guide
from guidebook.translations.sections import words_of

# A page resembles a guide only if the three-word phrases that they share make up at least these fractions of
# the page's phrases and of the guide's phrases.
_OF_THE_COPY, _OF_THE_GUIDE = 0.5, 0.2
# The minimum number of shared phrases. With fewer, two pages may be alike by chance.
_LEAST_PHRASES = 10


def most_similar(
    texts: Iterable[str], guides: Iterable[Guide], least: int = _LEAST_PHRASES
) -> dict[str, list[Guide]]:
    """Map each text to the guides that it resembles, the most similar first.

    `least` is the minimum number of three-word phrases that a text and a guide must share.
    """
    owners: dict[tuple[str, ...], list[Guide]] = defaultdict(list)
    sizes = {}
    for guide in guides:
        phrases = _phrases(guide.body)
        sizes[guide] = len(phrases)
        for phrase in phrases:
            owners[phrase].append(guide)
    found = {}
    for text in set(texts):
        phrases = _phrases(text)
        likeness = {
            guide: shared / (len(phrases) + sizes[guide] - shared)
            for guide, shared in Counter(
                each for phrase in phrases for each in owners.get(phrase, ())
            ).items()
            if shared >= max(least, _OF_THE_COPY * len(phrases), _OF_THE_GUIDE * sizes[guide])
        }
        if likeness:
            found[text] = sorted(likeness, key=lambda guide: (-likeness[guide], guide.id))
    return found


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Return each run of three words."""
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))

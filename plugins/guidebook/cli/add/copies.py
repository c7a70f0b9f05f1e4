"""Find the site's hand copies of a source's guides, and what only a copy has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from guidebook.formats.model import Guide
from guidebook.support.text import counted
from guidebook.translations.sections import words_of

# The share of a copy's phrases that its guide must have, and of the guide's that the copy must have.
_OF_THE_COPY, _OF_THE_GUIDE = 0.5, 0.2
# Shorter pages are alike by chance.
_LEAST_PHRASES = 10
# A copy with this many words in a row that upstream never had holds something of its own.
OWN_WORDS = 30
# Shorter runs are mostly rewritten links.
_TELLING_WORDS = 10

_Phrase = tuple[str, ...]


def find_copies(pages: dict[str, Guide], guides: Iterable[Guide]) -> dict[str, Guide]:
    """Map the id of each page that is a copy to its guide. A guide has one copy at most."""
    owners: dict[_Phrase, list[Guide]] = defaultdict(list)
    sizes = {}
    for guide in guides:
        sizes[guide] = len(phrases := set(_phrases(words_of(guide.body))))
        for phrase in phrases:
            owners[phrase].append(guide)
    candidates = []
    for name, page in pages.items():
        phrases = set(_phrases(words_of(page.body)))
        for guide, shared in Counter(each for phrase in phrases for each in owners.get(phrase, ())).items():
            if shared >= max(_LEAST_PHRASES, _OF_THE_COPY * len(phrases), _OF_THE_GUIDE * sizes[guide]):
                candidates.append((shared / (len(phrases) + sizes[guide] - shared), name, guide))
    copies: dict[str, Guide] = {}
    for _, name, guide in sorted(candidates, key=lambda each: -each[0]):
        if name not in copies and guide not in copies.values():
            copies[name] = guide
    return copies


def own_passages(copy: Guide, upstream_texts: Iterable[str]) -> list[list[str]]:
    """Return the runs of words in a copy that none of these texts has, longest first."""
    known = {phrase for text in upstream_texts for phrase in _phrases(words_of(text))}
    words = words_of(copy.body)
    shared = {
        start + step for start, phrase in enumerate(_phrases(words)) if phrase in known for step in range(3)
    }
    runs: list[list[str]] = [[]]
    for number, word in enumerate(words):
        if number in shared:
            runs.append([])
        else:
            runs[-1].append(word)
    return sorted(filter(None, runs), key=len, reverse=True)


def described(passages: list[list[str]]) -> str:
    if len(passages[0]) < _TELLING_WORDS:
        return "a few words"
    start = " ".join(passages[0][:8]) + " ..." * bool(passages[0][8:])
    return f'{counted(sum(map(len, passages)), "word")}, such as "{start}"'


def is_up_to_date(copy: Guide, guide: Guide) -> bool:
    return all(len(each) < _TELLING_WORDS for each in own_passages(guide, [copy.body]))


def _phrases(words: list[str]) -> Iterator[_Phrase]:
    return zip(words, words[1:], words[2:], strict=False)

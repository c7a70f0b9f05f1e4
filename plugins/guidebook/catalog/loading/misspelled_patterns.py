"""Find misspelled `exclude` patterns, which leave a page published by mistake."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from pathspec import GitIgnoreSpec
from rapidfuzz import fuzz, process

from guidebook.reading.model import SourceVersion
from guidebook.support.file_names import without_suffix

# Splits a pattern into its leading slash, the path before any wildcard, and the rest. For example,
# `/docs/plans/*.md` gives `/`, `docs/plans` and `/*.md`.
_PARTS = re.compile(r"(?:\./)?(/?)([^!#*?\[][^*?\[]*?)(/|/[^/*?\[]*+[*?\[].*|)")
# The similarity score, from 0 to 100, at which a name counts as a misspelling of another. For example,
# swapping two letters in a six-letter word gives a score of 83.
_LIKENESS = 80


def misspelled_patterns(
    patterns: Sequence[str], versions: Collection[SourceVersion]
) -> Iterator[tuple[str, str]]:
    """Yield each pattern that excludes nothing, with a similar pattern that would match a published page.

    A pattern that resembles no page is not yielded, since it may be meant for files that upstream will add.
    """
    if not patterns:
        return
    withheld = _subpaths({path for version in versions for path in version.withheld})
    unused = [
        parts for each in patterns if (parts := _PARTS.fullmatch(each)) and not _matches(each, withheld)
    ]
    if not unused:
        return
    published = _subpaths({guide.path for version in versions for guide in version.guides})
    for parts in unused:
        pattern, (slash, name, rest) = parts.string, parts.groups()
        similar = process.extract(name, published, scorer=fuzz.ratio, processor=_stem, score_cutoff=_LIKENESS)
        corrections = (f"{slash}{other}{rest}" for other, _, _ in similar)
        correction = next((each for each in corrections if _matches(each, published)), pattern)
        if correction != pattern:
            yield pattern, correction


def _subpaths(paths: set[str]) -> list[str]:
    """Return every part of these paths that a pattern could name: `a/b` gives `a`, `a/b` and `b`."""
    names = set()
    for path in paths:
        parts = path.split("/")
        names |= {"/".join(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2)}
    return sorted(names)


def _matches(pattern: str, names: list[str]) -> bool:
    return any(map(GitIgnoreSpec.from_lines([pattern]).match_file, names))


def _stem(name: str) -> str:
    return without_suffix(name).lower()

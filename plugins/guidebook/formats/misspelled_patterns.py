"""Find the patterns of `exclude` that miss, by a slip, the pages that they were meant to withhold."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from pathspec import GitIgnoreSpec
from rapidfuzz import fuzz, process

from guidebook.formats.model import SourceVersion
from guidebook.support.file_names import is_markdown, without_suffix

# A pattern's leading slash, its first names that have no wildcard, and the rest.
_PARTS = re.compile(r"(?:\./)?(/?)([^!#*?\[][^*?\[]*?)(/|/[^/]*[*?\[].*|)")
# How alike two names must be, out of 100. Two swapped letters in a word of six give 83.
_LIKENESS = 80


def misspelled_patterns(
    patterns: Sequence[str], versions: Collection[SourceVersion]
) -> Iterator[tuple[str, str]]:
    """Yield each pattern that withholds nothing, with a similar one that names a published page.

    A pattern that resembles no page is not yielded, since it may wait for files that upstream will add.
    """
    if not patterns:
        return
    withheld = _names({path for version in versions for path in version.withheld})
    published = _names({guide.path for version in versions for guide in version.guides})
    for pattern in patterns:
        if not (parts := _PARTS.fullmatch(pattern)) or _matches(pattern, withheld):
            continue
        slash, name, rest = parts.groups()
        similar = process.extract(name, published, scorer=fuzz.ratio, processor=_stem, score_cutoff=_LIKENESS)
        corrections = (f"{slash}{other}{rest}" for other, _, _ in similar)
        correction = next((each for each in corrections if _matches(each, published)), pattern)
        if correction != pattern:
            yield pattern, correction


def _names(paths: set[str]) -> list[str]:
    """Return each run of names in these paths, such as `b/c` in `a/b/c/d`."""
    names = set()
    for path in paths:
        parts = path.split("/")
        names |= {"/".join(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2)}
    return sorted(names)


def _matches(pattern: str, names: list[str]) -> bool:
    return any(map(GitIgnoreSpec.from_lines([pattern]).match_file, names))


def _stem(name: str) -> str:
    return (without_suffix(name) if is_markdown(name) else name).lower()

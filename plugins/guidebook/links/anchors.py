"""Find the heading that a link's fragment refers to."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from guidebook.reading.markdown.model import Article, Heading
from guidebook.support.similarity import plain
from guidebook.support.text import composed

# A heading's place in the outline, as one (position, number of headings) pair per level. For example,
# `((2, 3), (1, 4))` is the first of four subsections in the second of three sections.
_Place = tuple[tuple[int, int], ...]


class Anchors:
    """One article's anchors, indexed so that repeated lookups are fast."""

    def __init__(self, article: Article) -> None:
        self.article = article
        self._exact = set(article.anchors)

    def find(self, fragment: str, *, loosely: bool = False) -> str | None:
        """Return the anchor that a fragment names, ignoring case and GitHub's id prefix as GitHub does."""
        if fragment in self._exact:
            return fragment
        wanted = _folded(fragment.removeprefix("user-content-"))
        found = self._by_folded.get(wanted, "" if wanted == "top" else None)
        return self._by_letters.get(plain(fragment)) if found is None and loosely else found

    def translated(self, anchor: str, translation: "Anchors") -> str | None:
        """Return the anchor of the corresponding heading in a translation.

        That is the heading at the same position in the outline, if both outlines match down to that level.
        """
        headings = self.article.headings
        if self.article.title and headings[0].level == 1 and headings[0].id == anchor:
            return translation.article.headings[0].id if translation.article.title else ""
        return translation._by_place.get(self._place_of.get(anchor, ()))

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return {_folded(anchor): anchor for anchor in reversed(self.article.anchors)}

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {plain(anchor): anchor for anchor in reversed(self.article.anchors)}

    @cached_property
    def _by_place(self) -> dict[_Place, str]:
        return _places(self.article.headings)

    @cached_property
    def _place_of(self) -> dict[str, _Place]:
        return {anchor: place for place, anchor in reversed(self._by_place.items())}


def _folded(anchor: str) -> str:
    return composed(anchor).lower().replace("\ufe0f", "")


def _places(headings: Sequence[Heading]) -> dict[_Place, str]:
    counts: Counter[tuple[int, ...]] = Counter()
    parents: list[tuple[int, tuple[int, ...]]] = []
    paths = {}
    # Skip the title, which may be a heading in one file and front matter in the other.
    for heading in headings[1:] if headings and headings[0].level == 1 else headings:
        while parents and parents[-1][0] >= heading.level:
            parents.pop()
        parent = parents[-1][1] if parents else ()
        counts[parent] += 1
        parents.append((heading.level, (*parent, counts[parent])))
        paths[parents[-1][1]] = heading.id
    return {
        tuple((step, counts[path[:depth]]) for depth, step in enumerate(path)): name
        for path, name in paths.items()
    }

"""Which heading a link's fragment means."""

from collections import Counter
from collections.abc import Sequence

from guidebook.markdown.model import Article, Heading


def find_anchor(fragment: str, article: Article) -> str | None:
    """GitHub forgives the case of a fragment, and the prefix that it gives ids."""
    if fragment in article.anchors:
        return fragment
    wanted = fragment.removeprefix("user-content-").lower().replace("\ufe0f", "")
    found = next(
        (anchor for anchor in article.anchors if anchor.lower().replace("\ufe0f", "") == wanted), None
    )
    return "" if found is None and wanted == "top" else found


def translated_anchor(anchor: str, original: Article, translation: Article) -> str | None:
    """The heading at the same place in the translation, wherever the outlines match down to it."""
    if original.title and original.headings[0].level == 1 and original.headings[0].id == anchor:
        return translation.headings[0].id if translation.title else ""
    place = next((place for place, name in _places(original.headings).items() if name == anchor), None)
    return _places(translation.headings).get(place) if place else None


def _places(headings: Sequence[Heading]) -> dict[tuple[tuple[int, int], ...], str]:
    """Each heading by its way down the outline: at every step, its position and how many siblings it has."""
    counts: Counter[tuple[int, ...]] = Counter()
    parents: list[tuple[int, tuple[int, ...]]] = []
    paths = {}
    # A title is a heading in one file and front matter in another.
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

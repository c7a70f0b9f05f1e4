"""Build the navigation for standalone pages, which are the pages outside the documentation.

Each folder of them becomes a chapter, placed after the documentation's chapters.
"""

import posixpath

from guidebook.reading.model import STANDALONE, ChapterHint, Guide, Outline, Place
from guidebook.sources.tree import below, enclosing_folders, is_below, join

# Larger than any weight that authors use.
_LAST = 10**9


def standalone_outline(guides: list[Guide], unlisted: str) -> Outline:
    """Return the navigation outline of the standalone pages.

    `unlisted` names a folder whose pages are left out. The home page is left out too.
    """
    outline = Outline(complete=True)
    left_out = join(STANDALONE, unlisted)
    listed = [each for each in guides if each.visibility.is_in_nav and not is_below(each.id, left_out)]
    indexes = {posixpath.dirname(each.id): each for each in reversed(listed) if each.route.is_index}
    for guide in listed:
        folder = posixpath.dirname(guide.id)
        if not guide.route.is_index:
            outline.places.setdefault(guide.id, _place(folder, guide))
        # Make a chapter of each enclosing folder except the two outermost, which are `STANDALONE` and the
        # root.
        for chapter in enclosing_folders(folder)[:-2]:
            index = indexes.get(chapter)
            place = _place(posixpath.dirname(chapter), index)
            outline.chapters[chapter] = ChapterHint(
                place, index.id if index else None, None if index else below(chapter, STANDALONE).lower()
            )
    return outline


def _place(folder: str, guide: Guide | None) -> Place:
    if folder != STANDALONE:
        return Place(folder)
    return Place("", _LAST + (guide.nav.weight if guide and guide.nav.weight is not None else _LAST))

"""Read earlier revisions of originals and translations from git's history."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from guidebook.errors import GuidebookError
from guidebook.reading.front_matter import PageText, split_page
from guidebook.reading.model import Guide
from guidebook.sources.history import History, Revision
from guidebook.sources.tree import Tree
from guidebook.translations.pairs import Pair

# How many of a translation's most recent commits are examined.
_EDITS = 20

# The git blob ids of an original and of its translation at one point in time.
Moment = tuple[str, str]


class Past:
    def __init__(self, guides: Iterable[Guide], *, is_thorough: bool) -> None:
        """Read the git history of these guides.

        If `is_thorough` is set, also fetch the history of remote sources, and follow renames and copies.
        """
        # Why each source's history could not be read.
        self.failures: dict[str, str] = {}
        self._histories: dict[str, History] = {}
        self._revisions: dict[str, dict[str, list[Revision]]] = defaultdict(dict)
        self._blobs: dict[str, bytes] = {}
        paths: dict[str, set[str]] = defaultdict(set)
        trees: dict[str, Tree] = {}
        for guide in guides:
            trees[_tree(guide)] = guide.source.tree
            paths[_tree(guide)].add(_path(guide))
        for name, tree in trees.items():
            try:
                if history := tree.history(may_fetch=is_thorough):
                    self._revisions[name] = history.revisions(paths[name], is_thorough=is_thorough)
                    self._histories[name] = history
            except GuidebookError as error:
                self.failures[tree.source] = str(error)

    def revisions(self, guide: Guide) -> list[Revision]:
        return self.file_revisions(guide) if guide.is_whole_file else []

    def file_revisions(self, guide: Guide) -> list[Revision]:
        """Return the revisions of a guide's file, even if the guide is converted from that file."""
        return self._revisions[_tree(guide)].get(_path(guide), [])

    def moments(self, pair: Pair) -> list[Moment]:
        """Return past states of the original and its translation, oldest first.

        Each edit of the translation gives two states: just after that edit, and just before the next one.
        """
        originals, edits = self.revisions(pair.original), self.revisions(pair.page.guide)[-_EDITS:]

        def when(revision: Revision) -> float:
            return revision.order if pair.is_in_one_tree else revision.time

        times = list(map(when, originals))
        starts = [when(each) + 0.5 for each in edits]
        ends = [*map(when, edits[1:]), float("inf")]
        return [
            (originals[index - 1].blob, edit.blob)
            for edit, start, end in zip(edits, starts, ends, strict=False)
            for index in dict.fromkeys([bisect_left(times, start), bisect_left(times, max(start, end))])
            if index
        ]

    def has_history(self, guide: Guide) -> bool:
        return _tree(guide) in self._histories

    def shallow_trees(self) -> set[str]:
        return {name for name, history in self._histories.items() if history.is_shallow()}

    def blob_at(self, guide: Guide, commit: str) -> str | None:
        paths = [_path(guide), *(each.path for each in reversed(self.revisions(guide)))]
        history = self._histories.get(_tree(guide))
        return history.blob_at(commit, list(dict.fromkeys(paths))) if history else None

    def load(self, wanted: Iterable[tuple[Guide, str]]) -> None:
        """Read these guides' blobs, with one request for each source."""
        by_tree = defaultdict(set)
        for guide, blob in wanted:
            by_tree[_tree(guide), guide.source.name].add(blob)
        for (name, source), blobs in by_tree.items():
            try:
                self._blobs |= self._histories[name].blobs(blobs)
            except GuidebookError as error:
                self.failures[source] = str(error)

    def text(self, blob: str | None) -> PageText | None:
        return split_page(self._blobs[blob]) if blob in self._blobs else None

    def texts(self, guide: Guide) -> Iterator[PageText]:
        """Return a guide's earlier texts, newest first."""
        blobs = [each.blob for each in reversed(self.revisions(guide))]
        self.load((guide, blob) for blob in blobs if blob not in self._blobs)
        return filter(None, map(self.text, blobs))


def _tree(guide: Guide) -> str:
    return guide.source.tree.identity


def _path(guide: Guide) -> str:
    return guide.source.tree.locate(guide.path) or guide.path

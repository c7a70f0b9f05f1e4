"""Read the sources at their commits from before an update, to compare them with the new commits."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.site_sources import read_sources
from guidebook.config.project import PinChoice, Project
from guidebook.errors import GuidebookError
from guidebook.reading.model import SourceVersion
from guidebook.sources.corrections.patches import folder_of
from guidebook.sources.tree import Tree
from guidebook.stored.lock import DEVELOPMENT, Lock
from guidebook.support.values import grouped


class Move(Struct, frozen=True):
    """One version of a source, at its old commit and at its new commit.

    A new release has no old commit, so `old` is then the development version's old commit.
    """

    old: Tree
    new: Tree
    # The paths of the guides at the new commit.
    guides: list[str]
    # All versions of the source at their old pins.
    earlier: list[SourceVersion]

    def changed_guides(self) -> list[str]:
        """Return the paths of the guides that upstream has added or changed."""
        return [path for path in self.guides if self.new.original(path) != self.old.original(path)]


class OldPins:
    """Reads the sources at their old commits, on first use and only once."""

    def __init__(self, project: Project, lock: Lock) -> None:
        self._project = project.with_task(moving=PinChoice())
        self.lock = lock

    def moves(self, book: Book) -> Iterator[Move]:
        """Yield a `Move` for each version of each updated source.

        Skip a source that has no patches and no `exclude` option, since only those need the comparison.
        """
        moved = {pin.source for pin in set(book.pins) - set(self.lock.pins)}
        moved &= {pin.source for pin in self.lock.pins}
        sources = (each for each in book.catalog.all_sources if each.name in moved)
        for new, versions in grouped(sources, lambda each: each.tree).items():
            if not (versions[0].options.exclude or folder_of(self._project, new.source).is_dir()):
                continue
            earlier = [each for each in self._sources if each.name == new.source]
            trees = {each.tree.version: each.tree for each in earlier}
            if trees:
                old = trees.get(new.version) or trees.get(DEVELOPMENT) or earlier[0].tree
                guides = sorted({guide.path for each in versions for guide in each.guides})
                yield Move(old, new, guides, earlier)

    @cached_property
    def _sources(self) -> list[SourceVersion]:
        try:
            read = read_sources(self._project, self.lock.pins, ReadCache())
        except GuidebookError:
            # Ignore the error here. The update warns separately that the old pins cannot be read.
            return []
        return [*(each for version in read.versions.values() for each in version), *read.shared]

"""Stop an update from publishing an excluded guide that upstream has renamed."""

from guidebook.book import Book
from guidebook.catalog.editions import Revisions, build_catalog
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.site_sources import read_sources
from guidebook.config.project import PinChoice
from guidebook.errors import GuidebookError
from guidebook.reading.model import SourceVersion
from guidebook.reading.selection import EXCLUDED
from guidebook.support.file_names import is_markdown
from guidebook.support.similarity import fingerprint, text_similarity

# The share of its text that a renamed guide keeps. Git's own threshold is the same.
_RENAMED = 0.5


def refuse_renamed_exclusions(book: Book) -> None:
    """Raise an error if a new guide has the text of one that `exclude` withheld at the lock file's pins."""
    moved = {pin.source for pin in set(book.pins) - set(book.lock.pins)}
    moved &= {pin.source for pin in book.lock.pins}
    if not (names := {name for name in moved if book.project.options.sources[name].exclude}):
        return
    unmoved = book.project.with_task(moving=PinChoice())
    try:
        before = build_catalog(read_sources(unmoved, book.lock.pins, ReadCache()), unmoved, Revisions())
    except GuidebookError:
        # The update's report says that the old pins give no site.
        return
    for now in (each for each in book.catalog.all_sources if each.name in names):
        earlier = [each for each in before.all_sources if each.name == now.name]
        if renamed := ", ".join(f"{old} to {new}" for old, new in _renamed(earlier, now)):
            raise GuidebookError(
                f'the source "{now.name}" has renamed {renamed}, which `exclude` would no longer withhold; '
                "add the new name to `exclude`, or take the old one out"
            )


def _renamed(earlier: list[SourceVersion], now: SourceVersion) -> list[tuple[str, str]]:
    """Return each excluded path that is gone, with the new guide that has its text."""
    known = {guide.path for each in earlier for guide in each.guides}
    new = {each.path: fingerprint(now.tree.text(each.path)) for each in now.guides if each.path not in known}
    gone = {
        path: fingerprint(each.tree.text(path))
        for each in (earlier if new else ())
        for path, why in each.withheld.items()
        if why.reason == EXCLUDED.reason and is_markdown(path) and not now.tree.is_file(path)
    }
    return [(old, path) for old in gone for path in new if text_similarity(gone[old], new[path]) >= _RENAMED]

"""Compare the sources at their old and new pins, and refuse an update that would do harm unnoticed."""

from guidebook.book import Book
from guidebook.catalog.editions import Revisions, build_catalog
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.site_sources import read_sources
from guidebook.config.project import PinChoice
from guidebook.errors import GuidebookError
from guidebook.reading.model import SourceVersion
from guidebook.reading.selection import EXCLUDED
from guidebook.sources.corrections.patches import CURRENT
from guidebook.sources.tree import Outcome
from guidebook.support.file_names import is_markdown
from guidebook.support.similarity import fingerprint, text_similarity

# A new guide counts as a renamed one if they share at least this much text.
_RENAMED = 0.5


def refuse_unsafe_moves(book: Book) -> None:
    """Raise an error if the new pins publish an excluded guide, or apply a correction to the wrong one."""
    moved = {pin.source for pin in set(book.pins) - set(book.lock.pins)}
    moved &= {pin.source for pin in book.lock.pins}
    sources = [each for each in book.catalog.all_sources if each.name in moved]
    if not (sources := [each for each in sources if each.options.exclude or each.tree.outcomes]):
        return
    unmoved = book.project.with_task(moving=PinChoice())
    try:
        before = build_catalog(read_sources(unmoved, book.lock.pins, ReadCache()), unmoved, Revisions())
    except GuidebookError:
        # The update's report says that the old pins give no site.
        return
    for now in sources:
        earlier = [each for each in before.all_sources if each.name == now.name]
        for each in _strayed(earlier, now):
            raise GuidebookError(
                f"the guide of {each.patch} is gone, and it would change {each.path} instead; "
                f"delete it, or put `Except: {now.tree.version or CURRENT}` on its first line"
            )
        if renamed := ", ".join(f"{old} to {new}" for old, new in _renamed(earlier, now)):
            raise GuidebookError(
                f'the source "{now.name}" has renamed {renamed}, which `exclude` would no longer withhold; '
                "add the new name to `exclude`, or take the old one out"
            )


def _strayed(earlier: list[SourceVersion], now: SourceVersion) -> list[Outcome]:
    """Return the edits that now change a guide which they left alone before."""
    outcomes = [(each.tree, outcome) for each in earlier for outcome in each.tree.outcomes]
    known = {(was.patch, was.path) for _, was in outcomes}
    return [
        each
        for each in now.tree.outcomes
        if each.state == "applied" and (each.patch, each.path) not in known
        if any(was.patch == each.patch and tree.is_file(each.path) for tree, was in outcomes)
    ]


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

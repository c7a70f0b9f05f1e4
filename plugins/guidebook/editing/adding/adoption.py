"""Replace pages that were copied by hand from upstream with the upstream guides themselves.

The site is first assembled with the planned changes, to check that no replacement loses anything.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.config.options import SourceOptions
from guidebook.editing.adding.carrying import carried_options, carried_order
from guidebook.editing.adding.copies import Copy
from guidebook.editing.adding.obstacles import Loss, losses, undeletable
from guidebook.editing.adding.own_lines import own_lines
from guidebook.editing.config_edits import with_options
from guidebook.editing.plans import PlannedSite
from guidebook.stored.lock import Lock
from guidebook.support.values import merged


class Task(Struct, frozen=True, kw_only=True):
    """The input of `adopt`: the site's hand-made copies of one source's guides, and which ones to replace."""

    site: PlannedSite
    before: Book
    lock: Lock
    source: str
    # The options that are always added under `guidebook` in mkdocs.yml. Replacing copies may add more.
    options: dict[str, Any]
    copies: list[Copy]
    # The copies to replace.
    wanted: list[Copy]
    # Whether the copies' files are deleted. If not, the source's `replace` option hides them.
    deletes: bool
    # Whether the user listed the copies in `wanted` on the command line.
    are_chosen: bool = False
    # The keys of the copies that the user named by file, rather than by folder. Only these copies are
    # replaced even if the site loses something by it.
    named_files: set[tuple[str, str]] = set()
    # The patch files that `--keep-lines` writes. They add the lines that only a copy has to its guide.
    corrections: list[Path] = []


class Adoption(Struct, frozen=True, kw_only=True):
    """The site after the copies have been replaced."""

    site: PlannedSite
    book: Book
    # All options to add under `guidebook` in mkdocs.yml.
    options: dict[str, Any]
    deleted: list[Copy]
    hidden: list[Copy]
    # The copies that could not be replaced, each with the reason.
    obstacles: dict[Copy, str] = {}
    # What the site loses by replacing the copies that the user named, such as an image or a link. Lost lines
    # of text are not listed here, but in `Copy.own_lines`.
    losses: list[Loss] = []


def adopt(task: Task) -> Adoption:
    """Replace the copies in `task.wanted` with their guides, except those that the site turns out to need."""
    obstacles = dict(undeletable(task.wanted, task.before)) if task.deletes else {}
    obstacles |= {each: _without_place(each) for each in task.wanted if not each.is_rival}
    obstacles |= {
        each: "it repeats the original, and only deleting it lets its readers see the guide"
        for each in task.wanted
        if each.is_untranslated and not _is_deleted(task, each)
    }
    while True:
        obstacles |= _sharing_a_page(task, obstacles)
        leaving = [each for each in task.wanted if each not in obstacles]
        result = _tried(task, leaving, task.options)
        if carried := carried_options(task.before, result.book, leaving):
            result = _tried(task, leaving, merged(task.options, carried))
        found = list(losses(leaving, task.source, task.before, result.book))
        blocking = [each for each in found if each.is_grave or each.copy.key not in task.named_files]
        if not blocking:
            break
        obstacles |= {each.copy: each.reason for each in reversed(blocking)}
    if order := carried_order(task.before, result.book):
        result = _tried(task, leaving, merged(merged(task.options, carried), order))
    return replace(result, obstacles=obstacles, losses=found)


def _is_deleted(task: Task, copy: Copy) -> bool:
    return task.deletes and copy.file is not None


def _without_place(copy: Copy) -> str:
    if not copy.has_guide:
        return "the source has no such guide in its version"
    advice = "To give it up, delete it and add its address under `redirects`"
    if copy.is_standalone:
        return f"it is outside the documentation, where no guide can take its place. {advice}"
    return f"{copy.guide.path} is published as another page. {advice}"


def _sharing_a_page(task: Task, obstacles: dict[Copy, str]) -> dict[Copy, str]:
    """Return the copies that cannot be hidden, each with the reason.

    The `replace` option hides every file with a given page id. So a copy cannot be hidden if another copy
    with the same id, in another version for example, must stay published.
    """
    rivals = (each for each in task.copies if each.is_rival and not each.is_untranslated)
    staying = {each.page_id: each for each in rivals if each in obstacles or each not in task.wanted}
    return {
        each: f"{staying[each.page_id].page.path} stays, and is the same page"
        for each in task.wanted
        if each not in obstacles and not _is_deleted(task, each) and each.page_id in staying
    }


def _tried(task: Task, leaving: list[Copy], options: dict[str, Any]) -> Adoption:
    """Assemble the site as it would be without the copies in `leaving`."""
    deleted = [each for each in leaving if _is_deleted(task, each)]
    hidden = [each for each in leaving if each not in deleted]
    if precedence := _precedence(task, deleted, hidden):
        options = merged(options, {"sources": {task.source: precedence}})
    site, file = task.site.with_files(dict(_deletions(deleted))), task.site.config_file
    if options:
        site = site.with_files({file: with_options(file, site.content(file), options)})
    book = site.book(_without_translation_records(task, leaving))
    return Adoption(site=site, book=book, options=options, deleted=deleted, hidden=hidden)


def _precedence(task: Task, deleted: list[Copy], hidden: list[Copy]) -> dict[str, Any]:
    """Return the options that decide whether the guide or the copy is published when they share an id."""
    configured = task.before.project.options.sources.get(task.source, SourceOptions(""))
    if configured.replace is True:
        return {}
    options: dict[str, Any] = {}
    listed = set(configured.replace or ())
    ids = listed - {each.page_id for each in deleted} | {each.page_id for each in hidden}
    if ids != listed:
        options["replace"] = sorted(ids) or False
    staying = (
        each for each in task.copies if each.is_rival and not each.is_untranslated and each not in deleted
    )
    if not configured.keep_copies and any(each.page_id not in ids for each in staying):
        options["keep_copies"] = True
    return options


def _deletions(copies: list[Copy]) -> Iterator[tuple[Path, bytes | None]]:
    """Yield (path, None) for each file to delete, and a `.gitkeep` for each emptied folder of pages."""
    files = {each.file for each in copies if each.file}
    yield from ((file, None) for file in sorted(files))
    folders = {
        Path(each.page.source.tree.identity, folder)
        for each in copies
        for folder in each.page.source.folders[:1]
    }
    for folder in folders:
        if all(path in files for path in folder.rglob("*") if not path.is_dir()):
            yield folder / ".gitkeep", b""


def _without_translation_records(task: Task, leaving: list[Copy]) -> Lock:
    """Return the lock without the translation records that replacing the copies would wrongly make stale.

    A record is dropped if the translation is up to date, and its original is a copy that has the same text as
    the guide. Otherwise the translation would count as outdated merely because the guide's link targets and
    escapes differ from the copy's.
    """
    before = task.before
    same = {
        (before.catalog.stored_name(version), each.page_id)
        for each in leaving
        if each.is_proven and not own_lines(each.guide, each.page, [each.page])
        for version in each.versions
    }
    behind = filter(before.translations.behind, before.links)
    same -= {(before.catalog.stored_version(page), page.id) for page in behind}
    kept = (each for each in task.lock.translations if (each.version, each.id) not in same)
    return replace(task.lock, translations=tuple(kept))

"""Plan `guidebook adopt`: delete copies of guides from a source that the site already has."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.source_overlay import page_id
from guidebook.checks.baseline import open_since
from guidebook.config.options import SourceOptions
from guidebook.editing.adding import summary
from guidebook.editing.adding.adoption import Adoption, Task, adopt
from guidebook.editing.adding.copies import Copy, copies_in, other_pages
from guidebook.editing.adding.kept_lines import corrections_for, refuse_new_faults
from guidebook.editing.adding.source_options import renames_to
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.support.text import counted, did_you_mean


def plan_adoption(site: PlannedSite, source: str, names: Sequence[str], *, keeps_lines: bool = False) -> Plan:
    """Plan to replace the named copies with their guides.

    If `names` is empty, replace every copy whose lines all come from upstream. If `keeps_lines` is set, save
    the lines that only a copy contains as a patch for its guide.
    """
    before = site.book()
    sources = before.project.options.sources
    if source not in sources:
        raise GuidebookError(f'there is no source "{source}"{did_you_mean(source, sources)}')
    options = sources[source]
    copies = copies_in(before, source, options)
    wanted = _named(copies, names) if names else [each for each in copies if each.is_proven]
    movable = _movable(wanted, before, source, are_chosen=bool(names))
    changes = _moves(movable, source, options)
    if rename := renames_to(movable, options):
        keys = {each.key for each in wanted}
        copies = copies_in(before, source, replace(options, rename=options.rename | rename))
        wanted = [each for each in copies if each.key in keys]
    corrections = corrections_for(wanted, before, source) if keeps_lines else {}
    task = Task(
        site=site.with_files(corrections),
        before=before,
        lock=updated_lock(before),
        source=source,
        options=changes,
        copies=copies,
        wanted=wanted,
        deletes=True,
        are_chosen=bool(names),
        named_files={
            each.key for each in _named(copies, [name for name in names if not Path(name).is_dir()])
        },
        corrections=list(corrections),
    )
    result = _without_needless_moves(task, adopt(task), movable)
    if names and not (result.deleted or result.hidden):
        copy, obstacle = next(iter(result.obstacles.items()))
        raise GuidebookError(f"{summary.name_of(copy)} has to stay: {obstacle}")
    for copy, obstacle in result.obstacles.items() if corrections else ():
        raise GuidebookError(f"{summary.name_of(copy)} has to stay: {obstacle}")
    if corrections:
        refuse_new_faults(wanted, adopt(replace(task, site=site)), result)
    if not copies:
        return Plan({}, [f'The site has no copy of a guide of "{source}".'])
    caused = open_since(before.findings, result.book.findings, before.catalog)
    lines = [
        *summary.options_lines(result),
        *summary.copies_lines(task, result),
        *_skipped_lines(copies, wanted, names),
        *summary.findings_lines([], caused),
    ]
    has_changes = result.deleted or result.hidden
    return Plan(result.site.with_lock_of(result.book).files if has_changes else {}, lines)


def _skipped_lines(copies: list[Copy], wanted: list[Copy], names: Sequence[str]) -> Iterator[str]:
    """Yield a line for each copy in a named folder that has too many lines of its own to go unseen."""
    folders = [Path(name).resolve() for name in names if Path(name).is_dir()]
    for copy in copies:
        if copy not in wanted and copy.file and any(map(copy.file.is_relative_to, folders)):
            count = counted(len(copy.own_lines), "line")
            yield f"{summary.name_of(copy)} stays, as it has {count} of its own. Name the file to adopt it."


def _moves(copies: list[Copy], source: str, options: SourceOptions) -> dict[str, Any]:
    """Return the options that give each guide its copy's page id, and redirect the guide's old address."""
    rename = renames_to(copies, options)
    former = {
        page_id(each.guide, options): rename[each.guide.id] for each in copies if each.guide.id in rename
    }
    return {"sources": {source: {"rename": rename}}, "redirects": former} if rename else {}


def _without_needless_moves(task: Task, result: Adoption, movable: list[Copy]) -> Adoption:
    """Plan again without moving the guides whose copies all stay, since the copy would hide such a guide."""
    leaving = [*result.deleted, *result.hidden]
    unmoved = {each.guide.id for each in movable} - {each.guide.id for each in leaving}
    if not unmoved:
        return result
    moved = [each for each in movable if each.guide.id not in unmoved]
    options = _moves(moved, task.source, task.before.project.options.sources[task.source])
    copies = [each for each in task.copies if each.guide.id not in unmoved]
    again = adopt(replace(task, options=options, copies=copies, wanted=leaving))
    return replace(again, obstacles=result.obstacles | again.obstacles)


def _movable(wanted: list[Copy], book: Book, source: str, *, are_chosen: bool) -> list[Copy]:
    """Return the copies whose guide can be renamed to the copy's page id.

    A guide keeps its id if it has already replaced another copy.
    """
    site, options = book.project.options, book.project.options.sources[source]
    settled = {page_id(page, page.source.options) for page in other_pages(book, source)} | site.pages.keys()
    # A guide also keeps an id that the `rename` option gave it. The exception is an id that ends in
    # `-<source>`, which `guidebook add` chose only to avoid a clash with another page.
    settled |= {name for name in options.rename.values() if not name.endswith(f"-{source}")}
    movable = [
        each for each in wanted if page_id(each.guide, options) not in settled and not each.is_standalone
    ]
    if are_chosen:
        return movable
    is_apart = options.into == source
    return [each for each in movable if is_apart and book.catalog.versions[0] in each.versions]


def _named(copies: list[Copy], names: Sequence[str]) -> list[Copy]:
    """Return the copies at the paths in `names`.

    The same page's copy in another version is included too, if it adds the same lines to the guide.

    A folder selects only the copies that add at most `SHOWN_LINES` lines. The summary prints that many, so
    the user has seen every line that would be deleted.
    """
    named = []
    for name in names:
        file = Path(os.path.realpath(Path(name).parent), Path(name).name)
        found = [each for each in copies if each.file == file] or [
            each for each in copies if each.page.path == name
        ]
        if file.is_dir():
            inside = (each for each in copies if each.file and each.file.is_relative_to(file.resolve()))
            found = [each for each in inside if len(each.own_lines) <= summary.SHOWN_LINES]
        if not found:
            # Suggest only another folder for the same file name, since the suggestion would be deleted.
            same = (
                each for each in map(summary.name_of, copies) if Path(each).name.lower() == file.name.lower()
            )
            hint = "" if file.exists() else did_you_mean(name, same) or "; there is no such file"
            raise GuidebookError(f"{name} is no published copy of a guide that this source publishes{hint}")
        named += found
    kinds = set(map(summary.kind_of, named))
    return [each for each in copies if each in named or (each.has_guide and summary.kind_of(each) in kinds)]

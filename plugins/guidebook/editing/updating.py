"""Plan an update: the new lock and baseline, and the report of what they change."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book, with_findings
from guidebook.checks.corrections import finished_corrections
from guidebook.config.project import ANY_VERSION, PinChoice, PinName, Project
from guidebook.editing.checking import fixed_lines
from guidebook.editing.correction_upkeep import patch_file, retargeted_patches, shared_line_notes
from guidebook.editing.holding import hold_back, trial_of, try_moving, with_patches
from guidebook.editing.old_pins import OldPins
from guidebook.editing.plans import whole_book
from guidebook.errors import GuidebookError
from guidebook.findings import Accepted, Finding
from guidebook.publish.recording import updated_lock
from guidebook.review.earlier import OpenProject, earlier_book
from guidebook.review.update.pins import can_keep_pins, moved_pins
from guidebook.review.update.report import UpdateReport, update_report
from guidebook.sources.checkout import checkout_of
from guidebook.sources.corrections.patches import CURRENT
from guidebook.sources.lfs import forget_absent_objects
from guidebook.stored.baseline import baseline_content
from guidebook.stored.lock import DEVELOPMENT, Lock, lock_content, read_lock
from guidebook.support.text import counted, did_you_mean, first_of


class Update(Struct, frozen=True, kw_only=True):
    # The new content of each file that changes, or None for a file to delete.
    files: dict[Path, bytes | None]
    report: UpdateReport
    warnings: list[str]


def plan_update(
    project: Project,
    open_project: OpenProject,
    names: Sequence[str] = (),
    *,
    keep_pins: bool = False,
    holds_back: bool = False,
    accepts: bool = False,
) -> Update:
    """Plan to move the pins (the commits that the lock file records) to newer commits.

    Each item of `names` is SOURCE or SOURCE@VERSION. If `names` is empty, all pins move.
    """
    old, warnings = read_lock(project.lock_file, merges_conflicts=True), list[str]()
    choice = PinChoice()
    if not keep_pins:
        choice = PinChoice(
            chosen=frozenset(_pin_name(each, project) for each in names or project.options.sources)
        )
        forget_absent_objects(project.cache.own_clones())
    if holds_back:
        trial, held = hold_back(project, old, choice)
    else:
        trial, held = try_moving(project, OldPins(project, old), choice), []
    pins = {(pin.source, pin.version) for pin in (*old.pins, *trial.book.pins)}
    _require_pins(choice, pins | {(pin.source, pin.version) for pin in held})
    if (lock := _with_pages_of_the_meantime(trial.book, open_project, warnings)) != old:
        moving = with_patches(project, trial.patches).with_task(moving=trial.book.project.task.moving)
        trial = trial_of(whole_book(moving, lock), project, trial.patches)
    moved = moved_pins(trial.book, old.pins)
    for failure in sorted({each.failure for each in moved if each.failure}):
        warnings.append(f"The pins move even if no page changed, as a history cannot be fetched: {failure}")
    before = None
    if old.pins and set(old.pins) != set(trial.book.pins):
        try:
            before = whole_book(project, lock)
        except GuidebookError as error:
            warnings.append(f"The changed pages are not listed, as the old pins give no site: {error}")
    if before and set(before.pins) == set(old.pins) and can_keep_pins(before, trial.book, moved):
        trial, before = trial_of(before, project, {}), None

    next_build = trial.next_build
    # Collect the sources that are only partly updated. Their patches are not deleted, since a version that
    # was not updated, or a new release that was not fetched, may still need them.
    behind = {pin.source for pin in held} | {
        source for source in project.options.sources if names and (source, ANY_VERSION) not in choice.chosen
    }
    finished = [each for each in finished_corrections(next_build.catalog) if each.split("/")[1] not in behind]
    patches = {**trial.patches, **retargeted_patches(next_build), **dict.fromkeys(finished)}
    files: dict[Path, bytes | None] = {patch_file(project, name): each for name, each in patches.items()}
    content = lock_content(project.lock_file, next_build.lock)
    if not project.lock_file.is_file() or content != project.lock_file.read_bytes():
        files[project.lock_file] = content
    fixed, accepted = fixed_lines(next_build), next_build.open_errors if accepts else []
    if fixed or accepted:
        next_build = _with_baseline(next_build, fixed, accepted)
        files[project.baseline_file] = next_build.project.planned_content(project.baseline_file)
    report = update_report(before, trial.book, next_build, moved, held, old)
    deleted = sorted(name for name, each in patches.items() if each is None)
    report.notes.extend(f"{name} is deleted, as no version needs it any more" for name in deleted)
    report.notes.extend(
        f"{name} is rewritten, as upstream has moved, copied or taken its lines"
        for name, each in patches.items()
        if each
    )
    report.notes.extend(shared_line_notes(next_build.project, OldPins(project, old).moves(next_build)))
    if fixed:
        report.notes.append(f"{counted(len(fixed), 'fixed finding')} dropped from the baseline")
    if count := len(trial.next_build.open_errors) - len(next_build.open_errors):
        report.notes.append(f"{counted(count, 'error')} accepted in the baseline")
    return Update(files=files, report=report, warnings=warnings)


def _with_baseline(book: Book, fixed: set[Accepted], accepted: list[Finding]) -> Book:
    """Return the book with a planned baseline that drops the `fixed` entries and adds the `accepted` ones."""
    project, file = book.project, book.project.baseline_file
    kept = [line for line in book.baseline if line not in fixed]
    planned = {**project.planned, file.parent.resolve() / file.name: baseline_content(file, accepted, kept)}
    return with_findings(replace(book, project=replace(project, planned=planned)), book.sightings)


def _pin_name(written: str, project: Project) -> PinName:
    source, has_version, version = written.partition("@")
    if source not in (sources := project.options.sources):
        raise GuidebookError(f'there is no source "{source}"{did_you_mean(source, sources)}')
    if version in (CURRENT, (sources[source].versions or project.options.versions).current):
        return source, DEVELOPMENT
    return source, version if has_version else ANY_VERSION


def _require_pins(choice: PinChoice, known: set[PinName]) -> None:
    """Raise an error if the user named a version that has no pin, either before or after the update.

    Skip a source that could not be reached, since its versions are unknown.
    """
    for source, version in sorted(choice.chosen - known):
        if version != ANY_VERSION and (source, ANY_VERSION) not in known:
            versions = sorted(
                each or CURRENT for name, each in known if name == source and each != ANY_VERSION
            )
            hint = did_you_mean(version, versions) or f"; it has {first_of(versions, 8)}"
            what = f'"{version}"{hint}' if version else "the development version"
            raise GuidebookError(f'the source "{source}" has no pin for {what}')


def _with_pages_of_the_meantime(book: Book, open_project: OpenProject, warnings: list[str]) -> Lock:
    """Return the book's lock, with the addresses of short-lived pages added from git history.

    These pages were added after the lock file was last committed, and were then renamed or deleted. They may
    have been published, although no update recorded them.
    """
    lock, path = book.lock, book.project.lock_file.resolve()
    if not (checkout := checkout_of(path.parent)):
        return lock
    for commit in checkout.parents_of_losses(path):
        try:
            with earlier_book(book, {checkout: commit}, open_project, lock) as then:
                recorded = updated_lock(then)
                lock = replace(lock, addresses=recorded.addresses, headings=recorded.headings)
        except GuidebookError as error:
            warnings.append(f"The pages of commit {commit[:10]} are not recorded: {error}")
    return lock

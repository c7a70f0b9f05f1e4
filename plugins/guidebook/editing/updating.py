"""Plan an update: the new lock, and the report of what it changes."""

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.config.project import Project
from guidebook.editing.plans import whole_book
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.review.earlier import OpenProject, earlier_book
from guidebook.review.update.pins import can_keep_pins, moved_pins
from guidebook.review.update.report import UpdateReport, update_report
from guidebook.sources.checkout import checkout_of
from guidebook.sources.lfs import forget_absent_objects
from guidebook.stored.lock import Lock, read_lock


class Update(Struct, frozen=True, kw_only=True):
    lock: Lock
    report: UpdateReport
    warnings: list[str]


def plan_update(project: Project, open_project: OpenProject, *, keep_pins: bool) -> Update:
    old, warnings = read_lock(project.lock_file, merges_conflicts=True), list[str]()
    if not keep_pins:
        forget_absent_objects(project.cache.own_clones())
    book = whole_book(project.with_task(moves_pins=not keep_pins), old)
    if (lock := _with_pages_of_the_meantime(book, open_project, warnings)) != old:
        book = whole_book(book.project, lock)
    moved = moved_pins(book, old.pins)
    for failure in sorted({each.failure for each in moved if each.failure}):
        warnings.append(f"The pins move even if no page changed, as a history cannot be fetched: {failure}")
    before = None
    if old.pins and set(old.pins) != set(book.pins):
        try:
            before = whole_book(project, lock)
        except GuidebookError as error:
            warnings.append(f"The changed pages are not listed, as the old pins give no site: {error}")
    if before and set(before.pins) == set(old.pins) and can_keep_pins(before, book, moved):
        book, before = before, None
    new = updated_lock(book)
    return Update(lock=new, report=update_report(before, book, moved, old, new), warnings=warnings)


def _with_pages_of_the_meantime(book: Book, open_project: OpenProject, warnings: list[str]) -> Lock:
    """Add to the lock the pages that were created and then renamed or deleted since its last commit."""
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

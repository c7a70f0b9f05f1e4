"""`guidebook update`."""

import sys
from functools import partial

import click
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.cli.earlier import earlier_book
from guidebook.cli.sites import config_file_option, writing_site
from guidebook.config.project import Project
from guidebook.editing.plans import whole_book
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.review.update.pins import can_keep_pins, moved_pins
from guidebook.review.update.report import update_report
from guidebook.review.update.writing import report_as_json, report_as_markdown, report_as_text
from guidebook.site.opening import open_project
from guidebook.sources.checkout import checkout_of
from guidebook.sources.lfs import forget_absent_objects
from guidebook.stored.lock import Lock, read_lock, write_lock
from guidebook.support.text import one_line


@click.command()
@config_file_option
@click.option("--keep-pins", is_flag=True, help="Record addresses and translations, but move no pin.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="How to print the report.",
)
def update(config_file: str | None, keep_pins: bool, style: str) -> None:
    """Fetch the sources, and record commits, addresses and translations in guidebook.lock."""
    with writing_site(config_file), open_project(config_file) as project:
        old = read_lock(project.lock_file, merges_conflicts=True)
        if sys.stderr.isatty():
            project = project.with_task(show_progress=partial(click.echo, err=True))
        if not keep_pins:
            forget_absent_objects(project.cache.own_clones())
        book = whole_book(project.with_task(moves_pins=not keep_pins), old)
        if (lock := _with_pages_of_the_meantime(book)) != old:
            book = whole_book(book.project, lock)
        moved = moved_pins(book, old.pins)
        for failure in sorted({each.failure for each in moved if each.failure}):
            message = f"The pins move even if no page changed, as a history cannot be fetched: {failure}"
            click.echo(one_line(message), err=True)
        before = _book_at_old_pins(project, lock) if old.pins and set(old.pins) != set(book.pins) else None
        if before and set(before.pins) == set(old.pins) and can_keep_pins(before, book, moved):
            book, before = before, None
        new = updated_lock(book)
        report = update_report(before, book, moved, old, new)
        was_written = write_lock(project.lock_file, new)
    if style == "json":
        click.echo(report_as_json(report, lock_changed=was_written))
    elif style == "markdown":
        click.echo(report_as_markdown(report))
    else:
        result = f"{project.lock_file.name} {'is updated' if was_written else 'was up to date'}"
        click.echo(f"{report_as_text(report)}\n{result}".lstrip())


def _book_at_old_pins(project: Project, lock: Lock) -> Book | None:
    try:
        return whole_book(project, lock)
    except GuidebookError as error:
        click.echo(
            one_line(f"The changed pages are not listed, as the old pins give no site: {error}"), err=True
        )
        return None


def _with_pages_of_the_meantime(book: Book) -> Lock:
    """Add to the lock the pages that were created and then renamed or deleted since its last commit."""
    lock, path = book.lock, book.project.lock_file.resolve()
    if not (checkout := checkout_of(path.parent)):
        return lock
    for commit in checkout.parents_of_losses(path):
        try:
            with earlier_book(book, {checkout: commit}, lock) as then:
                recorded = updated_lock(then)
                lock = replace(lock, addresses=recorded.addresses, headings=recorded.headings)
        except GuidebookError as error:
            click.echo(one_line(f"The pages of commit {commit[:10]} are not recorded: {error}"), err=True)
    return lock

"""`guidebook update`."""

import click
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.cli.earlier import earlier_book
from guidebook.cli.sites import config_file_option, whole_book, writing_site
from guidebook.errors import GuidebookError
from guidebook.publish.recording import changes, updated_lock
from guidebook.site.opening import open_project
from guidebook.sources.checkout import checkout_of
from guidebook.sources.lfs import forget_absent_objects
from guidebook.stored.lock import Lock, read_lock, write_lock
from guidebook.support.text import one_line


@click.command()
@config_file_option
@click.option("--keep-pins", is_flag=True, help="Record addresses and translations, but move no pin.")
def update(config_file: str | None, keep_pins: bool) -> None:
    """Fetch the sources, and record commits, addresses and translations in guidebook.lock."""
    with writing_site(config_file), open_project(config_file) as project:
        old = read_lock(project.lock_file)
        if not keep_pins:
            forget_absent_objects(project.cache.own_clones())
        project = replace(project, moves_pins=not keep_pins)
        book = whole_book(project, old)
        if (with_past := _with_pages_of_the_meantime(book)) != old:
            book = whole_book(project, with_past)
        new = updated_lock(book)
        was_written = write_lock(project.lock_file, new)
    for line in changes(book, old, new):
        click.echo(one_line(line))
    click.echo(f"{project.lock_file.name} {'is updated' if was_written else 'was up to date'}")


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

"""The findings that a change brought, for `guidebook check --since`."""

from collections.abc import Iterator

import click
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.catalog.model import address_key
from guidebook.checks.baseline import not_in
from guidebook.checks.severity import with_severities
from guidebook.cli.earlier import checkouts_of, earlier_book
from guidebook.errors import GuidebookError
from guidebook.findings import SITE, Finding, Origin
from guidebook.publish.recording import updated_lock
from guidebook.sources.checkout import Checkout
from guidebook.support.text import one_line


def with_only_new_findings(book: Book, ref: str) -> Book:
    commits = {each: commit for each in checkouts_of(book) if (commit := each.commit_of(ref))}
    if not commits:
        raise GuidebookError(
            f"--since: neither the site's checkout nor a source's has the commit \"{ref}\"; "
            "fetch it, as `fetch-depth: 0` does in GitHub Actions"
        )
    try:
        with earlier_book(book, commits) as before:
            # Record the earlier site first, so that an outdated lock file is not blamed on this change.
            lock = (
                replace(updated_lock(before), pins=book.lock.pins) if before.lock == book.lock else book.lock
            )
    except GuidebookError as error:
        click.echo(one_line(f"The site cannot be read at {ref}, so all findings count: {error}"), err=True)
        return book
    now = assemble(book.project, lock)
    new = not_in(before.findings, now.findings, now.catalog)
    return replace(
        now, findings=[*new, *with_severities(list(_unrecorded_moves(book, now, list(commits))), now.project)]
    )


def _unrecorded_moves(book: Book, now: Book, checkouts: list[Checkout]) -> Iterator[Finding]:
    """Report renames in other repositories, whose history `update` cannot search."""
    path = book.project.lock_file.resolve()
    if len(checkouts) == 1 and path.is_relative_to(checkouts[0].root) and checkouts[0].is_tracked(path):
        return
    recorded = {address_key(each.address) for each in book.lock.addresses}
    for address, page in now.redirects.moves.found.items():
        if address_key(address) not in recorded and address_key(address) not in book.redirects.by_key:
            message = f"{address} has moved before it was recorded, and gets no redirect"
            hint = f'; add "{address}: /{page.address}" under `redirects:`'
            yield Finding("lock-outdated", message, Origin(SITE, path.name), hint, subject=address)

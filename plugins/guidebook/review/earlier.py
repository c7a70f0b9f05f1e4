"""The site as it was at an earlier commit, and the findings that are new since then."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.catalog.model import address_key
from guidebook.checks.baseline import not_in
from guidebook.checks.severity import with_severities
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.findings import SITE, Finding, Origin
from guidebook.publish.recording import updated_lock
from guidebook.sources.checkout import Checkout, checkout_of
from guidebook.sources.folder import FolderTree
from guidebook.stored.lock import Lock

# The type of `open_project`. Callers pass that function in, because it depends on MkDocs and so must not be
# imported here.
OpenProject = Callable[[Path], AbstractContextManager[Project]]


def _checkouts_of(book: Book) -> list[Checkout]:
    folders = {book.project.config_file.parent, *(tree.root for tree in _local_trees(book))}
    return list(
        dict.fromkeys(filter(None, map(checkout_of, sorted(each for each in folders if each.is_dir()))))
    )


@contextmanager
def earlier_book(
    book: Book, commits: dict[Checkout, str], open_project: OpenProject, lock: Lock | None = None
) -> Iterator[Book]:
    """Assemble the site as it was at `commits`. If mkdocs.yml did not exist yet, use today's mkdocs.yml."""
    project = book.project
    needed = {tree.root / path for tree in _local_trees(book) for path in tree.consulted}
    with TemporaryDirectory(prefix="guidebook-") as folder:
        copies = {each.root: Path(folder, str(number)).resolve() for number, each in enumerate(commits)}
        for checkout, commit in commits.items():
            own = (path for path in needed if path.is_relative_to(checkout.root) and ".." not in path.parts)
            checkout.copy_to(copies[checkout.root], commit, own)
        copy_of = project.with_task(copies=copies).copy_of
        config_file = copy_of(project.config_file.resolve())
        # Git stores no empty folders, but MkDocs requires `docs_dir` to exist.
        copy_of(project.docs_dir.resolve()).mkdir(parents=True, exist_ok=True)
        with open_project(config_file if config_file.is_file() else project.config_file) as then:
            then = replace(then.with_external_check(project.options.external.enabled), cache=project.cache)
            then = then.with_task(
                editions=project.task.editions,
                sources_base=project.config_file.parent,
                copies=copies,
                later_versions=tuple(book.catalog.sources),
            )
            earlier = assemble(then, lock)
        yield earlier


def _local_trees(book: Book) -> set[FolderTree]:
    return {each.tree for each in book.catalog.all_sources if isinstance(each.tree, FolderTree)}


def with_only_new_findings(book: Book, ref: str, open_project: OpenProject) -> tuple[Book, list[str]]:
    """Return the book with only the findings that are new since `ref`, and any warnings."""
    commits = {each: commit for each in _checkouts_of(book) if (commit := each.commit_of(ref))}
    if not commits:
        raise GuidebookError(
            f"--since: neither the site's checkout nor a source's has the commit \"{ref}\"; "
            "fetch it, as `fetch-depth: 0` does in GitHub Actions"
        )
    try:
        with earlier_book(book, commits, open_project) as before:
            # If the lock file is unchanged since `ref`, use the lock that `guidebook update` would have
            # written at `ref`. Otherwise a lock file that was already outdated would cause new findings.
            lock = (
                replace(updated_lock(before), pins=book.lock.pins) if before.lock == book.lock else book.lock
            )
    except GuidebookError as error:
        return book, [f"The site cannot be read at {ref}, so all findings count: {error}"]
    now = assemble(book.project, lock)
    new = not_in(before.findings, now.findings, now.catalog)
    moves = with_severities(list(_unrecorded_moves(book, now, list(commits))), now.project)
    return replace(now, findings=[*new, *moves]), []


def _unrecorded_moves(book: Book, now: Book, checkouts: list[Checkout]) -> Iterator[Finding]:
    """Report renamed pages whose old address is not in the lock file, and so would get no redirect.

    Report nothing if the lock file and all local sources are in one git repository. In that case,
    `guidebook update` finds the old addresses in git's history.
    """
    path = book.project.lock_file.resolve()
    if len(checkouts) == 1 and path.is_relative_to(checkouts[0].root) and checkouts[0].is_tracked(path):
        return
    recorded = {address_key(each.address) for each in book.lock.addresses}
    for address, page in now.redirects.moves.found.items():
        if address_key(address) not in recorded and address_key(address) not in book.redirects.by_key:
            message = f"{address} has moved before it was recorded, and gets no redirect"
            hint = f'; add "{address}: /{page.address}" under `redirects:`'
            yield Finding("lock-outdated", message, Origin(SITE, path.name), hint, subject=address)

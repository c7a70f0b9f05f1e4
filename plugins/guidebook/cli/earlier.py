"""The site as it was at an earlier commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.site.opening import open_project
from guidebook.sources.checkout import Checkout, checkout_of
from guidebook.sources.folder import FolderTree
from guidebook.stored.lock import Lock


def checkouts_of(book: Book) -> list[Checkout]:
    """Return the checkouts of the site and of its local sources."""
    folders = {book.project.config_file.parent, *(tree.root for tree in _local_trees(book))}
    return list(
        dict.fromkeys(filter(None, map(checkout_of, sorted(each for each in folders if each.is_dir()))))
    )


@contextmanager
def earlier_book(book: Book, commits: dict[Checkout, str], lock: Lock | None = None) -> Iterator[Book]:
    """Assemble the site with each checkout at an earlier commit, or as it is if it did not exist then."""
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
            )
            earlier = assemble(then, lock)
        yield earlier


def _local_trees(book: Book) -> set[FolderTree]:
    trees = (source.tree for sources in book.catalog.sources.values() for source in sources)
    return {tree for tree in trees if isinstance(tree, FolderTree)}

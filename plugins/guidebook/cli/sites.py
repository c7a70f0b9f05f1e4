"""What the commands share: the `-f` option, the write lock, and the book that the lock file records."""

from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.config import environment
from guidebook.config.project import Project
from guidebook.editing.transaction import sole_writer
from guidebook.errors import GuidebookError
from guidebook.stored.lock import Lock

config_file_option = click.option(
    "-f", "--config-file", metavar="FILE", help="The site's configuration (default: mkdocs.yml)."
)


def writing_site(config_file: str | Path | None) -> AbstractContextManager[None]:
    """Take the site's write lock, waiting for other commands to finish."""
    return sole_writer(Path(config_file or "mkdocs.yml").absolute().parent, partial(click.echo, err=True))


def whole_book(project: Project, lock: Lock | None = None) -> Book:
    """Assemble what the lock file records: all editions, from the configured sources, with their history."""
    if overrides := environment.overrides():
        raise GuidebookError(f"{overrides[0]} is set, and the lock file must not record a preview; unset it")
    return assemble(replace(project.with_external_check(False), editions="", reads_history=True), lock)

"""`Plan`: the files that a command will change, and the resulting site. Nothing here writes a file."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.config import environment
from guidebook.config.project import Planned, Project
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.stored.baseline import baseline_content
from guidebook.stored.lock import Lock, lock_content


class Plan(Struct, frozen=True):
    """The files that a command will write or delete, and the messages that describe this."""

    files: Planned
    lines: list[str]
    # Whether the command exits with status 1, as it does for errors among the findings.
    has_failed: bool = False


class PlannedSite(Struct, frozen=True, kw_only=True):
    """A site as it would be with the files that are planned so far."""

    config_file: Path
    # These two functions are passed in, because they belong to `guidebook.site`, the MkDocs adapter, which
    # this package must not import.
    open_project: Callable[[Path, Planned], AbstractContextManager[Project]]
    read_settings: Callable[[Path], dict[str, Any]]
    files: Planned = {}
    # The URLs, by source name, that contain an access token. They are used for this run, but never saved.
    private_urls: dict[str, str] = {}

    @property
    def folder(self) -> Path:
        return self.config_file.parent

    def with_files(self, files: Mapping[Path, bytes | None]) -> "PlannedSite":
        """Return the site with these files added. A value of None deletes a file."""
        return replace(self, files={**self.files, **{_real(path): each for path, each in files.items()}})

    def with_lock_of(self, book: Book, lock: Lock | None = None) -> "PlannedSite":
        """Return the site with a new lock file. Its content is `lock` if given, or else made from `book`."""
        file = book.project.lock_file
        return self.with_files({file: lock_content(file, lock or updated_lock(book))})

    def accepting_all(self, book: Book) -> "PlannedSite":
        """Return the site with a baseline that accepts all of this book's findings."""
        file = book.project.baseline_file
        return self.with_files({file: baseline_content(file, book.findings)})

    def content(self, path: Path) -> bytes:
        return self.files.get(_real(path)) or path.read_bytes()

    def book(self, lock: Lock | None = None) -> Book:
        with self.open_project(self.config_file, self.files) as project:
            sources = {
                name: replace(source, repo=self.private_urls.get(name, source.repo))
                for name, source in project.options.sources.items()
            }
            return whole_book(replace(project, options=replace(project.options, sources=sources)), lock)


def whole_book(project: Project, lock: Lock | None = None) -> Book:
    """Assemble the book completely, as updating the lock file requires: all editions, with git history."""
    if overrides := environment.overrides():
        raise GuidebookError(f"{overrides[0]} is set, and the lock file must not record a preview; unset it")
    return assemble(project.with_external_check(False).with_task(editions="", reads_history=True), lock)


def _real(path: Path) -> Path:
    """Resolve the path's folder only, since deleting a symlink must not delete its target."""
    return Path(os.path.realpath(path.parent), path.name)

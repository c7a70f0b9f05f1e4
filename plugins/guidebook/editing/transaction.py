"""Changing several files as one step, with one writer at a time."""

import getpass
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from guidebook.errors import GuidebookError
from guidebook.support.disk import draft_of, write_atomically
from guidebook.support.text import digest

# This file is beside mkdocs.yml during a change, so that the next command can undo an interrupted one.
JOURNAL = ".guidebook-unfinished"


class _Step(Struct, frozen=True):
    """One file of a change. The path starts from the journal's folder."""

    path: str
    # None for a new file, and for one that is deleted.
    before: bytes | None
    after_digest: str | None


class _Journal(Struct, frozen=True):
    # The folder that the journal was written in. One that arrived with a checkout is ignored.
    owner: str
    steps: list[_Step] = []
    new_folders: list[str] = []


@contextmanager
def sole_writer(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Wait until no other command writes this site's files, and undo the work of one that was killed."""
    lock = FileLock(
        Path(tempfile.gettempdir(), f"guidebook-{digest(getpass.getuser(), os.path.realpath(folder))}.lock")
    )
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Waiting for another guidebook command that writes to this site.")
        lock.acquire()
    try:
        if (folder / JOURNAL).is_file():
            _undo(folder, _read_journal(folder))
            say("Undid the changes of a command that was interrupted.")
        yield
    finally:
        lock.release()


class Change:
    """Files that are written together. Use it in a `with`: all is undone if the block fails or is killed."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.realpath(folder))
        self._journal = _Journal("")

    def __enter__(self) -> "Change":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind:
            _undo(self._folder, self._journal)
        (self._folder / JOURNAL).unlink(missing_ok=True)

    def write(self, files: Mapping[Path, bytes | None]) -> None:
        """Write the files in this order. None deletes a file."""
        if not files:
            return
        real = {
            Path(os.path.realpath(path)) if content is not None else path.absolute(): content
            for path, content in files.items()
        }
        folders = {each for path in real for each in path.parents if not each.exists()}
        self._journal.new_folders.extend(map(self._relative, folders))
        self._journal.steps.extend(
            _Step(self._relative(path), _content(path), None if content is None else digest(content))
            for path, content in real.items()
        )
        self._folder.mkdir(parents=True, exist_ok=True)
        journal = msgspec.structs.replace(self._journal, owner=_identity(self._folder))
        write_atomically(self._folder / JOURNAL, msgspec.json.encode(journal), durable=True)
        for path, content in real.items():
            path.unlink() if content is None else write_atomically(path, content)

    def _relative(self, path: Path) -> str:
        return os.path.relpath(path, self._folder)


def _read_journal(folder: Path) -> _Journal:
    with suppress(msgspec.DecodeError):
        journal = msgspec.json.decode((folder / JOURNAL).read_bytes(), type=_Journal)
        if journal.owner == _identity(folder):
            return journal
    raise GuidebookError(f"{folder / JOURNAL} is damaged, or was written in another folder; delete it")


def _undo(folder: Path, journal: _Journal) -> None:
    """Restore each file that still has what the change wrote. One that was edited since stays."""
    folder = Path(os.path.realpath(folder))
    for step in reversed(journal.steps):
        path = Path(os.path.normpath(folder / step.path))
        with suppress(OSError):
            draft_of(path).unlink(missing_ok=True)
            if (None if (content := _content(path)) is None else digest(content)) == step.after_digest:
                path.unlink() if step.before is None else write_atomically(path, step.before)
    with suppress(OSError):
        (folder / JOURNAL).unlink()
    for path in sorted((Path(os.path.normpath(folder / each)) for each in journal.new_folders), reverse=True):
        with suppress(OSError):
            path.rmdir()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _identity(folder: Path) -> str:
    return digest(os.path.realpath(folder), str(folder.stat().st_ino))

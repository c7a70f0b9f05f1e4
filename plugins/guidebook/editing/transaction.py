"""Change several files atomically, and allow only one command at a time to write."""

import getpass
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from guidebook.config.project import Planned
from guidebook.errors import GuidebookError, describe_os_error
from guidebook.support.disk import draft_of, write_atomically
from guidebook.support.text import digest

# The name of the journal: a file beside mkdocs.yml that exists only while a command writes. It records the
# old content, so that the next command can undo an interrupted change.
JOURNAL = ".guidebook-unfinished"


class _Step(Struct, frozen=True):
    """The change to one file. `path` is relative to the journal's folder."""

    path: str
    # None for a new file.
    before: bytes | None
    # None for a file that is deleted.
    after_digest: str | None
    mode: int | None = None
    symlink_target: str | None = None


class _Journal(Struct, frozen=True):
    # Identifies the folder in which the journal was written. A journal copied from another folder is refused.
    owner: str
    steps: list[_Step] = []
    new_folders: list[str] = []


@contextmanager
def sole_writer(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Hold the site's write lock, waiting for it if necessary. First undo any interrupted command's work."""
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


def apply(files: Planned, folder: Path) -> None:
    """Write the files in order, then delete those whose content is None. On failure, undo every change.

    A journal is kept in `folder`, so that the next command can undo the changes if this process is killed.
    """
    if not files:
        return
    folder = Path(os.path.realpath(folder))
    real: dict[Path, bytes | None] = {
        Path(os.path.realpath(path)): content for path, content in files.items() if content is not None
    }
    real |= {path.absolute(): None for path, content in files.items() if content is None}
    steps = [_step(path, content, folder) for path, content in real.items()]
    new_folders = {
        os.path.relpath(each, folder) for path in real for each in path.parents if not each.exists()
    }
    folder.mkdir(parents=True, exist_ok=True)
    journal = _Journal(_identity(folder), steps, sorted(new_folders))
    try:
        write_atomically(folder / JOURNAL, msgspec.json.encode(journal), durable=True)
        for path, content in real.items():
            path.unlink() if content is None else write_atomically(path, content)
    except BaseException as error:
        _undo(folder, journal)
        if isinstance(error, OSError):
            raise GuidebookError(f"{describe_os_error(error)}; nothing is changed") from None
        raise
    (folder / JOURNAL).unlink()


def _step(path: Path, content: bytes | None, folder: Path) -> _Step:
    return _Step(
        path=os.path.relpath(path, folder),
        before=_content(path),
        after_digest=None if content is None else digest(content),
        mode=path.stat().st_mode if path.exists() else None,
        symlink_target=str(path.readlink()) if path.is_symlink() else None,
    )


def _read_journal(folder: Path) -> _Journal:
    with suppress(msgspec.DecodeError):
        journal = msgspec.json.decode((folder / JOURNAL).read_bytes(), type=_Journal)
        if journal.owner == _identity(folder):
            return journal
    raise GuidebookError(f"{folder / JOURNAL} is damaged, or was written in another folder; delete it")


def _undo(folder: Path, journal: _Journal) -> None:
    """Restore each file that still has the content we wrote. Leave files that were edited since."""
    folder = Path(os.path.realpath(folder))
    for step in reversed(journal.steps):
        path = Path(os.path.normpath(folder / step.path))
        with suppress(OSError):
            draft_of(path).unlink(missing_ok=True)
            if (None if (content := _content(path)) is None else digest(content)) == step.after_digest:
                _restore(path, step)
    with suppress(OSError):
        (folder / JOURNAL).unlink()
    for path in sorted((Path(os.path.normpath(folder / each)) for each in journal.new_folders), reverse=True):
        with suppress(OSError):
            path.rmdir()


def _restore(path: Path, step: _Step) -> None:
    if step.symlink_target:
        path.symlink_to(step.symlink_target)
    elif step.before is None:
        path.unlink()
    else:
        write_atomically(path, step.before)
        if step.mode:
            path.chmod(step.mode)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _identity(folder: Path) -> str:
    return digest(os.path.realpath(folder), str(folder.stat().st_ino))

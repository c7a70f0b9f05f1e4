"""Write files atomically, and detect when a folder's contents change."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from guidebook.support.text import digest


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Replace a file so that readers see either all of the old content or all of the new.

    If `path` is a symlink, its target is replaced. The file's permissions are kept. If `durable` is set, the
    content is flushed to disk first, to survive a power cut.
    """
    real = Path(os.path.realpath(path))
    draft = draft_of(real)
    try:
        if not real.parent.is_dir():
            real.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if real.is_file():
            draft.chmod(real.stat().st_mode)
        draft.replace(real)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None


def draft_of(path: Path) -> Path:
    """Return the path of the temporary file that is used to write `path` atomically.

    The name is always the same, so the next write replaces any file that an interrupted write left behind.
    """
    return path.with_name(f".{digest(path.name)[:16]}.tmp")


def write_if_changed(path: Path, content: bytes) -> bool:
    """Write `content` atomically, unless the file already has that content. Return whether it was written."""
    if path.exists() and path.read_bytes() == content:
        return False
    write_atomically(path, content, durable=True)
    return True


def create(path: str) -> BinaryIO:
    """Open a file for writing, creating its folder only if that turns out to be missing."""
    try:
        return open(path, "wb")  # noqa: PTH123
    except FileNotFoundError:
        os.makedirs(path.rpartition("/")[0], exist_ok=True)  # noqa: PTH103
        return open(path, "wb")  # noqa: PTH123


def files_below(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield each file below a folder: its relative path with forward slashes, and its full path."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        base = Path(parent)
        prefix = "" if base == folder else f"{base.relative_to(folder).as_posix()}/"
        yield from ((prefix + name, base / name) for name in sorted(names))


def folder_state(folder: Path, ignored_suffixes: tuple[str, ...] = ()) -> str:
    """Return a digest of the files' names and contents.

    Timestamps are ignored, as each checkout has new ones.
    """
    files = (
        each for each in files_below(folder) if not each[0].endswith(ignored_suffixes) and each[1].is_file()
    )
    return digest(*(digest(name, path.read_bytes()) for name, path in files))

"""Writing files whole, and noticing when a folder changes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from guidebook.text import digest


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Readers see the old file or the new one. With `durable`, that holds through a power cut too."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None


def create(path: str) -> BinaryIO:
    """Open a file for writing, in a folder that need not exist. A build does so thousands of times."""
    try:
        return open(path, "wb")  # noqa: PTH123
    except FileNotFoundError:
        os.makedirs(path.rpartition("/")[0], exist_ok=True)  # noqa: PTH103
        return open(path, "wb")  # noqa: PTH123


def files_below(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file's path relative to `folder`, with forward slashes, and in full."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        base = Path(parent)
        prefix = "" if base == folder else f"{base.relative_to(folder).as_posix()}/"
        yield from ((prefix + name, base / name) for name in sorted(names))


def folder_state(folder: Path, ignored_suffixes: tuple[str, ...] = ()) -> str:
    states = (
        (name, path.stat())
        for name, path in files_below(folder)
        if not name.endswith(ignored_suffixes) and path.exists()
    )
    return digest(
        *(f"{name} {status.st_size} {status.st_ctime_ns} {status.st_mtime_ns}" for name, status in states)
    )

"""Writing several files, or none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from guidebook.disk import write_atomically


@contextmanager
def written(files: Mapping[Path, bytes]) -> Iterator[None]:
    """All is as before if a write fails, or the block does."""
    earlier = {path: path.read_bytes() if path.is_file() else None for path in files}
    new_folders = {folder for path in files for folder in path.parents if not folder.exists()}
    try:
        for path, content in files.items():
            _write(path, content)
        yield
    except BaseException:
        for path, old in earlier.items():
            with suppress(OSError):
                path.unlink() if old is None else _write(path, old)
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise


def _write(path: Path, content: bytes) -> None:
    mode = path.stat().st_mode if path.is_file() else None
    write_atomically(path, content)
    if mode:
        path.chmod(mode)

"""The cache: results of earlier calls, one file each. Losing or damaging an entry costs only time."""

import hashlib
import os
import re
import shutil
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from guidebook.support.disk import create, folder_state
from guidebook.support.text import digest
from guidebook.support.workers import parallel_map
from guidebook_templates import FOLDER as TEMPLATES

T = TypeVar("T")

_DAY = 24 * 60 * 60
_UNUSED_SECONDS = 30 * _DAY
_SPARE_BYTES = 256 * 1024 * 1024
_DIGEST = re.compile("[0-9a-f]{24}")
# The name of a file that is created in each cached git clone once the clone is fully set up.
CLONE_MARKER = "ready"


def cache_folder(site_folder: Path) -> Path:
    return Path(os.environ.get("GUIDEBOOK_CACHE_DIR") or site_folder / ".cache/guidebook").absolute()


def key_of(*values: object) -> str:
    """Return a digest of these values and of the installed software.

    An object that msgpack cannot encode is represented by its `fingerprint` attribute, or else by its `repr`.
    """
    try:
        packed = msgspec.msgpack.encode((_software(), values), enc_hook=_stand_in)
    except (OverflowError, UnicodeEncodeError):
        packed = ascii((_software(), values)).encode()
    return hashlib.sha256(packed).hexdigest()[:24]


class Cache:
    """A disk cache of function results, keyed by the function's name and all its arguments.

    A result whose `timed_out` is true is not stored, since the next try may succeed.
    """

    def __init__(self, folder: Path) -> None:
        self.clones = folder / "git"
        self._entries = folder / "render"
        self._used: set[str] = set()
        # An in-memory copy of `map`'s results, since several versions of a page often repeat the same call.
        self._results: dict[str, Any] = {}

    def call(self, kind: type[T], function: Callable[..., T], *arguments: object) -> T:
        """Return `function(*arguments)`, from the cache if possible. `kind` is the result's type."""
        return self.map(kind, function, [arguments])[0]

    def map(
        self, kind: type[T], function: Callable[..., T], calls: Sequence[tuple[Any, ...]], batch: int = 0
    ) -> list[T]:
        """Return `function(*arguments)` for each tuple in `calls`, from the cache where possible.

        If `batch` is not 0, uncached calls run in worker processes, in chunks of that size.
        """
        keys = [key_of(function.__module__, function.__qualname__, each) for each in calls]
        results = self._results
        for key in keys:
            if key not in results and (found := self.get(key, kind)) is not None:
                results[key] = found
        missing = {key: each for key, each in zip(keys, calls, strict=True) if key not in results}
        run, jobs = partial(self._run, function), list(missing.items())
        for key, packed in zip(
            missing, parallel_map(run, jobs, batch) if batch else map(run, jobs), strict=True
        ):
            results[key] = msgspec.msgpack.decode(packed, type=kind)
        return [results[key] for key in keys]

    def get(self, key: str, kind: type[T]) -> T | None:
        self.mark_used(key)
        try:
            with open(f"{self._entries}/{key}", "rb", buffering=0) as file:  # noqa: PTH123
                content = _verified(file.readall())
                # Update the timestamp, so that `prune` sees that the entry is in use. Do so at most once a
                # day, since a change can trigger a rebuild if `mkdocs serve` watches this folder.
                if time.time() - os.fstat(file.fileno()).st_mtime > _DAY:
                    os.utime(file.name)
            return msgspec.msgpack.decode(content, type=kind) if content else None
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, key: str, value: object) -> bytes:
        """Store a value, and return its packed form."""
        self.mark_used(key)
        packed = msgspec.msgpack.encode(value)
        if not getattr(value, "timed_out", False):
            # Ignore write errors. A full or read-only cache only makes the next build slower.
            with suppress(OSError), create(f"{self._entries}/{key}") as file:
                # The write need not be atomic: a reader of a partial file sees a wrong checksum.
                file.writelines((_checksum(packed), packed))
        return packed

    def mark_used(self, key: str) -> None:
        """Protect an entry from `prune`.

        `get` and `put` do this themselves, but only in their own process. The main process must therefore
        call this for entries that a worker used.
        """
        self._used.add(key)

    def own_clones(self) -> list[Path]:
        clones = self.clones.glob("*.git")
        return [each for each in clones if _DIGEST.fullmatch(each.stem) and (each / CLONE_MARKER).is_file()]

    def prune(self) -> None:
        """Delete old entries. Keep those that this run used, and the newest of the rest up to a fixed size.

        The folder may contain other files, so an entry is deleted only if its name and checksum show that
        Guidebook wrote it.
        """
        expiry = time.time() - _UNUSED_SECONDS
        spare = 0
        # Ignore file errors, since another build may be deleting the same entries.
        with suppress(OSError):
            others = [
                (entry.stat(), entry.path)
                for entry in os.scandir(self._entries)
                if entry.name not in self._used and _DIGEST.fullmatch(entry.name) and entry.is_file()
            ]
            for status, path in sorted(others, key=lambda other: -other[0].st_mtime):
                spare += status.st_size
                if (spare > _SPARE_BYTES or status.st_mtime < expiry) and _verified(Path(path).read_bytes()):
                    Path(path).unlink(missing_ok=True)
            for clone in self.own_clones():
                if clone.stat().st_mtime < expiry:
                    shutil.rmtree(clone, ignore_errors=True)

    def _run(self, function: Callable[..., object], job: tuple[str, tuple[Any, ...]]) -> bytes:
        return self.put(job[0], function(*job[1]))


@cache
def _software() -> str:
    """Return a digest of the installed packages' versions, and of Guidebook's own files."""
    packages = sorted(found.name for folder in sys.path for found in Path(folder).glob("*.dist-info"))
    return digest(sys.version, *packages, folder_state(Path(__file__).parents[1]), folder_state(TEMPLATES))


def _stand_in(value: object) -> object:
    return getattr(value, "fingerprint", None) or repr(value)


def _verified(entry: bytes) -> memoryview | None:
    content = memoryview(entry)[4:]
    return content if entry[:4] == _checksum(content) else None


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)

"""Results of earlier work, one file each. Losing or damaging any of them costs only time."""

import os
import re
import shutil
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from guidebook.disk import create, folder_state
from guidebook.text import digest
from guidebook_templates import FOLDER as TEMPLATES

T = TypeVar("T")

_DAY = 24 * 60 * 60
_UNUSED_SECONDS = 30 * _DAY
_SPARE_BYTES = 256 * 1024 * 1024
_DIGEST = re.compile("[0-9a-f]{24}")
# A file in each of our clones, written once the clone is whole.
CLONE_MARKER = "ready"


@cache
def _software() -> str:
    """Changes with any installed package, and with Guidebook's files when it runs from a checkout."""
    packages = sorted(found.name for folder in sys.path for found in Path(folder).glob("*.dist-info"))
    return digest(sys.version, *packages, folder_state(Path(__file__).parent), folder_state(TEMPLATES))


def cache_folder(site_folder: Path) -> Path:
    return Path(os.environ.get("GUIDEBOOK_CACHE_DIR") or site_folder / ".cache/guidebook").absolute()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.clones = folder / "git"
        self._entries = folder / "render"
        self._used: set[str] = set()
        self.is_new = not self._entries.exists()

    def key(self, *parts: object) -> str:
        return digest(_software(), msgspec.msgpack.encode(parts))

    def get(self, key: str, kind: type[T]) -> T | None:
        self._used.add(key)
        try:
            with open(f"{self._entries}/{key}", "rb") as file:  # noqa: PTH123
                content = _verified(file.read())
                # Not on every read: `mkdocs serve` may be watching a folder that holds the cache.
                if time.time() - os.fstat(file.fileno()).st_mtime > _DAY:
                    os.utime(file.name)
            return msgspec.msgpack.decode(content, type=kind) if content else None
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, key: str, value: object) -> None:
        self.put_packed(key, msgspec.msgpack.encode(value))

    def put_packed(self, key: str, content: bytes) -> None:
        self._used.add(key)
        # A full or read-only cache slows the next build, and need not fail this one.
        with suppress(OSError), create(f"{self._entries}/{key}") as file:
            # A reader that comes in between finds the checksum wrong.
            file.writelines((_checksum(content), content))

    def own_clones(self) -> list[Path]:
        return [
            clone
            for clone in self.clones.glob("*.git")
            if _DIGEST.fullmatch(clone.stem) and (clone / CLONE_MARKER).is_file()
        ]

    def mark_used(self, key: str) -> None:
        """For an entry that a worker process used."""
        self._used.add(key)

    def prune(self) -> None:
        """Keep what this run used, and the newest of the rest up to a fixed size.

        The folder may hold other people's files, so only what is provably ours is deleted.
        """
        expiry = time.time() - _UNUSED_SECONDS
        spare = 0
        # Another build may be pruning too.
        with suppress(OSError):
            others = [
                (entry.stat(), Path(entry))
                for entry in os.scandir(self._entries)
                if entry.name not in self._used and _DIGEST.fullmatch(entry.name) and entry.is_file()
            ]
            for status, path in sorted(others, key=lambda other: -other[0].st_mtime):
                spare += status.st_size
                if (spare > _SPARE_BYTES or status.st_mtime < expiry) and _verified(path.read_bytes()):
                    path.unlink(missing_ok=True)
            for clone in self.own_clones():
                if clone.stat().st_mtime < expiry:
                    shutil.rmtree(clone, ignore_errors=True)


def _verified(entry: bytes) -> memoryview | None:
    content = memoryview(entry)[4:]
    return content if entry[:4] == _checksum(content) else None


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)

"""The stored format that the lock file and the baseline share: a header, then sorted lines of JSON."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from guidebook.disk import write_atomically
from guidebook.errors import TextError, reading
from guidebook.text import decode

FORMAT_VERSION = 2


def read_records(path: Path, kind: Any) -> tuple[int, tuple[Any, ...]]:
    """The file's format version, and its records."""
    if not path.exists():
        return FORMAT_VERSION, ()
    with reading(path.name):
        return _parsed(path.read_bytes(), kind)


def write_records(path: Path, records: Iterable[object]) -> bool:
    """Returns whether the file changed."""
    lines = [b"format-version %d" % FORMAT_VERSION, *sorted(set(map(msgspec.json.encode, records))), b""]
    content = b"\n".join(lines)
    if path.exists() and path.read_bytes() == content:
        return False
    write_atomically(path, content, durable=True)
    return True


# `mkdocs serve` reads both files again for each edit.
@lru_cache(maxsize=2)
def _parsed(content: bytes, kind: Any) -> tuple[int, tuple[Any, ...]]:
    lines = [(number, line.strip()) for number, line in enumerate(decode(content).split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    for number, line in lines:
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise TextError(
                "unresolved merge conflict; keep the lines of both sides and delete the markers", number
            )
    version = _version(*lines[0]) if lines else FORMAT_VERSION
    decoder = msgspec.json.Decoder(kind)
    return version, tuple(_record(decoder, number, line) for number, line in lines[1:])


def _version(number: int, line: str) -> int:
    header = re.fullmatch(r"format-version (\d{1,9})", line)
    if not header:
        raise TextError(f'expected "format-version {FORMAT_VERSION}"; restore the file from git', number)
    if int(header[1]) > FORMAT_VERSION:
        raise TextError(f"format {header[1]} is from a newer release; upgrade mkdocs-guidebook", number)
    return int(header[1])


def _record(decoder: msgspec.json.Decoder[Any], number: int, line: str) -> Any:
    try:
        return decoder.decode(line)
    except (msgspec.DecodeError, RecursionError) as error:
        raise TextError(f"this line is damaged ({error}); restore it from git", number) from None

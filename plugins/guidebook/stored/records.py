"""The stored format that the lock file and the baseline share: a header, then sorted lines of JSON."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from guidebook.errors import TextError, reading
from guidebook.support.text import decode

_HEADER = re.compile(r"format-version (\d{1,9})")


# Matches a git merge conflict and captures its two sides. It skips the common ancestor's lines, which the
# `diff3` conflict style puts between the sides.
_CONFLICT = re.compile(
    rb"(?m)^<{7}.*\n((?:[^<|=].*\n)*+)(?:\|{7}.*\n(?:[^<=].*\n)*+)?={7}\s+((?:[^<>].*\n)*+)>{7}.*"
)


def read_records(
    path: Path, kind: Any, newest: int, merges_conflicts: bool = False, content: bytes | None = None
) -> tuple[int, tuple[Any, ...]]:
    """Return a file's format version and its records. `newest` is the format version that Guidebook writes.

    If `merges_conflicts` is set, return the records from both sides of any git merge conflict. If `content`
    is given, it is parsed instead of the file.
    """
    if not content and not path.exists():
        return newest, ()
    with reading(path.name):
        content = content or path.read_bytes()
        return _parsed(_CONFLICT.sub(rb"\1\2", content) if merges_conflicts else content, kind, newest)


def records_content(path: Path, records: Iterable[object], version: int) -> bytes:
    """Return the file's new content with these records.

    Each existing comment stays above its record, or moves to the end if that record is gone. If no record
    changed, the old content is returned as it is, with its old format version.
    """
    lines = sorted({msgspec.json.encode(record).decode() for record in records})
    earlier = path.read_bytes() if path.exists() else b""
    header, comments = f"format-version {version}", _comments_by_line(decode(earlier))
    written = [line.strip() for line in decode(earlier).split("\n")]
    if earlier and [line for line in written if line and not line.startswith("#")][1:] == lines:
        return earlier
    above = {header if _HEADER.fullmatch(line) else line: own for line, own in comments.items()}
    kept = [each for line in (header, *lines) for each in (*above.pop(line, ()), line)]
    return "\n".join([*kept, *(each for own in above.values() for each in own), ""]).encode()


def _comments_by_line(text: str) -> dict[str, list[str]]:
    """Map each line to the comments above it. Comments at the end of the file have the key ""."""
    found: dict[str, list[str]] = {}
    pending: list[str] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        if line.startswith("#"):
            pending.append(line)
        else:
            found[line], pending = found.get(line, []) + pending, []
    return found | {"": pending}


# Cached, since `mkdocs serve` rereads the lock file and the baseline after each edit.
@lru_cache(maxsize=2)
def _parsed(content: bytes, kind: Any, newest: int) -> tuple[int, tuple[Any, ...]]:
    lines = [(number, line.strip()) for number, line in enumerate(decode(content).split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    for number, line in lines:
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            advice = "keep the lines of both sides, as `guidebook update` does for the lock file"
            raise TextError(f"unresolved merge conflict; {advice}", number)
    version = _version(*lines[0], newest) if lines else newest
    decoder = msgspec.json.Decoder(kind)
    return version, tuple(_record(decoder, number, line) for number, line in lines[1:])


def _version(number: int, line: str, newest: int) -> int:
    header = _HEADER.fullmatch(line)
    if not header:
        raise TextError(f'expected "format-version {newest}"; restore the file from git', number)
    if int(header[1]) > newest:
        raise TextError(f"format {header[1]} is from a newer release; upgrade mkdocs-guidebook", number)
    return int(header[1])


def _record(decoder: msgspec.json.Decoder[Any], number: int, line: str) -> Any:
    try:
        return decoder.decode(line)
    except (msgspec.DecodeError, RecursionError) as error:
        raise TextError(f"this line is damaged ({error}); restore it from git", number) from None

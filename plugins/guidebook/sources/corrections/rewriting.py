"""Rewrite a patch file's header lines and paths, without changing its hunks."""

from codecs import BOM_UTF8
from collections.abc import Iterable

from guidebook.sources.corrections.patches import ALSO, FileChange, also_line, header_name, parse_patch

# What git writes above a file's `---` line.
_GIT_HEADER = (b"diff --git ", b"index ", b"old mode ", b"new mode ", b"new file ", b"deleted file ")


def with_first_lines(content: bytes, lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode() + b"".join(_lines(content))


def split(name: str, content: bytes, chosen: list[FileChange]) -> tuple[bytes, bytes | None]:
    """Split a patch in two: the `chosen` changes, and the other changes (None if there are none)."""
    preamble, parts = _parts(name, content)
    own = [line for change, lines in parts if change in chosen for line in lines]
    others = [line for change, lines in parts if change not in chosen for line in lines]
    return b"".join(preamble + own), b"".join(preamble + others) if others else None


def retargeted(name: str, content: bytes, old: str, new: str, *, keeps_old: bool) -> bytes:
    """Return the patch with its target path changed from `old` to `new`.

    If `keeps_old` is set, add an `Also:` line so that the patch still applies to the old path too.
    """
    preamble, parts = _parts(name, content)
    also = [(new if one == old else one, other) for one, other in parse_patch(name, content).also]
    if keeps_old:
        also.append((new, old))
    result = [line for line in preamble if not ALSO.match(line.decode(errors="replace"))]
    for change, lines in parts:
        result += _with_path(lines, new) if change.path == old else lines
    return with_first_lines(b"".join(result), (also_line(one, other) for one, other in also if one != other))


def only_for(name: str, content: bytes, paths: list[str]) -> bytes:
    """Return the patch rewritten so that its hunks apply to exactly the files in `paths`."""
    preamble, parts = _parts(name, content)
    result = [line for line in preamble if not ALSO.match(line.decode(errors="replace"))]
    for _, lines in parts:
        result += _with_path(lines, paths[0])
    return with_first_lines(b"".join(result), (also_line(paths[0], other) for other in paths[1:]))


def _with_path(lines: list[bytes], path: str) -> list[bytes]:
    first_hunk = next(number for number, line in enumerate(lines) if line.startswith(b"@@"))
    return [b"--- a/%b\n+++ b/%b\n" % (header_name(path), header_name(path)), *lines[first_hunk:]]


def _parts(name: str, content: bytes) -> tuple[list[bytes], list[tuple[FileChange, list[bytes]]]]:
    """Split a patch into its introductory lines and the diff lines of each file that it changes."""
    lines, changes, starts = _lines(content), parse_patch(name, content).changes, []
    for change in changes:
        start = change.line - 1
        while start and lines[start - 1].startswith(_GIT_HEADER):
            start -= 1
        starts.append(start)
    ends = [*starts[1:], len(lines)]
    return lines[: starts[0]], [
        (change, lines[start:end]) for change, start, end in zip(changes, starts, ends, strict=True)
    ]


def _lines(content: bytes) -> list[bytes]:
    return content.removeprefix(BOM_UTF8).splitlines(keepends=True)

"""Read the patch files in `corrections/<source>/`, and write new ones."""

import difflib
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace
from natsort import natsorted
from rapidfuzz.distance import Postfix, Prefix

from guidebook.config.project import Project
from guidebook.errors import TextError, reading
from guidebook.sources.folder import planned_below
from guidebook.sources.releases import version_key
from guidebook.support.text import decode, line_at

FOLDER = "corrections"
SUFFIXES = (".patch", ".diff")
# The name of the development version in a patch's `Except:` and `Only:` lines.
CURRENT = "current"

_START = re.compile(r"(?m)^(diff --git |--- \S)")
_EXCEPT = re.compile(r"(?mi)^except:(.*)")
_ONLY = re.compile(r"(?mi)^only:(.*)")
ALSO = re.compile(r"(?mi)^also: *(.+?) -> (.+?) *$")
_LEAVES = re.compile(r"(?mi)^leaves:(.*)")
# Where the output of `git format-patch` or `git show` starts.
_COMMIT_MESSAGE = re.compile(r"(?m)^(?:From|commit) [0-9a-f]{40}")
_UNSUPPORTED = re.compile(
    r"(?m)^(rename from|copy from|GIT binary patch|Binary files|new (file )?mode 1[26]0000)"
)


class Edit(Struct, frozen=True):
    """One run of changed lines, with the unchanged lines around it. Lines have no endings."""

    above: list[str]
    removed: list[str]
    added: list[str]
    below: list[str]
    # `start` is the index of the edit's first line in the file that the patch was made from. `line` is the
    # edit's line number in the patch file.
    start: int
    line: int


class FileChange(Struct, frozen=True):
    path: str
    kind: Literal["edit", "create", "delete"]
    edits: list[Edit]
    # The line number of this file's `---` header in the patch.
    line: int


class Patch(Struct, frozen=True):
    # The patch file's path, relative to the folder of mkdocs.yml.
    name: str
    changes: list[FileChange]
    # The versions that the patch must not be applied to, from its `Except:` lines.
    excepted: list[str]
    # The two paths of each `Also: a.md -> b.md` line. The patch's changes to a.md also apply to b.md, which
    # is a renamed or copied guide.
    also: list[tuple[str, str]]
    # The text after each `Leaves:` header. It quotes a line that may stay published: upstream's rewording of
    # a line that the patch removes, or that line itself in another place once upstream has adopted the patch.
    leaves: list[str]
    # The versions from `Only:` lines. If this list is not empty, the patch applies to these versions alone.
    only: list[str]

    def is_for(self, version: str) -> bool:
        key = version_key(version)
        return key not in map(version_key, self.excepted) and (
            not self.only or key in map(version_key, self.only)
        )

    def also_for(self, path: str) -> list[str]:
        return [other for one, other in self.also if one == path]


def also_line(path: str, other: str) -> str:
    return f"Also: {path} -> {other}"


def leaves_line(line: str) -> str:
    return f"Leaves: {line.strip()}"


def folder_of(project: Project, source: str) -> Path:
    return project.config_file.parent / FOLDER / source


def in_order(names: Iterable[str]) -> list[str]:
    """Sort the names of patches as they are applied, so that `a.patch` comes before `a-2.patch`."""
    return natsorted(names, key=lambda name: name.rpartition(".")[0])


def patches_of(project: Project, source: str) -> list[Patch]:
    """Return a source's corrections, in the order in which they are applied."""
    folder = folder_of(project, source)
    files: dict[str, bytes | None] = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("[!.]*")
        if path.suffix.lower() in SUFFIXES and path.is_file()
    }
    files |= planned_below(folder, project.planned) if project.planned else {}
    names = in_order(name for name in files if files[name] is not None)
    return [
        _with_current(parse_patch(f"{FOLDER}/{source}/{name}", files[name] or b""), project, source)
        for name in names
    ]


def _with_current(patch: Patch, project: Project, source: str) -> Patch:
    """Return the patch with the development version called `current` in its `Except:` and `Only:` lists.

    Authors may also write that version's label, such as `latest`, or its branch, such as `main`.
    """
    options = project.options.sources.get(source)
    versions = (options and options.versions) or project.options.versions
    aliases = {versions.current, options and options.ref} - set(versions.names)
    excepted, only = (
        [CURRENT if name in aliases else name for name in each] for each in (patch.excepted, patch.only)
    )
    return replace(patch, excepted=excepted, only=only)


def parse_patch(name: str, content: bytes) -> Patch:
    """Parse a patch, and raise an error if it is malformed.

    Skipping a malformed patch instead could publish text that the patch was written to remove.
    """
    # Imported late: most sites have no correction.
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    with reading(name):
        text = decode(content)
        if not (start := _START.search(text)):
            raise TextError("this is no patch; make it with `git diff` or `guidebook edit`")
        if found := _UNSUPPORTED.search(text, start.start()):
            cause = "a correction changes only text: it renames nothing, and adds no image or symlink"
            raise TextError(cause, line_at(text, found.start()))
        try:
            # Restore the final line break, which an editor may have stripped.
            files = PatchSet(text if text.endswith("\n") else f"{text}\n")
        except UnidiffParseError as error:
            raise TextError(f"this patch is damaged ({error})", line_at(text, start.start())) from None
        changes = [each for each in map(_change, filter(len, files)) if each.edits]
        if not changes:
            raise TextError("this patch changes no line")
    preamble = _COMMIT_MESSAGE.split(text[: start.start()])[0]
    excepted, only = (" ".join(each.findall(preamble)).replace(",", " ").split() for each in (_EXCEPT, _ONLY))
    leaves = [each.strip() for each in _LEAVES.findall(preamble)]
    return Patch(name, changes, excepted, ALSO.findall(preamble), leaves, only)


def patch_content(path: str, before: bytes, after: bytes, preamble: Iterable[str] = ()) -> bytes:
    """Return a patch for `git apply`. The `preamble` lines go at the top, where git ignores them."""
    name = header_name(path)
    # Guidebook reads a lone CR as a line break, so the patch has to show it as one.
    old, new = (re.sub(rb"\r(?!\n)", b"\n", each).splitlines(keepends=True) for each in (before, after))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    diff = b"".join(
        each if each.endswith(b"\n") else each + b"\n\\ No newline at end of file\n" for each in lines
    )
    return "".join(f"{line}\n" for line in preamble).encode() + diff


def header_name(path: str) -> bytes:
    """Format a path for a `--- a/` header. As in git, a tab is appended if the path contains spaces."""
    return path.encode() + (b"\t" if " " in path else b"")


def saved_like(original: bytes, text: str) -> bytes:
    """Encode `text` as UTF-8, with the same byte order mark and line endings as `original`."""
    mark = BOM_UTF8 if original.startswith(BOM_UTF8) else b""
    return mark + text.replace("\n", "\r\n" if b"\r\n" in original else "\n").encode()


def _change(file: Any) -> FileChange:
    kind: Literal["edit", "create", "delete"] = "edit"
    if "/dev/null" in (file.source_file, file.target_file):
        kind = "create" if file.source_file == "/dev/null" else "delete"
    written = file.source_file if kind == "delete" else file.target_file
    if written.startswith('"'):
        # Git writes the bytes of a name that is not ASCII as octal escapes.
        written = written[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    path = re.sub(r"^[abciw]/", "", written)
    if path.startswith("/") or "\\" in path or {"..", ".git"} & set(path.lower().split("/")):
        raise TextError(f"{path} is outside the source", file[0][0].diff_line_no or 1)
    edits = (edit for hunk in file for edit in _edits(hunk))
    # Find the `---` line, which is three lines above the first hunk's text, before `+++` and `@@`.
    line = (file[0][0].diff_line_no or 4) - 3 if len(file[0]) else 1
    return FileChange(path, kind, [each for each in edits if each.removed or each.added], line)


def _edits(hunk: Any) -> Iterator[Edit]:
    lines = [each for each in hunk if each.line_type in " +-"]
    runs = [list(run) for _, run in groupby(lines, key=lambda each: each.is_context)]

    def texts(run: list[Any], kind: str) -> list[str]:
        return [each.value.rstrip("\n").removeprefix("\ufeff") for each in run if each.line_type == kind]

    start = max(hunk.source_start - 1, 0)
    for number, run in enumerate(runs):
        if not run[0].is_context:
            removed, added = texts(run, "-"), texts(run, "+")
            # Treat identical leading and trailing lines as context. Git shows the last line as changed when
            # only the file's final line break differs.
            head = Prefix.similarity(removed, added)
            tail = Postfix.similarity(removed[head:], added[head:])
            yield Edit(
                above=(texts(runs[number - 1], " ") if number else []) + removed[:head],
                removed=removed[head : len(removed) - tail],
                added=added[head : len(added) - tail],
                below=removed[len(removed) - tail :]
                + (texts(runs[number + 1], " ") if runs[number + 1 :] else []),
                start=start + head,
                line=run[0].diff_line_no or 1,
            )
        start += sum(not each.is_added for each in run)

"""Read the earlier revisions of a source's guides from git."""

import posixpath
import re
from collections.abc import Callable, Collection

from msgspec import Struct

from guidebook import limits
from guidebook.sources.git import GitFailedError
from guidebook.support.file_names import MARKDOWN_SUFFIXES
from guidebook.support.text import decode

_LOG_FLAGS = """
    --first-parent -m --root --reverse --raw -z --no-abbrev --no-renames --no-show-signature --relative
"""
# Matches one entry of the `git log` output: either a commit's timestamp, or a changed file with its old blob
# id, new blob id and path.
_ENTRY = re.compile(r"\x01(\d+)|:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)")
# The limit on paths passed to `git log`, to keep the command short. Beyond it, suffixes are passed instead.
_MOST_PATHS = 200


class Revision(Struct, frozen=True):
    # The commit's position in history, counted from the oldest, and its time.
    order: int
    time: int
    path: str
    blob: str


class Commit(Struct, frozen=True):
    id: str
    summary: str
    paths: frozenset[str]


class History(Struct, frozen=True):
    commit: str
    git: Callable[..., bytes]
    blobs: Callable[[set[str]], dict[str, bytes]]

    def revisions(self, paths: Collection[str], *, is_thorough: bool) -> dict[str, list[Revision]]:
        """Return each file's revisions in the first-parent history, oldest first.

        If `is_thorough` is set, read all files of the same kinds as `paths`. A file that was copied or
        renamed then inherits the revisions of the file that it came from.
        """
        suffixes = {*MARKDOWN_SUFFIXES, *(posixpath.splitext(path)[1] for path in paths)} - {""}
        patterns = [f":(icase)*{suffix}" for suffix in sorted(suffixes)]
        if paths and not is_thorough and len(paths) < _MOST_PATHS:
            patterns = [f":(literal){path}" for path in paths]
        limit = f"--max-count={limits.HISTORY_COMMITS}"
        log = self.git("log", *_LOG_FLAGS.split(), limit, "--format=%x01%ct", self.commit, "--", *patterns)
        by_path: dict[str, list[Revision]] = {}
        by_blob: dict[str, tuple[list[Revision], int]] = {}
        order = time = 0
        for stamp, before, after, path in _ENTRY.findall(log.decode(errors="replace")):
            if stamp:
                order, time = order + 1, max(time, int(stamp))
            elif after.strip("0"):
                if not before.strip("0"):
                    source, length = by_blob.get(after, ([], 0))
                    by_path[path] = source[:length]
                revisions = by_path.setdefault(path, [Revision(0, 0, path, before)])
                if not revisions or revisions[-1].blob != after:
                    revisions.append(Revision(order, time, path, after))
                by_blob.setdefault(after, (revisions, len(revisions)))
        return by_path

    def commits_since(self, earlier: str) -> list[Commit] | None:
        """Return the commits after `earlier`, oldest first, or None if `earlier` is not an ancestor."""
        flags = (
            "--reverse --no-merges --name-only --no-renames --no-show-signature -z --format=%x00%x01%H%x20%s"
        )
        try:
            self.git("merge-base", "--is-ancestor", earlier, self.commit)
            log = self.git("log", *flags.split(), f"{earlier}..{self.commit}", "--")
        except GitFailedError:
            return None
        entries = (each.split("\0") for each in decode(log, strict=False).split("\0\x01")[1:])
        return [
            Commit(name, summary, frozenset(path.lstrip("\n") for path in paths))
            for header, *paths in entries
            for name, _, summary in [header.partition(" ")]
        ]

    def is_shallow(self) -> bool:
        """Whether the clone is shallow, in which case its oldest commit hides all earlier changes."""
        return self.git("rev-parse", "--is-shallow-repository").strip() == b"true"

    def blob_at(self, commit: str, paths: list[str]) -> str | None:
        """Return the blob of the first of these paths that the commit has."""
        if not re.fullmatch("[0-9a-fA-F]{7,64}", commit):
            return None
        try:
            listing = self.git("--literal-pathspecs", "ls-tree", "-z", commit, "--", *paths)
        except GitFailedError:
            return None
        blobs = {
            path: blob for blob, path in re.findall(r"blob (\w+)\t([^\0]+)", listing.decode(errors="replace"))
        }
        return next((blobs[path] for path in paths if path in blobs), None)

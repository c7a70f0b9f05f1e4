"""`Tree`: one interface for reading a source's files, whether from a git commit or from a folder."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import lru_cache

import pathspec
from msgspec import Struct

from guidebook.config.options import is_pattern
from guidebook.sources.forge import Forge
from guidebook.sources.history import History
from guidebook.support.text import decode


class Outcome(Struct, frozen=True):
    """The result of applying one edit of a correction to one tree."""

    # The patch file's path relative to the folder of mkdocs.yml, and the edit's line number in that file.
    patch: str
    line: int
    path: str
    # "applied", "present" (upstream already has the change), "absent" (the file lacks the text to correct),
    # "no file", or "unfit" (the correction is needed, but no longer applies).
    state: str
    # Set if the edit was applied. `text` is the file's text before the patch. `place` has the indexes of the
    # lines that the edit replaced or, for an insertion, of the lines around it.
    text: str = ""
    place: tuple[int, ...] = ()
    # Set if upstream has adopted the edit, but the old lines still occur somewhere else. It has (path, line
    # text) for each such line. These lines are not published.
    elsewhere: tuple[tuple[str, str], ...] = ()


class Tree(ABC):
    """A source's files, addressed by paths from its root. Symlinks are followed only within the tree."""

    def __init__(self, source: str, identity: str, forge: Forge | None) -> None:
        self.source = source
        # The commit id or the folder's real path. It is equal for two sources that read the same files.
        self.identity = identity
        self.forge = forge
        # The paths that were accessed. Only folders on disk record them, since a commit's files cannot
        # change.
        self.consulted: list[str] = []
        # The upstream site generator's configuration files that were read.
        self.settings_files: set[str] = set()
        # The name of the release that this tree is read for, or "" for the development version.
        self.version = ""
        # The branch that this tree was read from, or "" if there is none.
        self.branch = ""
        # `outcomes` has the result of each edit in the site's patches. `originals` has the unpatched content
        # of each file that the patches changed.
        self.outcomes: list[Outcome] = []
        self.originals: dict[str, bytes] = {}
        self._ignore_rules: dict[str, pathspec.GitIgnoreSpec] = {}

    @abstractmethod
    def locate(self, path: str) -> str | None:
        """Return the path with symlinks resolved, or None if it does not exist."""

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def entries(self, folder: str) -> dict[str, bool]:
        """Return the sorted names in a folder, each with whether it is a folder."""

    @abstractmethod
    def read(self, path: str, limit: int = -1) -> bytes: ...

    @abstractmethod
    def prefetch(self, paths: Iterable[str]) -> None:
        """Fetch these files in one request, ahead of reading them."""

    @abstractmethod
    def stamp(self, path: str) -> str:
        """Return a string that changes whenever the file changes, usually without reading the file."""

    @abstractmethod
    def lfs_objects(self, pointers: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the content of those Git LFS pointers that can be resolved."""

    @property
    @abstractmethod
    def commit(self) -> str:
        """Return the tree's commit, or "" for files that git does not track."""

    @property
    def commit_time(self) -> int:
        """When the tree was committed, in seconds since 1970. 0 for a folder on disk."""
        return 0

    @abstractmethod
    def history(self, *, may_fetch: bool) -> History | None: ...

    @abstractmethod
    def overlay(self, files: Mapping[str, bytes | None]) -> None:
        """Make the tree return these contents instead of its own files. A value of None hides a file."""

    @property
    def prefix(self) -> str:
        """Return the tree's folder in its repository, with a slash at the end, or "" for the root."""
        return ""

    def is_unchanged(self, paths: Iterable[str], since: float) -> bool:
        return True

    def text(self, path: str | None) -> str:
        """Return a file's text for searching it, or "" if there is no such file."""
        return decode(self.read(path), strict=False) if path and self.is_file(path) else ""

    def original(self, path: str) -> str:
        """Return a file's text without the corrections."""
        return decode(self.originals[path], strict=False) if path in self.originals else self.text(path)

    def is_ignored(self, path: str) -> bool:
        """Whether the file exists only on this machine, because git ignores it."""
        return False

    def matches_gitignore(self, path: str, top: str = "") -> bool:
        """Whether a `.gitignore` file matches `path`, which need not exist.

        `top` is the highest folder whose `.gitignore` is read.
        """
        results = (
            self._gitignore_of(folder).check_file(below(path, folder)).include
            for folder in enclosing_folders(path.rstrip("/"))[1:]
            if is_below(folder, top)
        )
        return next((each for each in results if each is not None), False)

    def _gitignore_of(self, folder: str) -> pathspec.GitIgnoreSpec:
        if folder not in self._ignore_rules:
            lines = self.text(join(folder, ".gitignore")).split("\n")
            # Use RE2, which runs in linear time, so that a pattern from upstream cannot stall the build.
            self._ignore_rules[folder] = pathspec.GitIgnoreSpec.from_lines(
                filter(is_pattern, lines), backend="re2"
            )
        return self._ignore_rules[folder]

    def __getstate__(self) -> dict[str, object]:
        """Leave out the compiled patterns, which cannot be pickled for a worker."""
        return vars(self) | {"_ignore_rules": {}}

    def is_file(self, path: str) -> bool:
        return self.locate(path) is not None and not self.is_folder(path)

    def first_file(self, paths: Iterable[str]) -> str | None:
        return next(filter(self.is_file, paths), None)

    def plain_files(self, path: str) -> list[str]:
        """Return the file at this path or the files below it, without symlinks."""
        paths = [path] if self.is_file(path) else self.files(path)
        return [each for each in paths if self.locate(each) == each]

    def files(self, folder: str, *, with_hidden: bool = False) -> list[str]:
        """Return every file below a folder, apart from hidden ones and installed packages."""
        found: list[str] = []
        linked: set[str] = set()
        pending = [folder]
        while pending:
            current = pending.pop()
            for name, is_folder in self.entries(current).items():
                path = f"{current}/{name}" if current else name
                if (name.startswith(".") and not with_hidden) or name == "node_modules":
                    continue
                if not is_folder:
                    found.append(path)
                elif (real := self.locate(path)) == path:
                    pending.append(path)
                # Enter each linked folder only once, so that cycles of symlinks end.
                elif real and real not in linked and not is_below(self.locate(current) or "", real):
                    linked.add(real)
                    pending.append(path)
        return sorted(found)


@lru_cache(maxsize=65536)
def join(*parts: str) -> str:
    """Join and normalise paths. A result that leaves the tree starts with `..`, and is never found."""
    path = posixpath.normpath("/".join(filter(None, (part.strip("/") for part in parts))))
    return "" if path == "." else path


def confined(path: str) -> str:
    """Normalise a path as a browser does, where `..` cannot leave the root."""
    return posixpath.normpath(f"/{path.lstrip('/')}").lstrip("/") if ".." in path else path


def is_below(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def below(path: str, folder: str) -> str:
    """Return the path relative to `folder`. The caller must ensure that the path is inside that folder."""
    return path[len(folder) + 1 :] if folder else path


def enclosing_folders(path: str) -> list[str]:
    """Return the path and its parent folders, from the nearest to the root."""
    folders = [path]
    while path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return folders

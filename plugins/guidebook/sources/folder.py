"""A folder on disk as a tree of files."""

import math
import os
import posixpath
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path

from guidebook.config.project import Planned
from guidebook.sources import lfs
from guidebook.sources.forge import Forge, web_url_of
from guidebook.sources.git import ask, git, stored_blobs
from guidebook.sources.history import History
from guidebook.sources.tree import Tree, enclosing_folders, join
from guidebook.support.text import digest

# Some file systems round modification times down by this many seconds.
CLOCK_SECONDS = 2


class FolderTree(Tree):
    def __init__(
        self,
        source: str,
        root: Path,
        forge: Forge | None = None,
        skipped: Iterable[Path] = (),
        planned: Planned | None = None,
    ) -> None:
        """Open the folder at `root`.

        `skipped` lists folders to leave out of listings, such as the site's output and cache folders.
        """
        self.root = root.resolve()
        super().__init__(source, str(self.root), forge)
        self._skipped = {str(folder.resolve()) for folder in skipped}
        self._located: dict[str, str | None] = {"": ""}
        self._folders = {""}
        self._planned: dict[str, bytes | None] = {}
        # The directory entries of files that exist only in memory (see `overlay`), as {folder: {name: whether
        # it is a folder}}.
        self._added: dict[str, dict[str, bool]] = defaultdict(dict)
        self.overlay(planned_below(self.root, planned or {}))

    def overlay(self, files: Mapping[str, bytes | None]) -> None:
        self._planned |= files
        for path, content in files.items():
            self._located[path] = None
            for each in enclosing_folders(path)[:-1] if content is not None else ():
                folder, _, name = each.rpartition("/")
                self._located[each], self._added[folder][name] = each, each != path
                self._folders.add(folder)

    def locate(self, path: str) -> str | None:
        if path not in self._located:
            self._located[path] = self._resolve(path)
        if self._located[path] is None:
            self.consulted.append(path)
        return self._located[path]

    def is_folder(self, path: str) -> bool:
        return self.locate(path) in self._folders

    def entries(self, folder: str) -> dict[str, bool]:
        self.consulted.append(folder)
        real = self.locate(folder)
        if real is None or real not in self._folders:
            return {}
        found, on_disk = dict(self._added.get(real, {})), f"{self.identity}/{real}"
        for entry in os.scandir(on_disk) if os.path.isdir(on_disk) else ():  # noqa: PTH112
            path = f"{real}/{entry.name}" if real else entry.name
            if path in self._planned:
                continue
            # Most entries are not symlinks, and need no resolving.
            if entry.is_file(follow_symlinks=False):
                self._located[path] = path
            elif entry.is_dir(follow_symlinks=False) and entry.name.lower() != ".git":
                self._located[path] = path
                self._folders.add(path)
            if self.locate(path) is not None and entry.path not in self._skipped and _is_text(entry.name):
                found[entry.name] = self.is_folder(path)
        return dict(sorted(found.items()))

    def read(self, path: str, limit: int = -1) -> bytes:
        self.consulted.append(path)
        if (planned := self._planned.get(self._located.get(path) or path)) is not None:
            return planned
        with open(f"{self.identity}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
            too_long = 0 <= limit < os.fstat(file.fileno()).st_size
            return file.read(limit) if too_long else file.readall()

    def stamp(self, path: str) -> str:
        self.consulted.append(path)
        file = f"{self.identity}/{path}"
        changed = _last_change(file)
        # Hash a recently modified file, since it could change again without its timestamp changing.
        if path in self._planned or changed > time.time() - CLOCK_SECONDS:
            return digest(self.read(path))
        return f"{file} {changed}"

    def is_unchanged(self, paths: Iterable[str], since: float) -> bool:
        return all(_last_change(f"{self.identity}/{path}") < since for path in paths)

    def is_ignored(self, path: str) -> bool:
        if path.rstrip("/") in self._tracked:
            return False
        is_listed = not self._ignored_by_git.isdisjoint(enclosing_folders(path.rstrip("/")))
        # Also read `.gitignore` directly, since git lists nothing for a plain folder or inside a submodule.
        return is_listed or self.matches_gitignore(path)

    @cached_property
    def _ignored_by_git(self) -> frozenset[str]:
        listed = ask(
            self.root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        return frozenset(name.rstrip("/") for name in listed.split("\0") if name)

    @cached_property
    def _tracked(self) -> frozenset[str]:
        """Return the files that git tracks, and their parent folders."""
        files = ask(self.root, "ls-files", "-z", "--recurse-submodules").split("\0")
        folders = {file.rpartition("/")[0] for file in files}
        return frozenset([*files, *(each for folder in folders for each in enclosing_folders(folder))])

    def folders_consulted(self) -> set[str]:
        """Return the folders for `mkdocs serve` to watch, including those where a file was missing."""
        folders = {""}
        for path in set(self.consulted):
            if (real := self.locate(path)) is not None:
                folders.add(real if real in self._folders else posixpath.dirname(real))
            elif ".." not in path.split("/") and "\0" not in path:
                around = sorted(enclosing_folders(posixpath.dirname(path)), key=len)
                folders.add(next((each for each in around if not self.is_folder(each)), around[-1]))
        return folders

    @cached_property
    def commit(self) -> str:
        return ask(self.root, "rev-parse", "HEAD") if ask(self.root, "ls-tree", "HEAD") else ""

    @cached_property
    def prefix(self) -> str:
        return ask(self.root, "rev-parse", "--show-prefix") if self.commit else ""

    def history(self, *, may_fetch: bool) -> History | None:
        run = partial(git, self.root)
        return History(self.commit, run, partial(stored_blobs, run)) if self.commit else None

    def prefetch(self, paths: Iterable[str]) -> None:
        pass

    def lfs_objects(self, pointers: Iterable[bytes]) -> dict[bytes, bytes]:
        git_folder = ask(self.root, "rev-parse", "--git-common-dir")
        return lfs.stored_objects(self.root / git_folder, pointers) if git_folder else {}

    def _resolve(self, path: str) -> str | None:
        # Check that the path exists before resolving it. Resolving is slow, and most lookups find nothing.
        if "\\" in path or join(path).startswith("../") or not os.path.exists(self.root / path):  # noqa: PTH110
            return None
        try:
            target = (self.root / path).resolve(strict=True)
            real = join(target.relative_to(self.root).as_posix())
        except (OSError, ValueError, RuntimeError):
            return None
        # Never expose files in `.git`, since `.git/config` can contain an access token.
        if ".git" in real.lower().split("/"):
            return None
        if target.is_dir():
            self._folders.add(real)
        return real if real in self._folders or target.is_file() else None


class OwnTree(FolderTree):
    """The site's `docs_dir`. Unlike other trees, it follows symlinks that lead outside it, as MkDocs does."""

    def _resolve(self, path: str) -> str | None:
        real = join(path)
        if real.split("/")[0] == ".." or not os.path.exists(self.root / real):  # noqa: PTH110
            return None
        if (self.root / real).is_dir():
            self._folders.add(real)
        return real


def planned_below(folder: Path, planned: Planned) -> dict[str, bytes | None]:
    """Return the pending file writes that fall inside `folder`, keyed by paths relative to that folder."""
    real = folder.resolve()
    return {path.relative_to(real).as_posix(): each for path, each in planned.items() if real in path.parents}


def checkout_forge(root: Path, web_url: str | None) -> Forge | None:
    """Return the web interface, such as GitHub's, of the repository that contains `root`, or None.

    The URL is `web_url` if that is given, and otherwise comes from the checkout's `origin` remote.
    """
    url = web_url or web_url_of(ask(root, "config", "remote.origin.url"))
    if not url or (not web_url and not ask(root, "ls-tree", "HEAD")):
        return None
    branch = ask(root, "symbolic-ref", "--short", "HEAD")
    default = ask(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    subfolder = "" if web_url else ask(root, "rev-parse", "--show-prefix")
    others = (default,) if default else ("main", "master")
    return Forge(url, branch or default or "HEAD", other_refs=(*others, "HEAD"), subfolder=subfolder)


def _is_text(name: str) -> bool:
    """Whether a file name is valid UTF-8, as the names of pages and addresses must be."""
    return name.isascii() or name == name.encode(errors="replace").decode()


def _last_change(path: str) -> float:
    """Return a path's modification time. For a missing path, return that of its nearest existing parent."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return _last_change(posixpath.dirname(path)) if "/" in path.strip("/") else math.inf
    return max(status.st_ctime, status.st_mtime)

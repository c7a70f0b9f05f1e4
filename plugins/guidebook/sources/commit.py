"""A git commit as a tree of files."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial

from guidebook import limits
from guidebook.sources import lfs
from guidebook.sources.clone import Clone
from guidebook.sources.forge import Forge
from guidebook.sources.history import History
from guidebook.sources.tree import Tree, is_below, join
from guidebook.support.text import digest
from guidebook.support.values import grouped

_SYMLINK = "120000"
_SUBMODULE = "160000"


class CommitTree(Tree):
    def __init__(self, source: str, clone: Clone, commit: str, forge: Forge | None) -> None:
        super().__init__(source, commit, forge)
        self._clone = clone
        self._blobs: dict[str, bytes] = {}
        self._files: dict[str, tuple[str, str]] = {}
        self._folders: dict[str, set[str]] = {"": set()}
        for path, (mode, blob) in clone.listing(commit).items():
            if mode == _SUBMODULE:
                self._folders[path] = set()
            else:
                self._files[path] = (mode, blob)
            self._enter(path)

    @property
    def commit(self) -> str:
        return self.identity

    @cached_property
    def commit_time(self) -> int:
        return int(self._clone.local("log", "-1", "--no-show-signature", "--format=%ct", self.commit))

    def history(self, *, may_fetch: bool) -> History | None:
        if not may_fetch:
            return None
        self._clone.deepen(self.commit)
        return History(self.commit, self._clone.local, partial(self._clone.blobs, self.commit))

    def locate(self, path: str) -> str | None:
        real, pending, hops = "", path.split("/")[::-1], 0
        while pending:
            step = join(real, pending.pop())
            mode, blob = self._files.get(step, ("", ""))
            if mode == _SYMLINK:
                target = self._blob(blob).decode(errors="replace")
                hops += 1
                if target.startswith("/") or hops > limits.SYMLINK_HOPS:
                    return None
                pending += target.split("/")[::-1]
            elif mode or step in self._folders:
                real = step
            else:
                return None
        return real

    def is_folder(self, path: str) -> bool:
        return self.locate(path) in self._folders

    def entries(self, folder: str) -> dict[str, bool]:
        real = self.locate(folder)
        if real is None:
            return {}
        targets = {name: self.locate(join(real, name)) for name in sorted(self._folders.get(real, ()))}
        return {name: target in self._folders for name, target in targets.items() if target is not None}

    def read(self, path: str, limit: int = -1) -> bytes:
        content = self._blob(self._blob_id(path))
        return content if limit < 0 else content[:limit]

    def prefetch(self, paths: Iterable[str]) -> None:
        self._load(set(map(self._blob_id, paths)))

    def stamp(self, path: str) -> str:
        return self._blob_id(path)

    def plain_files(self, path: str) -> list[str]:
        # Filter the commit's file list. Walking the folders instead would cost one fetch for each symlink.
        return [each for each, (mode, _) in self._files.items() if mode != _SYMLINK and is_below(each, path)]

    def lfs_objects(self, pointers: Iterable[bytes]) -> dict[bytes, bytes]:
        config = self.read(".lfsconfig") if self.is_file(".lfsconfig") else b""
        return lfs.fetch_objects(self._clone, set(pointers), config)

    def overlay(self, files: Mapping[str, bytes | None]) -> None:
        for path, content in files.items():
            self._files.pop(path, None)
            if content is not None:
                self._files[path] = ("100644", digest(content))
                self._blobs[digest(content)] = content
                self._enter(path)

    def _enter(self, path: str) -> None:
        """Add a path to its folder's entries, and likewise add any new folders to their parents."""
        while path:
            path, _, name = path.rpartition("/")
            if name in (names := self._folders.setdefault(path, set())):
                break
            names.add(name)

    def _blob_id(self, path: str) -> str:
        return self._files[self.locate(path) or path][1]

    def _blob(self, blob: str) -> bytes:
        self._load({blob})
        return self._blobs[blob]

    def _load(self, blobs: set[str]) -> None:
        if missing := {blob for blob in blobs if blob not in self._blobs}:
            self._blobs |= self._clone.blobs(self.identity, missing)


def fetch_together(files: Sequence[tuple[Tree, str]]) -> list[bytes]:
    """Read files from many trees, with one request per repository. The trees do not cache the content."""
    wanted = [
        (tree, tree.stamp(path))
        for tree, path in files
        if isinstance(tree, CommitTree) and tree.stamp(path) not in tree._blobs
    ]
    blobs: dict[str, bytes] = {}
    for group in grouped(wanted, lambda each: each[0]._clone.folder).values():
        first = group[0][0]
        blobs |= first._clone.blobs(first.commit, {blob for _, blob in group})
    return [blobs[stamp] if (stamp := tree.stamp(path)) in blobs else tree.read(path) for tree, path in files]

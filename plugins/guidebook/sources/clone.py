"""A cached partial clone of a repository, which fetches commits, history and files only on request."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from guidebook import limits
from guidebook.errors import GuidebookError
from guidebook.sources.git import (
    ANSWER_SECONDS,
    TRANSFER_SECONDS,
    GitFailedError,
    git,
    require_recent_git,
    stored_blobs,
)
from guidebook.support.cache import CLONE_MARKER
from guidebook.support.credentials import credentials_in, without_credentials
from guidebook.support.text import digest

T = TypeVar("T")


class Clone:
    def __init__(self, url: str, clones: Path) -> None:
        self._url = url
        self.name = without_credentials(url)
        self.folder = clones / f"{digest(self.name)}.git"

    @cached_property
    def refs(self) -> dict[str, str]:
        """Map each remote ref and "HEAD" to its commit, and "default" to the default branch's ref."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with self._named():
            require_recent_git()
            self._refuse_malformed_url()
            # Run inside the cached clone. Elsewhere, git could use the `origin` of the user's checkout.
            listing = self._healing(
                lambda: self.remote("ls-remote", "--symref", "origin", seconds=ANSWER_SECONDS)
            )
        refs = {}
        for line in listing.decode(errors="replace").splitlines():
            value, _, name = line.partition("\t")
            if not value.startswith("ref: "):
                refs[name.removesuffix("^{}")] = value
            elif name == "HEAD":
                refs["default"] = value.removeprefix("ref: ")
        return refs

    def has_fetched(self, commit: str) -> bool:
        return self._marker(commit).exists()

    def listing(self, commit: str) -> dict[str, tuple[str, str]]:
        """Return the mode and object id of every file in a commit."""
        with self._named():
            output = self._healing(lambda: self._list(commit))
        entries = (entry.partition("\t") for entry in output.decode(errors="replace").split("\0") if entry)
        return {path: (details[:6], details.rpartition(" ")[2]) for details, _, path in entries}

    def blobs(self, commit: str, ids: set[str]) -> dict[str, bytes]:
        with self._named():
            return self._healing(lambda: self._read(commit, ids))

    def deepen(self, commit: str) -> None:
        """Fetch the history that leads up to `commit`, without any file contents."""
        with self._named(), self.locked():
            shallow = self.folder / "shallow"
            ends = set(shallow.read_text().split()) if shallow.exists() else set()
            line = self.local("rev-list", "--first-parent", commit).decode().split()
            if line[-1] in ends and len(line) < limits.HISTORY_COMMITS:
                self._fetch(f"--depth={limits.HISTORY_COMMITS}", commit)

    def commits_starting_with(self, digits: str) -> list[str]:
        """Return the commits whose id starts with these digits.

        Servers cannot look up a short id, so this fetches the history of all branches and tags.
        """
        if not (tip := next((commit for ref, commit in self.refs.items() if ref != "default"), None)):
            return []
        # Fetch one commit first, which switches the clone to the remote's hash format (SHA-1 or SHA-256).
        self.listing(tip)
        with self._named(), self.locked():
            try:
                self._fetch_all(partial=True)
            except GitFailedError:
                self._fetch_all(partial=False)
            commits = self.local("rev-list", "--all").decode().split()
        return [commit for commit in commits if commit.startswith(digits)]

    def local(self, *arguments: str, stdin: str | bytes = b"") -> bytes:
        return git(self.folder, "--git-dir=.", *arguments, stdin=stdin)

    def remote(
        self, *arguments: str, stdin: str = "", partial: bool = False, seconds: float = TRANSFER_SECONDS
    ) -> bytes:
        config = {
            "remote.origin.url": self._url,
            "fetch.negotiationAlgorithm": "noop",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "60",
            "maintenance.auto": "false",
            "gc.auto": "0",
            "lfs.transfer.maxRetries": "1",
        }
        if partial:
            config |= {"remote.origin.promisor": "true", "remote.origin.partialCloneFilter": "blob:none"}
        return git(self.folder, "--git-dir=.", *arguments, config=config, stdin=stdin, seconds=seconds)

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(self.folder.with_suffix(".lock")):
            # Remove git's lock files. We hold the clone's lock, so these were left by a killed run.
            for stale in [*self.folder.glob("*.lock"), *self.folder.glob("refs/**/*.lock")]:
                stale.unlink()
            yield

    def _refuse_malformed_url(self) -> None:
        """Raise an error if git would mistake part of the URL's password for the host, and leak it to DNS."""
        secret = credentials_in(self._url)
        if secret and ("://" not in self._url or re.search(r"[/?#\s]", secret)):
            raise GuidebookError(
                "expected https://user:password@host/path; percent-encode any / ? # or space in the "
                "password, and any @ in the path"
            )

    def _list(self, commit: str) -> bytes:
        self._fetch_commit(commit)
        return self.local("ls-tree", "-r", "-z", commit)

    def _read(self, commit: str, ids: set[str]) -> dict[str, bytes]:
        self._fetch_commit(commit)
        found = stored_blobs(self.local, ids)
        if missing := ids - found.keys():
            with self.locked():
                self._fetch("--stdin", stdin="\n".join(sorted(missing)))
            found |= stored_blobs(self.local, missing)
        if len(found) < len(ids):
            raise GitFailedError("the remote did not send all files")
        return found

    def _marker(self, commit: str) -> Path:
        """Return the path of the empty file whose existence shows that `commit` was fetched completely."""
        return self.folder / "fetched" / commit

    def _fetch_commit(self, commit: str) -> None:
        marker = self._marker(commit)
        if marker.exists():
            return
        refs = self.refs
        object_format = "sha256" if len(commit) == 64 else "sha1"
        if self.local("rev-parse", "--show-object-format").decode().strip() != object_format:
            (self.folder / CLONE_MARKER).unlink(missing_ok=True)
            self._create(object_format)
        with self.locked():
            try:
                self._fetch("--depth=1", commit)
            except GitFailedError:
                # Some servers cannot send a single commit, so fetch all branches. Include the files, since a
                # partial fetch would never finish over plain HTTP.
                self._fetch_all(partial=False)
            try:
                self.local("cat-file", "-e", commit)
            except GitFailedError:
                if commit in refs.values():
                    raise
                raise GuidebookError(
                    f"commit {commit[:12]} is not there; after a force-push, run `guidebook update`"
                ) from None
            marker.parent.mkdir(exist_ok=True)
            marker.touch()

    def _fetch_all(self, *, partial: bool) -> None:
        deepen = ["--unshallow"] if (self.folder / "shallow").exists() else []
        self._fetch(*deepen, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", partial=partial)

    def _fetch(self, *wanted: str, stdin: str = "", partial: bool = True) -> None:
        quietly = "--quiet --no-tags --no-write-fetch-head --recurse-submodules=no --update-head-ok"
        limited = ["--filter=blob:none"] if partial else []
        self.remote("fetch", *quietly.split(), *limited, "origin", *wanted, stdin=stdin, partial=partial)

    def _healing(self, action: Callable[[], T]) -> T:
        """Run the action. If the clone turns out to be damaged, clone again and retry once."""
        if not (self.folder / CLONE_MARKER).exists():
            self._create()
        elif time.time() - self.folder.stat().st_mtime > 24 * 60 * 60:
            # Update the folder's modification time, so that `Cache.prune` sees that the clone is in use.
            with suppress(OSError):
                os.utime(self.folder)
        try:
            return action()
        except GitFailedError:
            if self._is_sound():
                raise
        (self.folder / CLONE_MARKER).unlink(missing_ok=True)
        self._create()
        return action()

    def _is_sound(self) -> bool:
        try:
            self.local("cat-file", "--batch-all-objects", "--batch")
            for marker in self.folder.glob("fetched/*"):
                self.local("ls-tree", "-r", marker.name)
        except GitFailedError:
            return False
        return True

    def _create(self, object_format: str = "sha1") -> None:
        with self.locked():
            if not (self.folder / CLONE_MARKER).exists():
                shutil.rmtree(self.folder, ignore_errors=True)
                flags = ("--quiet", "--bare", "--template=", f"--object-format={object_format}")
                git(self.folder.parent, "init", *flags, self.folder.name)
                (self.folder / CLONE_MARKER).touch()

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except GuidebookError as error:
            if str(error).startswith("cannot read"):
                raise
            raise GuidebookError(f"cannot read {self.name}: {error}") from None

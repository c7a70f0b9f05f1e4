"""The deployed branch as it is on the remote: its files, and the commits that wrote them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct

from guidebook.errors import GuidebookError
from guidebook.sources.git import ANSWER_SECONDS, ask, git, stored_blobs

# The depth that makes git fetch the whole history. Unlike `--unshallow`, it also works in a complete clone.
_ALL_COMMITS = "--depth=2147483647"


class Entry(Struct, frozen=True):
    mode: str
    blob: str


class Commit(Struct, frozen=True):
    id: str
    message: str
    # Maps each changed path to git's status letter, such as "A" for added.
    changes: dict[str, str]

    @property
    def is_imported(self) -> bool:
        """Whether a deployment tool such as MkDocs or mike made the commit.

        `git commit` ends every message with a newline, and these tools do not.
        """
        return not self.message.endswith("\n")


class Branch(Struct, frozen=True):
    checkout: Path
    # The branch's name in messages.
    name: str
    # `tip` is the commit that the next deployment builds on. `remote_tip` is the branch's latest commit on
    # the remote. Each is "" if there is no such commit.
    tip: str
    remote_tip: str
    files: dict[str, Entry]

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Return the contents of the files at `paths`, skipping any that the branch does not contain."""
        ids = {path: self.files[path].blob for path in paths if path in self.files}
        blobs = stored_blobs(partial(git, self.checkout), set(ids.values())) if ids else {}
        return {path: blobs[blob] for path, blob in ids.items() if blob in blobs}

    def writers(self, since_change_of: str) -> dict[str, list[Commit]]:
        """Map each file on the branch to the commits that added or changed it, the newest first.

        `since_change_of` is a path. If the branch has a file there, ignore all commits up to and including
        the last one that changed that file.
        """
        if not self.tip:
            return {}
        revisions = [self.tip]
        if since_change_of in self.files:
            last = ask(self.checkout, "rev-list", "-1", self.tip, "--", f":(top){since_change_of}")
            revisions.append(f"^{last}")
        writers: dict[str, list[Commit]] = defaultdict(list)
        for commit in _commits(self.checkout, revisions):
            for path in commit.changes.keys() & self.files.keys():
                later = writers[path]
                if commit.changes[path] != "D" and not (later and later[-1].changes[path] == "A"):
                    later.append(commit)
        return writers


def fetch_branch(checkout: Path, remote: str, name: str) -> Branch:
    """Fetch the branch and update its remote-tracking ref, which MkDocs uses as the parent of its commit."""
    ref, tracking = f"refs/heads/{name}", f"refs/remotes/{remote}/{name}"
    local, known = (ask(checkout, "rev-parse", "--verify", "--quiet", each) for each in (ref, tracking))
    url, tip = ask(checkout, "config", f"remote.{remote}.pushurl") or remote, ""
    try:
        if ref.encode() in git(checkout, "ls-remote", "--", url, ref, seconds=ANSWER_SECONDS).split():
            is_shallow = ask(checkout, "rev-parse", "--is-shallow-repository") == "true"
            depth = [_ALL_COMMITS] if is_shallow else []
            git(checkout, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *depth, "--", url, ref)
            tip = git(checkout, "rev-parse", "FETCH_HEAD").decode().strip()
    except GuidebookError as error:
        raise GuidebookError(f"cannot tell which files {name} has that must stay: {error}") from None
    if local and tip:
        unpushed = _commits(checkout, [local, *(f"^{each}" for each in (tip, known) if each)])
        if own := next((each for each in unpushed if not each.is_imported), None):
            raise GuidebookError(
                f"deploying would drop the commit {own.id[:10]}, which only your local {name} has; "
                f"push it, or discard it with `git branch -D {name}`"
            )
    # Updating the ref fails if `remote` is a URL and not a name. Ignore that, since MkDocs then commits on
    # top of the local branch.
    ask(checkout, "update-ref", *([tracking, tip] if tip else ["-d", tracking]))
    base = tip or local
    return Branch(
        checkout=checkout, name=name, tip=base, remote_tip=tip, files=_files(checkout, base) if base else {}
    )


def _files(checkout: Path, commit: str) -> dict[str, Entry]:
    listed = os.fsdecode(git(checkout, "ls-tree", "-r", "-z", "--full-tree", commit))
    rows = re.findall(r"(\d+) \w+ (\w+)\t([^\0]+)\0", listed)
    return {path: Entry(mode, blob) for mode, blob, path in rows}


def _commits(checkout: Path, revisions: list[str]) -> list[Commit]:
    flags = "-z --topo-order --root --name-status --no-renames --no-relative --no-show-signature"
    log = os.fsdecode(git(checkout, "log", *flags.split(), "--format=%x00%x01%H%x00%B", *revisions, "--"))
    commits = []
    for record in log.split("\0\x01")[1:]:
        commit, message, *fields = record.split("\0")
        changes = dict(zip(fields[1::2], map(str.strip, fields[::2]), strict=False))
        commits.append(Commit(commit, message, changes))
    return commits

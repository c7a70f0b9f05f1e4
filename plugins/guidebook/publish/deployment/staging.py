"""Prepare what `mkdocs gh-deploy` pushes: the built site, and the files that others put on the branch."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from guidebook.errors import GuidebookError
from guidebook.publish.deployment.branch import Branch
from guidebook.publish.deployment.ownership import RECORD, Owner, owners, record_of
from guidebook.sources.git import git
from guidebook.sources.tree import enclosing_folders
from guidebook.support.text import counted, first_of

_EXECUTABLE = "100755"
# File names that MkDocs cannot deploy, because it passes them to `git fast-import` unquoted and as UTF-8.
_UNFIT_NAME = re.compile(r'^"|[\n\ud800-\udfff]')
_NAMES_SHOWN = 10


def stage(site: Path, branch: Branch, keep: Sequence[str], folder: Path) -> list[str]:
    """Fill `folder` with the built site and with the branch's files that must be kept.

    Return the paths of the kept files.
    """
    built = _blobs_of(site, branch.checkout)
    kept = _files_to_keep(branch, built, GitIgnoreSpec.from_lines(keep).match_file)
    written = {path: built[path] for path in built.keys() - kept}
    for path in written:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(site / path, folder / path)
    (folder / RECORD).write_bytes(record_of(written))
    contents = branch.read(kept)
    for path in kept:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        # Mode "x" fails instead of overwriting. On a case-insensitive disk, two paths in git can be the same
        # file.
        with (folder / path).open("xb") as file:
            file.write(contents[path])
        (folder / path).chmod(0o755 if branch.files[path].mode == _EXECUTABLE else 0o644)
    return kept


def _blobs_of(site: Path, checkout: Path) -> dict[str, str]:
    """Return git's id for each built file, by its path in the site."""
    files = [path for path in site.absolute().rglob("*") if path.is_file()]
    names = b"".join(os.fsencode(path) + b"\n" for path in files)
    ids = git(checkout, "hash-object", "--no-filters", "--stdin-paths", stdin=names).decode().split()
    paths = (path.relative_to(site.absolute()).as_posix() for path in files)
    return {path: blob for path, blob in zip(paths, ids, strict=True) if path != RECORD}


def _files_to_keep(branch: Branch, built: dict[str, str], is_named: Callable[[str], bool]) -> list[str]:
    """Return the branch's files to keep.

    Raise an error if a file's owner is unknown, or it cannot be kept.
    """
    whose: dict[str, Owner] = owners(branch)
    # GitHub stores the custom domain in CNAME and drops the domain if that file is deleted. Keep the file
    # unless the build writes one.
    if "CNAME" in whose and ("CNAME" not in built or _has_same_domain(branch, built)):
        whose["CNAME"] = "site" if "CNAME" in built else "others"
    # Keep other people's files. Also keep a file of unknown owner, unless the build writes the same content.
    kept = sorted(
        path
        for path, owner in whose.items()
        if owner != "site" and (owner == "others" or built.get(path) != branch.files[path].blob)
    )
    open_paths = [path for path in kept if not is_named(path)]
    delete = (
        f"delete from {branch.name} those that may go (`git switch {branch.name}`, `git rm`, commit and push)"
    )
    advice = f"{delete}, and list those that must stay under the option `keep_deployed`"
    _refuse(
        [path for path in open_paths if whose[path] == "unknown"],
        f"of which it is unclear whether a build of this site wrote them; {advice}",
        branch,
    )
    _refuse(
        [path for path in open_paths if built.get(path) not in (None, branch.files[path].blob)],
        f"from others, which the build would overwrite; {advice}",
        branch,
    )
    folders = {folder for path in built for folder in enclosing_folders(path)[1:]}
    _refuse(
        [path for path in kept if path in folders or built.keys() & enclosing_folders(path)[1:]],
        "from others, where the build has a folder for a file or the reverse, perhaps for a page's old "
        f"address; move them, or {delete}",
        branch,
    )
    _refuse(
        [path for path in kept if not _can_be_copied(path, branch.files[path].mode)],
        "from others, which `mkdocs gh-deploy` cannot keep, as it takes no symlinks, submodules or unusual "
        f"names; replace them by plain files, or {delete}",
        branch,
    )
    return kept


def _has_same_domain(branch: Branch, built: dict[str, str]) -> bool:
    """Whether the deployed and the built CNAME are equal, ignoring the final newline that GitHub omits."""
    domain = branch.read(["CNAME"]).get("CNAME", b"").strip()
    spellings = (
        git(branch.checkout, "hash-object", "--stdin", stdin=domain + end) for end in (b"", b"\n", b"\r\n")
    )
    return any(blob.decode().strip() == built["CNAME"] for blob in spellings)


def _can_be_copied(path: str, mode: str) -> bool:
    leaves_folder = any(name.lower() in ("", "..", ".git") for name in path.split("/"))
    return mode.startswith("100") and not leaves_folder and not _UNFIT_NAME.search(path)


def _refuse(paths: list[str], why: str, branch: Branch) -> None:
    if paths:
        # If there are many paths, list only their top-level folders. A truncated list of paths could leave
        # out whole folders.
        tops = sorted({"".join(path.partition("/")[:2]) for path in paths})
        names = first_of(paths if len(paths) <= _NAMES_SHOWN else tops, 3 * _NAMES_SHOWN)
        raise GuidebookError(
            f"nothing is deployed: {branch.name} has {counted(len(paths), 'file')} ({names}) {why}"
        )

"""Read Git LFS objects. Missing ones are downloaded with a single `git lfs fetch`."""

import hashlib
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from guidebook.errors import GuidebookError
from guidebook.sources.clone import Clone

_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\s.*?oid sha256:([0-9a-f]{64})\s", re.S)


def is_pointer(content: bytes) -> bool:
    return len(content) < 1024 and bool(_POINTER.match(content))


def stored_objects(git_folder: Path, pointers: Iterable[bytes]) -> dict[bytes, bytes]:
    found = {}
    for pointer in pointers:
        oid = _oid(pointer)
        with suppress(OSError):
            content = (git_folder / "lfs/objects" / oid[:2] / oid[2:4] / oid).read_bytes()
            if hashlib.sha256(content).hexdigest() == oid:
                found[pointer] = content
    return found


def fetch_objects(clone: Clone, pointers: set[bytes], lfs_config: bytes) -> dict[bytes, bytes]:
    found = stored_objects(clone.folder, pointers)
    # Record the objects that could not be fetched, so that later builds do not ask the server again.
    absent = clone.folder / "lfs-absent"
    wanted = {pointer for pointer in pointers - found.keys() if not (absent / _oid(pointer)).exists()}
    if wanted and shutil.which("git-lfs"):
        with clone.locked(), suppress(GuidebookError):
            clone.remote("lfs", "fetch", "origin", _commit_of(clone, wanted, lfs_config))
        # Delete Git LFS's logs. They list the environment variables, where the URL's access token appears.
        shutil.rmtree(clone.folder / "lfs/logs", ignore_errors=True)
        found |= stored_objects(clone.folder, wanted)
        absent.mkdir(exist_ok=True)
        for pointer in wanted - found.keys():
            (absent / _oid(pointer)).touch()
    return found


def forget_absent_objects(clones: Iterable[Path]) -> None:
    for clone in clones:
        shutil.rmtree(clone / "lfs-absent", ignore_errors=True)


def _commit_of(clone: Clone, pointers: set[bytes], lfs_config: bytes) -> str:
    """Point HEAD at a new commit with only these pointers, so that Git LFS downloads nothing else."""
    files = {_oid(pointer): pointer for pointer in pointers} | {".lfsconfig": lfs_config}
    script = b"commit refs/lfs/wanted\ncommitter Guidebook <> 0 +0000\ndata 0\n" + b"".join(
        b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(content), content)
        for name, content in files.items()
    )
    clone.local("fast-import", "--quiet", "--force", stdin=script)
    clone.local("update-ref", "--no-deref", "HEAD", "refs/lfs/wanted")
    return "HEAD"


def _oid(pointer: bytes) -> str:
    match = _POINTER.match(pointer)
    assert match
    return match[1].decode()

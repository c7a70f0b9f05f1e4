"""The site's folder. Only what changed is written, and it looks complete only when it is."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from guidebook.publish.manifest import MANIFEST

# Set aside while a build runs, and put back last, in this order.
SEALS = ("sitemap.xml", "index.html", MANIFEST)


def write_changed(root: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = f"{root}/{name}"
        with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            if os.fstat(file.fileno()).st_size == len(content) and file.readall() == content:
                continue
        _write(root, Path(path), content)


def is_taken(root: Path, name: str, spellings: Mapping[str, str]) -> bool:
    """Whether `name` is one of these files, as it is on a disk where case does not matter."""
    other = spellings.get(name.lower())
    with suppress(OSError):
        return other is not None and (root / name).samefile(root / other)
    return False


def unseal(root: Path) -> None:
    for name in reversed(SEALS):
        with suppress(FileNotFoundError):
            (root / name).replace(root / _aside(name))


def seal(root: Path, seals: Mapping[str, bytes], wanted: set[str]) -> int:
    """Delete what is not `wanted`, and put the seals in place. Returns the size of the site."""
    size = _sweep(root, "", wanted, {name.lower(): name for name in wanted})
    for name in SEALS:
        write_changed(root, {_aside(name): seals[name]})
        (root / _aside(name)).replace(root / name)
    return size + sum(map(len, seals.values()))


def _aside(name: str) -> str:
    return f".{name}.unfinished"


def _write(root: Path, path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        # An earlier build had a file where this one has a folder, or the other way round.
        shutil.rmtree(path, ignore_errors=True)
        for parent in path.parents:
            if root in parent.parents and parent.is_file():
                parent.unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _sweep(root: Path, folder: str, wanted: set[str], spellings: dict[str, str]) -> int:
    size = 0
    for entry in list(os.scandir(f"{root}/{folder}")):
        name = folder + entry.name
        # Like MkDocs, leave `.git` and its kind alone.
        if name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            inside = _sweep(root, f"{name}/", wanted, spellings)
            size += inside
            if not inside:
                with suppress(OSError):
                    Path(entry).rmdir()
        # Where case does not matter, a renamed page is still listed under its old spelling.
        elif name in wanted or is_taken(root, name, spellings):
            size += entry.stat().st_size
        else:
            Path(entry).unlink()
    return size

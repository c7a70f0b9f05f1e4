"""Write the built site. Unchanged files are skipped, and the home page and the sitemap are written last."""

import os
import posixpath
import shutil
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from guidebook.catalog.written import WrittenPage
from guidebook.publish.built_pages import PageDigests
from guidebook.sources.tree import enclosing_folders
from guidebook.stored.manifest import MANIFEST
from guidebook.support.disk import create, write_atomically

# The files that make a site look complete. A build first renames the old copies away, and writes the new ones
# last, in this order, so that a failed build is not mistaken for a finished one.
LAST_FILES = ("sitemap.xml", "index.html", MANIFEST)


class EditionFiles(Struct, frozen=True):
    """The result of rendering one edition. Files are keyed by their paths in the site."""

    # The files that only this edition has, and those that others may have too, such as the theme's styles.
    own: dict[str, bytes] = {}
    shared: dict[str, bytes] = {}
    # The log records, each as a logger's name, a level and a message.
    logs: list[tuple[str, int, str]] = []
    failed: bool = False
    # The cache key of these files, and a digest of each page in them, by page id.
    key: str = ""
    page_keys: dict[str, str] = {}
    # For the manifest: the digests of each HTML file, and the texts of the banners, header and footer.
    digests: dict[str, PageDigests] = {}
    frames: dict[str, list[str]] = {}
    # The pages that other plugins changed, by address, and the titles that they gave pages, by id.
    written: dict[str, WrittenPage] = {}
    titles: dict[str, str] = {}
    # The size of each of its own files, once they are written.
    sizes: dict[str, int] = {}


class SiteFolder(Struct, frozen=True):
    root: Path
    # True under `--dirty`, when nothing in the folder is deleted.
    keeps_others: bool = False
    # Whether the folder was empty when the build started. Comparing and deleting old files is then skipped.
    was_empty: bool = False
    # Whether a server reads the files while they are written.
    is_served: bool = False

    def begin(self) -> None:
        for name in reversed(LAST_FILES):
            with suppress(FileNotFoundError):
                (self.root / name).replace(self.root / _aside(name))

    def write(self, files: Mapping[str, bytes]) -> None:
        # Create the folders first. Nearly every page needs one, and waiting for a write to fail is slow.
        folders = set(map(posixpath.dirname, files)) if self.was_empty else ()
        for folder in sorted({each for own in folders for each in enclosing_folders(own)}):
            with suppress(OSError):
                os.mkdir(f"{self.root}/{folder}")  # noqa: PTH102
        for name, content in files.items():
            path = f"{self.root}/{name}"
            if self.was_empty or not _has_content(path, content):
                self._write(path, content)

    def remove(self, names: Iterable[str]) -> None:
        """Delete files that this build wrote, and the folders that are then empty."""
        for name in names:
            (self.root / name).unlink(missing_ok=True)
            with suppress(OSError):
                for folder in Path(name).parents[:-1]:
                    (self.root / folder).rmdir()

    def finish(self, last_files: Mapping[str, bytes], wanted: set[str], hidden: set[str]) -> None:
        """Delete the files that are not in `wanted`, and then write `LAST_FILES`.

        Like MkDocs, this keeps top-level dot files such as `.git`, except those that `hidden` lists.
        """
        if not (self.was_empty or self.keeps_others):
            self._sweep("", wanted, spellings_of(wanted), hidden)
        for name, content in last_files.items():
            self.write({_aside(name): content})
            (self.root / _aside(name)).replace(self.root / name)

    def is_taken(self, name: str, spellings: Mapping[str, str]) -> bool:
        """Whether `name` is the same file on disk as one in `spellings`, as on a case-insensitive disk."""
        other = spellings.get(_folded(name))
        with suppress(OSError):
            return other is not None and (self.root / name).samefile(self.root / other)
        return False

    def _write(self, name: str, content: bytes) -> None:
        try:
            if self.is_served:
                write_atomically(Path(name), content)
            else:
                with create(name) as file:
                    file.write(content)
        except OSError as error:
            path = Path(name)
            is_in_the_way = isinstance(error, FileExistsError | NotADirectoryError | IsADirectoryError)
            if self.keeps_others or not is_in_the_way:
                raise OSError(error.errno, error.strerror, str(path)) from None
            # An earlier build had a file where this one has a folder, or the other way round.
            shutil.rmtree(path, ignore_errors=True)
            for parent in path.parents:
                if self.root in parent.parents and parent.is_file():
                    # Another worker may have got there first.
                    with suppress(OSError):
                        parent.unlink()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def _sweep(self, folder: str, wanted: set[str], spellings: dict[str, str], hidden: set[str]) -> bool:
        """Delete what is not wanted from a folder, and return whether anything is left."""
        has_rest = False
        for entry in list(os.scandir(f"{self.root}/{folder}")):
            name = folder + entry.name
            if not folder and name.startswith(".") and name not in hidden:
                continue
            if entry.is_dir(follow_symlinks=False):
                if self._sweep(f"{name}/", wanted, spellings, hidden):
                    has_rest = True
                else:
                    with suppress(OSError):
                        Path(entry).rmdir()
            # On a case-insensitive disk, a page renamed from `Queue` to `queue` is still listed as `Queue`,
            # and must not be deleted.
            elif name in wanted or self.is_taken(name, spellings):
                has_rest = True
            else:
                Path(entry).unlink()
        return has_rest


def _has_content(path: str, content: bytes) -> bool:
    with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return os.fstat(file.fileno()).st_size == len(content) and file.readall() == content
    return False


def spellings_of(names: Iterable[str]) -> dict[str, str]:
    return {_folded(name): name for name in names}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _aside(name: str) -> str:
    return f".{name}.unfinished"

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

    # `own` has the files that belong to this edition only. `shared` has those that other editions may produce
    # too, such as the theme's styles.
    own: dict[str, bytes] = {}
    shared: dict[str, bytes] = {}
    # The log records, each as a logger's name, a level and a message.
    logs: list[tuple[str, int, str]] = []
    failed: bool = False
    # `key` is the cache key of this result. `page_keys` maps each page's id to a digest of the page's data,
    # which shows whether the page must be rendered again.
    key: str = ""
    page_keys: dict[str, str] = {}
    # Both are for the manifest. `digests` has the digests of each HTML file. `frames` has the texts of the
    # banners, the header and the footer.
    digests: dict[str, PageDigests] = {}
    frames: dict[str, list[str]] = {}
    # `written` maps a page's address to what other plugins changed in the page. `titles` maps a page's id to
    # the new title that a plugin gave it.
    written: dict[str, WrittenPage] = {}
    titles: dict[str, str] = {}
    # The size in bytes of each file in `own`. It is filled in after the files are written.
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
        # Create the folders in advance. Nearly every page needs a new one, and it is slower to create a
        # folder only after a write has failed.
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
        """Whether `name` differs from one of the given files only in spelling, and is the same file on disk.

        This happens with `Queue` and `queue` on a case-insensitive disk. `spellings` comes from
        `spellings_of`.
        """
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
                    # Another worker process may have deleted the file already.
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

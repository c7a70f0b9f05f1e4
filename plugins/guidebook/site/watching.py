"""What `mkdocs serve` has to watch for a book."""

from collections.abc import Iterator
from pathlib import Path

from guidebook.book import Book
from guidebook.findings import SITE
from guidebook.sources.folder import FolderTree


def watched_paths(book: Book) -> Iterator[tuple[Path, bool]]:
    """Each path, and whether all below it is meant. None holds a folder that a build writes to."""
    project = book.project
    written = (project.cache.clones.parent.resolve(), project.site_dir.resolve())
    yield from ((path, False) for path in (project.lock_file, project.baseline_file) if path.exists())
    for version in dict.fromkeys(edition.version for edition in book.editions):
        for volume in book.catalog.volumes[version]:
            if isinstance(volume.tree, FolderTree) and volume.tree.source != SITE:
                for folder in volume.folders:
                    yield from _around(volume.tree.root / folder, written)
                # Sidebars, labels, menus, partials and images can be anywhere in the source.
                for folder in volume.tree.folders_read():
                    if not any(f"{folder}/".startswith(f"{each}/".lstrip("/")) for each in volume.folders):
                        yield volume.tree.root / folder, False


def _around(folder: Path, written: tuple[Path, ...]) -> Iterator[tuple[Path, bool]]:
    if not folder.is_dir() or folder in written:
        return
    if not any(path.is_relative_to(folder) for path in written) and not (folder / ".git").exists():
        yield folder, True
        return
    yield folder, False
    for child in sorted(folder.iterdir()):
        if not child.name.startswith(".") and child.name != "node_modules":
            yield from _around(child, written)

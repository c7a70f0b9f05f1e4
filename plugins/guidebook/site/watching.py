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
    yield from _around(project.components_dir, written)
    local = {
        version: [each for each in sources if isinstance(each.tree, FolderTree) and each.tree.source != SITE]
        for version, sources in book.catalog.sources.items()
    }
    shown = [
        source for version in {edition.version for edition in book.editions} for source in local[version]
    ]
    for source in shown:
        assert isinstance(source.tree, FolderTree)
        for folder in source.folders:
            yield from _around(source.tree.root / folder, written)
        # Sidebars, menus, partials and images can be anywhere. Each path costs MkDocs a polling thread.
        guides = tuple(
            f"{folder}/".lstrip("/")
            for each in local.values()
            for other in each
            if other.tree is source.tree
            for folder in other.folders
        )
        elsewhere = (
            folder for folder in source.tree.folders_consulted() if not f"{folder}/".startswith(guides)
        )
        yield from ((source.tree.root / folder, False) for folder in elsewhere)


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

"""Have MkDocs' server watch the files that a book was made from."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from guidebook.book import Book
from guidebook.findings import SITE
from guidebook.reading.selection import ignored_pages
from guidebook.sources.checkout import checkout_of
from guidebook.sources.corrections.patches import FOLDER
from guidebook.sources.folder import FolderTree

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer


class Watcher:
    def __init__(self) -> None:
        self._server: LiveReloadServer | None = None
        self._wanted: set[tuple[Path, bool]] = set()
        self._watched: set[Path] = set()

    def start(self, server: LiveReloadServer) -> None:
        self._server = server
        self._watch_more()

    def follow(self, book: Book) -> None:
        self._wanted = set(_watched_paths(book))
        self._watch_more()

    def _watch_more(self) -> None:
        # If a folder is wanted both alone and recursively, watch it recursively.
        for path, recursive in sorted(self._wanted, reverse=True):
            if self._server and path not in self._watched:
                self._server.watch(str(path), recursive=recursive)
                self._watched.add(path)


def _watched_paths(book: Book) -> Iterator[tuple[Path, bool]]:
    """Return each path to watch, and whether recursively. Folders that a build writes to are left out."""
    project = book.project
    written = (project.cache.clones.parent.resolve(), project.site_dir.resolve())
    yield from ((path, False) for path in (project.lock_file, project.baseline_file))
    yield from _around(project.components_dir, written)
    yield from _around(project.config_file.parent / FOLDER, written)
    yield from ((index, False) for index in _git_indexes(book))
    built = {edition.version for edition in book.editions}
    local = [
        (version, source.tree, [source.tree.root / name for name in source.folders])
        for version, sources in book.catalog.sources.items()
        for source in sources
        if isinstance(source.tree, FolderTree) and source.tree.source != SITE
    ]
    own = {folder for version, _, folders in local if version in built for folder in folders}
    guides = {each for folder in own for each in _around(folder, written)}
    yield from guides
    # Collect the folders that need no further watching: those that are already watched recursively, and those
    # of versions that are not served. MkDocs starts a polling thread for each watched path.
    covered = {path for path, is_recursive in guides if is_recursive}
    covered |= {folder for _, _, folders in local for folder in folders} - own
    # Also watch every other folder that was read, since sidebars, partials and images can be anywhere.
    for tree in {tree for version, tree, _ in local if version in built}:
        for folder in (tree.root / name for name in tree.folders_consulted()):
            if covered.isdisjoint((folder, *folder.parents)):
                yield from [(folder, False)] if folder.is_dir() else _around(folder, written)


def _git_indexes(book: Book) -> Iterator[Path]:
    """Yield git's index of each checkout that has an ignored page, since `git add -f` would publish it."""
    for source in book.catalog.all_sources:
        root = source.tree.root if isinstance(source.tree, FolderTree) else None
        if root and ignored_pages(source) and (checkout := checkout_of(root)):
            yield checkout.index_file


def _around(folder: Path, written: tuple[Path, ...]) -> Iterator[tuple[Path, bool]]:
    """Return the paths to watch for a folder, which need not exist yet."""
    if folder.is_file() or folder in written:
        return
    if not any(path.is_relative_to(folder) for path in written) and not (folder / ".git").exists():
        yield folder, True
        return
    yield folder, False
    for child in sorted(folder.glob("*")):
        if not child.name.startswith(".") and child.name != "node_modules":
            yield from _around(child, written)

"""Telling what only upstream's own build makes from what a link or a redirect misspells."""

from collections.abc import Iterable

import pathspec

from guidebook.catalog.model import Catalog
from guidebook.options import is_pattern
from guidebook.sources.tree import Tree, below, enclosing_folders, is_below, join

GENERATED = "git ignores its file, which only upstream's build makes"


class Unpublished:
    def __init__(self, catalog: Catalog) -> None:
        self._sources = [each for sources in catalog.sources.values() for each in sources if not each.is_own]
        self._ignored: dict[tuple[Tree, str], pathspec.GitIgnoreSpec] = {}

    def cause_for_files(self, tree: Tree, paths: Iterable[str]) -> str | None:
        folders = {folder for source in self._sources if source.tree is tree for folder in source.folders}
        is_ignored = any(
            self._rules(tree, folder).match_file(below(spelling, folder))
            for path in paths
            if any(is_below(path, each) for each in folders)
            for spelling in (path, f"{path}.md")
            for folder in enclosing_folders(path)[1:]
        )
        return GENERATED if is_ignored else None

    def cause_for_address(self, source_name: str, address: str) -> str | None:
        source = next((each for each in self._sources if each.name == source_name), None)
        if not source:
            return None
        template = source.links.redirects_template
        return self.cause_for_files(source.tree, (join(root, address) for root in source.links.roots)) or (
            template and f"{template}, which may redirect it, is not run"
        )

    def _rules(self, tree: Tree, folder: str) -> pathspec.GitIgnoreSpec:
        if (tree, folder) not in self._ignored:
            file = join(folder, ".gitignore")
            lines = tree.read(file).decode(errors="replace").splitlines() if tree.is_file(file) else []
            # The patterns are upstream's, and this engine's time is linear.
            self._ignored[tree, folder] = pathspec.GitIgnoreSpec.from_lines(
                filter(is_pattern, lines), backend="re2"
            )
        return self._ignored[tree, folder]

"""Tell whether a missing target is something that only upstream's own build generates."""

from collections.abc import Iterable

from guidebook.catalog.model import Catalog
from guidebook.sources.tree import Tree, is_below, join

GENERATED = "git ignores its file, which only upstream's build makes"


class Unpublished:
    def __init__(self, catalog: Catalog) -> None:
        self._sources = [each for each in catalog.all_sources if not each.is_own]

    def cause_for_files(self, tree: Tree, paths: Iterable[str]) -> str | None:
        folders = {folder for source in self._sources if source.tree is tree for folder in source.folders}
        is_ignored = any(
            tree.matches_gitignore(spelling)
            for path in paths
            if any(is_below(path, each) for each in folders)
            for spelling in (path, f"{path}.md")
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

"""Explain a missing link target, if it is something that only upstream's own build generates."""

import posixpath
from collections.abc import Iterable

from guidebook.catalog.model import Catalog
from guidebook.sources.tree import Tree, is_below, join

GENERATED = "git ignores its file, which only upstream's build makes"


def cause_for_files(catalog: Catalog, tree: Tree, paths: Iterable[str]) -> str | None:
    sources = (each for each in catalog.all_sources if each.tree is tree and not each.is_own)
    folders = {folder for source in sources for folder in source.folders}
    inside = (path for path in paths if any(is_below(path, each) for each in folders))
    # A path without an extension stands for a page. Some projects ignore all files without one.
    files = (each if posixpath.splitext(each)[1] else f"{each}.md" for each in inside)
    is_ignored = any(map(tree.matches_gitignore, files))
    return GENERATED if is_ignored else None


def cause_for_address(catalog: Catalog, source_name: str, address: str) -> str | None:
    source = next((each for each in catalog.all_sources if each.name == source_name), None)
    if not source or source.is_own:
        return None
    cause = cause_for_files(catalog, source.tree, (join(root, address) for root in source.links.roots))
    template = source.links.redirects_template
    return cause or (template and f"{template}, which may redirect it, is not run")

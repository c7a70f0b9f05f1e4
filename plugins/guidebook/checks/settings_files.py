"""Report when upstream deletes a configuration or sidebar file that Guidebook used to read a source."""

import posixpath
from collections.abc import Iterable, Iterator

from guidebook.catalog.model import Catalog
from guidebook.findings import Finding, Origin
from guidebook.stored.lock import SettingsFile


def settings_files(catalog: Catalog) -> list[SettingsFile]:
    """Return the configuration and sidebar files that were used to read the newest version."""
    found = {
        (source.name, path)
        for source in catalog.sources[catalog.versions[0]]
        for path in (*source.tree.settings_files, source.outline_file)
        if path and not source.is_own and source.tree.is_file(path)
    }
    return [SettingsFile(source, path) for source, path in sorted(found)]


def removed_settings(catalog: Catalog, recorded: Iterable[SettingsFile]) -> Iterator[Finding]:
    trees = {source.name: source.tree for source in catalog.sources[catalog.versions[0]]}
    # A file may only have changed its extension, as from `.js` to `.ts`.
    stems = {(each.source, posixpath.splitext(each.path)[0]) for each in settings_files(catalog)}
    for each in recorded:
        is_replaced = (each.source, posixpath.splitext(each.path)[0]) in stems
        if each.source in trees and not is_replaced and not trees[each.source].is_file(each.path):
            yield Finding(
                "settings-removed",
                "this file is gone, and it decided which pages are published, or their labels and order",
                Origin(each.source, each.path),
                "; restore it, or run `guidebook update --keep-pins` to go on without it",
            )

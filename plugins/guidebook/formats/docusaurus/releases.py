"""Which versions a docs plugin publishes, and under which names."""

from guidebook.config.options import is_version_name
from guidebook.errors import GuidebookError, reading
from guidebook.formats.docusaurus.computed import computed_setting
from guidebook.formats.docusaurus.config import DocsPlugin, Site
from guidebook.formats.docusaurus.javascript import Computed, first_computed
from guidebook.reading.model import HeldVersions
from guidebook.sources.tree import Tree
from guidebook.stored.lock import DEVELOPMENT
from guidebook.support.data import load_json
from guidebook.support.text import decode
from guidebook.support.values import text_of


def computed_versions(tree: Tree, site: Site, plugin: DocsPlugin) -> tuple[str, Computed] | None:
    """Return the first version-limiting setting whose value is computed by JavaScript, or None."""
    for key in ("onlyIncludeVersions", "disableVersioning", "includeCurrentVersion"):
        if computed := computed_setting(tree, site, plugin.options, key):
            return key, computed
    return None


def held_versions(tree: Tree, site: Site, plugin: DocsPlugin) -> HeldVersions:
    options, listing = plugin.options, plugin.versioned("versions.json")
    names = [] if options.get("disableVersioning") is True else listed_versions(tree, listing)
    only = options.get("onlyIncludeVersions")
    wanted = (
        list(map(str, only)) if isinstance(only, list) and not first_computed(only) else ["current", *names]
    )
    computed = computed_versions(tree, site, plugin) if names else None
    return HeldVersions(
        {path_of_version(plugin, name) or name: name for name in names if name in wanted},
        "current" in wanted and options.get("includeCurrentVersion") is not False,
        f"{tree.source}:{site.file}:{computed[1].line} computes `{computed[0]}`" if computed else "",
    )


def last_version(plugin: DocsPlugin, held: HeldVersions) -> str:
    """Return upstream's name for its default version."""
    names, chosen = list(held.releases.values()), text_of(plugin.options.get("lastVersion"))
    # A version with an empty `path` is the one at the documentation's own address.
    for name in (DEVELOPMENT, *names):
        if plugin.settings_of(name).get("path") in ("", "/"):
            return name
    return chosen if chosen in names else DEVELOPMENT if chosen == "current" or not names else names[0]


def path_of_version(plugin: DocsPlugin, version: str) -> str | None:
    path = (text_of(plugin.settings_of(version).get("path")) or "").strip("/")
    return path if is_version_name(path) else None


def listed_versions(tree: Tree, file: str) -> list[str]:
    if not tree.is_file(file):
        return []
    with reading(f"{tree.source}:{file}"):
        names = load_json(decode(tree.read(file)))
    # A whole number is safe without quotes, but 1.10 would be read as 1.1.
    if not isinstance(names, list) or not all(type(name) is int or is_version_name(name) for name in names):
        raise GuidebookError(f'{tree.source}:{file}:1: expected a list of quoted names, as in ["1.10"]')
    return list(map(str, names))

"""A new release, as `docusaurus docs:version` makes it."""

import json

from guidebook.errors import GuidebookError, reading
from guidebook.formats.docusaurus.config import DocsPlugin, plugin_for, read_site
from guidebook.formats.docusaurus.javascript import exported_value, first_computed
from guidebook.formats.docusaurus.releases import listed_versions
from guidebook.reading.copying import copied
from guidebook.reading.model import Release, Request
from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, join
from guidebook.support.data import load_json
from guidebook.support.text import decode
from guidebook.support.values import mapping

_LONGEST_NAME = 32


def release(request: Request, version: str) -> Release:
    tree, path = request.tree, join(request.options.path)
    site = read_site(Reader(request), path)
    plugin, name = plugin_for(tree, site, path), f"version-{version}"
    listing = plugin.versioned("versions.json")
    versions = listed_versions(tree, listing)
    if version in (*versions, "current"):
        raise GuidebookError(f'{tree.source}:{listing}: there is a version "{version}" already')
    if len(version) > _LONGEST_NAME:
        raise GuidebookError(f"Docusaurus allows a version's name {_LONGEST_NAME} characters at most")

    folders = {plugin.folder: join(plugin.versioned("versioned_docs"), name)}
    files = {listing: _as_json([version, *versions])}
    if sidebars := _sidebars(tree, plugin):
        files[join(plugin.versioned("versioned_sidebars"), f"{name}-sidebars.json")] = _as_json(sidebars)
    for home in (join(site.i18n_folder, each, plugin.name) for each in site.locale_folders.values()):
        folders[join(home, "current")] = join(home, name)
        if tree.is_file(file := join(home, "current.json")):
            with reading(f"{tree.source}:{file}"):
                labels = mapping(load_json(decode(tree.read(file))))
            label = {"message": version, "description": f"The label for version {version}"}
            files[join(home, f"{name}.json")] = _as_json(labels | {"version.label": label})
    for old, new in folders.items():
        files |= copied(tree, old, new)
    settings = (key for key in ("lastVersion", "onlyIncludeVersions") if key in plugin.options)
    notes = [f"{site.file} sets {key}, which is left as it is" for key in settings]
    return Release(files, list(folders.values()), [listing], notes)


def _sidebars(tree: Tree, plugin: DocsPlugin) -> object:
    if not (file := plugin.sidebar_file):
        return None
    with reading(f"{tree.source}:{file}"):
        sidebars = (load_json if file.endswith(".json") else exported_value)(decode(tree.read(file)))
    if computed := first_computed(sidebars):
        raise GuidebookError(
            f"{tree.source}:{file}:{computed.line}: this part of the sidebar is computed, and Guidebook runs "
            "no code; write it out, or release with Docusaurus"
        )
    return sidebars


def _as_json(value: object) -> bytes:
    return f"{json.dumps(value, indent=2, ensure_ascii=False)}\n".encode()

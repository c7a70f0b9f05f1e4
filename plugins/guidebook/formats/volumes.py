"""Reading every source in every version of the site."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from guidebook.errors import OptionError
from guidebook.findings import SITE
from guidebook.formats import github, mkdocs
from guidebook.formats.docusaurus import reader as docusaurus
from guidebook.formats.hugo import reader as hugo
from guidebook.formats.model import LinkRules, Request, Volume
from guidebook.formats.reading import Reading, require_folder
from guidebook.formats.recall import Recall
from guidebook.formats.redirects_file import read_redirects
from guidebook.options import SourceOptions
from guidebook.project import Project
from guidebook.sources.folder import OwnTree
from guidebook.sources.lock import MOVING, Pin
from guidebook.sources.releases import newest_first, version_key
from guidebook.sources.source import Source
from guidebook.sources.tree import join
from guidebook.text import did_you_mean


class Reader(Protocol):
    def versions(self, request: Request) -> list[str]:
        """The versions that the tree holds besides the moving one."""

    def read(self, request: Request, version: str) -> Volume: ...


READERS: Mapping[str, Reader] = MappingProxyType(
    {"github": github, "mkdocs": mkdocs, "docusaurus": docusaurus, "hugo": hugo}
)


class Library(Struct, frozen=True):
    # The sources' volumes for each version's name, the moving version first.
    versions: dict[str, list[Volume]]
    default_version: str
    unversioned: list[Volume]
    own: Volume
    pins: list[Pin]


def read_library(project: Project, locked: tuple[Pin, ...], recall: Recall) -> Library:
    options = project.options
    sources = [Source(name, each, project, locked) for name, each in options.sources.items()]
    requests = {
        source.name: Request(source.moving_tree(), source.options, project.languages) for source in sources
    }
    for request in requests.values():
        require_folder(request.tree, join(request.options.path))
    held = {name: READERS[request.options.format].versions(request) for name, request in requests.items()}

    names = _version_names(project, sources, held)
    versions: dict[str, list[Volume]] = {name: [] for name in names}
    unversioned = []
    for source in sources:
        reader, request = READERS[source.options.format], requests[source.name]
        if not source.options.versioned:
            unversioned.append(recall.volume(reader.read, request, MOVING, MOVING))
            continue
        own_names = {version_key(name): name for name in held[source.name]}
        for name in names:
            if name == options.versions.current:
                versions[name].append(recall.volume(reader.read, request, MOVING, name))
            elif version_key(name) in own_names:
                versions[name].append(recall.volume(reader.read, request, own_names[version_key(name)], name))
            elif source.options.release_ref and (tree := source.release_tree(name)):
                versions[name].append(recall.volume(reader.read, replace(request, tree=tree), MOVING, name))
    pins = [pin for source in sources for pin in source.pins]
    return Library(versions, _default_version(project, names), unversioned, _own_volume(project), pins)


def _version_names(project: Project, sources: list[Source], held: dict[str, list[str]]) -> list[str]:
    options = project.options.versions
    releases = [name for name in dict.fromkeys(options.names) if name != options.current]
    if source := next((source for source in sources if source.name == options.source), None):
        found = source.release_names() if source.options.release_ref else held[source.name]
        releases = [name for name in newest_first(found) if name != options.current]
    has_moving = not options.names or options.current in options.names
    return [*([options.current] if has_moving else []), *releases[: options.keep]]


def _default_version(project: Project, names: list[str]) -> str:
    options = project.options.versions
    releases = [name for name in names if name != options.current]
    keywords = {None: names[0], "current": options.current, "newest": (releases or names)[0]}
    default = options.default if options.default in names else keywords.get(options.default)
    if default is None or default not in names:
        message = f'there is no version "{options.default}"{did_you_mean(options.default or "", names)}'
        raise OptionError(("versions", "default"), message)
    return default


def _own_volume(project: Project) -> Volume:
    options = SourceOptions(repo=str(project.docs_dir), format="mkdocs", trusted=True)
    tree = OwnTree(SITE, project.docs_dir)
    reading = Reading(Request(tree, options, project.languages), "python")
    return Volume(
        tree=tree,
        options=options,
        guides=reading.guides_with_suffixes(reading.by_id("", list(project.own_pages))),
        folders=("",),
        links=LinkRules(static=("",), route="{page}"),
        redirects=read_redirects(reading, "_redirects"),
        findings=reading.findings,
    )

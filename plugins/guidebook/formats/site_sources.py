"""Reading every source in every version of the site."""

from msgspec import Struct
from msgspec.structs import replace

from guidebook.config.config_file import option_origin
from guidebook.config.options import SourceOptions
from guidebook.config.project import Project
from guidebook.errors import OptionError
from guidebook.findings import Finding
from guidebook.formats.docs_dir import own_sources
from guidebook.formats.model import HeldVersions, Request, SourceVersion
from guidebook.formats.read_cache import ReadCache
from guidebook.formats.reader import require_folder
from guidebook.formats.registry import FORMATS
from guidebook.sources.releases import version_key
from guidebook.sources.source import Source
from guidebook.sources.tree import join
from guidebook.stored.lock import DEVELOPMENT, Pin
from guidebook.support.text import did_you_mean


class SiteSources(Struct, frozen=True):
    # By the version's name, the development version first.
    versions: dict[str, list[SourceVersion]]
    default_version: str
    unversioned: list[SourceVersion]
    own: SourceVersion
    pins: list[Pin]


def read_sources(project: Project, locked: tuple[Pin, ...], read_cache: ReadCache) -> SiteSources:
    options = project.options
    for name, each in options.sources.items():
        if each.format not in FORMATS:
            message = f"expected one of {', '.join(sorted(FORMATS))}{did_you_mean(each.format, FORMATS)}"
            raise OptionError(("sources", name, "format"), message)
        for part in _wanted_parts(each):
            if part not in FORMATS[each.format].parts:
                raise OptionError(("sources", name, part), f"the {each.format} format has none")
    has_versions = bool(options.versions.source or options.versions.names)
    sources = [Source(name, each, project, locked) for name, each in options.sources.items()]
    requests = {
        source.name: Request(
            source.development_tree(),
            source.options,
            project.languages,
            has_versions and source.options.versioned,
        )
        for source in sources
    }
    for request in requests.values():
        require_folder(request.tree, join(request.options.path))
    held = {name: FORMATS[request.options.format].versions(request) for name, request in requests.items()}

    names = _version_names(project, sources, held)
    versions: dict[str, list[SourceVersion]] = {name: [] for name in names}
    unversioned: list[SourceVersion] = []
    findings = []
    for source in sources:
        read, request = FORMATS[source.options.format].read, requests[source.name]
        for part in _wanted_parts(source.options):
            unversioned.append(_read_part(part, request, read_cache))
            if part != "standalone_pages" and not (unversioned[-1].blogs or unversioned[-1].static_files):
                origin = option_origin(project.config_file, ("sources", source.name, part))
                message = f'`{part}` publishes nothing: the source "{source.name}" has no such folder'
                findings.append(Finding("setting-ignored", message, origin, subject=f"{source.name} {part}"))
        if not source.options.versioned:
            unversioned.append(read_cache.read(read, request, DEVELOPMENT, DEVELOPMENT))
            continue
        releases = held[source.name].releases
        own_names = {version_key(each): own for name, own in releases.items() for each in (own, name)}
        for name in names:
            if name == options.versions.current:
                versions[name].append(read_cache.read(read, request, DEVELOPMENT, name))
            elif version_key(name) in own_names:
                versions[name].append(
                    read_cache.read(read, request, own_names[version_key(name)], name, False)
                )
            elif source.options.release_ref and (tree := source.release_tree(name)):
                versions[name].append(
                    read_cache.read(read, replace(request, tree=tree), DEVELOPMENT, name, False)
                )
    pins = [pin for source in sources for pin in source.pins]
    default = _default_version(project, names, held.get(options.versions.source or "", HeldVersions()))
    own, own_standalone = own_sources(project)
    own.findings.extend(findings)
    return SiteSources(versions, default, [*unversioned, own_standalone], own, pins)


def _wanted_parts(options: SourceOptions) -> list[str]:
    return [part for part in ("standalone_pages", "blog", "static") if getattr(options, part)]


def _read_part(part: str, request: Request, read_cache: ReadCache) -> SourceVersion:
    read = FORMATS[request.options.format].parts[part]
    options = replace(
        request.options, versioned=False, url="{language}/{page}", into="", prefix="", include=(), exclude=()
    )
    return read_cache.read(
        lambda each, _: read(each), replace(request, options=options), DEVELOPMENT, f"~{part}"
    )


def _version_names(project: Project, sources: list[Source], held: dict[str, HeldVersions]) -> list[str]:
    options = project.options.versions
    has_development = not options.names or options.current in options.names
    releases = [name for name in dict.fromkeys(options.names) if name != options.current]
    if source := next((source for source in sources if source.name == options.source), None):
        found = source.release_names() if source.options.release_ref else held[source.name].releases
        releases = [name for name in found if name != options.current]
        has_development = (
            held[source.name].has_development or bool(source.options.release_ref) or not releases
        )
    return [*([options.current] if has_development else []), *releases[: options.keep]]


def _default_version(project: Project, names: list[str], held: HeldVersions) -> str:
    options = project.options.versions
    releases = [name for name in names if name != options.current]
    keywords: dict[str | None, str] = {own: name for name, own in held.releases.items()}
    keywords |= {None: names[0], "current": options.current, "newest": (releases or names)[0]}
    default = options.default if options.default in names else keywords.get(options.default)
    if default is None or default not in names:
        message = f'there is no version "{options.default}"{did_you_mean(options.default or "", names)}'
        raise OptionError(("versions", "default"), message)
    return default

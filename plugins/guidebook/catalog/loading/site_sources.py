"""Read all versions of all sources."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.formats import GENERATED_FORMAT, formats
from guidebook.catalog.loading.changes_page import changes_source
from guidebook.catalog.loading.docs_dir import own_sources
from guidebook.catalog.loading.misspelled_patterns import misspelled_patterns
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.version_series import VersionSeries, version_series
from guidebook.config.config_file import option_origin
from guidebook.config.environment import override, override_name
from guidebook.config.options import SourceOptions
from guidebook.config.project import Project
from guidebook.errors import GuidebookError, OptionError
from guidebook.extension import extensions
from guidebook.findings import Finding
from guidebook.reading.model import HeldVersions, Request, SourceVersion
from guidebook.reading.reader import require_folder
from guidebook.reading.selection import NOT_INCLUDED
from guidebook.sources.corrections.applying import correct
from guidebook.sources.corrections.patches import CURRENT, patches_of
from guidebook.sources.releases import version_key
from guidebook.sources.source import Source
from guidebook.sources.tree import join
from guidebook.stored.lock import DEVELOPMENT, Pin
from guidebook.support.text import did_you_mean

T = TypeVar("T")
R = TypeVar("R")
_FETCHES_AT_ONCE = 8


class SiteSources(Struct, frozen=True):
    # The version lists, by the name of each separately versioned source. The site's own list has the key "".
    series: dict[str, VersionSeries]
    # The sources of each version: first the site's versions, then those of separately versioned sources.
    versions: dict[str, list[SourceVersion]]
    # Unversioned sources, which every version of the site lists.
    shared: list[SourceVersion]
    own: SourceVersion
    pins: list[Pin]


class _Opened(Struct, frozen=True):
    source: Source
    request: Request
    held: HeldVersions
    # Applies the site's patches for this source to a file tree. It is called as `correct(tree, version=...)`.
    correct: Callable[..., None]


class _Read(Struct, frozen=True):
    series: VersionSeries
    versions: dict[str, SourceVersion]
    unversioned: list[SourceVersion]


def read_sources(project: Project, locked: tuple[Pin, ...], read_cache: ReadCache) -> SiteSources:
    options = project.options
    opened = dict(
        zip(options.sources, _at_once(partial(_open, project, locked), list(options.sources)), strict=True)
    )
    leader = opened.get(options.versions.source or "")
    site = version_series(
        "", options.versions, leader.source if leader else None, leader.held if leader else HeldVersions()
    )
    own, own_standalone = map(_completed_alone, own_sources(project))
    result = SiteSources({"": site}, {name: [] for name in site.names}, [], own, [])
    reads = _at_once(partial(_read, site, read_cache), list(opened.values()))
    for number, (each, read) in enumerate(zip(opened.values(), reads, strict=True), 1):
        result.series[read.series.source] = read.series
        result.shared.extend(read.unversioned)
        for name, version in read.versions.items():
            if read.series.source and name == read.series.default:
                result.shared.append(version)
            else:
                result.versions.setdefault(read.series.release(name), []).append(version)
        result.pins.extend(each.source.pins)
        own.findings.extend(_option_findings(project, each.source, read))
        if project.task.show_progress and len(opened) > 2:
            project.task.show_progress(f"read {each.source.name} ({number} of {len(opened)})")
    result.shared.append(own_standalone)
    for name, earlier in pairwise(site.names) if options.version_changes else ():
        if sources := result.versions[name]:
            sources.append(changes_source(sources[0], name, earlier, project))
    return result


def _at_once(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Call `function` on each item, and yield the results in order.

    The calls run in threads, since they mostly wait for git.
    """
    if len(items) < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(_FETCHES_AT_ONCE) as pool:
        yield from pool.map(function, items)


def _open(project: Project, locked: tuple[Pin, ...], name: str) -> _Opened:
    options, site = project.options.sources[name], project.options.versions
    if options.format not in (known := sorted(formats().keys() - {GENERATED_FORMAT.name})):
        hint = did_you_mean(options.format, known) or "; or install the extension that adds this format"
        message = f"expected one of {', '.join(known)}{hint}"
        raise OptionError(("sources", name, "format"), message)
    for part in _wanted_parts(options):
        if part not in formats()[options.format].parts:
            raise OptionError(("sources", name, part), f"the {options.format} format has none")
    source = Source(name, options, project, locked)
    has_versions = bool(site.source or site.names or options.versions) and options.versioned
    tree, patches = source.development_tree(), patches_of(project, name)
    correct_tree = partial(correct, patches=patches, folder=join(options.path), cache=project.cache)
    correct_tree(tree, version=DEVELOPMENT)
    folder = project.config_file.parent / options.repo / options.path
    is_docs_dir = folder.resolve() == project.docs_dir.resolve()
    request = Request(
        tree=tree,
        options=source.options,
        languages=project.languages,
        has_versions=has_versions,
        cache=project.cache,
        is_docs_dir=is_docs_dir,
        meta_file=project.own.meta_file if is_docs_dir else None,
    )
    require_folder(request.tree, join(options.path))
    return _Opened(source, request, formats()[options.format].versions(request), correct_tree)


def _read(site: VersionSeries, read_cache: ReadCache, opened: _Opened) -> _Read:
    source, request, options = opened.source, opened.request, opened.source.options
    read = partial(read_cache.read, formats()[options.format].read)
    parts = [_completed_alone(_read_part(part, request, read_cache)) for part in _wanted_parts(options)]
    if not options.versioned:
        return _Read(site, {}, [*parts, _completed_alone(read(request, DEVELOPMENT, DEVELOPMENT))])
    series = version_series(source.name, options.versions, source, opened.held) if options.versions else site
    own_names = {version_key(each): own for name, own in opened.held.releases.items() for each in (own, name)}
    versions = {}
    for name in series.names:
        if name == series.development:
            versions[name] = read(request, DEVELOPMENT, name)
        elif version_key(name) in own_names:
            versions[name] = read(request, own_names[version_key(name)], name, False)
        elif tree := source.release_tree(name):
            opened.correct(tree, version=name)
            versions[name] = read(replace(request, tree=tree), DEVELOPMENT, name, False)
        elif series.source:
            message = f'the source has no branch, tag or folder for "{name}"; check `release_ref`'
            raise OptionError(("sources", source.name, "versions"), message)
    overridden = override(source.name, "VERSION")
    if overridden and version_key(overridden) not in map(version_key, versions.keys() - {series.development}):
        variable = override_name(source.name, "VERSION")
        raise GuidebookError(f'{variable}: the site has no release "{overridden}" of that source')
    return _Read(series, _completed(versions), parts)


def _completed(versions: dict[str, SourceVersion]) -> dict[str, SourceVersion]:
    """Pass a source's versions through each extension's `after_reading` hook, and return the result."""
    for extension in extensions():
        versions = extension.after_reading(versions)
    return versions


def _completed_alone(source: SourceVersion) -> SourceVersion:
    return _completed({"": source})[""]


def _option_findings(project: Project, source: Source, read: _Read) -> Iterator[Finding]:
    """Report the options of a source that have no effect, such as `blog` when there is no blog folder."""

    def finding(code: str, key: str, message: str, hint: str = "") -> Finding:
        origin = option_origin(project.config_file, ("sources", source.name, key))
        return Finding(code, message, origin, hint, subject=f"{source.name} {key}")

    for part, found in zip(_wanted_parts(source.options), read.unversioned, strict=False):
        # For `static`, check that the folder exists, not that it has files to publish. It may hold only
        # `_redirects`, which is turned into redirect rules instead of being copied.
        is_there = any(map(found.tree.locate, found.folders)) if part == "static" else found.blogs
        if part != "standalone_pages" and not (is_there or found.static_files):
            message = f'`{part}` publishes nothing: the source "{source.name}" has no such folder'
            yield finding("setting-ignored", part, message)
        has_pages = any(each.post or part != "blog" for each in found.guides)
        if not has_pages and any(each.reason == NOT_INCLUDED.reason for each in found.withheld.values()):
            message = (
                f'`{part}` publishes nothing: `include` of the source "{source.name}" names none of its pages'
            )
            hint = f"; add their folder or their names to `include`, or turn `{part}` off"
            yield finding("setting-ignored", part, message, hint)
    if read.versions and not any(each.guides or each.folders for each in read.versions.values()):
        message = f'the source "{source.name}" has nothing to make reference pages from'
        yield finding("setting-ignored", "path", message)
    newest = next(iter([*read.versions.values(), *read.unversioned[-1:]]), None)
    if (home := join(source.options.home)) and newest and all(each.path != home for each in newest.guides):
        hint = "; name a Markdown file from the repository's root, in a source of plain Markdown"
        yield finding("setting-ignored", "home", f'`home` publishes nothing: "{home}" is no page', hint)
    for pattern, meant in misspelled_patterns(
        source.options.exclude, [*read.versions.values(), *read.unversioned]
    ):
        message = f'`exclude` withholds nothing by "{pattern}"'
        slip = finding("setting-ignored", "exclude", message, f'; did you mean "{meant}"?')
        yield replace(slip, subject=f"{slip.subject} {pattern}")
    if any(pin.version == "*" for pin in source.pins):
        message = f'no branch or tag of "{source.name}" matches `release_ref`, so it has no releases'
        yield finding("setting-ignored", "release_ref", message)
    elif source.options.versioned and read.series.default not in read.versions:
        message = f'the source "{source.name}" is left out of {read.series.default}, the default version'
        hint = "; give it a `release_ref` for that, `versions` of its own, or `versioned: false`"
        if read.series.default == CURRENT != read.series.development:
            hint = f'; in `names`, the development version is called "{read.series.development}"'
        elif source.options.release_ref:
            hint = "; no branch or tag matches its `release_ref` for that version"
        # `source-missing` is an error. Without `release_ref`, only warn, because the source may be meant to
        # appear in the development version alone.
        code = "source-missing" if source.options.release_ref else "setting-ignored"
        yield finding(code, "release_ref", message, hint)
    for name in _releases_without_folder(read, join(source.options.path)):
        message = f'the source "{source.name}" has no folder "{source.options.path}" in {name}'
        lost = finding("source-missing", "path", message, "; an earlier release has it, so it may have moved")
        yield replace(lost, subject=f"{lost.subject} {name}")


def _releases_without_folder(read: _Read, folder: str) -> Iterator[str]:
    """Yield the releases that lack the source's folder, although an earlier release has guides there."""
    has_had_guides = False
    for name in reversed(read.series.names):
        if version := read.versions.get(name):
            if has_had_guides and not version.guides and not version.tree.is_folder(folder):
                yield name
            has_had_guides = has_had_guides or bool(version.guides)


def _wanted_parts(options: SourceOptions) -> list[str]:
    return [part for part in ("standalone_pages", "blog", "static") if getattr(options, part)]


def _read_part(part: str, request: Request, read_cache: ReadCache) -> SourceVersion:
    read = formats()[request.options.format].parts[part]
    unmounted = replace(request.options, into="", prefix="", rename={}, versions=None)
    request = replace(request, options=replace(unmounted, versioned=False, url="{language}/{page}"))
    return read_cache.read(lambda each, _: read(each), request, DEVELOPMENT, f"~{part}")

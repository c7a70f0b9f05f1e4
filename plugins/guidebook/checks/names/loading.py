"""Read the program code of each version. A file that several versions share is scanned once, and cached."""

import posixpath
from collections.abc import Mapping

from msgspec import Struct

from guidebook.checks.names.program import Program, program_of
from guidebook.checks.names.scanning import FileNames, names_in_file
from guidebook.reading.model import SourceVersion
from guidebook.sources.code_files import code_patterns
from guidebook.sources.commit import CommitTree, fetch_together
from guidebook.sources.tree import Tree, enclosing_folders, join
from guidebook.support.cache import Cache, key_of
from guidebook.support.workers import parallel_map

_BATCH = 100


class Code(Struct, frozen=True, eq=False):
    """The files that a source's `code` option matches in one version."""

    tree: Tree
    # The name of its repository.
    title: str
    # Maps each file's path to its stamp: a string that changes when the file's content does.
    stamps: dict[str, str]
    fingerprint: str


def code_of(source: SourceVersion, cache: Cache) -> Code:
    tree, patterns = source.tree, source.options.code
    place = tree.forge.web_url if tree.forge else source.options.repo
    title = posixpath.basename(place.rstrip("/")).removesuffix(".git")
    if isinstance(tree, CommitTree) and not tree.originals:
        # A commit never changes, so cache its stamps. Later builds then skip matching the patterns against
        # the commit's paths.
        key = key_of(__name__, tree.commit, patterns)
        if (stamps := cache.get(key, dict[str, str])) is None:
            cache.put(key, stamps := _stamps(tree, patterns))
        return Code(tree, title, stamps, key_of(key, title))
    stamps = _stamps(tree, patterns)
    return Code(tree, title, stamps, key_of(stamps, title))


def _stamps(tree: Tree, written: tuple[str, ...]) -> dict[str, str]:
    patterns = code_patterns(written)
    files = {path for folder in patterns.folders for path in tree.plain_files(folder)}
    paths = [path for path in sorted(files) if patterns.matches(path) and not tree.is_ignored(path)]
    # Add the `go.mod` files, which show whether an imported package is part of this program.
    folders = {each for folder in set(map(posixpath.dirname, paths)) for each in enclosing_folders(folder)}
    modules = sorted(path for each in folders if tree.is_file(path := join(each, "go.mod")))
    return {path: tree.stamp(path) for path in paths + modules}


def programs_of(versions: Mapping[str, list[Code]], cache: Cache) -> dict[str, Program]:
    keys = {name: key_of(__name__, [each.fingerprint for each in codes]) for name, codes in versions.items()}
    programs = {name: found for name, key in keys.items() if (found := cache.get(key, Program))}
    missing = {name: codes for name, codes in versions.items() if name not in programs}
    files = _scanned([each for codes in missing.values() for each in codes], cache)
    for name, codes in missing.items():
        own = ((path, files[_file(path, stamp)]) for each in codes for path, stamp in each.stamps.items())
        programs[name] = program_of(own, [each.title for each in codes])
        cache.put(keys[name], programs[name])
    return {name: programs[name] for name in versions}


def _file(path: str, stamp: str) -> tuple[str, str]:
    return posixpath.basename(path), stamp


def _scanned(codes: list[Code], cache: Cache) -> dict[tuple[str, str], FileNames]:
    places = {_file(path, stamp): (each.tree, path) for each in codes for path, stamp in each.stamps.items()}
    keys = {file: key_of(__name__, file) for file in places}
    scanned = {file: found for file, key in keys.items() if (found := cache.get(key, FileNames))}
    missing = {file: place for file, place in places.items() if file not in scanned}
    jobs = list(zip((name for name, _ in missing), fetch_together(list(missing.values())), strict=True))
    for file, names in zip(missing, parallel_map(_scan, jobs, _BATCH), strict=True):
        cache.put(keys[file], names)
        scanned[file] = names
    return scanned


def _scan(job: tuple[str, bytes]) -> FileNames:
    return names_in_file(*job)

"""Plan `guidebook release`: the files that copy a local source's development version into a release."""

from collections import Counter
from pathlib import Path

from guidebook.book import Book
from guidebook.catalog.formats import formats
from guidebook.checks.baseline import open_since
from guidebook.checks.reporting import as_line
from guidebook.config.options import is_version_name
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.errors import GuidebookError
from guidebook.publish.recording import updated_lock
from guidebook.reading.model import Release, Request
from guidebook.sources.folder import FolderTree
from guidebook.sources.releases import version_key
from guidebook.sources.tree import is_below
from guidebook.support.text import counted


def plan_release(site: PlannedSite, version: str) -> Plan:
    """Plan the release and its record in the lock file. Refuse the release if it would cause errors."""
    if not is_version_name(version):
        raise GuidebookError(f'"{version}" cannot be part of an address')
    before = site.book()
    tree, release = _frozen(before, version)
    # Write the list of versions last, so that a concurrent build never sees an incomplete release.
    paths = sorted(release.files, key=lambda path: path in release.extended)
    site = site.with_files({tree.root / path: release.files[path] for path in paths})
    after = site.book(updated_lock(before))
    new = open_since(before.findings, after.findings, after.catalog)
    if errors := [each for each in new if each.severity == "error"]:
        refusal = f"The release would bring {counted(len(errors), 'error')}, so nothing is changed."
        return Plan({}, [*_missing_refs(before, after), *map(as_line, errors), refusal], has_failed=True)
    lines = [
        *_places(release),
        *_missing_refs(before, after),
        *map(as_line, new),
        *release.notes,
        *_unpublished(before, after, tree.source),
    ]
    return Plan(site.with_lock_of(after).files, lines)


def _places(release: Release) -> list[str]:
    """Return a "Write ..." message for each file. The files in a new folder share one message."""
    places = Counter(
        next((f"{each}/" for each in release.folders if is_below(path, each)), path) for path in release.files
    )
    return [
        f"Write {place} ({counted(number, 'file')})" if place.endswith("/") else f"Write {place}"
        for place, number in sorted(places.items())
    ]


def _missing_refs(before: Book, after: Book) -> list[str]:
    """Return a warning for each source that has no branch or tag for the release, and so has no pages."""
    return [
        f'The source "{pin.source}" has no ref that matches {pin.wanted} for {pin.version}, so the release '
        "lacks its pages. Push that ref first."
        for pin in after.pins
        if not pin.commit and pin.version != "*" and pin not in before.pins
    ]


def _frozen(book: Book, version: str) -> tuple[FolderTree, Release]:
    options = book.project.options
    if version_key(version) in map(version_key, book.catalog.versions):
        raise GuidebookError(f'there is a version "{version}" already')
    for source in book.catalog.sources[book.catalog.versions[0]]:
        tree, freeze = source.tree, formats()[source.options.format].release
        is_meant = options.versions.source in (None, source.name) and not source.options.release_ref
        if freeze and is_meant and source.options.versioned and isinstance(tree, FolderTree):
            plan = freeze(Request(tree, source.options, book.project.languages), version)
            _refuse_to_overwrite(tree.root, plan)
            return tree, plan
    names = " or ".join(name for name, each in formats().items() if each.release)
    raise GuidebookError(
        f"a release needs a local folder in the {names} format, without `ref`; "
        "where versions are branches or tags, make one and run `guidebook update`"
    )


def _refuse_to_overwrite(root: Path, plan: Release) -> None:
    for name in (*plan.folders, *plan.files):
        if not (root / name).resolve().is_relative_to(root):
            raise GuidebookError(f"{name} leads out of the source")
    for name in (*plan.folders, *(path for path in plan.files if path not in plan.extended)):
        if (root / name).exists():
            raise GuidebookError(f"{root / name} exists, and a release overwrites nothing")


def _unpublished(before: Book, after: Book, source: str) -> list[str]:
    if set(after.catalog.versions) - set(before.catalog.versions):
        return []
    if after.project.options.versions.source:
        return ["The site does not publish it yet, as the source's own settings leave it out."]
    return [
        f"To publish it, set `versions: {{from: {source}, default: newest}}` under `guidebook` in mkdocs.yml."
    ]

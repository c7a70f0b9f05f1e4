"""`guidebook release`."""

from collections import Counter
from pathlib import Path

import click

from guidebook.book import Book
from guidebook.checks.baseline import not_in
from guidebook.checks.reporting import as_line
from guidebook.cli.sites import config_file_option, whole_book, writing_site
from guidebook.config.options import is_version_name
from guidebook.editing.transaction import Change
from guidebook.errors import GuidebookError
from guidebook.formats.model import Release, Request
from guidebook.formats.registry import FORMATS
from guidebook.publish.recording import updated_lock
from guidebook.site.opening import open_project
from guidebook.sources.folder import FolderTree
from guidebook.sources.releases import version_key
from guidebook.sources.tree import is_below
from guidebook.stored.lock import lock_content
from guidebook.support.text import counted, one_line


@click.command()
@config_file_option
@click.argument("version")
@click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
def release(config_file: str | None, version: str, dry_run: bool) -> None:
    """Freeze the development version of a local source as VERSION, and record it."""
    if not is_version_name(version):
        raise GuidebookError(f'"{version}" cannot be part of an address')
    if not dry_run:
        click.get_current_context().with_resource(writing_site(config_file))
    with open_project(config_file) as project:
        before = whole_book(project)
        tree, plan = _plan(before, version)
        notes = plan.notes
        if not dry_run:
            with Change(project.config_file.parent) as change:
                # Write the list of versions last, so that no build sees half a release.
                paths = sorted(plan.files, key=lambda path: path in plan.extended)
                change.write({tree.root / path: plan.files[path] for path in paths})
                after = whole_book(project, updated_lock(before))
                new = [
                    each
                    for each in not_in(before.findings, after.findings, after.catalog)
                    if not each.accepted
                ]
                if errors := [each for each in new if each.severity == "error"]:
                    lines = [*_missing_refs(before, after), *map(as_line, errors)]
                    click.echo("\n".join(lines), err=True)
                    click.echo(
                        f"The release would bring {counted(len(errors), 'error')}, so nothing is changed.",
                        err=True,
                    )
                    raise SystemExit(1)
                change.write({project.lock_file: lock_content(project.lock_file, updated_lock(after))})
            notes = [
                *_missing_refs(before, after),
                *map(as_line, new),
                *notes,
                *_unpublished(before, after, tree.source),
            ]
    places = Counter(
        next((f"{each}/" for each in plan.folders if is_below(path, each)), path) for path in plan.files
    )
    for place, number in sorted(places.items()):
        size = f" ({counted(number, 'file')})" * place.endswith("/")
        click.echo(one_line(f"{'Would write' if dry_run else 'Wrote'} {place}{size}"))
    for note in notes:
        click.echo(one_line(note))


def _missing_refs(before: Book, after: Book) -> list[str]:
    """Name the sources that have no branch or tag for the release, so that links to their pages break."""
    return [
        f'The source "{pin.source}" has no ref that matches {pin.wanted} for {pin.version}, so the release '
        "lacks its pages. Push that ref first."
        for pin in after.pins
        if not pin.commit and pin.version != "*" and pin not in before.pins
    ]


def _plan(book: Book, version: str) -> tuple[FolderTree, Release]:
    options = book.project.options
    if version_key(version) in map(version_key, book.catalog.versions):
        raise GuidebookError(f'there is a version "{version}" already')
    for source in book.catalog.sources[book.catalog.versions[0]]:
        tree, freeze = source.tree, FORMATS[source.options.format].release
        is_meant = options.versions.source in (None, source.name) and not source.options.release_ref
        if freeze and is_meant and source.options.versioned and isinstance(tree, FolderTree):
            plan = freeze(Request(tree, source.options, book.project.languages), version)
            _refuse_to_overwrite(tree.root, plan)
            return tree, plan
    formats = " or ".join(name for name, each in FORMATS.items() if each.release)
    raise GuidebookError(
        f"a release needs a local folder in the {formats} format, without `ref`; "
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

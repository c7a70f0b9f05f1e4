"""`guidebook add`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Edition, guide_pages
from guidebook.checks.baseline import not_in
from guidebook.cli.add.adoption import (
    Copy,
    adopt,
    copies_in,
    kept_names,
    kept_order,
    kept_weights,
    without_translation_records,
)
from guidebook.cli.add.copies import find_copies
from guidebook.cli.add.source_options import crd_patterns, mounting
from guidebook.cli.init.new_site import open_source, place_of
from guidebook.cli.init.summary import listed
from guidebook.cli.sites import config_file_option, whole_book, writing_site
from guidebook.config.options import parse_options
from guidebook.editing.config_edits import plugins_file, with_options
from guidebook.editing.transaction import Change
from guidebook.errors import GuidebookError, OptionError
from guidebook.formats.detection import detect
from guidebook.formats.model import Request
from guidebook.formats.reference.offers import reference_offers
from guidebook.formats.registry import FORMATS
from guidebook.publish.recording import updated_lock
from guidebook.site.opening import open_project
from guidebook.sources.releases import usual_pattern
from guidebook.sources.tree import join
from guidebook.stored.baseline import baseline_content, read_baseline
from guidebook.stored.lock import DEVELOPMENT, Lock, lock_content
from guidebook.support.credentials import without_credentials
from guidebook.support.text import counted, first_of
from guidebook.support.yaml_text import as_yaml


class NewSource(Struct, frozen=True):
    repo: str
    path: str | None = None
    into: str | None = None
    name: str | None = None
    ref: str | None = None
    web_url: str | None = None
    adopts: bool = False


class _DryRunError(Exception):
    """Makes a `Change` undo itself."""


@click.command()
@config_file_option
@click.argument("repo")
@click.option("--path", metavar="FOLDER", help="Where the guides are in the repository.")
@click.option("--into", metavar="CHAPTER", help="The folder of the site to put them in.")
@click.option("--name", help="What to call the source.")
@click.option("--ref", help="The branch, tag or commit to read.")
@click.option(
    "--adopt", "adopts", is_flag=True, help="Delete the hand copies that hold nothing of their own."
)
@click.option("--dry-run", is_flag=True, help="Say what would be done, and leave nothing changed.")
def add(config_file: str | None, dry_run: bool, **given: Any) -> None:
    """Add REPO as a source of an existing site, in the place of any hand copies of its guides."""
    with open_project(config_file) as project:
        file = project.config_file
    with writing_site(file), suppress(_DryRunError), Change(file.parent) as change:
        lines = add_source(change, file, NewSource(**given))
        if dry_run:
            lines.append("This was a dry run, so nothing is changed.")
            raise _DryRunError
    click.echo("\n".join(lines))


def add_source(change: Change, config_file: Path, new: NewSource) -> list[str]:
    """Add the source, accept its findings and record it. Return the lines of a summary."""
    with open_project(config_file) as project:
        before = whole_book(project)
    name = new.name or _name_of(new.repo, config_file.parent)
    if name in project.options.sources:
        raise GuidebookError(f'there is a source "{name}" already; choose another with --name')
    try:
        source = _source_options(before, new, name)
    except OptionError as error:
        raise GuidebookError(f"{str(error.where[-1]).replace('_', '-')}: {error.message}") from None
    file, lock = plugins_file(config_file), updated_lock(before)

    def assemble(options: dict[str, Any], pins: Lock) -> Book:
        change.write({file: with_options(file, options)})
        with open_project(config_file) as edited:
            # A token in the URL is used for this run only, and is never written.
            sources = edited.options.sources | {
                name: replace(edited.options.sources[name], repo=source["repo"])
            }
            return whole_book(replace(edited, options=replace(edited.options, sources=sources)), pins)

    written = source | {"repo": without_credentials(source["repo"])}
    book = assemble({"sources": {name: written}}, lock)
    lock, copies = (
        without_translation_records(replace(lock, pins=tuple(book.pins)), book),
        copies_in(book, name),
    )
    ids = {each.replaced.id for each in copies}
    pages = kept_names(before, book, ids)
    for page, weight in kept_weights(copies).items() if new.adopts else ():
        pages[page] = pages.get(page, {}) | weight
    options = {"pages": pages} if pages else {}
    if new.adopts:
        copies, book = adopt(change, copies, book, lambda: assemble(options, lock))
    elif copies:
        book = assemble(options, lock)
    if chapters := kept_order(before, book, ids):
        book = assemble({"chapters": chapters}, lock)
    findings = [each for each in not_in(before.findings, book.findings, book.catalog) if not each.accepted]
    baseline = baseline_content(project.baseline_file, findings, read_baseline(project.baseline_file))
    change.write({project.lock_file: lock_content(project.lock_file, updated_lock(book))})
    change.write({project.baseline_file: baseline} if findings else {})
    return [
        f"Added to {file.name}:",
        *(f"  {line}" for line in as_yaml({name: written}).split("\n")),
        *_summary(book, name, copies, new.adopts),
        *[f"Kept the titles, labels or weights of {counted(len(pages), 'page')} in `pages`."] * bool(pages),
        *[f"Kept the order of {counted(len(chapters), 'chapter')} in `chapters`."] * bool(chapters),
        *[f"Accepted {counted(len(findings), 'new finding')}; `guidebook check --all` lists them."]
        * bool(findings),
        *(f"You can also do this: {each}." for each in _offers(book, name)),
    ]


def _offers(book: Book, name: str) -> list[str]:
    sources = book.catalog.sources[book.catalog.versions[0]]
    if any(guide.subject for each in sources for guide in each.guides):
        return []
    return next((reference_offers(each.tree) for each in sources if each.name == name), [])


def _name_of(repo: str, folder: Path) -> str:
    last = re.split(r"[/:\\]", without_credentials(repo).rstrip("/"))[-1]
    name = re.sub(r"\.(git|bundle)$", "", last if last.strip(".") else (folder / repo).resolve().name)
    return re.sub(r"\W+", "-", name).strip("-").lower() or "guides"


def _source_options(site: Book, new: NewSource, name: str) -> dict[str, Any]:
    project, catalog = site.project, site.catalog
    place = place_of(new.repo, project.config_file.parent, {"ref": new.ref, "web_url": new.web_url})
    source = open_source(place, new.path, project.config_file.parent)
    tree = source.development_tree()
    _, detected = detect(tree, new.path)
    found = next(iter(detected.sources.values()))
    options = place | {key: found[key] for key in ("format", "path") if key in found}
    parsed = parse_options({"sources": {name: options}}).sources[name]
    request = Request(tree, parsed, project.languages)
    guides = FORMATS[parsed.format].read(request, DEVELOPMENT).guides
    if not guides:
        raise GuidebookError(
            f"found no Markdown pages in {without_credentials(new.repo)}; name their folder with --path"
        )
    originals = [each for each in guides if each.language == project.languages[0]]
    contents = catalog.editions[Edition(catalog.versions[0], project.languages[0])]
    pages = {each.id: each.guide for each in guide_pages(contents.pages.values()) if each.versioned}
    replaceable = {page: guide for page, guide in pages.items() if not guide.source.options.replace}
    copies = find_copies(replaceable, originals)
    into = None if new.into is None else join(new.into)
    taken = {page.id for page in site.links}
    options |= mounting(originals, copies, taken, into, name)
    if tree.commit and not FORMATS[parsed.format].versions(request).releases:
        options["release_ref"] = usual_pattern(source.refs, catalog.versions)
    if catalog.versions[1:] and not options.get("release_ref") and not copies:
        options["versioned"] = bool(FORMATS[parsed.format].versions(request).releases)
    options["schemas"] = crd_patterns(tree)
    return {key: value for key, value in options.items() if bool(value) != (key == "versioned")}


def _summary(book: Book, name: str, copies: list[Copy], adopts: bool) -> Iterator[str]:
    def lines(chosen: list[Copy]) -> list[str]:
        """Describe the copies. A page's copies in several versions share a line."""
        groups: dict[tuple[str, str], list[str]] = {}
        for copy in chosen:
            details = filter(
                None, [copy.obstacle * adopts, copy.only_here and f"only it has {copy.only_here}"]
            )
            groups.setdefault((copy.replaced.id, "; ".join(details)), []).append(copy.replaced.guide.path)
        return [": ".join(filter(None, [first_of(paths, 1), text])) for (_, text), paths in groups.items()]

    files = {(page.guide.source, page.guide.path) for page in book.links if page.guide.source.name == name}
    yield f"It gives {counted(len(files), 'page')} in {counted(len({each for each, _ in files}), 'version')}."
    deleted = [each for each in copies if adopts and not each.obstacle]
    kept = [each for each in copies if each not in deleted]
    yield from listed(f"Deleted these hand copies ({len(deleted)}):", lines(deleted), most=None)
    yield from listed(
        f"Kept these hand copies, which are no longer published ({len(kept)}):", lines(kept), most=None
    )
    if book.project.options.sources[name].release_ref and not book.catalog.versions[1:]:
        yield f"To publish its releases too, set `versions: {{from: {name}}}`."
    yield f"`guidebook workflow {name}` prints a workflow that checks its pull requests against this site."

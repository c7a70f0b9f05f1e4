"""Build a published site from a checked book, given a function that renders one edition."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Edition
from guidebook.checks.baseline import mark_accepted
from guidebook.checks.severity import with_severities
from guidebook.compose.editions import composer, leading_edition
from guidebook.compose.model import ComposedEdition
from guidebook.findings import Finding
from guidebook.publish.manifest import manifest_of
from guidebook.publish.output import LAST_FILES, EditionFiles, SiteFolder
from guidebook.publish.site_files import finish_site
from guidebook.review.preview import Preview
from guidebook.review.renames import RenameTracker
from guidebook.review.report.page import report_of
from guidebook.stored.baseline import read_baseline
from guidebook.support.workers import parallel_map


class Target(Struct, frozen=True):
    """The folder to build into, and whether the build is a preview or a live server's."""

    folder: SiteFolder
    preview: Preview | None = None
    # Set only under `mkdocs serve`.
    renames: RenameTracker | None = None
    # Files to add unless the site has its own.
    fallback_files: dict[str, bytes] = {}


class Renderer(Struct, frozen=True):
    """The theme's part of a build."""

    # Renders one edition, possibly in a worker process.
    render: Callable[[ComposedEdition], EditionFiles]
    # Called in the main process after each edition. It may raise to stop the build.
    on_rendered: Callable[[Edition, EditionFiles], None]


def build(book: Book, renderer: Renderer, target: Target) -> list[Finding]:
    """Compose, render and publish a book. Return the findings that only the finished site shows."""
    manifest = manifest_of(book)
    report = report_of(book, manifest, target.preview) if target.preview else None
    if target.renames:
        book = target.renames.with_redirects(book, manifest)
    else:
        # This must follow the report, which may compare with the old contents of the folder.
        target.folder.begin()
    compose = composer(book, report, with_overlays=bool(target.preview or target.renames))
    written, shared = _write_editions(book, compose, renderer, target)
    files = {
        name: each for name, each in target.fallback_files.items() if name not in book.catalog.static
    } | shared
    findings = finish_site(
        book, manifest, target.folder, written, files, bool(target.preview), bool(target.renames)
    )
    baseline = read_baseline(book.project.baseline_file)
    return mark_accepted(with_severities(findings, book.project), baseline, book.catalog)


def _write_editions(
    book: Book, compose: Callable[[Edition], ComposedEdition], renderer: Renderer, target: Target
) -> tuple[set[str], dict[str, bytes]]:
    """Write each edition's own files. Return their names, and the files that the editions share."""
    # The leading edition goes first: it is the slowest, and its shared files win over the others'.
    editions = sorted(book.editions, key=lambda edition: edition != leading_edition(book))
    write = partial(_write_edition, compose, renderer.render, target.folder)
    # For a live server, starting a worker takes longer than its few editions do.
    results = map(write, editions) if target.renames else parallel_map(write, editions)
    written: set[str] = set()
    shared: dict[str, bytes] = {}
    for edition, files in zip(editions, results, strict=True):
        renderer.on_rendered(edition, files)
        written.update(files.own)
        for name, content in files.shared.items():
            # If two editions give different contents for a file, the later one gets a copy in its own folder.
            if shared.setdefault(name, content) != content:
                shared.setdefault(book.catalog.editions[edition].root + name, content)
    return written, shared


def _write_edition(
    compose: Callable[[Edition], ComposedEdition],
    render: Callable[[ComposedEdition], EditionFiles],
    folder: SiteFolder,
    edition: Edition,
) -> EditionFiles:
    """Write one edition. Its own files come back empty, so that a worker need not send them."""
    files = render(compose(edition))
    last = {name: files.own.pop(name) for name in LAST_FILES if name in files.own}
    folder.write(files.own)
    return replace(files, own=dict.fromkeys(files.own, b""), shared=files.shared | last)

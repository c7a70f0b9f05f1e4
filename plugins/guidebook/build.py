"""Build a published site from a checked book, given a function that renders one edition."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress
from operator import call

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book, judged, without_pages
from guidebook.catalog.model import Edition, file_of
from guidebook.catalog.selection import writing_edition
from guidebook.catalog.written import WrittenPages
from guidebook.compose.editions import composer
from guidebook.compose.model import ComposedEdition, Report
from guidebook.findings import Finding
from guidebook.publish.built_pages import frames_of
from guidebook.publish.manifest import manifest_of, with_built_pages
from guidebook.publish.output import LAST_FILES, EditionFiles, SiteFolder
from guidebook.publish.site_files import files_beside, finish_site
from guidebook.review.preview import Preview, old_site_kept
from guidebook.review.renames import RenameTracker
from guidebook.review.report.page import report_of
from guidebook.support.workers import parallel_map, pause

Written = dict[Edition, EditionFiles]
_Compose = Callable[[Edition], ComposedEdition]


class Target(Struct, frozen=True):
    """The folder to build into, and whether the build is a preview or a live server's."""

    folder: SiteFolder
    preview: Preview | None = None
    # Set only under `mkdocs serve`.
    renames: RenameTracker | None = None

    @property
    def has_overlays(self) -> bool:
        return bool(self.preview or self.renames)


class Renderer(Struct, frozen=True):
    """The callbacks through which a build renders its editions with the theme."""

    # Renders one edition. It may run in a worker process.
    render: Callable[[ComposedEdition], EditionFiles]
    # Called in the main process after each edition. It may raise to stop the build.
    on_rendered: Callable[[Edition, EditionFiles], None]
    # Whether other plugins run. If so, feeds and indexes are made only after the pages are written.
    has_plugins: bool = False


class _Site(Struct, frozen=True, kw_only=True):
    """A site whose pages are written."""

    # The book, updated with other plugins' changes to the pages.
    book: Book
    written: Written
    # The sizes of the feeds and the Markdown copies.
    other_sizes: dict[str, int]
    # The number of the last rendering round, counted from 0. Editions are rendered again if a plugin changes
    # a page that other pages list or quote.
    round: int = 0
    # Findings caused by pages that plugins removed during rendering.
    findings: list[Finding] = []


def build(book: Book, renderer: Renderer, target: Target) -> list[Finding]:
    """Compose, render and publish a book. Return the findings that can be detected only in the built site."""
    with old_site_kept(target.preview, target.folder.root) as preview:
        if not target.renames:
            target.folder.begin()
        report = Report("") if preview else None
        if renderer.has_plugins:
            site = _write_until_settled(book, renderer, target, report)
        else:
            written, sizes = _write_editions(
                book, renderer, target, book.editions, report, 0, partial(files_beside, book)
            )
            site = _Site(book=book, written=written, other_sizes=sizes)
        book, written = site.book, site.written
        manifest = manifest_of(book)
        if target.renames:
            book = target.renames.with_redirects(book, manifest)
        manifest = with_built_pages(manifest, book, list(written.values()))
        if preview:
            # The preview's change report compares built pages, so it can be made only now. Then write again
            # the editions that contain the report or link to it.
            report = report_of(book, manifest, preview, partial(_read_page, written, target.folder))
            showing = _showing(report, book, written)
            written |= _write_editions(book, renderer, target, showing, report, site.round)[0]
    sizes = site.other_sizes | _sizes_of(written)
    shared = _shared_files(book, written)
    findings = finish_site(book, manifest, target.folder, sizes, shared, bool(preview), bool(target.renames))
    return [*site.findings, *judged(book, findings)]


def _write_until_settled(book: Book, renderer: Renderer, target: Target, report: Report | None) -> _Site:
    """Write all editions, and repeat for those that other plugins' changes have made out of date.

    An edition is out of date if it lists or quotes a page that a plugin removed or changed.
    """
    written: Written = {}
    editions, number, checked = book.editions, 0, book
    while True:
        earlier, before = _sizes_of(written), book
        written |= _write_editions(book, renderer, target, editions, report, number)[0]
        target.folder.remove(earlier.keys() - _sizes_of(written).keys())
        pages = {address: page for files in written.values() for address, page in files.written.items()}
        removed = {address for address, page in pages.items() if page.is_removed}
        if lost_tags := _lost_tags(book, WrittenPages(pages)) if number == 0 else {}:
            revisions = replace(book.inputs.revisions, lost_tags=lost_tags)
            book = replace(book, inputs=replace(book.inputs, revisions=revisions))
        if removed or lost_tags:
            book = without_pages(book, removed)
        book = replace(book, written=WrittenPages(pages))
        # Other pages quote a page's title and summary. Plugins change a page the same way in every round, so
        # one extra round brings all those quotes up to date.
        has_stale_quotes = number == 0 and any(page.affects_other_pages for page in pages.values())
        editions = _differing(before, book, report, target) if removed or has_stale_quotes else []
        if not editions:
            break
        number += 1
    # A finding that is new since the check was caused by a plugin during rendering. Report it only as a
    # warning, because `guidebook check` renders nothing, and so can neither show nor accept it.
    known = {each.identity for each in checked.findings}
    return _Site(
        book=replace(book, findings=[each for each in book.findings if each.identity in known]),
        written=written,
        other_sizes=_write(files_beside(book), target.folder),
        round=number,
        findings=[replace(each, severity="warning") for each in book.findings if each.identity not in known],
    )


def _lost_tags(book: Book, written: WrittenPages) -> dict[str, set[str]]:
    """Map each blog post's address to the keys of its tags that other plugins changed or removed."""
    lost: dict[str, set[str]] = {}
    for page in book.links:
        post = book.catalog.editions[page.edition].blogs.posts.get(page.id)
        for tag in post.tags if post else ():
            if written[page].redacted([tag.key, tag.label]):
                lost.setdefault(page.address, set()).add(tag.key)
    return lost


def _differing(old: Book, new: Book, report: Report | None, target: Target) -> list[Edition]:
    """Return the editions whose content differs between the `old` and the `new` book."""
    was, now = (composer(each, report, with_overlays=target.has_overlays) for each in (old, new))
    each_edition = map if target.renames else parallel_map
    return list(compress(new.editions, each_edition(partial(_differs, was, now), new.editions)))


def _differs(was: _Compose, now: _Compose, edition: Edition) -> bool:
    return was(edition) != now(edition)


def _sizes_of(written: Written) -> dict[str, int]:
    return {name: size for files in written.values() for name, size in files.sizes.items()}


def _write_editions(
    book: Book,
    renderer: Renderer,
    target: Target,
    editions: Iterable[Edition],
    report: Report | None,
    number: int,
    other_files: Callable[[], dict[str, bytes]] = dict,
) -> tuple[Written, dict[str, int]]:
    """Write the editions, and the files that `other_files` returns, in parallel.

    Return each edition's result, and the sizes of the other files. `number` is the rendering round, counted
    from 0.
    """
    # Start with the edition that writes the site-wide files, since it takes longest. Being first also means
    # that its copy is published if several editions produce the same shared file.
    leading = writing_edition(book.catalog, book.editions)
    ordered = sorted(editions, key=lambda edition: edition != leading)
    compose = composer(book, report, with_overlays=target.has_overlays)
    # Queue the other files as the first job. While one worker writes them, a second worker starts on the
    # first edition, and compiles and caches the theme's templates.
    jobs = [partial(_write_other_files, other_files, target.folder)]
    jobs += (
        partial(_write_edition, compose, renderer.render, target.folder, book, number, each)
        for each in ordered
    )
    # With one edition, or under `mkdocs serve`, starting workers costs more than it saves.
    results = map(call, jobs) if target.renames or len(ordered) == 1 else parallel_map(call, jobs)
    others, written = next(results), {}
    for edition, files in zip(ordered, results, strict=True):
        renderer.on_rendered(edition, files)
        written[edition] = files
        pause()
    return written, others.sizes


def _write_other_files(make: Callable[[], dict[str, bytes]], folder: SiteFolder) -> EditionFiles:
    return EditionFiles(sizes=_write(make(), folder))


def _write_edition(
    compose: _Compose,
    render: Callable[[ComposedEdition], EditionFiles],
    folder: SiteFolder,
    book: Book,
    number: int,
    edition: Edition,
) -> EditionFiles:
    composed = replace(compose(edition), round=number)
    files = render(composed)
    last = {name: files.own.pop(name) for name in LAST_FILES if name in files.own}
    frames = frames_of(composed, files.shared, book.project)
    return replace(files, own={}, shared=files.shared | last, frames=frames, sizes=_write(files.own, folder))


def _write(files: dict[str, bytes], folder: SiteFolder) -> dict[str, int]:
    """Write files, and return their sizes. A worker process then need not send the contents back."""
    folder.write(files)
    return {name: len(content) for name, content in files.items()}


def _read_page(written: Written, folder: SiteFolder, name: str) -> bytes:
    """Read a built page while the build is still running.

    The home page is written last, so it is read from memory instead of from the output folder.
    """
    held_back = (files.shared[name] for files in written.values() if name in files.shared)
    return next(held_back, b"") or (folder.root / name).read_bytes()


def _showing(report: Report, book: Book, written: Written) -> list[Edition]:
    """Return the edition that holds the report, and the editions whose pages link to it."""
    linking = set(map(file_of, report.anchors))
    leading = writing_edition(book.catalog, book.editions)
    return [each for each, files in written.items() if each == leading or linking & files.digests.keys()]


def _shared_files(book: Book, written: Written) -> dict[str, bytes]:
    shared: dict[str, bytes] = {}
    for edition, files in written.items():
        for name, content in files.shared.items():
            # If two editions produce different contents for one file, put the later copy in that edition's
            # folder.
            if shared.setdefault(name, content) != content:
                shared.setdefault(book.catalog.editions[edition].root + name, content)
    return shared

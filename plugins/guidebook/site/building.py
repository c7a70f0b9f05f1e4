"""One run over all editions: for `mkdocs build`, `serve` and `gh-deploy`, and for `guidebook check`."""

import logging
import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.catalog.model import Edition
from guidebook.checks.reporting import as_line, totals
from guidebook.compose.editions import composer, leading_edition
from guidebook.compose.frame import brand_of
from guidebook.compose.model import ComposedEdition
from guidebook.environment import override
from guidebook.formats.read_cache import ReadCache
from guidebook.project import Project
from guidebook.publish.assets import menus_script, stylesheet
from guidebook.publish.custom_domain import deployed_cname
from guidebook.publish.finishing import finish_site, own_files
from guidebook.publish.manifest import manifest_of
from guidebook.publish.output import LAST_FILES, SiteFolder
from guidebook.publish.preview import detect_preview
from guidebook.site.drawing import Drawn, draw_edition
from guidebook.site.logs import show_new
from guidebook.site.plugins import may_change_pages
from guidebook.site.projects import site_markdown_of
from guidebook.site.revising import revise_editions
from guidebook.site.runs import Run, start_run
from guidebook.site.serving import Serving
from guidebook.site.theming import compile_templates
from guidebook.sources.lock import Lock, read_lock
from guidebook.workers import rare_collections, warming

log = logging.getLogger("mkdocs.plugins.guidebook")


@rare_collections()
def build_site(
    config: MkDocsConfig, project: Project, folder: SiteFolder, command: str, serving: Serving | None
) -> None:
    is_served = command == "serve"
    preview = None if is_served else detect_preview(os.environ, project)
    if is_served:
        project = replace(project, editions=project.editions or "current")
    elif preview:
        log.info(f"guidebook: this is a preview, which search engines leave out, because {preview.cause}")
        project = replace(project, site_url=preview.site_url)
    for name in (name for name, each in project.options.sources.items() if each.trusted):
        if override(name, "REPO") or override(name, "REF"):
            log.info(f'guidebook: the source "{name}" is not trusted here, as the environment overrides it')
    cname = (
        deployed_cname(Path.cwd(), config.remote_name, config.remote_branch)
        if command == "gh-deploy"
        else None
    )
    log.info("guidebook: reading and checking the sources")
    run = start_run(config, project, command)
    with warming(project.cache, partial(compile_templates, config, project.cache)):
        book = _assemble(config, run, serving.read_cache if serving else None)
    may_have_errors = bool(preview) and not project.options.preview.fail_on_errors
    # `--strict` would fail the build for anything louder.
    _log_findings(book, logging.INFO if may_have_errors and config.strict else logging.ERROR)
    if not is_served and not may_have_errors and any(each.severity == "error" for each in book.open_findings):
        raise Abort(f"guidebook: {totals(book.findings)}. `guidebook check --accept` accepts them all.")

    manifest, report = cache(partial(manifest_of, book)), None
    if preview:
        from guidebook.publish.report.page import report_of

        report = report_of(book, manifest(), preview)
    if serving:
        serving.watch(book)
        book = serving.with_renames(book, manifest())
    else:
        # After the report, whose baseline may be this very folder.
        folder.begin()
    for_review = is_served or bool(preview)
    host = "static" if is_served else project.options.host
    # The main process makes these while the workers draw.
    own = cache(lambda: own_files(book, manifest(), host))
    written, shared = _write_editions(book, run, composer(book, report, with_marks=for_review), folder, own)
    styles = stylesheet(for_review, brand_of(project.options))
    shared.update([styles, *[menus_script()] * (len(book.editions) > 1)])
    if cname and "CNAME" not in book.catalog.static:
        shared.setdefault("CNAME", cname)
    for warning in finish_site(book, folder, own(), written, shared, host, bool(preview)):
        log.warning(f"guidebook: {warning}")
    if not (serving and serving.is_running):
        project.cache.prune()
    log.info(f"guidebook: {book.extent}; {totals(book.findings)}")


@rare_collections()
def check_site(config: MkDocsConfig, project: Project, lock: Lock | None = None) -> Book:
    """`lock` stands in for the lock file."""
    book = _assemble(config, start_run(config, project, "build"), None, lock)
    project.cache.prune()
    return book


def _assemble(config: MkDocsConfig, run: Run, read_cache: ReadCache | None, lock: Lock | None = None) -> Book:
    revise = partial(revise_editions, run) if may_change_pages(config) else None
    return assemble(
        run.project, site_markdown_of(config), lock or read_lock(run.project.lock_file), read_cache, revise
    )


def _write_editions(
    book: Book,
    run: Run,
    compose: Callable[[Edition], ComposedEdition],
    folder: SiteFolder,
    meanwhile: Callable[[], object],
) -> tuple[list[str], dict[str, bytes]]:
    """The names of the files that are written, and the files that are still to be."""
    # The leading edition's files win over the others', and it takes longest.
    editions = sorted(book.editions, key=lambda edition: edition != leading_edition(book))
    written: list[str] = []
    shared: dict[str, bytes] = {}
    results = run.for_each(partial(_write_edition, run, compose, folder), editions, meanwhile)
    for number, (edition, (drawn, cache_key)) in enumerate(zip(editions, results, strict=True), 1):
        show_new(drawn.logs, run.logged)
        if drawn.failed:
            raise Abort(f"Aborted while building {edition}.")
        run.project.cache.mark_used(cache_key)
        written += drawn.own
        for name, content in drawn.shared.items():
            # Where editions disagree about a file, the later keeps its own in its own folder.
            if shared.setdefault(name, content) != content:
                shared.setdefault(book.catalog.editions[edition].root + name, content)
        if len(editions) > 2:
            log.info(f"guidebook: built {edition} ({number} of {len(editions)})")
    return written, shared


def _write_edition(
    run: Run, compose: Callable[[Edition], ComposedEdition], folder: SiteFolder, edition: Edition
) -> tuple[Drawn, str]:
    """The edition's own files come back empty, so that a worker need not send what it has written."""
    drawn, cache_key = draw_edition(run, compose(edition))
    last = {name: drawn.own.pop(name) for name in LAST_FILES if name in drawn.own}
    folder.write(drawn.own)
    return replace(drawn, own=dict.fromkeys(drawn.own, b""), shared=drawn.shared | last), cache_key


def _log_findings(book: Book, loudest: int) -> None:
    for finding in book.open_findings:
        # `--strict` counts warnings, and lets a link that could not be checked pass.
        is_mild = finding.code == "external-unknown"
        level = logging.ERROR if finding.severity == "error" else logging.INFO if is_mild else logging.WARNING
        log.log(min(level, loudest), as_line(finding))

"""What `mkdocs build`, `serve` and `gh-deploy` do: assemble the book, build it, and log the findings."""

import logging
import os
from collections.abc import Iterator
from functools import partial
from itertools import count

import click
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.build import Renderer, Target, build
from guidebook.catalog.model import Edition
from guidebook.checks.reporting import as_line, totals
from guidebook.config.environment import override
from guidebook.config.project import SinglePage
from guidebook.findings import Finding
from guidebook.publish.output import EditionFiles, SiteFolder
from guidebook.review.preview import detect_preview
from guidebook.site.logs import show_new
from guidebook.site.markdown_hooks import with_hooks
from guidebook.site.projects import project_of
from guidebook.site.render_edition import render_edition
from guidebook.site.runs import Run
from guidebook.site.serving.session import Serving
from guidebook.support.templating import templates_cached_in
from guidebook.support.workers import skip_next_collection

log = logging.getLogger("mkdocs.plugins.guidebook")


def build_site(config: MkDocsConfig, folder: SiteFolder, command: str, serving: Serving | None) -> None:
    project = project_of(config, with_drafts=bool(serving))
    project = project.with_task(show_progress=_show_progress)
    preview = None if serving else detect_preview(os.environ, project)
    if serving:
        project = project.with_task(editions=project.task.editions or "current")
    elif preview:
        log.info(f"guidebook: this is a preview, which search engines leave out, because {preview.cause}")
        project = replace(project, site_url=preview.site_url)
    for name, source in project.options.sources.items():
        if source.trusted and (override(name, "REPO") or override(name, "REF")):
            log.info(f'guidebook: the source "{name}" is not trusted here, as the environment overrides it')
    target = Target(folder, preview, serving.renames if serving else None)
    may_have_errors = bool(serving or (preview and not project.options.preview.fail_on_errors))
    report = partial(_report, may_have_errors, bool(preview and config.strict))

    log.info("guidebook: reading and checking the sources")
    run = Run(config, project, command)
    project = with_hooks(project, run, config)
    if serving and not serving.is_running and _may_start_early(config):
        # Ask for the page at an empty address, which matches no page. `assemble` then reads the sources but
        # renders nothing.
        pageless = project.with_task(page=SinglePage(address="", is_first=True))
        serving.follow(assemble(pageless, read_cache=serving.read_cache), project, run)
        log.info("guidebook: pages are built when they are opened, and the whole site in the background")
        return
    book = assemble(project, read_cache=serving.read_cache if serving else None)
    report(book.findings)
    if serving:
        serving.follow(book, project, run)
    show_edition = partial(_show_edition, run, book, count(1))
    renderer = Renderer(partial(render_edition, run), show_edition, has_plugins=run.has_plugins)
    with templates_cached_in(project.cache):
        late_findings = build(book, renderer, target)
    report(late_findings)
    if not (serving and serving.is_built):
        project.cache.prune()
    if serving:
        serving.show(book, late_findings)
    log.info(f"guidebook: {book.extent}; {totals([*book.findings, *late_findings])}")
    if not serving:
        skip_next_collection()


def _may_start_early(config: MkDocsConfig) -> bool:
    """Whether the server may start before the site is built.

    It may not under `--no-livereload`, because MkDocs then gives plugins no access to the server. It may not
    under `--strict` either, because a warning must then stop the command before it serves anything.
    """
    command = click.get_current_context(silent=True)
    return command is not None and command.params.get("livereload", True) and not config.strict


def _show_progress(text: str) -> None:
    log.info(f"guidebook: {text}")


def _show_edition(
    run: Run, book: Book, numbers: Iterator[int], edition: Edition, files: EditionFiles
) -> None:
    show_new(files.logs, run.logged)
    if files.failed:
        raise Abort(f"Aborted while building {edition}.")
    run.project.cache.mark_used(files.key)
    number, total = next(numbers), len(book.editions)
    # Some editions are rendered twice, so `number` can exceed `total`. Log no progress for those repeats.
    if total > 2 and number <= total:
        log.info(f"guidebook: built {edition} ({number} of {total})")


def _report(may_have_errors: bool, is_strict_preview: bool, findings: list[Finding]) -> None:
    """Log the findings that the baseline file does not accept.

    If any of them is an error and `may_have_errors` is false, abort the build.
    """
    # `--strict` fails a build that logs a warning. If this preview is allowed to have errors, log all
    # findings at the info level so that the build still passes.
    is_quiet = may_have_errors and is_strict_preview
    open_findings = [each for each in findings if not each.accepted]
    for each in open_findings:
        level = logging.INFO if each.code == "external-unknown" else logging.WARNING
        log.log(
            logging.INFO if is_quiet else logging.ERROR if each.severity == "error" else level, as_line(each)
        )
    if not may_have_errors and (errors := [each for each in open_findings if each.severity == "error"]):
        can_accept = all(each.is_acceptable for each in errors)
        advice = " `guidebook check --accept` accepts them all." if can_accept else ""
        raise Abort(f"guidebook: {totals(findings)}.{advice}")

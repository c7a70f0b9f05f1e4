"""One run over all editions: for `mkdocs build`, `serve` and `gh-deploy`, and for `guidebook check`."""

import logging
import os
from datetime import date
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from msgspec.structs import replace

from guidebook.book import Book, assemble, check
from guidebook.checks.reporting import as_line, totals
from guidebook.disk import folder_state
from guidebook.formats.reading import MARKDOWN_SUFFIXES
from guidebook.formats.recall import Recall
from guidebook.project import Project
from guidebook.publish.counterparts import Counterparts
from guidebook.publish.finishing import finish_site
from guidebook.publish.manifest import manifest_of
from guidebook.publish.output import SiteFolder
from guidebook.publish.plans import leading_edition
from guidebook.publish.preview import detect_preview
from guidebook.site.editions import Outcome, Recipe, build_edition
from guidebook.site.plugins import has_other_plugins
from guidebook.site.projects import fingerprint, given_settings, site_markdown_of
from guidebook.sources.lock import read_lock
from guidebook.workers import parallel_map, rare_collections

log = logging.getLogger("mkdocs.plugins.guidebook")


@rare_collections()
def build_site(
    config: MkDocsConfig, project: Project, folder: SiteFolder, command: str, recall: Recall | None
) -> Book:
    is_served = command == "serve"
    preview = None if is_served else detect_preview(os.environ, project)
    if is_served:
        project = replace(project, editions=project.editions or "current")
    elif preview:
        log.info(f"guidebook: this is a preview, which search engines leave out, because {preview.cause}")
        project = replace(project, site_url=preview.site_url)
    log.info("guidebook: reading and checking the sources")
    book = assemble(project, site_markdown_of(config), read_lock(project.lock_file), recall)
    # Other plugins can change what there is to find.
    if not has_other_plugins(config):
        _report(book, fails=not is_served)

    report = None
    if preview:
        from guidebook.publish.report import report_html

        report = report_html(book, manifest_of(book), preview)
    if not is_served:
        # After the report, whose baseline may be this very folder.
        folder.begin()
    book, outcomes = _build_editions(config, book, command, report, folder)
    if has_other_plugins(config):
        _report(book, fails=not is_served)

    written = [name for outcome in outcomes for name in outcome.written]
    host = "static" if is_served else project.options.host
    for warning in finish_site(
        book, folder, manifest_of(book), written, _shared_files(book, outcomes), host, bool(preview)
    ):
        log.warning(f"guidebook: {warning}")
    project.cache.prune(outcome.cache_key for outcome in outcomes)
    log.info(f"guidebook: {book.extent}; {totals(book.findings)}")
    return book


@rare_collections()
def check_site(config: MkDocsConfig, project: Project) -> Book:
    book = assemble(project, site_markdown_of(config), read_lock(project.lock_file))
    if has_other_plugins(config):
        book = _build_editions(config, book, "build", None, None)[0]
    project.cache.prune()
    return book


def _build_editions(
    config: MkDocsConfig, book: Book, command: str, report: str | None, folder: SiteFolder | None
) -> tuple[Book, list[Outcome]]:
    project = book.project
    recipe = Recipe(
        fingerprint=None
        if has_other_plugins(config)
        else _site_fingerprint(config, project, report is not None),
        has_templates=bool(config.theme.custom_dir or config.extra_templates),
        overrides={
            **given_settings(config)[-1],
            "site_url": project.site_url or None,
            "use_directory_urls": project.directory_urls,
            "docs_dir": str(project.docs_dir),
        },
        command=command,
        is_instant="navigation.instant" in (config.theme.get("features") or ()),
        report=report,
        folder=folder,
        main_process=os.getpid(),
    )
    build = partial(build_edition, book, Counterparts(book), recipe)
    # The leading edition's files win over the others', and it takes longest.
    editions = sorted(book.editions, key=lambda edition: edition != leading_edition(book))
    outcomes, said = [], set()
    for outcome in map(build, editions) if command == "serve" else parallel_map(build, editions):
        for record in (record for record in outcome.logs if record not in said):
            said.add(record)
            logging.getLogger(record[0]).log(record[1], record[2])
        if outcome.failed:
            raise Abort(f"Aborted while building {outcome.edition}.")
        outcomes.append(outcome)
        if len(editions) > 2:
            log.info(f"guidebook: built {outcome.edition} ({len(outcomes)} of {len(editions)})")
    return _checked_again(book, outcomes), outcomes


def _checked_again(book: Book, outcomes: list[Outcome]) -> Book:
    """With the pages as other plugins left them, and the files that they added."""
    generated = {
        path: address for outcome in reversed(outcomes) for path, address in outcome.generated.items()
    }
    if not generated and not any(outcome.revised for outcome in outcomes):
        return book
    for outcome in reversed(outcomes):
        for name, article in outcome.revised.items():
            if text := book.catalog.editions[outcome.edition].pages[name].text:
                book.articles.replace(text, article)
    checked = check(book.project, book.lock, book.pins, book.catalog, book.editions, book.articles, generated)
    # The pages were written with the names that their images had then.
    return replace(checked, media=replace(checked.media, contents=book.media.contents))


def _shared_files(book: Book, outcomes: list[Outcome]) -> dict[str, bytes]:
    """Each file once. Where editions disagree about one, the later keeps its own in its own folder."""
    files: dict[str, bytes] = {}
    for outcome in outcomes:
        for name, content in outcome.files.items():
            if files.setdefault(name, content) != content:
                files.setdefault(book.catalog.editions[outcome.edition].root + name, content)
    return files


def _site_fingerprint(config: MkDocsConfig, project: Project, is_preview: bool) -> str:
    settings = {
        key: value
        for key, value in config.items()
        if key not in ("site_dir", "plugins", "theme", "strict", "watch", "dev_addr")
    }
    plugins = {name: plugin.config for name, plugin in config.plugins.items() if name != "guidebook"}
    templates = config.theme.custom_dir and (folder_state(Path(config.theme.custom_dir)), str(date.today()))
    static_files = folder_state(project.docs_dir, MARKDOWN_SUFFIXES)
    theme = dict(config.theme), config.theme.dirs, config.theme.static_templates
    return fingerprint(
        [
            settings,
            plugins,
            theme,
            templates,
            static_files,
            project.site_url,
            project.options.diagrams.fallback,
            is_preview,
        ]
    )


def _report(book: Book, *, fails: bool) -> None:
    new = [finding for finding in book.findings if not finding.accepted]
    for finding in new:
        # `--strict` counts warnings, and lets a link that could not be checked pass.
        is_mild = finding.code == "external-unknown"
        log.log(
            logging.ERROR if finding.severity == "error" else logging.INFO if is_mild else logging.WARNING,
            as_line(finding),
        )
    if fails and any(finding.severity == "error" for finding in new):
        raise Abort(f"guidebook: {totals(book.findings)}. `guidebook check --accept` accepts them all.")

"""`guidebook check`."""

import os
from collections.abc import Callable
from itertools import filterfalse
from pathlib import Path

import click
import pathspec
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.checks import reporting
from guidebook.checks.severity import severity_of
from guidebook.cli.since import with_only_new_findings
from guidebook.cli.sites import config_file_option, writing_site
from guidebook.config import environment
from guidebook.config.options import is_pattern
from guidebook.errors import GuidebookError
from guidebook.extension import default_severities
from guidebook.findings import Finding
from guidebook.site.opening import open_project
from guidebook.sources.folder import FolderTree
from guidebook.stored.baseline import baseline_content, read_baseline
from guidebook.support.disk import write_if_changed
from guidebook.support.text import did_you_mean

# GitHub drops a step's summary whole if it is over 1 MiB.
_SUMMARY_BYTES = 1_000_000


@click.command()
@config_file_option
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="How to print findings.",
)
@click.option("--all", "with_accepted", is_flag=True, help="Include accepted findings.")
@click.option("--external", is_flag=True, help="Check links to other sites too.")
@click.option("--accept", is_flag=True, help="Accept all findings, in guidebook.baseline.")
@click.option("--since", metavar="REF", help="Only what the working tree has, and this commit has not.")
@click.option("--path", "paths", metavar="PATTERN", multiple=True, help="Only in these files or folders.")
@click.option("--code", "codes", metavar="CODE", multiple=True, help="Only findings of this code.")
def check(
    config_file: str | None,
    style: str,
    with_accepted: bool,
    external: bool,
    accept: bool,
    since: str | None,
    paths: tuple[str, ...],
    codes: tuple[str, ...],
) -> None:
    """Run the build's checks, leaving no site behind."""
    is_chosen = _chooser(paths, codes)
    with open_project(config_file) as project:
        book = assemble(project.with_external_check(True) if external else project)
        project.cache.prune()
        if since:
            book = with_only_new_findings(book, since)
    book = replace(book, findings=[each for each in book.findings if is_chosen(each.origin.path, each.code)])
    if (paths or codes) and accept and not book.findings:
        click.echo("No finding has such a path and code.", err=True)
    findings = book.findings
    if accept:
        with writing_site(config_file):
            findings = _accept(book, (lambda path, code: False) if since else is_chosen)
    shown = [finding for finding in findings if with_accepted or not finding.accepted]
    coverage = _coverage(book)
    if style == "json":
        click.echo(reporting.as_json(shown, coverage=coverage))
    else:
        lines = [
            _annotation(book, finding) if style == "github" else reporting.as_line(finding)
            for finding in shown
        ]
        summary = [
            reporting.totals(findings),
            *(_coverage_line(language, **counts) for language, counts in coverage.items()),
        ]
        click.echo("\n".join(lines + summary))
        if style == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
            with Path(path).open("a", encoding="utf-8") as file:
                heading = "\n\n".join(["## Guidebook", *summary, ""])
                room = _SUMMARY_BYTES - file.tell() - len(heading.encode())
                file.write(heading + reporting.as_markdown(shown, room))
    if any(finding.severity == "error" and not finding.accepted for finding in findings):
        raise SystemExit(1)


def _chooser(paths: tuple[str, ...], codes: tuple[str, ...]) -> Callable[[str, str], bool]:
    for code in set(codes) - default_severities().keys():
        raise GuidebookError(f'--code: there is no code "{code}"{did_you_mean(code, default_severities())}')
    for path in filterfalse(is_pattern, paths):
        raise GuidebookError(f'--path: "{path}" is no gitignore pattern')
    files = pathspec.GitIgnoreSpec.from_lines(each.removeprefix("./") for each in paths)
    return lambda path, code: (not paths or files.match_file(path)) and (not codes or code in codes)


def _accept(book: Book, was_checked: Callable[[str, str], bool]) -> list[Finding]:
    """Write the findings to the baseline, keeping its lines for whatever this run did not check."""
    project = book.project
    is_partial = len(book.editions) < len(book.catalog.editions) or bool(environment.overrides())
    unread = {
        (each.origin.source, each.origin.path) for each in book.findings if each.code == "page-unreadable"
    }
    unchecked = [
        line
        for line in read_baseline(project.baseline_file)
        if is_partial
        or not was_checked(line.path, line.code)
        or (line.source, line.path) in unread
        or (line.code in default_severities() and severity_of(project, line.code) == "ignore")
        or (line.code.startswith("external-") and not project.options.external.enabled)
    ]
    write_if_changed(project.baseline_file, baseline_content(project.baseline_file, book.findings, unchecked))
    return [replace(finding, accepted=finding.code != "lock-outdated") for finding in book.findings]


def _coverage(book: Book) -> dict[str, dict[str, int]]:
    coverage = {}
    for language in book.catalog.languages[1:]:
        if pages := [page for page in book.links if page.original and page.edition.language == language]:
            translated = [page for page in pages if not book.translations.is_untranslated(page)]
            stale = sum(bool(book.translations.behind(page)) for page in translated)
            coverage[language] = {"pages": len(pages), "translated": len(translated), "stale": stale}
    return coverage


def _coverage_line(language: str, pages: int, translated: int, stale: int) -> str:
    share = 100 * translated // pages
    return f"{language}: {translated:,} of {pages:,} pages translated ({share}%), {stale:,} stale"


def _annotation(book: Book, finding: Finding) -> str:
    """Format a finding as a GitHub annotation, with its path relative to the checkout's root."""
    origin = finding.origin
    trees = (source.tree for sources in book.catalog.sources.values() for source in sources)
    roots = [tree.root for tree in trees if tree.source == origin.source and isinstance(tree, FolderTree)]
    checkout = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    files = (
        root / origin.path for root in ([*roots, book.project.config_file.parent.resolve()] if roots else [])
    )
    file = next(
        (
            each.relative_to(checkout).as_posix()
            for each in files
            if each.is_relative_to(checkout) and each.exists()
        ),
        origin.path,
    )
    return reporting.as_annotation(finding, file)

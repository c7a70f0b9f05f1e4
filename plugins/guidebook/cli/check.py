"""`guidebook check`."""

import os
from pathlib import Path
from typing import Any

import click

from guidebook.authoring import contribution_text
from guidebook.authoring.contribution import contribution_of
from guidebook.authoring.website import configured_site
from guidebook.book import Book
from guidebook.checks import reporting
from guidebook.cli.checkouts import inside_website, site_option, source_option
from guidebook.cli.sites import config_file_option, format_option, warn, writing_site
from guidebook.config.config_file import existing_config
from guidebook.editing.checking import Scope, accept_findings, check_site, translation_coverage
from guidebook.errors import GuidebookError
from guidebook.findings import SITE, Finding
from guidebook.site.opening import open_project
from guidebook.sources.folder import FolderTree
from guidebook.support.text import counted

# GitHub discards a step's entire summary if it is larger than 1 MiB.
_SUMMARY_BYTES = 1_000_000


@click.command()
@config_file_option
@site_option
@source_option
@format_option("text", "json", "github")
@click.option("--all", "with_accepted", is_flag=True, help="Include accepted findings.")
@click.option("--external", is_flag=True, help="Check links to other sites too.")
@click.option("--accept", is_flag=True, help="Accept all findings, in guidebook.baseline.")
@click.option("--since", metavar="REF", help="Only what the working tree has, and this commit has not.")
@click.option("--path", "paths", metavar="PATTERN", multiple=True, help="Only in these files or folders.")
@click.option("--code", "codes", metavar="CODE", multiple=True, help="Only findings of this code.")
def check(
    config_file: str | None,
    site: str | None,
    source: str | None,
    style: str,
    with_accepted: bool,
    accept: bool,
    **given: Any,
) -> None:
    """Run the build's checks, leaving no site behind.

    With a website, report what the changes of this checkout bring to it.
    """
    scope = Scope(**given)
    if site and config_file:
        raise click.UsageError("Give --site or --config-file, not both.")
    if site is None and not config_file:
        site = configured_site(Path.cwd(), unless_it_is_one=True)
    if site and accept:
        raise click.UsageError("--accept writes to the website. Run it there, with -f mkdocs.yml.")
    if site:
        _check_checkout(site, source, scope, style, with_accepted)
        return
    if source:
        raise click.UsageError("--source needs --site.")
    if not config_file and not existing_config(Path()):
        raise GuidebookError(
            "there is no mkdocs.yml here; in a code repository, name its website with --site or "
            "`git config guidebook.site`"
        )
    with open_project(config_file) as project:
        book, warnings = check_site(project, scope, open_project)
    warn(warnings)
    if accept:
        if (scope.paths or scope.codes) and not book.findings:
            warn(["No finding has such a path and code."])
        with writing_site(config_file):
            book = accept_findings(book, scope)
    _print(book, book.findings if with_accepted else book.open_findings, style)
    if any(finding.severity == "error" for finding in book.open_findings):
        raise SystemExit(1)


def _check_checkout(site: str, source: str | None, scope: Scope, style: str, with_accepted: bool) -> None:
    here = Path.cwd().resolve()
    with inside_website(here, site, source) as (config_file, match), open_project(config_file) as project:
        found = contribution_of(project, match, scope, open_project)
    warn(found.warnings)
    shown = [each for each in found.findings if with_accepted or not each.accepted]
    if style == "json":
        click.echo(contribution_text.as_json(found, shown, here))
    elif style == "text":
        click.echo("\n".join(contribution_text.as_lines(found, shown, here)))
    else:
        workspace = Path(os.environ.get("GITHUB_WORKSPACE", match.checkout.root)).resolve()
        click.echo("\n".join(contribution_text.as_annotations(found, shown, workspace)))
        _write_summary(contribution_text.as_markdown(found, workspace), shown)
    if any(each.severity == "error" and not each.accepted for each in found.findings):
        raise SystemExit(1)


def _print(book: Book, shown: list[Finding], style: str) -> None:
    coverage = translation_coverage(book)
    if style == "json":
        click.echo(reporting.as_json(shown, coverage=coverage))
        return
    summary = [reporting.totals(book.findings)]
    summary += (_coverage_line(language, **counts) for language, counts in coverage.items())
    if style == "text":
        click.echo(
            "\n".join(
                [
                    *reporting.as_grouped_lines(reporting.with_releases(shown, book.catalog)),
                    *summary,
                    *_next_steps(book, shown),
                ]
            )
        )
        return
    click.echo("\n".join([*(_annotation(book, each) for each in shown), *summary]))
    _write_summary(summary, shown)


def _write_summary(summary: list[str], shown: list[Finding]) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as file:
            heading = "\n\n".join(["## Guidebook", *summary, ""])
            room = _SUMMARY_BYTES - file.tell() - len(heading.encode())
            file.write(heading + reporting.as_markdown(shown, room))


def _next_steps(book: Book, shown: list[Finding]) -> list[str]:
    """Return the "What to do next" lines, which suggest commands for these findings."""
    steps = {}
    if mendable := sum(each.mend.is_applicable for each in shown if each.mend):
        steps["guidebook fix"] = f"Mend {counted(mendable, 'finding')} with one sure answer"
    if any(each.origin.source != SITE for each in shown):
        steps["guidebook edit FILE"] = "Change an upstream guide, and keep the change as a correction"
    if any(each.code == "translation-stale" for each in shown):
        steps["guidebook translations PAGE"] = "Show what a translation lacks"
    if any(each.is_acceptable for each in book.open_findings):
        steps["guidebook check --accept"] = "Accept what is left, or only a --path or --code"
    if not steps:
        return []
    width = max(map(len, steps))
    return ["", "What to do next:", *(f"  {command:{width}}  {effect}" for command, effect in steps.items())]


def _coverage_line(language: str, pages: int, translated: int, stale: int) -> str:
    share = 100 * translated // pages
    return f"{language}: {translated:,} of {pages:,} pages translated ({share}%), {stale:,} stale"


def _annotation(book: Book, finding: Finding) -> str:
    """Format a finding as a GitHub annotation, with its path relative to the checkout's root."""
    origin = finding.origin
    trees = (source.tree for source in book.catalog.all_sources)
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

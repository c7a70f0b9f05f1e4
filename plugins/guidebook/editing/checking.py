"""Check a site, and accept its findings."""

from collections.abc import Callable
from itertools import filterfalse

import pathspec
from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book, assemble
from guidebook.checks.baseline import unused_lines
from guidebook.checks.severity import severity_of
from guidebook.config import environment
from guidebook.config.options import is_pattern
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.extension import default_severities
from guidebook.findings import Accepted, Finding
from guidebook.review.earlier import OpenProject, with_only_new_findings
from guidebook.stored.baseline import baseline_content
from guidebook.support.disk import write_if_changed
from guidebook.support.text import did_you_mean

# The codes of findings that only a build can produce, because they concern the files that it writes.
_FOUND_BY_BUILDING = frozenset({"host-limit", "static-withheld", "redirect-unusable"})


class Scope(Struct, frozen=True, kw_only=True):
    """The command-line options that select which findings a check reports."""

    external: bool = False
    since: str | None = None
    paths: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()


def check_site(project: Project, scope: Scope, open_project: OpenProject) -> tuple[Book, list[str]]:
    """Return the book with the findings of this scope only, and any warnings."""
    is_chosen, warnings = chooser(scope), list[str]()
    book = assemble(project.with_external_check(True) if scope.external else project)
    project.cache.prune()
    if scope.since:
        book, warnings = with_only_new_findings(book, scope.since, open_project)
    findings = [each for each in book.findings if is_chosen(each.origin.path, each.code)]
    return replace(book, findings=findings), warnings


def accept_findings(book: Book, scope: Scope) -> Book:
    """Write the findings to the baseline. Keep the existing entries that this run did not check."""
    project, was_checked = book.project, chooser(scope)
    is_partial = len(book.editions) < len(book.catalog.editions) or scope.since or environment.overrides()
    lines = book.baseline
    skipped = _skipped_lines(book, lines)
    unchecked = [
        line for line in lines if is_partial or not was_checked(line.path, line.code) or line in skipped
    ]
    write_if_changed(project.baseline_file, baseline_content(project.baseline_file, book.findings, unchecked))
    findings = [replace(finding, accepted=finding.is_acceptable) for finding in book.findings]
    return replace(book, findings=findings)


def fixed_lines(book: Book) -> set[Accepted]:
    """Return the baseline entries whose findings were checked for and no longer occur.

    `book` must contain all editions.
    """
    lines = book.baseline
    unused = set(unused_lines(book.findings, lines, book.catalog, book.redirects.moves.renames))
    return {line for line in unused - _skipped_lines(book, lines) if line.code not in _FOUND_BY_BUILDING}


def _skipped_lines(book: Book, lines: list[Accepted]) -> set[Accepted]:
    """Return the baseline entries that were not checked.

    Their page is unreadable, their source is missing from a version, or their check is off or not installed.
    """
    project = book.project
    unread = {
        (each.origin.source, each.origin.path) for each in book.findings if each.code == "page-unreadable"
    }
    missing = {each.subject.partition(" ")[0] for each in book.findings if _is_missing(each)}
    return {
        line
        for line in lines
        if (line.source, line.path) in unread
        or line.source in missing
        or line.code not in default_severities()
        or severity_of(project, line.code) == "ignore"
        or (line.code.startswith("external-") and not project.options.external.enabled)
    }


def _is_missing(finding: Finding) -> bool:
    return finding.code == "source-missing" and not finding.accepted


def translation_coverage(book: Book) -> dict[str, dict[str, int]]:
    coverage = {}
    for language in book.catalog.languages[1:]:
        if pages := [page for page in book.links if page.original and page.edition.language == language]:
            translated = [page for page in pages if not book.translations.is_untranslated(page)]
            stale = sum(bool(book.translations.behind(page)) for page in translated)
            coverage[language] = {"pages": len(pages), "translated": len(translated), "stale": stale}
    return coverage


def chooser(scope: Scope) -> Callable[[str, str], bool]:
    """Return a test for whether a finding's path and code are in the scope."""
    paths, codes = scope.paths, scope.codes
    for code in set(codes) - default_severities().keys():
        raise GuidebookError(f'--code: there is no code "{code}"{did_you_mean(code, default_severities())}')
    for path in filterfalse(is_pattern, paths):
        raise GuidebookError(f'--path: "{path}" is no gitignore pattern')
    files = pathspec.GitIgnoreSpec.from_lines(each.removeprefix("./") for each in paths)
    return lambda path, code: (not paths or files.match_file(path)) and (not codes or code in codes)

"""Work out how a checkout's changes affect the website: new findings, pages and outdated translations."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from guidebook.authoring.changed_files import (
    Included,
    Unpublished,
    changed_since,
    ignored_guides,
    included_files,
    missing_in_clones,
    unpublished_guides,
)
from guidebook.authoring.first_page import file_on_disk
from guidebook.authoring.page_changes import PageChange, deleted_pages, overruled_chapters, page_changes
from guidebook.authoring.recognition import Match, Role, is_from_checkout
from guidebook.book import Book, assemble, with_findings
from guidebook.checks.baseline import not_in
from guidebook.checks.names.check import unknown_names
from guidebook.checks.names.mentions import CODE_NAME
from guidebook.checks.severity import with_severities
from guidebook.config.project import Project
from guidebook.editing.checking import Scope, chooser
from guidebook.errors import GuidebookError
from guidebook.findings import SITE, Finding, Origin
from guidebook.publish.recording import updated_lock
from guidebook.review.earlier import OpenProject, earlier_book
from guidebook.sources.code_files import code_patterns
from guidebook.sources.tree import join


class Lagging(Struct, frozen=True):
    """A translation that the checkout's changes make outdated, with the titles of the affected sections."""

    origin: Origin
    language: str
    address: str
    sections: list[str]


class Contribution(Struct, frozen=True, kw_only=True):
    match: Match
    # The commit that the checkout is compared with.
    base: str
    findings: list[Finding]
    pages: list[PageChange]
    included: list[Included]
    unpublished: list[Unpublished]
    translations: list[Lagging]
    # Maps each source's name to the folders on disk in which to look for its files.
    roots: dict[str, list[Path]]
    warnings: list[str]


def contribution_of(project: Project, match: Match, scope: Scope, open_project: OpenProject) -> Contribution:
    """Return how the checkout's changes affect the website.

    The site is assembled twice, from the checkout's working tree and from its merge base, and the two results
    are compared.
    """
    is_chosen, warnings = chooser(scope), list[str]()
    base = _base_commit(match, scope)
    _refuse_partial_checkout(match)
    absent = (each for each in match.roles if each.presence == "absent" and not each.is_read)
    deleted = [each for each in absent if match.checkout.had(base, each.path)]
    warnings += (each.warning for each in match.roles if not each.is_read and each not in deleted)
    now = assemble(project.with_external_check(False).with_task(editions=match.editions))
    published = {each.address for each in now.lock.addresses}
    project = project.with_task(editions=project.task.editions or _versions_of(now, match))
    project = project.with_external_check(True) if scope.external else project
    with ExitStack() as stack:
        try:
            commits = {match.checkout: base}
            before = stack.enter_context(earlier_book(replace(now, project=project), commits, open_project))
        except GuidebookError as error:
            before = None
            warnings.append(f"The guides cannot be read at {base[:12]}, so all of them count as new: {error}")
        # Assemble the site again, with a lock that records the pages at the merge base. The website's real
        # lock may be older, so changes that other people have merged since would be blamed on this checkout.
        now = assemble(project, replace(updated_lock(before), pins=now.lock.pins) if before else None)
        now = _with_removed_names(now, before) if before else now
        pages = [*page_changes(before, now, match), *deleted_pages(now, deleted)]
    project.cache.prune()
    findings = _new_findings(before, now, match)
    if match.pinned:
        findings = _with_unpublished_losses(findings, published)
    if _lacks_code(project, match):
        findings = [each for each in findings if each.code != CODE_NAME]
        warnings.append(f"This sparse checkout lacks some of the code, so {CODE_NAME} is not checked.")
    findings += with_severities([_deleted_folder(each, project) for each in deleted], project)
    changed = changed_since(base, match)
    included, missing = included_files(now, changed), list(missing_in_clones(now, match, changed))
    warnings += overruled_chapters(now, changed)
    dead = {each.origin for each in missing}
    pages = [each for each in pages if each.kind != "added" or each.spot.origin not in dead]
    return Contribution(
        match=match,
        base=base,
        findings=[each for each in findings if is_chosen(each.origin.path, each.code)],
        pages=sorted(pages, key=lambda each: each.spot.origin),
        included=list(included.values()),
        unpublished=[
            *unpublished_guides(now, match, changed - included.keys()),
            *missing,
            *ignored_guides(now, match),
        ],
        translations=list(_lagging(before, now)) if before else [],
        roots=_roots(now) | {each.source: [each.folder] for each in deleted},
        warnings=warnings,
    )


def _base_commit(match: Match, scope: Scope) -> str:
    """Return the commit that the checkout is compared with."""
    base = match.checkout.commit_of(scope.since) if scope.since else match.base
    if not base:
        lacks = f'the commit "{scope.since}"' if scope.since else f"a commit in common with {match.branch}"
        raise GuidebookError(
            f"this checkout lacks {lacks}; fetch its history, as `git fetch --unshallow` or `fetch-depth: 0` "
            "does, or name the commit to compare with by --since"
        )
    return base


def _refuse_partial_checkout(match: Match) -> None:
    if partial := [each.path or "." for each in match.roles if each.presence == "partial"]:
        raise GuidebookError(
            "this sparse checkout lacks some guides, which would count as removed; "
            f"run `git sparse-checkout {'disable' if '.' in partial else shlex.join(['add', *partial])}`"
        )


def _lacks_code(project: Project, match: Match) -> bool:
    written = {project.options.sources[role.source].code for role in match.roles} - {()}
    return any(any(map(code_patterns(each).matches, match.checkout.left_out())) for each in written)


def _new_findings(before: Book | None, now: Book, match: Match) -> list[Finding]:
    """Return the findings that `now` has and `before` does not.

    If `before` is None, return every finding in the sources that are read from the checkout.
    """
    if before:
        new = not_in(before.findings, now.findings, now.catalog)
        findings = [_for_author(each, before, match) for each in new]
    else:
        own = {role.source for role in match.roles}
        findings = [each for each in now.findings if each.origin.source in own]
    # An unreadable guide is also reported as withheld. Drop that second finding,
    # since repairing the guide resolves both.
    unread = {each.fault[:2] for each in findings if each.code == "page-unreadable"}
    return [each for each in findings if each.code != "page-withheld" or each.fault[:2] not in unread]


def _with_unpublished_losses(findings: list[Finding], published: set[str]) -> list[Finding]:
    """Make `url-lost` a warning for each address that the website has not published yet."""

    def milder(finding: Finding) -> Finding:
        message = f"{finding.subject} is not published yet, but may be before this change is merged"
        return replace(finding, message=message, severity="warning")

    return [
        milder(each) if each.code == "url-lost" and each.subject not in published else each
        for each in findings
    ]


def _with_removed_names(now: Book, before: Book) -> Book:
    """Check the code names in the guides again, this time also against the code in `before`.

    Only the earlier code shows that a missing name once belonged to the project and was removed.
    """
    names = list(unknown_names(now.project, now.catalog, now.guide_pages, now.articles, before.catalog))
    others = [each for each in now.sightings if each.code != CODE_NAME]
    return with_findings(now, [*others, *names]) if names else now


def _versions_of(book: Book, match: Match) -> str:
    """Return the versions that are read from the checkout, as a value for GUIDEBOOK_EDITIONS.

    There are several if the source is unversioned, or if the checkout also contains releases.
    """
    versions = book.catalog.sources.items()
    names = [name for name, sources in versions if any(is_from_checkout(each, match) for each in sources)]
    # GUIDEBOOK_EDITIONS splits names at spaces, so match a space with the wildcard `?`.
    return ",".join(name.replace(" ", "?") for name in names) or match.editions


def _deleted_folder(role: Role, project: Project) -> Finding:
    message = f'this folder is gone, and the website cannot update its source "{role.source}" without it'
    hint = "; keep a guide in it, or ask the website's maintainers to change or remove that source"
    origin = Origin(role.source, join(project.options.sources[role.source].path))
    return Finding("source-missing", message, origin, hint, subject=role.path)


def _for_author(finding: Finding, before: Book, match: Match) -> Finding:
    """Adapt a finding for the checkout's author, who cannot edit the website.

    A finding about an address that no longer exists is moved to the guide that was published at that address.
    Any other finding in a file outside the checkout gets a hint that the file is not in the checkout.
    """
    is_lost = finding.code in ("url-lost", "page-withheld") and finding.origin.source == SITE
    page = before.catalog.page_at(finding.subject) if is_lost else None
    if not page or page.kind != "guide":
        is_own = any(role.source == finding.origin.source for role in match.roles)
        advice = " (this file is not in your checkout: keep what it needs, or ask the website's maintainers)"
        return finding if is_own else replace(finding, hint=finding.hint + advice)
    guides = (each for each in (page.guide, page.original) if each and is_from_checkout(each.source, match))
    if not (guide := next(guides, None)):
        return finding
    hint = (
        f'; add "{finding.subject}" under `aliases` in the guide that takes its place, '
        f'or ask the website\'s maintainers to add "{page.id}: null" under `redirects:`'
    )
    return replace(finding, origin=guide.origin(), hint=hint)


def _lagging(before: Book, now: Book) -> Iterator[Lagging]:
    known = {
        (page.edition, page.guide.origin()): {each.wording for each in verdict.behind}
        for page, verdict in before.translations.verdicts.items()
    }
    for page, verdict in now.translations.verdicts.items():
        earlier = known.get((page.edition, page.guide.origin()), set())
        if titles := [each.title for each in verdict.behind if each.wording not in earlier]:
            address = f"{now.project.base_path}/{page.address}"
            yield Lagging(page.guide.origin(), page.guide.language, address, list(dict.fromkeys(titles)))


def _roots(book: Book) -> dict[str, list[Path]]:
    roots = {each.name: [root] for each in book.catalog.all_sources if (root := file_on_disk(each, ""))}
    return roots | {SITE: [book.project.docs_dir, book.project.config_file.parent]}

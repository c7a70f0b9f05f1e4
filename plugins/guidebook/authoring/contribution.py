"""What the changes of a checkout bring to the website: findings, pages, and translations that fall behind."""

import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from guidebook.authoring.first_page import file_on_disk
from guidebook.authoring.recognition import Match, Role
from guidebook.book import Book, assemble, with_findings
from guidebook.catalog.model import Edition, GuidePage
from guidebook.checks.baseline import not_in
from guidebook.checks.names.check import unknown_names
from guidebook.checks.names.mentions import CODE_NAME
from guidebook.checks.severity import with_severities
from guidebook.config.project import Project
from guidebook.editing.checking import Scope, chooser
from guidebook.errors import GuidebookError
from guidebook.findings import SITE, Finding, Origin
from guidebook.links.pairing import pair_pages
from guidebook.publish.recording import updated_lock
from guidebook.reading.model import SourceVersion
from guidebook.review.earlier import OpenProject, earlier_book
from guidebook.review.explanation import fate_of
from guidebook.sources.tree import is_below, join
from guidebook.support.file_names import is_markdown
from guidebook.support.similarity import PageIdentity
from guidebook.support.values import grouped


class Spot(Struct, frozen=True):
    """Where a guide is: in its source, and on the website."""

    origin: Origin
    address: str
    # The id of its chapter, or None if the navigation does not list it, and the labels down to that chapter.
    chapter: str | None
    trail: tuple[str, ...]
    # The ids down to that chapter, which can move as a whole.
    lineage: tuple[str, ...]


class PageChange(Struct, frozen=True):
    kind: Literal["added", "moved", "removed"]
    # For a removed guide, where it was.
    spot: Spot
    former: Spot | None = None


class Unpublished(Struct, frozen=True):
    """A changed guide that the website does not show."""

    origin: Origin
    file: Path
    reason: str


class Included(Struct, frozen=True):
    """A changed file whose text other pages show."""

    origin: Origin
    addresses: list[str]


class Lagging(Struct, frozen=True):
    """A translation that falls behind."""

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
    # The folders on disk in which each source's files are looked for.
    roots: dict[str, list[Path]]
    warnings: list[str]


def contribution_of(project: Project, match: Match, scope: Scope, open_project: OpenProject) -> Contribution:
    """Compare the site that has the checkout as it is with the one that has it at its merge base."""
    is_chosen, warnings = chooser(scope), []
    base = match.checkout.commit_of(scope.since) if scope.since else match.base
    if not base:
        lacks = f'the commit "{scope.since}"' if scope.since else f"a commit in common with {match.branch}"
        raise GuidebookError(
            f"this checkout lacks {lacks}; fetch its history, as `git fetch --unshallow` or `fetch-depth: 0` "
            "does, or name the commit to compare with by --since"
        )
    if partial := [each.path or "." for each in match.roles if each.presence == "partial"]:
        raise GuidebookError(
            "this sparse checkout lacks some guides, which would count as removed; "
            f"run `git sparse-checkout {'disable' if '.' in partial else shlex.join(['add', *partial])}`"
        )
    absent = (each for each in match.roles if each.presence == "absent" and not each.is_read)
    deleted = [each for each in absent if match.checkout.had(base, each.path)]
    now = assemble(project.with_external_check(False).with_task(editions=match.editions))
    project = project.with_task(editions=project.task.editions or _versions_of(now, match))
    project = project.with_external_check(True) if scope.external else project
    with ExitStack() as stack:
        try:
            commits = {match.checkout: base}
            before = stack.enter_context(earlier_book(replace(now, project=project), commits, open_project))
        except GuidebookError as error:
            before = None
            warnings.append(f"The guides cannot be read at {base[:12]}, so all of them count as new: {error}")
        # Record the earlier site first, so that what others merged since its pins is not blamed on this.
        now = assemble(project, replace(updated_lock(before), pins=now.lock.pins) if before else None)
        now = _with_removed_names(now, before) if before else now
        pages = [*_page_changes(before, now, match), *_deleted_pages(now, deleted)]
    project.cache.prune()
    own = {role.source for role in match.roles}
    findings = (
        [_for_author(each, before, match) for each in not_in(before.findings, now.findings, now.catalog)]
        if before
        else [each for each in now.findings if each.origin.source in own]
    )
    # A guide that cannot be read is withheld too, but its author has only to mend it.
    unread = {each.fault[:2] for each in findings if each.code == "page-unreadable"}
    findings = [each for each in findings if each.code != "page-withheld" or each.fault[:2] not in unread]
    findings += with_severities([_deleted_folder(each, project) for each in deleted], project)
    changed = set(match.checkout.changes(base))
    included, dead_links = _included(now, changed), list(_dead_symlinks(now, match, changed))
    pages = [
        each
        for each in pages
        if each.kind != "added" or each.spot.origin not in {x.origin for x in dead_links}
    ]
    return Contribution(
        match=match,
        base=base,
        findings=[each for each in findings if is_chosen(each.origin.path, each.code)],
        pages=sorted(pages, key=lambda each: each.spot.origin),
        included=list(included.values()),
        unpublished=[*_unpublished(now, match, changed - included.keys()), *dead_links],
        translations=list(_lagging(before, now)) if before else [],
        roots=_roots(now) | {each.source: [each.folder] for each in deleted},
        warnings=warnings,
    )


def _with_removed_names(now: Book, before: Book) -> Book:
    """Check the names again. Only the earlier code shows that a name which is gone was the project's."""
    names = list(unknown_names(now.project, now.catalog, now.guide_pages, now.articles, before.catalog))
    others = [each for each in now.sightings if each.code != CODE_NAME]
    return with_findings(now, [*others, *names]) if names else now


def _is_from_checkout(source: SourceVersion, match: Match) -> bool:
    """Whether a source is read from the checkout, or from the copy of its earlier commit."""
    return any(role.source == source.name for role in match.roles) and bool(file_on_disk(source, ""))


def _versions_of(book: Book, match: Match) -> str:
    """Return the versions that show the checkout: several if it is unversioned, or holds releases."""
    versions = book.catalog.sources.items()
    names = [name for name, sources in versions if any(_is_from_checkout(each, match) for each in sources)]
    # GUIDEBOOK_EDITIONS splits names at spaces.
    return ",".join(name.replace(" ", "?") for name in names) or match.editions


def _page_changes(before: Book | None, now: Book, match: Match) -> Iterator[PageChange]:
    def by_edition(book: Book) -> dict[Edition, list[GuidePage]]:
        written = (page for page in book.links if page.guide.language == page.edition.language)
        own = (page for page in written if _is_from_checkout(page.guide.source, match))
        return grouped(own, lambda page: page.edition)

    def identify(page: GuidePage) -> PageIdentity:
        return (now if page in now.links or not before else before).articles.identity(page)

    old, new = by_edition(before) if before else {}, by_edition(now)
    for edition in {**new, **old}:
        were, are = old.get(edition, []), new.get(edition, [])
        pairs = pair_pages(were, are, now.redirects.permanent_targets(), identify)
        successors = dict(pairs)
        kept = set(successors.values())
        yield from (PageChange("added", _spot(now, page)) for page in are if page not in kept)
        for page in were:
            was = _spot(before or now, page)
            if page not in successors:
                yield PageChange("removed", was)
            # A chapter that is only retitled moves none of its pages.
            elif replace(spot := _spot(now, successors[page]), trail=was.trail) != was:
                yield PageChange("moved", spot, was)


def _deleted_pages(book: Book, deleted: list[Role]) -> Iterator[PageChange]:
    """Yield the pages of the sources whose folders are deleted. The book has them as the website does."""
    names = {each.source for each in deleted}
    for page in book.links:
        is_meant = not page.versioned or page.edition.version == book.catalog.development_version
        if is_meant and page.guide.source.name in names and page.guide.language == page.edition.language:
            yield PageChange("removed", _spot(book, page))


def _deleted_folder(role: Role, project: Project) -> Finding:
    message = f'this folder is gone, and the website cannot update its source "{role.source}" without it'
    hint = "; keep a guide in it, or ask the website's maintainers to change or remove that source"
    origin = Origin(role.source, join(project.options.sources[role.source].path))
    return Finding("source-missing", message, origin, hint, subject=role.path)


def _for_author(finding: Finding, before: Book, match: Match) -> Finding:
    """Report a lost address at the guide that had it, with the remedy that its author has."""
    is_lost = finding.code in ("url-lost", "page-withheld") and finding.origin.source == SITE
    page = before.catalog.page_at(finding.subject) if is_lost else None
    if not page or page.kind != "guide":
        is_own = any(role.source == finding.origin.source for role in match.roles)
        advice = " (this file is not in your checkout: keep what it needs, or ask the website's maintainers)"
        return finding if is_own else replace(finding, hint=finding.hint + advice)
    guides = (each for each in (page.guide, page.original) if each and _is_from_checkout(each.source, match))
    if not (guide := next(guides, None)):
        return finding
    hint = (
        f'; add "{finding.subject}" under `aliases` in the guide that takes its place, '
        f'or ask the website\'s maintainers to add "{page.id}: null" under `redirects:`'
    )
    return replace(finding, origin=guide.origin(), hint=hint)


def _spot(book: Book, page: GuidePage) -> Spot:
    chapters = book.catalog.editions[page.edition].chapters
    opened = next((name for name, each in chapters.items() if each.index == page.id), None)
    name = chapter = page.place.chapter if page.place else opened
    lineage: list[str] = []
    while name:
        lineage.insert(0, name)
        name = chapters[name].place.chapter
    navigation = book.navigations.get(page.edition)
    trail = map(navigation.chapter_label, lineage) if navigation else lineage
    address = f"{book.project.base_path}/{re.sub('[%#? ]', lambda sign: quote(sign[0]), page.address)}"
    return Spot(page.guide.origin(), address, chapter, tuple(trail), tuple(lineage))


def _included(book: Book, changed: set[Path]) -> dict[Path, Included]:
    origins, addresses = {}, defaultdict(set)
    for page in book.links:
        source = page.guide.source
        for path in book.articles.included_paths(page.guide) if file_on_disk(source, "") else ():
            if (file := file_on_disk(source, path)) and file in changed:
                origins[file] = Origin(source.name, path)
                addresses[file].add(f"{book.project.base_path}/{page.address}")
    return {file: Included(origins[file], sorted(addresses[file])) for file in sorted(origins)}


def _unpublished(book: Book, match: Match, changed: set[Path]) -> Iterator[Unpublished]:
    every = book.catalog.all_sources
    roots = _checkout_roots(book, match)
    roots += [(each, match.others[each.name]) for each in every if each.name in match.others]
    shown = {
        file_on_disk(page.guide.source, page.guide.path)
        for page in book.catalog.by_address.values()
        if page.kind == "guide"
    }
    for file in sorted(each for each in changed - shown if is_markdown(each.name) and each.is_file()):
        paths = _paths_in(roots, file)
        if found := _first_inside(paths, lambda source: source.folders):
            source, path = found
            if source.name in match.others:
                reason = f'the website does not take the source "{source.name}" from {match.branch}'
                yield Unpublished(Origin(source.name, path), file, reason)
            elif (fate := fate_of(book, source, path)).startswith("no: "):
                yield Unpublished(Origin(source.name, path), file, fate.removeprefix("no: "))
        elif found := _first_inside(paths, lambda source: source.other_page_folders):
            source, path = found
            reason = "the website leaves out its folder, as it does for some versions and languages"
            yield Unpublished(Origin(source.name, path), file, reason)


def _dead_symlinks(book: Book, match: Match, changed: set[Path]) -> Iterator[Unpublished]:
    """Yield the changed guides that are symlinks, and will lead nowhere in another clone."""
    links = (each for each in sorted(changed) if is_markdown(each.name) and each.is_symlink())
    roots = _checkout_roots(book, match)
    for file in (each for each in links if each.readlink().is_absolute() or not each.exists()):
        paths = _paths_in(roots, file)
        if found := _first_inside(paths, lambda source: source.folders):
            reason = "it is a symlink whose target is missing, or is given by an absolute path"
            yield Unpublished(Origin(found[0].name, found[1]), file, reason)


def _checkout_roots(book: Book, match: Match) -> list[tuple[SourceVersion, Path]]:
    sources = (each for each in book.catalog.all_sources if _is_from_checkout(each, match))
    return [(each, root) for each in sources if (root := file_on_disk(each, ""))]


def _paths_in(roots: list[tuple[SourceVersion, Path]], file: Path) -> list[tuple[SourceVersion, str]]:
    """Return a file's path in each source whose root is around it."""
    return [(each, file.relative_to(root).as_posix()) for each, root in roots if file.is_relative_to(root)]


def _first_inside(
    paths: list[tuple[SourceVersion, str]], folders_of: Callable[[SourceVersion], tuple[str, ...]]
) -> tuple[SourceVersion, str] | None:
    """Return the first path that lies in one of those folders of its source."""
    for source, path in paths:
        if any(is_below(path, folder) for folder in folders_of(source)):
            return source, path
    return None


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

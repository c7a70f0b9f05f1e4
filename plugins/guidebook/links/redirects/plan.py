"""Collect all the site's redirects, in order of precedence."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.catalog.model import Catalog, Edition, Page, address_key, file_of
from guidebook.catalog.source_overlay import mounted_id
from guidebook.config.environment import overrides
from guidebook.config.project import Project
from guidebook.findings import SITE, Finding, Origin
from guidebook.links.redirects.aliases import add_aliases
from guidebook.links.redirects.configured import add_configured
from guidebook.links.redirects.defaults import (
    add_first_pages,
    add_named_addresses,
    add_roots,
    add_version_aliases,
    named_redirects,
    with_version,
)
from guidebook.links.redirects.imported import add_imported
from guidebook.links.redirects.moves import Moves, edition_of, find_moves, guesses_for, own_edition
from guidebook.links.redirects.table import Redirect, RedirectTable, Rule
from guidebook.reading.model import STANDALONE, ImportedRule
from guidebook.render.articles import Articles
from guidebook.sources.tree import join
from guidebook.stored.lock import Lock, Published
from guidebook.stored.migrations import upgrade_addresses


class Redirects(Struct, frozen=True):
    exact: list[Redirect]
    # The same redirects, by the `address_key` of their sources.
    by_key: dict[str, Redirect]
    # The wildcard and rewrite rules that this host supports.
    patterns: list[ImportedRule]
    # Every address that was ever published, with its current target.
    records: list[Published]
    moves: Moves
    # The keys of `redirects:` that name a heading.
    of_headings: list[str]
    findings: list[Finding]

    def permanent_targets(self) -> dict[str, str]:
        return {key: each.target + each.suffix for key, each in self.by_key.items() if each.permanent}


def plan_redirects(project: Project, catalog: Catalog, articles: Articles, lock: Lock) -> Redirects:
    table = RedirectTable(project, catalog, lock.addresses)
    records = upgrade_addresses(lock.addresses, catalog.development_version, partial(_named_address, table))
    of_headings = add_configured(table, records)
    add_named_addresses(table)
    add_version_aliases(table)
    moves = find_moves(records, catalog, articles, lambda record: _is_configured(table.get(record.address)))
    lost = set(moves.lost)
    records = [_updated(record, moves.found.get(record.address), record in lost) for record in records]
    _add_recorded(table, records)
    add_aliases(table)
    patterns = add_imported(table)
    add_roots(table)
    add_first_pages(table)
    removed = (record for record in moves.lost if record.id not in project.task.unmerged_pages)
    unanswered = _without_twins(table, [record for record in removed if record.address not in table], records)

    exact = table.resolve_all()
    exact = list(
        {file_of(each.source): each for each in [*named_redirects(table, exact, records), *exact]}.values()
    )
    for redirect in exact:
        if "://" in redirect.target and not redirect.target.startswith(("https://", "http://")):
            table.refuse(redirect, "leads to a URL that is neither https nor http", code="redirect-unusable")
    findings = [*table.findings.values(), *_lost_findings(unanswered, project, catalog, articles)]
    by_key = {address_key(each.source): each for each in exact}
    return Redirects(exact, by_key, patterns, records, moves, of_headings, findings)


def _named_address(table: RedirectTable, record: Published, version: str) -> str | None:
    page = table.catalog.page_at(record.address)
    if page and not page.versioned:
        return None
    return with_version(table.addresses, record.address, Edition(version, record.language))


def _is_configured(rule: Rule | None) -> bool:
    return bool(rule and rule.origin)


def _updated(record: Published, page: Page | None, is_lost: bool) -> Published:
    if page:
        # If the old address has a version in it, record the new address with its version too. An address
        # without one would lead to another version's page once the default version changes.
        return replace(
            record, moved_to=f"/{page.address if record.is_default else page.named_address or page.address}"
        )
    return replace(record, moved_to="") if is_lost else record


def _add_recorded(table: RedirectTable, records: list[Published]) -> None:
    catalog = table.catalog
    for record in records:
        page = catalog.page_at(record.address)
        if page and record.address == f"/{page.address}":
            continue
        if page or record.address in table:
            # The address may be spelled differently now, if `use_directory_urls` has changed.
            table.add(Rule(record.address, record.address))
        elif record.moved_to:
            is_named = not record.is_default and own_edition(record, catalog) == edition_of(record, catalog)
            may_return = is_named and edition_of(record, catalog).version == catalog.default.version
            is_temporary = may_return and not table.project.options.prefix_default_version
            table.add(Rule(record.address, record.moved_to, permanent=not is_temporary))


def _without_twins(table: RedirectTable, lost: list[Published], records: list[Published]) -> list[Published]:
    """Return the lost addresses to report, so that a page with two addresses is reported only once.

    If both `/docs/a/` and `/docs/v2/a/` are lost, the second is redirected to the first and is not returned.
    """
    plain = {(each.version, each.language, each.id): each.address for each in records if each.is_default}
    alone = []
    for record in lost:
        twin = plain.get((record.version, record.language, record.id))
        if not record.is_default and twin and not table.catalog.page_at(twin):
            table.add(Rule(record.address, twin, permanent=False))
        else:
            alone.append(record)
    return alone


def _lost_findings(
    lost: list[Published], project: Project, catalog: Catalog, articles: Articles
) -> Iterator[Finding]:
    drafts = {
        (version, name): each
        for version, sources in (catalog.sources.items() if lost else ())
        for source in sources
        for each in source.withheld.values()
        if each.is_draft
        for name in (mounted_id(each.page_id, source.options), join(STANDALONE, each.page_id))
    }
    origin = Origin(SITE, project.lock_file.name)
    for number, record in enumerate(lost):
        edition = edition_of(record, catalog)
        is_removed = record.id in catalog.editions[edition].removed
        draft = drafts.get((edition.version, record.id))
        if is_removed or draft:
            cause = f", since {draft.reason}" if draft and not is_removed else " by a hook or plugin"
            message = f"{record.address} was published, and is now withheld{cause}"
            hint = f'; add "{record.id}: null" under `redirects:` if it is to stay out'
            yield Finding("page-withheld", message, origin, hint, (str(edition),), record.address)
            continue
        candidates = guesses_for(record, catalog, articles) if number < limits.HINTS else []
        guesses = f"; it may be {' or '.join(candidates)}" if candidates else ""
        line = f"{record.id}: {candidates[0] if candidates else 'new/page'}"
        hint = f'{guesses}; add "{line}" under `redirects:`, or "{record.id}: null" if it is gone'
        if overrides():
            hint += f'; an author can instead list "{record.address}" under `aliases` in another guide'
        message = f'{record.address} ("{record.title}") was published, and no page clearly took its place'
        yield Finding("url-lost", message, origin, hint, (str(edition),), record.address)

"""All redirects, in the order of their precedence."""

from msgspec import Struct

from guidebook.catalog.model import Catalog
from guidebook.checks.redirects.aliases import add_aliases
from guidebook.checks.redirects.configured import add_configured
from guidebook.checks.redirects.entrances import add_entrances, named_redirects, retired_named_addresses
from guidebook.checks.redirects.hops import Hop, Hops, Redirect
from guidebook.checks.redirects.imported import add_imported
from guidebook.checks.redirects.moves import Lost, Moves, find_moves
from guidebook.findings import SITE, Finding, Origin
from guidebook.formats.model import ImportedRule
from guidebook.markdown.articles import Articles
from guidebook.project import Project
from guidebook.sources.lock import Lock, Published


class Redirects(Struct, frozen=True):
    # By `address_key` of their sources.
    exact: dict[str, Redirect]
    patterns: list[ImportedRule]
    # All that was ever published, and where what is missing of it went.
    records: list[Published]
    moves: Moves
    findings: list[Finding]


def plan_redirects(project: Project, catalog: Catalog, articles: Articles, lock: Lock) -> Redirects:
    hops = Hops(project, catalog)
    known = {record.address for record in lock.addresses}
    named = retired_named_addresses(lock.addresses, catalog, hops.addresses)
    records = [*lock.addresses, *(record for record in named if record.address not in known)]

    add_configured(hops, records)
    moves = find_moves(records, catalog, articles, lambda record: record.address in hops)
    for record in records:
        if (page := moves.found.get(record.address)) or record.moved_to:
            hops.add(Hop(record.address, f"/{page.address}" if page else record.moved_to))
    add_aliases(hops)
    patterns = add_imported(hops)
    add_entrances(hops)

    exact = hops.resolve_all()
    lost = [_url_lost(each, project) for each in moves.lost if each.record.address not in hops]
    return Redirects(
        named_redirects(hops, exact) | exact, patterns, records, moves, [*hops.findings.values(), *lost]
    )


def _url_lost(lost: Lost, project: Project) -> Finding:
    record = lost.record
    guesses = f"; it may be {' or '.join(lost.candidates)}" if lost.candidates else ""
    line = f"{record.id}: {lost.candidates[0] if lost.candidates else 'new/page'}"
    hint = f'{guesses}; add "{line}" under `redirects:`, or "{record.id}: null" if it is gone'
    message = f'{record.address} ("{record.title}") was published, and no page clearly took its place'
    return Finding("url-lost", message, Origin(SITE, project.lock_file.name), hint, (str(lost.edition),))

"""All redirects, in the order of their precedence."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from guidebook import limits
from guidebook.catalog.model import Catalog, Page, address_key, file_of
from guidebook.checks.redirects.aliases import add_aliases
from guidebook.checks.redirects.configured import add_configured
from guidebook.checks.redirects.entrances import add_entrances, add_named_addresses, named_redirects
from guidebook.checks.redirects.history import published_addresses
from guidebook.checks.redirects.hops import Hop, Hops, Redirect
from guidebook.checks.redirects.imported import add_imported
from guidebook.checks.redirects.moves import Moves, edition_of, find_moves, guesses_for, own_edition
from guidebook.findings import SITE, Finding, Origin
from guidebook.formats.model import ImportedRule
from guidebook.markdown.articles import Articles
from guidebook.project import Project
from guidebook.sources.lock import Lock, Published


class Redirects(Struct, frozen=True):
    exact: list[Redirect]
    # The same, by `address_key` of their sources.
    by_key: dict[str, Redirect]
    # The rules that only a host can apply, and that this one can.
    patterns: list[ImportedRule]
    # All that was ever published, with where it leads now.
    records: list[Published]
    moves: Moves
    findings: list[Finding]


def plan_redirects(project: Project, catalog: Catalog, articles: Articles, lock: Lock) -> Redirects:
    hops = Hops(project, catalog)
    records = published_addresses(lock, catalog, hops.addresses)
    add_configured(hops, records)
    add_named_addresses(hops)
    moves = find_moves(records, catalog, articles, lambda record: _is_configured(hops.get(record.address)))
    lost = set(moves.lost)
    records = [_updated(record, moves.found.get(record.address), record in lost) for record in records]
    _add_recorded(hops, records)
    add_aliases(hops)
    patterns = add_imported(hops)
    add_entrances(hops)
    unanswered = _without_twins(
        hops, [record for record in moves.lost if record.address not in hops], records
    )

    exact = hops.resolve_all()
    exact = list({file_of(each.source): each for each in [*named_redirects(hops, exact), *exact]}.values())
    for redirect in exact:
        if "://" in redirect.target and not redirect.target.startswith(("https://", "http://")):
            hop = Hop(redirect.source, redirect.target, redirect.origin)
            hops.refuse(hop, "leads to a URL that is neither https nor http", code="redirect-unusable")
    findings = [*hops.findings.values(), *_lost_findings(unanswered, project, catalog, articles)]
    return Redirects(
        exact, {address_key(each.source): each for each in exact}, patterns, records, moves, findings
    )


def _is_configured(hop: Hop | None) -> bool:
    return bool(hop and hop.origin)


def _updated(record: Published, page: Page | None, is_lost: bool) -> Published:
    if page:
        # An address that names its version stays in that version when another becomes the default.
        return replace(
            record, moved_to=f"/{page.address if record.is_default else page.named_address or page.address}"
        )
    return replace(record, moved_to="") if is_lost else record


def _add_recorded(hops: Hops, records: list[Published]) -> None:
    catalog = hops.catalog
    for record in records:
        if catalog.page_at(record.address) or record.address in hops:
            # It may be spelled otherwise now, after a change of `use_directory_urls`.
            hops.add(Hop(record.address, record.address))
        elif record.moved_to:
            is_named = not record.is_default and own_edition(record, catalog) == edition_of(record, catalog)
            may_return = is_named and edition_of(record, catalog).version == catalog.default.version
            hops.add(
                Hop(
                    record.address,
                    record.moved_to,
                    permanent=not (may_return and hops.addresses.hides_default_version),
                )
            )


def _without_twins(hops: Hops, lost: list[Published], records: list[Published]) -> list[Published]:
    """A lost page's named address shares the fate of its plain one, and is not reported beside it."""
    plain = {(each.version, each.language, each.id): each.address for each in records if each.is_default}
    alone = []
    for record in lost:
        if (
            not record.is_default
            and (twin := plain.get((record.version, record.language, record.id)))
            and not hops.catalog.page_at(twin)
        ):
            hops.add(Hop(record.address, twin, permanent=False))
        else:
            alone.append(record)
    return alone


def _lost_findings(
    lost: list[Published], project: Project, catalog: Catalog, articles: Articles
) -> Iterator[Finding]:
    for number, record in enumerate(lost):
        candidates = guesses_for(record, catalog, articles) if number < limits.HINTS else []
        guesses = f"; it may be {' or '.join(candidates)}" if candidates else ""
        line = f"{record.id}: {candidates[0] if candidates else 'new/page'}"
        hint = f'{guesses}; add "{line}" under `redirects:`, or "{record.id}: null" if it is gone'
        message = f'{record.address} ("{record.title}") was published, and no page clearly took its place'
        edition = str(edition_of(record, catalog))
        yield Finding(
            "url-lost", message, Origin(SITE, project.lock_file.name), hint, (edition,), record.address
        )

"""The redirects that every site has: into its home pages, and from the default version's name."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from guidebook.catalog.addresses import Addresses, front_pattern
from guidebook.catalog.model import Catalog, Edition, address_key
from guidebook.checks.redirects.hops import Hop, Hops, Redirect
from guidebook.sources.lock import MOVING, Published
from guidebook.sources.releases import version_key


def add_entrances(hops: Hops) -> None:
    """The site's root, and each language's and edition's, lead to a home page if they are none."""
    default = hops.catalog.default
    for edition, contents in hops.catalog.editions.items():
        roots = [contents.root, hops.addresses.folder(hops.project.options.url, edition)]
        if edition.version == default.version:
            roots.append(hops.addresses.language_root(edition.language))
        for root in [*roots, ""] if edition == default else roots:
            hops.add(Hop(f"/{root}", f"/{contents.home.address}", permanent=False))


def named_redirects(hops: Hops, exact: dict[str, Redirect]) -> dict[str, Redirect]:
    """Whatever answers in the default version answers under that version's name too."""
    catalog = hops.catalog
    pairs = [
        (f"/{page.named_address}", f"/{page.address}")
        for page in catalog.by_address.values()
        if page.named_address
    ]
    for redirect in exact.values() if pairs else ():
        page = catalog.page_at(redirect.target)
        if (
            page
            and page.named_address
            and (named := _with_version(hops.addresses, redirect.source, page.edition))
        ):
            pairs.append((named, redirect.target))
    return {
        address_key(source): Redirect(source, target, permanent=False)
        for source, target in reversed(pairs)
        if not catalog.page_at(source)
    }


def retired_named_addresses(
    records: Iterable[Published], catalog: Catalog, addresses: Addresses
) -> Iterator[Published]:
    """A version that retires straight from being the default one had named addresses that no record shows."""
    current = {MOVING, *map(version_key, catalog.versions)}
    for record in records:
        is_retiring = not record.moved_to and version_key(record.version) not in current
        edition = Edition(record.version, record.language)
        if is_retiring and (named := _with_version(addresses, record.address, edition)):
            yield replace(record, address=named)


def _with_version(addresses: Addresses, address: str, edition: Edition) -> str | None:
    """The address with its version's name put in, if it lacks that."""
    if edition.version not in address.split("/"):
        for pattern in (addresses.options.url, front_pattern(addresses.options.url)):
            plain = f"/{addresses.folder(pattern, edition, versioned=False)}"
            if address.startswith(plain):
                return f"/{addresses.folder(pattern, edition, named=True)}{address.removeprefix(plain)}"
    return None

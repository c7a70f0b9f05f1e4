"""The redirects that every site has: to home pages, and from addresses that name the default version."""

from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.catalog.addresses import Addresses, front_pattern
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Edition, address_key
from guidebook.errors import OptionError
from guidebook.links.redirects.table import Redirect, RedirectTable, Rule
from guidebook.sources.tree import join
from guidebook.stored.lock import Published


def add_roots(table: RedirectTable) -> None:
    """Redirect the root folder of the site, of each language and of each edition to its home page."""
    default = table.catalog.default
    for edition, contents in table.catalog.editions.items():
        roots = dict.fromkeys(
            [contents.root, table.addresses.folder(table.project.options.url, edition)], contents.home
        )
        if edition.version == default.version:
            roots[table.addresses.language_root(edition.language)] = contents.front
        if edition == default:
            roots[""] = contents.front
        for root, page in roots.items():
            table.add(Rule(f"/{root}", f"/{page.address}", permanent=False))


def add_first_pages(table: RedirectTable) -> None:
    for language in table.catalog.languages:
        contents = table.catalog.editions[Edition(table.catalog.default.version, language)]
        for name, posts in contents.blogs.lists.items():
            if posts.blog.numbers_first_page and posts.pages[:1] == [name]:
                address = contents.pages[name].address
                table.add(Rule(f"/{join(address_key(address), posts.blog.page_folder)}/1/", f"/{address}"))


def add_named_addresses(table: RedirectTable) -> None:
    for page in table.catalog.by_address.values():
        if page.named_address:
            table.add(Rule(f"/{page.named_address}", f"/{page.address}", permanent=False))


def add_version_aliases(table: RedirectTable) -> None:
    """Redirect each page's address under a version alias, such as mike's `latest`, to the real page."""
    catalog, options = table.catalog, table.project.options.versions
    releases = [name for name in catalog.versions if name != options.current]
    keywords = {"current": options.current, "newest": (releases or catalog.versions)[0]}
    for alias, written in options.aliases.items():
        if alias in catalog.versions:
            raise OptionError(("versions", "aliases", alias), f'"{alias}" is a version itself')
        version = written if written in catalog.versions else keywords.get(written)
        if version not in catalog.versions:
            raise OptionError(("versions", "aliases", alias), f'there is no version "{written}"')
        for page in (each for each in catalog.by_address.values() if each.edition.version == version):
            steps = (page.named_address or page.address).split("/")
            if page.versioned and version in steps:
                steps[steps.index(version)] = alias
                table.add(Rule(f"/{'/'.join(steps)}", f"/{page.address}", permanent=False))


def named_redirects(
    table: RedirectTable, exact: list[Redirect], records: list[Published]
) -> Iterator[Redirect]:
    """Yield a copy of each of the default version's redirects, with the version's name in its source.

    For example, if `v2` is the default, a redirect from `/docs/old/` also applies to `/docs/v2/old/`.
    """
    # Skip recorded addresses that already contain a version name, such as that of a retired version.
    versioned = {address_key(each.address) for each in records if each.is_default is False}
    for redirect in exact:
        page = table.catalog.page_at(redirect.target)
        if not page or not page.named_address or address_key(redirect.source) in versioned:
            continue
        release = Edition(table.catalog.release_of(page), page.edition.language)
        named = with_version(table.addresses, redirect.source, release)
        if named and not table.catalog.page_at(named):
            yield replace(redirect, source=named, permanent=False, status="")


def with_version(addresses: Addresses, address: str, edition: Edition) -> str | None:
    """Insert the version's name into an address that lacks it."""
    if edition.version.rpartition(OF_SOURCE)[2] not in address.split("/"):
        for pattern in (addresses.options.url, front_pattern(addresses.options.url)):
            plain = f"/{addresses.folder(pattern, edition, versioned=False)}"
            if address.startswith(plain):
                return f"/{addresses.folder(pattern, edition, named=True)}{address.removeprefix(plain)}"
    return None

"""The redirects of `aliases` in front matter."""

import posixpath
from urllib.parse import unquote

from guidebook.catalog.model import Page, address_key
from guidebook.checks.redirects.hops import Hop, Hops
from guidebook.formats.reading import without_suffix
from guidebook.sources.tree import join
from guidebook.words import match_language


def add_aliases(hops: Hops) -> None:
    default, claims = hops.catalog.default.version, dict[str, Hop]()
    # Old versions repeat a page's aliases, and the default version has the first claim.
    for page in sorted(hops.catalog.by_address.values(), key=lambda page: page.edition.version != default):
        if page.text:
            for alias in page.text.guide.aliases:
                origin = page.text.origin() if page.edition.version == default else None
                hop = Hop(_address(hops, alias, page), f"/{page.address}", origin)
                rival = claims.setdefault(hop.source, hop)
                if rival.origin and rival.origin != origin:
                    hops.refuse(hop, f"is an alias of {rival.origin.path} too", code="redirect-unusable")
                hops.add(hop)


def _address(hops: Hops, alias: str, page: Page) -> str:
    if "://" in alias:
        return alias
    path = without_suffix(join(unquote(alias)))
    if not alias.startswith("/"):
        return "/" + join(posixpath.dirname(address_key(page.address)), path)
    head, _, rest = path.partition("/")
    names_language = match_language(head, hops.catalog.languages)
    if page.edition.language == hops.catalog.default.language or (page.is_translation and names_language):
        return f"/{path}"
    return f"/{hops.addresses.language_root(page.edition.language)}{rest if names_language else path}"

"""The redirects of `aliases` in front matter."""

import posixpath
from urllib.parse import unquote

from guidebook.catalog.model import GuidePage, address_key, guide_pages
from guidebook.links.redirects.table import RedirectTable, Rule
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix
from guidebook.support.languages import match_language


def add_aliases(table: RedirectTable) -> None:
    default, claims = table.catalog.default.version, dict[str, Rule]()
    # Old versions repeat a page's aliases, so the default version goes first and wins.
    pages = guide_pages(table.catalog.by_address.values())
    for page in sorted(pages, key=lambda page: page.edition.version != default):
        for alias in page.guide.route.aliases:
            origin = page.guide.origin() if page.edition.version == default else None
            rule = Rule(_address(table, alias, page), f"/{page.address}", origin)
            source = page.guide.source
            is_free = table.catalog.page_at(rule.source) or source.options.trusted
            if not is_free and table.scope_of(source.name).is_reserved(rule.source):
                fault = "is left out: that address is not the source's, which is not `trusted`"
                table.refuse(rule, fault, code="redirect-unusable")
                continue
            rival = claims.setdefault(rule.source, rule)
            if rival.origin and rival.origin != origin:
                table.refuse(rule, f"is an alias of {rival.origin.path} too", code="redirect-unusable")
            table.add(rule)


def _address(table: RedirectTable, alias: str, page: GuidePage) -> str:
    if "://" in alias:
        return alias
    path = without_suffix(join(unquote(alias)))
    if not alias.startswith("/"):
        return "/" + join(posixpath.dirname(address_key(page.address)), path)
    head, _, rest = path.partition("/")
    names_language = match_language(head, table.catalog.languages)
    if page.edition.language == table.catalog.default.language or (page.is_translation and names_language):
        return f"/{path}"
    return f"/{table.addresses.language_root(page.edition.language)}{rest if names_language else path}"

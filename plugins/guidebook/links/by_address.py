"""Resolve links that are written as a URL path rather than as a file path."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from guidebook.catalog.imported_rules import matcher
from guidebook.catalog.model import Catalog, Edition, Page, address_key
from guidebook.config.project import Project
from guidebook.links.model import Browsed, Missing, SitePath, split_url
from guidebook.links.page_index import PageIndex
from guidebook.links.redirects.plan import Redirects
from guidebook.reading.model import Guide
from guidebook.sources.releases import version_key
from guidebook.sources.tree import is_below, join
from guidebook.support.file_names import is_markdown
from guidebook.support.languages import match_language
from guidebook.support.text import composed

# The files that a build writes beside the pages, which the catalog does not list.
_GENERATED = re.compile(r"(^|/)(assets/(?s:.*)|sitemap\.xml|llms\.txt|versions\.json|404\.html|index\.md)$")


class AddressLinks:
    def __init__(
        self,
        project: Project,
        catalog: Catalog,
        index: PageIndex,
        redirects: Redirects,
        added_files: Mapping[Edition, Mapping[str, str]],
    ) -> None:
        self._own_url = project.own_url
        self._added = {address_key(address) for files in added_files.values() for address in files.values()}
        self._patterns = [matcher(rule, project.base_path) for rule in redirects.patterns]
        self._catalog = catalog
        self._index = index
        self._redirects = redirects
        self._base_path = project.base_path
        self._elsewhere = sorted(project.options.elsewhere.items(), reverse=True)

    def find(self, path: str, guide: Guide, page: Page) -> Page | SitePath | None:
        """Resolve a link as an address on upstream's original website, or else as an address on this site."""
        edition = page.edition
        if path.startswith("/"):
            bases = (f"{self._base_path}/", guide.source.links.base_path)
            address = join(min((path.removeprefix(base) for base in bases), key=len))
            language, route = self._split_language(address)
            routes = [route]
            # Switch to the language in the link's path only if it differs from the language that the guide is
            # written in. Otherwise stay in the language that the reader has chosen.
            if language and language != guide.language:
                edition = Edition(edition.version, language)
        elif guide.source.links.route is None:
            return None
        else:
            address = join(posixpath.dirname(page.address), path)
            routes = [join(base, path) for base in self._index.bases_of(guide, edition.version)]
        upstream = (self._index.by_route(route, edition, guide.source.name) for route in routes)
        found = next(filter(None, upstream), None)
        return found or (None if is_markdown(path) else self._in_site(address, routes[0], edition))

    def of_own_url(self, url: str, guide: Guide) -> Page | Browsed | Missing | None:
        """Resolve a full URL below `site_url`. Return None for any other URL."""
        own, written = _without_scheme(self._own_url), f"{_without_scheme(url)}/"
        if not own or not written.lower().startswith(own.lower()):
            return None
        address = composed(join(unquote(written[len(own) :])))
        # Read the Docs serves a site below a language and a version, which `site_url` often leaves out.
        bare = address.split("/", 2)[-1] if own.endswith(".readthedocs.io/") else address
        if page := self._catalog.page_at(address) or self._catalog.page_at(bare):
            return page
        key = address_key(address)
        is_answered = key in self._redirects.by_key or key in self._added or self._catalog.has_file(address)
        if is_answered or _GENERATED.search(address) or any(each(address) for each in self._patterns):
            return Browsed()
        return None if self.elsewhere(f"/{address}") else Missing(guide.source.tree, address, is_own_url=True)

    def elsewhere(self, path: str) -> str | None:
        """Return the external URL that the `elsewhere` option maps a path to, or None if it has no entry."""
        written = path.lstrip("/")
        for spelling in (written, self._split_language(written)[1]) if path.startswith("/") else ():
            for prefix, base in self._elsewhere:
                if is_below(spelling, join(prefix)):
                    return f"{base.rstrip('/')}/{quote(spelling.removeprefix(join(prefix)).lstrip('/'))}"
        return None

    def _in_site(self, address: str, without_language: str, edition: Edition) -> Page | SitePath | None:
        catalog, key = self._catalog, address_key(address)
        # Ignore the automatic redirect of a renamed page, so that a link to its old
        # address is reported and gets fixed.
        redirect = None if f"/{key}/" in self._redirects.moves.found else self._redirects.by_key.get(key)
        if page := catalog.page_at(redirect.target if redirect else address) or catalog.page_at(
            without_language
        ):
            return catalog.editions[Edition(page.edition.version, edition.language)].pages.get(page.id, page)
        if redirect or catalog.has_file(address):
            return SitePath(address)
        # A static file is published once, for all languages.
        return SitePath(without_language) if without_language in catalog.static else None

    def _split_language(self, address: str) -> tuple[str | None, str]:
        head, _, rest = address.partition("/")
        language = match_language(head, self._catalog.languages)
        return language, rest if language else address


def names_version(url: str, version: str, target: object) -> bool:
    """Whether a URL explicitly selects the version, as `/v1.0/queues` does.

    A path segment does not count if it is part of the target's page id, as in `release-notes/v1.0`.
    """
    own = target.id if isinstance(target, Page) else ""
    in_url, in_id = ([*map(version_key, each.split("/"))] for each in (unquote(split_url(url)[0]), own))
    return in_url.count(version_key(version)) > in_id.count(version_key(version))


def _without_scheme(url: str) -> str:
    return re.sub(r"(?i)^(https?:)?//", "", url)

"""Links that name an address, and not a file."""

import posixpath
from urllib.parse import quote

from guidebook.catalog.model import Catalog, Edition, Page, address_key
from guidebook.config.project import Project
from guidebook.formats.model import Guide
from guidebook.links.model import SitePath
from guidebook.links.page_index import PageIndex
from guidebook.links.redirects.plan import Redirects
from guidebook.sources.tree import is_below, join
from guidebook.support.file_names import is_markdown
from guidebook.support.languages import match_language


class AddressLinks:
    def __init__(self, project: Project, catalog: Catalog, index: PageIndex, redirects: Redirects) -> None:
        self._catalog = catalog
        self._index = index
        self._redirects = redirects
        self._base_path = project.base_path
        self._elsewhere = sorted(project.options.elsewhere.items(), reverse=True)

    def find(self, path: str, guide: Guide, page: Page) -> Page | SitePath | None:
        """Resolve a link as an address of the source's own site, or else of this site."""
        edition = page.edition
        if path.startswith("/"):
            bases = (f"{self._base_path}/", guide.source.links.base_path)
            address = join(min((path.removeprefix(base) for base in bases), key=len))
            language, route = self._split_language(address)
            routes = [route]
            # A link that names its own page's language should still keep the reader's language.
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

    def elsewhere(self, path: str) -> str | None:
        """Return the URL for a path that the `elsewhere` option sends to another site."""
        written = path.lstrip("/")
        for spelling in (written, self._split_language(written)[1]) if path.startswith("/") else ():
            for prefix, base in self._elsewhere:
                if is_below(spelling, join(prefix)):
                    return f"{base.rstrip('/')}/{quote(spelling.removeprefix(join(prefix)).lstrip('/'))}"
        return None

    def _in_site(self, address: str, without_language: str, edition: Edition) -> Page | SitePath | None:
        catalog, key = self._catalog, address_key(address)
        # A link to a renamed page's old address is reported, although it would redirect, so that it gets
        # fixed.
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

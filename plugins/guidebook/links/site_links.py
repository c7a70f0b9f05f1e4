"""Resolve the links of the top navigation and the footer."""

from collections.abc import Iterator
from urllib.parse import unquote

from guidebook.catalog.model import Catalog, Edition, Page, address_key
from guidebook.catalog.navigation import is_url
from guidebook.config.config_file import option_origin
from guidebook.config.options import LinkOptions, Where
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.links.counterparts import Counterparts
from guidebook.links.model import Destination, SitePath
from guidebook.links.redirects.plan import Redirects
from guidebook.links.redirects.table import split_target
from guidebook.reading.model import STANDALONE
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix


class SiteLinks:
    def __init__(self, catalog: Catalog, redirects: Redirects, counterparts: Counterparts) -> None:
        self._catalog = catalog
        self._redirects = redirects
        self._counterparts = counterparts

    def find(self, written: str, edition: Edition) -> Destination | None:
        """Resolve a URL, address, page id or chapter, within the reader's edition."""
        path, suffix = split_target(written)
        if is_url(written) and (not written.startswith("/") or written.startswith("//")):
            return Destination(written)
        if page := self._page(unquote(path)):
            if page.versioned and not page.series and edition.version in self._catalog.versions:
                # Link to the page in the reader's version. If that version lacks the page, link to the
                # version in which it was found, in the reader's language.
                in_language = Edition(page.edition.version, edition.language)
                page = self._counterparts.same(page, edition) or self._counterparts.nearest(
                    page, page.edition, in_language
                )
            return Destination(self._catalog.editions[edition].pages.get(page.id, page), suffix)
        is_served = self._catalog.has_file(unquote(path)) or address_key(path) in self._redirects.by_key
        return Destination(SitePath(unquote(path).lstrip("/")), suffix) if is_served else None

    def dead_links(self, project: Project) -> Iterator[Finding]:
        reported = set()
        for key in ("top_links", "footer_links"):
            for where, written in _targets(getattr(project.options, key), (key,)):
                if written not in reported and not self.find(written, self._catalog.default):
                    reported.add(written)
                    message = f'`{key}` leaves out "{written}", which is no page'
                    yield Finding(
                        "broken-link", message, option_origin(project.config_file, where), subject=written
                    )

    def missing_images(self, project: Project) -> Iterator[Finding]:
        for key in ("open_graph_image", "dark_logo"):
            path = getattr(project.options, key)
            if path and "://" not in path and not self._catalog.has_file(path):
                origin = option_origin(project.config_file, (key,))
                yield Finding("missing-image", f'"{path}" is not published', origin, subject=path)

    def _page(self, path: str) -> Page | None:
        catalog = self._catalog
        if path.startswith("/"):
            redirect = self._redirects.by_key.get(address_key(path))
            # Also try the address with the default language's prefix, which the link may omit.
            spellings = (redirect.target if redirect else path, join(catalog.default.language, path))
            return next(filter(None, map(catalog.page_at, spellings)), None)
        name, contents = without_suffix(join(path)), catalog.editions[catalog.default]
        index = contents.chapters[name].index if name in contents.chapters else None
        return contents.pages.get(index or name) or contents.pages.get(join(STANDALONE, name))


def _targets(links: tuple[LinkOptions, ...], where: Where) -> Iterator[tuple[Where, str]]:
    for index, link in enumerate(links):
        yield from [((*where, index), link.to)] if link.to else _targets(link.links, (*where, index, "links"))

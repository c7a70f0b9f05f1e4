"""Finding a page by the names that authors know it by: its file, and its address upstream."""

import posixpath
from collections import defaultdict

from guidebook.catalog.addresses import fill
from guidebook.catalog.entries import page_id
from guidebook.catalog.model import Catalog, Edition, Page, Text, address_key
from guidebook.formats.model import Volume
from guidebook.sources.tree import Tree
from guidebook.text import composed

# A version, a page id, and the source that the page is from.
_Mention = tuple[str, str, str]


class PageIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._files: dict[str, list[_Mention]] = defaultdict(list)
        self._routes: dict[str, list[_Mention]] = defaultdict(list)
        for version, volumes in catalog.volumes.items():
            for volume in volumes:
                self._add(version, volume)

    def by_file(self, tree: Tree, path: str, edition: Edition) -> Page | None:
        # A path that leaves one folder source can lead into another.
        return self._choose(
            self._files.get(composed(posixpath.normpath(f"{tree.identity}/{path}"))), edition, tree.source
        )

    def by_route(self, path: str, edition: Edition, source: str) -> Page | None:
        return self._choose(self._routes.get(address_key(path)), edition, source)

    def bases_of(self, text: Text, version: str) -> list[str]:
        """What a relative address starts from upstream, where a site can have trailing slashes or not."""
        guide = text.guide
        path = guide.address if guide.address is not None else self._folder(text.volume, version) + guide.slug
        bases = [path, posixpath.dirname(path)]
        return bases if text.volume.links.trailing_slash or guide.is_index else bases[::-1]

    def _folder(self, volume: Volume, version: str) -> str:
        is_named = volume.options.versioned and version != self._catalog.default.version
        return fill(volume.links.route or "", "", version if is_named else "")

    def _add(self, version: str, volume: Volume) -> None:
        folders = (
            {self._folder(volume, version), fill(volume.links.route or "", "", version)}
            if volume.links.route
            else ()
        )
        for guide in volume.guides:
            mention = (version, page_id(guide, volume.options), volume.tree.source)
            self._files[composed(f"{volume.tree.identity}/{guide.path}")].append(mention)
            for route in (
                [guide.address] if guide.address is not None else [folder + guide.slug for folder in folders]
            ):
                self._routes[route.strip("/")].append(mention)

    def _choose(self, mentions: list[_Mention] | None, edition: Edition, source: str) -> Page | None:
        for version, name, _ in sorted(
            mentions or (), key=lambda each: (each[0] != edition.version, each[2] != source)
        ):
            if page := self._catalog.editions[Edition(version, edition.language)].pages.get(name):
                return page
        return None

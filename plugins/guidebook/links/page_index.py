"""Find a page by its file's path, or by its address on upstream's site."""

import posixpath
from collections import defaultdict

from guidebook.catalog.addresses import fill
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, Edition, Page, address_key
from guidebook.catalog.source_overlay import page_id
from guidebook.reading.model import Guide, SourceVersion
from guidebook.sources.tree import Tree
from guidebook.support.file_names import split_language, without_suffix
from guidebook.support.text import composed

# A page's (version, page id, source name).
_Mention = tuple[str, str, str]


class PageIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._files: dict[str, list[_Mention]] = defaultdict(list)
        self._routes: dict[str, list[_Mention]] = defaultdict(list)
        # The language of each file such as `README_cn.md` or `a.zh.md`. A link to it opens that language.
        self._languages: dict[str, str] = {}
        for version, sources in catalog.sources.items():
            for source in sources:
                self._add(version, source)

    def by_file(self, tree: Tree, path: str, edition: Edition) -> Page | None:
        # A relative path can lead out of one local source and into another.
        file = composed(posixpath.normpath(f"{tree.identity}/{path}"))
        if language := self._languages.get(file):
            edition = Edition(edition.version, language)
        return self._choose(self._files.get(file), edition, tree.source)

    def by_route(self, path: str, edition: Edition, source: str) -> Page | None:
        return self._choose(self._routes.get(address_key(path)), edition, source)

    def bases_of(self, guide: Guide, version: str) -> list[str]:
        """Return the folders from which a guide's relative links resolve on upstream's website.

        These are the page's address with and without a trailing slash, with the likelier one first.
        """
        if (path := guide.route.address) is None:
            path = self._folder(guide.source, version) + guide.route.slug
        bases = [path, posixpath.dirname(path)]
        return bases if guide.source.links.trailing_slash or guide.route.is_index else bases[::-1]

    def _folder(self, source: SourceVersion, version: str) -> str:
        is_named = source.options.versioned and version != self._catalog.default.version
        return fill(source.links.route or "", "", version.rpartition(OF_SOURCE)[2] if is_named else "")

    def _add(self, version: str, source: SourceVersion) -> None:
        pattern = source.links.route
        folders = {self._folder(source, version), fill(pattern, "", version)} if pattern else ()
        for guide in source.guides:
            mention = (version, page_id(guide, source.options), source.name)
            file = composed(f"{source.tree.identity}/{guide.path}")
            self._files[file].append(mention)
            has_suffix = split_language(without_suffix(guide.path), self._catalog.languages[1:])[1]
            if guide.translation.former_id or has_suffix:
                self._languages[file] = guide.language
            address = guide.route.address
            for route in [folder + guide.route.slug for folder in folders] if address is None else [address]:
                self._routes[route.strip("/")].append(mention)

    def _choose(self, mentions: list[_Mention] | None, edition: Edition, source: str) -> Page | None:
        for version, name, _ in sorted(
            mentions or (), key=lambda each: (each[0] != edition.version, each[2] != source)
        ):
            if page := self._catalog.editions[Edition(version, edition.language)].pages.get(name):
                return page
        return None

"""Where a link leads."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote, urljoin, urlsplit

from msgspec import Struct

from guidebook.catalog.model import Catalog, Edition, Page, Text, address_key
from guidebook.checks.page_index import PageIndex
from guidebook.checks.redirects import Redirects
from guidebook.findings import SITE
from guidebook.formats.hugo.reader import REF_PREFIX
from guidebook.formats.reading import is_markdown, without_suffix
from guidebook.markdown.articles import path_of
from guidebook.markdown.model import Link
from guidebook.project import Project
from guidebook.sources.tree import Tree, below, is_below, join
from guidebook.words import match_language

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_ATTACHMENT = re.compile(
    r"(?i)\.(a?png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|pdf|zip|t?gz|tar|xz|7z|(doc|xls|ppt)x?|od[tsp]|csv|mp[34]|webm|mov|ogg|wav)$"
)
_FORGE_PAGES = (
    "issues",
    "pull",
    "pulls",
    "releases",
    "tags",
    "wiki",
    "discussions",
    "commit",
    "commits",
    "compare",
    "actions",
    "tree",
    "blob",
)


class File(Struct, frozen=True):
    """To be copied into the site."""

    tree: Tree
    path: str


class SitePath(Struct, frozen=True):
    """Something other than a page that is in the site already."""

    path: str


class Missing(Struct, frozen=True):
    tree: Tree
    path: str
    # Whether it is there, as a folder that there is no place to browse.
    is_folder: bool = False


class Browsed(Struct, frozen=True):
    """A forge's URL for a file that the source is known to have."""


# A string is a URL outside the site.
Target = Page | File | SitePath | Browsed | Missing | str


def split_url(url: str) -> tuple[str, str, str]:
    """The part before the query, the query with its `?`, and the fragment without its `#`."""
    rest, _, fragment = url.partition("#")
    path, mark, query = rest.partition("?")
    return path, mark + query, fragment


class Targets:
    def __init__(
        self, project: Project, catalog: Catalog, redirects: Redirects, generated: Mapping[str, str]
    ) -> None:
        """`generated` holds the files that other plugins add, from their paths to their addresses."""
        self.index = PageIndex(catalog)
        self._project = project
        self._catalog = catalog
        self._redirects = redirects
        self.generated = generated
        self._base_path = urlsplit(project.site_url).path.rstrip("/")
        self._orphans = {(text.volume.tree, text.guide.path) for _, _, text in catalog.orphans}
        self._browsed = {
            (volume.tree, version): None
            for version, volumes in catalog.volumes.items()
            for volume in volumes
            if volume.tree.forge
        }

    def find(self, link: Link, text: Text, page: Page) -> Target:
        written = split_url(link.url)[0].removeprefix("pathname://")
        if _SCHEME.match(written):
            return self.in_repository(written, page.edition, link.is_image) or link.url
        if not written:
            return page
        path = unquote(written).replace("\\", "/")
        files = list(self._candidates(path, link, text))
        found = next(filter(None, self._readings(path, files, link, text, page)), None)
        return found or Missing(text.volume.tree, files[0])

    def _readings(
        self, path: str, files: list[str], link: Link, text: Text, page: Page
    ) -> Iterator[Target | None]:
        """What the link can mean, in the order in which its author's tools would try."""
        # Docusaurus and Hugo read a link without an extension as an address, and the others as a file.
        is_address = text.guide.dialect in ("mdx", "hugo") and not is_markdown(path) and not link.is_image
        if is_address:
            yield self._by_address(path, text, page)
        # `/docs/x` is the default version's page, even if only the folder `docs` has an `x.md`.
        may_be_page = not link.is_image and not (is_address and path.startswith("/"))
        for file in files:
            yield (may_be_page and self._page_for(text.volume.tree, file, page.edition)) or None
            yield self._by_file(text, file, page.edition, link.is_image)
        if may_be_page and text.volume.links.route is not None:
            yield self._by_id(path, text, page)
        if not is_address:
            yield self._by_address(path, text, page)
        yield self._outside(link.url, path, text)

    def in_repository(
        self, url: str, edition: Edition, is_image: bool = False
    ) -> Page | Browsed | Missing | None:
        """For the forge's URL of a path in one of the sources: its page, or whether it exists."""
        if not re.search(r"/(blob|tree|raw)/|//raw\.", url):
            return None
        is_raw = is_image or bool(re.search(r"/raw/|//raw\.", url))
        found: Browsed | Missing | None = None
        for tree, version in self._browsed:
            if not tree.forge or (path := tree.forge.path_of(url)) is None:
                continue
            if not is_raw and (page := self._page_for(tree, join(path), Edition(version, edition.language))):
                # The usual branch stands for whichever version the reader is in.
                is_moving = version == self._catalog.moving_version
                return self._catalog.editions[edition].pages.get(page.id, page) if is_moving else page
            found = found or Missing(tree, path) if tree.locate(join(path)) is None else Browsed()
        return found

    def _candidates(self, path: str, link: Link, text: Text) -> Iterator[str]:
        rules, guide = text.volume.links, text.guide
        for prefix, folder in rules.prefixes.items():
            if path.startswith(prefix):
                yield join(folder, path.removeprefix(prefix))
        path = path.removeprefix(REF_PREFIX)
        if not path.startswith("/"):
            own = [path_of(text, link.include)] if link.include else []
            yield from (
                join(posixpath.dirname(file), path) for file in (*own, guide.path, guide.twin) if file
            )
        if path.startswith("/") or (guide.dialect in ("mdx", "hugo") and not path.startswith(".")):
            yield from (join(root, path) for root in rules.roots)

    def _by_file(self, text: Text, path: str, edition: Edition, is_image: bool) -> Target | None:
        tree, rules = text.volume.tree, text.volume.links
        if (tree, path) in self._orphans:
            return None
        if tree.locate(path) is None or (tree.is_folder(path) and (is_image or tree.source == SITE)):
            return SitePath(self.generated[path]) if tree.source == SITE and path in self.generated else None
        if tree.source == SITE:
            return None if is_markdown(path) else SitePath(path)
        if tree.is_folder(path):
            chapter = self._catalog.editions[edition].chapters.get(
                join(text.volume.options.into, below(path, text.volume.folders[0]))
            )
            if chapter and is_below(path, text.volume.folders[0]) and (rules.route or not tree.forge):
                return self._catalog.editions[edition].pages[chapter.index or ""]
            return tree.forge.link("tree", path) if tree.forge else Missing(tree, path, is_folder=True)
        is_static = not is_markdown(path) and any(is_below(path, folder) for folder in rules.static)
        if tree.forge and not (is_image or is_static or _ATTACHMENT.search(path)):
            return tree.forge.link("blob", path)
        return File(tree, path)

    def _page_for(self, tree: Tree, path: str, edition: Edition) -> Page | None:
        names = (
            [path]
            if is_markdown(path)
            else [join(path, name) for name in ("README.md", "index.md", "_index.md", "readme.md")]
        )
        if not is_markdown(path) and tree.locate(path) is None:
            names += [f"{path}.md", f"{path}.mdx"]
        for name in names:
            if page := self.index.by_file(tree, name, edition):
                return page
        real = tree.locate(path)
        return self.index.by_file(tree, real, edition) if real and real != path else None

    def _by_id(self, path: str, text: Text, page: Page) -> Page | None:
        """A page that another source provides, or one that Hugo's `ref` names by its file alone."""
        name = without_suffix(path.removeprefix(REF_PREFIX))
        if path.startswith(REF_PREFIX):
            named = [
                each
                for each in self._catalog.editions[page.edition].pages.values()
                if f"/{each.id}".lower().endswith(f"/{join(name)}".lower())
            ]
            return named[0] if len(named) == 1 else None
        name = join("" if path.startswith("/") else posixpath.dirname(page.id), name)
        names = [name] if is_markdown(path) else [name, join(name, "index"), join(name, "README")]
        # The site's own pages are in every version, and may link to a guide that only some have.
        versions = [page.edition.version]
        if text.volume.tree.source == SITE:
            versions += [self._catalog.default.version, *self._catalog.versions]
        editions = (self._catalog.editions[Edition(version, page.edition.language)] for version in versions)
        return next((each.pages[name] for each in editions for name in names if name in each.pages), None)

    def _by_address(self, path: str, text: Text, page: Page) -> Target | None:
        catalog, edition = self._catalog, page.edition
        if path.startswith("/"):
            address = join(path.removeprefix(f"{self._base_path}/"))
            head, _, rest = address.partition("/")
            if language := match_language(head, catalog.languages):
                # Naming the page's own language is no wish to leave the reader's.
                edition = edition if language == text.guide.language else Edition(edition.version, language)
            routes = [rest if language else address]
        elif text.volume.links.route is None:
            return None
        else:
            routes = [join(base, path) for base in self.index.bases_of(text, edition.version)]
            address = join(posixpath.dirname(page.address), path)
        for route in routes:
            if found := self.index.by_route(route, edition, text.volume.tree.source):
                return found
        # A link to a renamed page's old address would work, and is reported so that it gets mended.
        is_renamed = f"/{address_key(address)}/" in self._redirects.moves.found
        redirect = None if is_renamed else self._redirects.exact.get(address_key(address))
        found = catalog.page_at(redirect.target if redirect else address) or catalog.page_at(routes[0])
        if found and not is_markdown(path):
            return catalog.editions[Edition(found.edition.version, edition.language)].pages.get(
                found.id, found
            )
        if redirect:
            return SitePath(address)
        is_own = (
            address and not is_markdown(address) and catalog.volumes[edition.version][0].tree.is_file(address)
        )
        return (
            SitePath(address)
            if is_own or address_key(address) in map(address_key, self.generated.values())
            else None
        )

    def _outside(self, url: str, path: str, text: Text) -> str | None:
        head, _, rest = path.lstrip("/").partition("/")
        plain = f"/{rest}" if match_language(head, self._catalog.languages) else path
        for spelling in (path, plain):
            for prefix, base in sorted(self._project.options.elsewhere.items(), reverse=True):
                if path.startswith("/") and is_below(join(spelling), join(prefix)):
                    tail = spelling.lstrip("/")[len(join(prefix)) :].lstrip("/")
                    return f"{base.rstrip('/')}/{quote(tail)}"
        # GitHub lets `../../issues` climb out of the files and into the project's other pages.
        if (forge := text.volume.tree.forge) and path.startswith("../"):
            climbed = urljoin(forge.link("blob", text.guide.path), split_url(url)[0])
            if climbed.removeprefix(f"{forge.web_url}/").partition("/")[
                0
            ] in _FORGE_PAGES and not climbed.startswith(forge.link("blob", "")):
                return climbed
        return None

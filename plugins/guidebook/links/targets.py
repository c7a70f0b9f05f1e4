"""Find the page, file or URL that a link refers to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from unicodedata import normalize
from urllib.parse import unquote, urljoin

from guidebook.catalog.addresses import fill
from guidebook.catalog.model import Catalog, Edition, File, Page
from guidebook.config.project import Project
from guidebook.findings import SITE
from guidebook.links.by_address import AddressLinks
from guidebook.links.model import Browsed, Missing, SitePath, Target, split_url
from guidebook.links.page_index import PageIndex
from guidebook.links.redirects.plan import Redirects
from guidebook.reading.markdown.model import Link
from guidebook.reading.model import BY_NAME, STANDALONE, Guide, SourceVersion
from guidebook.reading.paths import path_of, through_mounts
from guidebook.sources.forge import repository_key
from guidebook.sources.tree import Tree, below, is_below, join
from guidebook.support.file_names import is_attachment, is_markdown, without_suffix
from guidebook.support.text import composed

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_INDEX_FILES = ("README.md", "index.md", "_index.md", "readme.md")
_FORGE_PAGES = "issues pull pulls releases tags wiki discussions commit commits compare actions tree blob"


class Targets:
    def __init__(
        self,
        project: Project,
        catalog: Catalog,
        redirects: Redirects,
        added_files: Mapping[Edition, Mapping[str, str]],
    ) -> None:
        """`added_files` maps the path of each file that other plugins add to its address, by edition."""
        self._added_files = added_files
        self._catalog = catalog
        self._index = PageIndex(catalog)
        self._addresses = AddressLinks(project, catalog, self._index, redirects, added_files)
        self._orphans = {(guide.source.tree, guide.path) for _, _, guide in catalog.orphans}
        self._browsed: dict[str, dict[tuple[Tree, str], SourceVersion]] = defaultdict(dict)
        for version, sources in catalog.sources.items():
            for source in sources:
                if source.tree.forge:
                    self._browsed[repository_key(source.tree.forge.web_url)][source.tree, version] = source

    def find(self, link: Link, guide: Guide, page: Page) -> Target:
        written = split_url(link.url)[0].removeprefix("pathname://")
        if _SCHEME.match(written):
            in_source = self.in_repository(written, page.edition, link.is_image)
            return in_source or self._addresses.of_own_url(written, guide) or link.url
        if not written:
            return page
        path = unquote(written).replace("\\", "/")
        spellings = dict.fromkeys((path, normalize("NFC", path), normalize("NFD", path)))
        files = [file for spelling in spellings for file in self._candidates(spelling, link, guide, page)]
        missing = None
        for found in filter(None, self._readings(composed(path), files, link, guide, page)):
            # If the file exists but is not published, try the link's other meanings. Another source may
            # publish a page in its place.
            if not (isinstance(found, Missing) and found.reason):
                return found
            missing = missing or found
        return missing or Missing(guide.source.tree, files[0], alternatives=tuple(files))

    def _readings(
        self, path: str, files: list[str], link: Link, guide: Guide, page: Page
    ) -> Iterator[Target | None]:
        """Yield the link's possible targets, in the order in which upstream's site generator tries them."""
        is_address = guide.source.links.prefers_addresses and not is_markdown(path) and not link.is_image
        # On the site's own pages, `/docs/` is an address, even if a chapter has the id `docs`.
        if is_address or (guide.source.is_own and path.startswith("/") and path.endswith("/")):
            yield self._addresses.find(path, guide, page)
        # `/docs/x` means the default version's page, even if only the development version has `docs/x.md`.
        may_be_page = not link.is_image and not (is_address and path.startswith("/"))
        for file in files:
            yield (may_be_page and self._page_for(guide.source.tree, file, page.edition)) or None
            yield self._by_file(guide, file, page.edition, link.is_image)
        if may_be_page and guide.source.links.route is not None:
            yield self._by_id(path, guide, page)
        elif may_be_page and is_markdown(path) and (other := self._by_id(path, guide, page)):
            # The file may have been a copy, whose place another source's guide has taken.
            yield other if other.kind == "guide" and other.guide.source.name != guide.source.name else None
        if not is_address:
            yield self._addresses.find(path, guide, page)
        if may_be_page and path.startswith("../") and len(self._catalog.series) > 1:
            yield self._by_id(path, guide, page)
        yield self._addresses.elsewhere(path)
        yield _forge_page(link.url, guide, link.is_image)

    def in_repository(
        self, url: str, edition: Edition, is_image: bool = False
    ) -> Page | Browsed | Missing | None:
        """Resolve a URL on a host such as GitHub that points into the repository of one of the sources.

        Return the file's page if it has one, `Browsed` if the file exists without a page, or `Missing` if the
        file does not exist. Return None for any other URL.
        """
        if not re.search(r"/(blob|tree|raw|src)/|//raw\.", url):
            return None
        is_raw = is_image or bool(re.search(r"/raw/|//raw\.", url))
        found: Browsed | Missing | None = None
        browsed = self._browsed.get(repository_key(url), {})
        for (tree, version), source in browsed.items():
            if not tree.forge or (path := tree.forge.path_of(url)) is None:
                continue
            if not is_raw and (page := self._page_for(tree, join(path), Edition(version, edition.language))):
                # A link to the development branch means the reader's version, or else the default one.
                # A link to a translation's file keeps that translation's language.
                editions = [
                    Edition(each, page.edition.language)
                    for each in (edition.version, self._catalog.default.version)
                ]
                nearer = (
                    self._catalog.editions[each].pages.get(page.id)
                    for each in editions[: 1 + bool(page.series)]
                )
                return next(filter(None, nearer), page) if source.is_development else page
            found = Browsed() if tree.locate(join(path)) is not None else found or Missing(tree, path)
        own = (tree for tree, version in browsed if version == edition.version)
        if isinstance(found, Missing) and any(_came_later(found, tree) for tree in own):
            return Browsed()
        return found or (None if is_raw else self._at_other_ref(url, browsed, edition.language))

    def _at_other_ref(
        self, url: str, browsed: dict[tuple[Tree, str], SourceVersion], language: str
    ) -> Page | None:
        """Resolve a repository URL whose branch or tag is not one that the site builds.

        This applies only to sources that are versioned separately from the site. It tries the version with
        matching numbers, such as `1.2` for the tag `v1.2.3`, and then the default version.
        """
        written = re.search(r"/(?:blob|tree|src(?:/branch|/tag)?)/(?:refs/\w+/)?(.+)", unquote(url))
        steps = written[1].split("/") if written else []
        own = {key: source for key, source in browsed.items() if source.options.versions}
        # Try refs of one to three path segments, since a ref can contain slashes. Leave a link to a commit id
        # alone, since it means exactly that revision.
        for length in range(1, 4) if steps and not re.fullmatch("[0-9a-f]{7,}", steps[0]) else ():
            numbers = re.findall(r"\d+", "/".join(steps[:length]))
            named = [
                key
                for key, each in own.items()
                if (mine := re.findall(r"\d+", each.version)) and mine == numbers[: len(mine)]
            ]
            for tree, version in [*named, *(key for key in own if key[1] == self._catalog.default.version)]:
                if page := self._page_for(tree, join(*steps[length:]), Edition(version, language)):
                    return page
        return None

    def _candidates(self, path: str, link: Link, guide: Guide, page: Page) -> Iterator[str]:
        rules = guide.source.links
        for prefix, folder in rules.prefixes.items():
            if path.startswith(prefix):
                yield join(folder, path.removeprefix(prefix))
        is_by_name, path = path.startswith(BY_NAME), path.removeprefix(BY_NAME)
        if not path.startswith("/"):
            own = [path_of(guide, link.include)] if link.include else []
            for file in filter(None, (*own, guide.path, guide.translation.twin)):
                yield from through_mounts(rules, posixpath.dirname(file), path)
            if is_by_name and posixpath.basename(guide.path).startswith("index."):
                # A page that is a folder of its own names its siblings as if it were a file beside them.
                yield from through_mounts(rules, join(guide.path, "../.."), path)
        if path.startswith("/") or (rules.prefers_addresses and not path.startswith(".")):
            for root in rules.roots:
                yield from through_mounts(rules, root, path.removeprefix(rules.base_path))
        forge = guide.source.tree.forge
        # GitHub Pages serves a site below its repository's name, which often only the workflow says.
        if forge and path.startswith(project := f"/{posixpath.basename(forge.web_url)}/") and rules.route:
            yield from (join(root, path.removeprefix(project)) for root in rules.roots)
        if rules.route and rules.trailing_slash and not path.startswith("/") and not is_markdown(path):
            # Browsers resolve relative links from the page's address, which is a folder.
            yield join(without_suffix(guide.path), path)
            address = self._index.bases_of(guide, page.edition.version)[0]
            yield from (join(root, address, path) for root in rules.roots)

    def _by_file(self, guide: Guide, path: str, edition: Edition, is_image: bool) -> Target | None:
        tree, rules = guide.source.tree, guide.source.links
        if (tree, path) in self._orphans:
            return None
        if tree.locate(path) is None or (tree.is_folder(path) and (is_image or tree.source == SITE)):
            added = self._added_files.get(edition, {}) if guide.source.is_own else {}
            return SitePath(added[path]) if path in added else None
        if tree.source == SITE:
            if path in self._catalog.own_files:
                return SitePath(path)
            reason = self._catalog.withholding.reason(tree, path, "link")
            return Missing(tree, path, reason=reason) if reason else None
        if tree.is_folder(path):
            chapter = self._catalog.editions[edition].chapters.get(
                join(guide.source.options.into, below(path, guide.source.folders[0]))
            )
            if chapter and is_below(path, guide.source.folders[0]) and (rules.route or not tree.forge):
                return self._catalog.editions[edition].index_of(chapter.id)
            return tree.forge.link("tree", path) if tree.forge else Missing(tree, path, is_folder=True)
        is_static = not is_markdown(path) and any(is_below(path, folder) for folder in rules.static)
        withholding = self._catalog.withholding
        if tree.forge and not (is_image or is_static or is_attachment(path)):
            reason = withholding.draft_reason(tree, path)
            return Missing(tree, path, reason=reason) if reason else tree.forge.link("blob", path)
        reason = withholding.reason(tree, path, "link")
        return Missing(tree, path, reason=reason) if reason else File(tree, path)

    def _page_for(self, tree: Tree, path: str, edition: Edition) -> Page | None:
        is_page = is_markdown(path) or self._catalog.withholding.is_converted(tree, path)
        names = [path] if is_page else [join(path, name) for name in _INDEX_FILES]
        if not is_page and tree.locate(path) is None:
            names += [f"{path}.md", f"{path}.mdx"]
        for name in names:
            if page := self._index.by_file(tree, name, edition):
                return page
        real = tree.locate(path)
        return self._index.by_file(tree, real, edition) if real and real != path else None

    def _by_id(self, path: str, guide: Guide, page: Page) -> Page | None:
        """Find a page that another source provides, or that is named by its file name alone."""
        name = without_suffix(path.removeprefix(BY_NAME))
        if path.startswith(BY_NAME):
            name = re.sub(r"(?:/_?index)?\.html$", "", name)
            pages = self._catalog.editions[page.edition].pages
            endings = tuple(f"/{join(name, end)}".lower() for end in ("", "_index", "index"))
            named = [each for each in pages.values() if f"/{each.id}".lower().endswith(endings)]
            # Also try the path without the documentation's folder, which page ids do not include.
            inner = join(name).removeprefix(fill(guide.source.links.route or "", "", ""))
            return named[0] if len(named) == 1 else pages.get(inner)
        folder = posixpath.dirname(page.id.removeprefix(f"{STANDALONE}/") if guide.source.is_own else page.id)
        name = join("" if path.startswith("/") else folder, name)
        names = [name] if is_markdown(path) else [name, join(name, "index"), join(name, "README")]
        if path.startswith("/") and is_markdown(path):
            # The path may start at the repository's root, as `/docs/a.md` does. Also try it without the
            # source's folder (`docs`), which page ids do not include.
            names += (below(name, each) for each in guide.source.folders if each and is_below(name, each))
        # The site's own pages are in every version, and may link to a guide that only some have.
        versions = [page.edition.version]
        if page.series:
            versions += [self._catalog.default.version]
        if guide.source.name == SITE:
            versions += [self._catalog.default.version, *self._catalog.versions]
        editions = (self._catalog.editions[Edition(version, page.edition.language)] for version in versions)
        return next((each.pages[name] for each in editions for name in names if name in each.pages), None)


def _forge_page(url: str, guide: Guide, is_image: bool) -> str | None:
    """Resolve links such as `../../issues`, which on GitHub lead to the project's other pages."""
    if not (forge := guide.source.tree.forge) or not url.startswith("../"):
        return None
    climbed = urljoin(forge.link("blob", guide.path), split_url(url)[0])
    section = climbed.removeprefix(f"{forge.web_url}/").partition("/")[0]
    is_page = section in _FORGE_PAGES.split() and not climbed.startswith(forge.link("blob", ""))
    if is_page and is_image:
        # The image is on another branch. A `blob` URL would serve GitHub's page around it.
        return climbed.replace(f"{forge.web_url}/blob/", f"{forge.web_url}/raw/", 1)
    return climbed if is_page else None


def _came_later(missing: Missing, release: Tree) -> bool:
    """Whether a release has a file that a branch lacks only because the site reads an older commit of it."""
    return (
        release.locate(join(missing.path)) is not None and 0 < missing.tree.commit_time < release.commit_time
    )

"""Find the same page in another edition, even if it was renamed."""

from collections import defaultdict
from functools import lru_cache
from itertools import count

from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, guide_pages, is_hidden
from guidebook.config.project import Project
from guidebook.links.pairing import chained_renames
from guidebook.links.redirects.moves import Moves
from guidebook.render.articles import Articles
from guidebook.support.file_names import without_suffix
from guidebook.support.similarity import clear_matches, plain


class Counterparts:
    def __init__(
        self, project: Project, catalog: Catalog, editions: list[Edition], articles: Articles, moves: Moves
    ) -> None:
        self._catalog = catalog
        self._keeps_own_address = project.options.versions.canonical == "own"
        self._editions = dict.fromkeys(editions)
        # Each page gets a number, its "lineage", that stays the same in all versions even if the page is
        # renamed. `_lineages` maps (version, page id) to that number, and `_ids` maps (version, number) back
        # to a page id.
        self._lineages: dict[tuple[str, str], int] = {}
        self._ids: dict[tuple[str, int], str] = {}
        self._names: dict[Edition, dict[str, Page]] = {}
        # Include the default version, since every built version links to it.
        wanted = {catalog.default.version, *(each.version for each in editions)}
        pages: dict[tuple[str, str], dict[str, GuidePage]] = defaultdict(dict)
        for version in wanted:
            contents = catalog.editions[Edition(version, catalog.default.language)]
            for page in guide_pages(contents.pages.values()):
                pages[page.series, version][page.id] = page
        self._numbers = count()
        for series in catalog.series.values():
            versions = (catalog.edition_in(series, name, "").version for name in series.names)
            built = {each: pages[series.source, each] for each in versions if each in wanted}
            self._trace(project, built, articles, moves)

    def same(self, page: Page, edition: Edition) -> Page | None:
        pages = self._catalog.editions[edition].pages
        lineage = self._lineages.get((page.edition.version, page.id), -1)
        # The page with the same id in `edition` may be a different page, if the id was reused after a rename.
        # The two then have different lineage numbers.
        is_reused = lineage >= 0 and self._lineages.get((edition.version, page.id), lineage) != lineage
        found = None if is_reused else pages.get(page.id)
        found = found or pages.get(self._ids.get((edition.version, lineage), ""))
        if found or edition.version == page.edition.version:
            return found
        # The page may have become a chapter with the same name.
        namesake = self._by_name(edition).get(_name(page))
        return namesake if namesake and (_is_chapter(page) or _is_chapter(namesake)) else None

    def nearest(self, page: Page, viewed: Edition, edition: Edition) -> Page:
        """Return the same page in `edition`, or else the index of its nearest chapter there.

        `viewed` is the edition that the reader is in.
        """
        own, target = self._catalog.editions[viewed], self._catalog.editions[edition]
        # When switching versions from an unversioned page, go to the other version's home page. The
        # unversioned page would otherwise link to itself, and the switch would do nothing.
        if not page.versioned and not page.series and edition.version != viewed.version:
            return target.home
        if found := self.same(page, edition):
            return found
        if posts := own.blogs.lists.get(page.id):
            return target.pages[target.blogs.list_at[posts.blog.address]]
        led = (each.id for each in reversed(own.chapters.values()) if each.index == page.id)
        chapter = page.place.chapter if page.place else next(led, "")
        while chapter not in target.chapters:
            chapter = own.chapters[chapter].place.chapter
        return target.index_of(chapter)

    def in_this_run(self, page: Page) -> Page:
        """Return the same page in a version that this run builds, if there is one."""
        if not page.versioned or page.series or page.edition in self._editions:
            return page
        built = (each for each in self._editions if each.language == page.edition.language)
        return next(filter(None, (self.same(page, each) for each in built)), page)

    def canonical(self, page: Page) -> Page:
        """Return the page's copy in the default version, or else in the newest release."""
        if self._keeps_own_address or not page.versioned:
            return page
        series = self._catalog.series[page.series]
        for name in (series.default, *(each for each in series.names if each != series.development)):
            edition = self._catalog.edition_in(series, name, page.edition.language)
            if edition == page.edition:
                break
            other = self.same(page, edition) if edition in self._editions else None
            if other and other.kind == page.kind and not is_hidden(other):
                return self.canonical(other)
        return page

    def _by_name(self, edition: Edition) -> dict[str, Page]:
        if edition not in self._names:
            self._names[edition] = {
                _name(page): page for page in self._catalog.editions[edition].pages.values()
            }
        return self._names[edition]

    def _trace(
        self, project: Project, versions: dict[str, dict[str, GuidePage]], articles: Articles, moves: Moves
    ) -> None:
        """Fill `_lineages` and `_ids`, giving a page the same number in every version, even across renames.

        For speed, each version is compared only with the next newer one.
        """
        declared = {
            without_suffix(old): without_suffix(new or "") for old, new in project.options.redirects.items()
        }
        by_id: dict[str, int] = {}
        newer: dict[str, GuidePage] = {}
        newer_version = ""
        for version, pages in versions.items():
            only_here, only_newer = (
                [articles.identity(page) for name, page in ours.items() if name not in theirs]
                if newer
                else []
                for ours, theirs in ((pages, newer), (newer, pages))
            )
            renames = clear_matches(only_here, only_newer) | moves.renames.get(newer_version, {}) | declared
            chained = {old: by_id[new] for old, new in _chains(pages, newer, articles).items()}
            for name in pages:
                known = chained.get(name, by_id.get(name, by_id.get(renames.get(name, ""))))
                by_id[name] = self._lineages[version, name] = next(self._numbers) if known is None else known
                self._ids[version, by_id[name]] = name
            newer, newer_version = pages, version


def _chains(older: dict[str, GuidePage], newer: dict[str, GuidePage], articles: Articles) -> dict[str, str]:
    """Map old ids to new ids for renames in which another page took over the old id."""
    # Leave out the unchanged pages, so that they need not be rendered.
    same = {name for name in older.keys() & newer.keys() if older[name].guide.body == newer[name].guide.body}
    old, new = ([page for name, page in each.items() if name not in same] for each in (older, newer))
    return {was.id: now.id for was, now in chained_renames(old, new, {}, articles.identity)}


def _is_chapter(page: Page) -> bool:
    return page.kind == "listing" or page.guide.route.is_index


def _name(page: Page) -> str:
    return _plain_path(page.id.rpartition("/")[0] if _is_chapter(page) else page.id)


@lru_cache(maxsize=4096)
def _plain_path(path: str) -> str:
    return "/".join(map(plain, path.split("/")))

"""Match the headings recorded in the lock file with the current ones, and record the result."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from msgspec.structs import replace

from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, GuidePage, Page
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.links.headings.configured import configured_headings
from guidebook.links.headings.matching import moved, renamed, sketches_of
from guidebook.links.model import FormerAnchors, Place
from guidebook.links.redirects.plan import Redirects
from guidebook.render.articles import Articles
from guidebook.stored.lock import DEVELOPMENT, Headings
from guidebook.support.languages import language_key
from guidebook.support.values import grouped

# A special version name in the lock file. It records the headings of the pages whose address has no version
# in it, such as those of the default version.
_DEFAULT = "*"


def follow_headings(
    project: Project,
    catalog: Catalog,
    pages: list[GuidePage],
    articles: Articles,
    redirects: Redirects,
    recorded: Iterable[Headings],
) -> FormerAnchors:
    records: dict[tuple[str, str, str], list[Headings]] = defaultdict(list)
    for each in recorded:
        for version in each.versions:
            records[version, language_key(each.language), each.id].append(each)
    by_edition = grouped(pages, lambda page: page.edition)

    former = FormerAnchors()
    settled = set()
    for page, anchor, place in configured_headings(
        project, catalog, list(by_edition), articles, redirects, former.findings
    ):
        settled.add((page, anchor))
        if place:
            former.places.setdefault(page, {})[anchor] = place
    versions = {version for version, _, _ in records}
    published: dict[GuidePage, list[Headings]] = defaultdict(list)
    for edition, own in by_edition.items() if records else ():
        renames = redirects.moves.renames.get(edition.version, {})
        old_ids = grouped(renames, renames.get)
        earlier: dict[GuidePage, list[Headings]] = {page: [] for page in own}
        for page in own:
            language = language_key(page.guide.language)
            for version, name in product(_versions(catalog, page), (page.id, *old_ids[page.id])):
                published[page] += records.get((version, language, name), ())
                # A new release starts with the headings recorded for the development version.
                stored = version if version in versions else _development(page)
                earlier[page] += records.get((stored, language, name), ())
        _Follower(catalog.editions[edition].pages, articles, renames, former).follow(earlier, settled)
    # A heading that only the development version had was never published at a new release's address.
    former.lost[:] = [
        (page, anchor)
        for page, anchor in former.lost
        if any(anchor in each.anchors or anchor in each.earlier for each in published[page])
    ]
    former.findings.extend(map(_finding, former.lost))
    return former


def heading_records(
    catalog: Catalog, pages: Iterable[GuidePage], articles: Articles, former: FormerAnchors
) -> Iterator[Headings]:
    """Return the lock file's heading records. Versions with the same headings share one."""
    records: dict[str, Headings] = {}
    for page in (page for page in pages if page.guide.language == page.edition.language):
        anchors = {anchor: sketch for anchor, sketch in sketches_of(articles[page.guide]).items() if anchor}
        earlier = {
            anchor: ("" if place.page.id == page.id else place.page.id, place.anchor)
            for anchor, place in sorted(former.places.get(page, {}).items())
            if not isinstance(place.page, str)
        }
        record = Headings(page.edition.language, page.id, (), anchors, earlier)
        # Share one record between versions that have the same anchors, even if the text under the headings
        # differs. The record keeps the newest version's fingerprints of that text.
        first = records.get(key := repr((record.language, record.id, list(anchors), earlier)), record)
        records[key] = replace(first, versions=(*first.versions, *_versions(catalog, page)))
    return iter(records.values())


class _Follower:
    """Finds the current location of each heading that one edition used to have."""

    def __init__(
        self, pages: Mapping[str, Page], articles: Articles, renames: dict[str, str], former: FormerAnchors
    ) -> None:
        self._pages = pages
        self._articles = articles
        self._renames = renames
        self._former = former

    def follow(self, earlier: dict[GuidePage, list[Headings]], settled: set[tuple[GuidePage, str]]) -> None:
        gone: dict[tuple[GuidePage, str], str] = {}
        taken = set()
        for page, records in earlier.items():
            article = self._articles[page.guide]
            present = {*article.anchors, *(anchor for each in records for anchor in each.earlier)}
            for record in records:
                if own := [
                    each for each in record.anchors if each not in present and (page, each) not in settled
                ]:
                    matches = renamed(record.anchors, sketches_of(article), own)
                    gone |= {(page, each): record.anchors[each] for each in own if each not in matches}
                    taken |= {(page, each) for each in matches.values()}
                    for old, new in matches.items():
                        self._add(page, old, Place(page, new))
        fresh = {key: sketch for key, sketch in self._fresh(earlier) if key not in taken} if gone else {}
        for (page, old), (other, new) in moved(gone, fresh).items():
            self._add(page, old, Place(other, new))
        for page, records in earlier.items():
            for old, (name, anchor) in (item for each in records for item in each.earlier.items()):
                if old not in self._articles[page.guide].anchors and (page, old) not in settled:
                    gone[page, old] = ""
                    self._add(page, old, self._now(name or page.id, anchor))
        self._former.lost.extend(key for key in gone if key[1] not in self._former.places.get(key[0], ()))

    def _add(self, page: GuidePage, anchor: str, place: Place | None) -> None:
        if place:
            self._former.places.setdefault(page, {}).setdefault(anchor, place)

    def _fresh(self, earlier: dict[GuidePage, list[Headings]]) -> Iterator[tuple[tuple[GuidePage, str], str]]:
        """Yield the sections that the lock file has no record of. A lost heading may have become one."""
        for page, records in earlier.items():
            article = self._articles[page.guide]
            known = set.intersection(*({"", *each.anchors} for each in records)) if records else set()
            if any(each.id not in known for each in article.sections):
                for anchor, sketch in sketches_of(article).items():
                    if anchor not in known:
                        yield (page, anchor), sketch

    def _now(self, name: str, anchor: str) -> Place | None:
        """Return the current location of a recorded redirect target, which may itself have moved since."""
        page = self._pages.get(name) or self._pages.get(self._renames.get(name, ""))
        if not page or page.kind != "guide":
            return None
        if not anchor or anchor in self._articles[page.guide].anchors:
            return Place(page, anchor)
        return self._former.places.get(page, {}).get(anchor)


def _development(page: GuidePage) -> str:
    return f"{page.series}{OF_SOURCE}{DEVELOPMENT}" if page.series else DEVELOPMENT


def _versions(catalog: Catalog, page: GuidePage) -> list[str]:
    is_default = page.named_address is not None or len(catalog.series[page.series].names) == 1
    return [catalog.stored_version(page), _DEFAULT] if is_default else [catalog.stored_version(page)]


def _finding(lost: tuple[GuidePage, str]) -> Finding:
    page, anchor = lost
    message = f'the heading "{anchor}" was published, and no other clearly took its place'
    hint = f'; add "{page.id}#{anchor}: page#heading" under `redirects:`'
    return Finding("anchor-lost", message, page.guide.origin(), hint, (str(page.edition),), anchor)

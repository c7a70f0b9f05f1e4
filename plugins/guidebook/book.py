"""Assemble a checked book from a site's configuration."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.editions import Revisions, build_catalog
from guidebook.catalog.followed_options import followed_options, later_ids
from guidebook.catalog.loading.read_cache import ReadCache
from guidebook.catalog.loading.site_sources import SiteSources, read_sources
from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, address_key, guide_pages
from guidebook.catalog.navigation import Navigation, navigations_of
from guidebook.catalog.option_checks import check_options
from guidebook.catalog.selection import editions_showing, select_editions, writing_edition
from guidebook.catalog.written import WrittenPages
from guidebook.checks import content, site_config
from guidebook.checks import translations as translation_checks
from guidebook.checks.baseline import mark_accepted
from guidebook.checks.corrections import at_upstream_lines, correction_findings
from guidebook.checks.emptiness import empty_pages, empty_versions
from guidebook.checks.reachability import unreachable_pages
from guidebook.checks.replaced import replaced_findings
from guidebook.checks.settings_files import removed_settings
from guidebook.checks.severity import with_severities
from guidebook.checks.unversioned_urls import unversioned_urls
from guidebook.config.project import Project
from guidebook.extension import extensions
from guidebook.findings import Accepted, Finding, merge
from guidebook.links.counterparts import Counterparts
from guidebook.links.draft_files import withhold_draft_files
from guidebook.links.headings.following import follow_headings
from guidebook.links.linker import Linker
from guidebook.links.media import Media, gather_media
from guidebook.links.model import FormerAnchors, Linked
from guidebook.links.redirects.plan import Redirects, plan_redirects
from guidebook.links.redirects.renames import new_renames
from guidebook.links.single_page import pages_needed_for
from guidebook.links.site_links import SiteLinks
from guidebook.reading.markdown.model import Article
from guidebook.render.articles import Articles
from guidebook.stored.baseline import read_baseline
from guidebook.stored.lock import Lock, Pin, Renamed, read_lock
from guidebook.support.text import counted
from guidebook.support.workers import pause, rare_collections
from guidebook.translations.tracking import Translations, track


class Inputs(Struct, frozen=True):
    """What a book is assembled from, besides its project and its lock."""

    sources: SiteSources
    editions: list[Edition]
    revisions: Revisions
    # The files that other plugins add: for each edition, a map from path to address.
    added_files: dict[Edition, dict[str, str]]
    # The guides that upstream has renamed while an option still uses the old name.
    renames: list[Renamed]
    # A finding for each option that names a guide that no longer exists.
    option_findings: list[Finding]


class Book(Struct, frozen=True, eq=False):
    """A site that has been read and checked, and is ready to be composed."""

    project: Project
    lock: Lock
    inputs: Inputs
    pins: list[Pin]
    catalog: Catalog
    # The editions (pairs of a version and a language) that this run builds, and the pages in them.
    editions: list[Edition]
    pages: list[Page]
    articles: Articles
    navigations: dict[Edition, Navigation]
    redirects: Redirects
    counterparts: Counterparts
    links: dict[GuidePage, Linked]
    site_links: SiteLinks
    media: Media
    former_anchors: FormerAnchors
    translations: Translations
    baseline: list[Accepted] = []
    findings: list[Finding] = []
    # The findings before duplicates are merged. A fault that is in three editions is listed three times, each
    # time with its line number in that edition.
    sightings: list[Finding] = []
    # What other plugins did to the pages. `build` fills it in.
    written: WrittenPages = WrittenPages()

    def quoted_title(self, page: GuidePage) -> str:
        """Return the title to show when another page or file mentions a guide.

        If another plugin changed the title, return the changed one.
        """
        return self.written[page].text(self.articles.title(page.guide))

    def quoted_description(self, page: Page, navigation: Navigation) -> str:
        written = self.written[page]
        own = written.description
        return written.text(navigation.description(page)) if own is None else own

    def quoted_article(self, page: GuidePage) -> Article:
        """Return the article from which to take a page's summary.

        If other plugins removed text from the article, return their version, so that the summary does not
        reveal that text. Otherwise return the original, since additions such as a banner do not belong in a
        summary.
        """
        written = self.written[page]
        return written.article if written.article and written.has_lost_text else self.articles[page.guide]

    @property
    def guide_pages(self) -> list[GuidePage]:
        return list(self.links)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.accepted]

    @property
    def open_errors(self) -> list[Finding]:
        """Return the findings that fail the build."""
        return [finding for finding in self.open_findings if finding.severity == "error"]

    @property
    def extent(self) -> str:
        return f"{counted(len(self.pages), 'page')} in {counted(len(self.editions), 'edition')}"


class HookResult(Struct, frozen=True):
    """What the site's other plugins do to one edition before it is rendered."""

    # The Markdown that they changed, by page id.
    bodies: dict[str, str] = {}
    # The ids of the pages that they remove.
    removed: set[str] = set()
    # The files that the plugins add, as a map from path to address.
    files: dict[str, str] = {}


@rare_collections()
def assemble(project: Project, lock: Lock | None = None, read_cache: ReadCache | None = None) -> Book:
    """Read, render, link and check a site. Every command gets its book from here.

    If `lock` is given, it is used instead of the lock file. Pass the same `read_cache` to repeated builds, so
    that unchanged sources are not read again.
    """
    lock = lock or read_lock(project.lock_file)
    read_cache = read_cache or ReadCache()
    book = _assembled(project, lock, lock.renames, read_cache)
    # Renamed guides can be detected only once the book is assembled. If an option names such a guide,
    # assemble again so that the option applies to the new name.
    found = new_renames(book.project.options, book.catalog, book.articles, book.redirects.moves, lock)
    _, renames = followed_options(project.options, {*lock.renames, *found})
    return book if renames == book.inputs.renames else _assembled(project, lock, renames, read_cache)


def _assembled(written: Project, lock: Lock, renames: Iterable[Renamed], read_cache: ReadCache) -> Book:
    options, followed = followed_options(written.options, renames)
    later = {each.old: later_ids(each.old, followed) for each in followed}
    project = replace(written, options=options, later_ids=later)
    sources = read_sources(project, lock.pins, read_cache)
    catalog = build_catalog(sources, project, Revisions())
    unused = check_options(catalog, written, lock, followed)
    editions = select_editions(catalog, project.task.editions, project.task.later_versions)
    hooked = editions_showing(catalog, editions, project.task.page) if project.task.page else editions
    results: dict[Edition, HookResult] = project.hooks(project, catalog, hooked) if project.hooks else {}
    revisions = _revisions_of(catalog, results)
    if revisions.bodies or revisions.removed:
        catalog = build_catalog(sources, project, revisions)
    added_files = {edition: each.files for edition, each in results.items()}
    inputs = Inputs(
        sources=sources,
        editions=editions,
        revisions=revisions,
        added_files=added_files,
        renames=followed,
        option_findings=unused,
    )
    return _book_of(project, lock, inputs, catalog)


@rare_collections()
def without_pages(book: Book, addresses: set[str]) -> Book:
    """Assemble a book again, without the pages that other plugins removed while it was rendered."""
    revisions = replace(book.inputs.revisions, removed=_removed_pages(book.catalog, addresses))
    catalog = build_catalog(book.inputs.sources, book.project, revisions)
    # Drop the removed pages from the lock file's list of published addresses. They were never published:
    # `guidebook update` recorded them only because it renders nothing, and so cannot see the removal.
    pages = (page for page in book.pages if page.address in addresses or not catalog.page_at(page.address))
    keys = {
        address_key(each) for page in pages for each in (page.address, page.named_address) if each is not None
    }
    records = (each for each in book.lock.addresses if address_key(each.moved_to or each.address) not in keys)
    lock = replace(book.lock, addresses=tuple(records))
    return _book_of(book.project, lock, replace(book.inputs, revisions=revisions), catalog)


def _book_of(project: Project, lock: Lock, inputs: Inputs, catalog: Catalog) -> Book:
    editions, added_files = inputs.editions, inputs.added_files
    alone = project.task.page
    pages = pages_needed_for(catalog, editions, alone) if alone else catalog.pages_of(editions)
    guides = guide_pages(pages)
    pause()
    articles = Articles(project, catalog.withholding)
    articles.prepare(guide for page in guides for guide in (page.guide, page.original) if guide)
    title_of = articles.title_if_rendered if alone and alone.is_first else articles.title
    navigations = navigations_of(catalog, editions, project, title_of)
    redirects = plan_redirects(project, catalog, articles, lock)
    counterparts = Counterparts(project, catalog, editions, articles, redirects.moves)
    former_anchors = follow_headings(project, catalog, guides, articles, redirects, lock.headings)
    linker = Linker(project, catalog, articles, redirects, counterparts, former_anchors, added_files)
    pause()
    links = linker.link_all(guides)
    site_links = SiteLinks(catalog, redirects, counterparts)
    withhold_draft_files(project, catalog, links, articles)
    media = gather_media(links, catalog, project.cache)
    translations = track(project, catalog, guides, lock.translations)
    book = Book(
        project=project,
        lock=lock,
        inputs=inputs,
        pins=inputs.sources.pins,
        catalog=catalog,
        editions=editions,
        pages=pages,
        articles=articles,
        navigations=navigations,
        redirects=redirects,
        counterparts=counterparts,
        links=links,
        site_links=site_links,
        media=media,
        former_anchors=former_anchors,
        translations=translations,
    )
    pause()
    return with_findings(book, [*_page_findings(book), *(() if alone else _site_findings(book))])


def _page_findings(book: Book) -> Iterator[Finding]:
    """Run the checks that look at one page at a time, and so also work on a book with only some pages."""
    guides = list(book.links)
    yield from content.content_findings(book.project, book.catalog, book.editions, guides, book.articles)
    yield from unversioned_urls(book.catalog, guides, book.articles)
    yield from (finding for linked in book.links.values() for finding in linked.findings)
    yield from (finding for each in extensions() for check in each.checks for finding in check(book))


def _site_findings(book: Book) -> Iterator[Finding]:
    project, catalog, articles, guides = book.project, book.catalog, book.articles, list(book.links)
    added_files = {path for each in book.inputs.added_files.values() for path in each}
    yield from book.inputs.option_findings
    yield from site_config.nav_findings(project, catalog, added_files)
    yield from site_config.absolute_links(guides, articles)
    yield from site_config.left_out_extensions(project, guides, articles)
    yield from site_config.feed_findings(project, catalog)
    yield from site_config.unrecorded_addresses(project, book.lock, catalog)
    yield from (*book.site_links.dead_links(project), *book.site_links.missing_images(project))
    yield from (*book.media.findings, *book.redirects.findings, *book.former_anchors.findings)
    yield from unreachable_pages(project, catalog, book.navigations, book.links, book.site_links)
    yield from translation_checks.stale_findings(book.translations).values()
    yield from translation_checks.untranslated_findings(catalog, guides, book.translations)
    yield from translation_checks.unrecorded_findings(project, book.translations)
    yield from translation_checks.orphans(catalog, book.editions, book.redirects.moves)
    yield from replaced_findings(catalog, book.editions, book.lock.replaced)
    yield from (*empty_pages(guides, articles), *empty_versions(project, catalog))
    if any(each.code for each in project.options.sources.values()):
        # Imported late, since its many patterns take long to compile.
        from guidebook.checks.names.check import unknown_names

        yield from unknown_names(project, catalog, guides, articles)
    yield from correction_findings(project, catalog)
    yield from removed_settings(catalog, book.lock.settings_files)
    if project.options.external.enabled:
        yield from content.external_findings(project, book.links, articles)


def _revisions_of(catalog: Catalog, results: dict[Edition, HookResult]) -> Revisions:
    """Collect the changes that other plugins made in all editions.

    An unversioned page is listed in several editions, but only one of them writes its file. Use the changes
    from that edition.
    """
    writers = {each.language: results[writing_edition(catalog, results, each.language)] for each in results}
    bodies: dict[Edition, dict[str, str]] = {}
    removed: set[str] = set()
    for edition, contents in catalog.editions.items():
        for name, page in contents.pages.items() if edition.language in writers else ():
            result = results.get(edition) if page.versioned else writers[edition.language]
            if result and name in result.bodies:
                bodies.setdefault(edition, {})[name] = result.bodies[name]
            if result and name in result.removed:
                removed.add(page.address)
    return Revisions(bodies=bodies, removed=_removed_pages(catalog, removed) if removed else {})


def _removed_pages(catalog: Catalog, addresses: set[str]) -> dict[Edition, dict[str, Page]]:
    """Return the removed pages of each edition: the pages at `addresses`, plus those removed earlier."""
    return {
        edition: each.removed | {name: page for name, page in each.pages.items() if page.address in addresses}
        for edition, each in catalog.editions.items()
    }


def with_findings(book: Book, sightings: list[Finding]) -> Book:
    """Return the book with its baseline (the list of accepted findings) and its findings filled in.

    `sightings` holds the raw findings, in which a fault is repeated for each edition that has it. The repeats
    are merged. Each finding is then given a severity and looked up in the baseline.
    """
    file, stale = book.project.baseline_file, translation_checks.stale_by_original(book.translations)
    book = replace(book, baseline=read_baseline(file, book.project.planned_content(file), stale))
    findings = judged(book, merge(at_upstream_lines(sightings, book.catalog)))
    return replace(book, findings=findings, sightings=sightings)


def judged(book: Book, findings: list[Finding]) -> list[Finding]:
    """Give each finding its severity, and mark those that the baseline accepts."""
    findings = with_severities(findings, book.project)
    return mark_accepted(findings, book.baseline, book.catalog, book.redirects.moves.renames)

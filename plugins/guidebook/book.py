"""The stages up to the checks, in order."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

from msgspec import Struct

from guidebook.catalog.articles import Articles
from guidebook.catalog.editions import build_catalog
from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, address_key, guide_pages
from guidebook.catalog.navigation import Navigation
from guidebook.catalog.selection import select_editions
from guidebook.checks.baseline import mark_accepted, read_baseline
from guidebook.checks.content import content_findings, external_findings
from guidebook.checks.examples.stage import check_examples
from guidebook.checks.first_baseline import VOUCHED
from guidebook.checks.reachability import unreachable_pages
from guidebook.checks.replaced import replaced_findings
from guidebook.checks.severity import with_severities
from guidebook.checks.site_config import absolute_links, feed_findings, left_out_extensions, nav_findings
from guidebook.checks.translations import orphans, stale_findings, unrecorded_findings, untranslated_findings
from guidebook.findings import SITE, Finding, Origin, merge
from guidebook.formats.read_cache import ReadCache
from guidebook.formats.site_sources import read_sources
from guidebook.links.counterparts import Counterparts
from guidebook.links.draft_files import draft_only_files
from guidebook.links.headings.following import follow_headings
from guidebook.links.headings.model import FormerAnchors
from guidebook.links.linker import Linker
from guidebook.links.media import Media, gather_media
from guidebook.links.model import File, Linked
from guidebook.links.redirects.plan import Redirects, plan_redirects
from guidebook.links.site_links import SiteLinks
from guidebook.project import Project, SiteMarkdown
from guidebook.sources.lock import Lock, Pin
from guidebook.text import counted
from guidebook.translations.tracking import Translations, judge_ahead, track
from guidebook.workers import warming


class Book(Struct, frozen=True, kw_only=True, eq=False):
    """A site, read and checked, and ready to be composed."""

    project: Project
    lock: Lock
    pins: list[Pin]
    catalog: Catalog
    # The editions of this run, and the pages that they publish.
    editions: list[Edition]
    pages: list[Page]
    articles: Articles
    navigations: dict[Edition, Navigation]
    redirects: Redirects
    counterparts: Counterparts
    site_links: SiteLinks
    former_anchors: FormerAnchors
    links: dict[GuidePage, Linked]
    media: Media
    translations: Translations
    # The stale translations whose readers are told.
    stale_pages: set[GuidePage]
    findings: list[Finding]
    # Findings before they were merged: one for each edition, at the line that it has there.
    sightings: list[Finding]

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.accepted]

    @property
    def extent(self) -> str:
        return f"{counted(len(self.pages), 'page')} in {counted(len(self.editions), 'edition')}"


class Revision(Struct, frozen=True):
    """What the host's other plugins do to one edition before it is rendered."""

    # The Markdown that they changed, by page id.
    bodies: dict[str, str] = {}
    # The files that they add, from their paths to their addresses.
    files: dict[str, str] = {}


Reviser = Callable[[Catalog, list[Edition]], dict[Edition, Revision]]


def assemble(
    project: Project,
    site_markdown: SiteMarkdown,
    lock: Lock,
    recall: ReadCache | None = None,
    revise: Reviser | None = None,
) -> Book:
    """`recall` keeps sources between the builds of one process."""
    sources = read_sources(project, lock.pins, recall or ReadCache())
    catalog = build_catalog(sources, project, {})
    editions = select_editions(catalog, project.editions)
    revisions = revise(catalog, editions) if revise else {}
    if bodies := {edition: each.bodies for edition, each in revisions.items() if each.bodies}:
        catalog = build_catalog(sources, project, bodies)
    added = {edition: each.files for edition, each in revisions.items()}

    pages = catalog.pages_of(editions)
    guides = guide_pages(pages)
    articles = Articles(project, site_markdown, catalog.withholding)
    with warming(project.cache, partial(judge_ahead, project, catalog, guides, lock.translations)):
        articles.prepare(guide for page in guides for guide in (page.guide, page.original) if guide)

    redirects = plan_redirects(project, catalog, articles, lock)
    counterparts = Counterparts(project, catalog, editions, articles, redirects.moves)
    linker = Linker(project, catalog, articles, redirects, counterparts, added)
    linking = cache(partial(_linked, linker, guides, catalog, project, articles))
    examples = list(check_examples(project, catalog, guides, articles, meanwhile=linking))
    links, media = linking()
    former_anchors = follow_headings(project, catalog, guides, articles, redirects, lock.headings)
    site_links = SiteLinks(catalog, redirects, counterparts)

    navigations = {each: Navigation(catalog.editions[each], project, articles.title) for each in editions}
    translations = track(project, catalog, guides, lock.translations)
    baseline = read_baseline(project.baseline_file)
    stale = stale_findings(catalog, translations, baseline)
    sightings = [
        *content_findings(project, catalog, editions, guides, articles),
        *nav_findings(project, catalog, {path for files in added.values() for path in files}),
        *absolute_links(guides, articles),
        *left_out_extensions(project, guides, articles),
        *(finding for linked in links.values() for finding in linked.findings),
        *site_links.dead_links(project),
        *site_links.missing_images(project),
        *unreachable_pages(project, catalog, navigations, links, site_links),
        *feed_findings(project, catalog),
        *media.findings,
        *redirects.findings,
        *former_anchors.findings,
        *stale.values(),
        *untranslated_findings(catalog, guides, translations),
        *unrecorded_findings(project, translations),
        *orphans(catalog, editions, redirects.moves),
        *examples,
        *replaced_findings(catalog, editions, lock.replaced),
        *_lock_outdated(project, lock, catalog),
        *(external_findings(project, links, articles) if project.options.external.enabled else ()),
    ]
    findings = with_severities(merge(sightings), project)
    findings = mark_accepted(findings, baseline, catalog)
    return Book(
        project=project,
        lock=lock,
        pins=sources.pins,
        catalog=catalog,
        editions=editions,
        pages=pages,
        articles=articles,
        navigations=navigations,
        redirects=redirects,
        counterparts=counterparts,
        site_links=site_links,
        former_anchors=former_anchors,
        links=links,
        media=media,
        translations=translations,
        stale_pages={page for page, finding in stale.items() if finding.subject != VOUCHED},
        findings=findings,
        sightings=sightings,
    )


def _linked(
    linker: Linker, pages: list[GuidePage], catalog: Catalog, project: Project, articles: Articles
) -> tuple[dict[GuidePage, Linked], Media]:
    links = {page: linker.link(page) for page in pages}
    for address in draft_only_files(project, catalog, links, articles):
        catalog.static.pop(address, None)
        catalog.own_files.discard(address)
    used = defaultdict(list)
    for page, linked in links.items():
        for destination in linked.all_destinations:
            if isinstance(destination.target, File):
                used[destination.target].append(str(page.edition))
    return links, gather_media(used, catalog, project.cache)


def _lock_outdated(project: Project, lock: Lock, catalog: Catalog) -> Iterator[Finding]:
    recorded = {address_key(record.address) for record in lock.addresses if not record.moved_to}
    new = [page for key, page in catalog.by_address.items() if key not in recorded]
    if new and project.lock_file.exists():
        hint = f" ({len(new)}, such as /{new[0].address}); run `guidebook update --keep-pins`"
        yield Finding(
            "lock-outdated", "some addresses are not recorded yet", Origin(SITE, project.lock_file.name), hint
        )

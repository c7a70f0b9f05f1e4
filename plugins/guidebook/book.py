"""The stages in order: sources, formats, catalog, markdown and diagrams, checks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from guidebook.catalog.editions import build_catalog
from guidebook.catalog.model import Catalog, Edition, Page, address_key
from guidebook.catalog.navigation import Navigation
from guidebook.catalog.selection import select_editions
from guidebook.checks.baseline import mark_accepted, read_baseline
from guidebook.checks.content import content_findings, external_findings
from guidebook.checks.examples.stage import check_examples
from guidebook.checks.links.linker import Linker
from guidebook.checks.links.model import File, Linked
from guidebook.checks.media import Media, gather_media
from guidebook.checks.redirects.plan import Redirects, plan_redirects
from guidebook.checks.reporting import counted
from guidebook.checks.severity import with_severities
from guidebook.checks.site_config import absolute_links, left_out_extensions, nav_findings
from guidebook.checks.translations import Translations, check_translations, orphans
from guidebook.findings import SITE, Finding, Origin, merge
from guidebook.formats.recall import Recall
from guidebook.formats.volumes import read_library
from guidebook.markdown.articles import Articles
from guidebook.project import Project, SiteMarkdown
from guidebook.sources.lock import Lock, Pin


class Book(Struct, frozen=True, kw_only=True, eq=False):
    """A site, read and checked, and ready to be published."""

    project: Project
    lock: Lock
    pins: list[Pin]
    catalog: Catalog
    # The editions of this run, and the pages that they publish.
    editions: list[Edition]
    pages: list[Page]
    articles: Articles
    redirects: Redirects
    linker: Linker
    links: dict[Page, Linked]
    media: Media
    translations: Translations
    # The stale translations that nobody has accepted, whose readers are told.
    stale_pages: set[Page]
    findings: list[Finding]

    @property
    def extent(self) -> str:
        return f"{counted(len(self.pages), 'page')} in {counted(len(self.editions), 'edition')}"

    def navigation(self, edition: Edition) -> Navigation:
        return Navigation(self.catalog.editions[edition], self.project, self.articles.title)

    def media_for(self, linked: Linked) -> Media:
        """The places of all that these links need, with the contents of what the book lacks."""
        new: dict[File, list[str]] = {
            each.target: []
            for each in linked.destinations
            if isinstance(each.target, File) and each.target not in self.media.places
        }
        more = gather_media(new, self.catalog.trusted_trees(), self.project.cache)
        return Media(self.media.places | more.places, more.contents)


def assemble(project: Project, site_markdown: SiteMarkdown, lock: Lock, recall: Recall | None = None) -> Book:
    library = read_library(project, lock.pins, recall or Recall())
    catalog = build_catalog(library, project)
    editions = select_editions(catalog, project.editions)
    pages = catalog.pages_of(editions)
    articles = Articles(project, site_markdown)
    articles.prepare(text for page in pages for text in (page.text, page.original) if text)
    return check(project, lock, library.pins, catalog, editions, articles, {})


def check(
    project: Project,
    lock: Lock,
    pins: list[Pin],
    catalog: Catalog,
    editions: list[Edition],
    articles: Articles,
    generated: Mapping[str, str],
) -> Book:
    """Apart from `assemble`, because it runs again when other plugins change pages or add files."""
    pages = catalog.pages_of(editions)
    redirects = plan_redirects(project, catalog, articles, lock)
    linker = Linker(project, catalog, articles, redirects, generated)
    links = {page: linker.link(page, page.text, articles[page.text]) for page in pages if page.text}
    media = gather_media(_files_used(links), catalog.trusted_trees(), project.cache)
    translations = check_translations(catalog, pages, articles, lock.translations)
    findings = [
        *content_findings(project, catalog, editions, pages, articles),
        *nav_findings(project, catalog, generated),
        *absolute_links(pages, articles),
        *left_out_extensions(project, pages, articles),
        *(finding for linked in links.values() for finding in linked.findings),
        *media.findings,
        *redirects.findings,
        *translations.findings,
        *orphans(catalog, editions, redirects.moves),
        *check_examples(project, catalog, pages, articles),
        *_lock_outdated(project, lock, catalog),
        *(external_findings(project, links, articles) if project.options.external.enabled else ()),
    ]
    judged = with_severities(merge(findings), project)
    judged = mark_accepted(judged, read_baseline(project.baseline_file), catalog)
    unaccepted = {finding.identity for finding in judged if not finding.accepted}
    return Book(
        project=project,
        lock=lock,
        pins=pins,
        catalog=catalog,
        editions=editions,
        pages=pages,
        articles=articles,
        redirects=redirects,
        linker=linker,
        links=links,
        media=media,
        translations=translations,
        stale_pages={page for page, finding in translations.stale.items() if finding.identity in unaccepted},
        findings=judged,
    )


def _files_used(links: Mapping[Page, Linked]) -> dict[File, list[str]]:
    used = defaultdict(list)
    for page, linked in links.items():
        for destination in linked.destinations:
            if isinstance(destination.target, File):
                used[destination.target].append(str(page.edition))
    return used


def _lock_outdated(project: Project, lock: Lock, catalog: Catalog) -> Iterator[Finding]:
    recorded = {address_key(record.address) for record in lock.addresses if not record.moved_to}
    new = [page for key, page in catalog.by_address.items() if key not in recorded]
    if new and project.lock_file.exists():
        hint = f" ({len(new)}, such as /{new[0].address}); run `guidebook update --keep-pins`"
        yield Finding(
            "lock-outdated", "some addresses are not recorded yet", Origin(SITE, project.lock_file.name), hint
        )

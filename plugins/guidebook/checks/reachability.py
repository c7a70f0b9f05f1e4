"""Finding the published pages that no navigation, list or link leads to."""

from collections.abc import Iterator, Mapping

from guidebook.catalog.model import Catalog, Contents, Edition, GuidePage, Page
from guidebook.catalog.navigation import Navigation, all_items
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.links.model import Linked
from guidebook.links.site_links import SiteLinks
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix


def unreachable_pages(
    project: Project,
    catalog: Catalog,
    navigations: Mapping[Edition, Navigation],
    links: Mapping[GuidePage, Linked],
    site_links: SiteLinks,
) -> Iterator[Finding]:
    """Follow all links from the menus and lists of the built editions, and report the pages left over."""
    by_address = {page.address: linked for page, linked in links.items()}
    pending: list[Page] = []
    for edition, navigation in navigations.items():
        pending += _entrances(project, catalog.editions[edition], navigation, site_links, catalog)
    reached = set()
    while pending:
        if (address := pending.pop().address) not in reached:
            reached.add(address)
            destinations = by_address[address].all_destinations if address in by_address else []
            pending += (each.target for each in destinations if isinstance(each.target, Page))
    is_partial = len(navigations) < len(catalog.editions)
    exempt = {*project.own.unlisted, "404"}
    exempt.update(
        without_suffix(join(name)) for name, each in project.options.pages.items() if not each.in_nav
    )
    for page in links:
        is_meant = page.guide.is_unlisted or page.id.removeprefix("~/") in exempt
        if page.address not in reached and not is_meant and (page.versioned or not is_partial):
            yield Finding(
                "page-unreachable",
                "this page is published, but no navigation, list or link leads to it",
                (page.original or page.guide).origin(),
                "; add it to the navigation, link to it, or give it a `chapter`, `unlisted` or `draft`",
                (str(page.edition),),
            )


def _entrances(
    project: Project, contents: Contents, navigation: Navigation, site_links: SiteLinks, catalog: Catalog
) -> Iterator[Page]:
    """Yield the pages linked from an edition's navigation, header, footer and blogs."""
    items = list(all_items(navigation.items))
    yield from (contents.home, contents.front, *(item.page for item in items if item.page))
    yield from (contents.pages[name] for name in (*contents.blogs.posts, *contents.blogs.lists))
    links = (*project.options.top_links, *project.options.footer_links)
    written = [each.to for link in links for each in (link, *link.links)]
    written += [item.url for item in items if (item.url or "").startswith("/")]
    for target in filter(None, written):
        found = site_links.find(target, contents.edition)
        if page := catalog.page_at(target) if target.startswith("/") else None:
            yield page
        if found and isinstance(found.target, Page):
            yield found.target

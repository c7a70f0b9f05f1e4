"""The entries of `redirects:` whose source is a heading."""

from collections.abc import Iterator
from urllib.parse import unquote

from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, address_key
from guidebook.config.config_file import option_origin
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.links.anchors import Anchors
from guidebook.links.model import Place
from guidebook.links.redirects.configured import normal_name, split_name
from guidebook.links.redirects.moves import edition_of
from guidebook.links.redirects.plan import Redirects
from guidebook.render.articles import Articles


def configured_headings(
    project: Project,
    catalog: Catalog,
    editions: list[Edition],
    articles: Articles,
    redirects: Redirects,
    findings: list[Finding],
) -> Iterator[tuple[GuidePage, str, Place | None]]:
    """Yield each page, old anchor and target from `redirects:`. The target is None for a deleted heading."""
    for written in redirects.of_headings:
        name, _, anchor = written.rpartition("#")
        target, anchor = project.options.redirects[written], unquote(anchor)
        is_used = False
        for edition in editions:
            page = _page(normal_name(name), edition, catalog, redirects)
            if not page or page.kind != "guide" or page.edition != edition:
                continue
            place = _place(target, page, catalog, articles, redirects) if target else None
            if (place or not target) and anchor not in articles[page.guide].anchors:
                is_used = True
                yield page, anchor, place
        if not is_used and len(editions) == len(catalog.editions):
            message = f"the redirect from {written} is not used"
            hint = "; its page and its target have to exist, and the old heading must not"
            origin = option_origin(project.config_file, ("redirects", written))
            findings.append(Finding("redirect-unusable", message, origin, hint, subject=written))


def _page(name: str, edition: Edition, catalog: Catalog, redirects: Redirects) -> Page | None:
    """Find a page by its current or former name, since browsers keep the fragment through a redirect."""
    pages = catalog.editions[edition].pages
    if not name.startswith("/"):
        if name in pages:
            return pages[name]
        records = (each for each in redirects.records if each.id == name)
        name = next((each.address for each in records if edition_of(each, catalog) == edition), "")
    redirect = redirects.by_key.get(address_key(name))
    return catalog.page_at(redirect.target if redirect else name) if name else None


def _place(
    target: str, page: GuidePage, catalog: Catalog, articles: Articles, redirects: Redirects
) -> Place | None:
    if target.startswith(("https://", "http://")):
        return Place(target, "")
    name, suffix = split_name(target, catalog)
    other = _page(name, page.edition, catalog, redirects) if name else page
    fragment = unquote(suffix.partition("#")[2])
    if not other or not fragment:
        return Place(other, "") if other else None
    if other.kind != "guide":
        return None
    anchors = Anchors(articles[other.guide])
    found = anchors.find(fragment)
    if found is None and other.original:
        original = Anchors(articles[other.original])
        if own := original.find(fragment):
            found = original.translated(own, anchors) or ""
    return None if found is None else Place(other, found)

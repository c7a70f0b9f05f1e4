"""Findings about the site's own mkdocs.yml and pages."""

from collections.abc import Iterator

from guidebook.catalog.model import Catalog, GuidePage, address_key, guide_pages
from guidebook.catalog.navigation import is_url
from guidebook.config.config_file import origin_of_text
from guidebook.config.environment import overrides
from guidebook.config.project import Project, nav_targets
from guidebook.findings import SITE, Finding, Origin
from guidebook.reading.model import STANDALONE
from guidebook.render.articles import Articles, origin_of
from guidebook.sources.tree import enclosing_folders, join
from guidebook.stored.lock import Lock
from guidebook.support.file_names import without_suffix
from guidebook.support.text import did_you_mean


def nav_findings(project: Project, catalog: Catalog, added_files: set[str]) -> Iterator[Finding]:
    """Report the entries of `nav:` that exist in no edition."""
    if project.own.nav is None:
        return
    targets = list(nav_targets(project.own.nav))
    known = {
        name for each in catalog.editions.values() for name in (*each.pages, *each.removed, *each.chapters)
    }
    known |= {name.removeprefix(f"{STANDALONE}/") for name in known}
    for target in targets:
        if target.startswith("/") and not target.startswith("//"):
            origin = origin_of_text(project.config_file, target)
            yield Finding(
                "absolute-link", f'`nav` lists "{target}", which is absolute', origin, subject=target
            )
        elif not is_url(target) and target not in added_files and without_suffix(join(target)) not in known:
            origin = origin_of_text(project.config_file, target)
            pages = (page for each in catalog.editions.values() for page in guide_pages(each.pages.values()))
            hint = did_you_mean(target, {f"{page.id.removeprefix(f'{STANDALONE}/')}.md" for page in pages})
            message = f'`nav` lists "{target}", which is no page'
            yield Finding("broken-link", message, origin, hint, subject=target)
    listed = {without_suffix(join(target)) for target in targets} | project.own.unlisted
    for page in guide_pages(catalog.editions[catalog.default].pages.values()):
        if page.guide.source.is_own and page.versioned and listed.isdisjoint(enclosing_folders(page.id)):
            yield Finding("nav-omitted", "`nav` does not list this page", page.guide.origin())


def feed_findings(project: Project, catalog: Catalog) -> Iterator[Finding]:
    if not project.site_url and catalog.editions[catalog.default].blogs.feeds:
        origin = origin_of_text(project.config_file, "blog:")
        message = "the links in the blog's feeds lack a host, which most feed readers need"
        yield Finding("setting-ignored", message, origin, "; set `site_url`", subject="feeds")


def absolute_links(pages: list[GuidePage], articles: Articles) -> Iterator[Finding]:
    """Report links that start with `/` in the site's own pages. Upstream guides may use such links."""
    for page in pages:
        if page.guide.source.is_own:
            for link in articles[page.guide].links:
                if link.url.startswith("/") and not link.url.startswith("//"):
                    origin, edition = origin_of(page.guide, link.line), (str(page.edition),)
                    yield Finding("absolute-link", f'"{link.url}" is absolute', origin, "", edition, link.url)


def left_out_extensions(project: Project, pages: list[GuidePage], articles: Articles) -> Iterator[Finding]:
    upstream = {page.guide.source.name: page.guide.source for page in pages if not page.guide.source.is_own}
    for source, version in upstream.items():
        trusted = version.options.trusted
        for name in articles.left_out_extensions(version):
            cause = "it would read the site's files" if trusted else "it is not known to be safe"
            message = f'{name} is not applied to the pages of "{source}": {cause}'
            origin = origin_of_text(project.config_file, name, "markdown_extensions")
            hint = "" if trusted else "; a `trusted` source gets all that reads no files"
            yield Finding("setting-ignored", message, origin, hint, subject=f"{source} {name}")


def unrecorded_addresses(project: Project, lock: Lock, catalog: Catalog) -> Iterator[Finding]:
    # Report nothing if environment variables override a source. `update` does not record the addresses of
    # such a build, so the user could not fix the finding.
    if overrides():
        return
    recorded = {address_key(record.address) for record in lock.addresses if not record.moved_to}
    new = [page for key, page in catalog.by_address.items() if key not in recorded]
    if new and project.lock_file.exists():
        hint = f" ({len(new)}, such as /{new[0].address}); run `guidebook update --keep-pins`"
        origin = Origin(SITE, project.lock_file.name)
        yield Finding("lock-outdated", "some addresses are not recorded yet", origin, hint)

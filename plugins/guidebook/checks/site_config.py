"""Findings about the site's own mkdocs.yml and pages."""

from collections.abc import Iterator, Mapping
from typing import Any

from guidebook.catalog.model import Catalog, Page
from guidebook.catalog.navigation import is_url
from guidebook.config_file import origin_of_text
from guidebook.findings import SITE, Finding
from guidebook.formats.reading import without_suffix
from guidebook.markdown.articles import Articles, origin_of
from guidebook.project import Project
from guidebook.sources.tree import enclosing_folders, join
from guidebook.text import did_you_mean


def nav_findings(project: Project, catalog: Catalog, generated: Mapping[str, str]) -> Iterator[Finding]:
    """An entry of `nav:` may be absent from some editions, but not from all."""
    if project.nav is None:
        return
    targets = list(_nav_targets(project.nav))
    known = {name for each in catalog.editions.values() for name in (*each.pages, *each.chapters)}
    for target in targets:
        if target.startswith("/") and not target.startswith("//"):
            origin = origin_of_text(project.config_file, target)
            yield Finding(
                "absolute-link", f'`nav` lists "{target}", which is absolute', origin, subject=target
            )
        elif not is_url(target) and target not in generated and without_suffix(join(target)) not in known:
            origin = origin_of_text(project.config_file, target)
            hint = did_you_mean(target, (f"{name}.md" for name in known))
            message = f'`nav` lists "{target}", which is no page'
            yield Finding("broken-link", message, origin, hint, subject=target)
    listed = {without_suffix(join(target)) for target in targets} | project.own_unlisted
    for page in catalog.editions[catalog.default].pages.values():
        if (
            page.text
            and page.text.volume.tree.source == SITE
            and listed.isdisjoint(enclosing_folders(page.id))
        ):
            yield Finding("nav-omitted", "`nav` does not list this page", page.text.origin())


def absolute_links(pages: list[Page], articles: Articles) -> Iterator[Finding]:
    """Only in the site's own pages: Docusaurus and Hugo ask their authors for such links."""
    for page in pages:
        if page.text and page.text.volume.tree.source == SITE:
            for link in articles[page.text].links:
                if link.url.startswith("/") and not link.url.startswith("//"):
                    origin, edition = origin_of(page.text, link.line), (str(page.edition),)
                    yield Finding("absolute-link", f'"{link.url}" is absolute', origin, "", edition, link.url)


def left_out_extensions(project: Project, pages: list[Page], articles: Articles) -> Iterator[Finding]:
    upstream = {
        page.text.volume.tree.source: page.text.volume.options.trusted
        for page in pages
        if page.text and page.text.guide.dialect == "python" and page.text.volume.tree.source != SITE
    }
    for source, trusted in upstream.items():
        for name in articles.left_out_extensions(trusted=trusted):
            cause = "it would read the site's files" if trusted else "it is not known to be safe"
            message = f'{name} is not applied to the pages of "{source}": {cause}'
            origin = origin_of_text(project.config_file, name, "markdown_extensions")
            hint = "" if trusted else "; a `trusted` source gets all that reads no files"
            yield Finding("setting-ignored", message, origin, hint, subject=f"{source} {name}")


def _nav_targets(nav: Any) -> Iterator[str]:
    if isinstance(nav, list | dict):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from _nav_targets(item)
    elif nav is not None:
        yield str(nav)

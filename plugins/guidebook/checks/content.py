"""Collect the findings from reading and rendering the guides, and check file names and external links."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from guidebook.catalog.model import Catalog, Edition, GuidePage
from guidebook.checks.severity import severity_of
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.links.model import Linked
from guidebook.reading.model import SourceVersion
from guidebook.render.articles import Articles, finding_of, origin_of
from guidebook.support.credentials import without_credentials
from guidebook.support.similarity import plain
from guidebook.support.text import slug


def content_findings(
    project: Project, catalog: Catalog, editions: list[Edition], pages: list[GuidePage], articles: Articles
) -> Iterator[Finding]:
    names = set(map(str, editions))
    yield from (finding for finding in catalog.findings if names.intersection(finding.editions))
    for edition in editions:
        for source in catalog.sources[edition.version]:
            findings = (each for each in source.findings if not _is_run_by_the_site(each, source, project))
            yield from (replace(finding, editions=(str(edition),)) for finding in findings)
    checks_names = severity_of(project, "name-mismatch") != "ignore"
    for page in pages:
        yield from (finding_of(each, page.guide, str(page.edition)) for each in articles[page.guide].problems)
        if checks_names and (mismatch := _name_mismatch(page, articles.title(page.guide))):
            yield mismatch


def _is_run_by_the_site(finding: Finding, source: SourceVersion, project: Project) -> bool:
    """Whether a finding wrongly reports that a trusted source's plugin or hook is ignored.

    The finding is wrong if the site lists the same plugin or hook, because it then does run.
    """
    is_listed = any(finding.subject in (name, name.partition("/")[2]) for name in project.plugins)
    return (
        finding.code == "setting-ignored" and source.options.trusted and bool(finding.subject) and is_listed
    )


def external_findings(
    project: Project, links: Mapping[GuidePage, Linked], articles: Articles
) -> Iterator[Finding]:
    # Imported late: most builds need no HTTP client.
    from guidebook.checks.external import check_urls

    used = [
        (link.url.partition("#")[0], origin_of(page.guide, link.line, link.include), str(page.edition))
        for page, linked in links.items()
        for link, destination in zip(articles[page.guide].links, linked.destinations, strict=True)
        if destination.target == link.url
        and not destination.is_checked
        and link.url.lower().startswith(("http://", "https://"))
    ]
    faults = check_urls((url for url, _, _ in used), project.options.external, project.cache)
    for url, origin, edition in used:
        if url in faults:
            code, what = faults[url]
            verdict = "is broken" if code == "external-link" else "could not be checked"
            shown = without_credentials(url)
            yield Finding(code, f"{shown} {verdict}", origin, f": it {what}", (edition,), shown)


def _name_mismatch(page: GuidePage, title: str) -> Finding | None:
    """Report a page whose file name, title and sidebar label disagree."""
    if page.is_translation or page.guide.route.is_index:
        return None
    label = page.guide.nav.label or (page.place and page.place.labels.get("")) or title
    stem, suffix = posixpath.splitext(posixpath.basename(page.guide.path))
    # Also try the file name without a leading number, as in `01-install`, which only sets the page order.
    if plain(title) == plain(label) and plain(title) in (plain(stem), plain(re.sub(r"^\d+", "", stem))):
        return None
    message = f'the file name "{stem}", the title "{title}" and the label "{label}" disagree'
    suggested = re.sub("-+", "-", slug(title)).strip("-")
    hint = (
        f'; name it "{suggested}{suffix}"' if suggested != stem else "; give the label the words of the title"
    )
    return Finding("name-mismatch", message, page.guide.origin(), hint, (str(page.edition),))

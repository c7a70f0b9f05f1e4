"""Gathering the findings that earlier stages left with their results."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from guidebook.catalog.model import Catalog, Edition, Page
from guidebook.catalog.navigation import is_url
from guidebook.checks.links.model import Linked
from guidebook.checks.names import name_mismatch
from guidebook.findings import SITE, Finding, Origin
from guidebook.formats.reading import without_suffix
from guidebook.markdown.articles import Articles, finding_of, origin_of
from guidebook.project import Project
from guidebook.sources.forge import without_credentials
from guidebook.sources.tree import join
from guidebook.text import did_you_mean


def content_findings(
    project: Project, catalog: Catalog, editions: list[Edition], pages: list[Page], articles: Articles
) -> Iterator[Finding]:
    names = set(map(str, editions))
    yield from (finding for finding in catalog.findings if names.intersection(finding.editions))
    for edition in editions:
        for volume in catalog.volumes[edition.version]:
            yield from (replace(finding, editions=(str(edition),)) for finding in volume.findings)
    checks_names = project.options.severity("name-mismatch") != "ignore"
    for page in pages:
        if page.text:
            yield from (
                finding_of(problem, page.text, str(page.edition)) for problem in articles[page.text].problems
            )
            if checks_names and (mismatch := name_mismatch(page, articles.title(page.text))):
                yield mismatch


def nav_findings(project: Project, catalog: Catalog, generated: Mapping[str, str]) -> Iterator[Finding]:
    """An entry of `nav:` may be absent from some editions, but not from all."""
    targets = [
        target for target in _nav_targets(project.nav) if not is_url(target) and target not in generated
    ]
    known = (
        {name for each in catalog.editions.values() for name in (*each.pages, *each.chapters)}
        if targets
        else set()
    )
    for target in targets:
        if without_suffix(join(target)) not in known:
            lines = project.config_file.read_bytes().split(b"\n")
            line = next((number for number, text in enumerate(lines, 1) if target.encode() in text), 1)
            origin, hint = (
                Origin(SITE, project.config_file.name, line),
                did_you_mean(target, (f"{name}.md" for name in known)),
            )
            yield Finding("broken-link", f'`nav` lists "{target}", which is no page', origin, hint)


def external_findings(
    project: Project, links: Mapping[Page, Linked], articles: Articles
) -> Iterator[Finding]:
    # Imported late: most builds need no HTTP client.
    from guidebook.checks.external import check_urls

    used = [
        (link.url.partition("#")[0], origin_of(page.text, link.line, link.include), str(page.edition))
        for page, linked in links.items()
        if page.text
        for link, destination in zip(articles[page.text].links, linked.destinations, strict=True)
        if destination.target == link.url
        and not destination.is_checked
        and link.url.lower().startswith(("http://", "https://"))
    ]
    faults = check_urls((url for url, _, _ in used), project.options.external, project.cache)
    for url, origin, edition in used:
        if url in faults:
            code, what = faults[url]
            verdict = "is broken" if code == "external-link" else "could not be checked"
            yield Finding(code, f"{without_credentials(url)} {verdict}", origin, f": it {what}", (edition,))


def file_is_gone(catalog: Catalog) -> Callable[[str, str], bool]:
    trees = {volume.tree for volumes in catalog.volumes.values() for volume in volumes}
    return lambda source, path: not any(tree.source == source and tree.is_file(path) for tree in trees)


def _nav_targets(nav: Any) -> Iterator[str]:
    if isinstance(nav, list | dict):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from _nav_targets(item)
    elif nav is not None:
        yield str(nav)

"""Ensure that pages behind an access rule stay protected."""

from guidebook.catalog.addresses import fill
from guidebook.catalog.imported_rules import matcher
from guidebook.catalog.model import Catalog, GuidePage, guide_pages
from guidebook.config.project import Project
from guidebook.errors import GuidebookError
from guidebook.reading.model import ImportedRule
from guidebook.sources.tree import join


def require_guarded(rule: ImportedRule, obstacle: str | None, catalog: Catalog, project: Project) -> None:
    """Stop the build if something that the rule guards would be public.

    `obstacle` says why the rule cannot be written. This raises, since a finding could be accepted.
    """
    matches = matcher(rule, project.base_path)
    for page in guide_pages(catalog.by_address.values()):
        is_own = page.guide.source.name == rule.origin.source
        if is_own and matches(_upstream_address(page, catalog)) and not matches(page.address):
            raise GuidebookError(
                f"{rule.origin}: this access rule guards {page.guide.path}, and would not match it at "
                f"/{page.address}; keep the page's address, or `exclude` it"
            )
    addresses = (*catalog.by_address, *catalog.static, *catalog.own_files)
    if obstacle and (public := next(filter(matches, addresses), None)) is not None:
        raise GuidebookError(
            f"{rule.origin}: this access rule cannot be kept, so /{public} would be public: {obstacle}"
        )


def _upstream_address(page: GuidePage, catalog: Catalog) -> str:
    guide, edition = page.guide, page.edition
    if guide.source.is_own or guide.source.links.route is None:
        return page.address
    language = "" if edition.language == catalog.default.language else edition.language
    version = "" if edition.version == catalog.default.version else catalog.version_name(page)
    slug = fill(guide.source.links.route, "", version) + guide.route.slug
    return join(language, slug if guide.route.address is None else guide.route.address)

"""Choose the editions that a run builds."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from guidebook.catalog.model import Catalog, Edition
from guidebook.config.project import SinglePage
from guidebook.errors import GuidebookError


def select_editions(catalog: Catalog, wanted: str, later_versions: Collection[str] = ()) -> list[Edition]:
    """Return the editions that `wanted` names, as in `v1.15/en,current`. `*` is a wildcard.

    `later_versions` is given only when the catalog is from an earlier commit of the site. It lists the
    versions that the site has now. In that case `wanted` may match nothing without an error. Also, versions
    removed since that commit are always selected, because `wanted` can no longer name them.
    """
    if wanted in ("", "all"):
        return list(catalog.editions)
    # "current" means the first version. That is the development version, or the newest release if the site
    # has only releases.
    keywords = {"current": catalog.versions[0], "default": catalog.default.version}
    keywords |= {each.release(each.default): catalog.default.version for each in catalog.series.values()}
    developments = {each.release(each.development) for each in catalog.series.values() if each.source}
    chosen = {each for each in catalog.editions if later_versions and each.version not in later_versions}
    for item in wanted.replace(",", " ").split():
        version, _, language = item.partition("/")
        if not language and version in catalog.languages:
            version, language = "*", version
        also = developments if version == "current" else ()
        version = version if version in catalog.sources else keywords.get(version, version)
        matched = {
            edition
            for edition in catalog.editions
            if (fnmatchcase(edition.version, version) or edition.version in also)
            and fnmatchcase(edition.language, language or "*")
        }
        if not matched and not later_versions:
            known = f"versions {', '.join(catalog.sources)}; languages {', '.join(catalog.languages)}"
            raise GuidebookError(f'GUIDEBOOK_EDITIONS: no edition matches "{item}" ({known})')
        chosen |= matched
    if later_versions and not chosen:
        # The wanted release did not exist at that earlier commit. Select the development version instead,
        # since the release was later made from it and has the same findings.
        return select_editions(catalog, "current")
    return [edition for edition in catalog.editions if edition in chosen]


def writing_edition(catalog: Catalog, editions: Iterable[Edition], language: str | None = None) -> Edition:
    """Return the edition that writes the files that all versions in one language share.

    If `language` is None, return the edition that writes the site-wide files.
    """
    default = catalog.default
    return min(
        (edition for edition in editions if language in (None, edition.language)),
        key=lambda each: (each.language != default.language, each.version != default.version),
    )


def editions_showing(catalog: Catalog, editions: list[Edition], wanted: SinglePage) -> list[Edition]:
    """Return a list of the one edition that writes the `wanted` page, or [] if it is not among `editions`."""
    page = catalog.page_at(wanted.address) if wanted.address else None
    if not page or all(each.language != page.edition.language for each in editions):
        return []
    edition = page.edition if page.versioned else writing_edition(catalog, editions, page.edition.language)
    return [edition] if edition in editions else []

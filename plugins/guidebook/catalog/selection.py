"""Choose the editions that a run builds."""

from fnmatch import fnmatchcase

from guidebook.catalog.model import Catalog, Edition
from guidebook.errors import GuidebookError


def select_editions(catalog: Catalog, wanted: str) -> list[Edition]:
    """Return the editions that `wanted` names, as in `v1.15/en,current`. `*` matches any."""
    if wanted in ("", "all"):
        return list(catalog.editions)
    # A site that lists only releases has no development version.
    keywords = {"current": catalog.versions[0], "default": catalog.default.version}
    keywords |= {each.release(each.default): catalog.default.version for each in catalog.series.values()}
    developments = {each.release(each.development) for each in catalog.series.values() if each.source}
    chosen = set()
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
        if not matched:
            known = f"versions {', '.join(catalog.sources)}; languages {', '.join(catalog.languages)}"
            raise GuidebookError(f'GUIDEBOOK_EDITIONS: no edition matches "{item}" ({known})')
        chosen |= matched
    return [edition for edition in catalog.editions if edition in chosen]

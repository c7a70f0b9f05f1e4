"""Check that the chapters, pages and languages named in the options exist."""

import posixpath
from collections.abc import Iterable, Iterator

from guidebook.catalog.excluded_guides import refuse_renamed_in_folders
from guidebook.catalog.followed_options import later_ids
from guidebook.catalog.model import Catalog
from guidebook.config.config_file import option_origin
from guidebook.config.project import Project
from guidebook.errors import OptionError
from guidebook.extension import default_severities
from guidebook.findings import Finding
from guidebook.sources.tree import enclosing_folders, join
from guidebook.stored.lock import Lock, Renamed
from guidebook.support.file_names import without_suffix
from guidebook.support.languages import match_language
from guidebook.support.text import did_you_mean


def check_options(catalog: Catalog, project: Project, lock: Lock, renames: list[Renamed]) -> list[Finding]:
    """Check the names in the options, and return a finding for each page or chapter that no longer exists.

    Raise an error for a name that the site never had, since that is a typo.
    """
    for code in project.options.checks.keys() - default_severities().keys():
        raise OptionError(
            ("checks", code), f'unknown finding code "{code}"{did_you_mean(code, default_severities())}'
        )
    refuse_renamed_in_folders(catalog, lock)
    findings = []
    for where, ids, fault in _missing_names(catalog, project, renames):
        if not any(ids.intersection(enclosing_folders(each.id)) for each in lock.addresses):
            raise OptionError(where, fault)
        name = ".".join(where)
        message, hint = f"`{name}` names what no version has any longer", "; delete that setting"
        origin = option_origin(project.config_file, where)
        findings.append(Finding("setting-ignored", message, origin, hint, subject=name))
    for name, page in project.options.pages.items():
        for key in ("title", "label", "description"):
            if isinstance(texts := getattr(page, key), dict):
                _check_languages(texts, project, ("pages", name, key))
    _check_languages(project.options.translated, project, ("translated",))
    return findings


def _missing_names(
    catalog: Catalog, project: Project, renames: list[Renamed]
) -> Iterator[tuple[tuple[str, ...], set[str], str]]:
    """Yield each option that matches no page or chapter.

    Each item contains the option's path, the ids that it could refer to, and the error message for a typo.
    """
    options = project.options
    editions = catalog.editions.values() if options.chapters or options.pages else ()
    pages = {name for each in editions for name in each.pages}
    chapters = {name for each in editions for name in each.chapters}
    known = pages | chapters
    for name, chapter in options.chapters.items():
        if not chapter.pages and not (ids := later_ids(join(name), renames)) & known:
            remedy = "; a chapter without a folder needs `pages`, or a guide that names it as its `chapter`"
            hint = did_you_mean(name, chapters) or remedy
            yield ("chapters", name), ids, f'no edition has a folder "{name}"{hint}'
        for key, anchor in (("after", chapter.after), ("before", chapter.before)):
            if not anchor:
                continue
            ids = later_ids(join(anchor), renames) | later_ids(join(posixpath.dirname(name), anchor), renames)
            # Also accept an `after` or `before` that names another key of `chapters`, even if that chapter
            # does not exist now. A chapter defined only by `pages` disappears with its last page.
            if not ids & known and not any(join(each) in ids for each in options.chapters):
                fault = f'there is no chapter or page "{anchor}"{did_you_mean(anchor, known)}'
                yield ("chapters", name, key), ids, fault
    for name in options.pages:
        if not (ids := later_ids(without_suffix(join(name)), renames)) & pages:
            yield ("pages", name), ids, f'no edition has a page "{name}"{did_you_mean(name, pages)}'


def _check_languages(languages: Iterable[str], project: Project, where: tuple[str, ...]) -> None:
    for language in languages:
        if not match_language(language, project.languages):
            raise OptionError((*where, language), f'the site has no language "{language}"')

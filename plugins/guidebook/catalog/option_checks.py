"""Check that the chapters, pages and languages named in the options exist."""

import posixpath
from collections.abc import Iterable

from guidebook.catalog.model import Catalog
from guidebook.config.project import Project
from guidebook.errors import OptionError
from guidebook.extension import default_severities
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix
from guidebook.support.languages import match_language
from guidebook.support.text import did_you_mean


def check_options(catalog: Catalog, project: Project) -> None:
    for code in project.options.checks.keys() - default_severities().keys():
        raise OptionError(
            ("checks", code), f'unknown finding code "{code}"{did_you_mean(code, default_severities())}'
        )
    _check_chapter_options(catalog, project)
    _check_page_options(catalog, project)
    _check_languages(project.options.translated, project, ("translated",))


def _check_chapter_options(catalog: Catalog, project: Project) -> None:
    configured = project.options.chapters
    editions = catalog.editions.values() if configured else ()
    known = {name for each in editions for name in (*each.chapters, *each.pages)}
    for name, chapter in configured.items():
        if not chapter.pages and join(name) not in known:
            raise OptionError(
                ("chapters", name), f'no edition has a folder "{name}"{did_you_mean(name, known)}'
            )
        for key, anchor in (("after", chapter.after), ("before", chapter.before)):
            if anchor and not {join(anchor), join(posixpath.dirname(name), anchor)} & known:
                message = f'there is no chapter or page "{anchor}"{did_you_mean(anchor, known)}'
                raise OptionError(("chapters", name, key), message)


def _check_page_options(catalog: Catalog, project: Project) -> None:
    for name, page in project.options.pages.items():
        if not any(without_suffix(join(name)) in each.pages for each in catalog.editions.values()):
            known = {known for each in catalog.editions.values() for known in each.pages}
            raise OptionError(("pages", name), f'no edition has a page "{name}"{did_you_mean(name, known)}')
        for key in ("title", "label", "description"):
            if isinstance(texts := getattr(page, key), dict):
                _check_languages(texts, project, ("pages", name, key))


def _check_languages(languages: Iterable[str], project: Project, where: tuple[str, ...]) -> None:
    for language in languages:
        if not match_language(language, project.languages):
            raise OptionError((*where, language), f'the site has no language "{language}"')

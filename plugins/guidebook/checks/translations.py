"""Translations that are stale, orphaned or missing."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from msgspec.structs import replace

from guidebook import limits
from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, guide_pages
from guidebook.config.project import Project
from guidebook.findings import SITE, Finding, Origin
from guidebook.links.redirects.moves import Moves
from guidebook.support.text import first_of, nearest
from guidebook.translations.staleness import Behind
from guidebook.translations.tracking import Translations
from guidebook.translations.work import line_of

_NAMED_SECTIONS = 4


def stale_findings(translations: Translations) -> dict[GuidePage, Finding]:
    """Return a finding for each outdated translation.

    If a translation lacks the same changes in several versions, those findings differ only in their edition.
    """
    findings: dict[GuidePage, Finding] = {}
    firsts: dict[object, Finding] = {}
    for page, verdict in translations.verdicts.items():
        if behind := verdict.behind:
            state = " ".join(sorted({each.wording for each in behind}))
            if (key := (page.id, page.guide.language, state)) not in firsts:
                origin = page.guide.origin(line_of(page, behind[0]))
                message = "this translation is behind its original"
                firsts[key] = Finding("translation-stale", message, origin, _hint(behind), state=state)
            findings[page] = replace(firsts[key], editions=(str(page.edition),))
    return findings


def stale_by_original(translations: Translations) -> Iterator[tuple[tuple[str, str, str], Finding]]:
    """Yield (key, finding) for each outdated translation.

    The key consists of the translation's source name, its path, and a digest of the original page.
    """
    for page, finding in stale_findings(translations).items():
        yield (page.guide.source.name, page.guide.path, translations.pairs[page].digests[0]), finding


def untranslated_findings(
    catalog: Catalog, pages: Iterable[GuidePage], translations: Translations
) -> Iterator[Finding]:
    for page in pages:
        language = page.edition.language
        if page.original and language != catalog.default.language and translations.is_untranslated(page):
            origin, message = page.original.origin(), f"this page has no {language} translation"
            if page.is_translation:
                origin, message = page.guide.origin(), "this translation is still in the original's language"
            yield Finding("translation-missing", message, origin, editions=(str(page.edition),))


def unrecorded_findings(project: Project, translations: Translations) -> Iterator[Finding]:
    if pages := [page for page, each in translations.verdicts.items() if each.is_assumed]:
        yield Finding(
            "lock-outdated",
            "some translations changed with their originals, and a further change would go unnoticed",
            Origin(SITE, project.lock_file.name),
            f" ({len(pages)}, such as {pages[0].guide.path}); run `guidebook update --keep-pins`",
            subject="translations",
        )


def _hint(behind: list[Behind]) -> str:
    titles = defaultdict(list)
    for each in behind:
        titles[each.kind].append(f'"{each.title}"' if each.title else "the opening")
    if "page" in titles:
        return "; which sections changed is not recorded"
    return "".join(f"; {kind}: {first_of(names, _NAMED_SECTIONS)}" for kind, names in titles.items())


def orphans(catalog: Catalog, editions: Iterable[Edition], moves: Moves) -> Iterator[Finding]:
    wanted, guesses = set(editions), count()
    for edition, name, guide in catalog.orphans:
        if edition in wanted:
            pages = catalog.editions[edition].pages
            renamed = moves.renames.get(edition.version, {}).get(name)
            may_guess = not renamed and next(guesses) < limits.HINTS
            likely = pages.get(_likely_original(name, pages.values()) if may_guess else renamed or "")
            hint = ""
            if likely and likely.kind == "guide" and likely.original:
                hint = f"; its original {'is now' if renamed else 'may be'} {likely.original.path}"
            message = "this translation has no original, and is not published"
            yield Finding("translation-orphan", message, guide.origin(), hint, (str(edition),))


def _likely_original(name: str, pages: Iterable[Page]) -> str:
    untranslated = [page.id for page in guide_pages(pages) if page.original and not page.is_translation]
    beside = [each for each in untranslated if posixpath.dirname(each) == posixpath.dirname(name)]
    return nearest(name, beside) or nearest(name, untranslated) or ""

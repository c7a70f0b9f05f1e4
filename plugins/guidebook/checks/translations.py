"""Translations that are stale, orphaned or missing."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import count

from msgspec import Struct

from guidebook import limits
from guidebook.catalog.articles import Articles
from guidebook.catalog.model import Catalog, Edition, GuidePage, Page, guide_pages
from guidebook.findings import Finding
from guidebook.formats.model import Guide
from guidebook.links.redirects.moves import Moves
from guidebook.sources.lock import MOVING, TranslationState
from guidebook.sources.releases import version_key
from guidebook.text import digest, nearest
from guidebook.words import language_key


class Translations(Struct, frozen=True):
    # What `update` stores.
    states: list[TranslationState] = []
    stale: dict[GuidePage, Finding] = {}
    findings: list[Finding] = []


def check_translations(
    catalog: Catalog, pages: Iterable[GuidePage], articles: Articles, recorded: Iterable[TranslationState]
) -> Translations:
    # Found by the translation's own text, so that the record survives a rename and a new release.
    known: dict[tuple[str, str], list[TranslationState]] = {}
    seen = set()
    for record in recorded:
        known.setdefault((language_key(record.language), record.translation), []).append(record)
        seen.add((record.version, language_key(record.language), record.id))
    result = Translations()
    for page in pages:
        if not page.original or page.edition.language == catalog.default.language:
            continue
        edition, version = (str(page.edition),), catalog.stored_version(page)
        if not page.is_translation:
            message = f"this page has no {page.edition.language} translation"
            result.findings.append(
                Finding("translation-missing", message, page.original.origin(), editions=edition)
            )
            continue
        original, translation = wording_of(page.original), wording_of(page.guide)
        records = known.get((language_key(page.guide.language), translation), [])
        if best := _best(records, version, page.id, original):
            matched = best.original
        elif (version, language_key(page.guide.language), page.id) in seen:
            # The translation has changed since, which counts as catching up.
            matched = original
        else:
            matched = "" if _difference(page.original, page.guide, articles) else original
        result.states.append(TranslationState(version, page.guide.language, page.id, matched, translation))
        if matched != original:
            difference = _difference(page.original, page.guide, articles)
            hint = f"; {page.original.path} {difference or 'has changed'}"
            message = "this translation is behind its original"
            result.stale[page] = Finding(
                "translation-stale", message, page.guide.origin(), hint, edition, state=original
            )
    result.findings.extend(result.stale.values())
    return result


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


def _best(
    records: list[TranslationState], version: str, page_id: str, original: str
) -> TranslationState | None:
    """Its own record; or one that says it matches; or that of the moving version, which releases copy."""
    same_version = [record for record in records if version_key(record.version) == version_key(version)]
    own = [record for record in same_version if record.id == page_id]
    matching = [record for record in records if record.original == original]
    copied = [
        record for record in records if (record.version, record.id) == (MOVING, page_id) and not same_version
    ]
    # A merge can leave a page two records, and then the one that matches counts.
    return next(iter([r for r in own if r in matching] or own or matching or same_version or copied), None)


def wording_of(guide: Guide) -> str:
    others = "".join(f"{guide.title or ''}{''.join(guide.includes.values())}".split())
    return digest(guide.wording_digest, others)[:12]


def _difference(original: Guide, translation: Guide, articles: Articles) -> str | None:
    def shape(guide: Guide) -> dict[str, int]:
        article = articles[guide]
        # A title is a heading in one file and front matter in another.
        is_titled = bool(article.title) and article.headings[0].level == 1
        return {
            "headings": len(article.headings) - is_titled,
            "code blocks": article.code_blocks,
            "diagrams": len(article.diagrams),
        }

    theirs, ours = shape(original), shape(translation)
    return next(
        (
            f"has {theirs[name]} {name}, and this has {ours[name]}"
            for name in ours
            if ours[name] != theirs[name]
        ),
        None,
    )

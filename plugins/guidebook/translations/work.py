"""Describe the work that translators have to do, for `guidebook translations`."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.reading.model import Guide
from guidebook.translations.pairs import text_of_guide
from guidebook.translations.past import Past
from guidebook.translations.sections import is_same, sections_of
from guidebook.translations.staleness import Behind
from guidebook.translations.tracking import Translations


class SectionWork(Struct, frozen=True):
    title: str
    state: str
    words: int
    # The line in the translation's file.
    line: int
    # The original section's text, and its diff since it was translated, if known. Both are set only if the
    # user named the page on the command line.
    text: str | None = None
    diff: str | None = None


class PageWork(Struct, frozen=True):
    language: str
    id: str
    # All versions that need this work. `original` and `translation` below are paths in the first of them.
    versions: list[str]
    # "missing", "untranslated" or "behind".
    state: str
    words: int
    original: str
    translation: str | None
    sections: list[SectionWork]


def same_work(
    catalog: Catalog, translations: Translations, pages: Iterable[GuidePage]
) -> list[list[GuidePage]]:
    """Group the versions of each page that need the same translation work.

    The groups are sorted by language. The default version comes first, within a language and within a group.
    """
    versions = list(dict.fromkeys([catalog.default.version, *catalog.sources]))
    groups, languages = defaultdict(list), catalog.languages

    def position(page: GuidePage) -> tuple[int, int, str]:
        return languages.index(page.edition.language), versions.index(page.edition.version), page.id

    for page in sorted(pages, key=position):
        if page.original and page.edition.language != catalog.default.language:
            behind = frozenset(each.wording for each in translations.behind(page))
            if behind or translations.is_untranslated(page):
                work = behind or page.original.digests.wording
                groups[page.edition.language, page.id, page.is_translation, work].append(page)
    return list(groups.values())


def work_of(pages: list[GuidePage], translations: Translations, past: Past | None) -> PageWork:
    """Describe the work for one group from `same_work`. If `past` is given, include texts and diffs."""
    page = pages[0]
    assert page.original
    sections = [_section(page, page.original, each, past) for each in translations.behind(page)]
    return PageWork(
        page.edition.language,
        page.id,
        [each.edition.version for each in pages],
        "behind" if sections else "untranslated" if page.is_translation else "missing",
        sum(each.words for each in sections)
        if sections
        else sum(len(each.prose) for each in sections_of(text_of_guide(page.original))),
        page.original.path,
        page.guide.path if page.is_translation else None,
        sections,
    )


def line_of(page: GuidePage, section: Behind) -> int:
    return section.line + page.guide.first_line - 1


def _section(page: GuidePage, original: Guide, behind: Behind, past: Past | None) -> SectionWork:
    text = diff = None
    if past:
        sections = sections_of(text_of_guide(original))
        shown = {"page": sections, "removed": []}.get(
            behind.kind, sections[behind.number : behind.number + 1]
        )
        text = "".join(each.text for each in shown).strip("\n")
        earlier = (each for old in past.texts(original) for each in sections_of(text_of_guide(original, old)))
        if behind.old_key and (
            old := next((each for each in earlier if is_same(each.key, behind.old_key)), None)
        ):
            # Include the title in the opening section's diff, since it may be in the
            # front matter and not in the text.
            is_opening = shown and not behind.number
            titles = [f"title: {each.title}\n" for each in (old, *shown)] if is_opening else ["", ""]
            diff = "\n".join(_changed_lines(titles[0] + old.text, titles[1] + text))
    return SectionWork(behind.title, behind.kind, behind.words, line_of(page, behind), text, diff)


def _changed_lines(old: str, new: str) -> Iterator[str]:
    before, after = ([line.rstrip() for line in text.strip("\n").splitlines()] for text in (old, new))
    lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[3:]
    return ("…" if line.startswith("@@") else line for line in lines)

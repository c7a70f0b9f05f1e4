"""Decide which sections of a translation are outdated, from both texts and their last recorded state."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from guidebook.translations.missing_content import Match, is_untranslated, matches
from guidebook.translations.section_matching import Link
from guidebook.translations.sections import Section, Text, is_same, page_wording, sections_of

# Section pairs are recorded as `original key:translated key`. `+` in place of the original key marks a
# section that only the translation has. An empty original key marks one that has never been up to date.
_EXTRA = "+"

Kind = Literal["changed", "missing", "incomplete", "removed", "page"]


class Behind(Struct, frozen=True, array_like=True):
    """A section that a translator has to work on.

    If `kind` is "page", the page is outdated, but it is not known in which sections.
    """

    kind: Kind
    # The section's index and key in the original. If `kind` is "removed", both refer to the translation.
    number: int
    key: str
    title: str
    # The key that the original section had when it was translated, or "" if that is unknown.
    old_key: str
    # Where to work in the translation. `place` is the index of the section to edit, or of the section after
    # which to insert one. `line` is the line number.
    place: int
    line: int
    words: int

    @property
    def wording(self) -> str:
        """The part of `key` that digests the words. It is equal in versions that differ only in markup."""
        return self.key[2:8]


class Verdict(Struct, frozen=True):
    # A digest of the original's wording.
    wording: str
    # Space-separated `original key:translated key` pairs, which record the original text that each translated
    # section corresponds to. Empty if that is unknown.
    links: str = ""
    behind: list[Behind] = []
    is_untranslated: bool = False
    # Whether some section changed in both the original and the translation, and it is unknown which changed
    # first. That section's state is then a guess.
    is_assumed: bool = False


def judge(
    before: Verdict | None,
    original: Text,
    translation: Text,
    *,
    has_own_script: bool,
    is_next: bool = False,
) -> Verdict:
    """Find the outdated sections of a translation. `before` is the last known result for this page, if any.

    Set `is_next` if `before` describes the directly preceding revision, with no unseen edits in between.
    """
    ours, theirs = sections_of(original), sections_of(translation)
    wording = page_wording(ours)
    if is_untranslated(ours, theirs, has_own_script):
        return Verdict(wording, is_untranslated=True)
    old = _Links(before.links if before else "", ours, theirs)
    is_unchanged = before is not None and before.wording == wording
    found = matches(ours, theirs, old.links, has_own_script)
    places = {id(each): number for number, each in enumerate(theirs)}
    links: list[Link] = []
    behind, is_assumed = [], False
    for number, match in enumerate(found):
        section = match.original
        is_caught_up = bool(old.links) and not old.covers(section) and old.is_edited(match)
        is_doubtful = is_caught_up and not is_next and not is_unchanged
        kind = _kind(match, old, is_caught_up=is_caught_up, is_doubtful=is_doubtful)
        is_assumed |= is_doubtful
        old_key = old.take_predecessor(match)
        links.append((old_key if kind else section.key, _head(match)))
        if kind:
            place = places[id(match.place)]
            # A missing section is inserted at the end of the section before it.
            line = match.place.line + (0 if match.translated else match.place.text.count("\n"))
            size = len(section.prose)
            behind.append(Behind(kind, number, section.key, section.title, old_key, place, line, size))
    for key, number in old.removed():
        section = theirs[number]
        links.append((key, section.key))
        behind.append(Behind("removed", number, section.key, section.title, key, number, section.line, 0))
    return Verdict(wording, _written(links, theirs), behind, is_assumed=is_assumed)


def as_current(original: Text, translation: Text) -> Verdict:
    """Return the verdict for a translation that is known to be up to date."""
    ours, theirs = sections_of(original), sections_of(translation)
    found = matches(ours, theirs, (), has_own_script=False)
    links = [(each.original.key, _head(each)) for each in found]
    return Verdict(page_wording(ours), _written(links, theirs))


def as_all_behind(original: Text) -> Verdict:
    sections = sections_of(original)
    wording, size = page_wording(sections), sum(len(each.prose) for each in sections)
    return Verdict(wording, behind=[Behind("page", 0, wording, sections[0].title, "", 0, 1, size)])


class _Links:
    """The recorded pairs of original and translated sections.

    If only a section's markup has changed since then, its recorded key is replaced by its current key.
    """

    def __init__(self, written: str, ours: list[Section], theirs: list[Section]) -> None:
        pairs = [each.partition(":")[::2] for each in written.split()]
        sides = (
            _renewed([pair[side] for pair in pairs], sections) for side, sections in enumerate((ours, theirs))
        )
        self.links: list[Link] = list(zip(*sides, strict=True))
        self._places = {each.key: number for number, each in enumerate(theirs)}
        self._originals: dict[str, list[str]] = {}
        for original, translated in self.links:
            self._originals.setdefault(translated, []).append(original)
        self._covered = dict(self.links)
        self._gone = self._covered.keys() - {each.key for each in ours} - {"", _EXTRA}

    def covers(self, section: Section) -> bool:
        return section.key in self._covered

    def has_lost(self, section: Section) -> bool:
        """Whether the section's recorded translation has been removed."""
        translated = self._covered[section.key]
        return bool(translated) and translated not in self._places

    def is_edited(self, match: Match) -> bool:
        return any(each.key not in self._originals for each in match.translated)

    def was_ahead(self, match: Match) -> bool:
        """Whether the translation had this section before the original did."""
        return match.is_paired and self._originals.get(match.place.key) == [_EXTRA]

    def take_predecessor(self, match: Match) -> str:
        if self.covers(match.original):
            return ""
        keys = [
            key for each in match.translated for key in self._originals.get(each.key, ()) if key in self._gone
        ]
        named = [key for key in keys if key[:2] == match.original.key[:2]]
        key = next(iter(named or (keys if match.is_paired else ())), "")
        self._gone.discard(key)
        return key

    def removed(self) -> Iterator[tuple[str, int]]:
        """Yield (old key, section number in the translation) for each section the original removed."""
        for original, translated in self.links:
            if original in self._gone and translated in self._places:
                yield original, self._places[translated]


def _kind(match: Match, old: _Links, *, is_caught_up: bool, is_doubtful: bool) -> Kind | None:
    if not old.links:
        return match.lack or None
    if old.covers(match.original):
        is_deleted = old.has_lost(match.original) and not match.is_paired and not old.is_edited(match)
        return "missing" if is_deleted else None
    if is_caught_up or old.was_ahead(match):
        terms = frozenset().union(*(each.terms for each in match.translated))
        lacks_facts = (is_doubtful or not is_caught_up) and not match.original.facts <= terms
        return match.lack or ("changed" if lacks_facts else None)
    return match.lack or ("changed" if match.translated else "missing")


def _head(match: Match) -> str:
    return match.translated[0].key if match.translated else ""


def _renewed(keys: list[str], sections: list[Section]) -> list[str]:
    current = {each.key for each in sections}
    alike = {each.key[:8]: each.key for each in sections}
    return [
        new if key not in current and (new := alike.get(key[:8])) and is_same(key, new) else key
        for key in keys
    ]


def _written(links: list[Link], translation: list[Section]) -> str:
    linked = {key for _, key in links}
    extras = [(_EXTRA, each.key) for each in translation if each.key not in linked]
    return " ".join(":".join(each) for each in dict.fromkeys([*links, *extras]) if any(each))

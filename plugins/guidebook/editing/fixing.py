"""Plan `guidebook fix`: try each finding's automatic fix (its `Mend`), and keep the fixes that work."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff

from msgspec import Struct
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.editing.checking import Scope, chooser
from guidebook.editing.correcting import Files, plan_changes
from guidebook.editing.plans import Plan, PlannedSite
from guidebook.findings import SITE, Finding, Mend, Origin
from guidebook.sources.tree import Tree
from guidebook.support.text import counted, decode, first_of, one_line
from guidebook.support.values import grouped


class _Edit(Struct, frozen=True):
    """An automatic fix, with its location in one version of a file."""

    # None for mkdocs.yml, which is in no source.
    tree: Tree | None
    origin: Origin
    mend: Mend


# Maps each edit to the findings that it should remove, with one finding for each edition.
_Edits = dict[_Edit, list[Finding]]


def plan_fix(site: PlannedSite, scope: Scope, *, shows_diff: bool) -> Plan:
    is_chosen = chooser(scope)
    book = site.book()
    chosen = [each for each in book.findings if is_chosen(each.origin.path, each.code)]
    faults = {each.fault for each in chosen}
    sightings = [each for each in book.sightings if each.fault in faults]
    offered = _edits(book, sightings)
    edits, after = _sound_edits(site, book, offered)
    files = _files(book, edits)
    lines = list(_diff(book, edits) if shows_diff else _changes(edits))
    lines += (f"Write {os.path.relpath(file, site.folder)}" for file in sorted(files))
    for origin in sorted({edit.origin for edit in offered if edit not in edits}):
        lines.append(f"{origin}: left as it is, since the mend would leave its finding or bring a new one")
    placed = {finding for findings in offered.values() for finding in findings}
    unplaced = {(each.origin, each.mend.new) for each in sightings if each.mend and each not in placed}
    for origin, new in sorted(unplaced):
        lines.append(f'{origin}: left as it is, since it is not certain that "{one_line(new)}" belongs there')
    mended = {finding.fault for findings in edits.values() for finding in findings}
    for each in (each for each in after.findings if each.fault in mended and each.versions):
        lines.append(f"{each.origin}: still to be mended in {first_of(list(each.versions), 4)}")
    left = sum(is_chosen(each.origin.path, each.code) for each in after.findings)
    lines.append(f"{counted(len(chosen) - left, 'finding')} mended, {left:,} left.")
    return Plan(site.with_files(files).files, lines)


def _edits(book: Book, sightings: list[Finding]) -> _Edits:
    """Return an edit for each finding with an automatic fix, if the text to replace is on the given line.

    If two editions suggest different replacements for the same text, drop both.
    """
    edits: _Edits = {}
    for finding in sightings:
        mend, origin = finding.mend, finding.origin
        if not mend or not mend.is_applicable:
            continue
        origin, mend = replace(origin, line=mend.line or origin.line), replace(mend, line=0)
        for tree in _trees_of(book, finding):
            line = _content(book, tree, origin.path).splitlines()[origin.line - 1 : origin.line]
            if line and line[0].count(mend.old.encode()) > max(mend.occurrences, default=0):
                edits.setdefault(_Edit(tree, origin, mend), []).append(finding)
    rivals = grouped(edits, lambda edit: (edit.tree, edit.origin, edit.mend.old, edit.mend.occurrences))
    return {same[0]: edits[same[0]] for same in rivals.values() if len(same) == 1}


def _trees_of(book: Book, finding: Finding) -> Sequence[Tree | None]:
    origin, sources = finding.origin, book.catalog.sources
    if (origin.source, origin.path) == (SITE, book.project.config_file.name):
        return [None]
    versions = finding.versions or list(sources)
    trees = (each.tree for name in versions for each in sources.get(name, ()) if each.name == origin.source)
    return [tree for tree in dict.fromkeys(trees) if tree.is_file(origin.path)]


def _content(book: Book, tree: Tree | None, path: str) -> bytes:
    return tree.read(path) if tree else book.project.config_file.read_bytes()


def _mended(book: Book, edits: _Edits) -> dict[tuple[Tree | None, str], bytes]:
    """Apply the edits, and return each file's new content. Using bytes preserves the BOM and line endings."""
    files: dict[tuple[Tree | None, str], list[bytes]] = {}
    for (tree, origin), same in grouped(edits, lambda edit: (edit.tree, edit.origin)).items():
        key = (tree, (tree and tree.locate(origin.path)) or origin.path)
        if key not in files:
            files[key] = _content(book, tree, origin.path).splitlines(keepends=True)
        line = _content(book, tree, origin.path).splitlines(keepends=True)[origin.line - 1]
        files[key][origin.line - 1] = _mended_line(line, [edit.mend for edit in same])
    return {key: b"".join(lines) for key, lines in files.items()}


def _mended_line(line: bytes, mends: list[Mend]) -> bytes:
    places = {
        found.span(): mend.new.encode()
        for mend in mends
        for number, found in enumerate(re.finditer(re.escape(mend.old.encode()), line))
        if number in mend.occurrences or not mend.occurrences
    }
    for (start, end), new in sorted(places.items(), reverse=True):
        line = line[:start] + new + line[end:]
    return line


def _files(book: Book, edits: _Edits) -> Files:
    mended = _mended(book, edits)
    confined = {
        (each.tree, each.tree.locate(each.origin.path) or "")
        for each in edits
        if each.tree and each.mend.is_for_one_version
    }
    files = plan_changes(
        book, {(tree, path): each for (tree, path), each in mended.items() if tree}, confined=confined
    )
    return files | {
        book.project.config_file.resolve(): each for (tree, _), each in mended.items() if not tree
    }


def _sound_edits(
    site: PlannedSite, book: Book, edits: _Edits, kept: _Edits | None = None
) -> tuple[_Edits, Book]:
    """Try the `edits`, and return the ones that work together with the resulting book.

    An edit works if it removes its findings and causes no new one. `kept` has the edits that are already
    known to work. They are always applied, and are part of the result.
    """
    kept = kept or {}
    if not edits and not kept:
        return {}, book
    after = site.with_files(_files(book, kept | edits)).book()
    before, now = _reported(book), _reported(after)
    new = [each for key, each in now.items() if key not in before]
    useless = {edit for edit, findings in edits.items() if any(_key(each) in now for each in findings)}
    if not edits or not (new or useless):
        return kept | edits, after
    places = {(each.origin, tree) for each in new for tree in _trees_of(book, each)}
    harmful = {edit for edit in edits if (edit.origin, edit.tree) in places}
    if dropped := useless | harmful:
        return _sound_edits(site, book, {edit: edits[edit] for edit in edits if edit not in dropped}, kept)
    # Some edit caused a finding away from the edited lines, such as a translation that is now outdated. To
    # find that edit, try each half of the edits separately. The same fix is often made in several versions of
    # a file. Such edits pass or fail together, so they stay in one half.
    groups = list(grouped(edits, lambda edit: (edit.origin.source, edit.origin.path, edit.mend)).values())
    if len(groups) == 1:
        return _sound_edits(site, book, {}, kept)
    for half in (groups[: len(groups) // 2], groups[len(groups) // 2 :]):
        kept, after = _sound_edits(site, book, {edit: edits[edit] for each in half for edit in each}, kept)
    return kept, after


def _reported(book: Book) -> dict[object, Finding]:
    """Return every occurrence of the book's findings, keyed by fault, line and edition.

    Findings that the site's settings ignore are left out.
    """
    faults = {each.fault for each in book.findings}
    return {_key(each): each for each in book.sightings if each.fault in faults}


def _key(finding: Finding) -> object:
    return finding.fault, finding.origin.line, finding.editions


def _changes(edits: _Edits) -> Iterator[str]:
    """Yield a message for each fixed line.

    If several versions share a fix, list only the version in which it changes the most lines.
    """
    for same in grouped(edits, lambda edit: (edit.origin.source, edit.origin.path, edit.mend)).values():
        for edit in max(grouped(same, lambda edit: edit.tree).values(), key=len):
            yield f"{edit.origin}: {_described(edit.mend)}"


def _described(mend: Mend) -> str:
    old, new = mend.old.strip(), mend.new.strip()
    return f"{old} becomes {new}" if new and old != new else f'"{mend.old}" becomes "{mend.new}"'


def _diff(book: Book, edits: _Edits) -> Iterator[str]:
    """Yield the diff of each file. A diff that is identical in several versions appears only once."""
    diffs: dict[tuple[str, ...], None] = {}
    for (tree, path), content in _mended(book, edits).items():
        name = f"{tree.source if tree else SITE}:{path}"
        old, new = (decode(each, strict=False).splitlines() for each in (_content(book, tree, path), content))
        diffs[tuple(unified_diff(old, new, name, name, lineterm=""))] = None
    return (line for diff in diffs for line in diff)

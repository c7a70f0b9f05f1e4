"""`guidebook.baseline`: findings that were accepted, so that only new ones fail."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.model import Catalog
from guidebook.checks.first_baseline import subject_in
from guidebook.file_names import is_markdown
from guidebook.findings import SITE, Finding
from guidebook.sources.records import read_records, records_content
from guidebook.sources.tree import below, enclosing_folders, join

FORMAT_VERSION = 2
# A line without its occurrence.
_Key = tuple[str, str, str, str, str]


class Accepted(Struct, frozen=True, array_like=True, order=True):
    """`Finding.identity`. Without a state it holds for any, and else for any part of its state's words."""

    source: str
    path: str
    code: str
    subject: str
    state: str
    occurrence: int


def read_baseline(path: Path) -> list[Accepted]:
    version, lines = read_records(path, Accepted, FORMAT_VERSION)
    # Front matter that cannot be parsed was stored under the code `front-matter`, without a subject.
    return [
        replace(each, code="page-unreadable") if (each.code, each.subject) == ("front-matter", "") else each
        for each in (lines if version > 1 else _with_subjects(lines))
    ]


def baseline_content(path: Path, findings: Iterable[Finding], kept: Iterable[Accepted] = ()) -> bytes:
    """Return the baseline that accepts these findings, with the comments that it has now."""
    # `guidebook update` is the cure for an outdated lock file.
    accepted = (Accepted(*finding.identity) for finding in findings if finding.code != "lock-outdated")
    return records_content(path, [*accepted, *kept], FORMAT_VERSION)


def mark_accepted(findings: list[Finding], baseline: list[Accepted], catalog: Catalog) -> list[Finding]:
    """A page's lines hold for its copy in every version, and each for one finding there."""
    pages = _Pages(catalog)
    lines: dict[_Key, set[int]] = defaultdict(set)
    states: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for line in baseline:
        # What was accepted in a file that is gone holds for the file's new name.
        page = "" if pages.is_gone(line.source, line.path) else pages.of(line.source, line.path)
        lines[line.source, page, line.code, line.subject, line.state].add(line.occurrence)
        states[line.source, page, line.code, line.subject].append(line.state)

    used: Counter[object] = Counter()
    marked = list(findings)
    # The closest lines choose first, so that a looser one is left for a finding that needs it.
    for by_page, by_state in ((True, True), (True, False), (False, True), (False, False)):
        for index, finding in enumerate(marked):
            if finding.accepted:
                continue
            source, path, code, subject, state, _ = finding.identity
            fault = (source, pages.of(source, path) * by_page, code, subject)
            wider = (
                each for each in states.get(fault, ()) if state and set(state.split()) <= set(each.split())
            )
            key = (*fault, next(wider, state) * by_state)
            uses = [(key, path, edition) for edition in finding.editions or ("",)]
            if all(used[use] < len(lines.get(key, ())) for use in uses):
                used.update(uses)
                marked[index] = replace(finding, accepted=True)
    return marked


def not_in(earlier: Iterable[Finding], findings: list[Finding], catalog: Catalog) -> list[Finding]:
    """The findings that a baseline of the earlier ones would not accept, apart from the lock file's age."""
    unmarked = [replace(each, accepted=False) for each in findings]
    marked = mark_accepted(unmarked, [Accepted(*each.identity) for each in earlier], catalog)
    pairs = zip(findings, marked, strict=True)
    return [each for each, known in pairs if not known.accepted and each.code != "lock-outdated"]


class _Pages:
    """Names a file by its path in the newest version, where versions are folders of one tree."""

    def __init__(self, catalog: Catalog) -> None:
        sources = [source for each in catalog.sources.values() for source in each]
        self._trees = {source.tree for source in sources}
        self._newest: dict[tuple[str, str], str] = {}
        first = {source.name: source for source in reversed(sources)}
        for source in (each for each in sources if each.options.versioned):
            newest = first[source.name]
            pairs = [*zip(source.folders, newest.folders, strict=False)]
            if source.outline_file and newest.outline_file:
                pairs.append((source.outline_file, newest.outline_file))
            self._newest |= {(source.name, own): other for own, other in pairs}

    def of(self, source: str, path: str) -> str:
        folder = next((each for each in enclosing_folders(path) if (source, each) in self._newest), None)
        return path if folder is None else join(self._newest[source, folder], below(path, folder))

    def is_gone(self, source: str, path: str) -> bool:
        trees = [tree for tree in self._trees if tree.source == source]
        return not any(tree.is_file(path) for tree in trees) and (source != SITE or is_markdown(path))


def _with_subjects(lines: tuple[Accepted, ...]) -> Iterator[Accepted]:
    """Format 1 has the message in the subject's place."""
    seen: Counter[Accepted] = Counter()
    for line in sorted(set(lines)):
        migrated = replace(line, subject=subject_in(line.code, line.subject), occurrence=0)
        seen[migrated] += 1
        yield replace(migrated, occurrence=seen[migrated])

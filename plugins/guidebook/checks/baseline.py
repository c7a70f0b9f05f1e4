"""Match findings against the baseline, the file that lists the accepted findings one per line."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.findings import SITE, Accepted, Finding
from guidebook.reading.model import Guide
from guidebook.sources.tree import below, enclosing_folders, join
from guidebook.support.file_names import is_markdown, without_index
from guidebook.support.values import grouped

# A line of the baseline without its occurrence number.
_Key = tuple[str, str, str, str, str]
# The new id of each renamed page, by version and old id.
_Renames = dict[str, dict[str, str]]


def mark_accepted(
    findings: list[Finding], baseline: list[Accepted], catalog: Catalog, renames: _Renames | None = None
) -> list[Finding]:
    """Mark the findings that the baseline accepts.

    One baseline line accepts at most one finding per version of the site.
    """
    return _matched(findings, baseline, _Pages(catalog, renames or {}))[0] if baseline else list(findings)


def unused_lines(
    findings: list[Finding], baseline: list[Accepted], catalog: Catalog, renames: _Renames
) -> list[Accepted]:
    """Return the lines of the baseline that accept none of the findings."""
    unmarked = [replace(each, accepted=False) for each in findings]
    return _matched(unmarked, baseline, _Pages(catalog, renames))[1]


def _matched(
    findings: list[Finding], baseline: list[Accepted], pages: "_Pages"
) -> tuple[list[Finding], list[Accepted]]:
    """Return the findings with the accepted ones marked, and the lines that were not needed."""
    keys: dict[Accepted, _Key] = {}
    lines: dict[_Key, set[int]] = defaultdict(set)
    states: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for line in baseline:
        # If the file that a baseline line names no longer exists, it may have been renamed. Use "" as the
        # page, so that the line can match a finding in any file.
        page = "" if pages.is_gone(line.source, line.path) else pages.of(line.source, line.path)
        keys[line] = (line.source, page, line.code, line.subject, line.state)
        lines[keys[line]].add(line.occurrence)
        states[line.source, page, line.code, line.subject].append(line.state)

    used: Counter[tuple[_Key, str, str]] = Counter()
    marked = list(findings)
    # Match in four passes, from strict to loose. The first pass requires the same page and the same `state`,
    # and later passes also use baseline lines that leave one or both empty. This order saves the loose lines
    # for the findings that no exact line matches.
    for by_page, by_state in ((True, True), (True, False), (False, True), (False, False)):
        for index, finding in enumerate(marked):
            if finding.accepted:
                continue
            source, path, code, subject, state, _ = finding.identity
            fault = (source, pages.of(source, path) if by_page else "", code, subject)
            wider = (
                each for each in states.get(fault, ()) if state and set(state.split()) <= set(each.split())
            )
            key = (*fault, next(wider, state) if by_state else "")
            uses = [(key, path, edition) for edition in finding.editions or ("",)]
            if all(used[use] < len(lines.get(key, ())) for use in uses):
                used.update(uses)
                marked[index] = replace(finding, accepted=True)
    needed = {(key, number) for (key, _, _), count in used.items() for number in sorted(lines[key])[:count]}
    return marked, [line for line, key in keys.items() if (key, line.occurrence) not in needed]


def not_in(earlier: Iterable[Finding], findings: list[Finding], catalog: Catalog) -> list[Finding]:
    """Return the findings that are new since the earlier ones, ignoring `lock-outdated`."""
    unmarked = [replace(each, accepted=False) for each in findings]
    marked = mark_accepted(unmarked, [each.as_accepted() for each in earlier], catalog)
    pairs = zip(findings, marked, strict=True)
    return [each for each, known in pairs if not known.accepted and each.code != "lock-outdated"]


def open_since(earlier: Iterable[Finding], findings: list[Finding], catalog: Catalog) -> list[Finding]:
    """Return the new findings that are not accepted."""
    return [each for each in not_in(earlier, findings, catalog) if not each.accepted]


def _renamed_pages(catalog: Catalog, renames: _Renames) -> Iterator[tuple[GuidePage, GuidePage]]:
    """Yield a pair of pages for each renamed guide: the old one from another version, and the new one."""
    for edition, contents in catalog.editions.items():
        others = [each for other, each in catalog.editions.items() if other.language == edition.language]
        for old_id, new_id in renames.get(edition.version, {}).items():
            old = next((each.pages[old_id] for each in others if old_id in each.pages), None)
            new = contents.pages.get(new_id)
            if (
                old
                and new
                and old.kind == "guide"
                and new.kind == "guide"
                and old.guide.language == new.guide.language
            ):
                yield old, new


def _renamed_in_place(catalog: Catalog) -> list[list[Guide]]:
    """Return the guides whose file name differs between versions while their address stays the same.

    Each item lists all versions of one such guide.
    """
    guides = (guide for source in catalog.all_sources for guide in source.guides)
    pages = grouped(guides, lambda each: (each.source.name, each.language, without_index(each.id)))
    return [same for same in pages.values() if len({each.path.rpartition("/")[2] for each in same}) > 1]


class _Pages:
    """Maps all copies of a guide to one path, so that one baseline line matches the guide in every version.

    That path is in the newest version's folder. If the guide was renamed, the path uses the old name.
    """

    def __init__(self, catalog: Catalog, renames: _Renames) -> None:
        sources = catalog.all_sources
        self._trees = {source.tree for source in sources}
        self._newest: dict[tuple[str, str], str] = {}
        first = {source.name: source for source in reversed(sources)}
        for source in (each for each in sources if each.options.versioned):
            newest = first[source.name]
            pairs = [*zip(source.folders, newest.folders, strict=False)]
            if source.outline_file and newest.outline_file:
                pairs.append((source.outline_file, newest.outline_file))
            self._newest |= {(source.name, own): other for own, other in pairs}
        # Map all the names of a guide that was renamed but kept its address to one of those names. An example
        # is `feed.md` becoming `feed/index.md`.
        self._first_paths: dict[tuple[str, str], str] = {}
        for guides in _renamed_in_place(catalog):
            name = guides[0].source.name
            paths = [self._newest_path(name, each.path) for each in guides]
            self._first_paths |= {(name, path): paths[0] for path in paths}
        self._old_paths: dict[tuple[str, str], str] = {}
        for old, new in _renamed_pages(catalog, renames):
            old_path, new_path = (
                self._first_path(each.guide.source.name, each.guide.path) for each in (old, new)
            )
            self._old_paths[new.guide.source.name, new_path] = old_path

    def of(self, source: str, path: str) -> str:
        first = self._first_path(source, path)
        return self._old_paths.get((source, first), first)

    def _first_path(self, source: str, path: str) -> str:
        newest = self._newest_path(source, path)
        return self._first_paths.get((source, newest), newest)

    def _newest_path(self, source: str, path: str) -> str:
        folder = next((each for each in enclosing_folders(path) if (source, each) in self._newest), None)
        return path if folder is None else join(self._newest[source, folder], below(path, folder))

    def is_gone(self, source: str, path: str) -> bool:
        trees = [tree for tree in self._trees if tree.source == source]
        return not any(tree.is_file(path) for tree in trees) and (source != SITE or is_markdown(path))

"""Compare what two versions of a chart need: their subcharts, and their versions of Kubernetes."""

import re
from collections.abc import Iterator

from msgspec import Struct

from guidebook.extensions.kubernetes.reference.contracts import Contract
from guidebook.extensions.kubernetes.reference.schema_changes import Difference, keyword_difference

_Version = tuple[int, ...]
_FIRST, _BEYOND = (0, 0, 0), (10**10, 0, 0)
# One comparison, such as `>=1.20.0-0` or `1.x`.
_TERM = re.compile(r"(>=|<=|[<>=~^]?)v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.[xX*]){0,2}(-0)?")


class _Range(Struct, frozen=True):
    start: _Version
    # The exclusive upper bound.
    end: _Version
    # How many of the range's comparisons end in `-0`, as `>=1.20.0-0` does: 0 for none, 1 for some and 2 for
    # all. That suffix makes a comparison accept pre-release versions too, such as `1.30.2-gke.1`.
    suffixes: int


def requirement_differences(old: Contract, new: Contract) -> Iterator[Difference]:
    if (was := old.kube_version) != (now := new.kube_version):
        yield keyword_difference("", "kubeVersion", was, now, breaks=not _allows_as_much(was, now))
    if new.is_deprecated_chart and not old.is_deprecated_chart:
        yield keyword_difference("", "deprecated", "", "true", breaks=False)
    if new.is_library and not old.is_library:
        yield keyword_difference("", "type", "application", "library", breaks=True)
    for key in new.dependencies.keys() - old.dependencies.keys():
        yield Difference(key, False, "change_subchart_added", new.dependencies[key].name)
    for key, before in old.dependencies.items():
        after = new.dependencies.get(key)
        if not after or after.name != before.name:
            yield Difference(key, True, "change_subchart_removed", before.name)
            continue
        if before.version != after.version:
            breaks = not (series := _series(before.version)) or series != _series(after.version)
            yield Difference(
                key, breaks, "change_subchart_version", after.name, before.version, after.version
            )
        if before.repository and after.repository and before.repository != after.repository:
            yield keyword_difference(key, "repository", before.repository, after.repository, breaks=True)
        for name, was, now in (
            ("condition", before.condition, after.condition),
            ("tags", before.tags, after.tags),
            ("import-values", before.imports, after.imports),
        ):
            if was != now:
                yield keyword_difference(key, name, was, now, breaks=True)


def _series(constraint: str) -> _Version:
    """Return the major version that a constraint is confined to, or () if it allows several.

    Below 1.0, return (0, minor), since each minor version may then be a breaking change.
    """
    ranges = _ranges(re.sub(r"(?<=\d)[-+]\w[\w.+-]*", "", constraint)) or []
    if len(ranges) != 1:
        return ()
    series = ranges[0].start[: 1 if ranges[0].start[0] else 2]
    return series if ranges[0].end <= _after(series) else ()


def _allows_as_much(was: str, now: str) -> bool:
    old, new = _ranges(was), _ranges(now)
    if not now or old is None or new is None:
        return not now

    def allowance(ranges: list[_Range], version: _Version) -> int:
        return max((each.suffixes for each in ranges if each.start <= version < each.end), default=-1)

    edges = (edge for each in (*old, *new) for edge in (each.start, each.end))
    return all(allowance(old, each) <= allowance(new, each) for each in edges)


def _ranges(constraint: str) -> list[_Range] | None:
    """Parse a version constraint as Helm does.

    Return None for unsupported syntax. Callers then treat a change of the constraint as breaking.
    """
    if not constraint:
        return [_Range(_FIRST, _BEYOND, 2)]
    ranges = []
    for choice in " ".join(constraint.split()).split("||"):
        spelled = re.sub(r"(?<!\S)(\S+) - (\S+)", r">=\1 <=\2", choice)
        words = re.sub(r"(?<=[<>=~^]) ", "", spelled).replace(",", " ").split()
        terms = [term for word in words if (term := _TERM.fullmatch(word))]
        if not terms or len(terms) < len(words):
            return None
        spans = [_span(term[1], tuple(map(int, term[2].split(".")))) for term in terms]
        suffixes = [bool(term[3]) for term in terms]
        starts, ends = zip(*spans, strict=True)
        ranges.append(_Range(max(starts), min(ends), any(suffixes) + all(suffixes)))
    return ranges


def _span(operator: str, given: _Version) -> tuple[_Version, _Version]:
    start, end = (*given, 0, 0)[:3], _after(given)
    leading = next((place for place, number in enumerate(given) if number), 2)
    return {
        ">=": (start, _BEYOND),
        ">": (end, _BEYOND),
        "<": (_FIRST, start),
        "<=": (_FIRST, end),
        "~": (start, _after(given[:2])),
        "^": (start, _after(given[: leading + 1])),
    }.get(operator, (start, end))


def _after(prefix: _Version) -> _Version:
    """Return the first version that does not start with `prefix`, such as (1, 3, 0) for (1, 2)."""
    return (*prefix[:-1], prefix[-1] + 1, 0, 0)[:3]

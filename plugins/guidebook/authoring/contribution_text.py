"""Format a `Contribution` as text, as JSON or for GitHub.

Paths are relative to the folder `here`, so that an editor can open them.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from guidebook.authoring.contribution import Contribution
from guidebook.authoring.page_changes import PageChange, Spot
from guidebook.checks import reporting
from guidebook.findings import Finding, Origin
from guidebook.support.text import counted, first_of, one_line

# The most changes to list in a GitHub step summary. Its size is limited, and the findings need room too.
_SUMMARY_LINES = 300


def as_lines(found: Contribution, shown: list[Finding], here: Path) -> list[str]:
    findings = [reporting.as_line(each, _file(found, each.origin, here)) for each in shown]
    return [_heading(found), *_changes(found, here), *findings, reporting.totals(found.findings)]


def as_annotations(found: Contribution, shown: list[Finding], here: Path) -> list[str]:
    annotations = [reporting.as_annotation(each, _file(found, each.origin, here)) for each in shown]
    # The lines from `_changes` start with a word such as "Added", never with a file name. Otherwise GitHub
    # would run a file name such as `::error` as a workflow command.
    return [_heading(found), *_changes(found, here), *annotations, reporting.totals(found.findings)]


def as_markdown(found: Contribution, here: Path) -> list[str]:
    """Return the paragraphs that precede the findings in a GitHub step summary."""
    changes = [f"- {reporting.markdown_code(each[:1000])}" for each in _changes(found, here)]
    if more := changes[_SUMMARY_LINES:]:
        changes[_SUMMARY_LINES:] = [f"- The log has {counted(len(more), 'more change')}."]
    return [reporting.totals(found.findings), *(["\n".join(changes)] if changes else [])]


def as_json(found: Contribution, shown: list[Finding], here: Path) -> str:
    def place(origin: Origin) -> dict[str, object]:
        return {"source": origin.source, "path": origin.path, "file": _file(found, origin, here)}

    def spot(each: Spot) -> dict[str, object]:
        return place(each.origin) | {"address": each.address, "chapter": each.chapter}

    values = {
        "findings": [reporting.finding_values(each) | place(each.origin) for each in shown],
        "sources": {role.source: role.version or None for role in found.match.roles},
        "base": found.base,
        "pages": [
            {"kind": each.kind, **spot(each.spot), "former": each.former and spot(each.former)}
            for each in found.pages
        ],
        "included": [place(each.origin) | {"addresses": each.addresses} for each in found.included],
        "unpublished": [
            place(each.origin) | {"file": _relative(each.file, here), "reason": each.reason}
            for each in found.unpublished
        ],
        "translations_behind": [
            place(each.origin)
            | {"language": each.language, "address": each.address, "sections": each.sections}
            for each in found.translations
        ],
    }
    return json.dumps(values, indent=1)


def _heading(found: Contribution) -> str:
    branch = f" of {found.match.branch}" if found.base == found.match.base else ""
    return one_line(f"This checkout is {found.match}, compared with commit {found.base[:12]}{branch}.")


def _changes(found: Contribution, here: Path) -> Iterator[str]:
    for each in found.pages:
        file = _file(found, each.spot.origin, here)
        yield one_line(f"{each.kind.capitalize()} {file}: {_outcome(each)}")
    for part in found.included:
        yield one_line(f"Included {_file(found, part.origin, here)}: shows at {first_of(part.addresses, 6)}")
    for left in found.unpublished:
        yield one_line(f"Not published {_relative(left.file, here)}: {left.reason}")
    for late in found.translations:
        sections = first_of([f'"{title}"' if title else "the opening" for title in late.sections], 4)
        yield one_line(f"The {late.language} translation at {late.address} falls behind in {sections}")


def _outcome(change: PageChange) -> str:
    spot, former = change.spot, change.former
    if change.redirect:
        return f"was at {spot.address}, {_chapter(spot)}; will redirect to {change.redirect}"
    if not former:
        return f"{'was' if change.kind == 'removed' else 'will be'} at {spot.address}, {_chapter(spot)}"
    if spot.address != former.address:
        return f"will be at {spot.address}, {_chapter(spot)}; was at {former.address}, {_chapter(former)}"
    if (spot.chapter, spot.lineage) != (former.chapter, former.lineage):
        return f"stays at {spot.address}, and will be {_chapter(spot)}; was {_chapter(former)}"
    return f"stays at {spot.address}, {_chapter(spot)}; was the file {former.origin.path}"


def _chapter(spot: Spot) -> str:
    if spot.chapter is None:
        return "outside the navigation"
    return f'in the chapter "{" > ".join(spot.trail)}"' if spot.trail else "at the top level"


def _file(found: Contribution, origin: Origin, here: Path) -> str:
    """Return the path to print for a file.

    The path is relative to `here` if the file is in the checkout, absolute if it is elsewhere on disk, and
    `source:path` otherwise.
    """
    files = [root / origin.path for root in found.roots.get(origin.source, ())]
    is_own = any(role.source == origin.source for role in found.match.roles)
    if not (file := next((each for each in files if is_own or each.exists()), None)):
        return f"{origin.source}:{origin.path}"
    is_inside = file.is_relative_to(found.match.checkout.root)
    return _relative(file, here) if is_inside else str(file)


def _relative(file: Path, here: Path) -> str:
    return Path(os.path.relpath(file, here)).as_posix()

"""Findings as text, as JSON and as GitHub's annotations."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from guidebook.catalog.model import Catalog
from guidebook.findings import Finding
from guidebook.support.text import counted, first_of, one_line


def message_of(finding: Finding) -> str:
    return one_line(finding.message + finding.hint)


def as_line(finding: Finding, file: str = "") -> str:
    """Format a finding as one line. If `file` is given, it is printed instead of the source and path."""
    place = one_line(f"{file}:{finding.origin.line}" if file else str(finding.origin))
    return f"{place}: {finding.severity} {finding.code}: {message_of(finding)}{_accepted_mark(finding)}"


def with_releases(findings: Iterable[Finding], catalog: Catalog) -> Iterator[Finding]:
    """Add a note such as "(in v1.2, v1.3)" to each finding that the development version does not have.

    Add no note if the finding's path, message or hint already names one of those versions.
    """
    releases = set(catalog.versions) - {catalog.development_version}
    for each in findings:
        is_told = any(name in each.origin.path + each.message + each.hint for name in each.versions)
        if each.versions and releases.issuperset(each.versions) and not is_told:
            yield replace(each, hint=f"{each.hint} (in {first_of(list(each.versions), 4)})")
        else:
            yield each


# A group of at most this many findings gets no heading. Each is printed as a full line, which an editor or
# `grep` can parse.
_FEW = 2


def as_grouped_lines(findings: Iterable[Finding]) -> list[str]:
    """Format the findings in groups that share a message.

    The largest group comes first. Among groups of the same size, errors come first.
    """
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.code, finding.message), []).append(finding)
    lines: list[str] = []
    for group in sorted(groups.values(), key=lambda group: (-len(group), group[0].severity != "error")):
        lines += map(as_line, group) if len(group) <= _FEW else [*_group_lines(group), ""]
    return lines


def _group_lines(group: Sequence[Finding]) -> Iterator[str]:
    """Yield the message and then each place. Hints that differ are printed with their places."""
    first = group[0]
    shares_hint = all(each.hint == first.hint for each in group)
    message = message_of(first) if shares_hint else one_line(first.message)
    yield f"{first.severity} {first.code} in {counted(len(group), 'place')}: {message}"
    for each in group:
        hint = "" if shares_hint else each.hint.lstrip(";:,. ")
        place = f"{each.origin}: {hint}" if hint else str(each.origin)
        yield f"  {one_line(place)}{_accepted_mark(each)}"


def _accepted_mark(finding: Finding) -> str:
    return " (accepted)" if finding.accepted else ""


def finding_values(finding: Finding) -> dict[str, object]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": message_of(finding),
        "source": finding.origin.source,
        "path": finding.origin.path,
        "line": finding.origin.line,
        "editions": finding.editions,
        "accepted": finding.accepted,
    }


def as_json(findings: Iterable[Finding], **more: object) -> str:
    return json.dumps({"findings": list(map(finding_values, findings)), **more}, indent=1)


def as_annotation(finding: Finding, file: str) -> str:
    level = "notice" if finding.accepted else finding.severity
    properties = f"file={_escaped(file, ':,')},line={finding.origin.line},title={finding.code}"
    return f"::{level} {properties}::{_escaped(message_of(finding))}"


def as_markdown(findings: Sequence[Finding], room: int) -> str:
    """Return the findings as a Markdown table of at most about `room` bytes, errors first."""
    rows = ["| Severity | Code | Where | Message |\n|---|---|---|---|\n"] if findings else []
    for number, finding in enumerate(sorted(findings, key=lambda finding: finding.severity != "error")):
        # In a table, even code needs a backslash before a bar.
        cells = (str(finding.origin), message_of(finding))
        where, message = (markdown_code(each).replace("|", "\\|") for each in cells)
        row = f"| {finding.severity} | {finding.code} | {where} | {message} |\n"
        if (room := room - len(row.encode())) < 0:
            rows.append(f"\nThe log has {counted(len(findings) - number, 'more finding')}.\n")
            break
        rows.append(row)
    return "".join(rows)


def markdown_code(text: str) -> str:
    """Wrap upstream text in a code span, so that it cannot mention users or make links."""
    text = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


# The codes which mean that readers do not see what the author wrote.
DAMAGE = ("unsupported-syntax", "page-unreadable", "diagram-error", "missing-image", "address-conflict")


def totals(findings: Sequence[Finding]) -> str:
    new = [finding.severity for finding in findings if not finding.accepted]
    errors, warnings = (counted(new.count(severity), severity) for severity in ("error", "warning"))
    damaged = damaged_files([finding for finding in findings if finding.accepted])
    damage = f" ({counted(len(damaged), 'file')} not shown whole)" if damaged else ""
    return f"{errors}, {warnings}, {len(findings) - len(new):,} accepted{damage}"


def damaged_files(findings: Sequence[Finding]) -> set[tuple[str, str]]:
    return {(each.origin.source, each.origin.path) for each in findings if each.code in DAMAGE}


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)

"""`guidebook.baseline`: findings that were accepted, so that only new ones fail."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple, replace

from guidebook.findings import Finding
from guidebook.options import Options
from guidebook.sources.records import read_records, write_records


class Accepted(Struct, frozen=True, array_like=True):
    """`Finding.identity`."""

    source: str
    path: str
    code: str
    message: str
    state: str
    occurrence: int


def read_baseline(path: Path) -> list[Accepted]:
    return read_records(path, Accepted)


def write_baseline(path: Path, findings: Iterable[Finding], kept: Iterable[Accepted] = ()) -> None:
    # `guidebook update` is the cure for an outdated lock file.
    accepted = (Accepted(*finding.identity) for finding in findings if finding.code != "lock-outdated")
    write_records(path, [*accepted, *kept])


def judge(
    findings: list[Finding], options: Options, baseline: list[Accepted], is_gone: Callable[[str, str], bool]
) -> list[Finding]:
    """Set each finding's severity and whether it is accepted, and drop those that are ignored."""
    accepted = set(map(astuple, baseline))
    # What was accepted in a file that is gone holds for the file's new name.
    identities = {finding.identity for finding in findings}
    new = {(source, *rest) for source, _, *rest in identities - accepted}
    homeless = {
        (source, *rest)
        for source, path, *rest in accepted - identities
        if (source, *rest) in new and is_gone(source, path)
    }
    return [
        replace(
            finding,
            severity=severity,
            accepted=finding.identity in accepted
            or (finding.origin.source, *finding.identity[2:]) in homeless,
        )
        for finding in findings
        if (severity := options.severity(finding.code)) != "ignore"
    ]

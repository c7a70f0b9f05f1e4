"""`guidebook.baseline`: the findings that were accepted, so that only new ones fail."""

from collections.abc import Iterable
from pathlib import Path

from guidebook.findings import Accepted, Finding
from guidebook.stored.migrations import StaleTranslations, upgrade_baseline
from guidebook.stored.records import read_records, records_content

FORMAT_VERSION = 2


def read_baseline(path: Path, content: bytes | None = None, stale: StaleTranslations = ()) -> list[Accepted]:
    """Return the baseline's lines, upgraded to the current format.

    If `content` is given, it is parsed instead of the file at `path`.
    """
    version, lines = read_records(path, Accepted, FORMAT_VERSION, content=content)
    return upgrade_baseline(version, lines, stale)


def baseline_content(path: Path, findings: Iterable[Finding], kept: Iterable[Accepted] = ()) -> bytes:
    """Return the content of a baseline that accepts these findings. The file's existing comments are kept."""
    accepted = (finding.as_accepted() for finding in findings if finding.is_acceptable)
    return records_content(path, [*accepted, *kept], FORMAT_VERSION)

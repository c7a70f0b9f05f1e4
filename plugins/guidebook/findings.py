"""The data types for problems in content, and their default severities."""

from collections import Counter
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from guidebook.support.text import digest

Severity = Literal["error", "warning", "ignore"]

DEFAULT_SEVERITIES: Mapping[str, Severity] = MappingProxyType(
    {
        "broken-link": "error",
        "broken-anchor": "error",
        "missing-image": "error",
        "diagram-error": "error",
        "page-unreadable": "error",
        "extension-failed": "error",
        "address-conflict": "error",
        "url-lost": "error",
        "redirect-invalid": "error",
        "external-link": "error",
        "settings-removed": "error",
        "correction-unfit": "error",
        "own-url": "warning",
        "unversioned-url": "warning",
        "page-empty": "warning",
        "version-empty": "warning",
        "source-missing": "error",
        "lfs-pointer": "warning",
        "unsupported-syntax": "warning",
        "diagram-text": "warning",
        "front-matter": "warning",
        "translation-stale": "warning",
        "translation-orphan": "warning",
        "lock-outdated": "warning",
        "external-unknown": "warning",
        "redirect-unusable": "warning",
        "setting-ignored": "warning",
        "page-replaced": "warning",
        "static-withheld": "warning",
        "page-withheld": "warning",
        "page-unreachable": "warning",
        "host-limit": "warning",
        "unknown-name": "warning",
        "anchor-lost": "ignore",
        "absolute-link": "ignore",
        "nav-omitted": "ignore",
        "translation-missing": "ignore",
        "name-mismatch": "ignore",
    }
)

# The source of the site's own files: `docs_dir`, `mkdocs.yml` and the lock file.
SITE = "site"


class Origin(Struct, frozen=True, order=True):
    source: str
    path: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.source}:{self.path}:{self.line}"


class Mend(Struct, frozen=True):
    """An automatic fix for a finding: replace the text `old` with `new`.

    `old` is empty if the right text is known, but it is not certain which text it should replace.
    """

    old: str
    new: str
    # Which occurrences of `old` in the line are meant, counted from 0. The default is all.
    occurrences: tuple[int, ...] = ()
    # The line to edit, or 0 for the finding's own line.
    line: int = 0
    # Whether the fix is correct only for the version in which the finding was made.
    is_for_one_version: bool = False

    @property
    def is_applicable(self) -> bool:
        """Whether `guidebook fix` can try it: it says what to replace, and stays within one line."""
        return bool(self.old) and {"\n", "\r"}.isdisjoint(self.old + self.new)


class Problem(Struct, frozen=True):
    """A finding that does not name its file yet, so that it can be reused for files with identical text."""

    code: str
    message: str
    line: int
    hint: str = ""
    # If the problem is in an included file: that file's path, relative to the page's folder.
    include: str = ""
    subject: str = ""
    state: str = ""
    mend: Mend | None = None
    release: str = ""


class Finding(Struct, frozen=True):
    code: str
    message: str
    origin: Origin
    # Advice that is appended to the message, such as "; write a plain value".
    hint: str = ""
    editions: tuple[str, ...] = ()
    # What the finding is about, such as a link's target. The baseline stores this value, so it must not
    # depend on the wording of the message.
    subject: str = ""
    # Extra context, such as a digest of the faulty text. If it changes, the baseline stops accepting the
    # finding.
    state: str = ""
    # 1 for the first of several identical faults in a file, 2 for the second, and so on. This tells them
    # apart without line numbers, which change with every edit.
    occurrence: int = 1
    severity: Severity = "error"
    accepted: bool = False
    # The edit that `guidebook fix` applies. It is never stored.
    mend: Mend | None = None
    # If the page uses a feature that its version lacks: the first later version that has the feature.
    release: str = ""

    @property
    def fault(self) -> tuple[str, str, str, str, str]:
        """Return a key that is equal for all occurrences of one fault in one file."""
        return (self.origin.source, self.origin.path, self.code, self.subject, self.state)

    @property
    def identity(self) -> tuple[str, str, str, str, str, int]:
        return (*self.fault, self.occurrence)

    @property
    def versions(self) -> list[str]:
        return list(map(version_of, self.editions))

    @property
    def is_acceptable(self) -> bool:
        # These two codes must be fixed, and cannot be accepted in the baseline. `lock-outdated` only takes a
        # run of `guidebook update`. `correction-unfit` means that a patch no longer applies, and lines of a
        # guide stay unpublished until somebody repairs it.
        return self.code not in ("lock-outdated", "correction-unfit")

    def as_accepted(self) -> "Accepted":
        source, path = self.origin.source, self.origin.path
        return Accepted(source, path, self.code, self.subject, self.state, self.occurrence)


class Accepted(Struct, frozen=True, array_like=True, order=True):
    """One line of the baseline, the file of accepted findings. It has the fields of `Finding.identity`.

    If this line's `state` is empty, the finding's `state` is ignored. Otherwise the line matches only if its
    `state` contains every word of the finding's.
    """

    source: str
    path: str
    code: str
    subject: str
    state: str
    occurrence: int


def version_of(edition: str) -> str:
    """Return the version in an edition's name, such as `v1.0/en`."""
    return edition.rpartition("/")[0]


def state_of(text: str) -> str:
    """Return a digest of the text around a fault, to identify a fault that has no subject."""
    return digest(*text.split())[:8]


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """Merge the findings that several editions report for the same fault into one.

    The merged finding lists all those editions, and keeps the line number from the first.
    """
    seen: Counter[object] = Counter()
    merged: dict[object, Finding] = {}
    for finding in dict.fromkeys(findings):
        seen[finding.identity, finding.editions] += 1
        numbered = replace(finding, occurrence=seen[finding.identity, finding.editions])
        first = merged.get(numbered.identity, numbered)
        editions = tuple(dict.fromkeys(first.editions + numbered.editions))
        merged[numbered.identity] = replace(first, editions=editions)
    return sorted(merged.values(), key=lambda finding: (finding.origin, finding.code, finding.message))

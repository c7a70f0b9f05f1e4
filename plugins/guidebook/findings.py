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
    """The only possible fix for a finding: replace the text `old` with `new`.

    `old` is empty if it is not certain which text to replace.
    """

    old: str
    new: str
    # Which occurrences of `old` in the line are meant, counted from 0. The default is all.
    occurrences: tuple[int, ...] = ()
    # The line to edit, or 0 for the finding's own line.
    line: int = 0
    # Whether the fix is correct only for the version in which the finding was made.
    is_for_one_version: bool = False


class Problem(Struct, frozen=True):
    """A finding without a file, so that identical texts in different files can share it."""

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
    # Advice that ends the message.
    hint: str = ""
    editions: tuple[str, ...] = ()
    # What the finding is about, such as a link's target. The baseline stores this value, so it must not
    # depend on the wording of the message.
    subject: str = ""
    # Extra context, such as a digest of the faulty text. If it changes, the baseline stops accepting the
    # finding.
    state: str = ""
    # Numbers identical faults within one file, so that they can be distinguished without line numbers.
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
        # The baseline may not accept these two. `guidebook update` fixes `lock-outdated`. With
        # `correction-unfit`, lines of a guide stay unpublished until somebody repairs the patch.
        return self.code not in ("lock-outdated", "correction-unfit")

    def as_accepted(self) -> "Accepted":
        source, path = self.origin.source, self.origin.path
        return Accepted(source, path, self.code, self.subject, self.state, self.occurrence)


class Accepted(Struct, frozen=True, array_like=True, order=True):
    """A line of the baseline, with the fields of `Finding.identity`.

    An empty `state` matches a finding in any state. Otherwise `state` must contain every word of the
    finding's state.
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
    """Merge the findings of all editions into one for each fault, at its line in the first edition."""
    seen: Counter[object] = Counter()
    merged: dict[object, Finding] = {}
    for finding in dict.fromkeys(findings):
        seen[finding.identity, finding.editions] += 1
        numbered = replace(finding, occurrence=seen[finding.identity, finding.editions])
        first = merged.get(numbered.identity, numbered)
        editions = tuple(dict.fromkeys(first.editions + numbered.editions))
        merged[numbered.identity] = replace(first, editions=editions)
    return sorted(merged.values(), key=lambda finding: (finding.origin, finding.code, finding.message))

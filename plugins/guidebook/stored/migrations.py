"""Upgrade data that earlier Guidebook releases stored, so that other modules see only the current format."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec.structs import replace

from guidebook.findings import Accepted, Finding
from guidebook.stored.lock import DEVELOPMENT, Published, TranslationState

# For each outdated translation: ((source, path, digest of its original), the finding that reports it).
StaleTranslations = Iterable[tuple[tuple[str, str, str], Finding]]

# A placeholder `subject` that marks a format 1 baseline line which accepts an outdated translation. The
# `state` field of such a line holds the digest of the original.
_VOUCHED = "needs no change"

_QUOTED = '[^"]*"(.*)"'
# Format 1 of the baseline stored each finding's whole message. Later formats store only its subject, such as
# the target of a broken link. Each pattern's groups extract the subject from an old message. The patterns
# must keep matching the old messages, so never update them.
_MESSAGES = (
    ("broken-link", _QUOTED),
    ("missing-image", _QUOTED),
    ("broken-anchor", '(.*?) has no heading "(.*)"'),
    ("external-link", '"(.*)" does not exist'),
    ("external-link", "(.*) is broken"),
    ("external-unknown", "(.*) could not be checked"),
    ("url-lost", r'(.*?) \("'),
    ("redirect-invalid", "the redirect from (.*?) (?:is no address|would hide|leads (?:in|to) )"),
    ("queue-bounds", 'queue "(.*?)"'),
    ("example-queue", 'queue "(.*?)"'),
    ("front-matter", "(slug|url|weight|sidebar_position) "),
    ("unsupported-syntax", "the component <(.*?)>"),
    ("unsupported-syntax", "<(.*?)> loses (.*), whose"),
    ("unsupported-syntax", '(?:the shortcode |the snippet |)"(.*)" is '),
    ("unsupported-syntax", "the iframe of (.*?) became"),
    ("unsupported-syntax", "(position) is ignored"),
    ("example-syntax", 'the key "(.{0,60}).*" appears twice'),
    ("example-syntax", "(.*) has typographic quotes"),
    ("example-schema", 'there is no kind "(.*)"'),
    ("example-schema", r'(\S+(?: \S+)?) has no field "(.*?)"'),
    ("example-schema", r"(\S+?(?: \S+?)??)(?: must be | cannot be |: )"),
    ("example-scheduler", r"this \S+ requests (\S+)"),
    ("example-placeholder", "a shell reads (.*) as a redirection"),
)


def upgrade_baseline(version: int, lines: tuple[Accepted, ...], stale: StaleTranslations) -> list[Accepted]:
    """Convert a baseline's lines to today's codes and subjects."""
    upgraded, seen = [], Counter[Accepted]()
    for line in lines if version > 1 else sorted(set(lines)):
        if version == 1:
            line = replace(line, subject=_subject_in(line.code, line.subject), occurrence=0)
            seen[line] += 1
            line = replace(line, occurrence=seen[line])
        # Earlier releases stored unparsable front matter as `front-matter` with no subject. Its code is now
        # `page-unreadable`.
        is_unparsed = (line.code, line.subject) == ("front-matter", "")
        upgraded.append(replace(line, code="page-unreadable") if is_unparsed else line)
    return _with_stale_sections(upgraded, stale)


def _with_stale_sections(lines: list[Accepted], stale: StaleTranslations) -> list[Accepted]:
    """Upgrade the format 1 lines that accept a stale translation, so that they name its outdated sections.

    A line is upgraded only if the translation's original has not changed since.
    """
    vouched = {(each.source, each.path, each.state): each for each in lines if each.subject == _VOUCHED}
    if not vouched:
        return lines
    upgraded = [(vouched[key], finding.as_accepted()) for key, finding in stale if key in vouched]
    replaced = {old for old, _ in upgraded}
    return [*(each for each in lines if each not in replaced), *dict.fromkeys(new for _, new in upgraded)]


def whole_page_state(
    record: TranslationState, digests: tuple[str, str]
) -> Literal["current", "behind", "edited"]:
    """Return a translation's state from a format 1 record, which has digests of whole pages only.

    `digests` are the current digests of the original and of the translation.
    """
    if record.original == digests[0]:
        return "current"
    return "behind" if record.translation == digests[1] else "edited"


def upgrade_addresses(
    records: tuple[Published, ...],
    development_version: str,
    named_address: Callable[[Published, str], str | None],
) -> list[Published]:
    """Upgrade address records from format 1 of the lock file.

    Set `is_default` on each record. For an address of the default version, such as `/install/`, also add a
    record with the version's name, such as `/v1.2/install/`. The function `named_address` builds that
    address.
    """
    old = [record for record in records if record.is_default is None]
    upgraded = {record.address: record for record in records if record.is_default is not None}
    releases = [record for record in old if record.version != DEVELOPMENT]
    # Only one version can have been the default. If a release has addresses without a version name, it was
    # that release, so do not mark any address of the development version as default.
    release_was_default = any(
        not each.moved_to and not _names_version(each, each.version) for each in releases
    )
    named = {}
    for record in old:
        version = record.version or development_version
        is_default = not _names_version(record, version) and (
            record.version != DEVELOPMENT or not release_was_default
        )
        upgraded.setdefault(record.address, replace(record, is_default=is_default))
        if is_default and releases and not record.moved_to and (address := named_address(record, version)):
            named[address] = replace(record, address=address, is_default=False)
    return list((named | upgraded).values())


def _names_version(record: Published, version: str) -> bool:
    """Whether the address contains the version's name, not counting any occurrence in the page's id."""
    name = re.compile(rf"(?<![\d.]){re.escape(version)}(?![\w.])", re.I)
    return len(name.findall(record.address)) > len(name.findall(record.id))


def _subject_in(code: str, message: str) -> str:
    if code == "translation-stale":
        return _VOUCHED
    found = (re.match(pattern, message, re.S) for each, pattern in _MESSAGES if each == code)
    return next((" ".join(match.groups()) for match in found if match), "")

"""What changed for readers between two sites."""

import json
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from guidebook.catalog.model import address_key
from guidebook.checks.reporting import markdown_code
from guidebook.compose.urls import encoded
from guidebook.likeness import Likeness, clear_matches
from guidebook.publish.manifest import Manifest, ManifestPage
from guidebook.sources.releases import version_key
from guidebook.text import counted
from guidebook.words import language_key

Pair = tuple[ManifestPage, ManifestPage]
# Keeps a comment well below GitHub's limit of 65,536 characters.
_LISTED = 40


class Diff(Struct, frozen=True):
    added: list[ManifestPage]
    removed: list[ManifestPage]
    changed: list[Pair]
    moved: list[Pair]
    translations_behind: list[ManifestPage]


def compare(old: Manifest, new: Manifest) -> Diff:
    before, after = ({address_key(entry.address): entry for entry in each.pages} for each in (old, new))
    removed = {key: entry for key, entry in before.items() if key not in after}
    added = {key: entry for key, entry in after.items() if key not in before}
    moved = list(_moves(removed, added, new.redirects))
    pairs = sorted(
        [(before[key], after[key]) for key in before.keys() & after.keys()] + moved,
        key=lambda pair: pair[1].address,
    )
    return Diff(
        added=list(added.values()),
        removed=list(removed.values()),
        changed=[(was, now) for was, now in pairs if was.digest != now.digest],
        moved=sorted(moved, key=lambda pair: pair[0].address),
        translations_behind=[
            now
            for was, now in pairs
            if was.wordings[1:] == now.wordings[1:] and was.wordings[:1] != now.wordings[:1]
        ],
    )


def as_json(diff: Diff) -> str:
    listed = {
        "added": [entry.address for entry in diff.added],
        "removed": [entry.address for entry in diff.removed],
        "changed": [now.address for _, now in diff.changed],
        "moved": [{"from": was.address, "to": now.address} for was, now in diff.moved],
        "translations_behind": [entry.address for entry in diff.translations_behind],
    }
    return json.dumps(listed, indent=1)


def as_markdown(diff: Diff, site_url: str | None) -> str:
    """With `site_url`, pages are links."""

    def named(entry: ManifestPage) -> str:
        address = markdown_code(entry.address)
        link = f"[{address}]({site_url.rstrip('/')}{encoded(entry.address)})" if site_url else address
        return f"{link} {markdown_code(entry.title)}" if entry.digest else link

    sections = {
        "Changed": [named(now) for _, now in diff.changed],
        "Added": list(map(named, diff.added)),
        "Removed": [markdown_code(entry.address) for entry in diff.removed],
        "Moved": [f"{markdown_code(was.address)} → {named(now)}" for was, now in diff.moved],
        "Translations behind": list(map(named, diff.translations_behind)),
    }
    lines = ["## Documentation changes"]
    for heading, items in sections.items():
        if items:
            more = [f"and {counted(len(items) - _LISTED, 'more page')}"] if len(items) > _LISTED else []
            lines += [
                "",
                f"### {heading} ({len(items)})",
                "",
                *(f"- {item}" for item in items[:_LISTED] + more),
            ]
    return "\n".join(lines if len(lines) > 1 else [*lines, "", "No page changed."])


def _moves(
    removed: dict[str, ManifestPage], added: dict[str, ManifestPage], redirects: dict[str, str]
) -> Iterator[Pair]:
    """Takes the pages that it pairs out of `removed` and `added`."""

    def take(was: ManifestPage, now: ManifestPage) -> Pair:
        return removed.pop(address_key(was.address)), added.pop(address_key(now.address))

    editions: dict[tuple[str, str], tuple[dict[str, ManifestPage], dict[str, ManifestPage]]] = defaultdict(
        lambda: ({}, {})
    )
    for side, entries in enumerate((removed, added)):
        for entry in entries.values():
            editions[version_key(entry.version), language_key(entry.language)][side][entry.id] = entry
    for lost, found in editions.values():
        at_address = {address_key(entry.address): entry for entry in found.values()}
        for was in list(lost.values()):
            now = at_address.get(address_key(redirects.get(was.address, "?"))) or found.get(was.id)
            if now and now.id in found:
                yield take(lost.pop(was.id), found.pop(now.id))
        matches = clear_matches(
            *([_likeness(each) for each in side.values() if each.digest] for side in (lost, found))
        )
        yield from (take(lost[was], found[now]) for was, now in matches.items())


def _likeness(entry: ManifestPage) -> Likeness:
    return Likeness(entry.id, entry.original_title or entry.title, entry.fingerprint)

"""Compare two versions of one built site, each given by its folder or URL."""

import json
import posixpath
from contextlib import suppress
from pathlib import Path

from guidebook.catalog.version_changes import Change, PageState, changes_between
from guidebook.checks.reporting import markdown_code
from guidebook.links.pairing import former_ids
from guidebook.review.diff import identity_of, redirects_of
from guidebook.stored.manifest import AbsentFileError, Manifest, ManifestPage, read_manifest
from guidebook.stored.parts import joined_parts
from guidebook.support.languages import built_in_words
from guidebook.support.values import grouped

# How many levels to search upwards from a version's folder, such as `zh/docs/v1.2`, for the site's root.
_DEPTH = 4


def version_changes(old: str, new: str) -> list[Change] | None:
    """Return the changes between two versions, or None if `old` or `new` is not a version's folder or URL.

    One of the two may be the site's root instead, which stands for the default version.
    """
    before, after = _version_at(old), _version_at(new)
    if before or after:
        before, after = before or _default_version_at(old), after or _default_version_at(new)
    if not before or not after:
        return None
    (old_manifest, old_pages), (manifest, new_pages) = before, after
    former = former_ids(old_pages, new_pages, redirects_of(manifest), identity_of)
    return changes_between(_states(old_manifest, old_pages), _states(manifest, new_pages), former)


def _version_at(place: str) -> tuple[Manifest, list[ManifestPage]] | None:
    """Return the site's manifest and the version's pages, given a version's folder such as `site/v1.2`."""
    root, steps = place.rstrip("/") if "://" in place else Path(place).absolute().as_posix(), list[str]()
    for _ in range(_DEPTH):
        root, step = posixpath.split(root)
        steps.append(step)
        if root.endswith(":"):
            return None
        with suppress(AbsentFileError):
            manifest = read_manifest(root)
            return (manifest, pages) if (pages := _pages_of(manifest, steps[0])) else None
    return None


def _default_version_at(root: str) -> tuple[Manifest, list[ManifestPage]] | None:
    """Return the manifest of the site at `root`, and the pages of its default version.

    The default version is recognised by its addresses, which do not contain its name.
    """
    with suppress(AbsentFileError):
        manifest = read_manifest(root)
        for name in dict.fromkeys(each.version or manifest.moving_version for each in manifest.pages):
            pages = _pages_of(manifest, name)
            if pages and not any(name in each.address.split("/") for each in pages):
                return manifest, pages
    return None


def _pages_of(manifest: Manifest, version: str) -> list[ManifestPage]:
    # Compare only pages in their original language, so that a new translation does not count as a change.
    return [
        each
        for each in manifest.pages
        if (each.version or manifest.moving_version) == version
        and each.digest
        and not (each.lists_changes or each.shown_in or each.wordings)
    ]


def _states(manifest: Manifest, pages: list[ManifestPage]) -> dict[str, PageState]:
    return {
        each.id: PageState(
            id=each.id,
            title=each.title,
            address=each.address,
            digest=each.wording or each.digest,
            fields=each.fields,
            contract=joined_parts(manifest.contracts, each.contract)
            if each.contract in manifest.contracts
            else None,
        )
        for each in pages
    }


def changes_as_markdown(changes: list[Change]) -> str:
    lines, words = ["## Changes between the versions"], built_in_words("en")
    for section, listed in grouped(changes, lambda each: each.section).items():
        lines += ["", f"### {words[section]} ({len(listed)})", ""]
        for each in listed:
            names = " ".join(map(markdown_code, filter(None, (each.page.address, each.field))))
            text = each.text(words)
            lines.append(f"- {names}: {markdown_code(text) if ' ' in text else text}")
    return "\n".join(lines if changes else [*lines, "", words["changes_nothing"]])


def changes_as_json(changes: list[Change]) -> str:
    words = built_in_words("en")
    listed = [
        {
            "section": words[each.section],
            "page": each.page.address,
            "field": each.field,
            "change": each.text(words),
        }
        for each in changes
    ]
    return json.dumps({"version_changes": listed}, indent=1)

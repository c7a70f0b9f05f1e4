"""Compare two versions of one built site, each given by its folder or URL."""

import json
import posixpath
from contextlib import suppress
from pathlib import Path

from guidebook.catalog.version_changes import Change, PageState, changes_between
from guidebook.checks.reporting import markdown_code
from guidebook.stored.manifest import AbsentFileError, Manifest, read_manifest

# How many folders may lie between a site's root and a version's, as in `zh/docs/v1.2`.
_DEPTH = 4


def version_changes(old: str, new: str) -> dict[str, list[Change]] | None:
    """Return the changes, or None unless both places are versions of a site."""
    after = _version_at(new)
    before = None if after is None else _version_at(old)
    return None if before is None or after is None else changes_between(before, after)


def _version_at(place: str) -> dict[str, PageState] | None:
    root, steps = place.rstrip("/") if "://" in place else Path(place).absolute().as_posix(), list[str]()
    for _ in range(_DEPTH):
        root, step = posixpath.split(root)
        steps.append(step)
        if root.endswith(":"):
            return None
        with suppress(AbsentFileError):
            return _states(read_manifest(root), steps) or None
    return None


def _states(manifest: Manifest, steps: list[str]) -> dict[str, PageState]:
    pages = [
        each
        for each in manifest.pages
        if (each.version or manifest.moving_version) == steps[0] and each.digest and not each.lists_changes
    ]
    # Compare only pages in their original language, so that a new translation does not count as a change.
    return {
        each.id: PageState(each.title, each.address, each.wording or each.digest, each.fields)
        for each in pages
        if not (each.shown_in or each.wordings)
    }


def changes_as_markdown(sections: dict[str, list[Change]]) -> str:
    lines = ["## Changes between the versions"]
    for heading, changes in sections.items():
        lines += ["", f"### {heading} ({len(changes)})", ""]
        for each in changes:
            names = " ".join(map(markdown_code, filter(None, (each.page.address, each.field))))
            lines.append(f"- {names}: {markdown_code(each.what) if ' ' in each.what else each.what}")
    return "\n".join(lines if sections else [*lines, "", "Nothing changed."])


def changes_as_json(sections: dict[str, list[Change]]) -> str:
    changes = [
        {"section": heading, "page": each.page.address, "field": each.field, "change": each.what}
        for heading, listed in sections.items()
        for each in listed
    ]
    return json.dumps({"version_changes": changes}, indent=1)

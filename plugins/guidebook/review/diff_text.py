"""Format the differences between two sites as JSON or Markdown."""

import json
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import asdict

from guidebook.checks.reporting import markdown_code
from guidebook.compose.urls import encoded
from guidebook.review.diff import Diff, NavChange, compare, nav_key
from guidebook.review.other_sites import Losses, losses
from guidebook.review.version_diff import changes_as_json, changes_as_markdown, version_changes
from guidebook.stored.manifest import AbsentFileError, Fault, Manifest, ManifestPage, read_manifest
from guidebook.support.credentials import without_credentials
from guidebook.support.sequence_diff import runs
from guidebook.support.text import counted, first_of

# Limits on the items and characters in each section, so that the report fits in a GitHub comment (65,536
# characters).
_LISTED, _SECTION_CHARACTERS = 40, 6000
_NAV_LINES = 6


def diff_text(old: str, new: str, *, is_json: bool) -> str:
    """Compare two sites and return the result as JSON or Markdown.

    `old` and `new` can be two Guidebook sites, or two versions within one site. `old` can also be a site that
    another generator built.
    """
    sites = [_manifest_at(old), _manifest_at(new)]
    if None in sites and (changes := version_changes(old, new)) is not None:
        return changes_as_json(changes) if is_json else changes_as_markdown(changes)
    # If the new site has no manifest, read it again to raise the error that explains why.
    manifest = sites[1] or read_manifest(new)
    if not sites[0]:
        found = losses(old, new, manifest)
        return losses_as_json(found) if is_json else losses_as_markdown(found)
    diff = compare(sites[0], manifest)
    return as_json(diff) if is_json else as_markdown(diff, without_credentials(new) if "://" in new else None)


def _manifest_at(site: str) -> Manifest | None:
    try:
        return read_manifest(site)
    except AbsentFileError:
        return None


def as_json(diff: Diff) -> str:
    listed = {
        "added": [entry.address for entry in diff.added],
        "removed": [entry.address for entry in diff.removed],
        "changed": [now.address for _, now in diff.changed],
        "affected": [now.address for _, now in diff.affected],
        "redirects": [{"from": source, "to": target} for source, target in diff.redirects.items()],
        "moved": [{"from": was.address, "to": now.address} for was, now in diff.moved],
        "translations_behind": [entry.address for entry in diff.translations_behind],
        "navigation": [
            {
                "edition": each.edition,
                "before": [*map(asdict, each.before)],
                "after": [*map(asdict, each.after)],
            }
            for each in diff.navigation
        ],
        "errors": [
            {"code": each.code, "message": each.message, "path": each.path, "line": each.line}
            for each in diff.errors
        ],
        "lost": [each.address for each in diff.lost],
        "fallen_back": [now.address for _, now in diff.fallen_back],
        "not_compared": diff.not_compared,
        "shared": list(map(asdict, diff.shared)),
        "files": [{"name": each.name, "change": each.kind} for each in diff.files],
    }
    return json.dumps(listed, indent=1)


def as_markdown(diff: Diff, site_url: str | None) -> str:
    """Format a difference as Markdown. With `site_url`, pages become links."""

    def linked(address: str) -> str:
        shown = markdown_code(address)
        return f"[{shown}]({site_url.rstrip('/')}{encoded(address)})" if site_url else shown

    def named(entry: ManifestPage) -> str:
        return linked(entry.address) + (f" {markdown_code(entry.title)}" if entry.digest else "")

    def error(fault: Fault) -> str:
        place = markdown_code(f"{fault.path}:{fault.line}")
        url = fault.url.replace("(", "%28").replace(")", "%29")
        is_link = url.startswith(("https://", "http://")) and url.isprintable() and " " not in url
        page = f" on {linked(fault.address)}" if fault.address else ""
        return f"{markdown_code(fault.message)}{page}, at {f'[{place}]({url})' if is_link else place}"

    sections = {
        "Errors": list(map(error, diff.errors)),
        "Addresses without a redirect": [
            markdown_code(each.address) + (f" is now at {linked(each.page.address)}" if each.page else "")
            for each in diff.lost
        ],
        "Fell back to another language": [named(now) for _, now in diff.fallen_back],
        "Translations behind": list(map(named, diff.translations_behind)),
        "Changed": [named(now) for _, now in diff.edited],
        "Changed by other files or settings": [named(now) for _, now in diff.affected],
        "On every page": [
            "{}: {} → {}".format(*map(markdown_code, (each.name, each.before or "-", each.after or "-")))
            for each in diff.shared
        ],
        "Other files": [f"{markdown_code(each.name)} {each.kind}" for each in diff.files],
        "Navigation": list(map(_nav_summary, diff.navigation)),
        "Added": list(map(named, diff.added)),
        "Moved": [f"{markdown_code(was.address)} → {named(now)}" for was, now in diff.moved],
        "Removed": [markdown_code(entry.address) for entry in diff.removed],
        "Other new redirects": [" → ".join(map(markdown_code, each)) for each in diff.redirects.items()],
    }
    lines = ["## Documentation changes", *markdown_sections(sections, "No page changed.")]
    if count := len(diff.not_compared):
        lines += ["", f"{counted(count, 'edition')} not compared, as a build left them out."]
    return "\n".join(lines)


def losses_as_json(losses: Losses) -> str:
    """Format lost addresses as JSON. The output also has all the keys that `as_json` writes, left empty."""
    nothing = json.loads(as_json(compare(Manifest(0), Manifest(0))))
    lost = {"lost": [*losses.pages, *losses.files], "lost_code": losses.code, "compared": losses.compared}
    return json.dumps(nothing | lost, indent=1)


def losses_as_markdown(losses: Losses) -> str:
    """Format lost addresses as Markdown. The list is never truncated, since a migration needs all of it."""
    count = len(losses.pages) + len(losses.files)
    lines = ["## Addresses that would die", "", f"{count:,} of the old site's {losses.compared:,}."]
    if losses.code:
        lines[-1] += (
            f" So would {len(losses.code):,} of its scripts, styles and fonts; `--format json` lists those."
        )
    for heading, addresses in (("Pages", losses.pages), ("Files", losses.files)):
        if addresses:
            lines += ["", f"### {heading} ({len(addresses)})", ""]
        lines += (f"- {markdown_code(address)}" for address in addresses)
    return "\n".join(lines)


def markdown_sections(sections: dict[str, list[str]], if_empty: str) -> Iterator[str]:
    if not any(sections.values()):
        yield from ("", if_empty)
    for heading, items in sections.items():
        if items:
            yield from ("", f"### {heading} ({len(items)})", "")
        room = _SECTION_CHARACTERS
        for number, item in enumerate(items):
            if number == _LISTED or (room := room - len(item)) < 0:
                yield f"- and {len(items) - number:,} more"
                break
            yield f"- {item}"


def _nav_summary(change: NavChange) -> str:
    changed = [sides for is_equal, *sides in runs(change.before, change.after, nav_key) if not is_equal]
    gone, come = (Counter(line.label for sides in changed for line in sides[side]) for side in (0, 1))
    kinds = {"removed": gone - come, "added": come - gone, "moved or described anew": gone & come}
    parts = (
        f"{kind} {first_of(list(map(markdown_code, labels)), _NAV_LINES)}"
        for kind, labels in kinds.items()
        if labels
    )
    return f"{markdown_code(change.edition)}: {'; '.join(parts)}"

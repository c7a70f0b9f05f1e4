"""Record which release introduced each kind, chart and field, and prepare the versions for comparison."""

import posixpath
import re
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from guidebook.extensions.kubernetes.reference.contracts import contract_of
from guidebook.extensions.kubernetes.reference.model import Field, Reference
from guidebook.extensions.kubernetes.reference.pages import guide_of
from guidebook.reading.model import Guide, SourceVersion
from guidebook.sources.tree import is_below, join


def with_history(versions: dict[str, SourceVersion]) -> dict[str, SourceVersion]:
    """Mark each field with the releases that added it and last changed it.

    Also attach a `Contract` to each page, for comparing versions. `versions` is ordered newest first. A page
    that cannot be compared with an earlier version gets no marks.
    """
    if not any(guide.reference for source in versions.values() for guide in source.guides):
        return versions
    result, moved = {}, set[str]()
    earlier: SourceVersion | None = None
    gaps = tuple(new for new, old in pairwise(versions) if _skips_releases(old, new))
    for name, source in reversed(versions.items()):
        guides = []
        for guide in source.guides:
            reference = replace(guide.reference, after_gaps=gaps) if gaps else guide.reference
            if source.tree.branch and not source.is_development:
                # Name the branch on the page. This version is built from a branch, so it may include commits
                # made after its release.
                reference = replace(reference, facts=(*reference.facts, ("branch", source.tree.branch)))
            if earlier and (was := _counterpart(reference, earlier)):
                reference = _dated(reference, was, name)
            elif earlier and _was_elsewhere(guide, earlier):
                moved.add(guide.id)
            elif earlier and earlier.guides:
                reference = replace(reference, since=name)
            dated = guide if reference is guide.reference else guide_of(reference, guide.path, guide.language)
            contract = contract_of(reference, source.name, has_moved=guide.id in moved)
            guides.append(replace(dated, contract=msgspec.to_builtins(contract)))
        earlier = result[name] = source.changed(guides=guides)
    return dict(reversed(result.items()))


def _skips_releases(old: str, new: str) -> bool:
    """Whether there may be releases between two versions, as between 1.2 and 1.4, or 1.4 and 2.0."""
    was, now = (re.search(r"(\d{1,9})\.(\d{1,9})", each) for each in (old, new))
    if not was or not now:
        return False
    major, minor = int(was[1]), int(was[2])
    return (int(now[1]), int(now[2])) not in ((major, minor), (major, minor + 1))


def _counterpart(reference: Reference, earlier: SourceVersion) -> Reference | None:
    """Return the reference for the same chart or kind in the earlier version, or None.

    If the kind has several references there, prefer one that shares an API version with `reference`.
    """
    references: list[Reference] = [guide.reference for guide in earlier.guides]
    if not reference.kind:
        return next((each for each in references if each.id == reference.id), None)
    same = (each for each in references if (each.group, each.kind) == (reference.group, reference.kind))
    return min(same, key=lambda each: set(each.api_versions).isdisjoint(reference.api_versions), default=None)


def _was_elsewhere(guide: Guide, earlier: SourceVersion) -> bool:
    """Whether the earlier version defines this kind or chart outside the source's `path`.

    Only files with a similar name are searched.
    """
    kind, folder = guide.reference.kind, join(earlier.options.path)
    if not folder:
        return False
    own_name = posixpath.basename(guide.path) if kind else "Chart.yaml"
    key, value = ("kind", kind) if kind else ("name", guide.reference.name)
    defines = re.compile(rf"""\b{key}"?: *["']?{re.escape(value)}(?![\w-])""")

    def has_like_name(path: str) -> bool:
        name = posixpath.basename(path)
        return name == own_name or (bool(kind) and kind.lower() in name.lower() and "crd" in path.lower())

    paths = [
        path
        for path in earlier.tree.plain_files("")
        if path.endswith((".yaml", ".yml", ".json")) and has_like_name(path) and not is_below(path, folder)
    ]
    earlier.tree.prefetch(paths)
    texts = map(earlier.tree.text, paths)
    return any(defines.search(text) and (not kind or "CustomResourceDefinition" in text) for text in texts)


def _dated(reference: Reference, earlier: Reference, version: str) -> Reference:
    before = {field.path: field for field in earlier.fields}

    def dated(field: Field) -> Field:
        if not (old := before.get(field.path)):
            return replace(field, since=version)
        is_same = _meaning(old) == _meaning(field)
        return replace(field, since=old.since, changed=old.changed if is_same else version)

    return replace(reference, since=earlier.since, fields=tuple(map(dated, reference.fields)))


def _meaning(field: Field) -> tuple[object, ...]:
    """Return what a release can change in a field, without its rules' messages or the order of anything."""

    def essence(label: str, text: str) -> object:
        return (
            frozenset(text.split(", "))
            if label.endswith("allowed")
            else tuple(text.partition(" — ")[0].split())
        )

    rules = {(label, essence(label, text)) for label, text in field.rules}
    types = sorted(field.type.split())
    return types, field.default, field.real_default, field.is_required, rules

"""Compare the values of two versions of a chart."""

import json
import re
from collections.abc import Iterator, Mapping

from guidebook.extensions.kubernetes.reference.contracts import Contract, hidden_key
from guidebook.extensions.kubernetes.reference.schema_changes import Difference, differences

# Each value's type and default, and whether it is required.
Fields = Mapping[str, tuple[str, str, bool]]

_IMAGE_VERSION = re.compile(r"(?i)image.*(?:tag|digest|version|sha\d*)$")
# An image with its tag or digest, as in `"example.org:5000/pump:v1"`.
_IMAGE = re.compile(r'"((?:[^/"]+/)*[^/:@"]+)[:@][^/"]+"')


def chart_differences(before: Fields, after: Fields, old: Contract, new: Contract) -> Iterator[Difference]:
    hidden, branches = {*old.hidden, *new.hidden}, _branches(before)

    def is_about_a_known_value(each: Difference) -> bool:
        """Whether an old values file had a reason to set it, or has to set it now."""
        for path in map(field_path, lineage(each.path)):
            if path in before:
                return path in after
            if path in after and not _is_in_open_map(path, before, branches):
                return each.message == "change_required" and _must_be_set(
                    field_path(each.path), before, after
                )
        return True

    limits = differences(old.values_schema, new.values_schema, is_crd=False)
    for each in (*value_differences(before, after), *filter(is_about_a_known_value, limits)):
        if not hidden or hidden.isdisjoint(map(hidden_key, lineage(field_path(each.path)))):
            yield each


def value_differences(before: Fields, after: Fields) -> Iterator[Difference]:
    """Yield the values that came and went, without those inside them, and the changed defaults."""
    old_branches, new_branches = _branches(before), _branches(after)
    for path in before.keys() - after.keys():
        if not (parent := _parent(path, before)) or parent in after:
            yield Difference(path, True, "change_removed")
    for path, (_, default, _) in after.items():
        if path in before:
            was = before[path][1]
            # A map that has values inside it has no default of its own.
            is_map = {was, default} <= {"", "{}", "null"} and (path in old_branches or path in new_branches)
            if not is_map and _parsed(was) != _parsed(default):
                breaks = not _is_image_version(path, was, default, after)
                yield Difference(path, breaks, "change_default", was=was, now=default)
        elif default not in ("", "null") and _is_in_open_map(path, before, old_branches):
            # Helm merges it into what users have put into that map.
            yield Difference(path, True, "change_default", now=default)
        elif not (parent := _parent(path, after)) or parent in before:
            yield Difference(path, False, "change_new")


def signature_differences(before: Fields, after: Fields) -> Iterator[Difference]:
    """Compare by what the manifest of an earlier release has: types, defaults and what is required."""
    for each in value_differences(before, after):
        if each.message == "change_new" and after[each.path][2]:
            yield Difference(each.path, not after[each.path][1], "change_new_required")
        else:
            yield each
    for path in before.keys() & after.keys():
        (was, _, was_required), (now, _, is_required) = before[path], after[path]
        if was != now:
            yield Difference(path, True, "change_type", was=was, now=now)
        if is_required and not was_required:
            yield Difference(path, True, "change_required")


def field_path(path: str) -> str:
    """Return a difference's path as a reference page spells it, without the marks of list items."""
    return path.replace("[]", "")


def lineage(path: str) -> Iterator[str]:
    """Yield a path, and then each one around it."""
    while path:
        yield path
        path = path.rpartition(".")[0]


def _parent(path: str, fields: Fields) -> str:
    # A key may have dots in it, so not every shorter path is a field.
    return next((each for each in lineage(path) if each != path and each in fields), "")


def _branches(fields: Fields) -> set[str]:
    return {_parent(path, fields) for path in fields}


def _is_in_open_map(path: str, fields: Fields, branches: set[str]) -> bool:
    parent = _parent(path, fields)
    return bool(parent) and parent not in branches and fields[parent][1] in ("{}", "null")


def _must_be_set(path: str, before: Fields, after: Fields) -> bool:
    """Whether a new, required value is missing from an old values file that the chart has completed."""
    parent = _parent(path, after)
    has_parent = not parent or parent in before or _has_default(parent, after)
    return has_parent and not _has_default(path, after)


def _has_default(path: str, fields: Fields) -> bool:
    inside = (each[1] for name, each in fields.items() if name == path or name.startswith(f"{path}."))
    return any(default not in ("", "null") for default in inside)


def _parsed(default: str) -> str:
    """Return a default in a form that does not depend on the order of its keys."""
    try:
        return json.dumps(json.loads(default), sort_keys=True)
    except ValueError:
        return default


def _is_image_version(path: str, was: str, now: str, fields: Fields) -> bool:
    """Whether a default only names another version of the same image."""
    parent, dot, name = path.rpartition(".")
    is_beside_image = any(parent + dot + each in fields for each in ("image", "repository", "registry"))
    if _IMAGE_VERSION.search(path) or (is_beside_image and name in ("tag", "digest")):
        return True
    old, new = _IMAGE.fullmatch(was), _IMAGE.fullmatch(now)
    return "image" in path.lower() and bool(old and new and old[1] == new[1])

"""Compare the values of two versions of a chart."""

from collections.abc import Iterator, Mapping, Set

from msgspec.structs import replace
from rapidfuzz.distance import Postfix, Prefix

from guidebook.extensions.kubernetes.reference.chart_changes import requirement_differences
from guidebook.extensions.kubernetes.reference.contracts import Contract, hidden_key
from guidebook.extensions.kubernetes.reference.defaults import comparable, is_masked
from guidebook.extensions.kubernetes.reference.schema_changes import (
    Difference,
    differences,
    keyword_difference,
)

# Maps each value's path to its type, its default, and whether it is required.
Fields = Mapping[str, tuple[str, str, bool]]
# How many unchanged characters are shown on each side of a change in a long default.
_CONTEXT = 40


def chart_differences(before: Fields, after: Fields, old: Contract, new: Contract) -> Iterator[Difference]:
    stated = list(_stated_defaults(before, after, old, new))
    before, after = _with_real_defaults(before, old), _with_real_defaults(after, new)
    before = _spelled_like(before, after)
    # A value that the old templates already read could be set before, although it had no default.
    settable = _already_read(before, after, old, new)
    before = dict.fromkeys(settable, ("any", "", False)) | dict(before)
    copied = {*old.copied} & {*new.copied} | {path for path in settable if hidden_key(path) in old.unlisted}
    hidden, branches = {*old.hidden, *new.hidden}, _branches(before)

    def is_about_a_known_value(each: Difference) -> bool:
        """Whether a schema difference affects a value that users may already set, or must now set."""
        for path in map(field_path, lineage(each.path)):
            if path in before:
                return path in after
            if path in after and not _is_in_open_map(path, before, branches):
                return each.message == "change_required" and _must_be_set(
                    field_path(each.path), before, after
                )
        return True

    def judged(each: Difference) -> Difference:
        # A newly required value is not breaking if it has a default, which Helm applies before validating.
        if each.message == "change_required" and _has_default(each.path, after):
            return replace(each, breaks=False)
        subchart, _, inner = each.path.partition(".")
        if each.message == "change_removed" and inner and subchart in new.dependencies:
            return replace(each, message="change_left_to_subchart")
        if each.message == "change_removed" and hidden_key(each.path) in new.unlisted:
            # A value that only the old schema had loses nothing but its entry there.
            had_default = _has_default(each.path, before) or before[each.path][1] == "null"
            message = "change_default_removed" if had_default else "change_left_schema"
            return replace(each, message=message, breaks=had_default)
        if each.message == "change_default" and (is_masked(each.was) or is_masked(each.now)):
            return Difference(each.path, each.breaks, "change_default_unshown")
        return _shortened(each) if each.message == "change_default" else each

    limits = differences(*({"type": "object"} | each.values_schema for each in (old, new)), is_crd=False)
    refused = (Difference(path, True, "change_default_refused") for path in {*new.refused} - {*old.refused})
    for each in (
        *requirement_differences(old, new),
        *value_differences(before, after, copied | _passed_on(before, old, new)),
        *filter(is_about_a_known_value, limits),
        *refused,
        *stated,
    ):
        if not hidden or hidden.isdisjoint(map(hidden_key, lineage(field_path(each.path)))):
            yield judged(each)


def _spelled_like(before: Fields, after: Fields) -> Fields:
    """Give each dotted key its path in `after`. Whether its dots are escaped depends on its siblings."""

    def identity(path: str, fields: Fields) -> tuple[str, str]:
        return path.replace("\\", ""), _parent(path, fields).replace("\\", "")

    new = {identity(path, after): path for path in after.keys() - before.keys()}
    return {
        path if path in after else new.get(identity(path, before), path): each
        for path, each in before.items()
    }


def _stated_defaults(before: Fields, after: Fields, old: Contract, new: Contract) -> Iterator[Difference]:
    """Yield the changed defaults that only the schema or a comment states. Helm does not apply those."""
    for path in before.keys() & after.keys():
        was, now = before[path][1], after[path][1]
        if was != now and not old.defaults.get(path, was) and not new.defaults.get(path, now):
            yield keyword_difference(path, "default", was, now, breaks=False)


def _already_read(before: Fields, after: Fields, old: Contract, new: Contract) -> list[str]:
    """Return the values that are new in values.yaml, but that the old templates could already read."""
    unlisted, keys, by_key = set(old.unlisted), set(old.read_keys), set(new.read_by_key)

    def is_read(path: str) -> bool:
        return hidden_key(path) in unlisted or (
            path in by_key and hidden_key(path.rpartition(".")[2]) in keys
        )

    def is_reachable(path: str) -> bool:
        return all(each in before or is_read(each) for each in lineage(path))

    return [
        path for path in after if path not in before and (hidden_key(path) in unlisted or is_reachable(path))
    ]


def _passed_on(before: Fields, old: Contract, new: Contract) -> set[str]:
    """Return the new values that no template uses by name, and whose parent map or subchart is not new.

    Such a value is assumed to take effect when its parent is passed on whole, as by `toYaml`.
    """
    passed = {*old.dependencies, "global", "tags"} if old.dependencies else set()
    return {
        path
        for path in new.unmentioned
        if path not in before and (path.rpartition(".")[0] in before or path.rpartition(".")[0] in passed)
    }


def _with_real_defaults(fields: Fields, contract: Contract) -> Fields:
    return {
        path: (kind, contract.defaults.get(path, default), is_required)
        for path, (kind, default, is_required) in fields.items()
    }


def value_differences(before: Fields, after: Fields, copied: Set[str] = frozenset()) -> Iterator[Difference]:
    """Yield the added values, the removed values and the changed defaults.

    If a whole map is added or removed, its children are not reported too.

    `copied` lists the values that a template copies whole into a manifest. Adding a key with a default to
    such a value changes the manifest, so it counts as a changed default.
    """
    old_branches, new_branches = _branches(before), _branches(after)
    for path in before.keys() - after.keys():
        if not (parent := _parent(path, before)) or parent in after:
            yield Difference(path, True, "change_removed")
    for path, (_, default, _) in after.items():
        if path in before:
            was = before[path][1]
            if _is_respelled(path, before, after):
                yield Difference(path, True, "change_respelled")
            # A map that has values inside it has no default of its own.
            is_map = {was, default} <= {"", "{}", "null"} and (path in old_branches or path in new_branches)
            if is_map or was == default:
                continue
            if (not was and path in old_branches) or (not default and path in new_branches):
                kinds = (each[path][0] if each[path][1] else "object" for each in (before, after))
                yield Difference(path, True, "change_type", "", *kinds)
                continue
            old, new = comparable(path, was, before), comparable(path, default, after)
            if old[0] != new[0]:
                yield Difference(path, old[1] != new[1], "change_default", was=was, now=default)
        elif default not in ("", "null") and (
            _is_in_open_map(path, before, old_branches) or not copied.isdisjoint([*lineage(path), ""])
        ):
            # This is breaking, because Helm merges the new default into the map that users have set.
            yield Difference(path, True, "change_default", now=default)
        elif not (parent := _parent(path, after)) or parent in before:
            yield Difference(path, False, "change_new")


def _is_respelled(path: str, before: Fields, after: Fields) -> bool:
    """Whether a dotted key such as `a.b: 1` became nested, as in `a: {b: 1}`, or the other way round."""
    parent = path.rpartition(".")[0]
    return all(each[path][1] for each in (before, after)) and (parent in before) != (parent in after)


def signature_differences(before: Fields, after: Fields) -> Iterator[Difference]:
    """Compare only types, defaults and required flags, which is all that older site manifests store."""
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
    """Return a path as a reference page spells it, such as `tasks.name` for `tasks[].name`."""
    return path.replace("[]", "")


def lineage(path: str) -> Iterator[str]:
    """Yield a path and then each of its ancestors, such as `a.b.c`, `a.b` and `a`."""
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
    """Whether users must add a new required value to their values files, because no default supplies it."""
    parent = _parent(path, after)
    has_parent = not parent or parent in before or _has_default(parent, after)
    return has_parent and not _has_default(path, after)


def _has_default(path: str, fields: Fields) -> bool:
    inside = (each[1] for name, each in fields.items() if name == path or name.startswith(f"{path}."))
    return any(default not in ("", "null") for default in inside)


def _shortened(change: Difference) -> Difference:
    """Cut a long default, such as an embedded file, down to the part that differs."""
    head = Prefix.similarity(change.was, change.now)
    tail = Postfix.similarity(change.was[head:], change.now[head:])

    def cut(text: str) -> str:
        start = head - _CONTEXT if head > 3 * _CONTEXT else 0
        end = len(text) - tail + _CONTEXT if tail > 3 * _CONTEXT else len(text)
        return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")

    return replace(change, was=cut(change.was), now=cut(change.now))

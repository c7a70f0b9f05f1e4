"""Compare the kinds and charts of two versions, and find the changes that can break an upgrade."""

from collections.abc import Iterator, Mapping

from guidebook.catalog.version_changes import Change, PageState

_BREAKING, _FIELDS = "What can break an upgrade", "New fields and values"


def reference_changes(old: Mapping[str, PageState], new: Mapping[str, PageState]) -> dict[str, list[Change]]:
    found: dict[str, list[Change]] = {_BREAKING: [], _FIELDS: []}
    for name, page in sorted(new.items()):
        if page.fields is not None:
            for heading, change in (
                _field_changes(old[name], page) if name in old else [(_FIELDS, Change(page, "new"))]
            ):
                found[heading].append(change)
    gone = (page for name, page in sorted(old.items()) if name not in new and page.fields is not None)
    found[_BREAKING] += (Change(page, "removed", is_gone=True) for page in gone)
    return found


def _field_changes(was: PageState, page: PageState) -> Iterator[tuple[str, Change]]:
    before, after = was.fields or {}, page.fields or {}
    removed, added = before.keys() - after.keys(), after.keys() - before.keys()
    # List a new or a removed field once, without the fields inside it.
    for path in (each for each in before if each in removed and _parent(each) not in removed):
        yield _BREAKING, Change(page, "removed", path, is_gone=True)
    for path, (kind, default, is_required) in after.items():
        if path in added:
            if _parent(path) not in added:
                what = "new, and required" if is_required else "new"
                yield _BREAKING if is_required and not default else _FIELDS, Change(page, what, path)
            continue
        old_kind, old_default, was_required = before[path]
        notes = []
        if kind != old_kind:
            notes.append(f"the type is {kind}, and was {old_kind}")
        if default != old_default:
            notes.append(f"the default is {default or 'none'}, and was {old_default or 'none'}")
        if is_required and not was_required:
            notes.append("now required")
        if notes:
            yield _BREAKING, Change(page, "; ".join(notes), path)


def _parent(path: str) -> str:
    return path.rpartition(".")[0].removesuffix(".*")

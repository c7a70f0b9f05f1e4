"""What changed between two versions, for those who upgrade."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

_BREAKING, _FIELDS, _GUIDES = "What can break an upgrade", "New fields and values", "Guides"


class PageState(Struct, frozen=True):
    title: str
    address: str
    digest: str
    # For a reference page: each field's type and default, and whether it is required.
    fields: Mapping[str, tuple[str, str, bool]] | None = None


class Change(Struct, frozen=True):
    page: PageState
    what: str
    field: str = ""
    is_gone: bool = False


def changes_between(old: Mapping[str, PageState], new: Mapping[str, PageState]) -> dict[str, list[Change]]:
    """Compare two versions' pages, given by their ids. Return the changes under their headings."""
    found = defaultdict(list)
    for heading, change in _changes(old, new):
        found[heading].append(change)
    return {heading: found[heading] for heading in (_BREAKING, _FIELDS, _GUIDES) if heading in found}


def _changes(old: Mapping[str, PageState], new: Mapping[str, PageState]) -> Iterator[tuple[str, Change]]:
    gone = {name: page for name, page in sorted(old.items()) if name not in new}
    for name, page in sorted(new.items()):
        was = old.get(name)
        if page.fields is not None:
            yield from _field_changes(was, page) if was else [(_FIELDS, Change(page, "new"))]
        elif was:
            yield from [(_GUIDES, Change(page, "changed"))] if was.digest != page.digest else []
        else:
            same = [
                key for key, each in gone.items() if each.digest == page.digest or each.title == page.title
            ]
            if len(same) == 1:
                del gone[same[0]]
            yield _GUIDES, Change(page, f"moved from {same[0]}" if len(same) == 1 else "new")
    for page in gone.values():
        yield _GUIDES if page.fields is None else _BREAKING, Change(page, "removed", is_gone=True)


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
        notes = [
            *[f"the type is {kind}, and was {old_kind}"] * (kind != old_kind),
            *[f"the default is {default or 'none'}, and was {old_default or 'none'}"]
            * (default != old_default),
            *["now required"] * (is_required and not was_required),
        ]
        if notes:
            yield _BREAKING, Change(page, "; ".join(notes), path)


def _parent(path: str) -> str:
    return path.rpartition(".")[0].removesuffix(".*")

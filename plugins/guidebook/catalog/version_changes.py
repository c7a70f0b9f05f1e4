"""What changed between two versions, for those who upgrade."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from guidebook.extension import extensions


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
    sections: dict[str, list[Change]] = {}
    for extension in extensions():
        sections |= extension.reference_changes(old, new)
    old, new = ({name: page for name, page in each.items() if page.fields is None} for each in (old, new))
    sections["Guides"] = list(_guide_changes(old, new))
    return {heading: changes for heading, changes in sections.items() if changes}


def _guide_changes(old: Mapping[str, PageState], new: Mapping[str, PageState]) -> Iterator[Change]:
    gone = {name: page for name, page in sorted(old.items()) if name not in new}
    for name, page in sorted(new.items()):
        was = old.get(name)
        if was:
            yield from [Change(page, "changed")] if was.digest != page.digest else []
        else:
            same = [
                key for key, each in gone.items() if each.digest == page.digest or each.title == page.title
            ]
            if len(same) == 1:
                del gone[same[0]]
            yield Change(page, f"moved from {same[0]}" if len(same) == 1 else "new")
    for page in gone.values():
        yield Change(page, "removed", is_gone=True)

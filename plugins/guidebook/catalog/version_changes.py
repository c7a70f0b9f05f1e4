"""What changed between two versions, for those who upgrade."""

from collections.abc import Mapping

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


def changes_between(
    old: Mapping[str, PageState], new: Mapping[str, PageState], former_ids: Mapping[str, str]
) -> dict[str, list[Change]]:
    """Compare two versions' pages, given by their ids. Return the changes under their headings."""
    sections: dict[str, list[Change]] = {}
    for extension in extensions():
        sections |= extension.reference_changes(old, new)
    gone, guides = {name: page for name, page in sorted(old.items()) if page.fields is None}, []
    for name, page in sorted(new.items()):
        if page.fields is not None:
            continue
        if not (was := gone.pop(former_ids.get(name, ""), None)):
            guides.append(Change(page, "new"))
        elif former_ids[name] != name:
            guides.append(Change(page, f"moved from {former_ids[name]}"))
        elif was.digest != page.digest:
            guides.append(Change(page, "changed"))
    sections["Guides"] = [*guides, *(Change(page, "removed", is_gone=True) for page in gone.values())]
    return {heading: changes for heading, changes in sections.items() if changes}

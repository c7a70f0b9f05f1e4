"""What changed between two versions, for those who upgrade."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from guidebook.extension import extensions
from guidebook.support.file_names import without_index
from guidebook.support.languages import Words, say

# The sections of the changes page, in order. Each is the key of a heading in templates/words.
SECTIONS = ("changes_breaking", "changes_new", "changes_other", "changes_guides")


class PageState(Struct, frozen=True):
    id: str
    title: str
    address: str
    digest: str
    # For a reference page: each field's type and default, and whether it is required.
    fields: Mapping[str, tuple[str, str, bool]] | None = None
    # For a reference page: the schema of the API that it documents. Only the extension that generated the
    # page knows the structure of this value.
    contract: Mapping[str, Any] | None = None


class Change(Struct, frozen=True):
    section: str
    page: PageState
    # The key of its message in templates/words.
    message: str
    field: str = ""
    anchor: str = ""
    # The variant that the change applies to, such as one API version. Empty if it applies to the whole page.
    variant: str = ""
    # The values of the message's placeholders.
    name: str = ""
    was: str = ""
    now: str = ""
    is_gone: bool = False

    @property
    def order(self) -> tuple[int, str, bool, str, str, str, str]:
        section = SECTIONS.index(self.section)
        return section, self.page.id, not self.is_gone, self.field, self.message, self.name, self.variant

    def text(self, words: Words) -> str:
        none = words["change_none"]
        text = say(words, self.message, name=self.name, was=self.was or none, now=self.now or none)
        return f"{text} ({self.variant})" if self.variant else text


def changes_between(
    old: Mapping[str, PageState], new: Mapping[str, PageState], former_ids: Mapping[str, str]
) -> list[Change]:
    """Return the changes between two versions, breaking changes first.

    `old` and `new` are keyed by page id.
    """
    changes = [change for each in extensions() for change in each.reference_changes(old, new)]
    return sorted([*changes, *_guide_changes(old, new, former_ids)], key=lambda each: each.order)


def _guide_changes(
    old: Mapping[str, PageState], new: Mapping[str, PageState], former_ids: Mapping[str, str]
) -> Iterator[Change]:
    gone = {name: page for name, page in old.items() if page.fields is None}
    for name, page in new.items():
        if page.fields is not None:
            continue
        if not (was := gone.pop(former_ids.get(name, ""), None)):
            yield Change("changes_guides", page, "change_new")
        elif without_index(was.id) != without_index(name):
            yield Change("changes_guides", page, "change_moved", was=was.id)
        elif was.digest != page.digest:
            yield Change("changes_guides", page, "change_changed")
    yield from (Change("changes_guides", page, "change_removed", is_gone=True) for page in gone.values())

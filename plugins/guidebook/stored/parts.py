"""Deduplicate nested mappings for storage.

A table maps a digest to each distinct mapping. Inside a mapping, the string `#DIGEST` refers to another entry
of the table. A real string that starts with `#` is escaped as `##`.
"""

from typing import Any

import msgspec

from guidebook import limits
from guidebook.errors import GuidebookError
from guidebook.support.text import digest

Table = dict[str, dict[str, Any]]

# A mapping with fewer bytes of JSON than this stays inline, where it takes less room than a table entry.
_SMALLEST_PART = 100


def part_key(value: dict[str, Any]) -> str:
    return digest(msgspec.json.encode(value))[:12]


def add_parts(table: Table, value: dict[str, Any]) -> str:
    """Add a mapping to the table, and return its key."""

    def stored(inner: Any) -> Any:
        if isinstance(inner, dict) and len(msgspec.json.encode(inner)) >= _SMALLEST_PART:
            return f"#{add_parts(table, inner)}"
        return f"#{inner}" if isinstance(inner, str) and inner.startswith("#") else inner

    if (key := part_key(value)) not in table:
        table[key] = {name: stored(each) for name, each in value.items()}
    return key


def joined_parts(table: Table, key: str) -> dict[str, Any]:
    """Return the mapping that has this key."""
    count = 0

    def joined(value: Any, depth: int) -> Any:
        nonlocal count
        if not isinstance(value, str) or not value.startswith("#"):
            return value
        if value.startswith("##"):
            return value[1:]
        part = table.get(value[1:])
        count += len(part or ())
        if part is None or count > limits.DATA_VALUES or depth > 2 * limits.DATA_NESTING:
            raise GuidebookError("the manifest's contracts are damaged; build that site again")
        return {name: joined(each, depth + 1) for name, each in part.items()}

    return dict(joined(f"#{key}", 0))

"""Read a sidebar file. A value that only running JavaScript would give is reported and skipped."""

from typing import Any

from guidebook.formats.docusaurus.javascript import Computed, exported_value
from guidebook.reading.reader import Reader
from guidebook.support.data import load_json

# The keys of a sidebar item that Guidebook uses: for its label and link, and for the shape of the sidebar.
# A value that needs JavaScript to compute is reported only if it is under one of these keys.
_SHOWN = ("label", "title", "description", "slug", "link", "href")
_STRUCTURE = ("type", "id", "items", "dirName", "...")


def load_sidebars(reader: Reader, file: str | None) -> tuple[dict[str, Any], bool]:
    """Return the sidebars, and whether any of their items were skipped."""
    if not file:
        return {}, False
    lost: list[tuple[Computed, str]] = []
    sidebars = _readable(reader.load(file, load_json if file.endswith(".json") else exported_value), "", lost)
    if not isinstance(sidebars, dict | None):
        sidebars, lost = None, [(Computed(1), "")]
    for computed, key in lost:
        what = f"this {key} is left out" if key in _SHOWN else "pages follow the order of their folders"
        message = f"this part of the sidebar is computed, and Guidebook runs no code: {what}"
        subject = key if key in _SHOWN else ""
        reader.report(
            "unsupported-syntax", message, file, computed.line, "; write plain data", subject=subject
        )
    return sidebars or {}, any(key not in _SHOWN for _, key in lost)


def _readable(value: Any, key: str, lost: list[tuple[Computed, str]]) -> Any:
    if isinstance(value, Computed):
        lost.append((value, key))
        return None
    if isinstance(value, list):
        return [each for item in value if (each := _readable(item, "", lost)) is not None]
    if not isinstance(value, dict):
        return value
    is_item = "type" in value
    items = {
        name: each
        for name, item in value.items()
        if (not is_item or name in (*_SHOWN, *_STRUCTURE, "key"))
        and (each := _readable(item, name, lost)) is not None
    }
    return None if any(isinstance(value.get(name), Computed) for name in ("type", "id", "dirName")) else items

"""Apply plugins' changes to the theme's search index and tag export.

The theme collects both before other plugins have finished, so they can contain text that was later removed.
"""

import json
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import unquote

from guidebook.catalog.written import WrittenPage
from guidebook.compose.model import ComposedEdition
from guidebook.reading.markdown.sections import plain_text

_INDEX = "search/search_index.json"
# Material's `offline` plugin repeats the index in a script.
_SCRIPT = "search/search_index.js"


def corrected_index(
    edition: ComposedEdition, files: Mapping[str, bytes], written: Mapping[str, WrittenPage]
) -> dict[str, bytes]:
    """Return the index files without the text that plugins removed, or nothing if they need no change."""
    changes: dict[str, WrittenPage] = {}
    for page in edition.pages.values():
        change = WrittenPage(is_removed=True) if page.is_removed else written.get(page.address, page.written)
        if change and (change.is_removed or change.affects_other_pages):
            changes[page.address] = change
    if not changes or _INDEX not in files:
        return {}
    index = json.loads(files[_INDEX])
    addresses = {page.address for page in edition.pages.values()}
    entries, seen = [], set()
    for entry in index["docs"]:
        path = unquote(entry["location"].partition("#")[0])
        # Material's locations are relative to the edition's folder, so add that folder to get the page's
        # address.
        address = edition.root + path if edition.root + path in addresses else path
        if not (change := changes.get(address)):
            entries.append(entry)
        elif not (change.is_removed or change.left_search):
            entries += _entries(entry, change, is_first=address not in seen)
        seen.add(address)
    # Drop any prebuilt index, which has the old terms. The browser then builds one.
    content = json.dumps({"config": index["config"], "docs": entries}, separators=(",", ":")).encode()
    script = {_SCRIPT: files[_SCRIPT].replace(files[_INDEX], content)} if _SCRIPT in files else {}
    return {_INDEX: content, **script}


def corrected_tags(edition: ComposedEdition, export: bytes, written: Mapping[str, WrittenPage]) -> bytes:
    """Return the export of Material's tags plugin, with the titles as the pages finally show them."""
    changes = {page.address: page.written for page in edition.pages.values()} | dict(written)
    if not any(changes.values()):
        return export
    exported = json.loads(export)
    for item in (each["item"] for each in exported["mappings"]):
        if change := changes.get(unquote(item["url"]).removeprefix("./")):
            item["title"] = change.text(item["title"] or "")
    return json.dumps(exported).encode()


def _entries(entry: dict[str, Any], change: WrittenPage, *, is_first: bool) -> list[dict[str, Any]]:
    """Return the search entries that replace `entry` after plugins changed its page.

    If the page lost text, its first entry is replaced by new entries for all its sections, and its other
    entries are dropped.
    """
    if (title := change.text(entry["title"])) != entry["title"]:
        entry = entry | {"title": escape(title, quote=False)}
    if "tags" in entry:
        entry = entry | {"tags": list(filter(None, map(change.text, entry["tags"])))}
    if not (change.article and change.has_lost_text):
        return [entry]
    path = entry["location"].partition("#")[0]
    return [
        entry
        | {
            "location": f"{path}#{each.id}" if each.id else path,
            "title": each.title or entry["title"],
            "text": escape(plain_text(each.text), quote=False),
        }
        for each in (change.article.sections if is_first else ())
    ]

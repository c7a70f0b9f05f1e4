"""Choose the front matter that the theme may see."""

import re
from html import escape
from typing import Any

from guidebook.reading.model import Guide
from guidebook.reading.withholding import is_switched_on
from guidebook.support.values import mapping, number, sequence

_HIDEABLE = ("navigation", "toc", "footer", "path", "tags")
# The front matter keys, in lower case, that exclude a page from search in other tools: Docsy, Hextra, the
# Book theme, PaperMod, Blowfish, Just the Docs and Sphinx.
LEAVES_SEARCH = (
    *("exclude_search", "excludesearch", "booksearchexclude", "searchhidden", "excludefromsearch"),
    *("search_exclude", "no-search", "nosearch"),
)
# VitePress and Starlight keep a page out of search if one of these keys is false.
_JOINS_SEARCH = ("search", "pagefind")


def is_out_of_search(guide: Guide) -> bool:
    """Whether a guide's front matter keeps it out of search, with Material's key or another generator's."""
    return bool(mapping(guide.meta.get("search")).get("exclude")) or _leaves_search(guide.meta)


def theme_meta(guide: Guide, original: Guide | None) -> dict[str, Any]:
    """Return the front matter to pass to the theme.

    Material inserts front matter into the HTML unescaped, so values from untrusted sources are escaped here.
    """
    # Drop a hidden page's tags, or the theme's tags plugin would list the page.
    meta = guide.meta
    if guide.visibility.is_hidden:
        meta = {key: value for key, value in meta.items() if key != "tags"}
    # A translation stays out of search if its original does, unless it has its own `search` key.
    if _leaves_search(meta) or (original and "search" not in meta and is_out_of_search(original)):
        meta = meta | {"search": {"exclude": True}}
    if guide.source.is_own:
        return meta
    kept = {
        key: _escaped(value)
        for key, value in meta.items()
        if key not in ("template", "icon", "hide", "search", "status")
    }
    if "hide" in meta:
        kept["hide"] = [part for part in sequence(meta["hide"]) if part in _HIDEABLE]
    if settings := mapping(meta.get("search")):
        kept["search"] = {"exclude": bool(settings.get("exclude")), "boost": number(settings.get("boost"))}
    if guide.source.options.trusted:
        kept = {key: value for key, value in meta.items() if _suits_theme(key, value)} | {
            key: kept[key] for key in ("description", "author") if key in kept
        }
    if meta.get("hide_table_of_contents") is True:
        kept["hide"] = [*sequence(kept.get("hide")), "toc"]
    if not guide.source.options.search:
        kept["search"] = {"exclude": True}
    return kept


def _leaves_search(meta: dict[str, Any]) -> bool:
    """Whether the page opts out of search with another generator's key, such as `exclude_search`."""
    for written, value in meta.items():
        key = str(written).lower()
        if key in LEAVES_SEARCH and is_switched_on(value):
            return True
        if key in _JOINS_SEARCH and value is False:
            return True
        if key == "params" and _leaves_search(mapping(value)):
            return True
    return False


def _suits_theme(key: str, value: object) -> bool:
    """Whether Material can use this front matter value.

    Other generators give `icon` and `template` other meanings, as in Starlight's `template: splash`.
    """
    if key == "icon":
        return bool(re.fullmatch(r"[\w-]+(/[\w-]+)+", str(value)))
    return key != "template" or str(value).endswith(".html")


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {_escaped(key): _escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [_escaped(item) for item in value]
    return escape(value) if isinstance(value, str) else None if isinstance(value, bytes) else value

"""Compute the address that Hugo gives a page, relative to the root of the page's language."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from guidebook.errors import TextError
from guidebook.formats.hugo.publishing import date_of
from guidebook.sources.tree import join
from guidebook.support.values import is_true, mapping, nested, text_of

_TOKEN = re.compile(r":(\w+)(?:\[(\d*+|last):?(\d*+|last)\])?")
_DATE_FORMATS = (("year", "%Y"), ("month", "%m"), ("day", "%d"), ("monthname", "%B"), ("weekdayname", "%A"))


def address_of(
    name: str,
    own_slug: str | None,
    meta: dict[str, Any],
    config: dict[str, Any],
    in_section: str | None = None,
    section_slugs: Sequence[str] = (),
) -> str:
    """Return the address of a file in the content folder.

    `in_section` is the page's closest parent folder that Hugo counts as a section. `section_slugs` has one
    entry for each section above the page, outermost first: the section's slug, or else its title.

    Raise `TextError` if the permalink pattern has an unknown `:placeholder`.
    """
    # Replace spaces now, since Hugo turns every space in a file name into a hyphen. In a slug or a title, it
    # turns a whole run of spaces into one hyphen, which `cleaned` does later.
    folder, base = posixpath.split(name.replace(" ", "-"))
    is_section = base == "_index"
    if base in ("index", "_index"):
        folder, base = posixpath.split(folder)
    section = join(folder, base if is_section else "").partition("/")[0]
    permalinks = mapping(config.get("permalinks"))
    patterns = (
        mapping(permalinks.get("section")) if is_section else permalinks | mapping(permalinks.get("page"))
    )
    if base and (pattern := text_of(patterns.get(section.lower() or "/"))):
        around = join(folder, base) if is_section else in_section or folder
        path = _filled(pattern, around, base, own_slug, meta, section_slugs)
    else:
        path = join(folder, own_slug if own_slug and not is_section else base)
    path = join("/", cleaned(path, config)).replace("../", "")
    ugly = config.get("uglyurls")
    is_ugly = is_true(ugly.get(section) if isinstance(ugly, dict) else ugly)
    return f"{path}.html" if is_ugly and path and not is_section and not path.endswith(".html") else path


def term_address(taxonomy: str, term: str, config: dict[str, Any]) -> str:
    """Return the address of the page that lists a tag's posts.

    Raise `TextError` if the permalink pattern has an unknown `:placeholder`.
    """
    permalinks = mapping(config.get("permalinks"))
    path = f"{taxonomy}/{term}"
    if pattern := text_of((permalinks | mapping(permalinks.get("term"))).get(taxonomy)):
        path = _filled(pattern, taxonomy, term.rpartition("/")[2], term, {"title": term}, ())
    return join("/", cleaned(path, config)).replace("../", "").strip("./")


def taxonomy_address(taxonomy: str, config: dict[str, Any]) -> str:
    """Return the address of the page that lists all tags.

    Raise `TextError` if the permalink pattern has an unknown `:placeholder`.
    """
    pattern = text_of(nested(config, "permalinks", "taxonomy", taxonomy))
    path = _filled(pattern, taxonomy, taxonomy, None, {"title": taxonomy}, ()) if pattern else taxonomy
    return join("/", cleaned(path, config)).replace("../", "").strip("./")


def cleaned(path: str, config: dict[str, Any]) -> str:
    """Clean a name as Hugo does: spaces become hyphens, and most punctuation is dropped."""
    if is_true(config.get("removepathaccents")):
        path = "".join(each for each in unicodedata.normalize("NFD", path) if not unicodedata.combining(each))
    kept = "".join(each for each in path if each in " ./_#+~-@" or unicodedata.category(each)[0] in "LMN")
    kept = re.sub(" +", "-", re.sub(r"(?:(?<! ) +)?- *", "-", kept.strip()))
    return kept if is_true(config.get("disablepathtolower")) else kept.lower()


def _filled(
    pattern: str,
    folder: str,
    base: str,
    own_slug: str | None,
    meta: dict[str, Any],
    section_slugs: Sequence[str],
) -> str:
    title, date = (text_of(meta.get("title")) or "").replace("/", "-"), date_of(meta)
    # Hugo always lower-cases the names of sections.
    sections = folder.lower().split("/")
    values = {
        "section": sections[0],
        "sectionslug": (section_slugs or sections)[0],
        "weekday": str(date.isoweekday() % 7) if date else "1",
        "yearday": str(date.timetuple().tm_yday) if date else "1",
        "title": title,
        "slug": own_slug or title,
        **dict.fromkeys(("filename", "contentbasename"), base),
        **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), own_slug or base),
        # For a page without a date, Hugo takes the first day of year 1.
        **{
            name: date.strftime(form) if date else "0001" if name == "year" else "01"
            for name, form in _DATE_FORMATS
        },
    }

    def value(token: re.Match[str]) -> str:
        if token[1] in ("sections", "sectionslugs"):
            names = sections if token[1] == "sections" else section_slugs or sections
            first, last = (
                int(each.replace("last", "-1")[:4]) if each else None for each in token.groups()[1:]
            )
            is_one = "[" in token[0] and ":" not in token[0][1:]
            return "/".join(names[first:][:1] if is_one else names[first:last])
        if token[1] not in values:
            raise TextError(token[0])
        return values[token[1]]

    return _TOKEN.sub(value, pattern)

"""Choose the options that give a new source's guides their page ids."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from guidebook.catalog.source_overlay import page_id
from guidebook.config.options import SourceOptions
from guidebook.editing.adding.copies import Copy
from guidebook.reading.model import Guide
from guidebook.sources.tree import join

# If this share of a source's guides has copies in one folder, the other guides go there too.
_COPIED_SHARE = 0.4


def mounting(guides: list[Guide], copies: list[Copy], into: str | None, name: str) -> dict[str, Any]:
    """Return the `into` and `prefix` options under which the most guides get the page ids of their copies.

    `guides` and `copies` are those of the development version. If only a few guides have copies, the copies
    are ignored. The folder is then `into`, or the source's name (`name`) if `into` is None.
    """
    least = max(2, len(guides) * _COPIED_SHARE)
    mounts = Counter(filter(None, (_mount(each.page_id, each.guide.id) for each in copies)))
    folders = Counter((posixpath.dirname(each.page_id), "") for each in copies)
    for (folder, prefix), count in [*mounts.most_common(), *folders.most_common()]:
        if count >= (least if into is None else 2) and into in (None, folder):
            return {"into": folder, "prefix": prefix}
    return {"into": name if into is None else into}


def renames_to(copies: list[Copy], options: SourceOptions) -> dict[str, str]:
    """Return the `rename` option that gives each guide its copy's page id, if the guide has another id.

    If a guide has several copies, it gets the id of the most similar copy.
    """
    copies = sorted(copies, key=lambda each: (len(each.own_lines), len(each.cut_lines)))
    placed = {each.guide.id for each in copies if page_id(each.guide, options) == each.page_id}
    return {each.guide.id: each.page_id for each in reversed(copies) if each.guide.id not in placed}


def renames_apart(
    guides: Iterable[Guide], copies: list[Copy], taken: set[str], options: SourceOptions, name: str
) -> dict[str, str]:
    """Return a `rename` option that appends `-<name>` to each guide id that an unrelated page has taken."""
    pairs = {(each.guide.id, each.page_id) for each in copies}
    ids = {guide.id: page_id(guide, options) for guide in guides}
    # `_index` and `index` in one folder would both get the folder's address.
    used = {re.sub(r"(?<![^/])_index$", "index", each.lower()) for each in taken} | set(map(str.lower, taken))
    return {
        own: f"{page}-{name}"
        for own, page in ids.items()
        if page.lower() in used and (own, page) not in pairs
    }


def _mount(page: str, guide: str) -> tuple[str, str] | None:
    """Return the `into` and `prefix` options that turn the id `guide` into the id `page`, or None.

    For example, `feeding` becomes `docs/duck-feeding` with `into: docs` and `prefix: duck-`.
    """
    (page_folder, page_name), (folder, name) = posixpath.split(page), posixpath.split(guide)
    if not page_name.endswith(name) or not f"/{page_folder}".endswith(f"/{folder}".rstrip("/")):
        return None
    return join(page_folder.removesuffix(folder)), page_name.removesuffix(name)

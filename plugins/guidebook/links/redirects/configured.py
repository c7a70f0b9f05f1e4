"""The redirects of the `redirects:` option."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from guidebook.catalog.model import Catalog, Edition, Page, address_key
from guidebook.config.config_file import option_origin
from guidebook.links.redirects.moves import edition_of, own_edition
from guidebook.links.redirects.table import RedirectTable, Rule, split_target
from guidebook.sources.forge import is_remote
from guidebook.sources.tree import join
from guidebook.stored.lock import Published
from guidebook.support.file_names import without_suffix
from guidebook.support.text import composed

_WAITS = "waits until upstream removes the page, which is still published"
_WAITING_HINT = "; to withhold the page now, `exclude` it"


def add_configured(table: RedirectTable, records: Iterable[Published]) -> list[str]:
    """Add the entries of the `redirects:` option to the table.

    Return the keys that name a heading instead of adding them, since a server never sees a URL's fragment.
    """
    catalog, configured = table.catalog, table.project.options.redirects
    # The lock file's records, by old address and by old page id.
    published: dict[str, list[tuple[str, Edition]]] = defaultdict(list)
    for record in records if configured else ():
        for name in (f"/{address_key(record.address)}", record.id):
            published[name].append((record.address, edition_of(record, catalog)))

    of_headings = []
    for written, written_target in configured.items():
        origin = option_origin(table.project.config_file, ("redirects", written))
        old, (new, suffix) = normal_name(written), split_name(written_target, catalog)
        # A `#` marks a heading only if the whole key is not a known page, since a
        # page's name can contain `#`.
        is_page = published[f"/{address_key(old)}" if old.startswith("/") else old]
        if re.search(r"[^/]/?#[^/#]+$", written) and not is_page:
            of_headings.append(written)
        elif old.startswith("/"):
            known = published[f"/{address_key(old)}"]
            rule = Rule(
                old, _target(table, new, known[0][1] if known else catalog.default), origin, suffix=suffix
            )
            if split_target(written)[1] and not known:
                hints = "; write ? as %3F and # as %23 if they are part of its name"
                table.refuse(
                    rule, "has a query or a fragment, which is not matched", hints, "redirect-unusable"
                )
            if _is_upstreams(page := catalog.page_at(old)) and page != catalog.page_at(rule.target or "?"):
                table.refuse(rule, _WAITS, _WAITING_HINT, "redirect-unusable")
            else:
                table.add(rule)
        elif all(old in contents.pages for contents in catalog.editions.values()):
            if old != new and all(_is_upstreams(each.pages[old]) for each in catalog.editions.values()):
                table.refuse(Rule(old, new, origin), _WAITS, _WAITING_HINT, "redirect-unusable")
            else:
                table.refuse(Rule(old, new, origin), "would hide the page of that id")
        else:
            for address, edition in [*published[old], *_presumed(table, old, new)]:
                if old not in catalog.editions[edition].pages and not catalog.page_at(address):
                    table.add(Rule(address, _target(table, new, edition), origin, suffix=suffix))
    return of_headings


def _is_upstreams(page: Page | None) -> bool:
    """Whether the page comes from a pinned repository, so that the site's own commits cannot remove it."""
    if not page or page.kind != "guide":
        return False
    options = page.guide.source.options
    return is_remote(options.repo) or bool(options.ref)


def split_name(target: str | None, catalog: Catalog) -> tuple[str | None, str]:
    """Split a page id, address or URL from its query and fragment. An id can itself contain `#`."""
    if target is None or "://" in target:
        return target, ""
    ends = [len(target), *(index for index in range(len(target))[::-1] if target[index] in "?#")]
    pages = [contents.pages for contents in catalog.editions.values()]
    end = next((end for end in ends if any(normal_name(target[:end]) in each for each in pages)), ends[-1])
    return normal_name(target[:end]), target[end:]


def _presumed(table: RedirectTable, old: str, new: str | None) -> list[tuple[str, Edition]]:
    """Return the address that the old page would have in each edition that has the new one."""
    editions = table.catalog.editions
    having = [each for each in editions if new in editions[each].pages or _before_rename(table, new, each)]
    return [(_address_of(table, old, edition), edition) for edition in having or editions]


def _before_rename(table: RedirectTable, name: str | None, edition: Edition) -> str | None:
    """Return the address that the page `name` had in this edition, if that address now redirects."""
    moved = (each for each in table.recorded if each.id == name and each.moved_to)
    return next((each.address for each in moved if own_edition(each, table.catalog) == edition), None)


def _target(table: RedirectTable, name: str | None, edition: Edition) -> str | None:
    if name is None or name.startswith("/") or "://" in name:
        return name
    editions = table.catalog.editions
    # If the page was renamed in this edition, follow it. A release may still have the old name.
    if name not in editions[edition].pages and (former := _before_rename(table, name, edition)):
        return former
    candidates = (editions[each].pages for each in (edition, *editions) if each.language == edition.language)
    page = next((pages[name] for pages in candidates if name in pages), None)
    # Use the address of the page with that id. If there is none, the code below returns the address that such
    # a page would have, since another redirect may lead on from there.
    if page:
        return f"/{page.address}"
    # Prefer an address that the lock file records for the id. The page may have existed only in a version
    # that is no longer built.
    presumed = _address_of(table, name, edition)
    had = [each.address for each in table.recorded if (each.id, each.language) == (name, edition.language)]
    return presumed if presumed in had or not had else min(had)


def _address_of(table: RedirectTable, page_id: str, edition: Edition) -> str:
    folder, name = posixpath.split(page_id)
    is_index = name.lower() in ("index", "readme")
    root = table.addresses.folder(table.project.options.url, edition)
    return "/" + table.addresses.of(root, folder if is_index else page_id, is_index)


def normal_name(name: str) -> str:
    if "://" in name:
        return name
    return unquote(name) if name.startswith("/") else composed(without_suffix(join(name)))

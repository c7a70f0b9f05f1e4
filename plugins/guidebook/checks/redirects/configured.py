"""The redirects of the `redirects:` option."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from guidebook.catalog.model import Edition, address_key
from guidebook.checks.redirects.hops import Hop, Hops
from guidebook.checks.redirects.moves import edition_of
from guidebook.config_file import option_origin
from guidebook.formats.reading import without_suffix
from guidebook.sources.lock import Published
from guidebook.sources.tree import join


def add_configured(hops: Hops, records: Iterable[Published]) -> None:
    catalog, configured = hops.catalog, hops.project.options.redirects
    # What the lock file knows of an old address or an old id: where it was published, in which edition.
    published: dict[str, list[tuple[str, Edition]]] = defaultdict(list)
    for record in records if configured else ():
        for name in (f"/{address_key(record.address)}", record.id):
            published[name].append((record.address, edition_of(record, catalog)[0]))

    for written, written_target in configured.items():
        old, new = _normal(written), written_target and _normal(written_target)
        origin = option_origin(hops.project.config_file, ("redirects", written))
        if old.startswith("/"):
            edition = next((each for _, each in published[f"/{address_key(old)}"]), catalog.default)
            hops.add(Hop(old, _target(hops, new, edition), origin))
        elif all(old in contents.pages for contents in catalog.editions.values()):
            hops.refuse(Hop(old, new, origin), "would hide the page of that id")
        else:
            for address, edition in [*published[old], *_presumed(hops, old, new)]:
                if old not in catalog.editions[edition].pages and not catalog.page_at(address):
                    hops.add(Hop(address, _target(hops, new, edition), origin))


def _presumed(hops: Hops, old: str, new: str | None) -> list[tuple[str, Edition]]:
    """The address that the old page would have, in each edition that has the new one."""
    editions = hops.catalog.editions
    having = [each for each in editions if (new or "").partition("#")[0] in editions[each].pages]
    return [(_address_of(hops, old, edition), edition) for edition in having or editions]


def _target(hops: Hops, written: str | None, edition: Edition) -> str | None:
    if written is None or written.startswith("/") or "://" in written:
        return written
    name, mark, fragment = written.partition("#")
    editions = hops.catalog.editions
    candidates = (editions[each].pages for each in (edition, *editions) if each.language == edition.language)
    page = next((pages[name] for pages in candidates if name in pages), None)
    # An id that is no page may be the start of another redirect.
    return (f"/{page.address}" if page else _address_of(hops, name, edition)) + mark + fragment


def _address_of(hops: Hops, page_id: str, edition: Edition) -> str:
    folder, name = posixpath.split(page_id)
    is_index = name.lower() in ("index", "readme")
    root = hops.addresses.folder(hops.project.options.url, edition)
    return "/" + hops.addresses.of(root, folder if is_index else page_id, is_index)


def _normal(name: str) -> str:
    if "://" in name:
        return name
    path, mark, fragment = name.partition("#")
    return (unquote(path) if path.startswith("/") else without_suffix(join(path))) + mark + fragment

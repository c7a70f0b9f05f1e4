"""The lock file's addresses, with what format 1 did not record about them."""

import re

from msgspec.structs import replace

from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import Catalog, Edition
from guidebook.links.redirects.defaults import with_version
from guidebook.sources.lock import MOVING, Lock, Published


def published_addresses(lock: Lock, catalog: Catalog, addresses: Addresses) -> list[Published]:
    old = [record for record in lock.addresses if record.is_default is None]
    records = {record.address: record for record in lock.addresses if record.is_default is not None}
    had_versions = any(record.version != MOVING for record in old)
    # Then the moving version had its name in its addresses, whatever it was called.
    release_was_default = any(
        record.version != MOVING and not record.moved_to and not _names(record, record.version)
        for record in old
    )
    named = []
    for record in old:
        version = record.version or catalog.moving_version
        is_default = not _names(record, version) and not (record.version == MOVING and release_was_default)
        records.setdefault(record.address, replace(record, is_default=is_default))
        page = catalog.page_at(record.address)
        if is_default and had_versions and not record.moved_to and (not page or page.versioned):
            address = with_version(addresses, record.address, Edition(version, record.language))
            named += [replace(record, address=address, is_default=False)] if address else []
    return list(({record.address: record for record in named} | records).values())


def _names(record: Published, version: str) -> bool:
    """Whether the address has the version's name in it, and not only because the page's id has."""
    name = re.compile(rf"(?<![\d.]){re.escape(version)}(?![\w.])", re.I)
    return len(name.findall(record.address)) > len(name.findall(record.id))

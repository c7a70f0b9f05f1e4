"""The lock file after `guidebook update`, and what changed in it."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import address_key, file_of
from guidebook.checks.replaced import only_in_replaced, record_of
from guidebook.checks.reporting import message_of
from guidebook.links.headings.following import heading_records
from guidebook.publish.feeds import moved_posts
from guidebook.publish.last_changes import last_changes, undated
from guidebook.sources.releases import short_name
from guidebook.stored.lock import Lock, Published
from guidebook.support.text import counted


def updated_lock(book: Book) -> Lock:
    """Return the lock after an update. It keeps every old address, and the state of stale translations."""
    states = book.translations.states
    by_id = {(each.version, each.language, each.id) for each in states}
    by_text = {(each.version, each.language, each.translation) for each in states}
    # Keep the records of orphaned translations, which apply again once they are renamed.
    waiting = [
        each
        for each in book.lock.translations
        if (each.version, each.language, each.id) not in by_id
        and (each.version, each.language, each.translation) not in by_text
    ]
    # A page's own record takes the place of an older one for its address.
    addresses = {file_of(record.address): record for record in [*book.redirects.records, *_live(book)]}
    headings = heading_records(book.catalog, book.links, book.articles, book.former_anchors)
    replaced = tuple(record_of(book.catalog, each) for each in book.catalog.replaced)
    return Lock(
        tuple(book.pins),
        tuple(addresses.values()),
        (*states, *waiting),
        tuple(headings),
        replaced,
        tuple(last_changes(book)),
        tuple(moved_posts(book)),
    )


def changes(book: Book, old: Lock, new: Lock) -> Iterator[str]:
    before = {(pin.source, pin.version): pin for pin in old.pins}
    for pin in (pin for pin in new.pins if pin.version != "*"):
        name, was = (
            f"{pin.source} {pin.version or book.catalog.development_version}",
            before.pop((pin.source, pin.version), None),
        )
        if not pin.commit:
            yield f"{name}: no ref matches {pin.wanted}, so this source is left out of that version"
        elif not was or was.commit != pin.commit:
            start = f"{was.commit[:10]} ->" if was and was.commit else "pinned at"
            yield f"{name}: {short_name(pin.ref)} {start} {pin.commit[:10]}"
    yield from (
        f"{source} {version}: no longer pinned" for (source, version), pin in before.items() if pin.commit
    )
    known = {address_key(record.address) for record in old.addresses}
    if added := sum(address_key(page.address) not in known for page in book.pages):
        yield f"{added:,} new {'address' if added == 1 else 'addresses'} recorded"
    yield from (
        f"{address} moved to /{page.address}" for address, page in sorted(book.redirects.moves.found.items())
    )
    yield from (
        f"{finding.message}{finding.hint}"
        for finding in book.redirects.findings
        if finding.code == "url-lost"
    )
    yield from (
        f"{each.origin.path}: {message_of(each)}" for each in book.findings if each.code == "page-replaced"
    )
    lost = defaultdict(list)
    for page, anchor in book.former_anchors.lost:
        lost[page.address].append(f"#{anchor}")
    yield from (f"/{address} no longer has {', '.join(anchors)}" for address, anchors in lost.items())
    yield from only_in_replaced(book.catalog, book.articles)
    yield from book.translations.notes
    yield from undated(book, new)
    if stale := sum(bool(each.behind) for each in book.translations.verdicts.values()):
        yield f"{counted(stale, 'translation')} behind; `guidebook translations` lists them"


def _live(book: Book) -> Iterator[Published]:
    catalog = book.catalog
    labels = {
        (edition, chapter.index): chapter.place.labels.get("", "")
        for edition, contents in catalog.editions.items()
        for chapter in contents.chapters.values()
    }
    for page in book.pages:
        likeness = book.articles.identity(page)
        record = Published(
            f"/{page.address}",
            catalog.stored_version(page),
            page.edition.language,
            page.id,
            likeness.title if page.kind == "guide" else labels.get((page.edition, page.id), ""),
            likeness.fingerprint,
            is_default=page.edition.version == catalog.default.version
            and not book.project.options.prefix_default_version,
        )
        yield record
        if page.named_address:
            yield replace(record, address=f"/{page.named_address}", is_default=False)

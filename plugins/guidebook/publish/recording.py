"""The contents of the lock file after `guidebook update`."""

from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.excluded_guides import excluded_records
from guidebook.catalog.model import file_of, is_unlisted
from guidebook.checks.replaced import record_of
from guidebook.checks.settings_files import settings_files
from guidebook.links.headings.following import heading_records
from guidebook.publish.feeds import moved_posts
from guidebook.publish.last_changes import last_changes
from guidebook.stored.lock import Lock, Published


def updated_lock(book: Book) -> Lock:
    """Return the new contents of the lock file.

    The records of old addresses are kept, and so are those of translations that are out of date.
    """
    states = book.translations.states
    by_id = {(each.version, each.language, each.id) for each in states}
    by_text = {(each.version, each.language, each.translation) for each in states}
    # Keep the records that match no current translation. If an original was renamed and its translation is
    # renamed only later, the record is needed again then.
    waiting = [
        each
        for each in book.lock.translations
        if (each.version, each.language, each.id) not in by_id
        and (each.version, each.language, each.translation) not in by_text
    ]
    # A current page's record replaces an older record for the same address.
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
        tuple(settings_files(book.catalog)),
        tuple(book.inputs.renames),
        tuple(excluded_records(book.catalog)),
    )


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
            and (bool(page.series) or not book.project.options.prefix_default_version),
            is_unlisted=is_unlisted(page),
        )
        yield record
        if page.named_address:
            yield replace(record, address=f"/{page.named_address}", is_default=False)

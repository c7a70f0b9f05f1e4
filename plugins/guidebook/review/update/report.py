"""Collect what an update did into a report."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.model import address_key
from guidebook.checks.baseline import open_since
from guidebook.checks.replaced import only_in_replaced, record_of
from guidebook.checks.reporting import message_of
from guidebook.findings import Finding
from guidebook.publish.last_changes import undated
from guidebook.review.update.pages import PageChange, page_changes
from guidebook.review.update.pins import MovedPin
from guidebook.review.update.unlisted import Unlisted
from guidebook.sources.releases import short_name
from guidebook.stored.lock import Lock
from guidebook.support.text import counted

# These concern the lock file itself, so comparing two books with the same lock would miss them.
_OF_THE_RECORD = ("url-lost", "page-replaced", "settings-removed")


class UpdateReport(Struct, frozen=True):
    pins: list[str]
    pages: list[PageChange]
    findings: list[Finding]
    translations_behind: list[Finding]
    notes: list[str]


def update_report(
    before: Book | None, book: Book, moved: list[MovedPin], old: Lock, new: Lock
) -> UpdateReport:
    """Compare the book with the one `before` the pins moved, if any did, and the old lock with the new."""
    unlisted = Unlisted([before, book] if before else [book], old)
    pages = page_changes(before, book, moved, unlisted) if before else []
    brought = open_since(before.findings, book.findings, book.catalog) if before else []
    findings = [unlisted.without_names(each) for each in brought if each.code not in _OF_THE_RECORD]
    findings.sort(key=lambda each: not each.origin.path)
    notes = [
        *(_site_notes(before, book, pages) if before else _address_notes(book, old)),
        *_notes(book, old, new, unlisted),
    ]
    public = [each for each in notes if not unlisted.is_named_in(each)]
    if hidden := len(notes) - len(public):
        public.append(f"{counted(hidden, 'note')} about unlisted pages left out")
    for kind, count in Counter(each.kind for each in pages if not each.address).items():
        public.append(f"{counted(count, 'unlisted page')} {kind}")
    return UpdateReport(
        pins=list(_pin_lines(book, old, new)),
        pages=pages,
        findings=[each for each in findings if each.code != "translation-stale"],
        translations_behind=[each for each in findings if each.code == "translation-stale"],
        notes=public,
    )


def _pin_lines(book: Book, old: Lock, new: Lock) -> Iterator[str]:
    before = {(pin.source, pin.version): pin for pin in old.pins}
    for pin in (pin for pin in new.pins if pin.version != "*"):
        name = f"{pin.source} {pin.version or book.catalog.development_version}"
        was = before.pop((pin.source, pin.version), None)
        if was and was.commit == pin.commit:
            continue
        if pin.commit:
            start = f"{was.commit[:10]} ->" if was and was.commit else "pinned at"
            yield f"{name}: {short_name(pin.ref)} {start} {pin.commit[:10]}"
        else:
            yield f"{name}: no ref matches {pin.wanted}, so this source is left out of that version"
    yield from (
        f"{source} {version}: no longer pinned" for (source, version), pin in before.items() if pin.commit
    )


def _site_notes(before: Book, book: Book, pages: list[PageChange]) -> Iterator[str]:
    """Describe the changes that are no single page's."""
    old, new = (Counter(each.catalog.release_of(page) for page in each.links) for each in (before, book))
    for one, other, what in ((new, old, "is new"), (old, new, "is no longer published")):
        for release in (each for each in one if each not in other):
            yield f"version {release} {what}, with {counted(one[release], 'page')}"
    for name, series in book.catalog.series.items():
        if series.default != before.catalog.series.get(name, series).default:
            yield f"{series.release(series.default)} is the default version now"
    if not pages and old.keys() == new.keys():
        yield "no page's own text changed, but its links, the navigation, static files or findings may have"
    # These moved before the pins did, as in a local source.
    yield from _moves(before)


def _address_notes(book: Book, old: Lock) -> Iterator[str]:
    known = {address_key(record.address) for record in old.addresses}
    if added := sum(address_key(page.address) not in known for page in book.pages):
        yield f"{added:,} new {'address' if added == 1 else 'addresses'} recorded"
    yield from _moves(book)


def _moves(book: Book) -> list[str]:
    return [
        f"{address} moved to /{page.address}" for address, page in sorted(book.redirects.moves.found.items())
    ]


def _notes(book: Book, old: Lock, new: Lock, unlisted: Unlisted) -> Iterator[str]:
    lost_pages = (unlisted.without_names(each) for each in book.redirects.findings if each.code == "url-lost")
    yield from (each.message + each.hint for each in lost_pages)
    for each in book.findings:
        if each.code == "page-replaced":
            yield f"{each.origin.path}: {message_of(each)}"
        elif each.code == "settings-removed":
            yield f"{each.origin.path} is gone, and the site is now read without its settings"
    lost = defaultdict(list)
    for page, anchor in book.former_anchors.lost:
        lost[page.address].append(f"#{anchor}")
    yield from (f"/{address} no longer has {', '.join(anchors)}" for address, anchors in lost.items())
    recorded = set(old.replaced)
    fresh = (each for each in book.catalog.replaced if record_of(book.catalog, each) not in recorded)
    yield from only_in_replaced(fresh, book.articles)
    yield from book.translations.notes
    yield from undated(book, new)
    if stale := sum(bool(each.behind) for each in book.translations.verdicts.values()):
        yield f"{counted(stale, 'translation')} behind; `guidebook translations` lists them"

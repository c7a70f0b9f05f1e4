"""Collect what an update did into a report."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct
from natsort import natsorted

from guidebook.book import Book
from guidebook.catalog.model import address_key
from guidebook.checks.baseline import open_since
from guidebook.checks.replaced import only_in_replaced, record_of
from guidebook.checks.reporting import message_of, with_releases
from guidebook.config.project import ANY_VERSION, NEW_VERSIONS
from guidebook.findings import Finding
from guidebook.publish.last_changes import undated
from guidebook.review.update.pages import PageChange, page_changes
from guidebook.review.update.pins import HeldPin, MovedPin
from guidebook.review.update.unlisted import Unlisted
from guidebook.sources.releases import short_name
from guidebook.stored.lock import Lock
from guidebook.support.text import counted


class HeldBack(Struct, frozen=True, kw_only=True):
    # The pin's name as an argument of `guidebook update`, such as `pump@v2.0`.
    pin: str
    errors: list[Finding]
    failure: str
    # Whether it is a release that the site does not have yet.
    is_new: bool


class UpdateReport(Struct, frozen=True):
    # Every error that will fail the next build, whether or not this update caused it.
    errors: list[Finding]
    held_back: list[HeldBack]
    pins: list[str]
    pages: list[PageChange]
    findings: list[Finding]
    translations_behind: list[Finding]
    notes: list[str]


def update_report(
    before: Book | None, book: Book, next_build: Book, moved: list[MovedPin], held: list[HeldPin], old: Lock
) -> UpdateReport:
    """Build the report by comparing the site and its lock before and after the update.

    `before` is the site at the old pins, or None if no pin moved.
    """
    new = next_build.lock
    unlisted = Unlisted([each for each in (before, book, *(pin.book for pin in held)) if each], old)
    pages = page_changes(before, book, moved, unlisted) if before else []
    brought = open_since(before.findings, next_build.findings, next_build.catalog) if before else []
    # Take all `url-lost` warnings from the next build, since `brought` has only new findings and can miss
    # one. Skip those with the severity "error", which the report lists under `errors`.
    lost = [each for each in next_build.open_findings if each.code == "url-lost" and each.severity != "error"]
    findings = _public([*(each for each in brought if each.code != "url-lost"), *lost], unlisted)
    notes = [
        *(_site_notes(before, book, pages, old) if before else _address_notes(book, old)),
        *_notes(book, old, new),
    ]
    public = [each for each in notes if not unlisted.is_named_in(each)]
    if hidden := len(notes) - len(public):
        public.append(f"{counted(hidden, 'note')} about unlisted pages left out")
    for kind, count in Counter(each.kind for each in pages if not each.address).items():
        public.append(f"{counted(count, 'unlisted page')} {kind}")
    return UpdateReport(
        errors=_public(next_build.open_errors, unlisted),
        held_back=natsorted((_held_back(each, book, unlisted) for each in held), key=lambda each: each.pin),
        pins=list(_pin_lines(book, old, new)),
        pages=pages,
        findings=[each for each in findings if each.code != "translation-stale"],
        translations_behind=[each for each in findings if each.code == "translation-stale"],
        notes=public,
    )


def _public(findings: list[Finding], unlisted: Unlisted, after: str = "") -> list[Finding]:
    # Put findings on unlisted pages last. In alphabetical order, their position would hint at the names.
    return sorted(
        (unlisted.without_names(each, after) for each in findings), key=lambda each: not each.origin.path
    )


def _held_back(pin: HeldPin, book: Book, unlisted: Unlisted) -> HeldBack:
    series = book.catalog.series.get(pin.source, book.catalog.series[""])
    name = f"{pin.source}@{pin.version or series.development}"
    if pin.version in (ANY_VERSION, NEW_VERSIONS):
        name = pin.source
    failure = pin.failure
    if unlisted.is_named_in(failure):
        failure = f"an unlisted page is concerned; `guidebook update {name}` names it"
    elif failure and pin.version == NEW_VERSIONS:
        failure = f"with its new versions: {failure}"
    elif ref := _vanished_ref(pin, book):
        failure = (
            f"the branch or tag {ref} is gone, and its pages would go with it; restore it, change "
            f"`release_ref`, or go on without them by `guidebook update {name} --accept`"
        )
    pinned = {ANY_VERSION, *(each.version for each in book.pins if each.source == pin.source and each.commit)}
    return HeldBack(
        pin=name,
        errors=_public(
            list(with_releases(pin.errors, (pin.book or book).catalog)),
            unlisted,
            after=f"guidebook update {name}",
        ),
        failure=failure,
        is_new=pin.version not in (*pinned, NEW_VERSIONS),
    )


def _vanished_ref(held: HeldPin, book: Book) -> str:
    """If upstream deleted the branch or tag of a held-back version, return its name. Otherwise return ""."""
    name = (held.source, held.version)
    tried = held.book.pins if held.book else []
    if not any((pin.source, pin.version) == name and not pin.commit for pin in tried):
        return ""
    return next((short_name(pin.ref) for pin in book.pins if (pin.source, pin.version) == name), "")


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


def _site_notes(before: Book, book: Book, pages: list[PageChange], lock: Lock) -> Iterator[str]:
    """Yield notes about site-wide changes, such as new, removed and default versions."""
    # Count only the versions in the old lock as published. `before` is assembled with the current options, so
    # it also contains any version that those options have just added.
    recorded = {each.version for each in lock.addresses}
    published = (
        page for page in before.links if before.catalog.stored_version(page) in recorded or not recorded
    )
    old, new = (
        Counter(map(before.catalog.release_of, published)),
        Counter(map(book.catalog.release_of, book.links)),
    )
    for one, other, what in ((new, old, "is new"), (old, new, "is no longer published")):
        for release in (each for each in one if each not in other):
            yield f"version {release} {what}, with {counted(one[release], 'page')}"
    for name, series in book.catalog.series.items():
        if series.default != before.catalog.series.get(name, series).default:
            yield f"{series.release(series.default)} is the default version now"
    if not pages and old.keys() == new.keys():
        yield "no page's own text changed, but its links, the navigation, static files or findings may have"
    # Also list the moves that do not come from a new commit, such as a file renamed in a local folder.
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


def _notes(book: Book, old: Lock, new: Lock) -> Iterator[str]:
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

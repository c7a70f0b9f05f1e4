"""Build the list of issues that a preview's reviewer must decide on, most urgent first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from babel import Locale, UnknownLocaleError
from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.model import GuidePage
from guidebook.reading.model import Guide
from guidebook.review.diff import Diff
from guidebook.stored.manifest import Fault, ManifestPage
from guidebook.support.text import counted
from guidebook.translations.work import line_of

# The parts of headlines such as "2 images are missing": the finding codes to count, the noun, and the verb in
# singular and in plural.
_HEADLINES = (
    (("broken-link", "broken-anchor", "external-link"), "link", "broke", "broke"),
    (("missing-image",), "image", "is missing", "are missing"),
    (("diagram-error",), "diagram", "cannot be drawn", "cannot be drawn"),
    (("page-unreadable",), "page", "cannot be read", "cannot be read"),
)


class Decision(Struct, frozen=True):
    headline: str
    is_error: bool
    faults: list[Fault]


def error_decisions(errors: Iterable[Fault]) -> Iterator[Decision]:
    rest = list(errors)
    for codes, thing, one, several in _HEADLINES:
        if faults := [each for each in rest if each.code in codes]:
            yield Decision(f"{counted(len(faults), thing)} {several if faults[1:] else one}", True, faults)
            rest = [each for each in rest if each.code not in codes]
    for code in dict.fromkeys(each.code for each in rest):
        faults = [each for each in rest if each.code == code]
        yield Decision(counted(len(faults), f"{code} error"), True, faults)


def change_decisions(book: Book, diff: Diff) -> Iterator[Decision]:
    # Skip addresses that an error already names.
    named = {word for each in diff.errors if each.code == "url-lost" for word in each.message.split()}
    unnamed = [each for each in diff.lost if each.address not in named]
    for has_page, what in ((False, "no longer answer"), (True, "moved without a redirect")):
        if lost := [each for each in unnamed if bool(each.page) == has_page]:
            count = f"{len(lost):,} addresses" if lost[1:] else "1 address"
            headline = f"{count} {what}{'' if has_page or lost[1:] else 's'}"
            yield Decision(headline, False, [_fault(book, each.address, each.page) for each in lost])

    orphans = {(edition, name): guide for edition, name, guide in book.catalog.orphans}
    fallen = defaultdict(list)
    for was, now in diff.fallen_back:
        # If the original was renamed but its translation was not, point to the translation's file, since that
        # is the file to rename.
        orphan = orphans.get((_page(book, now).edition, was.id))
        message = "Its translation has not followed the original's new name." if orphan else ""
        fallen[now.language, now.shown_in].append(_fault(book, message, now, orphan))
    for (language, shown), faults in fallen.items():
        headline = f"{counted(len(faults), f'{_name(language)} page')} fell back to {_name(shown)}"
        yield Decision(headline, False, faults)

    if behind := [_fault(book, "", each) for each in diff.translations_behind]:
        yield Decision(f"{counted(len(behind), 'translation')} fell behind", False, behind)


def _page(book: Book, entry: ManifestPage) -> GuidePage:
    page = book.catalog.page_at(entry.address)
    assert isinstance(page, GuidePage)
    return page


def _fault(book: Book, message: str, entry: ManifestPage | None, guide: Guide | None = None) -> Fault:
    """Return a report entry that points to a line of `guide`. The default is the file of the page `entry`."""
    if not entry or not entry.digest:
        return Fault("", message, "", 0, address=entry.address if entry else "")
    page = _page(book, entry)
    behind = book.translations.behind(page)
    origin = guide.origin() if guide else page.guide.origin(line_of(page, behind[0]) if behind else 1)
    url = book.catalog.line_url(origin, [str(page.edition)])
    return Fault("", message, origin.path, origin.line, url, entry.address)


def _name(language: str) -> str:
    try:
        return Locale.parse(language.replace("-", "_")).get_language_name("en") or language
    except (UnknownLocaleError, ValueError):
        return language

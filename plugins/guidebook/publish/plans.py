"""What one edition consists of, before any theme has seen it."""

from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.model import Edition, Page
from guidebook.catalog.navigation import NavItem
from guidebook.publish.chrome import Chrome, EditionChrome
from guidebook.publish.counterparts import Counterparts
from guidebook.publish.preview import REPORT_ADDRESS
from guidebook.publish.sheets import Sheet, sheet_of


class EditionPlan(Struct, frozen=True, kw_only=True):
    edition: Edition
    words: dict[str, str]
    navigation: list[NavItem]
    # By page id.
    pages: dict[str, Page]
    sheets: dict[str, Sheet]
    # The sheets that this edition writes: not those of unversioned pages that another one writes.
    written: list[str]
    # For what is no page of the catalog, such as the 404 page.
    chrome: Chrome
    # Whether its 404 page is the one for its language.
    not_found: bool


def leading_edition(book: Book, language: str | None = None) -> Edition:
    """The edition that writes what a language, or the whole site, has once."""
    default = book.catalog.default
    editions = [edition for edition in book.editions if language in (None, edition.language)]
    return min(
        editions,
        key=lambda edition: (edition.language != default.language, edition.version != default.version),
    )


def plan_edition(book: Book, counterparts: Counterparts, edition: Edition, report: str | None) -> EditionPlan:
    catalog = book.catalog
    contents, navigation = catalog.editions[edition], book.navigation(edition)
    chrome = EditionChrome(book, counterparts, edition)
    leads = edition == leading_edition(book, edition.language)
    pages = {name: catalog.editions[page.edition].pages[name] for name, page in contents.pages.items()}
    sheets = {name: sheet_of(book, page, navigation, chrome.of(page)) for name, page in pages.items()}
    written = [name for name, page in pages.items() if page.versioned or leads]
    home = chrome.of(contents.home)
    plain = Chrome(home.versions, home.languages, None, None)
    if report is not None and edition == leading_edition(book):
        meta = {"hide": ["navigation", "toc"]}
        sheets[REPORT_ADDRESS] = Sheet(
            id=REPORT_ADDRESS + "index",
            address=REPORT_ADDRESS,
            title="What changed",
            language="en",
            chrome=Chrome([], [], None, None),
            meta=meta,
            html=report,
        )
        written.append(REPORT_ADDRESS)
    return EditionPlan(
        edition=edition,
        words=chrome.words,
        navigation=navigation.items,
        pages=pages,
        sheets=sheets,
        written=written,
        chrome=plain,
        not_found=leads,
    )

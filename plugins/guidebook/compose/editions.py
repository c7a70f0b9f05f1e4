"""One edition's pages, navigation and menus."""

import re
from collections.abc import Callable
from functools import partial
from html import escape

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.addresses import Addresses
from guidebook.catalog.model import Catalog, Edition, Page
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.compose.canonical import canonical_page
from guidebook.compose.content import content_of, hrefs_of, outline_of, retitled
from guidebook.compose.former_anchors import with_former_anchors
from guidebook.compose.front_matter import theme_meta
from guidebook.compose.listings import listing_html
from guidebook.compose.marks import Marks
from guidebook.compose.menus import EditionMenus
from guidebook.compose.model import REPORT_ADDRESS, ComposedEdition, ComposedPage, Menus, NavEntry, Report
from guidebook.compose.notices import section_notices, with_notices
from guidebook.formats.model import Guide
from guidebook.markdown.model import CHAPTER_LIST, Heading
from guidebook.project import Project
from guidebook.text import digest
from guidebook.words import Words, words_for

_TITLE_LINE = re.compile(r"\s*# +(.+)")


def composer(
    book: Book, report: Report | None = None, *, with_marks: bool = False
) -> Callable[[Edition], ComposedEdition]:
    """Composes any of the book's editions, so that workers can share them out. A preview has a `report`."""
    return partial(_compose, book, report, Marks(book) if with_marks else None)


def unrendered(catalog: Catalog, project: Project, edition: Edition) -> ComposedEdition:
    """An edition with only its Markdown, for the plugins that change that before it is rendered."""
    navigation = Navigation(catalog.editions[edition], project, _written_title)
    return _without_content(catalog, project, edition, navigation)


def leading_edition(book: Book, language: str | None = None) -> Edition:
    """The edition that writes what a language, or the whole site, has once."""
    default = book.catalog.default
    editions = [edition for edition in book.editions if language in (None, edition.language)]
    return min(
        editions, key=lambda each: (each.language != default.language, each.version != default.version)
    )


def _compose(book: Book, report: Report | None, marks: Marks | None, edition: Edition) -> ComposedEdition:
    catalog, project = book.catalog, book.project
    contents = catalog.editions[edition]
    navigation = Navigation(contents, project, book.articles.title)
    composed = _without_content(catalog, project, edition, navigation)
    menus = EditionMenus(book, edition)
    leads_language, leads_site = (
        edition == leading_edition(book, edition.language),
        edition == leading_edition(book),
    )

    pages = {}
    for name, listed in contents.pages.items():
        page = catalog.editions[listed.edition].pages[name]
        framed = replace(
            composed.pages[name],
            menus=menus.of(page),
            canonical=canonical_page(book, page).address,
            is_written=page.versioned or leads_language,
            report_anchor=report.anchors.get(f"/{page.address}", "") if report else "",
        )
        pages[name] = _with_content(framed, page, book, navigation, marks, menus.words)
    if report and leads_site:
        page_of_report = _report_page(report.html)
        pages[page_of_report.id] = page_of_report

    language_root = Addresses(project.options, catalog.default, project.directory_urls).language_root(
        edition.language
    )
    home = pages[composed.home].menus
    return replace(
        composed,
        pages=pages,
        menus=Menus(home.versions, home.languages, scope=home.scope),
        not_found_folders=list(dict.fromkeys([language_root] * leads_language + [""] * leads_site)),
        is_leading=leads_site,
        is_preview=report is not None,
        has_marks=marks is not None,
        errors=sum(each.severity == "error" for each in book.open_findings) if report else 0,
    )


def _without_content(
    catalog: Catalog, project: Project, edition: Edition, navigation: Navigation
) -> ComposedEdition:
    contents = catalog.editions[edition]
    return ComposedEdition(
        version=edition.version,
        language=edition.language,
        root=contents.root,
        words=words_for(edition.language, project.options.words),
        pages={name: _bare_page(page, navigation.title(page)) for name, page in contents.pages.items()},
        home=contents.home.id,
        navigation=list(map(_nav_entry, navigation.items)),
        has_other_versions=len(catalog.versions) > 1,
    )


def _bare_page(page: Page, title: str) -> ComposedPage:
    if page.kind == "listing":
        return ComposedPage(
            id=page.id, kind=page.kind, address=page.address, title=title, language=page.edition.language
        )
    guide, tree = page.guide, page.guide.source.tree
    return ComposedPage(
        id=page.id,
        kind=page.kind,
        address=page.address,
        title=title,
        language=guide.language,
        meta=theme_meta(guide),
        markdown=guide.body,
        own_path=guide.path if guide.source.is_own else None,
        edit_url=tree.forge.link("edit", tree.locate(guide.path) or guide.path) if tree.forge else None,
        is_index=guide.is_index,
        is_hidden=guide.is_hidden,
    )


def _with_content(
    bare: ComposedPage, page: Page, book: Book, navigation: Navigation, marks: Marks | None, words: Words
) -> ComposedPage:
    if page.kind == "listing":
        # The theme's skip link leads to the first heading.
        html = f'<h1 id="top">{escape(bare.title)}</h1>\n{listing_html(page, navigation, book.articles)}'
        return _keyed(replace(bare, html=html, headings=[Heading(1, "top", bare.title)]))
    article, hrefs = book.articles[page.guide], hrefs_of(page, book.links[page], book.media)
    marked = marks.content(page, bare.title, hrefs) if marks else None
    html = (marked or content_of(article, bare.title, hrefs)) + CHAPTER_LIST * page.guide.lists_chapter
    if navigation.override(page, "title"):
        html = retitled(html, bare.title)
    if description := navigation.override(page, "description"):
        bare = replace(bare, meta=bare.meta | {"description": escape(description)})
    listing = listing_html(page, navigation, book.articles) if CHAPTER_LIST in html else ""
    with_anchors = with_former_anchors(html, page, book, words)
    notices = section_notices(book, page, words)
    if page.original and book.translations.is_untranslated(page):
        bare = replace(bare, language=page.original.language)
    return replace(
        bare,
        html=with_notices(with_anchors, notices).replace(CHAPTER_LIST, listing, 1),
        headings=outline_of(article),
        anchors=article.anchors,
        sections=article.sections,
        # The article's key stands for its text, which would take long to digest.
        key=digest(
            repr(replace(bare, markdown="")),
            with_anchors if marked or with_anchors is not html else book.articles.key(page.guide),
            "\n".join(hrefs),
            listing,
            repr(notices),
        ),
    )


def _report_page(html: str) -> ComposedPage:
    title = "What changed"
    return _keyed(
        ComposedPage(
            id=f"{REPORT_ADDRESS}index",
            kind="report",
            address=REPORT_ADDRESS,
            title=title,
            language="en",
            html=f"<h1>{title}</h1>\n{html}",
            meta={"hide": ["navigation", "toc"], "search": {"exclude": True}},
        )
    )


def _keyed(page: ComposedPage) -> ComposedPage:
    return replace(page, key=digest(repr(page)))


def _nav_entry(item: NavItem) -> NavEntry:
    file = None if item.page or item.url else item.id or None
    return NavEntry(
        item.label,
        item.page.id if item.page else None,
        item.url,
        file,
        list(map(_nav_entry, item.children or ())),
    )


def _written_title(guide: Guide) -> str:
    heading = _TITLE_LINE.match(guide.body)
    return guide.title or (heading[1].strip() if heading else guide.default_title)

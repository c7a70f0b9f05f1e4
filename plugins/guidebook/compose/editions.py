"""One edition's pages, navigation and menus."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.addresses import addresses_of
from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, Edition, Page
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.catalog.selection import writing_edition
from guidebook.compose.finding_overlays import FindingOverlays
from guidebook.compose.frame import current_link, frame_of
from guidebook.compose.menus import EditionMenus
from guidebook.compose.model import (
    REPORT_ADDRESS,
    ComposedEdition,
    ComposedPage,
    Menus,
    NavEntry,
    Report,
    SearchScope,
)
from guidebook.compose.pages import PageComposer, bare_page
from guidebook.compose.urls import encoded
from guidebook.config.project import Project
from guidebook.render.articles import written_title
from guidebook.support.languages import Words, say, words_for
from guidebook.support.values import sequence


def composer(
    book: Book, report: Report | None = None, *, with_overlays: bool = False
) -> Callable[[Edition], ComposedEdition]:
    """Return a function that composes any edition of the book. Pass `report` for a preview."""
    return partial(_compose, book, report, FindingOverlays(book) if with_overlays else None)


def compose_alone(book: Book, edition: Edition, page: Page) -> ComposedEdition:
    """Compose an edition with HTML for `page` only. The other pages just appear in the navigation."""
    composed = _compose(book, None, FindingOverlays(book), edition, only=page.id)
    return replace(composed, not_found_folders=[])


def unrendered(catalog: Catalog, project: Project, edition: Edition) -> ComposedEdition:
    """Return an edition whose pages contain Markdown but no HTML, for plugins that edit the Markdown."""
    navigation = Navigation(catalog.editions[edition], project, written_title)
    return _without_content(catalog, project, edition, navigation)


def _compose(
    book: Book,
    report: Report | None,
    overlays: FindingOverlays | None,
    edition: Edition,
    only: str | None = None,
) -> ComposedEdition:
    catalog, project = book.catalog, book.project
    contents = catalog.editions[edition]
    navigation = book.navigations[edition]
    composed = _without_content(catalog, project, edition, navigation)
    menus, frame = EditionMenus(book, edition), frame_of(book, edition)
    page_composer = PageComposer(book, contents, navigation, overlays, menus.words)
    leads_language = edition == writing_edition(catalog, book.editions, edition.language)
    leads_site = edition == writing_edition(catalog, book.editions)

    pages = {name: _removed_page(page) for name, page in contents.removed.items()}
    for name, listed in contents.pages.items():
        page = catalog.editions[listed.edition].pages[name]
        # An unversioned page, such as a blog post, is in every version's navigation and search. Its file is
        # written only once per language, by the edition for which `leads_language` is true.
        is_wanted = only in (None, name)
        is_written = is_wanted and (page.versioned or leads_language) and name not in contents.removed
        written = book.written[page]
        framed = replace(
            composed.pages[name],
            menus=menus.of(page) if is_written or name == composed.home else Menus(),
            canonical=book.counterparts.canonical(page).address,
            is_written=is_written,
            written=written if written.affects_other_pages and not is_written else None,
            late_label=written.late_label,
            lost_tags=written.redacted(map(str, sequence(composed.pages[name].meta.get("tags")))),
            report_anchor=report.anchors.get(f"/{page.address}", "") if report else "",
            top_link=current_link(frame.top_links, page, contents.front) if is_written else None,
        )
        pages[name] = page_composer.filled(framed, page) if is_wanted else framed
    if report and leads_site:
        page_of_report = _report_page(report.html)
        pages[page_of_report.id] = page_of_report

    language_root = addresses_of(project, catalog).language_root(edition.language)
    not_found_folders = {language_root} if leads_language else set()
    if leads_site:
        not_found_folders.add("")
    home = pages[composed.home].menus
    return replace(
        composed,
        pages=pages,
        frame=frame,
        search_scopes=_search_scopes(book, edition, menus.words),
        search_versions=_search_versions(book, edition, menus) if leads_language else {},
        menus=Menus(home.versions, home.languages, scope=home.scope),
        not_found_folders=sorted(not_found_folders, reverse=True),
        is_leading=leads_site,
        is_preview=report is not None,
        has_overlays=overlays is not None,
        errors=sum(each.severity == "error" for each in book.open_findings) if report else 0,
    )


def _search_scopes(book: Book, edition: Edition, words: Words) -> list[SearchScope]:
    catalog, source = book.catalog, edition.version.rpartition(OF_SOURCE)[0]
    default = Edition(catalog.default.version, edition.language)
    original = Edition(edition.version, catalog.default.language)

    def index(of: Edition, without: str = "") -> list[tuple[str, str]]:
        return [(encoded(catalog.editions[of].root), without)] if of in book.navigations else []

    scopes = [SearchScope(index(edition) + (index(default, source) if source else []))]
    if edition != default:
        notice = say(words, "search_in_version", version=catalog.series[source].default)
        scopes.append(SearchScope(index(default), notice))
    if edition != original:
        name = words_for(original.language, book.project.options.words)["language_name"]
        scopes.append(SearchScope(index(original), say(words, "search_in_language", language=name)))
    return scopes


def _search_versions(book: Book, edition: Edition, menus: EditionMenus) -> dict[str, list[str]]:
    catalog = book.catalog
    if all(page.versioned for page in catalog.editions[edition].pages.values()):
        return {}

    def folders(other: Edition) -> list[str]:
        both = dict.fromkeys([other, Edition(other.version, catalog.default.language)])
        return [encoded(catalog.editions[each].root) for each in both if each in book.navigations]

    return {label: folders(other) for other, label in menus.versions_in("").items() if other != edition}


def _without_content(
    catalog: Catalog, project: Project, edition: Edition, navigation: Navigation
) -> ComposedEdition:
    contents = catalog.editions[edition]
    return ComposedEdition(
        version=edition.version,
        language=edition.language,
        root=contents.root,
        words=words_for(edition.language, project.options.words),
        pages={name: bare_page(page, navigation.title(page)) for name, page in contents.pages.items()},
        home=contents.home.id,
        front=contents.front.address,
        is_portal=len(catalog.series) > 1,
        navigation=list(map(_nav_entry, navigation.items)),
        keeps_theme=project.options.plain_docs_dir and not project.options.sources,
        has_other_versions=len(catalog.sources) > 1,
        withheld_files=sorted(project.own.files - catalog.own_files),
    )


def _removed_page(page: Page) -> ComposedPage:
    title = written_title(page.guide) if page.kind == "guide" else page.id
    bare = bare_page(page, title)
    # Drop the tags, or the theme's tags plugin would still list the removed page.
    meta = {key: value for key, value in bare.meta.items() if key != "tags"}
    return replace(bare, meta=meta, is_removed=True, is_hidden=True, is_written=False)


def _report_page(html: str) -> ComposedPage:
    title = "What changed"
    return ComposedPage(
        id=f"{REPORT_ADDRESS}index",
        kind="report",
        address=REPORT_ADDRESS,
        title=title,
        language="en",
        html=f"<h1>{title}</h1>\n{html}",
        meta={"hide": ["navigation", "toc"], "search": {"exclude": True}},
    )


def _nav_entry(item: NavItem) -> NavEntry:
    file = None if item.page or item.url else item.id or None
    page = item.page.id if item.page else None
    return NavEntry(item.label, page, item.url, file, list(map(_nav_entry, item.children or ())))

"""Find what other plugins changed in an edition's pages, and index the result for search."""

from collections.abc import Mapping
from html import unescape
from urllib.parse import unquote

from mkdocs.structure.pages import Page
from msgspec.structs import replace

from guidebook.catalog.model import file_of
from guidebook.catalog.written import UNCHANGED, WrittenPage, text_key
from guidebook.compose.model import ComposedEdition, ComposedPage
from guidebook.compose.search import SearchPage, search_page, trails_of
from guidebook.publish.written_pages import changed_article, changed_texts
from guidebook.site.edition_plugin import EditionPlugin
from guidebook.site.pages import GivenPage
from guidebook.support.values import mapping, sequence


def written_pages(
    edition: ComposedEdition, plugin: EditionPlugin, files: Mapping[str, bytes], site_name: str
) -> dict[str, WrittenPage]:
    """Map each page's address to what plugins changed in it, found by reading the page's built file."""
    labels, trails = plugin.given_navigation.new_labels(), dict(trails_of(edition.navigation))
    dropped_pages, dropped_urls = plugin.given_navigation.dropped(plugin.navigation)
    found = {}
    for name, composed in edition.pages.items():
        page, path = plugin.pages.get(name), file_of(composed.address)
        # Skip pages that this build does not write. Also skip a page that a plugin moved, or it would look
        # removed.
        if not composed.is_written or not plugin.is_wanted(name) or (page and page.file.dest_uri != path):
            continue
        if not (final := files.get(path, b"").decode(errors="replace")).strip():
            found[composed.address] = WrittenPage(is_removed=True)
            continue
        written = changed_article(composed, page.final_html if page else "", final)
        texts = labels | written.texts | (page.changed_texts() if page else {})
        quoted = [
            composed.title,
            *trails.get(name, ()),
            *_described(page.meta if page else composed.meta),
            *texts.values(),
        ]
        late = changed_texts(plugin.drawn.get(path, final), final, site_name, quoted)
        # Chain the changes, since plugins can change a text both before and after the theme renders it.
        texts = late | {key: late.get(text_key(text), text) for key, text in texts.items()}
        if name == edition.home:
            texts |= dict.fromkeys(map(text_key, dropped_urls), "")
        found[composed.address] = replace(
            written,
            texts=texts,
            description=_new_description(composed, page, WrittenPage(texts=late)),
            late_label=page.late_label if page else None,
            left_navigation=name in dropped_pages,
            left_search=bool(page and _leaves_search(page.meta) and not _leaves_search(page.given_meta)),
        )
    return found


def search_pages(
    edition: ComposedEdition,
    plugin: EditionPlugin,
    files: Mapping[str, bytes],
    written: Mapping[str, WrittenPage],
) -> list[SearchPage]:
    """Return the search data of the edition's pages. `written` has the changed pages, by address."""
    trails = dict(trails_of(edition.navigation))
    found = [
        _own_page(page, trails.get(name, []), written.get(page.composed.address, page.composed.written))
        for name, page in plugin.pages.items()
        if not page.composed.is_removed
    ]
    found += (_other_page(page, edition, plugin, files) for page in plugin.other_pages)
    return list(filter(None, found))


def _own_page(page: GivenPage, trail: list[str], written: WrittenPage | None) -> SearchPage | None:
    # The content is None if a plugin stopped MkDocs from rendering the page.
    if page.content is None:
        return None
    return search_page(page.composed, trail, page.final_html, page.meta, written or UNCHANGED)


def _other_page(
    page: Page, edition: ComposedEdition, plugin: EditionPlugin, files: Mapping[str, bytes]
) -> SearchPage | None:
    """Return the search data of a page that another plugin added."""
    if not (final := files.get(page.file.dest_uri, b"").decode(errors="replace")):
        return None
    composed = ComposedPage(
        id="",
        kind="guide",
        address=unquote(page.url).removeprefix("./"),
        title=unescape(str(page.title)),
        language=edition.language,
        html=page.content or "",
    )
    written = changed_article(composed, composed.html, final)
    texts = changed_texts(
        plugin.drawn.get(page.file.dest_uri, final), final, "", [composed.title, *_described(page.meta)]
    )
    return search_page(composed, [], composed.html, page.meta, replace(written, texts=written.texts | texts))


def _new_description(composed: ComposedPage, page: GivenPage | None, late: WrittenPage) -> str | None:
    """Return the page's new description if plugins changed it, or else None.

    `late` contains the changes that they made after the theme rendered the page.
    """
    own = composed.meta.get("description")
    given, left = (page.given_meta.get("description"), page.meta.get("description")) if page else (own, None)
    # If the author wrote no description, the page's summary is used, and that is recomputed from the changed
    # article anyway. So report a change only if a plugin added a description where there was none.
    if not own and (given or not left):
        return None
    drawn = unescape(str(left or ""))
    shown = late.text(drawn)
    return shown if left != given or shown != drawn else None


def _described(meta: Mapping[str, object]) -> list[str]:
    return [str(each) for each in (meta.get("description"), *sequence(meta.get("tags"))) if each]


def _leaves_search(meta: Mapping[str, object]) -> bool:
    return bool(mapping(meta.get("search")).get("exclude"))

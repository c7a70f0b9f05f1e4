"""Convert Guidebook's navigation to MkDocs' `Navigation`, `Section` and `Link` objects."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape, unescape
from itertools import pairwise
from urllib.parse import quote, unquote

from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page

from guidebook.catalog.written import text_key
from guidebook.compose.model import NavEntry
from guidebook.site.pages import GivenPage


class GivenNavigation:
    """A snapshot of the navigation before plugins run, for finding what they changed."""

    def __init__(self, items: Iterable[StructureItem] = ()) -> None:
        self._titles = [(each, each.title or "") for each in _all_items(items)]

    def new_labels(self) -> dict[str, str]:
        """Return the chapter and link labels that plugins changed, keyed by the old label's `text_key`."""
        changed = (
            each for each in self._titles if not isinstance(each[0], Page) and each[0].title != each[1]
        )
        return {text_key(old): unescape(item.title or "") for item, old in changed}

    def dropped(self, final: Iterable[StructureItem]) -> tuple[set[str], set[str]]:
        """Return the ids of the pages and the URLs of the links that the final navigation lacks."""
        kept = {getattr(each, "url", None) for each in _all_items(final)}
        gone = [each for each, _ in self._titles if isinstance(each, Page | Link) and each.url not in kept]
        return (
            {each.composed.id for each in gone if isinstance(each, GivenPage)},
            {unquote(each.url) for each in gone if isinstance(each, Link)},
        )


def _all_items(items: Iterable[StructureItem]) -> Iterator[StructureItem]:
    for item in items:
        yield item
        yield from _all_items(getattr(item, "children", None) or ())


def navigation_of(
    entries: list[NavEntry], pages: Mapping[str, GivenPage], files: Files, others: list[Page]
) -> Navigation:
    """Convert a composed navigation to MkDocs' objects. `others` are other plugins' pages, which go last."""
    in_order: dict[int, Page] = {}

    def convert(entry: NavEntry) -> Iterator[StructureItem]:
        label = escape(entry.label)
        if entry.url:
            # Drop the leading slash, so that MkDocs resolves the address from the site's root and not the
            # domain's.
            url = entry.url if entry.url.startswith("//") else entry.url.removeprefix("/")
            yield Link(label, escape(quote(url, safe="/:?#&=%+@,;~")))
            return
        page: Page | None = pages.get(entry.page or "")
        if entry.file:
            page = getattr(files.get_file_from_path(entry.file), "page", None)
        if page and id(page) in in_order:
            yield Link(label or page.title or "", page.url)
            return
        if page:
            in_order[id(page)] = page
            page.title = label or page.title
            if isinstance(page, GivenPage):
                page.given_label = label or page.given_label
        children = [child for each in entry.children for child in convert(each)]
        if not children:
            yield from [page] if page else []
            return
        section = Section(label, [page, *children] if page else children)
        first = section.children[0]
        if isinstance(first, GivenPage):
            first.leads_chapter = first is page or (first.composed.is_index and not entry.page)
        for child in section.children:
            child.parent = section
        yield section

    top = [converted for entry in entries for converted in convert(entry)]
    ordered = [*in_order.values(), *others]
    for earlier, later in pairwise(ordered):
        earlier.next_page, later.previous_page = later, earlier
    return Navigation([*top, *others], ordered)

"""The catalog's navigation as MkDocs' objects."""

from collections.abc import Iterator, Mapping
from html import escape
from itertools import pairwise
from urllib.parse import quote

from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page

from guidebook.catalog.navigation import NavItem
from guidebook.site.pages import SheetPage


def navigation_of(
    items: list[NavItem], pages: Mapping[str, SheetPage], files: Files, others: list[Page]
) -> Navigation:
    """`others` are other plugins' pages, which go last."""
    in_order: dict[int, Page] = {}

    def convert(item: NavItem) -> Iterator[StructureItem]:
        label = escape(item.label)
        if item.url:
            # An address in the site starts from the site's root, wherever the site is served.
            url = item.url if item.url.startswith("//") else item.url.removeprefix("/")
            yield Link(label, escape(quote(url, safe="/:?#&=%+@,;~")))
            return
        page = (
            pages.get(item.page.id) if item.page else getattr(files.get_file_from_path(item.id), "page", None)
        )
        if page and id(page) in in_order:
            yield Link(label or page.title or "", page.url)
            return
        if page:
            in_order[id(page)] = page
            page.title = label or page.title
        children = [child for each in item.children or () for child in convert(each)]
        if not children:
            yield from [page] if page else []
            return
        section = Section(label, [page, *children] if page else children)
        first = section.children[0]
        if isinstance(first, SheetPage):
            first.leads_chapter = first is page or bool(
                first.text and first.text.guide.is_index and not item.page
            )
        for child in section.children:
            child.parent = section
        yield section

    top = [converted for item in items for converted in convert(item)]
    ordered = [*in_order.values(), *others]
    for earlier, later in pairwise(ordered):
        earlier.next_page, later.previous_page = later, earlier
    return Navigation([*top, *others], ordered)

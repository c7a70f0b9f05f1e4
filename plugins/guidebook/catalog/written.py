"""Other plugins' changes to the pages. Code that lists or quotes a page has to consult these."""

from collections.abc import Iterable
from html import unescape

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.model import Page
from guidebook.catalog.navigation import NavItem, all_items
from guidebook.reading.markdown.model import Article


class WrittenPage(Struct, frozen=True, kw_only=True):
    """What other plugins changed in one page, found by comparing its built file with Guidebook's version."""

    is_removed: bool = False
    # The article as it appears in the built file, links included. None if no plugin changed it.
    article: Article | None = None
    # Whether words were taken out of the article, and not only added.
    has_lost_text: bool = False
    # Maps the `text_key` of each changed title, label or tag to its new text, or to "" if it was removed.
    texts: dict[str, str] = {}
    description: str | None = None
    # The page's new navigation label, if a plugin changed it after the theme had already rendered other pages
    # with the old label.
    late_label: str | None = None
    # Whether a plugin took the page out of the navigation, and whether one took it out of search.
    left_navigation: bool = False
    left_search: bool = False

    @property
    def affects_other_pages(self) -> bool:
        has_new_texts = bool(self.texts) or self.description is not None
        return has_new_texts or self.has_lost_text or self.left_navigation or self.left_search

    def text(self, text: str) -> str:
        """Return a title, label or tag with the plugins' changes applied."""
        return self.texts.get(text_key(text), text) if self.texts else text

    def redacted(self, texts: Iterable[str]) -> list[str]:
        """Return those of the titles, labels or tags in `texts` that plugins changed or removed."""
        return [each for each in texts if self.text(each) != each]


UNCHANGED = WrittenPage()


class WrittenPages(Struct, frozen=True):
    """The pages that other plugins changed. It is empty before rendering, and if there are no plugins."""

    by_address: dict[str, WrittenPage] = {}

    def __getitem__(self, page: Page) -> WrittenPage:
        return self.by_address.get(page.address, UNCHANGED)

    def items(self, items: list[NavItem], home: Page) -> list[NavItem]:
        """Return navigation items with the plugins' changes applied.

        Changes are recorded per page. For an item without a page, such as an external link, use the changes
        recorded for the home page.
        """
        if not self.by_address:
            return items
        shown = []
        for item in items:
            written = self[next((each.page for each in all_items([item]) if each.page), home)]
            children = item.children and self.items(item.children, home)
            page = None if written.left_navigation else item.page
            url = item.url and written.text(item.url)
            if page or url or children or not (item.page or item.url or item.children):
                shown.append(
                    replace(item, label=written.text(item.label), page=page, url=url, children=children)
                )
        return shown


def text_key(text: str) -> str:
    """Return a key that is the same for a text however it is escaped and spaced."""
    return " ".join(unescape(unescape(text)).split())

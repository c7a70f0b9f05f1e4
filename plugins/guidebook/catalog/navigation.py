"""One edition's navigation: its chapters and pages, titled and in order."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from natsort import natsort_keygen, ns

from guidebook.catalog.loading.version_series import OF_SOURCE
from guidebook.catalog.model import Catalog, Chapter, Contents, Edition, Page
from guidebook.config.project import Project
from guidebook.reading.model import STANDALONE, Guide, Place, localized
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix
from guidebook.support.languages import by_language, match_language
from guidebook.support.text import humanize

# Sorts "Step 9" before "Step 10". Cached, since every edition sorts nearly the same titles.
_natural = lru_cache(maxsize=4096)(natsort_keygen(alg=ns.IGNORECASE))


class NavItem(Struct, frozen=True):
    """A navigation entry.

    An entry with only an `id` stands for a file in `nav:` that matches no page. Another plugin may still add
    that file.
    """

    id: str
    label: str
    # For a chapter, its index page.
    page: Page | None = None
    url: str | None = None
    children: "list[NavItem] | None" = None


class Navigation:
    def __init__(self, contents: Contents, project: Project, title_of: Callable[[Guide], str]) -> None:
        self._contents = contents
        self._project = project
        self._title_of = title_of
        self._language = contents.edition.language
        self._configured = {join(name): options for name, options in project.options.chapters.items()}
        self._overrides = {without_suffix(join(name)): each for name, each in project.options.pages.items()}
        self.led_by = {chapter.index: chapter for chapter in contents.chapters.values()}
        self._members: dict[str, list[Chapter | Page]] = defaultdict(list)
        members: list[Chapter | Page] = [*contents.chapters.values(), *contents.pages.values()]
        for member in members:
            if member.place and member.id:
                self._members[member.place.chapter].append(member)
        self.by_chapter: dict[str, list[NavItem]] = {}
        self.items = self._chapter_items("")
        if project.own.nav is not None:
            self.items = self.by_chapter[""] = list(self._explicit(project.own.nav))
        elif (
            contents.home.kind == "guide"
            and not contents.home.place
            and not contents.home.guide.is_unlisted
            and self.led_by[contents.home.id].id == ""
        ):
            self.items = [self._page_item(contents.home), *self.items]

    def join_site(self, site: "Navigation", chapter: str) -> None:
        """Give an edition that holds only one source the navigation of the whole site.

        `chapter` is that source's chapter, which keeps this edition's pages. The other entries of `site`
        become links into the site's default version.
        """
        own = next((each for each in all_items(self._chapter_items("")) if each.id == chapter), None)

        def joined(items: list[NavItem]) -> Iterator[NavItem]:
            for item in items:
                if item.id == chapter and own:
                    yield own
                elif any(each.id == chapter for each in all_items(item.children or ())):
                    yield NavItem(item.id, item.label, children=list(joined(item.children or [])))
                elif first := next((each for each in all_items([item]) if each.page or each.url), None):
                    yield NavItem("", item.label, url=f"/{first.page.address}" if first.page else first.url)

        self.items = list(joined(site.items))
        if own and own not in all_items(self.items):
            self.items.append(own)

    def chapters(self) -> Iterator[NavItem]:
        return (each for each in all_items(self.items) if each.id and each.id in self._contents.chapters)

    def chapter_label(self, name: str) -> str:
        chapter = self._contents.chapters.get(name)
        return self._chapter_label(chapter) if chapter else humanize(posixpath.basename(name))

    def title(self, page: Page) -> str:
        if page.kind == "guide":
            return (
                self.override(page, "title") or self._configured_title(page.id) or self._title_of(page.guide)
            )
        if posts := self._contents.blogs.lists.get(page.id):
            return self.override(page, "title") or posts.title
        chapter = self.led_by[page.id]
        return self.override(page, "title") or self._localized(chapter.titles) or self._chapter_label(chapter)

    def description(self, page: Page) -> str:
        """Return the page's description from the `pages` option or its front matter."""
        if page.kind == "guide":
            written = page.guide.meta.get("description")
        elif posts := self._contents.blogs.lists.get(page.id):
            written = posts.description
        else:
            written = localized(self.led_by[page.id].descriptions, page.edition.language)
        return self.override(page, "description") or (written if isinstance(written, str) else "")

    def override(self, page: Page, key: str) -> str | None:
        """Return a page's title, label or description from the `pages` option, or None."""
        first = self._project.languages[0]
        if not (texts := by_language(getattr(self._overrides.get(page.id), key, None), first)):
            return None
        shown = page.guide.language if page.kind == "guide" else first
        language = match_language(self._language, texts) or match_language(shown, texts)
        return texts[language] if language else None

    def _weight(self, member_id: str, page_id: str) -> float | None:
        options = (self._overrides.get(page_id), self._configured.get(member_id))
        return next((each.weight for each in options if each and each.weight is not None), None)

    def _chapter_items(self, chapter: str) -> list[NavItem]:
        keyed = [(self._key(member), self._item(member)) for member in self._members[chapter]]
        for link in self._contents.links:
            page = self._contents.pages.get(link.page or "")
            if link.place.chapter == chapter and (page or link.url):
                label = self._localized(link.place.labels) or (self.title(page) if page else link.url)
                url = f"/{page.address}" if page else link.url
                keyed.append((self._place_key(link.place, "", label), NavItem("", label, url=url)))
        ordered = [item for _, item in sorted(keyed, key=lambda pair: pair[0])]
        self.by_chapter[chapter] = self._anchored(ordered, chapter)
        return self.by_chapter[chapter]

    def _item(self, member: Chapter | Page) -> NavItem:
        if isinstance(member, Page):
            return self._page_item(member)
        index = self._contents.pages.get(member.index or "")
        children = self._chapter_items(member.id) or None
        return NavItem(member.id, self._chapter_label(member), index, children=children)

    def _page_item(self, page: Page) -> NavItem:
        own = (
            self.override(page, "label")
            or self.override(page, "title")
            or self._configured_title(page.id)
            or (page.guide.nav.label if page.kind == "guide" else None)
        )
        return NavItem(
            page.id, own or self._localized(page.place.labels if page.place else {}) or self.title(page), page
        )

    def _chapter_label(self, chapter: Chapter) -> str:
        if not (index := self._contents.pages.get(chapter.index or "")):
            return self._localized(chapter.place.labels) or humanize(posixpath.basename(chapter.id))
        if (
            label := self.override(index, "label")
            or self._configured_title(index.id)
            or self._localized(chapter.place.labels)
        ):
            return label
        if index.kind == "guide":
            return self.override(index, "title") or index.guide.nav.label or self._title_of(index.guide)
        return humanize(posixpath.basename(chapter.id)) if chapter.id else self._project.name

    def _configured_title(self, page_id: str) -> str | None:
        """Return the title that the `chapters` option gives a page, or None.

        A key of that option refers to a page only if no chapter has the same id.
        """
        options = None if page_id in self._contents.chapters else self._configured.get(page_id)
        title = options.title if options else None
        return self._localized(title) if isinstance(title, dict) else title

    def _localized(self, texts: dict[str, str]) -> str | None:
        return localized(texts, match_language(self._language, texts) or "") if texts else None

    def _key(self, member: Chapter | Page) -> tuple[Any, ...]:
        page = member if isinstance(member, Page) else self._contents.pages.get(member.index or "")
        place = member.place or Place("")
        if (weight := self._weight(member.id, page.id if page else member.id)) is not None:
            place = replace(place, weight=weight)
        elif place.weight is None and page and page.kind == "guide":
            place = replace(place, weight=page.guide.nav.weight)
        # Sort by the original's title, so that every language has the same order.
        guide = page.original or page.guide if page and page.kind == "guide" else None
        title = place.labels.get("") or (self._title_of(guide) if guide else posixpath.basename(member.id))
        return self._place_key(place, member.id, (guide and not place.labels and guide.nav.order) or title)

    def _place_key(self, place: Place, name: str, title: str) -> tuple[Any, ...]:
        rank = self._contents.ranks.get(name)
        is_configured = self._weight(name, name) is not None
        order = _natural(place.order or title)
        return (rank is None, rank, place.weight is None, place.weight, not is_configured, order, name)

    def _anchored(self, items: list[NavItem], parent: str) -> list[NavItem]:
        """Move each chapter with an `after` or `before` option next to the sibling named in that option."""
        names = {item.id for item in items}
        beside: dict[tuple[str, bool], list[NavItem]] = defaultdict(list)
        for item in items:
            if (options := self._configured.get(item.id)) and (written := options.after or options.before):
                ids = {join(written), join(parent, written)}
                ids.update(*(self._project.later_ids.get(each, ()) for each in ids))
                for anchor in sorted(ids & names)[:1]:
                    beside[anchor, bool(options.after)].append(item)
        moved = {item.id for group in beside.values() for item in group}
        placed: dict[int, NavItem] = {}

        def place(item: NavItem) -> None:
            for earlier in beside.pop((item.id, False), []):
                place(earlier)
            placed.setdefault(id(item), item)
            for later in beside.pop((item.id, True), []):
                place(later)

        # Place the unmoved items first. Each brings along the chapters that are to go next to it. Then go
        # over all items again, to catch chapters whose `after` or `before` options form a cycle.
        for item in [*(item for item in items if item.id not in moved), *items]:
            place(item)
        return list(placed.values())

    def _explicit(self, entries: list[Any]) -> Iterator[NavItem]:
        for entry in entries:
            for title, target in entry.items() if isinstance(entry, dict) else [(None, entry)]:
                if isinstance(target, list | dict):
                    inner = target if isinstance(target, list) else [target]
                    item = NavItem("", "", children=list(self._explicit(inner)))
                    if self._contents.removed and target and not item.children:
                        continue
                elif self._is_removed(str(target)):
                    continue
                else:
                    item = self._named(str(target))
                yield replace(item, label=str(title)) if title else item

    def _is_removed(self, target: str) -> bool:
        name = without_suffix(join(target))
        is_chapter = name in self._contents.chapters and name == join(target)
        return not is_chapter and not self._contents.removed.keys().isdisjoint([name, join(STANDALONE, name)])

    def _named(self, target: str) -> NavItem:
        name = without_suffix(join(target))
        if name and name in self._contents.chapters and name == join(target):
            return self._item(self._contents.chapters[name])
        if page := self._contents.pages.get(name) or self._contents.pages.get(join(STANDALONE, name)):
            return self._page_item(page)
        return NavItem("", target, url=target) if is_url(target) else NavItem(target, "")


def navigations_of(
    catalog: Catalog, editions: list[Edition], project: Project, title_of: Callable[[Guide], str]
) -> dict[Edition, Navigation]:
    @cache
    def of(edition: Edition) -> Navigation:
        navigation = Navigation(catalog.editions[edition], project, title_of)
        if source := edition.version.rpartition(OF_SOURCE)[0]:
            site = of(Edition(catalog.default.version, edition.language))
            navigation.join_site(site, join(project.options.sources[source].into))
        return navigation

    return {edition: of(edition) for edition in editions}


def all_items(items: Iterable[NavItem]) -> Iterator[NavItem]:
    for item in items:
        yield item
        yield from all_items(item.children or ())


def is_url(target: str) -> bool:
    return target.startswith(("/", "mailto:")) or "://" in target

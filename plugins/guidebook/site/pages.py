"""Wrap a `ComposedPage` in a subclass of MkDocs' `Page`."""

from copy import deepcopy
from html import escape, unescape
from typing import Any

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from guidebook.catalog.written import text_key
from guidebook.compose.model import ComposedPage
from guidebook.compose.urls import encoded
from guidebook.publish.written_pages import changed_headings
from guidebook.reading.markdown.model import Heading
from guidebook.site.internals import PageContext, handlers_of
from guidebook.site.material.internals import NEEDS_NO_TITLE
from guidebook.site.projects import extensions_of
from guidebook.support.values import sequence


class GivenPage(Page):
    """A MkDocs page whose HTML comes from Guidebook, not from MkDocs. Other plugins see an ordinary page."""

    def __init__(
        self, file: File, config: MkDocsConfig, composed: ComposedPage, is_home: bool, has_plugins: bool
    ) -> None:
        super().__init__(escape(composed.title), file, config)
        self.composed = composed
        self.leads_chapter = False
        # The page's navigation label and front matter, as they were before any plugin could change them.
        self.given_label = escape(composed.title)
        self.given_meta: dict[str, Any] = {}
        # The page's navigation label at the moment when the theme starts to render pages.
        self._settled_label = self.given_label
        # The HTML from which the title and the table of contents were last derived.
        self._followed_html = composed.html
        self._is_home = is_home
        self._has_plugins = has_plugins
        if config.site_url and composed.canonical not in (None, composed.address):
            self.canonical_url = config.site_url + encoded(composed.canonical or "")
        if not composed.own_path:
            self.edit_url = composed.edit_url

    @property
    def is_index(self) -> bool:
        return self.leads_chapter or (self.is_top_level and self.composed.is_index)

    @property
    def is_homepage(self) -> bool:
        return self._is_home

    @property
    def final_html(self) -> str:
        """Return the page's HTML after other plugins have changed it."""
        return (self.content or "").removeprefix(NEEDS_NO_TITLE)

    def follow_title(self) -> None:
        """If a plugin changed the front matter's title, make that the navigation label, as MkDocs does."""
        title = self.meta.get("title")
        if title and self.title == self.given_label == escape(self.composed.title) != title:
            self._relabel(str(title))

    def follow_headings(self) -> None:
        """If a plugin removed words from headings, update the title and the table of contents to match."""
        if self.content is None or self.final_html == self._followed_html:
            return
        self._followed_html = self.final_html
        title, headings = changed_headings(self.composed, self.final_html)
        self.toc = TableOfContents(_with_titles(list(self.toc), headings))
        if title is None:
            return
        given = escape(self.composed.title)
        if self.meta.get("title") == given:
            self.meta["title"] = escape(title)
        if self.title == given:
            self._relabel(escape(title))

    @property
    def late_label(self) -> str | None:
        """Return the page's navigation label if a plugin changed it after rendering began, or else None."""
        return None if self.title == self._settled_label else str(self.title or "")

    def show_late_label(self) -> None:
        """Apply the navigation label that a plugin gave this page in the previous rendering round.

        In that round, some pages had already been rendered with the old label. Now all pages get the new one.
        """
        self._settled_label = self.title
        if self.composed.late_label is not None:
            self._relabel(self.composed.late_label)

    def take_back_late_label(self) -> None:
        """Undo `show_late_label` just before this page itself is rendered.

        The plugin that changed the label is about to run again, and would otherwise apply its change twice.
        """
        if self.composed.late_label is not None:
            self.title = self._settled_label

    def _relabel(self, label: str) -> None:
        if self.parent and self.leads_chapter and self.parent.title == self.title:
            self.parent.title = label
        self.title = label

    def changed_texts(self) -> dict[str, str]:
        """Return the new label, title and tags that plugins set, keyed by the `text_key` of the old text."""
        given, meta = self.given_meta, self.meta
        tags = [str(each) for each in sequence(meta.get("tags"))]
        pairs = [
            *((tag, "") for tag in sequence(given.get("tags")) if str(tag) not in tags),
            *((tag, "") for tag in self.composed.lost_tags),
            (self.given_label, self.title),
            (given.get("title"), meta.get("title") or self.title),
        ]
        return {text_key(str(old)): unescape(str(new or "")) for old, new in pairs if old and old != new}

    def read_source(self, config: MkDocsConfig) -> None:
        composed = self.composed
        if handlers_of(config, "page_read_source"):
            super().read_source(config)
        else:
            self.markdown = composed.markdown
        # Always set a title. Without one, Material puts the page's title into `<title>` unescaped.
        self.meta = {**composed.meta, "title": escape(composed.title)}
        if (sharing := composed.sharing) and (description := sharing.own_description or sharing.description):
            self.meta["description"] = escape(description)
        if composed.is_hidden:
            self.meta["search"] = {"exclude": True}
        if composed.changed:
            self.meta.setdefault("revision_date", composed.changed)
        is_own_home = self._is_home and (composed.own_path or composed.kind == "listing")
        if is_own_home and "title" not in composed.meta:
            del self.meta["title"]
        self.given_meta = self.meta
        # Copy the front matter, or a plugin that edits a list in place would change it for every edition.
        self.meta = deepcopy(self.meta) if self._has_plugins else self.meta

    def render(self, config: MkDocsConfig, files: Files) -> None:
        composed = self.composed
        if composed.own_path and not all(isinstance(each, str) for each in config.markdown_extensions):
            # Convert the Markdown and discard the result. Plugins such as mkdocstrings need their Markdown
            # extension to run in each edition's build.
            Markdown(extensions=[*extensions_of(config), PageContext(self.file, files, config)]).convert(
                self.markdown or ""
            )
        self.content = composed.html if "<h1" in composed.html else NEEDS_NO_TITLE + composed.html
        depth = int(str(config.mdx_configs.get("toc", {}).get("toc_depth", 6))[-1])
        self.toc = _table_of_contents(composed.headings, depth)
        self.present_anchor_ids = set(composed.anchors)


def _table_of_contents(headings: list[Heading], depth: int) -> TableOfContents:
    top: list[AnchorLink] = []
    parents: list[AnchorLink] = []
    for heading in headings:
        if heading.level <= depth:
            link = AnchorLink(escape(heading.text), escape(heading.id), heading.level)
            while parents and parents[-1].level >= heading.level:
                parents.pop()
            (parents[-1].children if parents else top).append(link)
            parents.append(link)
    return TableOfContents(top)


def _with_titles(links: list[AnchorLink], titles: dict[str, str]) -> list[AnchorLink]:
    """Retitle table of contents entries by id. An entry with the title "" is replaced by its children."""
    kept = []
    for link in links:
        link.children = _with_titles(link.children, titles)
        if title := titles.get(unescape(link.id)):
            link.title = escape(title)
        kept += link.children if title == "" else [link]
    return kept

"""Compose one page of an edition: its HTML, and the metadata that the theme receives."""

from functools import partial
from html import escape
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Contents, GuidePage, Listing, Page
from guidebook.catalog.navigation import Navigation
from guidebook.compose.changes_page import changes_html, picker_html
from guidebook.compose.content import content_of, href_of, outline_of, retitled, url_of, without_dead_links
from guidebook.compose.dates import last_change, spelled
from guidebook.compose.finding_overlays import FindingOverlays
from guidebook.compose.former_anchors import with_former_anchors
from guidebook.compose.front_matter import theme_meta
from guidebook.compose.listings import listing_html, sources_html
from guidebook.compose.model import ComposedPage, Sharing
from guidebook.compose.notices import section_notices, with_notices
from guidebook.compose.posts import BlogPages
from guidebook.compose.summaries import first_paragraph, shortened
from guidebook.compose.urls import encoded, markdown_of, relative
from guidebook.extension import extensions
from guidebook.links.by_address import names_version
from guidebook.links.front_matter import image_of, parts_of_page
from guidebook.reading.landing_page import Parts, icon_named
from guidebook.reading.markdown.model import CHAPTER_LIST, Heading
from guidebook.reading.model import STANDALONE
from guidebook.sources.tree import join
from guidebook.support.languages import Words
from guidebook.support.templating import render_template
from guidebook.support.values import sequence


def bare_page(page: Page, title: str) -> ComposedPage:
    """Compose a page without its HTML, from what is known before rendering."""
    bare = ComposedPage(
        id=page.id,
        kind=page.kind,
        address=page.address,
        title=title,
        language=page.edition.language,
        series=page.series,
    )
    if page.kind == "listing":
        return bare
    guide, tree = page.guide, page.guide.source.tree
    forge = tree.forge if guide.source.has_edit_links and not guide.compares_with else None
    return replace(
        bare,
        kind="post" if guide.post else "standalone" if page.id.startswith(f"{STANDALONE}/") else "guide",
        language=guide.language,
        meta=theme_meta(guide, page.original),
        markdown=guide.body,
        own_path=guide.path if guide.source.is_own else None,
        edit_url=forge.link("edit", tree.locate(guide.path) or guide.path) if forge else None,
        is_index=guide.route.is_index,
        is_hidden=guide.visibility.is_hidden,
    )


class PageComposer:
    def __init__(
        self,
        book: Book,
        contents: Contents,
        navigation: Navigation,
        overlays: FindingOverlays | None,
        words: Words,
    ) -> None:
        self._book = book
        self._contents = contents
        self._navigation = navigation
        self._overlays = overlays
        self._words = words
        self._options = book.project.options
        self._blogs = BlogPages(book, contents, navigation, words)
        self._filters = [each.page_filter(book, contents) for each in extensions() if each.page_filter]
        self._accepted = {each.fault for each in book.findings if each.accepted}
        self._days = {each.text: each.day for each in book.lock.changes}

    def filled(self, bare: ComposedPage, page: Page) -> ComposedPage:
        if self._options.open_graph and bare.is_written:
            bare = replace(bare, sharing=self._sharing(page, bare.title))
        if page.kind == "listing":
            filled = self._listing(bare, page)
        else:
            # If another edition writes the page, this one needs only its text for search, and no links.
            hrefs = self._hrefs(page) if bare.is_written else [""] * len(self._book.links[page].destinations)
            filled = self.guide(bare, page, hrefs)
        if self._lists_sources(page):
            filled = replace(
                filled, html=filled.html + sources_html(page, self._book, self._navigation, self._words)
            )
        return filled

    def _hrefs(self, page: GuidePage) -> list[str]:
        """Return the text that goes between the quotes of each link's `href` or `src`."""
        book, destinations = self._book, self._book.links[page].destinations
        hrefs = [escape(href_of(each, page.address, book.media)) for each in destinations]
        if page.versioned or not book.catalog.versions[1:]:
            return hrefs
        # On an unversioned page, such as a post, a script points links at the version that the reader chose.
        # If a link names the default version explicitly, as `/v1.0/queues` does, add the attribute
        # `data-names-version` so that the script leaves it alone.
        links = zip(book.articles[page.guide].links, destinations, hrefs, strict=True)
        return [
            f'{href}" data-names-version="'
            if names_version(link.url, book.catalog.default.version, each.target)
            else href
            for link, each, href in links
        ]

    def _lists_sources(self, page: Page) -> bool:
        return page.address == self._contents.front.address and len(self._book.catalog.series) > 1

    def _listing(self, bare: ComposedPage, page: Listing) -> ComposedPage:
        # Give the title an id and list it as a heading, because the theme's "Skip to content" link needs one.
        title, headings = f'<h1 id="top">{escape(bare.title)}</h1>\n', [Heading(1, "top", bare.title)]
        if page.id not in self._contents.blogs.lists:
            sources = self._options.sources.values() if self._lists_sources(page) else ()
            listed_apart = {join(each.into) for each in sources if each.versions}
            html = title + listing_html(page, self._navigation, self._book, listed_apart)
            return replace(bare, html=html, headings=headings)
        html = self._blogs.list_html(page, title) if bare.is_written else ""
        meta = {"hide": ["navigation", "toc"], "search": {"exclude": True}}
        return replace(bare, html=html, headings=headings, meta=meta)

    def guide(self, bare: ComposedPage, page: GuidePage, hrefs: list[str]) -> ComposedPage:
        book, navigation = self._book, self._navigation
        article = book.articles[page.guide]
        marked = self._overlays.content(page, bare.title, hrefs) if self._overlays else None
        html = marked or content_of(article, bare.title, hrefs)
        if page.guide.nav.lists_chapter:
            html += CHAPTER_LIST
        if book.links[page].findings:
            html = without_dead_links(html, book.links[page], self._accepted)
        if navigation.override(page, "title") or (page.guide.post and page.guide.title):
            html = retitled(html, bare.title)
        listing = listing_html(page, navigation, book) if CHAPTER_LIST in html else ""
        if page.guide.compares_with:
            html += picker_html(book, page) + changes_html(book, page, partial(relative, page.address))
        else:
            for change in self._filters:
                html = change(html, page)
        html = with_former_anchors(html, page, book, self._words)
        html = with_notices(html, section_notices(book, page, self._words)).replace(CHAPTER_LIST, listing, 1)
        filled = replace(
            bare,
            html=html,
            # A reference page is already an outline of fields, so it gets no table of contents.
            headings=[] if page.guide.reference else outline_of(article),
            anchors=article.anchors,
            sections=article.searched_sections,
            diagrams=article.diagrams,
            **self._facts(bare, page),
        )
        return self._laid_out(filled, page) or filled

    def _facts(self, bare: ComposedPage, page: GuidePage) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        if description := self._navigation.override(page, "description"):
            facts["meta"] = bare.meta | {"description": escape(description)}
        if page.original and self._book.translations.is_untranslated(page):
            facts["language"] = page.original.language
        if self._options.last_changed and (day := last_change(page.guide, self._days)):
            facts["changed"] = spelled(day, page.edition.language, self._book.project.cache)
        if (post := self._contents.blogs.posts.get(page.id)) and post.date:
            facts["published"] = spelled(post.date.date(), page.edition.language, self._book.project.cache)
        if self._options.llms and not page.guide.visibility.is_hidden:
            facts["markdown_file"] = encoded(markdown_of(page.address).rpartition("/")[2])
        return facts

    def _laid_out(self, filled: ComposedPage, page: GuidePage) -> ComposedPage | None:
        """Apply the layout of a post, a landing page or a list of posts. Return None for other pages."""

        def without(*sidebars: str) -> dict[str, Any]:
            return filled.meta | {"hide": [*sequence(filled.meta.get("hide")), *sidebars]}

        if page.guide.post:
            html = self._blogs.post_html(page, filled.html) if filled.is_written else filled.html
            return replace(filled, html=html, meta=without("navigation"), changed="")
        if parts := parts_of_page(page):
            html = self._landing_html(filled, page, parts)
            return replace(filled, html=html, meta=without("navigation", "toc"), sections=[], changed="")
        if page.id in self._contents.blogs.lists:
            html = self._blogs.list_html(page, filled.html)
            return replace(filled, html=html, meta=without("navigation", "toc"), changed="")
        return None

    def _landing_html(self, filled: ComposedPage, page: GuidePage, parts: Parts) -> str:
        """Render a landing page: its hero banner, Markdown body, cards, logos and latest posts."""
        own = filled.html.replace(f"<h1>{escape(filled.title)}</h1>", "", 1) if parts.hero else filled.html
        named = self._book.links[page].named
        return render_template(
            "guidebook/landing.html",
            words=self._words,
            hero=parts.hero,
            content=Markup(own.strip()),
            sections=[
                (
                    each,
                    *(self._blogs.latest(page, each.blog, each.posts) if filled.is_written else ([], None)),
                )
                for each in parts.sections
            ],
            hrefs={url: href_of(each, page.address, self._book.media) for url, each in named.items()},
            icon=lambda name: Markup(icon_named(name) or ""),
        )

    def _sharing(self, page: Page, title: str) -> Sharing:
        book, site_url, usual = self._book, self._book.project.site_url, self._options.open_graph_image
        written, description = book.written[page], book.quoted_description(page, self._navigation)
        image = usual if usual and "://" in usual else site_url + encoded(usual.lstrip("/")) if usual else ""
        if page.kind == "guide":
            own = book.links[page].named.get(image_of(page.guide) or "")
            image = url_of(own, site_url, book.media) if own and not own.is_checked else image
            parts = parts_of_page(page)
            description = (
                description
                or (parts and parts.hero and written.text(parts.hero.text))
                or shortened(first_paragraph(book.quoted_article(page)))
            )
        post = self._contents.blogs.posts.get(page.id)
        return Sharing(
            title=written.text(title),
            description=description,
            image=image if "://" in image else "",
            published=post.date.isoformat() if post and post.date else "",
            own_description=self._navigation.description(page),
        )

"""Write the blogs' feeds. Each entry keeps the id that it had in the upstream site's feed."""

import json
import re
from email.utils import format_datetime
from html import escape
from typing import Any

from msgspec.structs import replace

from guidebook.book import Book
from guidebook.catalog.model import Contents, Edition, Feed, GuidePage, address_key
from guidebook.compose.summaries import first_paragraph
from guidebook.compose.urls import encoded
from guidebook.publish.written_pages import article_with_urls
from guidebook.reading.markdown.hidden_elements import without_hidden
from guidebook.reading.model import localized
from guidebook.stored.lock import MovedPost
from guidebook.support.languages import language_tag
from guidebook.support.templating import render_template

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ONLY_FOR_PAGES = re.compile(r'(?s)<a class="headerlink".*?</a>|<script>.*?</script>|<!--.*?-->')


def feed_files(book: Book, language: str) -> dict[str, bytes]:
    contents = book.catalog.editions[Edition(book.catalog.default.version, language)]
    if not contents.blogs.feeds:
        return {}
    writer = _Writer(book, contents)
    feeds = contents.blogs.feeds.items()
    return {
        address: writer.file(address, feed) for address, feed in feeds if feed.page not in contents.removed
    }


def moved_posts(book: Book) -> list[MovedPost]:
    """Return the posts whose address has changed. Their feed ids still use the first address."""
    catalog, recorded = book.catalog, {each.address: each.first for each in book.lock.moved_posts}
    known = [each for each in book.lock.addresses if not each.moved_to]
    current = {address_key(each.address) for each in known}
    first = {address: each for address, each in recorded.items() if catalog.page_at(address)}
    for record in known:
        redirect = book.redirects.by_key.get(address_key(record.address))
        page = catalog.page_at(redirect.target) if redirect else None
        if not page or page.kind != "guide" or not page.guide.post:
            continue
        # Carry the old id over only if the post is new at this address. If a post was already there, the two
        # posts were merged, and the one that remains keeps its own id.
        is_new = address_key(page.address) not in current
        if is_new and record.fingerprint and record.language == page.edition.language:
            first[page.address] = recorded.get(record.address[1:], record.address[1:])
    return [MovedPost(address, each) for address, each in first.items() if address != each]


class _Writer:
    def __init__(self, book: Book, contents: Contents) -> None:
        self._book = book
        self._contents = contents
        self._language = contents.edition.language
        # The navigation supplies the posts' titles. Posts are the same in all versions, so use the navigation
        # of any edition in this language.
        self._navigation = next(
            each for edition, each in book.navigations.items() if edition.language == self._language
        )
        self._root = book.project.site_url or "/"
        self._first = {each.address: each.first for each in moved_posts(book)}

    def file(self, address: str, feed: Feed) -> bytes:
        page, listed = self._contents.pages[feed.page], self._contents.blogs.lists[feed.page]
        title = localized(feed.blog.feed_titles, self._language) if listed.kind == "front" else None
        shown = self._book.written[page].text
        name, own_title = shown(self._book.project.name), shown(listed.title)
        values = {
            "id": self._id(page.address, feed),
            "title": title or (own_title if name in own_title else f"{name} {own_title}"),
            "description": shown(listed.description),
            "language": language_tag(self._language),
            "link": self._root + encoded(page.address),
            "own_link": self._root + encoded(address),
            "entries": [self._entry(name, feed) for name in feed.posts],
        }
        if feed.kind == "json":
            return _NOT_XML.sub("", _as_json(values)).encode()
        return _NOT_XML.sub("", render_template(f"guidebook/{feed.kind}.xml.j2", **values)).encode()

    def _entry(self, name: str, feed: Feed) -> dict[str, Any]:
        book, page, post = self._book, self._contents.pages[name], self._contents.blogs.posts[name]
        assert isinstance(page, GuidePage) and post.date
        article, urls = article_with_urls(book, page, self._root)
        written, description = book.written[page], book.quoted_description(page, self._navigation)
        return {
            "id": self._id(self._first.get(page.address, page.address), feed),
            "link": self._root
            + encoded(page.address if feed.blog.trailing_slash else page.address.rstrip("/")),
            "title": written.text(
                self._navigation.override(page, "title") or book.articles.title(page.guide)
            ),
            "date": post.date.isoformat(),
            "rss_date": format_datetime(post.date),
            "summary": description or first_paragraph(book.quoted_article(page)),
            "content": without_hidden(_ONLY_FOR_PAGES.sub("", article.html(list(map(escape, urls))))),
            "authors": [
                replace(each, name=name) for each in post.authors if (name := written.text(each.name))
            ],
            "tags": [label for each in post.tags if (label := written.text(each.label))],
        }

    def _id(self, address: str, feed: Feed) -> str:
        blog, root = feed.blog, self._contents.blogs.root
        path = address.removeprefix(root).removesuffix("index.html")
        if not self._book.project.directory_urls and blog.id_roots:
            path = re.sub(r"\.html$", "/", path)
        url = blog.id_roots.get(self._language, self._root + root) + (
            encoded(path) if blog.encodes_ids else path
        )
        return url if blog.trailing_slash else url.rstrip("/")


def _as_json(feed: dict[str, Any]) -> str:
    items = [
        {
            "id": each["id"],
            "url": each["link"],
            "title": each["title"],
            "summary": each["summary"],
            "content_html": each["content"],
            "date_published": each["date"],
            "authors": [{"name": author.name} for author in each["authors"]],
            "tags": each["tags"],
        }
        for each in feed["entries"]
    ]
    head = {"title": feed["title"], "home_page_url": feed["link"], "feed_url": feed["own_link"]}
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", **head, "items": items})

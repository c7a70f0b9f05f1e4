"""A post's page, and the pages that list posts."""

import math
import re
from collections import defaultdict
from itertools import groupby
from typing import Any

from markupsafe import Markup

from guidebook.book import Book
from guidebook.catalog.model import Contents, GuidePage, Page, PostList
from guidebook.catalog.navigation import Navigation
from guidebook.catalog.written import UNCHANGED
from guidebook.compose.content import href_of
from guidebook.compose.dates import spelled
from guidebook.compose.summaries import first_paragraph, paragraphs_of, shortened
from guidebook.compose.urls import relative
from guidebook.links.front_matter import image_of
from guidebook.reading.posts import Author, Term
from guidebook.support.languages import Words
from guidebook.support.templating import render_template
from guidebook.support.text import slug

_WORDS_PER_MINUTE = 200
_EXCERPT_BYTES = 520
_MARKUP, _WORD = re.compile(r"<[^>]*>|&\w+;"), re.compile(r"\w+")


class BlogPages:
    def __init__(self, book: Book, contents: Contents, navigation: Navigation, words: Words) -> None:
        self._book = book
        self._contents = contents
        self._blogs = contents.blogs
        self._navigation = navigation
        self._words = words
        self._facts: dict[str, dict[str, Any]] = {}
        fronts = (each for each in self._blogs.lists.values() if each.kind == "front")
        self._fronts = {each.blog.address: each for each in fronts if each.number == 1}
        self._listed: dict[str, list[str]] = {address: [] for address in self._fronts}
        for name, post in self._blogs.posts.items():
            if post.blog in self._listed and not self._page(name).guide.visibility.is_hidden:
                self._listed[post.blog].append(name)
        self._places = {name: index for names in self._listed.values() for index, name in enumerate(names)}

    def post_html(self, page: GuidePage, content: str) -> str:
        """Render a post. `content` starts with the title as a heading."""
        blog = self._blogs.posts[page.id].blog
        names, place = self._listed.get(blog, []), self._places.get(page.id)
        above, end, below = content.partition("</h1>") if "</h1>" in content else ("", "", content)
        return render_template(
            "guidebook/post.html",
            words=self._words,
            blog=self._link(page, self._blogs.list_at[blog]),
            post=self.card(page, page.id, is_quote=False),
            title=Markup(above + end),
            content=Markup(below),
            newer=self._link(page, names[place - 1]) if place else None,
            older=self._link(page, names[place + 1]) if place is not None and names[place + 1 :] else None,
        )

    def list_html(self, page: Page, content: str) -> str:
        """Render a list of posts. `content` is the title and any introduction."""
        listed = self._blogs.lists[page.id]
        blog, cards = listed.blog, [self.card(page, name) for name in listed.posts]
        parts = (blog.address, blog.archive, *blog.tag_lists, blog.author_list)
        feeds = (address for address, feed in self._blogs.feeds.items() if feed.blog is blog)
        return render_template(
            "guidebook/post-list.html",
            words=self._words,
            content=Markup(content),
            description=listed.description
            if page.kind == "listing" and listed.description != listed.title
            else "",
            kind=listed.kind,
            parts=[
                self._link(page, self._blogs.list_at[each]) for each in parts if each in self._blogs.list_at
            ],
            feed=next((relative(page.address, each) for each in feeds), None),
            posts=cards,
            years=[(year, list(group)) for year, group in groupby(cards, lambda card: card["day"][:4])],
            terms=self._terms(page, listed, cards),
            pages=self._near_pages(page, listed),
        )

    def latest(self, page: Page, blog: str | None, count: int) -> tuple[list[dict[str, Any]], str | None]:
        """Return the cards of the latest posts, and the link to their blog."""
        address = next(iter(self._listed), None) if blog is None else blog.strip("/")
        if address is None or address not in self._listed or count <= 0:
            return [], None
        front = self._link(page, self._blogs.list_at[address])
        return [self.card(page, name) for name in self._listed[address][:count]], front["href"]

    def card(self, start: Page, name: str, *, is_quote: bool = True) -> dict[str, Any]:
        """Return the template values for a post's card, with links relative to the page `start`.

        The card includes plugins' changes to the post. Pass `is_quote=False` for the card on the post's own
        page, since plugins have yet to process that page.
        """
        page, post = self._page(name), self._blogs.posts[name]
        shown = (self._book.written[page] if is_quote else UNCHANGED).text
        return self._facts_of(page) | {
            "href": relative(start.address, page.address),
            "image": self._image(start, page, image_of(page.guide)),
            "authors": [
                {
                    "name": each.name,
                    "title": shown(each.title),
                    "href": self._href(start, each) or each.url,
                    "image": self._image(start, page, each.image),
                }
                for each in post.authors
                if shown(each.name) == each.name
            ],
            "tags": [
                {"label": each.label, "href": self._href(start, each)}
                for each in post.tags
                if shown(each.label) == each.label
            ],
        }

    def _facts_of(self, page: GuidePage) -> dict[str, Any]:
        if page.id not in self._facts:
            book, post, written = self._book, self._blogs.posts[page.id], self._book.written[page]
            article = book.articles[page.guide]
            excerpt = None if written.has_lost_text else book.articles.excerpt(page.guide)
            words = sum(len(_WORD.findall(_MARKUP.sub(" ", each.text))) for each in article.sections)
            description = book.quoted_description(page, self._navigation)
            summary = description or shortened(first_paragraph(book.quoted_article(page)))
            language = self._contents.edition.language
            is_timed = post.blog in self._fronts and self._fronts[post.blog].blog.shows_reading_time
            self._facts[page.id] = {
                "title": written.text(self._navigation.title(page)),
                "day": post.date.date().isoformat() if post.date else "",
                "date": spelled(post.date.date(), language, self._book.project.cache) if post.date else "",
                "minutes": math.ceil(words / _WORDS_PER_MINUTE) if is_timed else 0,
                "summary": summary,
                "excerpt": (excerpt and shortened(" ".join(paragraphs_of(excerpt)), _EXCERPT_BYTES))
                or summary,
            }
        return self._facts[page.id]

    def _near_pages(self, page: Page, listed: PostList) -> dict[int, dict[str, Any]]:
        """Return the page numbers for the pager: the first, the last, and those near this one."""
        last = len(listed.pages)
        numbers = {1, last, *range(max(listed.number - 2, 1), min(listed.number + 2, last) + 1)}
        return {each: self._link(page, listed.pages[each - 1]) for each in sorted(numbers) if last > 1}

    def _terms(self, page: Page, listed: PostList, cards: list[dict[str, Any]]) -> list[dict[str, Any]]:
        ordered = sorted(listed.terms, key=lambda each: (-each[1], each[0].label.lower()))
        by_author: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for card in cards:
            for name in {each["name"] for each in card["authors"]}:
                by_author[name].append(card)
        return [
            {
                "label": term.label,
                "description": term.description,
                "href": self._href(page, term),
                "count": count,
                "anchor": f"author-{slug(term.key) or number}",
                "posts": by_author[term.label],
            }
            for number, (term, count) in enumerate(ordered, 1)
        ]

    def _page(self, name: str) -> GuidePage:
        """Return the post with the id `name`, taken from the edition that writes the post's file."""
        page = self._book.catalog.editions[self._contents.pages[name].edition].pages[name]
        assert page.kind == "guide"
        return page

    def _link(self, start: Page, name: str) -> dict[str, Any]:
        page = self._contents.pages[name]
        href = relative(start.address, page.address)
        label = self._book.written[page].text(self._navigation.title(page))
        return {"label": label, "href": href, "is_current": name == start.id}

    def _href(self, start: Page, term: Term | Author) -> str:
        name = self._blogs.list_at.get(term.address) if term.address else None
        return self._link(start, name)["href"] if name else ""

    def _image(self, start: Page, post: GuidePage, written: str | None) -> str:
        destination = self._book.links[post].named.get(written or "")
        # Leave out a missing image. It has been reported already.
        is_there = destination and not destination.is_checked
        return href_of(destination, start.address, self._book.media) if destination and is_there else ""

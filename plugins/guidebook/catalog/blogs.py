"""Build the post lists and the feeds of the blogs in one language."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from guidebook.catalog.model import Blogs, Feed, GuidePage, PostList
from guidebook.reading.model import localized
from guidebook.reading.posts import Author, Blog, Post, Term
from guidebook.sources.tree import confined, is_below, join
from guidebook.support.languages import Words, say
from guidebook.support.text import humanize

_NEVER = datetime.min.replace(tzinfo=UTC)
_SYMBOL_NAMES = (("+", "plus"), ("#", "sharp"), (".", "dot"), ("&", "and"), ("/", "slash"))


class BlogBuilder:
    def __init__(self, language: str, root: str, words: Words, claim: Callable[[str], str]) -> None:
        """Set up a builder for one language. `root` is that language's root address.

        `claim` is a function that returns the id of the page at an address, creating the page if needed.
        """
        self._language = language
        self._words = words
        self._claim = claim
        self._result = Blogs(root)

    def build(
        self, blogs: Iterable[Blog], pages: Iterable[GuidePage], lost_tags: Mapping[str, set[str]]
    ) -> Blogs:
        """Return the blogs' posts and lists. `lost_tags` maps a post's address to the tags to leave out."""
        # If two blogs have the same address, keep the settings of the first. A source's blog comes before the
        # blog in the site's `docs_dir`.
        by_address: dict[str, Blog] = {}
        for blog in blogs:
            by_address.setdefault(blog.address, blog)
        found = {page: self._post(page, by_address) for page in pages if page.guide.post}
        found = dict(zip(found, _with_distinct_tags(list(found.values())), strict=True))
        for page, post in found.items():
            if lost := lost_tags.get(page.address):
                found[page] = replace(post, tags=tuple(each for each in post.tags if each.key not in lost))
        # The sort is stable, so posts with the same date stay in the order of their names.
        newest_first = sorted(found, key=lambda page: found[page].date or _NEVER, reverse=True)
        self._result.posts.update((page.id, found[page]) for page in newest_first)
        listed = {page.id: found[page] for page in newest_first if not page.guide.visibility.is_hidden}
        for blog in by_address.values():
            self._add_blog(blog, [name for name, post in listed.items() if post.blog == blog.address])
        self._add_terms(by_address, listed)
        for blog in by_address.values():
            self._add_overviews(blog, listed)
        return self._result

    def _post(self, page: GuidePage, blogs: Mapping[str, Blog]) -> Post:
        post, original = page.guide.post, page.original and page.original.post
        assert post
        if original:
            post = replace(post, date=post.date or original.date, authors=post.authors or original.authors)
        if page.guide.language == self._language:
            return post
        blog = blogs[post.blog]
        authors, tags = blog.authors.get(self._language, {}), blog.tags.get(self._language, {})
        return replace(
            post,
            authors=tuple(authors.get(each.key, each) for each in post.authors),
            tags=tuple(tags.get(each.key, each) for each in post.tags),
        )

    def _add_blog(self, blog: Blog, posts: list[str]) -> None:
        title = localized(blog.titles, self._language) or self._words["blog"]
        front = Term("", title, blog.address, localized(blog.descriptions, self._language) or "")
        self._add_paged("front", blog, front, posts)
        for address, kind in blog.feeds.items():
            self._add_feed(address, Feed(kind, blog, self._result.list_at[blog.address], posts))
        if blog.archive and posts:
            self._add(blog.archive, kind="archive", blog=blog, title=self._words["archive"], posts=posts)

    def _add_terms(self, blogs: Mapping[str, Blog], listed: Mapping[str, Post]) -> None:
        """Add a page of posts for each tag, folder and author. A tag's page can cover several blogs."""
        terms: dict[str, tuple[Blog, Term]] = {}
        members: dict[str, dict[str, None]] = defaultdict(dict)
        for blog in blogs.values():
            for author in blog.authors.get(self._language, {}).values():
                terms[author.address] = blog, Term(author.key, author.name, author.address, author.title)
        for name, post in listed.items():
            for term in (*post.tags, *post.folders):
                terms.setdefault(term.address, (blogs[post.blog], term))
            for address in (each.address for each in post.tags + post.folders + post.authors):
                members[address][name] = None
        terms.pop("", None)
        for address, (blog, term) in terms.items():
            self._add_paged("term", blog, term, list(members[address]))
            if blog.term_feed:
                feed = Feed("rss", blog, self._result.list_at[address], list(members[address]))
                self._add_feed(join(address, blog.term_feed), feed)

    def _add_overviews(self, blog: Blog, listed: Mapping[str, Post]) -> None:
        tags = {each.address: each for post in reversed(list(listed.values())) for each in post.tags}
        counts = Counter(
            address for post in listed.values() for address in {each.address for each in post.tags}
        )
        for address in blog.tag_lists:
            if terms := [
                (tag, counts[each]) for each, tag in tags.items() if is_below(tag.listed_at or each, address)
            ]:
                name = address.rpartition("/")[2]
                title = self._words[name] if name in ("tags", "categories", "authors") else humanize(name)
                self._add(address, kind="tags", blog=blog, title=title, terms=terms)
        if blog.author_list and (authors := blog.authors.get(self._language)):
            posts = [name for name, post in listed.items() if post.blog == blog.address]
            terms = _author_terms(list(authors.values()), [listed[name] for name in posts])
            title = self._words["authors"]
            self._add(blog.author_list, kind="authors", blog=blog, title=title, terms=terms, posts=posts)

    def _add_paged(self, kind: str, blog: Blog, term: Term, posts: list[str]) -> None:
        ordered, size = posts[::-1] if blog.is_oldest_first else posts, blog.page_size or len(posts) or 1
        pages: list[str] = []
        for number, start in enumerate(range(0, len(posts) or 1, size), 1):
            address, title = term.address, term.label
            if start:
                address = join(term.address, blog.page_folder, str(number))
                title = say(self._words, "later_page", title=term.label, number=number)
            name = self._add(
                address,
                kind=kind,
                blog=blog,
                title=title,
                description=term.description,
                posts=ordered[start : start + size],
                pages=pages,
                number=number,
            )
            pages.append(name)

    def _add(self, address: str, **fields: Any) -> str:
        """Add a list of posts, unless another list already has its address."""
        name = self._result.list_at.setdefault(address, self._claim(address))
        self._result.lists.setdefault(name, PostList(**fields))
        return name

    def _add_feed(self, address: str, feed: Feed) -> None:
        if dated := [name for name in feed.posts if self._result.posts[name].date]:
            self._result.feeds[self._result.root + confined(address)] = replace(
                feed, posts=dated[: feed.blog.feed_size]
            )


def _author_terms(authors: list[Author], posts: list[Post]) -> list[tuple[Term, int]]:
    """Return each author who has posts, with the number of those posts."""
    pages = {each.name: each.address for each in authors if each.address}

    def person(author: Author) -> str:
        """Return a key that identifies a person: the address of their author page, or else their name.

        If two authors have the same name and only one has a page, both get that page's address.
        """
        return author.address or pages.get(author.name, author.name)

    people = {person(each): each for each in sorted(authors, key=lambda each: bool(each.address))}
    counts = Counter(key for post in posts for key in set(map(person, post.authors)))
    return [
        (Term(each.key, each.name, each.address, each.title), counts[key])
        for key, each in people.items()
        if counts[key]
    ]


def _with_distinct_tags(posts: list[Post]) -> list[Post]:
    """Return the posts with a separate address for each tag, since C++ and C# would otherwise share one.

    The tag that was used first keeps the plain address. The others get a suffix, such as `-sharp`.
    """
    spellings: dict[str, list[str]] = defaultdict(list)
    for post in sorted(posts, key=lambda post: post.date or datetime.max.replace(tzinfo=UTC)):
        for tag in post.tags:
            if tag.address and _symbols(tag) not in spellings[tag.address]:
                spellings[tag.address].append(_symbols(tag))

    def distinct(tag: Term) -> Term:
        if not tag.address or spellings[tag.address][0] == _symbols(tag):
            return tag
        names = [dict(_SYMBOL_NAMES).get(each, f"{ord(each):x}") for each in _symbols(tag)[:10]]
        return replace(tag, address="-".join([tag.address, *(names or ["plain"])]))

    return [replace(post, tags=tuple(map(distinct, post.tags))) for post in posts]


def _symbols(tag: Term) -> str:
    """Return the symbols in a tag's name, such as `++` for "C++". Spaces and hyphens do not count."""
    return re.sub(r"[\w\s-]", "", tag.key)

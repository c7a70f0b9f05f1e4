"""The data types for blogs and posts that all formats return, and helpers for reading them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from msgspec import Struct

from guidebook.support.text import did_you_mean
from guidebook.support.values import mapping, sequence, text_of

FeedKind = Literal["rss", "atom", "json"]

_EXCERPT_END = re.compile(r"(?i)<!--\s*(?:truncate|more)\s*-->|\{/\*\s*truncate\s*\*/\}")


class Term(Struct, frozen=True):
    """A tag, a category, or a folder of posts."""

    # The name by which posts refer to it.
    key: str
    label: str
    # The address of the page that lists this term's posts, relative to the language's root. "" if there is no
    # such page.
    address: str = ""
    description: str = ""
    # The address of the overview page that lists this term, such as `tags`. If "", the term is listed by the
    # overview page whose address is a parent folder of `address`.
    listed_at: str = ""


class Author(Struct, frozen=True):
    key: str
    name: str
    title: str = ""
    url: str = ""
    image: str = ""
    email: str = ""
    # The address of the author's list of posts, if there is one.
    address: str = ""


class Post(Struct, frozen=True):
    # The address of its blog.
    blog: str
    date: datetime | None
    authors: tuple[Author, ...] = ()
    tags: tuple[Term, ...] = ()
    # A term for each folder that contains the post and has its own list of posts.
    folders: tuple[Term, ...] = ()


class Blog(Struct, frozen=True, kw_only=True):
    """A blog's settings.

    Addresses are relative to the language's root. Texts are by language, with "" as fallback.
    """

    address: str
    titles: dict[str, str] = {}
    descriptions: dict[str, str] = {}
    # None puts all posts on one page.
    page_size: int | None = 10
    # The folder before a page's number, as in `page/2`.
    page_folder: str = "page"
    # Whether upstream redirects `page/1` to the first page.
    numbers_first_page: bool = False
    is_oldest_first: bool = False
    shows_reading_time: bool = True
    archive: str | None = None
    # The addresses of the overview pages for tags. For example, the page `tags` lists `tags/news` and
    # `tags/api`.
    tag_lists: tuple[str, ...] = ()
    author_list: str | None = None
    # The blog's authors and tags, by language and then by key. An untranslated post uses these to show its
    # authors and tags in the reader's language.
    authors: dict[str, dict[str, Author]] = {}
    tags: dict[str, dict[str, Term]] = {}
    feeds: dict[str, FeedKind] = {}
    feed_titles: dict[str, str] = {}
    feed_size: int | None = 20
    # The file name of the RSS feed that is written for each tag and folder, or None for no such feeds.
    term_feed: str | None = None
    # The next three fields reproduce the entry ids of upstream's feeds, which are URLs. `id_roots` is the
    # URL's prefix in each language. The other two say whether its path is percent-encoded, and whether it
    # ends with a slash.
    id_roots: dict[str, str] = {}
    encodes_ids: bool = True
    trailing_slash: bool = True


def excerpt_of(body: str) -> str | None:
    """Return the text above the comment that ends a post's excerpt."""
    end = _EXCERPT_END.search(body)
    return body[: end.start()] if end else None


def moment_of(value: object) -> datetime | None:
    """Parse an ISO date, with or without a time. The default zone is UTC."""
    text = str(value).strip().replace(" +", "+").replace(" -", "-").removesuffix(" UTC")
    if day := re.match(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)", text):
        time = re.sub(r"^[ T]+(\d):", r"T0\1:", text[day.end() :])
        text = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{time}"
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if not (spelled := _spelled_moment(str(value))):
            return None
        moment = spelled
    # Reject the years 1 and 9999, where converting to another time zone can overflow.
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1 < moment.year < 9999 else None


def _spelled_moment(text: str) -> datetime | None:
    """Parse a date with a month's name, such as `30 May 2026` or an e-mail date. Hugo accepts these."""
    for spelling in (text, f"{text} 00:00"):
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(spelling)
    return None


def author_of(key: str, written: dict[str, Any], address: str = "") -> Author:
    def first(*names: str) -> str:
        return next(filter(None, (text_of(written.get(name)) for name in names)), "")

    url = first("url")
    return Author(
        key,
        first("name") or key,
        first("title"),
        url if url.lower().startswith(("https://", "http://")) else "",
        first("image_url", "imageURL", "avatar", "image"),
        first("email"),
        address,
    )


def unknown_author_keys(meta: dict[str, Any]) -> list[tuple[str, str]]:
    """Return the unknown keys in a post's authors, each with a hint."""
    known = ("name", "title", "url", "image_url", "imageURL", "avatar", "image", "email")
    keys = (str(key) for each in sequence(meta.get("authors") or meta.get("author")) for key in mapping(each))
    return [(key, did_you_mean(key, known)) for key in dict.fromkeys(keys) if key not in known]


def named_authors(meta: dict[str, Any]) -> tuple[Author, ...]:
    """Read authors from front matter, where each is a name or a mapping."""
    written = sequence(meta.get("authors") or meta.get("author"))
    authors = (author_of(text_of(each) or "", mapping(each)) for each in written)
    return tuple(each for each in authors if each.name)


def names_in(value: object) -> Iterable[str]:
    return dict.fromkeys(filter(None, map(text_of, sequence(value))))

"""Blogs and their posts, as every format gives them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from msgspec import Struct

from guidebook.values import mapping, sequence, text_of

FeedKind = Literal["rss", "atom", "json"]

_EXCERPT_END = re.compile(r"(?i)<!--\s*(?:truncate|more)\s*-->|\{/\*\s*truncate\s*\*/\}")


class Term(Struct, frozen=True):
    """A tag, a category, or a folder of posts."""

    # As posts name it.
    key: str
    label: str
    # Of the list of its posts, below the language's. Empty if it has none.
    address: str = ""
    description: str = ""


class Author(Struct, frozen=True):
    key: str
    name: str
    title: str = ""
    url: str = ""
    image: str = ""
    email: str = ""
    # Of the list of the author's posts, if there is one.
    address: str = ""


class Post(Struct, frozen=True):
    # The address of its blog.
    blog: str
    date: datetime | None
    authors: tuple[Author, ...] = ()
    tags: tuple[Term, ...] = ()
    # The lists that it is on without saying so.
    folders: tuple[Term, ...] = ()


class Blog(Struct, frozen=True, kw_only=True):
    """Its addresses are below the language's. Its texts are by language, with "" for all others."""

    address: str
    titles: dict[str, str] = {}
    descriptions: dict[str, str] = {}
    # None puts all posts on one page.
    page_size: int | None = 10
    # Stands before a page's number in its address.
    page_folder: str = "page"
    # Whether upstream redirects from the address that has the number 1.
    numbers_first_page: bool = False
    is_oldest_first: bool = False
    shows_reading_time: bool = True
    archive: str | None = None
    # Each lists the tags whose addresses are below it.
    tag_lists: tuple[str, ...] = ()
    author_list: str | None = None
    # By language and key. A post that is not translated takes them from here.
    authors: dict[str, dict[str, Author]] = {}
    tags: dict[str, dict[str, Term]] = {}
    feeds: dict[str, FeedKind] = {}
    feed_titles: dict[str, str] = {}
    feed_size: int | None = 20
    # The name of the RSS file that each tag and folder has.
    term_feed: str | None = None
    # How upstream spells the ids of entries: the URL that they start with in each language, and the rest.
    id_roots: dict[str, str] = {}
    encodes_ids: bool = True
    trailing_slash: bool = True


def excerpt_of(body: str) -> str | None:
    """What stands above the mark with which an author ends a post's excerpt."""
    end = _EXCERPT_END.search(body)
    return body[: end.start()] if end else None


def moment_of(value: object) -> datetime | None:
    """An ISO date, with or without a time. Without a zone, it is UTC."""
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
    # The first and last days of the calendar cannot be moved into another zone.
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1 < moment.year < 9999 else None


def _spelled_moment(text: str) -> datetime | None:
    """Read the dates with a month's name that Hugo takes, such as `30 May 2026` and those of e-mail."""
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


def named_authors(meta: dict[str, Any]) -> tuple[Author, ...]:
    """From front matter in which each author is a name, or a mapping."""
    written = sequence(meta.get("authors") or meta.get("author"))
    authors = (author_of(text_of(each) or "", mapping(each)) for each in written)
    return tuple(each for each in authors if each.name)


def names_in(value: object) -> Iterable[str]:
    return dict.fromkeys(filter(None, map(text_of, sequence(value))))

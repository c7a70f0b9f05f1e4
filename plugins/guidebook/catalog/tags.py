"""Give distinct addresses to tags that would share one, such as C++ and C#."""

import re
from collections import defaultdict
from datetime import UTC, datetime

from msgspec.structs import replace

from guidebook.reading.posts import Post, Term

_SYMBOL_NAMES = (("+", "plus"), ("#", "sharp"), (".", "dot"), ("&", "and"), ("/", "slash"))


def with_distinct_tags(posts: list[Post]) -> list[Post]:
    """Give each tag its own address. The tag that was used first keeps the plain one."""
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
    """Return the symbols that the tag's address leaves out. Case, spaces and hyphens do not count."""
    return re.sub(r"[\w\s-]", "", tag.key)

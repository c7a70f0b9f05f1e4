"""Encode addresses, and make relative links."""

from functools import lru_cache
from urllib.parse import quote


# Cached, since the menus of every edition name the same addresses.
@lru_cache(maxsize=65536)
def encoded(address: str) -> str:
    """Percent-encode an address. This includes `:` and `*`, which are wildcards in `_redirects` files."""
    return quote(address, safe="/+")


def markdown_of(address: str) -> str:
    return f"{address.removesuffix('.html')}.md" if address.endswith(".html") else f"{address}index.md"


def to_root(address: str) -> str:
    return "../" * address.count("/") or "./"


def relative(start: str, address: str) -> str:
    """Return the shortest link to an address from the page at `start`."""
    folders, target = start.split("/")[:-1], address.split("/")
    shared = 0
    while shared < min(len(folders), len(target) - 1) and folders[shared] == target[shared]:
        shared += 1
    return "../" * (len(folders) - shared) + encoded("/".join(target[shared:])) or "./"

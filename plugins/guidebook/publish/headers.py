"""The `_headers` file for Netlify and Cloudflare."""

import re
from collections.abc import Iterable

from guidebook.book import Book
from guidebook.compose.urls import encoded
from guidebook.links.media import MEDIA_FOLDER

_HASHED = re.compile(r"assets/.*\.[0-9a-f]{8}(\.min)?\.(js|css)")
_FOR_A_YEAR = "Cache-Control: public, max-age=31536000, immutable"


def own_headers(book: Book, names: Iterable[str], is_preview: bool) -> str:
    """Return the rules that cache hashed assets, and that keep a preview out of search engines."""
    authored = {*book.catalog.static, *book.catalog.own_files}
    paths = sorted(encoded(name) for name in names if _HASHED.fullmatch(name) and name not in authored)
    if not any(name.startswith(f"{MEDIA_FOLDER}/") for name in authored):
        paths.insert(0, f"{MEDIA_FOLDER}/*")
    blocks = [f"{book.project.base_path}/{path}\n  {_FOR_A_YEAR}\n" for path in paths]
    return ("/*\n  X-Robots-Tag: noindex\n" if is_preview else "") + "".join(blocks)


def merge_headers(texts: Iterable[str]) -> str:
    """Join `_headers` files into one block for each path, since Cloudflare keeps only the last block."""
    blocks: dict[str, dict[str, None]] = {}
    for text in texts:
        headers: dict[str, None] = {}
        for line in map(str.strip, text.splitlines()):
            if line.startswith(("/", "https://", "http://")):
                headers = blocks.setdefault(line, {})
            elif line and not line.startswith("#"):
                headers[line] = None
    return "".join(f"{path}\n" + "".join(f"  {each}\n" for each in lines) for path, lines in blocks.items())

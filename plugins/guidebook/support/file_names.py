"""Classify files by their names."""

import re
from collections.abc import Iterable

from guidebook.support.languages import match_language

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".mkdn")
# File types that browsers never execute. `is_inert` accepts these and the types in `_ATTACHMENT`.
_INERT = re.compile(
    r"(?i)\.(bz2|tsv|txt|log|md|json|ya?ml|toml|ini|conf|sh|py|go|rs|c|h|java|proto|patch|diff|ipynb"
    r"|woff2?|[ot]tf|eot)$"
)
_ATTACHMENT = re.compile(
    r"(?i)\.(a?png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|pdf|zip|t?gz|tar|xz|7z|(doc|xls|ppt)x?|od[tsp]|csv"
    r"|mp[34]|webm|mov|ogg|wav)$"
)
# Dot files and dot folders that web hosts need, such as `.nojekyll` for GitHub Pages.
HOST_DOT_NAMES = (".well-known", ".nojekyll", ".htaccess", ".domains")


def is_attachment(path: str) -> bool:
    """Whether the path names an image, an audio or video file, a document or an archive."""
    return bool(_ATTACHMENT.search(path))


def is_index_name(page_id: str) -> bool:
    """Whether a page of this id is its folder's index."""
    return page_id.rpartition("/")[2].lower() in ("index", "readme", "_index")


def without_index(page_id: str) -> str:
    """Return a key that is the same for `pumps` and `pumps/index`, which have one address."""
    return page_id.rpartition("/")[0] if is_index_name(page_id) else page_id


def is_inert(path: str) -> bool:
    """Whether browsers never execute this type of file.

    SVG files are included, although they are safe only once their scripts have been removed.
    """
    return is_attachment(path) or bool(_INERT.search(path))


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


def split_language(page_id: str, languages: Iterable[str]) -> tuple[str, str | None]:
    """Split `page.zh` into `page` and `zh`, if the site has that language."""
    stem, _, code = page_id.rpartition(".")
    language = match_language(code, languages) if stem and "/" not in code else None
    return (stem, language) if language else (page_id, None)

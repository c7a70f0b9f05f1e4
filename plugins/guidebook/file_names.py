"""What a page's file name says."""

from collections.abc import Iterable

from guidebook.words import match_language

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".mkdn")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


def split_language(page_id: str, languages: Iterable[str]) -> tuple[str, str | None]:
    """`page.zh` is `page` in Chinese, if the site has Chinese."""
    stem, _, code = page_id.rpartition(".")
    language = match_language(code, languages) if stem and "/" not in code else None
    return (stem, language) if language else (page_id, None)

"""What the formats share in reading how a site presents itself."""

import re
from collections.abc import Iterable
from typing import Any

from guidebook.formats.model import Localized
from guidebook.sources.tree import Tree
from guidebook.values import text_of


def link_option(labels: Localized, language: str, **target: Any) -> dict[str, Any]:
    """An item of `top_links` or `footer_links`. `language` is the default one."""
    return {"label": text_option(labels, language), **target}


def text_option(texts: Localized, language: str) -> str | dict[str, str]:
    """One text if all languages have the same, and else each language's."""
    named = {key or language: text for key, text in texts.items()}
    return named if len(set(named.values())) > 1 else next(iter(named.values()), "")


def web_url(value: object) -> str | None:
    text = text_of(value) or ""
    return text if re.fullmatch(r"""(?i)(https?://|mailto:)[^\s<>"']+""", text) else None


def link_target(value: object) -> str | None:
    """A URL, or an address from the site's root."""
    text = (text_of(value) or "").removeprefix("pathname://")
    return web_url(text) or (f"/{text.lstrip('/')}" if text and not re.match(r"[^/?#]*:", text) else None)


def file_address(value: object) -> str | None:
    """Of a logo or the like, in a spelling that needs no escaping."""
    text = web_url(value) or (text_of(value) or "").lstrip("/")
    return text if re.fullmatch(r"(https://)?[\w ./@+%-]+", text) and ".." not in text else None


def colour_in(tree: Tree, files: Iterable[str], variable: str) -> str | None:
    """The first value that these stylesheets give the variable."""
    pattern = re.compile(rf"{re.escape(variable)}\s*:\s*(#[0-9a-fA-F]{{3}}(?:[0-9a-fA-F]{{3}})?)\b")
    texts = (tree.read(each).decode(errors="replace") for each in files if tree.is_file(each))
    return next((found[1] for text in texts if (found := pattern.search(text))), None)

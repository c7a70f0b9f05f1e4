"""A site's name, logo, colour and links, and the helpers that formats use to read them."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from guidebook.sources.tree import Tree
from guidebook.support.values import text_of


class Identity(Struct, frozen=True):
    """A site's name, logo, colour and links.

    Images are given by their addresses on the site. HTML in the texts is not sanitised.
    """

    # The values for MkDocs' `site_name`, `site_description` and `copyright`, by setting and then by language.
    texts: dict[str, dict[str, str]] = {}
    logo: str | None = None
    # The name of one of the theme's icons, which stands in for a logo.
    logo_icon: str | None = None
    logo_has_name: bool = False
    # Whether the logo is drawn for a dark background.
    is_logo_white: bool = False
    dark_logo: str | None = None
    favicon: str | None = None
    # The image for link previews in chats and social networks.
    image: str | None = None
    colour: str | None = None
    is_dark_first: bool = False
    # In the form of the options `top_links` and `footer_links`.
    top_links: list[dict[str, Any]] = []
    footer_links: list[dict[str, Any]] = []
    repo_url: str | None = None
    social_urls: list[str] = []
    announcement: dict[str, str] = {}
    # The site's Google Analytics id, such as `G-ABC123`.
    analytics: str | None = None
    language_names: dict[str, str] = {}
    # The images to copy into `docs_dir`. Maps each file's name in `docs_dir` to its path in the source.
    files: dict[str, str] = {}
    # Upstream's `theme.palette` setting, if upstream uses the Material theme.
    palette: Any = None


def link_option(labels: dict[str, str], language: str, **target: Any) -> dict[str, Any]:
    """Return an item of `top_links` or `footer_links`. `language` is the default language."""
    # A theme may allow HTML in a label, usually for an icon. Guidebook shows labels as text.
    plain = {code: re.sub(r"</?[A-Za-z][^<>]*>", "", each).strip() or each for code, each in labels.items()}
    return {"label": text_option(plain, language), **target}


def text_option(texts: dict[str, str], language: str) -> str | dict[str, str]:
    """Return one text if all languages agree, or else a text for each language."""
    named = {key or language: text for key, text in texts.items()}
    return named if len(set(named.values())) > 1 else next(iter(named.values()), "")


def web_url(value: object) -> str | None:
    text = text_of(value) or ""
    return text if re.fullmatch(r"""(?i)(https?://|mailto:)[^\s<>"']+""", text) else None


def link_target(value: object) -> str | None:
    """Return a link's target as a URL, or as an address from the site's root."""
    text = (text_of(value) or "").removeprefix("pathname://").removeprefix("./")
    return web_url(text) or (f"/{text.lstrip('/')}" if text and not re.match(r"[^/?#]*:", text) else None)


def file_address(value: object) -> str | None:
    """Return the address of a logo or other image, or None if it contains `..` or unsafe characters."""
    text = web_url(value) or (text_of(value) or "").lstrip("/")
    return text if re.fullmatch(r"(https://)?[\w ./@+%-]+", text) and ".." not in text else None


def colour_in(tree: Tree, files: Iterable[str], variable: str) -> str | None:
    """Return the first value that these stylesheets give a CSS variable."""
    text = "\n".join(map(tree.text, files))
    # Follow a few levels of references, since a variable's value can be another variable.
    for _ in range(4):
        found = re.search(
            rf"{re.escape(variable)}\s*:\s*(#[0-9a-fA-F]{{3}}(?:[0-9a-fA-F]{{3}})?\b|\$[\w-]+)", text
        )
        if not found or (variable := found[1]).startswith("#"):
            return found[1] if found else None
    return None


def analytics_id(value: object) -> str | None:
    """Return the value if it is a Google Analytics id and not a placeholder like `G-0000`, or else None."""
    return value if isinstance(value, str) and re.fullmatch(r"G-(?!0+$)\w+", value) else None

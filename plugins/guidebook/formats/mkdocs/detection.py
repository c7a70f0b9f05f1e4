"""Detect a MkDocs site, and derive the Guidebook options that reproduce it, with its logo and palette."""

import posixpath
import re
from typing import Any

from guidebook.formats.mkdocs.config import Site, locate
from guidebook.reading.identity import Identity, analytics_id, file_address, web_url
from guidebook.reading.landing_page import icon_named
from guidebook.reading.model import Detected
from guidebook.reading.reader import Reader
from guidebook.reading.translation_names import suffix_languages
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import join
from guidebook.support.file_names import is_attachment
from guidebook.support.values import mapping, nested, sequence, site_url_of, text_of

_READ_SETTINGS = """
    site_name site_description site_url site_author copyright repo_url repo_name edit_uri edit_uri_template
    docs_dir site_dir theme nav plugins hooks markdown_extensions extra exclude_docs draft_docs not_in_nav
    pages validation strict watch dev_addr remote_branch remote_name INHERIT
"""
# `init` writes these features anyway.
_USUAL_FEATURES = ("navigation.footer", "search.highlight")
_PLAIN = re.compile(r"[\w ():./-]{1,80}")


def detect(reader: Reader, path: str) -> Detected | None:
    site = locate(reader, path)
    if not site.config:
        return None
    is_found_from_pages = locate(reader, site.folder).file == site.file
    theme = mapping(site.config.get("theme"))
    features = (each for each in map(str, sequence(theme.get("features"))) if re.fullmatch(r"[a-z.]+", each))
    return Detected(
        {"guides": {"format": "mkdocs", "path": site.folder if is_found_from_pages else site.root}},
        {"languages": suffix_languages(reader.tree, site.folder)},
        text_of(site.config.get("site_name")),
        site_url_of(site.config.get("site_url")),
        theme_features=tuple(each for each in features if each not in _USUAL_FEATURES)
        or ("content.tabs.link",),
        identity=_identity(reader, site),
        is_website=False,
        unread_settings=[
            *(str(key) for key in site.config if key not in _READ_SETTINGS.split()),
            *(["theme.custom_dir"] if theme.get("custom_dir") else []),
            *(
                ["extra.analytics"]
                if nested(site.config, "extra", "analytics") and not _analytics(site)
                else []
            ),
        ],
    )


def _identity(reader: Reader, site: Site) -> Identity:
    config, theme, tree = site.config, mapping(site.config.get("theme")), reader.tree
    images = {}
    for key in ("logo", "favicon"):
        path = join(site.folder, file_address(theme.get(key)) or "")
        if tree.is_file(path) and is_attachment(path) and not private_reason(tree, path, [site.folder]):
            images[key] = path
    names = {key: key + posixpath.splitext(path)[1] for key, path in images.items()}
    social = (web_url(nested(each, "link")) for each in sequence(nested(config, "extra", "social")))
    palettes = [_plain(mapping(each)) for each in sequence(theme.get("palette"))]
    icon = text_of(nested(theme, "icon", "logo")) or ""
    return Identity(
        texts={
            key: {"": text} for key in ("site_description", "copyright") if (text := text_of(config.get(key)))
        },
        logo=names.get("logo"),
        logo_icon=icon if icon_named(icon) else None,
        favicon=names.get("favicon"),
        files={names[key]: path for key, path in images.items()},
        palette=[] if _has_own_scheme(palettes) else palettes,
        repo_url=web_url(config.get("repo_url")),
        social_urls=list(filter(None, social)),
        analytics=_analytics(site),
    )


def _has_own_scheme(palettes: list[dict[str, Any]]) -> bool:
    """Whether a palette uses a colour scheme from upstream's own stylesheet, which the new site lacks."""
    return any(each.get("scheme", "default") not in ("default", "slate") for each in palettes)


def _analytics(site: Site) -> str | None:
    """Return the site's Google Analytics id, if it is written out."""
    return analytics_id(text_of(nested(site.config, "extra", "analytics", "property")))


def _plain(palette: dict[str, Any]) -> dict[str, Any]:
    """Return only the palette's plain-text values, since the theme puts them into HTML unescaped."""
    kept: dict[str, Any] = {
        key: value
        for key, value in palette.items()
        if isinstance(value, str) and _PLAIN.fullmatch(value) and ".." not in value
    }
    return kept | ({"toggle": _plain(palette["toggle"])} if isinstance(palette.get("toggle"), dict) else {})

"""The `mkdocs.yml` that `guidebook init` writes."""

import re
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import nh3
from msgspec import Struct

from guidebook.diagrams import colours
from guidebook.reading.identity import Identity, text_option
from guidebook.reading.model import Detected, localized
from guidebook.support.credentials import without_credentials
from guidebook.support.languages import words_for
from guidebook.support.templating import render_template
from guidebook.support.text import humanize
from guidebook.support.yaml_text import as_yaml

# The domains of social networks, each with the name of its icon.
_NETWORKS = (
    ("bilibili.com", "bilibili"),
    ("bsky.app", "bluesky"),
    ("discord.com", "discord"),
    ("discord.gg", "discord"),
    ("github.com", "github"),
    ("gitlab.com", "gitlab"),
    ("linkedin.com", "linkedin"),
    ("slack.com", "slack"),
    ("stackoverflow.com", "stack-overflow"),
    ("t.me", "telegram"),
    ("twitter.com", "x-twitter"),
    ("x.com", "x-twitter"),
    ("youtube.com", "youtube"),
)
# The HTML tags allowed in a copyright or an announcement.
_TAGS = "a b br code em i img p small span strong"
# A colour counts as grey if its red, green and blue, from 0 to 1, differ by less than this.
_FAINTEST_HUE = 0.06
_DEFAULTS: tuple[object, ...] = (False, ["en"], None, [], {}, "")


class Choices(Struct, frozen=True):
    """The decisions that `init` makes about a site, as opposed to what it detects."""

    # The options that say where each source is, such as `repo` and `ref`.
    place: dict[str, Any]
    default_version: str | None
    for_host: dict[str, Any]
    docs_dir: str
    site_dir: str
    components_dir: str


def configuration(detected: Detected, choices: Choices) -> str:
    identity, languages = detected.identity or Identity(), detected.options.get("languages", ["en"])
    settings = {
        "site_name": _plain(detected.title or humanize(repository_name(choices.place))),
        **_texts(identity, languages[0]),
        "repo_url": identity.repo_url,
        # Turn off edit links, since `repo_url` is the project's repository and may
        # not contain the site's pages.
        "edit_uri": "" if identity.repo_url else None,
        "docs_dir": choices.docs_dir,
        "site_dir": choices.site_dir if choices.site_dir != "site" else None,
    }
    options = _documentation_options(detected, choices)
    if detected.website:
        options |= _website_options(identity, languages, settings)
    analytics = identity.analytics and {"provider": "google", "property": identity.analytics}
    repo_icon = next((each["icon"] for each in _social([identity.repo_url or ""])), None)
    icons = _given({"repo": repo_icon, "logo": identity.logo_icon})
    extra = _given({"social": _social(identity.social_urls), "analytics": analytics})
    return render_template(
        "mkdocs.yml.j2",
        settings=as_yaml(_given(settings, (None,))),
        site_url=detected.site_url,
        theme=_installed_theme(),
        images=as_yaml(_given({"logo": identity.logo, "favicon": identity.favicon, "icon": icons})),
        features=[*detected.theme_features, *(["announce.dismiss"] if identity.announcement else [])],
        palette=as_yaml(_given({"palette": identity.palette})),
        is_dark_first=identity.is_dark_first,
        extra=as_yaml(_given({"extra": extra})),
        options=as_yaml(options),
    )


def _installed_theme() -> str:
    """Return "material", or "materialx" if that theme has replaced it in this environment."""
    return "materialx" if "materialx" in entry_points(group="mkdocs.themes").names else "material"


def _documentation_options(detected: Detected, choices: Choices) -> dict[str, Any]:
    place = {
        key: without_credentials(each) if isinstance(each, str) else each
        for key, each in choices.place.items()
    }
    sources = {name: place | _given(source, ("",)) for name, source in detected.sources.items()}
    options: dict[str, Any] = {"sources": sources} | _given(detected.options)
    if choices.default_version:
        versions = options["versions"] = options.get("versions", {}) | {"default": choices.default_version}
        if "names" in versions and choices.default_version != "newest":
            chosen = versions["current"] if choices.default_version == "current" else choices.default_version
            versions["names"] = list(dict.fromkeys([*versions["names"], chosen]))
    return options | _given({"components_dir": choices.components_dir}, ("components",)) | choices.for_host


def repository_name(place: dict[str, Any]) -> str:
    location = place.get("web_url") or (place["repo"] if place["repo"].strip("./") else str(Path.cwd()))
    last = re.split(r"[/:\\]", without_credentials(location).rstrip("/"))[-1]
    return re.sub(r"\.(git|bundle)$", "", last)


def _website_options(identity: Identity, languages: list[str], settings: dict[str, Any]) -> dict[str, Any]:
    translated = {
        language: {key: text for key, text in _texts(identity, language).items() if text != settings.get(key)}
        for language in languages[1:]
    }
    names = {
        language: {"language_name": name}
        for language, name in identity.language_names.items()
        if language in languages and name != words_for(language, {})["language_name"]
    }
    announcement = {language: _harmless(text) for language, text in identity.announcement.items()}
    options = {
        "llms": True,
        "last_changed": True,
        "open_graph": True,
        "open_graph_image": identity.image,
        "colour": _colour(identity),
        "logo_has_name": bool(identity.logo) and identity.logo_has_name,
        "dark_logo": identity.dark_logo,
        "announcement": text_option(announcement, languages[0]),
        "top_links": identity.top_links,
        "footer_links": identity.footer_links,
        "translated": _given(translated),
        "words": names,
    }
    return _given(options)


def _colour(identity: Identity) -> str | None:
    """Return the site's colour, or None if the theme's own serves better.

    With `colour`, the header is white, which hides a white logo. Links in a grey do not stand out from text.
    """
    parsed = colours.parse(identity.colour or "")
    is_grey = parsed and max(parsed[0]) - min(parsed[0]) < _FAINTEST_HUE
    return None if identity.is_logo_white or is_grey else identity.colour


def _texts(identity: Identity, language: str) -> dict[str, str]:
    texts = {key: text for key, each in identity.texts.items() if (text := localized(each, language))}
    return {key: _harmless(text) if key == "copyright" else _plain(text) for key, text in texts.items()}


def _social(urls: list[str]) -> list[dict[str, str]]:
    """Return `extra.social`, with the first link to each network."""
    found: dict[str, str] = {}
    for url in reversed(urls):
        host = f".{urlsplit(url.replace('[', '').replace(']', '')).hostname}"
        found |= {icon: url for domain, icon in _NETWORKS if host.endswith(f".{domain}")}
    return [{"icon": f"fontawesome/brands/{icon}", "link": url} for icon, url in sorted(found.items())]


def _plain(text: str) -> str:
    """Strip markup from the site's name or description, which the theme inserts without escaping."""
    text = re.sub(r'"([^"]*)"', r"“\1”", re.sub(r"</?[A-Za-z][^<>]*>", "", text))
    return " ".join(text.translate(str.maketrans('<>"', "‹›”")).split())


def _harmless(html: str) -> str:
    attributes = {"a": {"href"}, "img": {"src", "alt"}}
    cleaned = nh3.clean(html, tags=set(_TAGS.split()), attributes=attributes, link_rel=None)
    return re.sub(r"^(\s|<br>)+", "", " ".join(cleaned.split()))


def _given(values: dict[str, Any], unset: tuple[Any, ...] = _DEFAULTS) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in unset}

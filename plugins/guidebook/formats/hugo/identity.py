"""Read a Hugo site's logo, links and colour from its settings and those of common themes such as Docsy."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from guidebook.formats.hugo.addresses import address_of
from guidebook.formats.hugo.config import Site, enabled_languages, lowered
from guidebook.formats.hugo.content import content_files
from guidebook.formats.hugo.publishing import withholding_rule
from guidebook.reading.front_matter import split_page
from guidebook.reading.identity import (
    Identity,
    analytics_id,
    colour_in,
    file_address,
    link_option,
    link_target,
    web_url,
)
from guidebook.reading.model import Localized
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.values import mapping, nested, number, sequence, text_of

_STYLES = ("assets/scss/_variables_project.scss", "assets/scss/_variables.scss")


def read_identity(reader: Reader, site: Site) -> Identity:
    tree = reader.tree
    config, params = site.config, mapping(site.config.get("params"))
    settings = {code: site.settings[code] for code in enabled_languages(site)}

    def static_file(*names: object) -> str | None:
        addresses = filter(None, map(file_address, names))
        return next((each for each in addresses if tree.is_file(join(site.root, "static", each))), None)

    def by_language(*keys: str) -> Localized:
        merged = {code: mapping(each.get("params")) | each for code, each in settings.items()}
        return {
            code: text for code, each in merged.items() for key in keys if (text := text_of(each.get(key)))
        }

    groups = mapping(params.get("links")).values()
    social = [
        mapping(each).get("url") for group in (*groups, params.get("socialicons")) for each in sequence(group)
    ]
    tag = nested(config, "services", "googleanalytics", "id") or config.get("googleanalytics")
    logo = static_file(
        params.get("logo"), "img/logo.svg", "images/logo.svg", "img/logo.png", "images/logo.png"
    )
    docsy_logo = tree.first_file([join(site.root, "assets/icons/logo.svg")])
    return Identity(
        texts={
            "site_name": by_language("title"),
            "site_description": by_language("description"),
            "copyright": {code: text for code, each in settings.items() if (text := _copyright(each))},
        },
        logo=logo or (docsy_logo and "logo.svg"),
        files={"logo.svg": docsy_logo} if docsy_logo and not logo else {},
        favicon=static_file(params.get("favicon"), "favicon.ico", "favicons/favicon.ico", "favicon.png"),
        image=static_file(*sequence(params.get("images"))),
        colour=colour_in(tree, (join(site.root, each) for each in _STYLES), "$primary"),
        # The themes Learn and Relearn call their links to other sites "shortcuts".
        top_links=[link for menu in ("main", "shortcuts") for link in _links(_entries(reader, site, menu))],
        footer_links=list(_links(_entries(reader, site, "footer"))),
        repo_url=web_url(params.get("github_project_repo") or params.get("github_repo")),
        social_urls=list(filter(None, map(web_url, social))),
        analytics=analytics_id(tag),
        language_names=by_language("languagename", "label"),
    )


def unlinked_entries(reader: Reader, site: Site) -> list[str]:
    """Return the names of main menu entries that have no URL and no children, and so cannot be links."""
    entries = next(iter(_entries(reader, site, "main").values()), [])
    parents = {text_of(each.get("parent")) for each in entries}
    return [
        name
        for each in entries
        if (name := text_of(each.get("name"))) and not (each.get("url") or each.get("pageref"))
        if (text_of(each.get("identifier")) or name) not in parents
    ]


def _copyright(settings: dict[str, Any]) -> str | None:
    written, year = mapping(settings.get("params")).get("copyright"), date.today().year
    if own := text_of(settings.get("copyright")):
        return _linked(own).replace("{year}", str(year))
    holders = _linked(text_of(mapping(written).get("authors") or written) or "").strip("| \n") or None
    return holders and (holders if re.search("©|&copy;|(?i:copyright)", holders) else f"© {year} {holders}")


def _linked(markdown: str) -> str:
    """Convert Markdown links to HTML. Themes render the copyright as Markdown."""
    return re.sub(r"\[([^][]++)\]\(((?:https?:/)?/[^\s()\"]++)\)", r'<a href="\2">\1</a>', markdown)


def _entries(reader: Reader, site: Site, menu: str) -> dict[str, list[dict[str, Any]]]:
    """Return a menu's entries by language, from the configuration and from front matter."""
    entries = {code: list(site.menus(code).get(menu, [])) for code in enabled_languages(site)}
    for file in content_files(reader, site, "", lambda name: name.count("/") < 2):
        meta = lowered(split_page(reader.tree.read(file.path)).meta)
        menus = meta.get("menus") or meta.get("menu")
        if menu in (menus if isinstance(menus, dict) else sequence(menus)) and not withholding_rule(
            meta, site.config
        ):
            url = meta.get("url") or f"/{address_of(file.name, None, meta, {})}"
            name = meta.get("linktitle") or meta.get("title")
            own = {"name": name, "weight": meta.get("weight"), "url": url}
            entries[file.code].append(own | mapping(nested(menus, menu)))
    return entries


def _links(every: dict[str, list[dict[str, Any]]], parent: str | None = None) -> Iterator[dict[str, Any]]:
    """Turn a menu into links. Translations are matched by identifier, or else by position."""
    menus = {
        code: sorted(
            (each for each in own if text_of(each.get("parent")) == parent),
            key=lambda each: number(each.get("weight")) or 0,
        )
        for code, own in every.items()
    }
    default, entries = next(iter(menus.items()), ("", []))
    for place, entry in enumerate(entries):
        key, target = text_of(entry.get("identifier")), link_target(entry.get("url") or entry.get("pageref"))
        twins = {
            code: next((each for each in others if key and each.get("identifier") == key), {})
            or (others[place] if len(others) == len(entries) else entry)
            for code, others in menus.items()
        }
        labels = {code: label for code, each in twins.items() if (label := text_of(each.get("name")))}
        own_name = key or text_of(entry.get("name"))
        inner = list(_links(every, own_name)) if own_name and not parent else []
        if labels and (inner or target):
            yield link_option(labels, default, **({"links": inner} if inner else {"to": target}))

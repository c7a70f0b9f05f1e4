"""The pages that a Docusaurus site keeps out of its sitemap."""

from urllib.parse import urlsplit

from msgspec.structs import replace

from guidebook.formats.docusaurus.config import Site, plugin_options, strings_in
from guidebook.formats.docusaurus.javascript import first_computed
from guidebook.reading.globs import address_matcher
from guidebook.reading.model import Guide
from guidebook.reading.reader import Reader
from guidebook.sources.tree import join
from guidebook.support.languages import match_language


def ignore_patterns(site: Site) -> tuple[str, ...]:
    plugins = plugin_options(site.config, "plugin-sitemap", "sitemap")
    return tuple(pattern for each in plugins for pattern in strings_in(each.get("ignorePatterns")))


def with_sitemap_rules(reader: Reader, site: Site, guides: list[Guide], folder: str = "") -> list[Guide]:
    """Exclude from the sitemap the guides whose upstream address matches `ignorePatterns`.

    `folder` is the path that upstream puts before each guide's slug.
    """
    if not (patterns := ignore_patterns(site)):
        return guides
    is_ignored = address_matcher(patterns, f"{reader.tree.source}:{site.file}")
    base = urlsplit(site.url or "/").path

    def address(guide: Guide) -> str:
        locale = match_language(guide.language, site.locales[1:]) or ""
        route = guide.route
        return join(base[1:], locale, join(folder, route.slug) if route.address is None else route.address)

    return [
        replace(each, visibility=replace(each.visibility, is_in_sitemap=False))
        if is_ignored(address(each))
        else each
        for each in guides
    ]


def name_sitemap_code(reader: Reader, site: Site) -> None:
    """Report the sitemap settings that are ignored because JavaScript computes them."""
    for options in plugin_options(site.config, "plugin-sitemap", "sitemap"):
        for key in ("ignorePatterns", "createSitemapItems"):
            if first_computed(options.get(key)):
                hint = "; write `ignorePatterns` out as a list"
                reader.ignore(f"the sitemap's {key}, which is computed,", site.file or "", key, hint)

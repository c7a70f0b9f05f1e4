"""Read one version of a Docusaurus site's docs, or its blog, pages or static files, in all languages."""

from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from guidebook.formats.docusaurus.blog import blog_plugins, read_blog
from guidebook.formats.docusaurus.config import (
    DocsPlugin,
    Site,
    find_root,
    pages_folder,
    pages_options,
    plugin_for,
    read_site,
    translated_folders,
)
from guidebook.formats.docusaurus.documents import read_document
from guidebook.formats.docusaurus.labels import Labels
from guidebook.formats.docusaurus.releases import held_versions, last_version, path_of_version
from guidebook.formats.docusaurus.selection import path_rule
from guidebook.formats.docusaurus.settings import client_redirects, name_what_is_ignored
from guidebook.formats.docusaurus.sidebars import read_outline
from guidebook.formats.docusaurus.sitemap import ignore_patterns, name_sitemap_code, with_sitemap_rules
from guidebook.reading.model import Guide, HeldVersions, LinkRules, Outline, Request, SiteData, SourceVersion
from guidebook.reading.reader import Reader
from guidebook.reading.redirects_file import read_redirects
from guidebook.reading.static_files import static_source
from guidebook.sources.tree import below, join
from guidebook.stored.lock import DEVELOPMENT
from guidebook.support.values import mapping, text_of

_BANNERS = (("none", ""), ("unreleased", "unreleased_version"), ("unmaintained", "old_version"))


def versions(request: Request) -> HeldVersions:
    return held_versions(request.tree, *_open(request)[1:])


def read(request: Request, version: str) -> SourceVersion:
    tree, (reader, site, plugin) = request.tree, _open(request)
    held = held_versions(tree, site, plugin)
    is_first = version == DEVELOPMENT or (
        not held.has_development and version == next(iter(held.releases.values()), "")
    )
    if version == DEVELOPMENT and not held.has_development and not request.options.release_ref:
        version = last_version(plugin, held)
    name = "current" if version == DEVELOPMENT else f"version-{version}"
    folder = plugin.folder if version == DEVELOPMENT else join(plugin.versioned("versioned_docs"), name)
    versioned_sidebar = join(plugin.versioned("versioned_sidebars"), f"{name}-sidebars.json")
    sidebar_file = plugin.sidebar_file if version == DEVELOPMENT else tree.first_file([versioned_sidebar])

    translated = translated_folders(site, request.languages, join(plugin.name, name))
    guides, settings = _guides(reader, site, plugin, folder, translated), plugin.settings_of(version)
    if settings.get("noIndex") is True:
        guides = [guide.hidden() for guide in guides]
    usual_path = "" if version == last_version(plugin, held) else version or "next"
    guides = with_sitemap_rules(
        reader, site, guides, join(plugin.route, path_of_version(plugin, version) or usual_path)
    )
    labels = Labels(reader, {language: f"{home}.json" for language, home in translated.items()})
    redirects = []
    if is_first:
        honoured = [each.name for each in blog_plugins(tree, site)] if request.options.blog else []
        name_what_is_ignored(reader, site, plugin, honoured)
    if is_first and not plugin.id:
        redirects += read_redirects(reader, join(site.root, "static/_redirects"))
        redirects += client_redirects(reader, site)
        name_sitemap_code(reader, site)
    return reader.source(
        **_shared_fields(site, request, folder, join(plugin.route, "{version}/{page}")),
        guides=guides,
        folders=(folder, *translated.values()),
        outline_file=sidebar_file,
        outline=read_outline(reader, sidebar_file, folder, guides, labels),
        version_labels=labels.of("version.label", text_of(settings.get("label"))) if not plugin.id else {},
        banner=dict(_BANNERS).get(str(settings.get("banner"))) if request.options.versioned else None,
        redirects=redirects,
    )


def read_standalone(request: Request) -> SourceVersion:
    reader, site, docs = _open(request)
    options, folder = pages_options(site), pages_folder(site)
    translated = translated_folders(site, request.languages, "docusaurus-plugin-content-pages")
    plugin = replace(docs, options=options | {"numberPrefixParser": False})
    route = text_of(options.get("routeBasePath")) or ""
    guides = [
        guide.as_standalone(join(route, guide.route.slug))
        for guide in _guides(reader, site, plugin, folder, translated, below(folder, site.root))
    ]
    return reader.source(
        **_shared_fields(site, request, folder, "{page}"),
        guides=with_sitemap_rules(reader, site, guides),
        folders=(folder, *translated.values()),
        # Standalone pages have no sidebar. The navbar, the footer and other pages link to them.
        outline=Outline(complete=True),
    )


def read_blogs(request: Request) -> SourceVersion:
    reader, site, _ = _open(request)
    plugins = blog_plugins(request.tree, site)
    found = [read_blog(reader, site, each) for each in plugins]
    homes = [each.folder for each in plugins if request.tree.is_folder(each.folder)]
    translated = [translated_folders(site, request.languages, each.i18n_name) for each in plugins]
    return reader.source(
        **_shared_fields(site, request, next(iter(homes), site.root), "{page}"),
        guides=with_sitemap_rules(reader, site, [guide for _, posts in found for guide in posts]),
        folders=(*homes, *(folder for each in translated for folder in each.values())) or ("blog",),
        outline=Outline(complete=True),
        blogs=[blog for blog, _ in found],
    )


def read_static(request: Request) -> SourceVersion:
    return static_source(request, [("", folder) for folder in _open(request)[1].static])


def bundled_files(request: Request) -> dict[str, str]:
    """Return the files, such as PDFs, that a Docusaurus build copied to `assets/files`, by their addresses.

    The result is empty if the tree contains no built site.
    """
    build = join(find_root(request.tree, join(request.options.path)) or "", "build")
    return {below(path, build): path for path in request.tree.files(f"{build}/assets/files")}


def _open(request: Request) -> tuple[Reader, Site, DocsPlugin]:
    reader, path = Reader(request), join(request.options.path)
    site = read_site(reader, path)
    return reader, site, plugin_for(request.tree, site, path)


def _guides(
    reader: Reader,
    site: Site,
    plugin: DocsPlugin,
    folder: str,
    translated: dict[str, str],
    known_as: str = "",
) -> list[Guide]:
    rule, guides = path_rule(reader, site, plugin.options), []
    for language, home in {reader.languages[0]: folder, **translated}.items():
        pages = reader.pages(home, rule, are_originals=home == folder, known_as=known_as)
        for page_id, path in pages.items():
            twin = None if home == folder else join(folder, below(path, home))
            if guide := read_document(reader, page_id, language, path, twin, plugin):
                guides.append(guide)
    return guides


def _shared_fields(site: Site, request: Request, folder: str, route: str) -> dict[str, Any]:
    docs = (each for plugin in site.plugins for each in (plugin.folder, plugin.versioned("versioned_docs")))
    blogs = (plugin.folder for plugin in blog_plugins(request.tree, site))
    return {
        "other_page_folders": (*docs, *blogs, pages_folder(site), site.i18n_folder),
        "links": LinkRules(
            roots=(folder, *site.static, site.root),
            static=site.static,
            prefixes={"@site/": site.root},
            route=route,
            trailing_slash=site.config.get("trailingSlash") is True,
            base_path=urlsplit(site.url or "/").path,
            prefers_addresses=True,
            tag_folder="tags" if "{version}" in route else None,
        ),
        "site": SiteData(
            params={"": site.config | mapping(site.config.get("customFields"))},
            data_folder=site.root or ".",
            file_roots=(site.root,),
            component_folders=(join(site.root, "src"),),
        ),
        "not_in_sitemap": ignore_patterns(site),
        "features": {"maths": "remark-math" in request.tree.text(site.file)},
    }

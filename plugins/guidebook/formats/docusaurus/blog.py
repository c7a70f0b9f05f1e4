"""The instances of the blog plugin, and the settings of each."""

import posixpath
from typing import Any

from msgspec import Struct

from guidebook.formats.docusaurus.changelog import committers, release_posts
from guidebook.formats.docusaurus.config import Site, plugin_options, translated_folders
from guidebook.formats.docusaurus.javascript import first_computed
from guidebook.formats.docusaurus.labels import Labels
from guidebook.formats.docusaurus.posts import Names, read_names, read_post
from guidebook.formats.docusaurus.selection import path_rule
from guidebook.reading.model import STANDALONE, Guide
from guidebook.reading.posts import Blog, FeedKind
from guidebook.reading.reader import Reader
from guidebook.sources.tree import Tree, below, join
from guidebook.support.languages import match_language
from guidebook.support.values import mapping, sequence, text_of

# A custom plugin with any of these options is treated as a wrapper of the blog plugin.
_BLOG_OPTIONS = ("blogTitle", "blogSidebarCount", "feedOptions", "postsPerPage", "showReadingTime")
_MUST_BE_KNOWN = """
    path routeBasePath postsPerPage tagsBasePath archiveBasePath pageBasePath authorsMapPath
    truncateMarker processBlogPosts ...
"""
_FEEDS: tuple[tuple[FeedKind, str], ...] = (("rss", "rss.xml"), ("atom", "atom.xml"), ("json", "feed.json"))


class BlogPlugin(Struct, frozen=True):
    # The plugin's name in `plugins`.
    name: str
    id: str
    folder: str
    options: dict[str, Any]
    # The changelog's path, for a plugin that makes a post of each release.
    changelog: str | None = None

    @property
    def i18n_name(self) -> str:
        return "-".join(filter(None, ("docusaurus-plugin-content-blog", self.id)))

    @property
    def route(self) -> str:
        return self.path_option("routeBasePath", "blog") or ""

    def path_option(self, key: str, default: str) -> str | None:
        value = self.options.get(key, default)
        return None if value is None else join(value if isinstance(value, str) else default)


def blog_plugins(tree: Tree, site: Site) -> list[BlogPlugin]:
    """Return the blog plugins that have posts."""
    listed = [sequence(each) for each in sequence(site.config.get("plugins"))]
    found = [("", each) for each in plugin_options(site.config, "content-blog", "blog")]
    found += [
        (text_of(each[0]) or "", each[1])
        for each in listed
        if len(each) == 2 and "content-blog" not in str(each[0]) and mapping(each[1]).keys() & _BLOG_OPTIONS
    ]
    named = (each for key in ("presets", "plugins") for each in sequence(site.config.get(key)))
    if not site.config or any(
        "classic" in each or "content-blog" in each for each in named if isinstance(each, str)
    ):
        found.append(("", {}))
    plugins = (_plugin(tree, site.root, name, options) for name, options in found)
    return list({each.id: each for each in plugins if each.changelog or tree.is_folder(each.folder)}.values())


def read_blog(reader: Reader, site: Site, plugin: BlogPlugin) -> tuple[Blog, list[Guide]]:
    for key in _MUST_BE_KNOWN.split():
        if first_computed(plugin.options.get(key)):
            reader.ignore(f"the blog's {key}, which is computed,", site.file or "", key)
    default = reader.languages[0]
    folders = {default: plugin.folder, **translated_folders(site, reader.languages, plugin.i18n_name)}
    changelog = plugin.changelog
    if changelog and (why := reader.page_rule(posixpath.basename(changelog), changelog)):
        reader.withhold(changelog, why)
        changelog = None
    from_changelog = committers(reader, changelog) if changelog else {}
    names = {
        language: read_names(
            reader, plugin.options, plugin.route, [folders.get(language, ""), plugin.folder], from_changelog
        )
        for language in reader.languages
    }
    posts = release_posts(reader, changelog, plugin.route) if changelog else []
    rule = path_rule(reader, site, plugin.options)
    for language, home in folders.items():
        if language == default and plugin.changelog:
            continue
        pages = reader.pages(
            home,
            rule,
            are_originals=language == default,
            id_prefix=join(STANDALONE, plugin.route),
            known_as=below(plugin.folder, site.root),
        )
        for name, path in pages.items():
            twin = None if home == plugin.folder else join(plugin.folder, below(path, home))
            if post := read_post(reader, name, language, path, twin, site.root, names[language]):
                posts.append(post)
    return _settings(reader, site, plugin, folders, names), posts


def _plugin(tree: Tree, root: str, name: str, options: dict[str, Any]) -> BlogPlugin:
    own_id, path = (text_of(options.get("id")) or "").removeprefix("default"), text_of(options.get("path"))
    if "changelog" in name.lower() and not path:
        # Docusaurus's own website has this plugin, and many other sites have copied it.
        file = tree.first_file(join(root, *up, "CHANGELOG.md") for up in ((), ("..",)))
        return BlogPlugin(name, "changelog", join(root, "changelog/source"), options, file)
    return BlogPlugin(name, own_id, join(root, path or "blog"), options)


def _settings(
    reader: Reader, site: Site, plugin: BlogPlugin, folders: dict[str, str], names: dict[str, Names]
) -> Blog:
    options, route, feed = plugin.options, plugin.route, mapping(plugin.options.get("feedOptions"))
    labels = Labels(reader, {language: join(home, "options.json") for language, home in folders.items()})
    kinds = sequence(feed.get("type", ["rss", "atom"]))
    size, limit = options.get("postsPerPage"), feed.get("limit", 20)
    archive = plugin.path_option("archiveBasePath", "archive")
    title = text_of(feed.get("title")) or f"{text_of(site.config.get('title')) or ''} Blog".strip()
    return Blog(
        address=route,
        titles=labels.of("title", text_of(options.get("blogTitle"))),
        descriptions=labels.of(
            "description", text_of(options.get("blogDescription") or feed.get("description"))
        ),
        page_size=None if size == "ALL" else size if isinstance(size, int) and size > 0 else 10,
        page_folder=plugin.path_option("pageBasePath", "page") or "",
        is_oldest_first=options.get("sortPosts") == "ascending",
        shows_reading_time=options.get("showReadingTime") is not False,
        archive=join(route, archive) if archive else None,
        tag_lists=(names[reader.languages[0]].tags_address,),
        author_list=names[reader.languages[0]].authors_address,
        authors={language: each.authors for language, each in names.items()},
        tags={language: each.tags for language, each in names.items()},
        feeds={join(route, file): kind for kind, file in _FEEDS if kind in kinds or "all" in kinds},
        feed_titles={reader.languages[0]: title},
        feed_size=limit if type(limit) is int and limit > 0 else None,
        id_roots={
            language: site.url + (f"{locale}/" if locale != site.locales[0] else "")
            for language in reader.languages
            if site.url and (locale := match_language(language, site.locales))
        },
        encodes_ids=False,
        trailing_slash=site.config.get("trailingSlash") is True,
    )

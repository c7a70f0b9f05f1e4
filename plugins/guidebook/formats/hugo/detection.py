"""Detect a Hugo site, and derive the Guidebook options that reproduce it."""

from typing import Any

from guidebook.formats.hugo.blog import blog_sections
from guidebook.formats.hugo.config import Site, enabled_languages, find_root, read_site
from guidebook.formats.hugo.identity import read_identity, unlinked_entries
from guidebook.formats.hugo.layouts import layouts_with_content
from guidebook.formats.hugo.releases import Releases, find_releases, listed_versions
from guidebook.reading.model import SIDEBAR_THEME, Detected
from guidebook.reading.reader import Reader
from guidebook.sources.releases import version_key
from guidebook.sources.tree import is_below, join
from guidebook.support.text import first_of
from guidebook.support.values import is_true, site_url_of, text_of

# The settings that `guidebook init` does not report as ignored. Each is supported, reported by other
# code, or relevant only to Hugo's own build.
_READ_SETTINGS = """
    baseurl title copyright params menu menus languages languagecode languagename defaultcontentlanguage
    defaultcontentlanguageinsubdir disablelanguages contentdir staticdir module theme permalinks uglyurls
    disablepathtolower removepathaccents taxonomies disablekinds pagination paginate paginatepath services
    googleanalytics rsslimit outputs outputformats mediatypes markup cascade ignorefiles builddrafts
    buildfuture buildexpired frontmatter timezone sitemap mainsections weight publishdir enablegitinfo
    enablerobotstxt imaging minify build caches security server timeout ignorelogs pygmentscodefences
    pygmentsuseclasses pygmentsstyle pygmentsuseclassic enablemissingtranslationplaceholders canonifyurls
"""


def detect(reader: Reader, path: str) -> Detected | None:
    root = find_root(reader.tree, path)
    if root is None or not (path == root or is_below(path, join(root, "content"))):
        return None
    site = read_site(reader, path)
    releases = find_releases(reader.tree, site, are_expected=True)
    options: dict[str, Any] = {
        "languages": enabled_languages(site),
        "url": join("{language}", releases.pattern, "{page}"),
        "prefix_default_language": is_true(site.config.get("defaultcontentlanguageinsubdir")),
    }
    if releases.names:
        options["versions"] = {"from": "website"}
    if not releases.has_development:
        options["versions"]["default"] = _default_release(site, releases)
        options["prefix_default_version"] = True
    source: dict[str, Any] = {"format": "hugo", "path": path}
    tasks = []
    if path == root:
        parts = {
            "standalone_pages": site.section,
            "blog": blog_sections(reader.tree, site),
            "static": reader.tree.is_folder(join(root, "static")),
        }
        source |= {name: True for name, is_there in parts.items() if is_there}
        tasks += [
            f'add "{name}" to `top_links`: its menu entry has no `url`'
            for name in unlinked_entries(reader, site)
        ]
        homes = ("index.html", "home.html", "_default/index.html", "_default/home.html")
        if layout := reader.tree.first_file(join(root, "layouts", each) for each in homes):
            tasks.append(f"look at the home page, which lacks what {layout} adds to it")
    else:
        tasks.append(f"set `blog`, `static` or `standalone_pages` to publish the site outside {path}")
    if layouts := layouts_with_content(reader.tree, site):
        tasks.append(f"write into the pages what {first_of(layouts, 3)} adds from data or front matter")
    title, url = text_of(site.config.get("title")), site_url_of(site.config.get("baseurl"))
    unread = [key for key in site.config if key not in _READ_SETTINGS.split()]
    identity = read_identity(reader, site) if path == root else None
    return Detected(
        {"website": source}, options, title, url, tasks, SIDEBAR_THEME, identity, root, unread_settings=unread
    )


def _default_release(site: Site, releases: Releases) -> str:
    names = {version_key(name): name for name in releases.names}
    chosen = next(filter(None, (names.get(version_key(each)) for each in listed_versions(site))), None)
    return "newest" if chosen in (None, releases.names[0]) else chosen

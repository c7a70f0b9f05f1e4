"""The options that publish a Docusaurus site as Docusaurus does."""

from typing import Any

from guidebook.file_names import is_markdown
from guidebook.formats.docusaurus.config import find_root, plugin_for, read_site
from guidebook.formats.docusaurus.releases import held_versions, last_version, path_of_version
from guidebook.formats.model import SIDEBAR_THEME, Detected
from guidebook.formats.reader import Reader
from guidebook.sources.lock import MOVING
from guidebook.sources.tree import is_below, join
from guidebook.values import text_of


def detect(reader: Reader, path: str) -> Detected | None:
    tree = reader.tree
    if find_root(tree, path) is None:
        return None
    site = read_site(reader, path)
    if path != site.root and not any(is_below(path, plugin.folder) for plugin in site.plugins):
        return None
    main = plugin_for(tree, site, path)
    sources: dict[str, dict[str, Any]] = {"website": {"format": "docusaurus", "path": path}}
    left_out = []
    for plugin in site.plugins if path == site.root else ():
        if plugin != main and tree.is_folder(plugin.folder):
            sources[plugin.id] = {
                "format": "docusaurus",
                "path": plugin.folder,
                "into": plugin.route or plugin.id,
                "url": "{language}/{page}",
                "versioned": False,
            }
            if held_versions(tree, plugin).releases:
                left_out.append(f"the releases of the docs plugin {plugin.id}; give it a site of its own")
    options: dict[str, Any] = {
        "languages": site.locales,
        "url": join("{language}", main.route, "{version}/{page}"),
    }
    held = held_versions(tree, main)
    last = last_version(main, held)
    if held.releases:
        is_newest = last == next(iter(held.releases.values())) and "lastVersion" not in main.options
        default = "newest" if is_newest else last or "current"
        options["versions"] = {
            "from": "website",
            "current": path_of_version(main, MOVING) or "next",
            "default": default,
        }
    elif current := path_of_version(main, MOVING):
        options["versions"] = {"current": current}
    options["prefix_default_version"] = bool(path_of_version(main, last))

    pages = tree.files(join(site.root, "src/pages"))
    if path == site.root and any(map(is_markdown, pages)):
        sources["website"]["standalone_pages"] = True
    if any(page.endswith((".js", ".jsx", ".tsx")) for page in pages):
        left_out.append(f"the React pages in {join(site.root, 'src/pages')}/; write them anew in content/")
    if tree.is_folder(join(site.root, "blog")):
        left_out.append(f"the blog in {join(site.root, 'blog')}/; send links to it with `elsewhere`")
    if site.url:
        options["elsewhere"] = {"/blog": f"{site.url}blog"}
    return Detected(sources, options, text_of(site.config.get("title")), site.url, left_out, SIDEBAR_THEME)

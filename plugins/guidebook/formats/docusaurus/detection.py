"""The options that publish a Docusaurus site as Docusaurus does."""

from typing import Any

from guidebook.formats.docusaurus.config import find_root, plugin_for, read_site
from guidebook.formats.docusaurus.reader import versions
from guidebook.formats.model import Detected, plain_request
from guidebook.formats.reader import Reader
from guidebook.sources.tree import is_below, join


def detect(reader: Reader, path: str) -> Detected | None:
    tree = reader.tree
    if find_root(tree, path) is None:
        return None
    site = read_site(reader, path)
    if path != site.root and not any(is_below(path, plugin.folder) for plugin in site.plugins):
        return None
    main = plugin_for(tree, site, path)
    sources: dict[str, dict[str, Any]] = {"website": {"format": "docusaurus", "path": path}}
    for plugin in site.plugins if path == site.root else ():
        if plugin != main and tree.is_folder(plugin.folder):
            sources[plugin.id] = {
                "format": "docusaurus",
                "path": plugin.folder,
                "into": plugin.route or plugin.id,
                "url": "{language}/{page}",
                "versioned": False,
            }
    options: dict[str, Any] = {
        "languages": site.locales,
        "url": join("{language}", main.route, "{version}/{page}"),
    }
    if versions(plain_request(tree, path)):
        options["versions"] = {
            "from": "website",
            "current": main.current_path or "next",
            "default": main.last_version or "newest",
        }
    parts = {"blog": "the blog", "src/pages": "the React pages"}
    left_out = [
        f"{what} ({join(site.root, folder)}/)"
        for folder, what in parts.items()
        if tree.is_folder(join(site.root, folder))
    ]
    if site.url:
        options["elsewhere"] = {"/blog": f"{site.url.rstrip('/')}/blog"}
    return Detected(sources, options, site.title, left_out or ["any blog and React pages"], is_large=True)

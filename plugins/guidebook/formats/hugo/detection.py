"""The options that publish a Hugo site as Hugo does."""

from typing import Any

from guidebook.formats.hugo.config import find_root, read_site
from guidebook.formats.hugo.reader import versions
from guidebook.formats.model import Detected, plain_request
from guidebook.formats.reader import Reader
from guidebook.sources.tree import is_below, join


def detect(reader: Reader, path: str) -> Detected | None:
    tree = reader.tree
    root = find_root(tree, path)
    if root is None or not (path == root or is_below(path, join(root, "content"))):
        return None
    site = read_site(reader, path)
    options: dict[str, Any] = {
        "languages": list(site.content),
        "url": join("{language}", site.section, "{version}/{page}"),
        "prefix_default_language": site.language_in_subdir,
    }
    if versions(plain_request(tree, path)):
        options["versions"] = {"from": "website"}
    home = next(iter(site.content.values()))
    others = [
        name
        for name, is_folder in tree.entries(home).items()
        if is_folder and site.section and not is_below(site.section, name)
    ]
    if site.url and others:
        options["elsewhere"] = {f"/{name}": f"{site.url.rstrip('/')}/{name}" for name in others}
    left_out = [f"{join(home, name)}/" for name in others] or ["any blog, and the theme's own pages"]
    return Detected(
        {"website": {"format": "hugo", "path": path}}, options, site.title, left_out, is_large=True
    )

"""The images and attachments that pages link to, each copied once under the digest of its content."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from guidebook.cache import Cache
from guidebook.findings import Finding, Origin
from guidebook.links.model import File, SitePath
from guidebook.links.svg_files import without_scripts
from guidebook.sources import lfs
from guidebook.sources.tree import Tree
from guidebook.text import digest
from guidebook_templates import FOLDER

MEDIA_FOLDER = "assets/media"
# No browser runs these as a page. Any other file from an untrusted source is served as plain text.
_INERT = re.compile(
    r"(?i)\.(a?png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|pdf|zip|t?gz|tar|xz|bz2|7z|(doc|xls|ppt)x?|od[tsp]|[ct]sv"
    r"|mp[34]|webm|mov|ogg|wav|txt|log|md|json|ya?ml|toml|ini|conf|sh|py|go|rs|c|h|java|proto|patch|diff|ipynb)$"
)


class Media(Struct, frozen=True):
    # Where each file is found: in the site, or at a URL if its content is out of reach.
    places: dict[File, SitePath | str] = {}
    contents: dict[str, bytes] = {}
    findings: list[Finding] = []


def gather_media(used: Mapping[File, list[str]], trusted: set[Tree], cache: Cache) -> Media:
    """`used` gives the editions that link to each file."""
    media = Media()
    by_tree: dict[Tree, list[File]] = defaultdict(list)
    for file in used:
        by_tree[file.tree].append(file)
    copies: dict[str, SitePath] = {}
    for tree, files in by_tree.items():
        tree.prefetch(file.path for file in files)
        contents = {file: tree.read(file.path) for file in files}
        pointers = set(filter(lfs.is_pointer, contents.values()))
        objects = tree.lfs_objects(pointers) if pointers else {}
        for file, content in contents.items():
            name = _safe_name(posixpath.basename(file.path), tree in trusted)
            if len(content) < 1024 and content in pointers:
                if content not in objects:
                    media.findings.append(_unresolved(file, used[file]))
                    if tree.forge:
                        media.places[file] = tree.forge.link("raw", file.path)
                        continue
                    name = "unavailable.svg"
                content = objects.get(content) or (FOLDER / "guidebook/unavailable.svg.j2").read_bytes()
            if name.lower().endswith(".svg") and tree not in trusted:
                content = _harmless(content, cache)
            key = digest(content, posixpath.splitext(name)[1].lower())[:12]
            media.places[file] = copies.setdefault(key, SitePath(f"{MEDIA_FOLDER}/{key}/{name}"))
            media.contents[copies[key].path] = content
    return media


def _safe_name(name: str, is_trusted: bool) -> str:
    name = re.sub(r"[^\w.-]+", "-", name).lstrip(".")[-80:]
    return name if is_trusted or _INERT.search(name) else f"{name}.txt"


def _harmless(svg: bytes, cache: Cache) -> bytes:
    key = cache.key("svg", digest(svg))
    if (changed := cache.get(key, bytes)) is None:
        cleaned = without_scripts(svg)
        changed = b"" if cleaned is svg else cleaned
        cache.put(key, changed)
    return changed or svg


def _unresolved(file: File, editions: list[str]) -> Finding:
    hint = "; install git-lfs and run `guidebook update`, or `git lfs pull` in a local folder"
    message = "this is a Git LFS pointer whose content cannot be had"
    return Finding(
        "lfs-pointer", message, Origin(file.tree.source, file.path), hint, tuple(dict.fromkeys(editions))
    )

"""Decide where the sources' images and other files are published.

Static files keep their address. Other files that pages link to get a content hash in their address.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from guidebook.catalog.model import Catalog, File, GuidePage
from guidebook.findings import Finding, Origin
from guidebook.links.model import Linked, SitePath
from guidebook.links.svg_files import without_scripts
from guidebook.sources import lfs
from guidebook.support.cache import Cache
from guidebook.support.file_names import is_inert
from guidebook.support.text import digest
from guidebook.support.values import grouped
from guidebook_templates import FOLDER

MEDIA_FOLDER = "assets/media"


class Media(Struct, frozen=True):
    # Each file's place: a path in the site, or a URL if its content is not available.
    places: dict[File, SitePath | str] = {}
    # The content digest of each linked file that is in the site.
    digests: dict[File | SitePath, str] = {}
    contents: dict[str, bytes] = {}
    findings: list[Finding] = []


def gather_media(links: Mapping[GuidePage, Linked], catalog: Catalog, cache: Cache) -> Media:
    """Read the static files and those that pages link to, and give each its place in the site."""
    # The editions that link to each file.
    used: dict[File, list[str]] = defaultdict(list)
    in_place: set[SitePath] = set()
    for page, linked in links.items():
        for destination in linked.all_destinations:
            if isinstance(destination.target, File):
                used[destination.target].append(str(page.edition))
            elif isinstance(destination.target, SitePath):
                in_place.add(destination.target)
    media, trusted = Media(), catalog.trusted_trees()
    # Match by the tree's identity, since two sources can share a repository.
    addresses = {(file.tree.identity, file.path): address for address, file in catalog.static.items()}
    copies: dict[str, SitePath] = {}
    for file, content in _contents(dict.fromkeys([*catalog.static.values(), *used])):
        name = _safe_name(posixpath.basename(file.path), file.tree in trusted)
        if content is None:
            media.findings.append(_unresolved(file, used.get(file, [])))
            if file.tree.forge or file not in used:
                media.places[file] = file.tree.forge.link("raw", file.path) if file.tree.forge else ""
                continue
            name, content = "unavailable.svg", (FOLDER / "guidebook/unavailable.svg.j2").read_bytes()
            addresses.pop((file.tree.identity, file.path), None)
        if name.lower().endswith(".svg") and file.tree not in trusted:
            content = cache.call(bytes, without_scripts, content)
        if file in used:
            media.digests[file] = digest(content, posixpath.splitext(name)[1].lower())[:12]
        if address := addresses.get((file.tree.identity, file.path)):
            place = SitePath(address)
        else:
            key = media.digests[file]
            place = copies.setdefault(key, SitePath(f"{MEDIA_FOLDER}/{key}/{name}"))
        media.places[file] = place
        media.contents.setdefault(place.path, content)
    for place in in_place:
        if (content := content_in_place(place.path, media, catalog)) is not None:
            media.digests[place] = digest(content)[:12]
    return media


def content_in_place(path: str, media: Media, catalog: Catalog) -> bytes | None:
    """Return the content of a static file or a `docs_dir` file, or None if `path` is neither.

    These are the files whose address stays the same when their content changes.
    """
    if path in catalog.own_files and catalog.own_tree.is_file(path):
        return catalog.own_tree.read(path)
    return media.contents.get(path) if path in catalog.static else None


def _contents(files: Iterable[File]) -> Iterator[tuple[File, bytes | None]]:
    """Yield each file with its content, which is None for a Git LFS pointer that cannot be resolved."""
    for tree, own in grouped(files, lambda file: file.tree).items():
        tree.prefetch(file.path for file in own)
        contents = {file: tree.read(file.path) for file in own}
        pointers = set(filter(lfs.is_pointer, contents.values()))
        objects = tree.lfs_objects(pointers) if pointers else {}
        for file, content in contents.items():
            yield file, objects.get(content) if len(content) < 1024 and content in pointers else content


def _safe_name(name: str, is_trusted: bool) -> str:
    """Return the file's name, with `.txt` added if a browser could run it and its source is untrusted."""
    name = re.sub(r"[^\w.-]+", "-", name).lstrip(".")[-80:]
    return name if is_trusted or is_inert(name) else f"{name}.txt"


def _unresolved(file: File, editions: list[str]) -> Finding:
    hint = "; install git-lfs and run `guidebook update`, or `git lfs pull` in a local folder"
    message = "this is a Git LFS pointer whose content cannot be had"
    return Finding(
        "lfs-pointer", message, Origin(file.tree.source, file.path), hint, tuple(dict.fromkeys(editions))
    )

"""The files that the site has once, whatever its editions."""

import posixpath
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from guidebook.book import Book
from guidebook.file_names import HOST_DOT_NAMES
from guidebook.options import Host
from guidebook.publish import hosts
from guidebook.publish.feeds import feed_files
from guidebook.publish.headers import merge_headers, own_headers
from guidebook.publish.indexes import index_files
from guidebook.publish.llms import llms_files
from guidebook.publish.manifest import MANIFEST, Manifest
from guidebook.publish.output import LAST_FILES, SiteFolder, spellings_of
from guidebook.sources.tree import enclosing_folders


class OwnFiles(Struct, frozen=True):
    """What needs only the book, and none of the editions' output."""

    manifest: Manifest
    indexes: dict[str, bytes]

    redirects: dict[str, bytes]
    warnings: list[str]


def own_files(book: Book, manifest: Manifest, host: Host) -> OwnFiles:
    warnings: list[str] = []
    return OwnFiles(manifest, index_files(book), hosts.redirect_files(book, host, warnings), warnings)


def finish_site(
    book: Book,
    folder: SiteFolder,
    own: OwnFiles,
    written: Iterable[str],
    files: dict[str, bytes],
    host: Host,
    is_preview: bool,
) -> list[str]:
    """`written` is in the site's folder already, and `files` is the rest of the editions' output.

    Returns warnings about redirects that had no room, and about the host's limits.
    """
    warnings, pages = list(own.warnings), set(written)
    llms = llms_files(book) if book.project.options.llms else {}
    # A feed or an `llms.txt` that the site brings itself is kept.
    made = {
        name: content
        for name, content in (feed_files(book) | llms).items()
        if name not in book.catalog.static
    }
    files = _with_media(made | files | own.indexes, book.media.contents, pages, warnings)
    spellings, taken = spellings_of(pages), {*pages, *files, MANIFEST, "_headers", "_redirects"}
    for name, content in own.redirects.items():
        if in_the_way := taken.intersection(_folders_around(name)):
            warnings.append(f"no redirect is written at /{name}, because {min(in_the_way)} is a file")
        # What the site brings itself beats a stub. Its `_redirects` has been merged into ours.
        elif not folder.is_taken(name, spellings) and (name not in files or name == "_redirects"):
            files[name] = content
    authored = [files.get("_headers", b""), *(each.tree.read(each.path) for each in book.catalog.headers)]
    ours = own_headers(book, files, is_preview) if host != "static" or is_preview else ""
    if headers := merge_headers([ours, *(each.decode("utf-8-sig", "replace") for each in authored)]):
        files["_headers"] = headers.encode()
    files[MANIFEST] = msgspec.json.encode(own.manifest)

    folder.write({name: content for name, content in files.items() if name not in LAST_FILES})
    size = folder.finish(
        {name: files[name] for name in LAST_FILES}, pages | files.keys(), _hidden_names(book)
    )
    return [*warnings, *hosts.limit_warnings(host, len(pages) + len(files), size, files)]


def _with_media(
    files: dict[str, bytes], media: dict[str, bytes], pages: set[str], warnings: list[str]
) -> dict[str, bytes]:
    """A static file yields to the theme's and to other plugins', which were not known when it was chosen."""
    taken, joined = pages | files.keys(), dict(files)
    folders = {folder for name in taken for folder in _folders_around(name)} if media else set()
    for name, content in media.items():
        if name in taken or name in folders or taken.intersection(_folders_around(name)):
            warnings.append(f"the static file {name} is not published: the site has one of its own there")
        else:
            joined[name] = content
    return joined


def _hidden_names(book: Book) -> set[str]:
    """Return the hidden names at the site's root that a build may have written, and so may delete."""
    static = (
        name for each in book.catalog.sources[book.catalog.default.version] for name in each.static_files
    )
    names = {name.partition("/")[0] for name in (*static, *book.project.own_files)}
    return {*HOST_DOT_NAMES, *names} - {".git"}


def _folders_around(name: str) -> list[str]:
    return enclosing_folders(posixpath.dirname(name))

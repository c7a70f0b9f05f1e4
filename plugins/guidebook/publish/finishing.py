"""The files that the site has once, whatever its editions."""

import posixpath
from collections.abc import Iterable

import msgspec

from guidebook.book import Book
from guidebook.options import Host
from guidebook.publish import hosts
from guidebook.publish.indexes import index_files
from guidebook.publish.manifest import MANIFEST, Manifest
from guidebook.publish.output import LAST_FILES, SiteFolder, spellings_of
from guidebook.sources.tree import enclosing_folders


def finish_site(
    book: Book,
    folder: SiteFolder,
    manifest: Manifest,
    written: Iterable[str],
    files: dict[str, bytes],
    host: Host,
    is_preview: bool,
) -> list[str]:
    """`written` is in the site's folder already, and `files` is the rest of the editions' output.

    Returns warnings about redirects that had no room, and about the host's limits.
    """
    warnings: list[str] = []
    redirects, pages = hosts.redirect_files(book, host, warnings), set(written)
    files = files | book.media.contents | index_files(book)
    spellings, taken = spellings_of(pages), {*pages, *files, MANIFEST, "_headers", "_redirects"}
    for name, content in redirects.items():
        if in_the_way := taken.intersection(enclosing_folders(posixpath.dirname(name))):
            warnings.append(f"no redirect is written at /{name}, because {min(in_the_way)} is a file")
        # What the site brings itself beats a stub. Its `_redirects` has been merged into ours.
        elif not folder.is_taken(name, spellings) and (name not in files or name == "_redirects"):
            files[name] = content
    if host != "static" or is_preview:
        ours = hosts.headers_file(book.project.base_path, files, is_preview)
        files["_headers"] = ours + files.get("_headers", b"")
    files[MANIFEST] = msgspec.json.encode(manifest)

    folder.write({name: content for name, content in files.items() if name not in LAST_FILES})
    size = folder.finish({name: files[name] for name in LAST_FILES}, pages | files.keys())
    return [*warnings, *hosts.limit_warnings(host, len(pages) + len(files), size, files)]

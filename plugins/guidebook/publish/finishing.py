"""The files that the site has once, whatever its editions."""

from collections.abc import Iterable

import msgspec

from guidebook.book import Book
from guidebook.options import Host
from guidebook.publish import hosts, output
from guidebook.publish.indexes import index_files
from guidebook.publish.manifest import MANIFEST, Manifest
from guidebook.publish.stylesheet import stylesheet


def finish_site(
    book: Book,
    manifest: Manifest,
    written: Iterable[str],
    files: dict[str, bytes],
    host: Host,
    is_preview: bool,
) -> list[str]:
    """`written` is in the site's folder already, and `files` is the rest of the editions' output.

    Returns warnings about the host's limits.
    """
    warnings: list[str] = []
    redirects = hosts.redirect_files(book, host, warnings)
    root, pages = book.project.site_dir, set(written)
    spellings = {name.lower(): name for name in pages}
    # What the site brings itself beats a stub. Its `_redirects` has been merged into ours.
    stubs = {
        name: content
        for name, content in redirects.items()
        if not output.is_taken(root, name, spellings) and (name not in files or name == "_redirects")
    }
    files = files | stubs | book.media.contents | index_files(book) | dict([stylesheet(is_preview)])
    if host != "static" or is_preview:
        ours = hosts.headers_file(book.project.base_path, files, is_preview)
        files["_headers"] = ours + files.get("_headers", b"")
    files[MANIFEST] = msgspec.json.encode(manifest)

    output.write_changed(root, {name: content for name, content in files.items() if name not in output.SEALS})
    size = output.seal(root, {name: files[name] for name in output.SEALS}, pages | files.keys())
    return [*warnings, *hosts.limit_warnings(host, len(pages) + len(files), size, files)]

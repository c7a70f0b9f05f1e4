"""Redirect the addresses that upstream's generator published but Guidebook does not, such as tag pages."""

import posixpath
from collections.abc import Iterator

from guidebook.book import Book
from guidebook.catalog.addresses import fill
from guidebook.catalog.formats import formats
from guidebook.catalog.model import Catalog
from guidebook.compose.urls import encoded
from guidebook.reading.model import Request
from guidebook.sources.tree import Tree, join
from guidebook.support.text import digest

_HEADER = "# Where the site's former generator had copies of files, and lists of tags.\n"


def old_address_rules(book: Book) -> str:
    """Return a `_redirects` file for the former generator's addresses, or "" if none needs a redirect."""
    rules = dict(_rules(book))
    return "".join([_HEADER, *(f"{old} {new} 301\n" for old, new in rules.items())]) if rules else ""


def _rules(book: Book) -> Iterator[tuple[str, str]]:
    catalog = book.catalog
    sources = catalog.sources[catalog.default.version]
    readers = [
        (each, read)
        for each in sources
        if each.options.static and (read := formats()[each.options.format].built_copies)
    ]
    if not readers:
        return
    source, read = readers[0]
    copies = dict(
        _copies(book, source.tree, read(Request(source.tree, source.options, book.project.languages)))
    )
    yield from ((f"/{encoded(old)}", url) for old, url in sorted(copies.items()))
    yield from _tag_lists(catalog)
    # The former generator built each language as a separate site, with its own copy of every static file.
    # Guidebook publishes one copy, so redirect `/zh/img/*` to `/img/*`, for example.
    folders = {posixpath.dirname(path) for path in copies}
    folders |= {path.partition("/")[0] for path in catalog.static if "/" in path}
    files = {"sitemap.xml", *(path for path in catalog.static if "/" not in path and path != "_headers")}
    for language in catalog.languages[1:]:
        yield from ((f"/{language}/{encoded(each)}", f"/{encoded(each)}") for each in sorted(files))
        for folder in map(encoded, sorted(folders)):
            yield f"/{language}/{folder}/*", f"/{folder}/:splat"


def _copies(book: Book, tree: Tree, built: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield (old address, new URL) for each file that upstream's generator copied into its built site.

    Files are matched by their content.
    """
    now = {digest(content): address for address, content in book.media.contents.items()} if built else {}
    for address, path in built.items():
        if found := now.get(digest(tree.read(path))):
            yield address, f"/{encoded(found)}"


def _tag_lists(catalog: Catalog) -> Iterator[tuple[str, str]]:
    """Yield redirects from tag pages, which Guidebook does not build, to the documentation's first page."""
    for edition, contents in catalog.editions.items():
        for source in catalog.sources[edition.version]:
            if source.links.tag_folder and any(each.meta.get("tags") for each in source.guides):
                is_named = source.options.versioned and edition.version != catalog.default.version
                language = edition.language if edition.language != catalog.default.language else ""
                folder = join(
                    language, fill(source.links.route or "", "", edition.version if is_named else "")
                )
                page = catalog.page_at(folder) or contents.home
                yield f"/{encoded(join(folder, source.links.tag_folder))}/*", f"/{encoded(page.address)}"

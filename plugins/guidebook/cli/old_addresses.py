"""Redirects from the addresses that only upstream's generator has, such as its copies of files."""

import posixpath
from collections.abc import Iterator

from guidebook.book import Book
from guidebook.catalog.addresses import fill
from guidebook.catalog.model import Catalog
from guidebook.compose.content import url_of
from guidebook.compose.urls import encoded
from guidebook.formats.known import FORMATS
from guidebook.links.model import Destination, File, SitePath
from guidebook.sources.tree import join

_HEADER = "# Where the site's former generator had copies of files, and lists of tags.\n"


def old_address_rules(book: Book) -> str:
    """As the text of a `_redirects`. Empty if there are none."""
    rules = dict(_rules(book))
    return "".join([_HEADER, *(f"{old} {new} 301\n" for old, new in rules.items())]) if rules else ""


def _rules(book: Book) -> Iterator[tuple[str, str]]:
    catalog = book.catalog
    if not any(FORMATS[each.format].copy_of for each in book.project.options.sources.values() if each.static):
        return
    copies = dict(_copies(book))
    yield from ((f"/{encoded(old)}", url) for old, url in sorted(copies.items()))
    yield from _tag_lists(catalog)
    # Such a generator builds each language as a site of its own, with all files.
    folders = {posixpath.dirname(path) for path in copies}
    folders |= {path.partition("/")[0] for path in catalog.static if "/" in path}
    files = {"sitemap.xml", *(path for path in catalog.static if "/" not in path and path != "_headers")}
    for language in catalog.languages[1:]:
        yield from ((f"/{language}/{encoded(each)}", f"/{encoded(each)}") for each in sorted(files))
        for folder in map(encoded, sorted(folders)):
            yield f"/{language}/{folder}/*", f"/{folder}/:splat"


def _copies(book: Book) -> Iterator[tuple[str, str]]:
    """Each old address, and where the file is now: in the site, or on its forge."""
    uses = {
        (page.guide.source, destination.target, link.is_image)
        for page, linked in book.links.items()
        for link, destination in zip(book.articles[page.guide].links, linked.destinations, strict=True)
        if isinstance(destination.target, File | SitePath | str) and "://" not in link.url
    }
    for source, target, is_image in uses:
        tree, copy_of = source.tree, FORMATS[source.options.format].copy_of
        if isinstance(target, SitePath):
            path = static.path if (static := book.catalog.static.get(target.path)) else None
        else:
            path = (
                target.path
                if isinstance(target, File)
                else tree.forge.path_of(target)
                if tree.forge
                else None
            )
        if copy_of and path and tree.is_file(path):
            yield copy_of(path, tree.read(path), is_image), url_of(Destination(target), "/", book.media)


def _tag_lists(catalog: Catalog) -> Iterator[tuple[str, str]]:
    """The documentation has none here, so they lead to its first page."""
    for edition, contents in catalog.editions.items():
        for source in catalog.sources[edition.version]:
            if source.links.tag_folder and any(each.meta.get("tags") for each in source.guides):
                is_named = source.options.versioned and edition.version != catalog.default.version
                language = edition.language if edition.language != catalog.default.language else ""
                folder = join(language, fill(source.links.route or "", "", edition.version * is_named))
                page = catalog.page_at(folder) or contents.home
                yield f"/{encoded(join(folder, source.links.tag_folder))}/*", f"/{encoded(page.address)}"

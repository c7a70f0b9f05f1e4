"""The files that list the site for other programs: the sitemap and `versions.json`."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping

from guidebook.book import Book
from guidebook.catalog.model import is_hidden
from guidebook.compose.urls import encoded
from guidebook.reading.globs import address_matcher
from guidebook.support.languages import language_tag
from guidebook.support.templating import render_template

# The limits of the sitemap protocol.
SITEMAP_URLS = 50_000
_SITEMAP_BYTES = 50 * 1024 * 1024


def sitemap(pages: Iterable[Mapping[str, str]], site_url: str) -> bytes:
    """Return a sitemap. It has no dates, so that builds are reproducible.

    Each item of `pages` maps a language to the page's address in that language.
    """
    # A sitemap's URLs have to be absolute.
    groups = [
        {language_tag(key): site_url + encoded(address) for key, address in page.items()}
        for page in pages
        if site_url
    ]
    return render_template("guidebook/sitemap.xml.j2", groups=groups).encode()


def sitemap_files(pages: list[dict[str, str]], site_url: str) -> dict[str, bytes]:
    """Return the sitemap files.

    If the pages exceed the limits for one sitemap, split them into several and list those in `sitemap.xml`.
    """
    parts: list[list[dict[str, str]]] = [[]]
    count = size = 0
    for page in pages if site_url else ():
        # Estimate the page's size in the sitemap. Each language has an entry, which contains its own URL and
        # the URLs of all languages. Allow 70 bytes of markup per URL.
        own_size = (len(page) + 1) * sum(len(site_url + encoded(each)) + 70 for each in page.values())
        count, size = count + len(page), size + own_size
        if count > SITEMAP_URLS or size > _SITEMAP_BYTES:
            parts.append([])
            count, size = len(page), own_size
        parts[-1].append(page)
    if len(parts) == 1:
        return {"sitemap.xml": sitemap(parts[0], site_url)}
    files = {f"sitemap-{number}.xml": sitemap(part, site_url) for number, part in enumerate(parts, 1)}
    index = render_template("guidebook/sitemap-index.xml.j2", urls=[site_url + name for name in files])
    return files | {"sitemap.xml": index.encode()}


def index_files(book: Book) -> dict[str, bytes]:
    pages: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    patterns = {pattern for each in book.catalog.all_sources for pattern in each.not_in_sitemap}
    is_ignored = address_matcher(sorted(patterns), "the sitemap")
    for page in book.pages:
        if page.kind == "guide":
            is_listed = page.guide.visibility.is_in_sitemap
        else:
            is_listed = not is_ignored(f"{book.project.base_path}/{page.address}")
        if is_listed and not is_hidden(page) and book.counterparts.canonical(page) is page:
            pages[page.edition.version, page.id][page.edition.language] = page.address
    sitemaps = sitemap_files(list(pages.values()), book.project.site_url)
    options = book.project.options.versions
    versions = [
        {"version": name, "title": options.titles.get(name, name), "aliases": []}
        | ({"properties": {"hidden": True}} if name in options.hidden else {})
        for name in dict.fromkeys(edition.version for edition in book.editions)
        if name in book.catalog.versions
    ]
    return {
        **sitemaps,
        "sitemap.xml.gz": gzip.compress(sitemaps["sitemap.xml"], compresslevel=1, mtime=0),
        "versions.json": json.dumps(versions, indent=1).encode(),
    }

"""The files that list the site for other programs: the sitemap and `versions.json`."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping

from guidebook.book import Book
from guidebook.compose.canonical import canonical_page
from guidebook.compose.urls import encoded
from guidebook.templating import render_template


def sitemap(pages: Iterable[Mapping[str, str]], site_url: str) -> bytes:
    """Each page is its address by language. Without dates, one lock file gives the same bytes."""
    # A sitemap's URLs have to be absolute.
    groups = [
        {key: site_url + encoded(address) for key, address in page.items()} for page in pages if site_url
    ]
    return render_template("guidebook/sitemap.xml.j2", groups=groups).encode()


def index_files(book: Book) -> dict[str, bytes]:
    pages: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for page in book.pages:
        if (page.kind == "listing" or not page.guide.is_hidden) and canonical_page(book, page) is page:
            pages[page.edition.version, page.id][page.edition.language] = page.address
    listed = sitemap(pages.values(), book.project.site_url)
    versions = [
        {"version": name, "title": name, "aliases": []}
        for name in dict.fromkeys(edition.version for edition in book.editions)
    ]
    return {
        "sitemap.xml": listed,
        "sitemap.xml.gz": gzip.compress(listed, compresslevel=1, mtime=0),
        "versions.json": json.dumps(versions, indent=1).encode(),
    }

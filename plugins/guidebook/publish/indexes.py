"""The files that list the site for other programs: the sitemap and `versions.json`."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable

from guidebook.book import Book
from guidebook.catalog.model import Page
from guidebook.publish.urls import encoded
from guidebook.templating import render_template


def sitemap(pages: Iterable[Page], site_url: str) -> bytes:
    """It has no dates, so that one lock file always gives the same bytes."""
    translations: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    # A sitemap's URLs have to be absolute.
    for page in pages if site_url else ():
        translations[page.edition.version, page.id][page.edition.language] = site_url + encoded(page.address)
    return render_template("guidebook/sitemap.xml.j2", groups=translations.values()).encode()


def index_files(book: Book) -> dict[str, bytes]:
    listed = sitemap(book.pages, book.project.site_url)
    versions = [
        {"version": name, "title": name, "aliases": []}
        for name in dict.fromkeys(edition.version for edition in book.editions)
    ]
    return {
        "sitemap.xml": listed,
        "sitemap.xml.gz": gzip.compress(listed, compresslevel=1, mtime=0),
        "versions.json": json.dumps(versions, indent=1).encode(),
    }

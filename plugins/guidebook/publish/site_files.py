"""The files that Guidebook writes without the theme, such as feeds, media and the sitemap."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

import msgspec

from guidebook.book import Book
from guidebook.compose.content import url_of
from guidebook.compose.frame import brand_of
from guidebook.findings import SITE, Finding, Origin
from guidebook.links.media import MEDIA_FOLDER
from guidebook.links.model import split_url
from guidebook.publish import hosts
from guidebook.publish.assets import on_demand_scripts, page_script, search_modules, stylesheet
from guidebook.publish.comparisons import comparison_files
from guidebook.publish.feeds import feed_files
from guidebook.publish.indexes import index_files
from guidebook.publish.llms import llms_files, markdown_copies
from guidebook.publish.output import LAST_FILES, SiteFolder, spellings_of
from guidebook.publish.written_pages import article_with_urls
from guidebook.sources.tree import enclosing_folders
from guidebook.stored.manifest import MANIFEST, Manifest
from guidebook.support.file_names import HOST_DOT_NAMES
from guidebook.support.text import decode

_MEDIA_PATH = re.compile(rf"{MEDIA_FOLDER}/\w+/[\w.%-]+")


def files_beside(book: Book) -> dict[str, bytes]:
    """Return the feeds, and the Markdown copies of the pages."""
    files = markdown_copies(book, book.pages) if book.project.options.llms else {}
    for language in dict.fromkeys(edition.language for edition in book.editions):
        files = feed_files(book, language) | files
    return unless_static(book, files)


def unless_static(book: Book, files: dict[str, bytes]) -> dict[str, bytes]:
    """Drop each generated file for which the site has a static file of the same name, such as `llms.txt`."""
    return {name: content for name, content in files.items() if name not in book.catalog.static}


def finish_site(
    book: Book,
    manifest: Manifest,
    folder: SiteFolder,
    sizes: dict[str, int],
    shared: dict[str, bytes],
    is_preview: bool,
    is_served: bool,
) -> list[Finding]:
    """Write the site-wide files, and return findings about name clashes and the host's limits.

    `sizes` maps each file that is already written to its size. `shared` contains the files that the editions
    produced and that are not written yet.
    """
    host, pages = "static" if is_served else book.project.options.host, set(sizes)
    files = unless_static(book, llms_files(book)) if book.project.options.llms else {}
    files |= shared | index_files(book) | comparison_files(book)
    files.update([stylesheet(is_preview or is_served, brand_of(book.project.options))])
    files.update([page_script(), *on_demand_scripts().values(), *search_modules()])
    findings = list(_add_media(files, book, pages))
    redirects, too_many = hosts.redirect_files(book, host)
    findings += [*too_many, *_add_redirects(files, book, redirects, pages, folder)]
    ours = hosts.own_headers(book, files, is_preview) if host != "static" or is_preview else ""
    authored = [
        decode(files.get("_headers", b""), strict=False),
        *(each.tree.text(each.path) for each in book.catalog.headers),
    ]
    if headers := hosts.merge_headers([ours, *authored]):
        files["_headers"] = headers.encode()
    files[MANIFEST] = msgspec.json.encode(manifest)
    folder.write({name: content for name, content in files.items() if name not in LAST_FILES})
    last_files = {name: files[name] for name in LAST_FILES if name in files}
    folder.finish(last_files, pages | files.keys(), _hidden_names(book))
    size = sum(sizes.values()) + sum(map(len, files.values()))
    return [*findings, *hosts.limit_findings(book, host, len(pages) + len(files), size, files)]


def _add_media(files: dict[str, bytes], book: Book, pages: set[str]) -> Iterator[Finding]:
    """Add the linked and static files to `files`. Report and skip any whose path is already in use."""
    taken = pages | files.keys()
    folders = {folder for name in taken for folder in _folders_around(name)} if book.media.contents else set()
    unused = _unused_media(book)
    for name, content in book.media.contents.items():
        if name in unused:
            continue
        if name in taken or name in folders or taken.intersection(_folders_around(name)):
            file = book.catalog.static.get(name)
            origin = Origin(file.tree.source, file.path) if file else Origin(SITE, name)
            message = f"/{name} is not published: the site has one of its own there"
            yield Finding("static-withheld", message, origin)
        else:
            files[name] = content


def _unused_media(book: Book) -> set[str]:
    """Return the paths of the media files that no page links to any more, because plugins removed links."""
    if not book.written.by_address:
        return set()
    linked, used = set[str](), set[str]()
    for page, links in book.links.items():
        linked.update(url_of(each, "", book.media) for each in links.destinations)
        used.update(url_of(each, "", book.media) for each in links.named.values())
        article, urls = article_with_urls(book, page, "")
        # Search the whole HTML of a changed article, since a plugin can reference a file in any attribute.
        used.update(_MEDIA_PATH.findall(article.html(urls)) if book.written[page].article else urls)
    kept = {unquote(split_url(each)[0]) for each in used}
    paths = {unquote(split_url(each)[0]) for each in linked}
    return {each for each in paths - kept if each.startswith(f"{MEDIA_FOLDER}/")}


def _add_redirects(
    files: dict[str, bytes], book: Book, redirects: dict[str, bytes], pages: set[str], folder: SiteFolder
) -> Iterator[Finding]:
    spellings, taken = spellings_of(pages), {*pages, *files, MANIFEST, "_headers", "_redirects"}
    for name, content in redirects.items():
        if in_the_way := taken.intersection(_folders_around(name)):
            message = f"no redirect is written at /{name}, because {min(in_the_way)} is a file"
            yield Finding(
                "redirect-unusable", message, Origin(SITE, book.project.lock_file.name), subject=name
            )
        # Never replace an existing file with a redirect page. Do replace the site's own `_redirects`, since
        # the generated one includes its rules.
        elif not folder.is_taken(name, spellings) and (name not in files or name == "_redirects"):
            files[name] = content


def _hidden_names(book: Book) -> set[str]:
    """Return the top-level dot files and folders that a build may have written, and so may delete."""
    static = (
        name for each in book.catalog.sources[book.catalog.default.version] for name in each.static_files
    )
    names = {name.partition("/")[0] for name in (*static, *book.project.own.files)}
    return {*HOST_DOT_NAMES, *names} - {".git"}


def _folders_around(name: str) -> list[str]:
    return enclosing_folders(posixpath.dirname(name))

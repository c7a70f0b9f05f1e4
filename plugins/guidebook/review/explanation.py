"""Explain whether a file is published, and where its title, chapter, weight and address come from."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from guidebook.book import Book
from guidebook.catalog.chapter_keys import named_chapter
from guidebook.catalog.model import File, GuidePage, Page, address_key, guide_pages
from guidebook.catalog.source_overlay import page_id
from guidebook.errors import GuidebookError
from guidebook.reading.model import Guide, SourceVersion
from guidebook.sources.folder import FolderTree
from guidebook.sources.releases import short_name
from guidebook.sources.tree import is_below, join
from guidebook.support.file_names import is_markdown, without_suffix
from guidebook.support.text import did_you_mean, first_of

# A heading, and a mapping from labels such as "Title" to the text printed for each.
Explanation = tuple[str, dict[str, str]]
# The codes of the findings that keep a file off the site.
_CAUSES = ("address-conflict", "page-unreadable", "translation-orphan", "static-withheld")


def explanations(book: Book, name: str) -> list[Explanation]:
    """Explain a file, an address or a page id. Raise an error if `name` is none of these."""
    if not name.strip():
        raise GuidebookError("give a file's path or a page's address, such as docs/install.md or /install/")
    if found := list(_explanations(book, name)):
        return found
    if os.path.isdir(name):  # noqa: PTH112
        raise GuidebookError(f'"{name}" is a folder; give one of its files')
    known = [text for page in book.links for text in (page.guide.path, f"/{page.address}")]
    raise GuidebookError(
        f'no source has the file "{name}", and no page that address{did_you_mean(name, known)}'
    )


def _explanations(book: Book, name: str) -> Iterator[Explanation]:
    """Explain the file `name` in each source that has it. Failing that, treat `name` as an address or id."""
    files: dict[tuple[str, str], SourceVersion] = {}
    for source in book.catalog.all_sources:
        if (path := _path_in(source, name)) is not None:
            files.setdefault((source.name, path), source)
    for (_, path), source in files.items():
        yield f"{source.name}:{path}", _file_facts(book, source, path)
    if files:
        return
    if (address := _address_in(name, book.project.base_path)) is None:
        return
    default = book.catalog.editions[book.catalog.default].pages
    if page := book.catalog.page_at(address) or default.get(without_suffix(address)):
        yield f"/{page.address}", _page_facts(book, page, [page])
    elif redirect := book.redirects.by_key.get(address_key(address)):
        cause = f"by {redirect.origin}" if redirect.origin else "as the page moved, or has a second address"
        yield redirect.source, {"Redirect": f"to {redirect.target}, {cause}"}
    elif static := book.catalog.static.get(address):
        yield f"/{address}", {"Published": f"as the static file {static.tree.source}:{static.path}"}


def _address_in(name: str, base_path: str) -> str | None:
    """Return the address that a URL or a path names, or None if it is neither."""
    try:
        path = unquote(urlsplit(name).path)
    except ValueError:
        return None
    return join(f"{path}/".removeprefix(f"{base_path}/"))


def _path_in(source: SourceVersion, name: str) -> str | None:
    """Return the path within `source` of the file that the user named, or None if there is no such file.

    `name` can be a path on disk, a path from the source's root, or a path from the source's docs folder.
    """
    tree, written = source.tree, name.removeprefix(f"{source.name}:")
    paths = [join(folder, written) for folder in ("", *source.folders[:1]) if not written.startswith("/")]
    # Ignore the errors that a symlink loop or a file outside the tree would raise.
    with suppress(OSError, RuntimeError, ValueError):
        if isinstance(tree, FolderTree):
            file = Path(name).absolute().parent.resolve() / Path(name).name
            paths.insert(0, file.relative_to(tree.root).as_posix())
    return next(filter(tree.is_file, paths), None)


def _file_facts(book: Book, source: SourceVersion, path: str) -> dict[str, str]:
    catalog, key = book.catalog, (source.name, path)
    published = guide_pages(catalog.by_address.values())
    pages = [each for each in published if (each.guide.source.name, each.guide.path) == key]
    if pages:
        return _page_facts(
            book, min(pages, key=lambda each: each.edition.language != each.guide.language), pages
        )
    return {"Source": _source(book, source), "Published": fate_of(book, source, path)}


def fate_of(book: Book, source: SourceVersion, path: str) -> str:
    """Say whether a file that has no page is published, as "yes, ..." or "no: ..."."""
    catalog, key = book.catalog, (source.name, path)
    for each in catalog.replaced:
        if (each.guide.source.name, each.guide.path) == key:
            return f"no: {each.by.source.name}:{each.by.path} takes its place, by `replace` or `keep_copies`"
    for finding in book.findings:
        if finding.code in _CAUSES and (finding.origin.source, finding.origin.path) == key:
            return f"no: {finding.message}{finding.hint}"
    for address, static in catalog.static.items():
        if (static.tree.source, static.path) == key:
            return f"yes, as a static file at /{address}"
    if source.is_own and path in catalog.own_files:
        return f"yes, as a file of `docs_dir` at /{path}"
    if File(source.tree, path) in book.media.places:
        return "yes, since a page links to it or shows it"
    if any(each.path == path for each in source.guides):
        return "no: a hook or a plugin removes it, or another page has its address"
    if catalog.withholding.is_withheld(source.tree, path):
        return f"no: {catalog.withholding.reason(source.tree, path, 'link')}"
    if not is_markdown(path):
        return "no: it is no Markdown page, and no page links to it or shows it"
    if not source.folders or any(is_below(path, folder) for folder in source.folders):
        return "no: the format does not read it"
    return f'no: it is outside the folder "{source.folders[0]}"'


def _page_facts(book: Book, page: Page, copies: Sequence[Page]) -> dict[str, str]:
    chapter = (
        f'"{page.place.chapter or "/"}"' if page.place else "none: it is a chapter's index, or is not listed"
    )
    if page.kind == "listing":
        return {"Published": "yes: it is a generated list of a chapter's pages, or of posts"}
    guide = page.guide
    rule = "only its address leads to it, as it is unlisted" if guide.is_unlisted else "no rule withholds it"
    if other := _displaced(book, page):
        rule += f", and it stands in the place of {other.source.name}:{other.path}"
    outcomes, file = guide.source.tree.outcomes, guide.source.tree.locate(guide.path)
    patches = dict.fromkeys(each.patch for each in outcomes if (each.path, each.state) == (file, "applied"))
    return {
        "File": f"{guide.source.name}:{guide.path}",
        **({"Corrected": f"by {', '.join(patches)}"} if patches else {}),
        "Source": _source(book, guide.source),
        "Published": f"yes, in {first_of([str(each.edition) for each in copies], 6)}: {rule}",
        "Page id": page.id,
        "Title": _title(book, page),
        "Chapter": f"{chapter}, from {_chapter_cause(book, page)}" if page.place else chapter,
        "Weight": _weight(book, page),
        "Address": f"/{page.address}, from {_address_cause(book, page)}",
    }


def _source(book: Book, source: SourceVersion) -> str:
    if source.is_own:
        return "the site's `docs_dir`"
    pins = (each for each in book.pins if (each.source, each.commit) == (source.name, source.tree.identity))
    pin = next(pins, None)
    state = f"{pin.repo} at {short_name(pin.ref)}, commit {pin.commit[:12]}" if pin else "the files on disk"
    return f"{source.name} ({source.options.format} format), {state}"


def _title(book: Book, page: GuidePage) -> str:
    navigation = book.navigations.get(page.edition)
    title = navigation.title(page) if navigation else book.articles.title(page.guide)
    causes = {
        "the option `pages`": navigation and navigation.override(page, "title"),
        "the option `chapters`": title != book.articles.title(page.guide),
        "its front matter": page.guide.title,
        "its first heading": book.articles[page.guide].title,
        "its file name": True,
    }
    return f'"{title}", from {next(cause for cause, holds in causes.items() if holds)}'


def _chapter_cause(book: Book, page: GuidePage) -> str:
    if book.project.own.nav is not None:
        return "its folder; `nav` decides the navigation"
    if page.id in book.catalog.editions[page.edition].ranks:
        return "`pages` in the option `chapters`"
    if page.place and page.place.chapter == named_chapter(page.original or page.guide):
        return "`chapter` in its front matter"
    is_in_folder = page.place and page.place.chapter == posixpath.dirname(page.id)
    return _outline_of(book, page) or ("its folder" if is_in_folder else "its source's outline")


def _outline_of(book: Book, page: GuidePage) -> str | None:
    """Return the sidebar or menu file that places the page in the navigation, searching all sources."""
    for source in book.catalog.sources[page.edition.version]:
        names = {each.id for each in source.guides if page_id(each, source.options) == page.id} | {page.id}
        if source.outline_file and not names.isdisjoint(source.outline.places):
            return f"{source.name}:{source.outline_file}"
    return None


def _weight(book: Book, page: GuidePage) -> str:
    options = book.project.options
    if (rank := book.catalog.editions[page.edition].ranks.get(page.id)) is not None:
        return f"it is sorted by pattern {rank + 1} of its chapter's `pages`"
    for name, configured in (("pages", options.pages), ("chapters", options.chapters)):
        for key in configured:
            if without_suffix(join(key)) == page.id and (given := configured[key].weight) is not None:
                return f"{given:g}, from the option `{name}`"
    weight = page.place.weight if page.place else page.guide.nav.weight
    if weight is None and page.guide.nav.order:
        return "none, so it is sorted by its file name, or by a list in an index page"
    if weight is None:
        return "none, so it is sorted by its title"
    cause = "its front matter or file name" if weight == page.guide.nav.weight else _outline_of(book, page)
    return f"{weight:g}, from {cause or 'its original, or the copy that it replaces'}"


def _displaced(book: Book, page: GuidePage) -> Guide | None:
    """Return the guide that this page replaces: an unpublished one from another source with the same id."""
    replaced = book.catalog.replaced
    return next((each.guide for each in replaced if (each.id, each.edition) == (page.id, page.edition)), None)


def _address_cause(book: Book, page: GuidePage) -> str:
    options = page.guide.source.options
    if (other := _displaced(book, page)) and not other.source.options.keep_copies:
        return "the copy that it replaces"
    keys = [f"`{key}` in its front matter" for key in ("url", "slug", "id") if key in page.guide.meta]
    used = [f"`{key}`" for key in ("into", "prefix") if getattr(options, key)]
    used = ["`rename`"] if page.id in map(without_suffix, options.rename.values()) else used
    parts = [*(keys[:1] or ["its path"]), *(f"the source's {each}" for each in used)]
    return f"{', '.join(parts)} and the pattern {options.url or book.project.options.url}"

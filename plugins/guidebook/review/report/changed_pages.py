"""Compare each changed page with the old site's, and group pages that have the same change."""

import base64
import mimetypes
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import unquote

from markupsafe import Markup
from msgspec import Struct

from guidebook import limits
from guidebook.book import Book
from guidebook.catalog.model import file_of
from guidebook.errors import GuidebookError
from guidebook.links.media import content_in_place
from guidebook.review.diff import Pair
from guidebook.review.report.comparing import compared
from guidebook.review.report.model import Block, Side
from guidebook.review.report.reading import read_article
from guidebook.review.report.shortening import shortened
from guidebook.review.report.writing import comparison_html, href_of
from guidebook.stored.manifest import ManifestPage, read_from_site
from guidebook.support.text import decode, digest
from guidebook.support.values import grouped


class PageChange(Struct, frozen=True):
    anchor: str
    # All the versions and languages of the page that have this same change. The report shows the first.
    pages: list[ManifestPage]
    html: Markup = Markup()
    # The approximate length of the displayed comparison, in characters.
    size: int = 0
    # Why the page could not be compared, or "" if it was.
    failure: str = ""


def page_changes(
    book: Book, old_site: str, read_page: Callable[[str], bytes], changed: Iterable[Pair]
) -> list[PageChange]:
    """Return each page's comparison, in the order of `changed`."""
    groups = list(grouped(changed, _change_key).values())
    compare = partial(_comparison, book, old_site, read_page)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(compare, [each[0] for each in groups[: limits.COMPARED_PAGES]]))
    too_many = f"Only the first {limits.COMPARED_PAGES} changed pages are compared."
    changes: dict[object, PageChange] = {}
    for number, pairs in enumerate(groups):
        result, first = results[number] if number < len(results) else too_many, pairs[0][1]
        key = (first.id, first.title, result if isinstance(result, str) else tuple(_edits(result)))
        if key not in changes:
            changes[key] = _change(book, old_site, first, result)
        changes[key].pages.extend(now for _, now in pairs)
    return list(changes.values())


def _change_key(pair: Pair) -> tuple[object, ...]:
    was, now = pair
    sources = ((each.digest, each.expanded, each.byline) for each in pair)
    return now.id, *(sources if now.has_new_source(was) else (was.visible, now.visible))


def _comparison(
    book: Book, old_site: str, read_page: Callable[[str], bytes], pair: Pair
) -> tuple[Block, ...] | str:
    """Return the page's comparison, or why it cannot be compared."""
    was, now = pair
    try:
        earlier = decode(read_from_site(old_site, file_of(was.address)), strict=False)
    except GuidebookError as error:
        return f"The earlier page could not be fetched: {error}."
    try:
        later = decode(read_page(file_of(now.address)), strict=False)
        new = read_article(later, now.address, partial(_is_replaced_image, book, old_site))
        return shortened(compared(read_article(earlier, was.address), new))
    except (GuidebookError, OSError) as error:
        return f"The page could not be compared: {error}."
    except RecursionError:
        return "It is nested too deeply to be compared."


def _is_replaced_image(book: Book, old_site: str, url: str) -> bool:
    """Whether an image's content changed while its address stayed the same."""
    path = unquote(url[1:])
    if not _is_image(path) or (content := content_in_place(path, book.media, book.catalog)) is None:
        return False
    try:
        return read_from_site(old_site, path) != content
    except GuidebookError:
        return False


def _is_image(path: str) -> bool:
    return (mimetypes.guess_type(path)[0] or "").startswith("image/")


def _change(book: Book, old_site: str, page: ManifestPage, result: tuple[Block, ...] | str) -> PageChange:
    name = digest(page.address)[:8]
    if isinstance(result, str):
        return PageChange(f"page-{name}", [], failure=result)
    if not any(block.has_changes for block in result):
        return PageChange(f"page-{name}", [])
    html = comparison_html(result, name, partial(_image_source, book, old_site))
    return PageChange(f"page-{name}", [], Markup(html), _size(result))


def _edits(blocks: Iterable[Block], side: Side = "") -> Iterator[object]:
    """Return the deleted and inserted text, without its context."""
    for block in blocks:
        if block.side or side:
            yield block.side, block.tag, block.attributes, block.html
        yield from _edits(block.children, block.side or side)
        for word in block.words:
            if word.side or block.side or side:
                alt = word.kind == "image" and word.text
                yield word.side, word.styles, word.relative_url or word.text, alt


def _size(blocks: Iterable[Block]) -> int:
    # Count a diagram as 1,000 characters, since it takes about as much room as a long paragraph.
    return sum(
        1000 if block.tag == "figure" else _size(block.children) if block.children else len(block.text) + 40
        for block in blocks
        if block.tag != "gap"
    )


def _image_source(book: Book, old_site: str, url: str, side: Side) -> str | None:
    href, path = href_of(url), unquote(url[1:])
    if not href or href == url:
        return url if href or url.startswith("data:image/") else None
    if side != "del" or (path in book.media.contents and path not in book.catalog.static):
        return href
    # Embed the old image in the report, since the old site may be a folder and will change.
    try:
        content = read_from_site(old_site, path)
    except GuidebookError:
        return None
    if len(content) > limits.COMPARED_IMAGE_BYTES or not _is_image(path):
        return None
    return f"data:{mimetypes.guess_type(path)[0]};base64,{base64.b64encode(content).decode()}"

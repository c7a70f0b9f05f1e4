"""The links and images that a page has in its front matter."""

import re
from collections.abc import Iterator
from contextlib import suppress

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.errors import TextError
from guidebook.findings import Problem
from guidebook.reading.landing_page import Parts, has_parts, icon_named, parts_of
from guidebook.reading.markdown.model import Link
from guidebook.reading.model import Guide
from guidebook.support.text import line_at
from guidebook.support.values import sequence, text_of


def image_of(guide: Guide) -> str | None:
    return text_of(next(iter(sequence(guide.meta.get("image") or guide.meta.get("images"))), None))


def parts_of_page(page: GuidePage) -> Parts | None:
    """Return the hero banner and sections in a page's front matter, or None if absent or invalid."""
    if _has_parts(page):
        with suppress(TextError):
            return parts_of(page.guide, page.original)
    return None


def part_problems(page: GuidePage, catalog: Catalog) -> Iterator[Problem]:
    def problem(code: str, message: str, written: str) -> Problem:
        line, file = _place_of(written, page, _file_texts(page))
        return Problem(code, message, line, include=file, subject=written)

    if not _has_parts(page):
        return
    try:
        sections = parts_of(page.guide, page.original).sections
    except TextError as error:
        yield problem(
            "page-unreadable", f"the hero and the sections are left out: {error.message}", "sections:"
        )
        return
    blogs = {each.blog.address for each in catalog.editions[page.edition].blogs.lists.values()}
    for section in sections:
        for name in (card.icon for card in section.cards if card.icon and not icon_named(card.icon)):
            yield problem("front-matter", f'the theme has no icon "{name}"', name)
        if section.posts and not (blogs if section.blog is None else section.blog.strip("/") in blogs):
            where = f' at "{section.blog}"' if section.blog else ""
            yield problem("front-matter", f"the site has no blog{where}", "posts:")


def front_matter_links(page: GuidePage, catalog: Catalog, has_open_graph: bool) -> Iterator[Link]:
    guide, urls = page.guide, dict[str, bool]()
    if (guide.post or has_open_graph) and (image := image_of(guide)):
        urls[image] = True
    if post := catalog.editions[page.edition].blogs.posts.get(page.id):
        urls |= {each.image: True for each in post.authors if each.image}
    if parts := parts_of_page(page):
        urls |= dict(parts.urls())
    texts = _file_texts(page) if urls else {}
    for url, is_image in urls.items():
        # Allow only safe URL schemes. Front matter does not pass through the HTML sanitiser.
        if re.match(r"(?i)https?://|mailto:|pathname://|[^:]*(?:[/?#]|$)", url):
            line, file = _place_of(url, page, texts)
            yield Link(url, line, is_image, file)


def _has_parts(page: GuidePage) -> bool:
    return not page.versioned and any(has_parts(each) for each in (page.guide, page.original) if each)


def _file_texts(page: GuidePage) -> dict[Guide, str]:
    """Return the whole text of a page's file, including its front matter.

    For a translation, also return the text of the original, whose front matter it may inherit.
    """
    guides = (each for each in (page.guide, page.original) if each and each.source is page.guide.source)
    return {guide: guide.source.tree.text(guide.path) for guide in dict.fromkeys(guides)}


def _place_of(written: str, page: GuidePage, texts: dict[Guide, str]) -> tuple[int, str]:
    """Return the line and file of a value in front matter."""
    own = page.guide
    for guide, text in texts.items():
        if written in text:
            line = line_at(text, text.index(written))
            return (line - guide.first_line + 1, "") if guide.path == own.path else (line, f"/{guide.path}")
    return 2 - own.first_line, ""

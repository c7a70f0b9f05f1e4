"""The links and images that a page has in its front matter."""

import re
from collections.abc import Iterator
from contextlib import suppress

from guidebook.catalog.model import Catalog, GuidePage
from guidebook.errors import TextError
from guidebook.findings import Problem
from guidebook.formats.model import Guide
from guidebook.formats.parts import Parts, has_parts, icon_named, parts_of
from guidebook.markdown.model import Link
from guidebook.text import line_at
from guidebook.values import sequence, text_of


def image_of(guide: Guide) -> str | None:
    """The picture that stands for the page."""
    return text_of(next(iter(sequence(guide.meta.get("image") or guide.meta.get("images"))), None))


def parts_of_page(page: GuidePage) -> Parts | None:
    """None also for parts that cannot be read."""
    with suppress(TextError):
        return parts_of(page.guide, page.original) if _has_parts(page) else None
    return None


def part_problems(page: GuidePage, catalog: Catalog) -> Iterator[Problem]:
    try:
        sections = parts_of(page.guide, page.original).sections if _has_parts(page) else []
    except TextError as error:
        message = f"the hero and the sections are left out: {error.message}"
        yield Problem("page-unreadable", message, _line_of("sections:", page.guide), subject="sections")
        return
    for name in (card.icon for each in sections for card in each.cards if card.icon):
        if not icon_named(name):
            yield Problem(
                "front-matter", f'the theme has no icon "{name}"', _line_of(name, page.guide), subject=name
            )
    blogs = (
        {each.blog.address for each in catalog.editions[page.edition].blogs.lists.values()}
        if sections
        else ()
    )
    for each in sections:
        if each.posts and not (blogs if each.blog is None else each.blog.strip("/") in blogs):
            message = f'there is no blog at "{each.blog}"' if each.blog else "the site has no blog"
            yield Problem("front-matter", message, _line_of("posts:", page.guide), subject="posts")


def front_matter_links(page: GuidePage, catalog: Catalog, has_open_graph: bool) -> list[Link]:
    """Their lines count from the body's first, like an article's."""
    guide, urls = page.guide, dict[str, bool]()
    if (guide.post or has_open_graph) and (image := image_of(guide)):
        urls[image] = True
    if post := catalog.editions[page.edition].blogs.posts.get(page.id):
        urls |= {each.image: True for each in post.authors if each.image}
    if parts := parts_of_page(page):
        urls |= dict(parts.urls())
    # Unlike the text, front matter has not been cleaned.
    return [Link(url, _line_of(url, guide), is_image) for url, is_image in urls.items() if _is_address(url)]


def _has_parts(page: GuidePage) -> bool:
    return not page.versioned and any(has_parts(each) for each in (page.guide, page.original) if each)


def _is_address(url: str) -> bool:
    return bool(re.match(r"(?i)https?://|mailto:|pathname://|[^:]*(?:[/?#]|$)", url))


def _line_of(written: str, guide: Guide) -> int:
    text = guide.source.tree.read(guide.path).decode(errors="replace")
    return line_at(text, max(text.find(written), 0)) - guide.first_line + 1

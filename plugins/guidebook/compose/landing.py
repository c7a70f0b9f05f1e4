"""A page that is made of parts: a hero, cards, logos and the latest posts."""

from markupsafe import Markup

from guidebook.book import Book
from guidebook.catalog.model import GuidePage
from guidebook.compose.content import href_of
from guidebook.compose.posts import BlogPages
from guidebook.reading.landing_page import Parts, icon_named
from guidebook.support.languages import Words
from guidebook.support.templating import render_template


def landing_html(
    page: GuidePage, parts: Parts, content: str, book: Book, blogs: BlogPages | None, words: Words
) -> str:
    """Render a page that is made of parts. `content` is its own text, which follows the hero.

    Without `blogs`, the latest posts are left out.
    """
    return render_template(
        "guidebook/landing.html",
        words=words,
        hero=parts.hero,
        content=Markup(content.strip()),
        sections=[
            (each, *(blogs.latest(page, each.blog, each.posts) if blogs else ([], None)))
            for each in parts.sections
        ],
        hrefs={url: href_of(each, page.address, book.media) for url, each in book.links[page].named.items()},
        icon=lambda name: Markup(icon_named(name) or ""),
    )

"""Prepare an article's HTML for one edition: add its title, its links and its table of contents."""

import re
from collections.abc import Container
from html import escape

from guidebook.catalog.model import File, Page
from guidebook.compose.urls import encoded, relative
from guidebook.links.media import Media
from guidebook.links.model import Destination, Linked, SitePath
from guidebook.reading.markdown.model import Article, Heading


def without_dead_links(html: str, linked: Linked, accepted: Container[tuple[str, ...]]) -> str:
    """Replace broken links with their plain text, if the baseline file lists them as accepted."""
    dead = {each.subject for each in linked.findings if each.code == "broken-link" and each.fault in accepted}
    for url in {each.target for each in linked.destinations if each.is_checked and each.fault in dead}:
        start = re.escape(escape(str(url)))
        html = re.sub(rf'(?s)<a\b[^>]*? href="{start}"[^>]*>(.*?)</a>', r"<span>\1</span>", html)
    return html


def href_of(destination: Destination, start: str, media: Media) -> str:
    """Return the link to a destination, relative to the page at `start`."""
    target = destination.target
    if isinstance(target, File):
        target = media.places.get(target, "")
    if isinstance(target, Page):
        is_here = target.address == start and destination.suffix.startswith("#")
        target = "" if is_here else relative(start, target.address)
    elif isinstance(target, SitePath):
        target = relative(start, target.path)
    return target + destination.suffix


def url_of(destination: Destination, root: str, media: Media) -> str:
    """Return a destination's URL for use outside its page. `root` is the URL of the site's root."""
    target = destination.target
    if isinstance(target, File):
        target = media.places.get(target, "")
    if not isinstance(target, str):
        target = root + encoded(target.path if isinstance(target, SitePath) else target.address)
    return target + destination.suffix


def content_of(article: Article, title: str, hrefs: list[str]) -> str:
    """Return the article's HTML. Add the title as an `h1` if the article has no title heading."""
    is_titled = article.has_top_heading or article.title == title
    return ("" if is_titled else f"<h1>{escape(title)}</h1>\n") + article.html(hrefs)


def retitled(html: str, title: str) -> str:
    """Replace the text of the first `h1` with the title."""
    heading = re.compile(r'(?s)(<h1\b[^>]*>).*?(?=<a class="headerlink"|</h1>)')
    return heading.sub(lambda found: found[1] + escape(title), html, count=1)


def outline_of(article: Article) -> list[Heading]:
    """Return the headings for the table of contents.

    Themes list only the headings under the first `h1`. If a page has several `h1` headings, nest all its
    headings under an extra, empty one.
    """
    headings = [heading for heading in article.headings if heading.id]
    if sum(heading.level == 1 for heading in headings) > 1:
        nested = (Heading(each.level + 1, each.id, each.text) for each in headings)
        return [Heading(1, headings[0].id, ""), *nested]
    return headings

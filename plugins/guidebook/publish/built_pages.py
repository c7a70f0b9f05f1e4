"""Compute digests of built pages for the manifest, so that two builds can be compared by their output."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import urlsplit

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.compose.model import ComposedEdition, ComposedPage
from guidebook.config.project import Project
from guidebook.support.text import digest

# Elements left out of the comparison: those that only previews have, and the edit and view buttons.
# `shared_parts.py` records the buttons once for the whole site.
NOT_COMPARED = ".gb-finding, .gb-findings, .gb-banner--preview, .md-content__button"
# Elements that are not part of the page's text.
NOT_TEXT = ".md-source-file, .md-feedback, #__comments, .headerlink, script, style, template"
# The theme's edit and view buttons. Their URLs differ in each version of a page.
_BUTTON = re.compile(rb'<a href="[^"]*+" title="[^"]*+" class="md-content__button .{0,2000}?</a>', re.S)
_LAYOUT_KEYS = ("hide", "icon", "status", "template")


class PageDigests(Struct, frozen=True, array_like=True):
    # A digest of the text, links and images. Upgrading a library seldom changes it.
    visible: str
    # A digest of the HTML without comments and spacing.
    markup: str


def digests_of(html: bytes, project: Project, page: ComposedPage | None = None) -> PageDigests:
    """Return digests of a built page's article, together with its title, description and layout settings."""
    # Cut out the `<article>` element first, since parsing it alone is several times faster than the whole
    # page.
    start, end = html.find(b"<article"), html.rfind(b"</article>")
    article = _without_own_url(html[start:end] if 0 <= start < end else html, project)
    title, meta = (page.title, page.meta) if page else ("", {})
    layout = repr([title, *map(meta.get, _LAYOUT_KEYS)])
    return _digests(_BUTTON.sub(b"", article), layout, str(meta.get("description")))


# Cached, since an article without its edit buttons is often identical in several versions.
@lru_cache(maxsize=2048)
def _digests(article: bytes, layout: str, description: str) -> PageDigests:
    tree = _parsed(article)
    for node in tree.css("[data-gb-finding]"):
        del node.attrs["data-gb-finding"]
    markup = "".join(part.split("-->", 1)[-1] for part in (tree.html or "").split("<!--"))
    remove_all(tree, NOT_TEXT)
    code = (node.text() for node in tree.css("pre"))
    visible = digest("".join(tree.text().split()), *code, *_addresses(tree), layout)
    return PageDigests(visible[:8], digest(" ".join(markup.split()), description)[:8])


def frames_of(edition: ComposedEdition, files: dict[str, bytes], project: Project) -> dict[str, list[str]]:
    """Return the texts and links in an edition's banners, header and footer.

    Each key describes a part of the page, such as "banner of v1.0/en".
    """
    banners = (page.menus.banner for page in edition.pages.values())
    frames = {f"banner of {edition.name}": sorted({each.text for each in banners if each})}
    # Read the header and footer from the 404 page, since it contains nothing specific to one page.
    if edition.not_found_folders and (html := files.get(f"{edition.not_found_folders[0]}404.html")):
        tree = _parsed(_without_own_url(html, project))
        remove_all(tree, f"head, .md-sidebar, .md-tabs, {NOT_TEXT}")
        texts = (" ".join(each.split()) for each in tree.text(separator="\0").split("\0"))
        base = urlsplit(project.site_url).path or "/"
        addresses = (
            f"/{each.removeprefix(base)}" if each.startswith(base) else each for each in _addresses(tree)
        )
        frames[f"header, footer or 404 page in {edition.language}"] = list(filter(None, [*texts, *addresses]))
    return frames


def _without_own_url(html: bytes, project: Project) -> bytes:
    # Replace both the preview's URL and the production URL with `/`, so that the two builds compare equal.
    for url in sorted({project.site_url, project.own_url} - {""}, reverse=True):
        html = html.replace(url.encode(), b"/")
    return html


def _parsed(html: bytes) -> LexborHTMLParser:
    tree = LexborHTMLParser(html)
    remove_all(tree, NOT_COMPARED)
    return tree


def remove_all(tree: LexborHTMLParser | LexborNode, selector: str) -> None:
    for node in tree.css(selector):
        node.decompose(recursive=False)


def _addresses(tree: LexborHTMLParser) -> Iterator[str]:
    for node in tree.css("a[href], [src], [srcset]"):
        attributes = node.attributes
        yield from (each for name in ("href", "src", "srcset", "alt") if (each := attributes.get(name)))

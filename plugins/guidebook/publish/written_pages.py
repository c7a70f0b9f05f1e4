"""Read a page back from its finished HTML, to learn what hooks and plugins did to it."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.book import Book
from guidebook.catalog.model import GuidePage
from guidebook.catalog.written import WrittenPage, text_key
from guidebook.compose.content import url_of
from guidebook.compose.model import ComposedPage
from guidebook.compose.urls import encoded
from guidebook.publish.built_pages import NOT_COMPARED, NOT_TEXT, remove_all
from guidebook.reading.markdown.model import Article, Link
from guidebook.reading.markdown.sections import split_sections, without_excluded
from guidebook.support.sequence_diff import runs
from guidebook.support.text import digest

# CSS selectors that find a page's article in various themes, the most specific first.
_ARTICLE_PLACES = ("article.md-content__inner", "[role=main]", "main", "article", "body")
# A CSS selector for the elements that the theme and Guidebook add to a page, such as tags and notices.
_NOT_OWN = f"{NOT_COMPARED}, {NOT_TEXT}, .md-tags, .gb-notice, .gb-cards"
# A CSS selector for the elements that Guidebook generates for blogs: a post's byline and tags, and lists of
# posts.
_AROUND = ".gb-around"
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_WORD = re.compile(r"\w+")


def changed_article(page: ComposedPage, content: str, final: str) -> WrittenPage:
    """Return what plugins changed in a page, by comparing `page.html` with the built file.

    `final` is the HTML of the built file. `content` is the article's HTML as it was passed to the theme.
    """
    is_intact = bool(content) and content in final
    if is_intact and content == page.html:
        return WrittenPage()
    given, shown = _own_part(page.html), _own_part(content) if is_intact else _article_in(final)
    texts = _replaced(_texts_in(given.css(_AROUND)), _texts_in(shown.css(_AROUND)))
    texts.pop(text_key(page.title), None)
    texts |= _changed_title(page.title, given, shown)
    # Remove the generated elements before comparing the articles. Keep them on a landing page, where they are
    # the page's content.
    for part in (given, shown):
        if not part.css_first(".gb-landing"):
            remove_all(part, _AROUND)
    if given.inner_html == shown.inner_html:
        return WrittenPage(texts=texts)
    # Keep the diagrams' source code only if no plugin changed their text. The source would reveal any removed
    # words.
    has_same_figures = _texts_in(given.css("figure, .mermaid")) == _texts_in(shown.css("figure, .mermaid"))
    return WrittenPage(
        has_lost_text=not _keeps(_words(given), _words(shown)),
        article=_as_article(shown, page, has_same_figures),
        texts=texts,
    )


def changed_headings(page: ComposedPage, content: str) -> tuple[str | None, dict[str, str]]:
    """Find the title and the headings from which a plugin removed words. `content` is the changed HTML.

    Return the new title, or None if it lost no words, and the new text of each such heading by its id. The
    text is "" for a heading that was removed.
    """
    given, shown = _own_part(page.html), _own_part(content)
    now = {each.id: each for each in shown.css(_HEADINGS)}
    texts = {text_key(each.text()) for each in shown.css(_HEADINGS)}
    changed = {}
    for old in given.css(_HEADINGS):
        new = now.get(old.id)
        is_kept = _keeps(_words(old), _words(new)) if new else text_key(old.text()) in texts
        if old.id and not is_kept:
            changed[old.id] = " ".join(new.text().split()) if new else ""
    return _changed_title(page.title, given, shown).get(text_key(page.title)), changed


def changed_texts(drawn: str, final: str, site_name: str, quoted: Iterable[str]) -> dict[str, str]:
    """Return the texts that plugins changed after the theme rendered a page, each with its replacement.

    `drawn` is the theme's output, and `final` is the written file. The result is keyed by `text_key`.
    `quoted` lists texts that describe the page but need not appear on it, such as its tags. Any of those that
    contains a removed word is replaced by "".
    """
    if drawn == final:
        return {}
    before, after = (_page_texts(each, site_name) for each in (drawn, final))
    replaced = _replaced(before, after)
    lost = set(_WORD.findall(" ".join(replaced))) - set(_WORD.findall(" ".join(after)))
    gone = {key: "" for key in map(text_key, quoted) if lost.intersection(_WORD.findall(key))}
    return gone | replaced


def article_with_urls(book: Book, page: GuidePage, root: str) -> tuple[Article, list[str]]:
    """Return a page's article, including plugins' changes, and the URL of each link in the article.

    Links within the site start with `root`, the URL of the site's root.
    """
    if article := book.written[page].article:
        return article, [_url_from(root, page.address, each) for each in article.links]
    return book.articles[page.guide], [
        url_of(each, root, book.media) for each in book.links[page].destinations
    ]


def _url_from(root: str, address: str, link: Link) -> str:
    if link.url.startswith("/") or re.match(r"[\w+.-]+:", link.url):
        return urljoin(root, link.url) if link.url.startswith("/") and urlsplit(root).netloc else link.url
    return root + urljoin(f"//site/{encoded(address)}", link.url).removeprefix("//site/")


def _own_part(html: str) -> LexborNode:
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    remove_all(body, _NOT_OWN)
    return body


def _article_in(html: str) -> LexborNode:
    tree = LexborHTMLParser(html)
    place = next(filter(None, map(tree.css_first, _ARTICLE_PLACES)), None)
    if place and place.tag == "body":
        remove_all(place, "nav, header, footer")
    return _own_part((place and place.inner_html) or "")


def _as_article(shown: LexborNode, page: ComposedPage, with_diagrams: bool) -> Article:
    html = shown.inner_html or ""
    # Replace each URL with a marker, at which the HTML is then split. The marker is the HTML's digest, which
    # cannot occur in the HTML itself.
    mark, links = digest(html), []
    for node in shown.css("[href], [src], [poster]"):
        for name, url in node.attributes.items():
            # Skip SVG's `<use>`, whose `href` refers to another part of the same drawing.
            if name in ("href", "src", "poster") and url and node.tag != "use":
                links.append(Link(url, 0, is_image=node.tag != "a"))
                node.attrs[name] = mark
    return Article(
        parts=(shown.inner_html or "").split(mark),
        links=links,
        sections=split_sections(without_excluded(html)),
        diagrams=page.diagrams if with_diagrams else [],
    )


def _changed_title(title: str, given: LexborNode, shown: LexborNode) -> dict[str, str]:
    """Return `{old title's key: new title}` if a plugin removed words from the title's `h1`, or else {}."""
    old, new = given.css_first("h1"), shown.css_first("h1")
    if not old or not new or text_key(old.text()) != text_key(title) or _keeps(_words(old), _words(new)):
        return {}
    # A plugin may replace the whole article, for example with a form that has its own heading.
    is_same_heading = old.id == new.id or set(_words(old)) & set(_words(new))
    return {text_key(title): " ".join(new.text().split())} if is_same_heading else {}


def _page_texts(html: str, site_name: str) -> list[str]:
    tree = LexborHTMLParser(html)
    described = (each.attrs.get("content") or "" for each in tree.css("meta[name=description]"))
    tree.strip_tags(["script", "style"])
    texts = [*map(text_key, described), *_texts_in(tree.css("html"))]
    return [each.removesuffix(f" - {site_name}") for each in texts]


def _texts_in(nodes: list[LexborNode]) -> list[str]:
    texts = (each for node in nodes for each in node.text(separator="\0").split("\0"))
    return [text_key(each) for each in texts if each and not each.isspace()]


def _replaced(before: list[str], after: list[str]) -> dict[str, str]:
    """Map each text that is missing from `after` to its replacement, or to "" if there is no clear one."""
    whole = " ".join(after)
    lost = {each: "" for each in sorted(set(before) - set(after)) if each not in whole}
    for _, old, new in runs(before, after, str) if lost else ():
        if len(old) == len(new):
            lost |= {was: now for was, now in zip(old, new, strict=True) if was in lost}
    return lost


def _words(node: LexborNode) -> list[str]:
    return _WORD.findall(node.text(separator=" "))


def _keeps(before: list[str], after: list[str]) -> bool:
    """Whether `after` contains all the words of `before`, in the same order."""
    rest = iter(after)
    return all(word in rest for word in before)

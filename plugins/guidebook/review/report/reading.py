"""Parse a page's HTML into blocks. Only known tags and attributes are kept, as the old site is untrusted."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import groupby
from urllib.parse import urljoin

import nh3
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.compose.urls import encoded
from guidebook.diagrams.svg_cleaning import clean_svg
from guidebook.errors import GuidebookError
from guidebook.publish.built_pages import NOT_COMPARED, NOT_TEXT, remove_all
from guidebook.reading.markdown.cleaning import limit_nesting
from guidebook.review.report.model import Attributes, Block, Word
from guidebook.support.text import digest

_BLOCKS = """
    h1 h2 h3 h4 h5 h6 p div ul ol li dl dt dd blockquote details summary table thead tbody tfoot tr td th
    caption figure figcaption section aside center hr pre header footer nav article
"""
_STYLES = "a b i u s strong em code tt kbd samp var sub sup mark small abbr cite q del ins strike"
_KEPT_ATTRIBUTES = "class colspan rowspan align width height"
# A CSS selector for the elements that are not compared. It includes generated page lists (`.gb-cards` and
# `.gb-chapter`), which would only repeat the changes of the pages that they list.
_NOT_CONTENT = f"{NOT_COMPARED}, {NOT_TEXT}, .footnote-backref, .linenos, .gb-cards, .gb-chapter"
_FORMULA_TAGS = """
    math semantics annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
"""
_FIGURE_ATTRIBUTES = """
    id class style type role scope colspan rowspan hidden popover popovertarget data-zoom aria-label
    aria-hidden
"""
_TASK_BOX = (
    '<label class="task-list-control"><input type="checkbox" disabled{}>'
    '<span class="task-list-indicator"></span></label>'
)
_HAN, _WORD_BREAK = re.compile("[\u3400-\u9fff]+"), "\u200b"
_PIECE = re.compile(r"\w+|[ \t]+|[^\w\u200b]")


def read_article(
    html: str, address: str, is_replaced: Callable[[str], bool] = lambda url: False
) -> tuple[Block, ...]:
    """Parse the main content of a built page into blocks. `address` is the page's path from the site's root.

    `is_replaced` tells whether the image at a URL has new content. Such a URL gets `?new` appended, so that
    the image counts as changed.
    """
    limit_nesting(html)
    tree = LexborHTMLParser(html)
    article = tree.css_first("article") or tree.css_first('[role="main"]')
    if not article:
        raise GuidebookError("it has no article")
    remove_all(article, _NOT_CONTENT)
    for image in article.css("img[src]"):
        if is_replaced(_target(source := image.attrs["src"] or "", encoded(address)).url):
            image.attrs["src"] = f"{source}?new"
    return tuple(_blocks(article, encoded(address)))


def block_of(
    tag: str, attributes: Attributes = (), children: Iterable[Block] = (), words: Iterable[Word] = ()
) -> Block:
    children, words = tuple(children), tuple(words)
    text = " ".join(each.text for each in children) + "".join(
        each.text for each in words if each.kind != "html"
    )
    key = digest(repr((tag, attributes, [each.key for each in children], [each.key for each in words])))
    return Block(tag, attributes, children, words, text=text, key=key)


def words_in(text: str) -> list[str]:
    if text.isascii():
        return _PIECE.findall(text)
    # Imported late: only Chinese needs a dictionary to be split into words.
    import rjieba

    broken = _HAN.sub(
        lambda run: _WORD_BREAK.join(["", *rjieba.cut(run[0]), ""]), text.replace(_WORD_BREAK, "")
    )
    return _PIECE.findall(broken)


def _blocks(parent: LexborNode, page: str) -> Iterator[Block]:
    for is_block, nodes in groupby(parent.iter(include_text=True), _is_block):
        if is_block:
            yield from (block for node in nodes for block in _block(node, page))
        elif words := _trimmed(word for node in nodes for word in _words(node, page, (), "")):
            yield block_of("text", words=words)


def _is_block(node: LexborNode) -> bool:
    return node.tag in _BLOCKS.split()


def _block(node: LexborNode, page: str) -> Iterator[Block]:
    tag, classes = node.tag or "", (node.attrs.get("class") or "").split()
    tag = "div" if tag in ("header", "footer", "nav", "article") else tag
    if "gb-figure" in classes:
        yield _figure(node)
    elif "tabbed-set" in classes:
        yield from _tabs(node, page)
    elif "highlighttable" in classes:
        yield from map(_code, node.css("pre"))
    elif tag == "pre":
        yield _code(node)
    else:
        children = list(_blocks(node, page))
        if tag == "ol":
            start = node.attrs.get("start") or ""
            first = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
            children = [replace(each, number=number) for number, each in enumerate(children, first)]
        if [each.tag for each in children] == ["text"] and tag not in ("li", "div"):
            block = block_of(tag, _attributes(node), words=children[0].words)
        else:
            block = block_of(tag, _attributes(node), children)
        yield replace(block, anchor=node.id or "") if block.heading_level > 1 else block


def _attributes(node: LexborNode) -> Attributes:
    kept = {name: node.attributes.get(name) for name in _KEPT_ATTRIBUTES.split()}
    # Remove the classes that would make the whole report take the layout of a post or a landing page.
    kept["class"] = re.sub(
        r"\bgb-(?:landing|post|blog|hero|around)(?![\w-])", "", kept["class"] or ""
    ).strip()
    if aligned := re.search(r"text-align: ?(left|right|center)", node.attributes.get("style") or ""):
        kept["align"] = aligned[1]
    return tuple((name, value) for name, value in kept.items() if value)


def _tabs(node: LexborNode, page: str) -> Iterator[Block]:
    """Convert a set of tabs into consecutive blocks, so that no change is hidden in an inactive tab."""
    parts = {child.attrs.get("class"): list(child.iter()) for child in node.iter()}
    if "tabbed-content" not in parts:
        yield from _blocks(node, page)
    for label, content in zip(parts.get("tabbed-labels", []), parts.get("tabbed-content", []), strict=False):
        title = block_of("p", (("class", "gb-tab-title"),), words=_trimmed(_words(label, page, (), "")))
        yield block_of("div", (("class", "gb-tab"),), [title, *_blocks(content, page)])


def _code(node: LexborNode) -> Block:
    lines = node.text().removesuffix("\n").split("\n")
    marked = {each.text().removesuffix("\n") for each in node.css(".hll")}
    block = block_of(
        "pre",
        children=(
            block_of("line", (("class", "hll"),) if line in marked else (), words=map(Word, words_in(line)))
            for line in lines
        ),
    )
    # Keep the highlighted HTML too, for when the block is shown whole instead of as a diff.
    coloured = nh3.clean(node.html or "", tags={"pre", "code", "span"}, attributes={"span": {"class"}})
    return replace(block, html=coloured)


def _figure(node: LexborNode) -> Block:
    drawing, text = node.css_first(".gb-drawing > svg"), node.text(separator=" ")
    svg = clean_svg(drawing.html or "") if drawing else ""
    if drawing:
        drawing.replace_with("\ue000")
    html = nh3.clean(
        node.html or "", tags={*nh3.ALLOWED_TAGS, "button"}, attributes={"*": set(_FIGURE_ATTRIBUTES.split())}
    ).replace("\ue000", svg, 1)
    html = re.sub(r"__diagram_\d+", "__diagram", html)
    # Ignore spaces between tags, since a plugin may have minified the old site.
    return Block("figure", html=html, text=" ".join(text.split()), key=digest(*html.split()))


def _words(node: LexborNode, page: str, styles: tuple[str, ...], url: str) -> Iterator[Word]:
    tag = node.tag or ""
    if tag == "-text":
        yield from (Word(each, styles=styles, url=url) for each in words_in(re.sub(r"\s+", " ", node.text())))
    elif tag == "img":
        source = _target(node.attrs.get("src") or "", page)
        text = node.attrs.get("alt") or ""
        yield replace(source, kind="image", text=text, attributes=_attributes(node))
    elif html := _finished_html(node):
        yield Word(html, "html")
    elif tag == "a" and node.attrs.get("href") and "glightbox" not in (node.attrs.get("class") or ""):
        target = _target(node.attrs["href"] or "", page)
        for child in node.iter(include_text=True):
            yield from _words(child, page, (*styles, "a"), target.url)
        yield target
    elif not tag.startswith("-"):
        # Frames, videos and picture sources are compared by their addresses.
        if written := node.attrs.get("src") or node.attrs.get("srcset"):
            yield from (Word(f"[{tag}]"), _target(written, page))
        style = (tag,) if tag in _STYLES.split() and tag != "a" else ()
        for child in node.iter(include_text=True):
            yield from _words(child, page, styles + style, url)
        if _is_block(node):
            yield Word(" ")


def _finished_html(node: LexborNode) -> str:
    match node.tag:
        case "br":
            return "<br>"
        case "svg":
            return f'<span class="twemoji">{clean_svg(node.html or "")}</span>'
        case "math":
            attributes = {"*": {"display", "mathvariant", "stretchy"}}
            return nh3.clean(
                node.html or "", tags=set(_FORMULA_TAGS.split()), attributes=attributes
            ) or escape(node.text())
        case "input" if node.attrs.get("type") == "checkbox":
            return _TASK_BOX.format(" checked" if "checked" in node.attributes else "")
    return ""


def _target(written: str, page: str) -> Word:
    try:
        url = urljoin(page, written)
    except ValueError:
        url = written
    # Compare a `#fragment` link as written, so that it does not count as changed when the page moves.
    shown = written if written.startswith("#") else url
    return Word(shown, "target", url=url, relative_url=re.sub(r"^(\.\.?/)+", "", written))


def _trimmed(words: Iterable[Word]) -> list[Word]:
    """Collapse and trim spaces as a browser does."""
    kept: list[Word] = []
    for word in words:
        if word.text != " " or (kept and kept[-1].text != " "):
            kept.append(word)
    return kept[:-1] if kept and kept[-1].text == " " else kept

"""Turn a page's HTML into its article. This is the last step for every format."""

import re
from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.hidden_elements import without_hidden
from guidebook.reading.markdown.leftovers import (
    report_conflict,
    report_leftovers,
    report_raw_fence,
    without_leftovers,
)
from guidebook.reading.markdown.lost_text import report_lost_text
from guidebook.reading.markdown.model import SEARCH_EXCLUDE, Article, Heading, Link, Section
from guidebook.reading.markdown.sections import plain_text, split_sections, without_excluded
from guidebook.reading.markdown.tabs import finish_tabs
from guidebook.support.similarity import fingerprint

_LINKING = "a[href], img, source, video, audio"
# The links to resolve in a generated page. Links in quoted upstream text are skipped, since a finding about
# one would have no line to point to.
_OWN_LINKS = "a[href]:not(.gb-quoted)"


# A table cell with more text than this gets a minimum width.
_PROSE_BYTES = 80
_PARAGRAPH = re.compile(r"(?m)^<p>((?:(?!</?p>)(?s:.))*+)</p>")
_SENTENCE_ENDS = (".", "。", ":", "：")


def finish(context: RenderContext, html: str) -> Article:
    if not context.syntax.is_generated:
        report_leftovers(context, html)
    tree = LexborHTMLParser(html, is_fragment=True)
    if "gb-tabs" in html:
        finish_tabs(context, tree)
    if not context.settings.trusted and "<iframe" in html:
        _limit_iframes(context, tree)
    nodes = tree.css("h1, h2, h3, h4, h5, h6")
    headings = [_heading(context, node) for node in nodes]
    anchors = [
        name for node in tree.css("[id], a[name]") for name in (node.id, node.attrs.get("name")) if name
    ]
    anchors += context.figure_ids
    links: list[Link] = []
    for node in tree.css(_OWN_LINKS if context.syntax.is_generated else _LINKING):
        _take_links(context, node, links)
    for cell in tree.css("td:not([class])") if "<td" in html else ():
        if len(cell.text().encode()) > _PROSE_BYTES:
            cell.attrs["class"] = "gb-prose"
    html = tree.html or ""

    text = context.restore(html, as_text=True)
    if not context.syntax.is_generated:
        report_lost_text(context, text)
        report_raw_fence(context, text)
        report_conflict(context)
    if context.problems or context.lacks_text:
        text = without_leftovers(text)
    sections = split_sections(text)
    if not context.syntax.has_own_permalinks:
        html = re.sub(r'(?s)(<(h[1-6])\b[^>]*? id="([^"]+)".*?)(?=</\2>)', _with_permalink, html)
    opening, *slots = context.restore(html).split(f"{context.signature}:")
    # If prose comes before the first heading, that heading starts a section and is not the page's title.
    before = re.split(r"<h[1-6]\b", html, maxsplit=1)[0]
    # Do not count a blockquote above the title as prose. It is usually a notice, such as "this project has
    # moved".
    above, _, rest = before.partition("<blockquote")
    before = above + (rest.rpartition("</blockquote>")[2] if "</blockquote>" in rest else "")
    follows_prose = any(map(_is_prose, _PARAGRAPH.findall(before)))
    top = headings if context.syntax.title_heading == "any h1" else [] if follows_prose else headings[:1]
    has_title = top and (top[0].level == 1 or context.syntax.title_heading == "first")
    numbered = [slot.partition(":") for slot in slots]
    return Article(
        parts=[opening, *(rest for _, _, rest in numbered)],
        links=[links[int(number)] for number, _, _ in numbered],
        mentions=context.mentions,
        headings=headings,
        anchors=anchors,
        title=(top[0].text or None) if has_title else None,
        has_top_heading=any(each.level == 1 for each in top),
        sections=sections,
        unmarked_sections=split_sections(without_excluded(text)) if SEARCH_EXCLUDE in text else None,
        examples=context.examples,
        diagrams=context.diagrams,
        fingerprint=_fingerprint(sections) if context.settings.needs_fingerprint else "",
        problems=context.problems,
        timed_out=context.timed_out,
    )


def _is_prose(paragraph: str) -> bool:
    """Whether a paragraph ends like a sentence, and is not just one link or one emphasised notice."""
    is_one_element = paragraph.startswith("<") and paragraph.endswith(">")
    return not is_one_element and plain_text(paragraph).endswith(_SENTENCE_ENDS)


def _fingerprint(sections: list[Section]) -> str:
    return fingerprint(plain_text(" ".join(f"{each.title} {each.text}" for each in sections)))


def _heading(context: RenderContext, node: LexborNode) -> Heading:
    text = node.text()
    for permalink in node.css("a.headerlink") if context.syntax.has_own_permalinks else ():
        text = text.removesuffix(permalink.text())
    text = " ".join(text.split())
    # GitHub lets a link lead to a heading's `name`.
    if not node.id and (name := node.attrs.get("name")):
        node.attrs["id"] = name
    if not node.id and context.syntax.gives_raw_headings_ids and (name := context.slugs.add(text)):
        node.attrs["id"] = name
    if (shown := without_hidden(html := node.html or "")) != html:
        text = " ".join(LexborHTMLParser(shown).text().replace("¶", "").split())
    return Heading(int((node.tag or "h1")[1]), node.id or "", text)


def _with_permalink(heading: re.Match[str]) -> str:
    return f'{heading[1]}<a class="headerlink" href="#{heading[3]}" aria-hidden="true" tabindex="-1"></a>'


def _take_links(context: RenderContext, node: LexborNode, links: list[Link]) -> None:
    def slot(url: str) -> str:
        line, include = context.where(url)
        links.append(Link(url.strip(), line, node.tag != "a", include))
        return f"{context.signature}:{len(links) - 1}:"

    for name, value in node.attributes.items():
        if not value or value.startswith("data:"):
            continue
        if name in ("href", "src", "poster"):
            node.attrs[name] = slot(value)
        elif name == "srcset":
            node.attrs[name] = re.sub(
                r"(^\s*|,\s*)([^\s,]+)", lambda choice: choice[1] + slot(choice[2]), value
            )


def _limit_iframes(context: RenderContext, tree: LexborHTMLParser) -> None:
    for frame in tree.css("iframe"):
        url = frame.attrs.get("src") or ""
        host = re.match(r"(?:https:)?//([\w.-]+)/", url)
        if host and host[1] in context.settings.iframe_hosts:
            frame.attrs["loading"] = "lazy"
            continue
        shown = quote(url, safe=":/?&=%")
        message = f"the iframe of {shown} became a link: its host is not in `iframe_hosts`"
        context.report("unsupported-syntax", message, context.where(url)[0], "; add it there", subject=shown)
        frame.replace_with(LexborHTMLParser(f'<a href="{escape(url)}">{escape(url)}</a>').css("a")[0])

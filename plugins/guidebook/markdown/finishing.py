"""From a page's HTML to its article. Every dialect ends here."""

import re
from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.catalog.likeness import fingerprint
from guidebook.markdown.draft import Draft
from guidebook.markdown.model import Article, Heading, Link
from guidebook.markdown.sections import plain_text, searchable, split_sections

_LINKING = "a[href], img, source, video, audio"


def finish(draft: Draft, html: str) -> Article:
    tree = LexborHTMLParser(html, is_fragment=True)
    if not draft.settings.trusted and "<iframe" in html:
        _limit_iframes(draft, tree)
    nodes = tree.css("h1, h2, h3, h4, h5, h6")
    headings = [_heading(draft, node) for node in nodes]
    anchors = [
        name for node in tree.css("[id], a[name]") for name in (node.id, node.attrs.get("name")) if name
    ]
    links: list[Link] = []
    for node in tree.css(_LINKING):
        _take_links(draft, node, links)
    html = tree.html or ""

    sections = split_sections(draft.restore(html, as_text=True))
    if draft.settings.dialect != "python":
        html = re.sub(r'(?s)(<(h[1-6])\b[^>]*? id="([^"]+)".*?)(?=</\2>)', _with_permalink, html)
    opening, *slots = draft.restore(html).split(f"{draft.seal}:")
    numbered = [slot.partition(":") for slot in slots]
    return Article(
        parts=[opening, *(rest for _, _, rest in numbered)],
        links=[links[int(number)] for number, _, _ in numbered],
        mentions=draft.mentions,
        headings=headings,
        anchors=anchors,
        title=_title(draft, headings),
        # MkDocs takes any `h1` for that, and the others only the first heading.
        has_top_heading=any(
            each.level == 1 for each in headings[: None if draft.settings.dialect == "python" else 1]
        ),
        sections=searchable(sections),
        examples=draft.examples,
        code_blocks=draft.code_blocks,
        diagrams=draft.diagrams,
        fingerprint=fingerprint(plain_text(" ".join(f"{each.title} {each.text}" for each in sections))),
        problems=draft.problems,
        timed_out=draft.timed_out,
    )


def _heading(draft: Draft, node: LexborNode) -> Heading:
    text = node.text()
    for permalink in node.css("a.headerlink") if draft.settings.dialect == "python" else ():
        text = text.removesuffix(permalink.text())
    text = " ".join(text.split())
    # GitHub gives ids to headings in raw HTML too.
    if not node.id and draft.settings.dialect == "github" and (name := draft.slugs.add(text)):
        node.attrs["id"] = name
    return Heading(int((node.tag or "h1")[1]), node.id or "", text)


def _with_permalink(heading: re.Match[str]) -> str:
    return f'{heading[1]}<a class="headerlink" href="#{heading[3]}" aria-hidden="true" tabindex="-1"></a>'


def _title(draft: Draft, headings: list[Heading]) -> str | None:
    """On GitHub any first heading names the page. Site generators want a top-level one."""
    first = headings[0] if headings else None
    return first.text or None if first and (first.level == 1 or draft.settings.dialect == "github") else None


def _take_links(draft: Draft, node: LexborNode, links: list[Link]) -> None:
    def slot(url: str) -> str:
        line, include = draft.where(url)
        links.append(Link(url.strip(), line, node.tag != "a", include))
        return f"{draft.seal}:{len(links) - 1}:"

    for name, value in node.attributes.items():
        if not value or value.startswith("data:"):
            continue
        if name in ("href", "src", "poster"):
            node.attrs[name] = slot(value)
        elif name == "srcset":
            node.attrs[name] = re.sub(
                r"(^\s*|,\s*)([^\s,]+)", lambda choice: choice[1] + slot(choice[2]), value
            )


def _limit_iframes(draft: Draft, tree: LexborHTMLParser) -> None:
    for frame in tree.css("iframe"):
        url = frame.attrs.get("src") or ""
        host = re.match(r"(?:https:)?//([\w.-]+)/", url)
        if host and host[1] in draft.settings.iframe_hosts:
            frame.attrs["loading"] = "lazy"
            continue
        shown = quote(url, safe=":/?&=%")
        message = f"the iframe of {shown} became a link: its host is not in `iframe_hosts`"
        draft.report("unsupported-syntax", message, draft.where(url)[0], subject=shown)
        frame.replace_with(LexborHTMLParser(f'<a href="{escape(url)}">{escape(url)}</a>').css("a")[0])

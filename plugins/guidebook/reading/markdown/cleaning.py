"""Cleaning upstream HTML the way GitHub does."""

import re
from html import unescape
from urllib.parse import unquote

import nh3
from selectolax.lexbor import LexborHTMLParser

from guidebook import limits
from guidebook.errors import LimitError
from guidebook.reading.markdown.context import SITE_TAGS, THEME_IDS, RenderContext
from guidebook.reading.markdown.hidden_elements import is_hidden, may_hide_text
from guidebook.reading.markdown.model import SEARCH_EXCLUDE

_TAGS = """
    h1 h2 h3 h4 h5 h6 br b i strong em a pre code img tt div ins del sup sub p picture source ol ul li table
    thead tbody tfoot tr td th caption blockquote dl dt dd kbd q samp var hr ruby rt rp s strike summary
    details figure figcaption abbr bdo cite dfn mark small span time wbr video
"""
_ATTRIBUTES = """
    id name title lang dir align valign alt width height border cellpadding cellspacing colspan rowspan span
    headers scope start reversed type value open cite datetime abbr role aria-label aria-hidden
    aria-describedby aria-labelledby href src srcset media poster controls loop muted class data-tabs
    data-search-exclude
"""
_STYLES = """
    color background-color text-align vertical-align font-size font-weight font-style text-decoration
    line-height white-space width height max-width max-height min-width margin margin-top margin-right
    margin-bottom margin-left padding padding-top padding-right padding-bottom padding-left border
    border-radius border-collapse display flex flex-wrap gap justify-content align-items float clear
    overflow overflow-x aspect-ratio zoom visibility
"""
_SCHEMES = "http https mailto tel ftp irc ircs xmpp data pathname"
_SWALLOWING = (
    "title|textarea|style|xmp|iframe|noembed|noframes|noscript|script|plaintext|template|select|svg|math"
)
_BARE_TAG = re.compile(r"(<([A-Za-z][\w:-]*+)[\w -]{0,60}>)")
# Matches the start of a script, redirect or similar tag, or of a drawing that has text and so is no icon.
_ACTIVE = re.compile(
    r"""<(?:script|form|object|embed|meta(?= http-equiv=["']?[Rr]efresh)"""
    r"|svg(?=(?:[^<]++|<(?!/?svg|text\b))*+<text\b))(?=[\s>])"
)
_LONE_ICON = re.compile(
    r"""(?:<t[dh]\b[^<>]*+>|<a [^<>]*+>|\()\s*+"""
    r"""<i class="[^"<>]{0,80}\b(fa-[\w-]++)"[^<>]*+></i>\s*+(?:</[ta]|\))"""
)
# Matches a link or image whose scheme is not allowed. The parser leaves a `file:` link as Markdown.
_REMOVED_URL = re.compile(
    rf"""(?i)(?:<(?:a href|img src)="|\]\((?=file:))(?!(?:{_SCHEMES.replace(" ", "|")}|javascript):)"""
    r"""([a-z][a-z\d+.-]*+:)([^"\s)]*+)"""
)
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_NEVER_NESTED = "br hr img source wbr col input p li td th tr dt dd path"


def clean_html(context: RenderContext, html: str) -> str:
    syntax = context.syntax

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name in ("class", "data-tabs"):
            is_ours = value.startswith(context.signature) or (syntax.keeps_classes and "mermaid" not in value)
            kept = (each for each in value.split() if each in context.settings.kept_classes)
            return value if is_ours else " ".join(kept) or None
        if name in ("id", "name") and value in THEME_IDS:
            return None
        if name == "name" and tag not in ("a", "input") and not re.fullmatch("h[1-6]", tag):
            return None
        if name in ("href", "src", "srcset", "poster", "cite") and re.search(
            r"(^|,)(data|javascript):", re.sub(r"[\x00-\x20]", "", value.lower())
        ):
            return value if tag == "img" and re.match(r"data:image/(png|gif|jpeg|webp)[;,]", value) else None
        return value

    tags = set(f"{_TAGS} {syntax.more_tags}".split())
    _report_placeholders(context, html, tags)
    _report_removed_urls(context, html)
    # Report removed scripts and icons only if the page was written for a site generator. Only those formats
    # allow `iframe`, so test for that tag. A page written for GitHub loses nothing, since GitHub strips the
    # same markup.
    if "iframe" in tags:
        _report_active_content(context, html)
        _report_lone_icon(context, html)
    return nh3.clean(
        _with_lasting_marks(_without_swallowing_tags(html), tags),
        tags=tags,
        attributes={"*": set(f"{_ATTRIBUTES} {syntax.more_attributes}".split())},
        attribute_filter=attribute,
        url_schemes=set(_SCHEMES.split()),
        filter_style_properties=set(_STYLES.split()),
        link_rel=None,
    )


def _report_active_content(context: RenderContext, html: str) -> None:
    """Report scripts and similar tags, which run on upstream's site and may draw part of the page."""
    if _ACTIVE.search(html) and (found := _ACTIVE.search(_COMMENT.sub("", html))):
        message = f"the page's {found[0]}> is removed, with all that it shows, as the source is not `trusted`"
        line, hint = context.line_with(found[0]) or 1, "; set `trusted: true` if the source is yours"
        context.report("unsupported-syntax", message, line, hint, subject=found[0])


def _report_removed_urls(context: RenderContext, html: str) -> None:
    """Report links and images that lose their target, such as `C:/a.png` or `htps://example.org`."""
    for scheme, rest in dict.fromkeys(_REMOVED_URL.findall(html)):
        spellings = (scheme + rest, scheme + unquote(unescape(rest)))
        if line := next(filter(None, (context.line_with(each, in_code=False) for each in spellings)), None):
            message = f'a target that starts with "{scheme}" is not published'
            hint = "; write a relative path or an https URL"
            context.report("unsupported-syntax", message, line, hint, subject=scheme)


def _report_lone_icon(context: RenderContext, html: str) -> None:
    """Report the first Font Awesome icon that is the only content of a table cell or link.

    The site does not load that font, so the cell or link would look empty.
    """
    if "fa-" in html and (icon := _LONE_ICON.search(html)):
        message = f"the icon {icon[1]} is not shown, and no text stands beside it"
        line, hint = context.line_with(icon[1]) or 1, "; write a word, an emoji or an image"
        context.report("unsupported-syntax", message, line, hint, subject="icon")


def _report_placeholders(context: RenderContext, html: str, tags: set[str]) -> None:
    """Report placeholders such as `<queue-name>`: tags that have no attributes and never close."""
    found = {written for written, name in set(_BARE_TAG.findall(html)) if name.lower() not in tags}
    if not found:
        return
    visible = _COMMENT.sub("", html)
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)", visible)} | set(_SWALLOWING.split("|"))
    for written, name in dict.fromkeys(_BARE_TAG.findall(visible)):
        is_placeholder = written in found and name.lower() not in closed
        if is_placeholder and (line := context.line_with(written, in_code=False)):
            message = f"{written} is read as an HTML tag, and readers do not see it"
            context.report("unsupported-syntax", message, line, "; put it in backticks", subject=written)


def _without_swallowing_tags(html: str) -> str:
    """Escape unclosed tags such as `<title>`, so that they are shown as text, as on GitHub.

    An HTML parser would otherwise treat the rest of the page as that element's content.
    """
    ends = {found[1].lower(): found.start() for found in re.finditer(rf"(?i)</({_SWALLOWING})\b", html)}

    def shown(tag: re.Match[str]) -> str:
        return tag[0] if ends.get(tag[1].lower(), -1) > tag.start() else f"&lt;{tag[1]}"

    return re.sub(rf"(?i)<({_SWALLOWING})(?=[\s/>])", shown, html)


def _with_lasting_marks(html: str, tags: set[str]) -> str:
    """Keep hidden elements hidden, and excluded elements out of search, after sanitising.

    The sanitiser removes a forbidden tag with its attributes, but keeps the text inside. So wrap each such
    element in a `span` that has the attribute `hidden` or `data-search-exclude`.
    """
    if SEARCH_EXCLUDE not in html and not may_hide_text(html):
        return html
    tree = LexborHTMLParser(f"<body>{html}")
    marked = (each for each in tree.css(f"[{SEARCH_EXCLUDE}], [hidden], [style]") if each.tag not in tags)
    dropped = [each for each in marked if is_hidden(each) or SEARCH_EXCLUDE in each.attributes]
    for node in reversed(dropped):
        mark = "hidden" if is_hidden(node) else SEARCH_EXCLUDE
        node.replace_with(LexborHTMLParser(f"<span {mark}>{node.html}</span>").css("span")[0])
    return (tree.body.inner_html or "") if dropped and tree.body else html


def limit_nesting(html: str) -> None:
    """Refuse deeply nested HTML before it is parsed, since parsers take quadratic time on it."""
    if html.count("<") < 5 * limits.PAGE_NESTING:
        return
    counted = frozenset(f"{_TAGS} {SITE_TAGS}".split()) - frozenset(_NEVER_NESTED.split())
    open_tags = dict.fromkeys(counted, 0)
    for end, name in re.findall(r"<(/?)(\w+)", html.lower()):
        if name in counted:
            open_tags[name] = max(open_tags[name] + (-1 if end else 1), 0)
            if open_tags[name] > limits.PAGE_NESTING and name != "a":
                raise LimitError(f"its HTML is nested more than {limits.PAGE_NESTING} levels deep")

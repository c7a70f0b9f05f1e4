"""Compare the rendered pages of a copy and its guide, since the same lines can render differently."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from rapidfuzz import fuzz
from selectolax.lexbor import LexborHTMLParser

from guidebook.book import Book
from guidebook.catalog.model import File, GuidePage, Page
from guidebook.compose.front_matter import is_out_of_search
from guidebook.findings import Finding, Problem
from guidebook.links.model import SitePath
from guidebook.reading.markdown.code_spans import CODE_PATTERN
from guidebook.reading.markdown.hidden_elements import remove_hidden
from guidebook.support.similarity import plain

# The codes of findings whose faults are visible to readers.
_DAMAGE = ("missing-image", "broken-link", "broken-anchor", "unsupported-syntax", "diagram-error")
# Tags that embed something other than text. The sanitiser may remove them.
_EMBEDS = ("iframe", "video", "audio", "object", "embed", "form", "script", "svg", "meta")
# Selectors for definition lists, abbreviations, critic markup and the like, which GitHub's Markdown lacks.
_OF_EXTENSIONS = ("dd", "abbr", "ins", "del.critic", "span.critic", "mark", "kbd", "sub")
# `hidden_by` ignores text with fewer letters than this. Such short text may occur in a page's Markdown by
# chance, for example in a link's URL.
_FEWEST_LETTERS = 8
_QUOTED_LENGTH = 80
# A sentence counts as part of a comment if both have at least this many letters, and their similarity is at
# least this high, out of 100.
_FEWEST_IN_SENTENCE, _NEARLY_EQUAL = 24, 85
_HIDING_STYLE = re.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden")
_COMMENT = re.compile(r"(?s)(?:<!--|\{/\*)(.*?)(?:-->|\*/\}|\Z)")


def lost_content(old: GuidePage, new: GuidePage, before: Book, after: Book) -> str:
    """Describe an image, link or markup that works in the copy but differs or fails in its guide.

    `old` is the copy's page, and `new` is the guide's. Return "" if nothing is lost.
    """
    faults = Counter(each.code for each in _faults(old, before))
    # A `<placeholder>` that the copy has too is just as invisible there, although own pages get no finding.
    for fault in (each for each in _faults(new, after) if not _is_shared_placeholder(each.subject, old)):
        faults[fault.code] -= 1
        if fault.code in _DAMAGE and faults[fault.code] < 0:
            return f"its guide has a fault that it has not: {fault.message}"
    # Look for lines that only the guide's page shows as code. This happens to an indented line, which is
    # ordinary text in MDX but a code block in Markdown.
    new_code = _code_lines(new, after) - _code_lines(old, before)
    for line in (each for each in old.guide.body.split("\n") if plain(each) in new_code):
        return f"its guide shows as code what it shows as text: {line.strip()[:_QUOTED_LENGTH]}"
    if hidden := next(hidden_by(new, after, old, before), None):
        return f"its guide has this too, but does not show it: {hidden}"
    if markup := _lost_markup(old, new, before, after):
        return f"one of the site's Markdown extensions gives it `{markup}`, which its guide would lack"
    shown, shown_now = _images(old, before), _images(new, after)
    if not set(shown_now.values()) <= set(shown.values()):
        for name in (name for name, content in shown.items() if content not in shown_now.values()):
            return f"its image {name} differs from upstream's"
    return ""


def _lost_markup(old: GuidePage, new: GuidePage, before: Book, after: Book) -> str:
    """Return a tag that only a Markdown extension makes, and that only the copy's page has, or ""."""
    then, now = _parsed(old, before), _parsed(new, after)
    made = (each for each in _OF_EXTENSIONS if f"<{each}" not in old.guide.body)
    return next((each for each in made if then.css(each) and not now.css(each)), "")


def hidden_by(page: GuidePage, book: Book, other: GuidePage, other_book: Book) -> Iterator[str]:
    """Yield the content that `other` displays and `page` hides, for example inside an HTML comment."""
    own, others = _parsed(page, book), _parsed(other, other_book)
    for tag in _EMBEDS:
        if len(own.css(tag)) < min(len(others.css(tag)), page.guide.body.lower().count(f"<{tag}")):
            yield f"<{tag}>"
    diagrams = (each.text for each in book.articles[page.guide].diagrams)
    written = plain(re.sub(r"\]\([^()\s]*+\)", "]", page.guide.body))
    shown = plain("".join([own.text(), *diagrams]))
    comments = [plain(each) for each in _COMMENT.findall(page.guide.body)]
    for name in _images(other, other_book).keys() - _images(page, book).keys() if comments else ():
        if any(plain(name) in each for each in comments):
            yield name
    # Leave out the `h1` too, because obstacles.py compares the titles.
    others.strip_tags(["h1", "script", "style"])
    # Search for the other page's text both line by line and HTML node by node. Code needs whole lines, since
    # highlighting splits a line into tiny nodes. Prose needs single nodes, since the Markdown has link URLs
    # in the middle of a line.
    for text in dict.fromkeys([*others.text().split("\n"), *others.text(separator="\n").split("\n")]):
        # A number that one page writes out may be the marker of a list item in the other.
        if len(letters := plain(text)) < _FEWEST_LETTERS or re.sub(r"^\d\d?(?=\D)", "", letters) in shown:
            continue
        if letters in written or any(_is_nearly_in(letters, each) for each in comments):
            yield text.strip()[:_QUOTED_LENGTH]


def _is_nearly_in(letters: str, comment: str) -> bool:
    """Whether a comment has this sentence, give or take a word."""
    is_long_enough = min(len(letters), len(comment)) >= _FEWEST_IN_SENTENCE
    return is_long_enough and fuzz.partial_ratio(letters, comment) >= _NEARLY_EQUAL


def lost_marker(old: GuidePage, new: GuidePage, before: Book, after: Book) -> str:
    """Return a CSS class, `data-` attribute or comment that the copy has and its guide lacks, or "".

    A plugin, a hook or the site's CSS may use such a marker to hide text. Whether a plugin really does is
    unknown here, since no pages are built while planning.
    """
    lost = _markers(old, before) - _markers(new, after)
    if lost and not before.project.plugin_files:
        catalog = before.catalog
        css = "".join(catalog.own_tree.text(name) for name in catalog.own_files if name.endswith(".css"))
        selectors = (rule.partition("{")[0] for rule in css.split("}") if _HIDING_STYLE.search(rule))
        lost &= {name for each in selectors for name in re.findall(r"[\w-]+", each)}
    return min((each for each in lost if each in old.guide.body), default="")


def other_links(old: GuidePage, new: GuidePage, before: Book, after: Book) -> list[str]:
    """Return the addresses of the site's pages that the copy (`old`) links to, but its guide does not."""
    then, now = (
        {
            each.target.id: each.target
            for each in book.links[page].destinations
            if isinstance(each.target, Page)
        }
        for page, book in ((old, before), (new, after))
    )
    return [f"/{page.address}" for name, page in then.items() if name not in now and name != old.id]


def _markers(page: GuidePage, book: Book) -> set[str]:
    html = "".join(book.articles[page.guide].parts)
    nodes = LexborHTMLParser(html).css("*")
    classes = {name for each in nodes for name in (each.attributes.get("class") or "").split()}
    data = {name for each in nodes for name in each.attributes if name.startswith("data-")}
    return classes | data | set(map(str.strip, _COMMENT.findall(html))) - {""}


def joins_search(old: GuidePage, new: GuidePage, before: Book, after: Book) -> bool:
    """Whether the copy (`old`) excludes some or all of its text from search, but its guide does not."""
    (was_whole, was_part), (is_whole, is_part) = (
        (is_out_of_search(page.guide), book.articles[page.guide].unmarked_sections)
        for page, book in ((old, before), (new, after))
    )
    return not is_whole and bool(was_whole or (was_part is not None and is_part is None))


def _parsed(page: GuidePage, book: Book) -> LexborHTMLParser:
    """Parse a page, without the elements that its HTML hides from readers."""
    tree = LexborHTMLParser("".join(book.articles[page.guide].parts))
    remove_hidden(tree)
    return tree


def _code_lines(page: GuidePage, book: Book) -> set[str]:
    """Return the letters and digits of each line that the page shows in a code block."""
    blocks = _parsed(page, book).css("pre")
    return {plain(line) for each in blocks for line in each.text().split("\n")} - {""}


def _is_shared_placeholder(subject: str, copy: GuidePage) -> bool:
    return bool(re.fullmatch(r"<[\w :-]+>", subject)) and subject in CODE_PATTERN.sub("", copy.guide.body)


def _faults(page: GuidePage, book: Book) -> list[Finding | Problem]:
    return [*book.links[page].findings, *book.articles[page.guide].problems]


def _images(page: GuidePage, book: Book) -> dict[str, bytes]:
    """Return the content of each file of the site that a page shows or links to, by the file's name."""
    catalog, found = book.catalog, {}
    for target in (each.target for each in book.links[page].destinations):
        file: object = target
        if isinstance(target, SitePath):
            is_own = target.path in catalog.own_files
            file = File(catalog.own_tree, target.path) if is_own else catalog.static.get(target.path)
        if isinstance(file, File):
            found[posixpath.basename(file.path)] = file.tree.read(file.path)
    return found

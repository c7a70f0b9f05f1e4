"""Read a repository's README for what it says about the project."""

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from msgspec import Struct

from guidebook import limits
from guidebook.reading.front_matter import split_page
from guidebook.reading.withholding import draft_rule, private_reason
from guidebook.sources.tree import Tree, join
from guidebook.support.file_names import is_markdown, without_suffix

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# The folders in which GitHub looks for a README, in order of precedence.
_FOLDERS = (".github", "", "docs")
# The minimum number of words outside links in a paragraph of prose. Fewer suggest a link row or a caption.
_FEWEST_WORDS = 4
# Paragraphs that start like this, or that follow such a heading, do not say what the project is.
_NOTICE = re.compile(
    r"(?i)\W*(?:this \w+ is (?:no longer|not|deprecated|archived)|"
    r"table of contents|if you (?:like|find)|(?:note|warning|important|attention|notice)\W)"
)
_LATE_SECTION = re.compile(r"(?i)install|usage|licen[cs]e|contribut|build|安装")


class Readme(Struct, frozen=True):
    path: str
    # The text of the first heading, if it is an `h1` that precedes all prose, or else None. It is "" if that
    # heading contains only a logo.
    title: str | None
    # The text of the first heading, whatever its level and position.
    heading: str
    paragraphs: list[str]
    # The paths of the repository's files and folders that the README links to.
    links: list[str]
    # The alt text of each image above the README's first section, by the image's path in the repository.
    images: dict[str, str]


def read_readme(tree: Tree) -> Readme | None:
    """Return the README that GitHub would show for the repository, if it is Markdown and may be published."""
    paths = (join(folder, name) for folder in _FOLDERS for name in tree.entries(folder))
    named = (each for each in paths if without_suffix(posixpath.basename(each)).lower() == "readme")
    path = tree.first_file(filter(is_markdown, named))
    if not path or private_reason(tree, path):
        return None
    # Follow a symlink, since GitHub resolves the README's links from the folder of the real file.
    path = tree.locate(path) or path
    page = split_page(tree.read(path, limits.PAGE_BYTES + 1))
    if page.error or draft_rule(page.meta) or not page.body.strip():
        return None
    return _parsed(tree, path, page.body)


def _parsed(tree: Tree, path: str, body: str) -> Readme:
    # Imported late, since commands that find every page in the cache need no parser.
    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborHTMLParser

    from guidebook.reading.markdown.hidden_elements import remove_hidden

    html = LexborHTMLParser(MarkdownIt().enable("table").render(body))
    # Remove hidden elements, so that their text cannot become the site's name or description.
    remove_hidden(html)
    title, paragraphs, images, headings = None, list[str](), dict[str, str](), list[str]()
    has_prose = False
    for node in html.css("h1, h2, h3, h4, p, img"):
        text = " ".join(node.text().split())
        if node.tag == "img":
            file = _file_of(tree, path, node.attributes.get("src") or "")
            if file and len(headings) <= (title is not None):
                images.setdefault(file, node.attributes.get("alt") or "")
        elif node.tag == "p":
            words = _count_words(text) - sum(_count_words(each.text()) for each in node.css("a"))
            is_aside = (node.parent is not None and node.parent.tag in ("li", "td")) or _is_in_alert(node)
            if words >= _FEWEST_WORDS and "|" not in text and not is_aside and not _NOTICE.match(text):
                if not any(map(_LATE_SECTION.search, headings[title is not None :])):
                    paragraphs.append(text)
                has_prose |= text.endswith(".") and node.parent is not None and node.parent.tag == "body"
        else:
            if node.tag == "h1" and not headings and not has_prose:
                title, paragraphs = text, []
            headings.append(text)
    links = (_file_of(tree, path, node.attributes.get("href") or "") for node in html.css("a[href]"))
    return Readme(
        path=path,
        title=title,
        heading=next(iter(headings), ""),
        paragraphs=paragraphs,
        links=list(dict.fromkeys(filter(None, links))),
        images=images,
    )


def _count_words(text: str) -> int:
    """Count the words of a text. Two Chinese or Japanese characters count as one."""
    return len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+", text))


def _is_in_alert(paragraph: "LexborNode") -> bool:
    quote = paragraph.parent
    if not quote or quote.tag != "blockquote":
        return False
    first = quote.css_first("p")
    return bool(first and first.text().startswith("[!"))


def _file_of(tree: Tree, readme: str, url: str) -> str | None:
    """Return the path that a link names in the repository, if that exists."""
    url = re.split(r"[?#]", url)[0]
    if "://" in url:
        path = tree.forge.path_of(url) if tree.forge else None
    else:
        path = url and join("" if url.startswith("/") else posixpath.dirname(readme), unquote(url))
    return path if path and tree.locate(path) is not None else None

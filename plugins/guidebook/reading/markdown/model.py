"""What goes into rendering a guide, and what comes out."""

from types import MappingProxyType

from msgspec import Struct

from guidebook.config.options import DiagramOptions
from guidebook.findings import Problem

# Starts a diagram that is left for the mermaid2 plugin to draw.
HANDED_OVER = '<div class="mermaid">'
# A placeholder for the list of the chapter's pages, which differs between editions.
CHAPTER_LIST = '<div class="gb-chapter"></div>'
# The attribute with which Material lets authors keep an element out of search.
SEARCH_EXCLUDE = "data-search-exclude"
# Kinds of admonition that Material has under another name.
ADMONITION_STYLES = MappingProxyType(
    {"important": "info", "primary": "info", "caution": "warning", "secondary": "note", "success": "tip"}
)
# The name of an included file, or "" for the page itself, and a line number in it.
WrittenAt = tuple[str, int]


class Settings(Struct, frozen=True, kw_only=True):
    """Everything that affects rendering, apart from the text itself."""

    format: str
    trusted: bool = False
    # Whether to compute the text fingerprint by which a page is recognised after it moves. A translation
    # needs none, since the fingerprint of its original page is used.
    needs_fingerprint: bool = True
    words: dict[str, str]
    diagrams: DiagramOptions = DiagramOptions()
    mermaid_config: str = "{}"
    iframe_hosts: tuple[str, ...] = ()
    line_numbers: bool = False
    # The source's `features`, as JSON.
    features: str = "{}"
    # The CSS classes that components' templates use. The sanitiser keeps these.
    kept_classes: tuple[str, ...] = ()
    # A digest of the code of third-party extensions.
    extensions: str = ""


class RenderJob(Struct, frozen=True):
    body: str
    includes: dict[str, str]
    settings: Settings
    # The original file and line of each line, since expanding components shifts the lines. The key is "" for
    # the body, or the name of an included file.
    lines: dict[str, list[WrittenAt]] = {}
    problems: list[Problem] = []
    # Whether a component could not be replaced.
    lacks_text: bool = False
    # The imported files that must not be published, each with the reason.
    withheld_includes: dict[str, str] = {}
    lead: str = ""


def unreadable(cause: str, line: int) -> Problem:
    return Problem("page-unreadable", f"the page is left empty: {cause}", line)


class Link(Struct, frozen=True, array_like=True):
    url: str
    line: int
    is_image: bool = False
    include: str = ""
    # For a URL in code: the finding codes that are ignored for it.
    exempt: tuple[str, ...] = ()


class Heading(Struct, frozen=True, array_like=True):
    level: int
    id: str
    text: str


class Section(Struct, frozen=True, array_like=True):
    """A section of a page, as HTML for the search index.

    The text before the first subheading is a section whose `id` and `title` are "".
    """

    id: str
    title: str
    text: str


class Example(Struct, frozen=True, array_like=True):
    """A code block that readers may copy."""

    language: str
    text: str
    # The line on which its code starts.
    line: int
    include: str = ""
    # The finding codes that are ignored for it.
    exempt: tuple[str, ...] = ()


class Article(Struct, frozen=True, kw_only=True):
    """A rendered guide, independent of any edition. Its line numbers start at the body's first line."""

    # The HTML, split at each link's URL. `html` joins the parts, with one URL between each two.
    parts: list[str]
    links: list[Link] = []
    # The URLs that appear inside code, such as the one in `kubectl apply -f https://...`.
    mentions: list[Link] = []
    headings: list[Heading] = []
    anchors: list[str] = []
    # The heading that can serve as the page's title.
    title: str | None = None
    # Whether the body has an `h1` that serves as its title, regardless of the front matter.
    has_top_heading: bool = False
    sections: list[Section] = []
    # A copy of `sections` without the elements marked `data-search-exclude`. None if the page has no such
    # element.
    unmarked_sections: list[Section] | None = None
    examples: list[Example] = []
    # The source of each diagram, drawn or not.
    diagrams: list[Example] = []
    fingerprint: str = ""
    problems: list[Problem] = []
    # Whether a diagram ran out of time. Such an article is not cached.
    timed_out: bool = False
    # Whether an unsupported directive might have produced more text and headings.
    lacks_text: bool = False

    @property
    def searched_sections(self) -> list[Section]:
        """Return the text that search may index. Summaries quote it too, since they end up in search."""
        return self.sections if self.unmarked_sections is None else self.unmarked_sections

    def html(self, addresses: list[str]) -> str:
        """Return the HTML with the links' URLs filled in. `addresses` has one HTML-escaped URL per link."""
        return "".join([text for pair in zip(self.parts, [*addresses, ""], strict=True) for text in pair])

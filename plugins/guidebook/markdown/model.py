"""What goes into rendering a guide, and what comes out."""

from types import MappingProxyType

from msgspec import Struct

from guidebook.findings import Problem
from guidebook.options import DiagramOptions

# Starts a diagram that is left for the mermaid2 plugin to draw.
HANDED_OVER = '<div class="mermaid">'
# Stands where the list of the chapter's pages goes, which differs from edition to edition.
CHAPTER_LIST = '<div class="gb-chapter"></div>'
# Kinds of admonition that Material has under another name.
ADMONITION_STYLES = MappingProxyType(
    {"important": "info", "primary": "info", "caution": "warning", "secondary": "note", "success": "tip"}
)
# An included file, or "" for the page, and a line of it.
WrittenAt = tuple[str, int]


class Settings(Struct, frozen=True, kw_only=True):
    """All that affects the result besides the text itself."""

    format: str
    trusted: bool = False
    # A page is known by its original's fingerprint, so a translation needs none.
    needs_fingerprint: bool = True
    words: dict[str, str]
    diagrams: DiagramOptions = DiagramOptions()
    mermaid_config: str = "{}"
    iframe_hosts: tuple[str, ...] = ()
    line_numbers: bool = False
    # The source's `features`, as JSON.
    features: str = "{}"
    # The CSS classes that components write.
    kept_classes: tuple[str, ...] = ()


class RenderJob(Struct, frozen=True):
    body: str
    includes: dict[str, str]
    settings: Settings
    # For the body ("") and each include in which components were replaced: where its lines were written.
    lines: dict[str, list[WrittenAt]] = {}
    problems: list[Problem] = []
    # Whether a component could not be replaced.
    lacks_text: bool = False
    # The files that it imports and may not show, each with the reason.
    withheld_includes: dict[str, str] = {}


def unreadable(cause: str, line: int) -> Problem:
    return Problem("page-unreadable", f"the page is left empty: {cause}", line)


class Link(Struct, frozen=True, array_like=True):
    url: str
    line: int
    is_image: bool = False
    include: str = ""


class Heading(Struct, frozen=True, array_like=True):
    level: int
    id: str
    text: str


class Section(Struct, frozen=True, array_like=True):
    """An entry for the search index, as HTML. The page's opening has no id and no title."""

    id: str
    title: str
    text: str


class Example(Struct, frozen=True, array_like=True):
    """A code block that readers may copy."""

    language: str
    text: str
    # Of its first line of code.
    line: int
    include: str = ""
    # Codes that it is exempt from.
    exempt: tuple[str, ...] = ()


class Article(Struct, frozen=True, kw_only=True):
    """A rendered guide that belongs to no edition yet. Its lines count from the body's first."""

    # The HTML, cut where the addresses of `links` go.
    parts: list[str]
    links: list[Link] = []
    # URLs that stand in code, such as the manifest of an install command.
    mentions: list[Link] = []
    headings: list[Heading] = []
    anchors: list[str] = []
    # The heading that can serve as the page's title.
    title: str | None = None
    # Whether it has the `h1` that stands for a title, whatever its front matter says.
    has_top_heading: bool = False
    sections: list[Section] = []
    examples: list[Example] = []
    # The source of each diagram, drawn or not.
    diagrams: list[Example] = []
    fingerprint: str = ""
    problems: list[Problem] = []
    # Whether a diagram ran out of time, which need not happen again.
    timed_out: bool = False
    # Whether a directive that was not read may stand for more text, and so for more headings.
    lacks_text: bool = False

    def html(self, addresses: list[str]) -> str:
        """`addresses` has one for each link, escaped for an attribute."""
        return "".join([text for pair in zip(self.parts, [*addresses, ""], strict=True) for text in pair])

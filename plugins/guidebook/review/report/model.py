"""The data types of a page as blocks and words. In a comparison, each part also has a side."""

from typing import Literal

from msgspec import Struct

# Empty for content on both sides. The other values are also the HTML tags that show them.
Side = Literal["", "del", "ins"]
Attributes = tuple[tuple[str, str], ...]


class Word(Struct, frozen=True):
    """An inline unit that is compared whole: a word, a space, a sign or an inline element."""

    text: str
    # A "target" follows its link's text. "html" is a formula, an icon, a task's box or a line break.
    kind: Literal["text", "target", "image", "html"] = "text"
    # The inline tags around it, outermost first.
    styles: tuple[str, ...] = ()
    # Where its link leads, or an image's file. In the site, that is a path from its root.
    url: str = ""
    # For a target or an image: its address in a form that is the same in every version of the page.
    relative_url: str = ""
    attributes: Attributes = ()
    side: Side = ""

    @property
    def key(self) -> tuple[object, ...]:
        """Return a key that is equal for words that look the same."""
        return self.text, self.kind, self.styles, self.attributes, self.kind == "image" and self.url


class Block(Struct, frozen=True):
    """A block element. It holds exactly one of: blocks, words, or finished HTML."""

    # An HTML tag, or "text" for bare words, "line" for code, "pair" for two diagrams, or "gap".
    tag: str
    attributes: Attributes = ()
    children: "tuple[Block, ...]" = ()
    words: tuple[Word, ...] = ()
    html: str = ""
    # All its text, and a digest that is equal for blocks that look the same.
    text: str = ""
    key: str = ""
    # A heading's id and a list item's number. They are not in `key`, since changes elsewhere shift them.
    anchor: str = ""
    number: int | None = None
    side: Side = ""
    has_changes: bool = False

    @property
    def heading_level(self) -> int:
        return int(self.tag[1]) if self.tag in ("h1", "h2", "h3", "h4", "h5", "h6") else 0

"""The data types that represent a page as blocks and words, for comparing two versions of it."""

from typing import Literal

from msgspec import Struct

# Whether content was deleted, inserted or unchanged (""). "del" and "ins" double as the HTML tag names.
Side = Literal["", "del", "ins"]
Attributes = tuple[tuple[str, str], ...]


class Word(Struct, frozen=True):
    """An inline unit that is compared whole: a word, a space, a sign or an inline element."""

    text: str
    # A "target" is a link's URL, placed after the link's text. "html" is a formula,
    # an icon, a checkbox or a line break.
    kind: Literal["text", "target", "image", "html"] = "text"
    # The inline tags around it, outermost first.
    styles: tuple[str, ...] = ()
    # The URL of the enclosing link, or of the image. A URL within the site is a path from the site's root.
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

    # An HTML tag name, or "text" for bare words, "line" for a line of code, "pair" for an old and a new
    # diagram, or "gap" for omitted unchanged blocks.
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

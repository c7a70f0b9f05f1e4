"""A page as blocks and words. A comparison has the same form, with the side that each part is from."""

from typing import Literal

from msgspec import Struct

# Empty for what both sides have. The others are also the names of the tags that show them.
Side = Literal["", "del", "ins"]
Attributes = tuple[tuple[str, str], ...]


class Word(Struct, frozen=True):
    """A word, a space, a sign, or something else that stands in a line and is compared whole."""

    text: str
    # A "target" follows its link's text. "html" is a formula, an icon, a task's box or a line break.
    kind: Literal["text", "target", "image", "html"] = "text"
    # The inline tags around it, outermost first.
    styles: tuple[str, ...] = ()
    # Where its link leads, or an image's file. In the site, that is a path from its root.
    url: str = ""
    # For a target or an image: its address in a form that the versions of a page have in common.
    relative_url: str = ""
    attributes: Attributes = ()
    side: Side = ""

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for words that look the same."""
        return self.text, self.kind, self.styles, self.attributes, self.kind == "image" and self.url


class Block(Struct, frozen=True):
    """It has blocks, words or finished HTML in it, and never two of these."""

    # Besides HTML's own: "text" for words with no tag, a "line" of code, a "pair" of diagrams, and a "gap".
    tag: str
    attributes: Attributes = ()
    children: "tuple[Block, ...]" = ()
    words: tuple[Word, ...] = ()
    html: str = ""
    # All its text, and a digest that is equal for blocks that look the same.
    text: str = ""
    key: str = ""
    # A heading's id, and a list item's number. Neither is in `key`, as a change elsewhere can shift them.
    anchor: str = ""
    number: int | None = None
    side: Side = ""
    has_changes: bool = False

    @property
    def heading_level(self) -> int:
        return int(self.tag[1]) if self.tag in ("h1", "h2", "h3", "h4", "h5", "h6") else 0

"""The data types that represent a page as blocks and words, for comparing two versions of it."""

from typing import Literal

from msgspec import Struct

# Whether content was deleted, inserted or unchanged (""). "del" and "ins" double as the HTML tag names.
Side = Literal["", "del", "ins"]
Attributes = tuple[tuple[str, str], ...]


class Word(Struct, frozen=True):
    """An inline unit that is compared whole: a word, a space, a sign or an inline element."""

    text: str
    # The kind "target" is a link's URL, which follows the link's text as a separate word. The kind "html" is
    # a formula, an icon, a checkbox or a line break.
    kind: Literal["text", "target", "image", "html"] = "text"
    # The inline tags around it, outermost first.
    styles: tuple[str, ...] = ()
    # The URL of the enclosing link, or of the image. A URL within the site is a path from the site's root.
    url: str = ""
    # For a link target or an image: the URL as written, without leading `./` or `../`. Unlike `url`, it is
    # the same in every version of the page.
    relative_url: str = ""
    attributes: Attributes = ()
    side: Side = ""

    @property
    def key(self) -> tuple[object, ...]:
        """Return a key that is equal for words that look the same."""
        return self.text, self.kind, self.styles, self.attributes, self.kind == "image" and self.url


class Block(Struct, frozen=True):
    """A block element, such as a paragraph or a list. Its content is in `children`, `words` or `html`."""

    # An HTML tag name, or "text" for bare words, "line" for a line of code, "pair" for an old and a new
    # diagram, or "gap" for omitted unchanged blocks.
    tag: str
    attributes: Attributes = ()
    children: "tuple[Block, ...]" = ()
    words: tuple[Word, ...] = ()
    html: str = ""
    # `text` is the block's plain text, including its children's. `key` is a digest that is equal for blocks
    # that look the same.
    text: str = ""
    key: str = ""
    # A heading's id and a list item's number. `key` ignores both, since an edit elsewhere can change them:
    # inserting a list item renumbers the items after it.
    anchor: str = ""
    number: int | None = None
    side: Side = ""
    has_changes: bool = False

    @property
    def heading_level(self) -> int:
        return int(self.tag[1]) if self.tag in ("h1", "h2", "h3", "h4", "h5", "h6") else 0

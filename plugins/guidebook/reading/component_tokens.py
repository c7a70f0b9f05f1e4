"""The tokens that a format's scanner returns for shortcodes, components and directives."""

from typing import Any, Literal

from msgspec import Struct


class Part(Struct, frozen=True):
    """The lines of a file that a component includes in a page. The default is all lines."""

    # Pairs of a first and a last line.
    lines: tuple[tuple[int, int | None], ...] = ()
    # A named region of the file, as an alternative to `lines`. `start` and `end` are regular expressions for
    # the lines that open and close it.
    name: str = ""
    start: str = ""
    end: str = ""
    # The pattern of lines that are never shown.
    dropped: str = ""


class ComponentToken(Struct, frozen=True):
    start: int
    end: int
    # An "open" token that is never closed is treated like "alone", a tag without content. A "text" token is
    # simply replaced by its `text`.
    role: Literal["open", "close", "alone", "text"]
    name: str = ""
    # Keyed by name, or by position counting from 0.
    arguments: dict[Any, Any] = {}
    # For a Hugo shortcode, `arguments` holds every value as a string. This field holds the same values as
    # Hugo's templates see them, with `3` as a number and `true` as a boolean. None for other components.
    typed_arguments: dict[str, Any] | list[Any] | None = None
    text: str = ""
    # For a component that shows code: `code` is the code itself, or `code_file` is the path of a file that
    # contains the code.
    code: str | None = None
    code_file: str = ""
    # The folders in which to look for the files that the component includes. The default is the page's folder
    # and the site's `file_roots`.
    folders: tuple[str, ...] = ()
    # Whether to indent every line of the component's output as far as the component's tag is indented.
    keeps_margin: bool = True
    # The names of the arguments whose values cannot be known without running upstream's code.
    computed: list[str] = []
    # Whether the component might hide the text between its tags. If so, that text is left out when neither a
    # template nor upstream's code for the component is found.
    may_hide: bool = False
    # Why the component cannot be parsed, if it cannot.
    fault: str = ""

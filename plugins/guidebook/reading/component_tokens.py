"""The tokens that a format's scanner returns for shortcodes, components and directives."""

from typing import Any, Literal

from msgspec import Struct


class Part(Struct, frozen=True):
    """Which lines of a file are wanted. The default is all."""

    # Pairs of a first and a last line.
    lines: tuple[tuple[int, int | None], ...] = ()
    # Alternatively a named part, and the patterns of the lines that start and end it.
    name: str = ""
    start: str = ""
    end: str = ""
    # The pattern of lines that are never shown.
    dropped: str = ""


class ComponentToken(Struct, frozen=True):
    start: int
    end: int
    # An opening token without a closing one stands alone. A "text" token is just replaced by its `text`.
    role: Literal["open", "close", "alone", "text"]
    name: str = ""
    # Keyed by name, or by position counting from 0.
    arguments: dict[Any, Any] = {}
    # The arguments with the types that upstream's templates see, if `arguments` has only strings.
    typed_arguments: dict[str, Any] | list[Any] | None = None
    text: str = ""
    # For a component that wraps code: the code as a literal string, or the path of the file that contains it.
    code: str | None = None
    code_file: str = ""
    # The folders in which to look for the files that the component includes. The default is the page's folder
    # and the site's `file_roots`.
    folders: tuple[str, ...] = ()
    # Whether each line of its output gets the component's own indentation.
    keeps_margin: bool = True
    # The names of the arguments whose values cannot be known without running upstream's code.
    computed: list[str] = []
    # Whether its inner text is left out if neither a template nor upstream's definition is found.
    may_hide: bool = False
    # Why the component cannot be parsed, if it cannot.
    fault: str = ""

"""`Format`: what Guidebook needs to know to read one kind of documentation."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from msgspec import Struct

from guidebook.reading.markdown.context import Syntax
from guidebook.reading.model import ComponentRules, Detected, HeldVersions, Release, Request, SourceVersion
from guidebook.reading.reader import Reader


class Format(Struct, frozen=True, kw_only=True):
    name: str
    # Reads one version in all languages. The development version's name is "".
    read: Callable[[Request, str], SourceVersion]
    # Returns the format's Markdown syntax. It is a function so that the parser is imported only when a page
    # must be rendered.
    syntax: Callable[[], Syntax]
    components: ComponentRules | None = None
    versions: Callable[[Request], HeldVersions] = lambda request: HeldVersions()
    # Plans a release with the given name, for a format that keeps versions in folders.
    release: Callable[[Request, str], Release] | None = None
    # Functions that read a website's unversioned parts, keyed by the option that turns each on, such as
    # `blog`.
    parts: dict[str, Callable[[Request], SourceVersion]] = {}
    # Finds the linked files, such as PDFs, that upstream's own build copied into its site. Returns a map from
    # each copy's address to its path in the repository.
    built_copies: Callable[[Request], dict[str, str]] | None = None
    # Detects a site of this format. The given path may be the site's root or its folder of pages.
    detect: Callable[[Reader, str], Detected | None] = lambda reader, path: None
    # Whether the pages in a folder look written for this format. Used when no site is detected there.
    owns_pages: Callable[[Reader, str], bool] = lambda reader, folder: False
    # Filters the site's `markdown_extensions`, for formats that use them. It takes the extensions and whether
    # the source is trusted. It returns the allowed extensions, and the names of those left out.
    choose_extensions: Callable[[list[Any], bool], tuple[list[Any], list[str]]] | None = None


def syntax_in(module: str) -> Callable[[], Syntax]:
    """Return a function that imports a module and returns its `SYNTAX`."""
    return lambda: import_module(module).SYNTAX

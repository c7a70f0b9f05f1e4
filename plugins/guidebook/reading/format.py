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
    # A function, so that a fully cached build imports no parser.
    syntax: Callable[[], Syntax]
    components: ComponentRules | None = None
    versions: Callable[[Request], HeldVersions] = lambda request: HeldVersions()
    # Plans a release with the given name, for a format that keeps versions in folders.
    release: Callable[[Request, str], Release] | None = None
    # Readers for a website's unversioned parts, such as its blog, by the option that publishes each.
    parts: dict[str, Callable[[Request], SourceVersion]] = {}
    # Maps the addresses at which upstream's build copies linked documents to their paths.
    built_copies: Callable[[Request], dict[str, str]] | None = None
    # Detects a site whose root, or whose folder of pages, is the given folder.
    detect: Callable[[Reader, str], Detected | None] = lambda reader, path: None
    # Whether the pages in a folder look written for this format. Used when no site is detected there.
    owns_pages: Callable[[Reader, str], bool] = lambda reader, folder: False
    # For formats that use the site's `markdown_extensions`: returns the allowed ones, and the names of the
    # rest.
    choose_extensions: Callable[[list[Any], bool], tuple[list[Any], list[str]]] | None = None


def syntax_in(module: str) -> Callable[[], Syntax]:
    """Return a function that imports a module and returns its `SYNTAX`."""
    return lambda: import_module(module).SYNTAX

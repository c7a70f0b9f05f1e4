"""Extensions: packages that add formats, fences, checks and finding codes. docs/extensions.md shows one."""

import sys
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from guidebook.errors import GuidebookError
from guidebook.findings import DEFAULT_SEVERITIES, Mend, Severity
from guidebook.formats.github.converted import converted_format
from guidebook.reading.extension_faults import Check, guarded_check, guarded_fence
from guidebook.reading.format import Format
from guidebook.reading.markdown.context import FenceRenderer, Figure
from guidebook.reading.model import SourceVersion
from guidebook.sources.tree import Tree
from guidebook.support.disk import folder_state
from guidebook.support.text import digest

__all__ = ["Extension", "Figure", "Mend", "converted_format"]

_GROUP = "guidebook.extensions"


class Extension(Struct, frozen=True, kw_only=True):
    """What one extension adds. Only the first four fields are public."""

    formats: tuple[Format, ...] = ()
    fences: tuple[FenceRenderer, ...] = ()
    # Each takes the assembled `Book`.
    checks: tuple[Check, ...] = ()
    # The codes of its findings, each with its default severity.
    codes: Mapping[str, Severity] = {}

    # Completes a source's versions once they are read. They are given by name, the newest first.
    after_reading: Callable[[dict[str, SourceVersion]], dict[str, SourceVersion]] = dict
    # Takes the `Book` and an edition's `Contents`. Returns a function that changes a page's HTML.
    page_filter: Callable[..., Callable[[str, Any], str]] | None = None
    # Takes the `PageState`s of two versions' reference pages. Returns their `Change`s under headings.
    reference_changes: Callable[..., dict[str, list[Any]]] = lambda old, new: {}
    # The options that `add` gives a new source, and the advice that `init` and `add` print about it.
    source_options: Callable[[Tree], dict[str, Any]] = lambda tree: {}
    offers: Callable[[Tree], list[str]] = lambda tree: []
    # The domains of a platform's own labels, which many programs use and none of them defines.
    foreign_domains: tuple[str, ...] = ()
    stylesheet: Path | None = None


@cache
def extensions() -> tuple[Extension, ...]:
    """Return the installed extensions, in the order of their names."""
    points = sorted(entry_points(group=_GROUP), key=lambda point: point.name)
    if not any(point.module.startswith("guidebook.") for point in points):
        raise GuidebookError("the built-in extensions are not registered; install mkdocs-guidebook again")
    return tuple(map(_loaded, points))


@cache
def default_severities() -> Mapping[str, Severity]:
    return unique("finding code", DEFAULT_SEVERITIES, *(each.codes for each in extensions()))


@cache
def fingerprint() -> str:
    """Return a digest of third-party extensions' code, so that editing it invalidates the cache."""
    modules = {each.__module__.partition(".")[0] for some in extensions() for each in some.fences}
    files = [Path(str(sys.modules[name].__file__)) for name in sorted(modules - {"guidebook"})]
    return digest(
        *(folder_state(each.parent) if each.stem == "__init__" else each.read_bytes() for each in files)
    )


def unique(what: str, *mappings: Mapping[str, Any]) -> dict[str, Any]:
    """Merge the entries of the core and the extensions. Raise an error if a name appears twice."""
    merged: dict[str, Any] = {}
    for each in mappings:
        for name in each.keys() & merged.keys():
            raise GuidebookError(f'an extension adds the {what} "{name}", which exists already; uninstall it')
        merged |= each
    return merged


def _loaded(point: EntryPoint) -> Extension:
    try:
        extension = point.load()
    except Exception as error:
        raise GuidebookError(
            f'the extension "{point.name}" ({point.value}) does not load: {error!r}'
        ) from None
    if not isinstance(extension, Extension):
        raise GuidebookError(f'the extension "{point.name}" ({point.value}) is no `Extension`')
    for code, severity in extension.codes.items():
        if severity not in ("error", "warning", "ignore"):
            raise GuidebookError(
                f'the extension "{point.name}" gives {code} the unknown severity "{severity}"'
            )
    if point.module.startswith("guidebook."):
        return extension
    return replace(
        extension,
        fences=tuple(guarded_fence(point.name, each) for each in extension.fences),
        checks=tuple(guarded_check(point.name, each) for each in extension.checks),
    )

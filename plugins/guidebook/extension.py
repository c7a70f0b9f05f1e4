"""Extensions: packages that add formats, fences, checks and finding codes. docs/extensions.md shows one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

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

T = TypeVar("T")
_GROUP = "guidebook.extensions"


class Extension(Struct, frozen=True, kw_only=True):
    """What one extension adds. Only the first four fields are public."""

    formats: tuple[Format, ...] = ()
    fences: tuple[FenceRenderer, ...] = ()
    # Functions that take the assembled `Book` and yield findings.
    checks: tuple[Check, ...] = ()
    # The codes of its findings, each with its default severity.
    codes: Mapping[str, Severity] = {}

    # Post-processes a source after it is read. Takes and returns its versions by name, the newest first.
    after_reading: Callable[[dict[str, SourceVersion]], dict[str, SourceVersion]] = dict
    # Takes the `Book` and an edition's `Contents`. Returns a function that changes a page's HTML.
    page_filter: Callable[..., Callable[[str, Any], str]] | None = None
    # Takes the `PageState`s of two versions' reference pages. Returns their `Change`s.
    reference_changes: Callable[..., Iterable[Any]] = lambda old, new: ()
    # Takes a new source's files. Returns the options that `guidebook init` and `guidebook add` set for it.
    source_options: Callable[[Tree], dict[str, Any]] = lambda tree: {}
    # Takes a new source's files. Returns suggestions that those two commands print.
    offers: Callable[[Tree], list[str]] = lambda tree: []
    # The domains, as in `DOMAIN/name`, of labels that a platform defines. The `unknown-name` check does
    # not report such a label when a guide mentions it and the project's code does not define it.
    foreign_domains: tuple[str, ...] = ()
    stylesheet: Path | None = None
    # Maps a CSS selector to a script. A page loads the script if the selector finds an element in it.
    scripts: Mapping[str, Path] = {}


@cache
def extensions() -> tuple[Extension, ...]:
    """Return the installed extensions, in the order of their names."""
    points = _entry_points()
    if not any(point.module.startswith("guidebook.") for point in points):
        raise GuidebookError("the built-in extensions are not registered; install mkdocs-guidebook again")
    return tuple(map(_loaded, points))


@cache
def _entry_points() -> tuple[EntryPoint, ...]:
    return tuple(sorted(entry_points(group=_GROUP), key=lambda point: point.name))


@cache
def default_severities() -> Mapping[str, Severity]:
    return with_added("finding code", DEFAULT_SEVERITIES, lambda each: each.codes.items())


@cache
def fingerprint() -> str:
    """Return a digest of third-party extensions' code, so that editing that code invalidates the cache."""
    points = (each for each in _entry_points() if not each.module.startswith("guidebook."))
    files = sorted({file for point in points for file in _code_files(point)})
    return digest(
        *(folder_state(each.parent) if each.stem == "__init__" else each.read_bytes() for each in files)
    )


def _code_files(point: EntryPoint) -> Iterator[Path]:
    """Yield the files of an extension's top-level modules.

    For an installed package, these are the modules that it installed. For a checkout, they are all modules in
    the folder that contains the extension's module.
    """
    spec = find_spec(point.module.partition(".")[0])
    if not spec or not spec.has_location or not spec.origin:
        return
    top = Path(spec.origin)
    folder = top.parent.parent if top.stem == "__init__" else top.parent
    modules = [*folder.glob("*.py"), *folder.glob("*/__init__.py")]
    if folder.name in ("site-packages", "dist-packages"):
        own = {file.parts[0] for file in (point.dist and point.dist.files) or ()}
        modules = [each for each in modules if each.relative_to(folder).parts[0] in own]
    yield from (top, *modules)


def with_added(
    what: str, core: Mapping[str, T], added_by: Callable[[Extension], Iterable[tuple[str, T]]]
) -> dict[str, T]:
    """Merge the entries of the core and the extensions. Raise an error if a name appears twice."""
    merged, owners = dict(core), dict.fromkeys(core, "Guidebook")
    for point, extension in zip(_entry_points(), extensions(), strict=True):
        owner = f'the extension "{point.name}"'
        for name, entry in added_by(extension):
            if name in merged:
                raise GuidebookError(f'{owner} adds the {what} "{name}", which {owners[name]} has already')
            merged[name], owners[name] = entry, owner
    return merged


def _loaded(point: EntryPoint) -> Extension:
    try:
        extension = point.load()
    except (Exception, SystemExit) as error:
        raise GuidebookError(
            f'the extension "{point.name}" ({point.value}) does not load: {type(error).__name__}: {error}'
        ) from None
    if not isinstance(extension, Extension):
        raise GuidebookError(f'the extension "{point.name}" ({point.value}) is no `Extension`')
    for name, kind in (
        ("formats", tuple | list),
        ("fences", tuple | list),
        ("checks", tuple | list),
        ("codes", Mapping),
    ):
        if not isinstance(getattr(extension, name), kind):
            wanted = "a dict" if kind is Mapping else "a tuple; one with a single item needs a comma"
            raise GuidebookError(f'`{name}` of the extension "{point.name}" must be {wanted}')
    if not all(isinstance(each, Format) for each in extension.formats):
        raise GuidebookError(f'`formats` of the extension "{point.name}" must come from `converted_format`')
    for code, severity in extension.codes.items():
        if severity not in ("error", "warning", "ignore"):
            raise GuidebookError(
                f'the extension "{point.name}" gives {code} the unknown severity "{severity}"'
            )
    if point.module.startswith("guidebook."):
        return extension
    codes = {*DEFAULT_SEVERITIES, *extension.codes}
    return replace(
        extension,
        fences=tuple(guarded_fence(point.name, codes, each) for each in extension.fences),
        checks=tuple(guarded_check(point.name, codes, each) for each in extension.checks),
    )

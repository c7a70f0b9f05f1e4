"""Find a component's template: the site's own, or else the format's built-in one."""

import re
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from guidebook.catalog.formats import formats
from guidebook.errors import GuidebookError, reading
from guidebook.reading.model import Definition, SourceVersion
from guidebook.render.components.blocks import CLASSES
from guidebook.support.text import decode

_SUFFIXES = (".j2", ".jinja", ".jinja2", ".html", ".md")
_COMMENT = re.compile(r"\{#.*?#\}", re.S)


class _Missing(jinja2.ChainableUndefined):
    """An undefined value that templates may test but not print, since that would leave a gap in the text."""

    __str__ = jinja2.Undefined._fail_with_undefined_error


class Library:
    def __init__(self, built_in: Path, own: Path, planned: Mapping[str, bytes | None]) -> None:
        self.own_folder = own.name
        self._own = _sources_in(own, planned)
        originals = {f"built-in/{name}": source for name, source in _built_in(built_in).items()}
        self._sources = _built_in(built_in) | originals | self._own
        self._definitions: dict[tuple[str, SourceVersion], Definition | None] = {}

    @cached_property
    def _environment(self) -> jinja2.Environment:
        return _environment(tuple(self._sources.items()))

    def __getstate__(self) -> dict[str, object]:
        """Leave out the Jinja environment, which cannot be pickled to send to a worker process."""
        return {name: value for name, value in vars(self).items() if name != "_environment"}

    def template(self, name: str) -> jinja2.Template | None:
        try:
            return self._environment.get_template(name.lower()) if name.lower() in self._sources else None
        except jinja2.TemplateSyntaxError as error:
            raise GuidebookError(
                f"{self._sources[name.lower()][0]}:{error.lineno}: {error.message}"
            ) from None

    def origin(self, name: str) -> Literal["site", "built in", None]:
        return "site" if name.lower() in self._own else "built in" if name.lower() in self._sources else None

    def uses_inner(self, name: str) -> bool:
        """Whether a built-in template does anything with the inner text."""
        source = self._sources[f"built-in/{name.lower()}"][1]
        base = re.match(r'\{% extends "(\w+)"', source)
        return self.uses_inner(base[1]) if base else "inner" in source

    def definition(self, name: str, source: SourceVersion) -> Definition | None:
        """Return upstream's own definition of a component, if the source has it."""
        if (name, source) not in self._definitions:
            rules = formats()[source.options.format].components
            find = rules and rules.find_definition
            self._definitions[name, source] = find(name, source) if find else None
        return self._definitions[name, source]

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Return the CSS classes that the templates write."""
        written = (re.findall(r'\bclass="([^"]*)"', source) for _, source in self._sources.values())
        return (*CLASSES, *sorted({name for lists in written for each in lists for name in each.split()}))


def _sources_in(folder: Path, planned: Mapping[str, bytes | None]) -> dict[str, tuple[Path, str]]:
    """Return a folder's templates by name.

    Files that contain only comments, such as the stubs that `guidebook init` writes, are skipped.
    """
    sources = {}
    paths = (path for path in folder.rglob("[!.]*") if path.suffix.lower() in _SUFFIXES and path.is_file())
    files: dict[Path, bytes | None] = {path: path.read_bytes() for path in paths}
    files |= {folder / name: content for name, content in planned.items()}
    for path, content in sorted(files.items()):
        if content:
            with reading(path):
                source = decode(content)
            name = re.sub(r"(\.(md|html))?\.\w+$", "", path.relative_to(folder).as_posix().lower())
            if _COMMENT.sub("", source).strip():
                sources[name] = path, source
    return sources


@cache
def _built_in(folder: Path) -> dict[str, tuple[Path, str]]:
    return _sources_in(folder, {})


@lru_cache(maxsize=8)
def _environment(sources: tuple[tuple[str, tuple[Path, str]], ...]) -> jinja2.Environment:
    texts = {name: source for name, (_, source) in sources}
    environment = ImmutableSandboxedEnvironment(
        # Look templates up case-insensitively, including those named in `extends` and `include`.
        loader=jinja2.FunctionLoader(lambda name: texts.get(name.lower())),
        undefined=_Missing,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["yes"] = lambda value: bool(value) and str(value).lower() in ("true", "yes", "1")
    return environment

"""The theme's template environment, made quick enough for thousands of pages."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from guidebook.cache import Cache
from guidebook.disk import files_below
from guidebook.site.shortcuts import Shortcuts, with_shortcuts
from guidebook.words import match_language

# What ingested pages are promised: a copy button, an edit link, and chapters that open their index.
_FEATURES = ("content.code.copy", "content.action.edit", "navigation.indexes")
_ABSOLUTE = re.compile(r"[/#]|[A-Za-z][\w+.-]*:")


def prepare_theme(config: MkDocsConfig, language: str, cache: Cache, is_predictable: bool) -> None:
    theme = config.theme
    stock = theme.get_env
    if is_material(theme):
        available = [
            path.stem for folder in theme.dirs for path in Path(folder, "partials/languages").glob("*.html")
        ]
        theme["language"] = match_language(language, available) or theme.get("language") or "en"
        features = theme.get("features") or []
        unwanted = ["navigation.indexes"] if "toc.integrate" in features else []
        theme["features"] = features + [each for each in _FEATURES if each not in features + unwanted]
    # A site's own partials, and other plugins, can make any part differ from page to page.
    takes_shortcuts = is_predictable and not (
        theme.custom_dir and Path(theme.custom_dir, "partials").exists()
    )
    environments: list[jinja2.Environment] = []

    def get_env() -> jinja2.Environment:
        # The search plugin alone asks for three.
        if not environments:
            environments.append(_tuned(stock(), theme, cache, takes_shortcuts))
        return environments[0]

    theme.get_env = get_env  # type: ignore[method-assign]


def is_material(theme: Theme) -> bool:
    return any(map(_is_material_folder, theme.dirs))


def _is_material_folder(folder: str) -> bool:
    return Path(folder).parts[-2:] == ("material", "templates")


def _tuned(
    environment: jinja2.Environment, theme: Theme, cache: Cache, takes_shortcuts: bool
) -> jinja2.Environment:
    environment.loader = _Loader(theme.dirs, takes_shortcuts)
    environment.bytecode_cache = jinja2.MemcachedBytecodeCache(_Bytecode(cache), f"{takes_shortcuts}/")
    environment.filters["url"] = _url
    environment.globals["guidebook"] = Shortcuts(environment)
    return environment


class _Loader(jinja2.FileSystemLoader):
    def __init__(self, folders: list[str], takes_shortcuts: bool) -> None:
        super().__init__(folders)
        self._takes_shortcuts = takes_shortcuts

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        if template.endswith(".html") and _is_material_folder(path[: -len(template)]):
            source = _trimmed(source, self._takes_shortcuts)
        return source, path, is_current

    def list_templates(self) -> list[str]:
        """MkDocs looks here for files to copy, and copies none of the theme's 14,000 hidden icons."""
        tops = [path for folder in self.searchpath for path in Path(folder).glob("[!.]*")]
        below = [f"{top.name}/{name}" for top in tops for name, _ in files_below(top)]
        return sorted({*below, *(top.name for top in tops if top.is_file())})


@lru_cache(maxsize=256)
def _trimmed(source: str, takes_shortcuts: bool) -> str:
    """A third of each page would be the indentation of Material's templates."""
    source = re.sub(r"(?m)^ +", "", source).replace("%}\n", "%}")
    return with_shortcuts(source) if takes_shortcuts else source


class _Bytecode:
    """Compiled templates in Guidebook's cache. Jinja checks them against their source."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def get(self, key: str) -> Any:
        return self._cache.get(self._cache.key(key), bytes)

    def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
        self._cache.put(self._cache.key(key), value)


@jinja2.pass_context
def _url(context: jinja2.runtime.Context, value: object) -> str:
    """By way of the site's root, so that a link depends only on the depth of its page."""
    path = str(value)
    if _ABSOLUTE.match(path):
        return path
    return f"{context['base_url'].rstrip('/')}/{'' if path in ('.', './') else path}"

"""The theme's template environment, made quick enough for thousands of pages."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from guidebook.cache import Cache
from guidebook.disk import files_below
from guidebook.words import match_language

# What ingested pages are promised: a copy button, an edit link, and chapters that open their index.
_FEATURES = ("content.code.copy", "content.action.edit", "navigation.indexes")
_NAV_MACRO = "{% macro render(nav_item, path, level, parent) %}"
_REMEMBERED_NAV_MACRO = (
    f"{_NAV_MACRO}{{{{ guidebook_nav_item(render_item, nav_item, path, level, parent, base_url) }}}}{{% endmacro %}}"
    + _NAV_MACRO.replace("render", "render_item")
)
_ABSOLUTE = re.compile(r"[/#]|[A-Za-z][\w+.-]*:")


def prepare_theme(config: MkDocsConfig, language: str, cache: Cache) -> None:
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
    environments: list[jinja2.Environment] = []

    def get_env() -> jinja2.Environment:
        # The search plugin alone asks for three.
        if not environments:
            environments.append(_tuned(stock(), theme, cache))
        return environments[0]

    theme.get_env = get_env  # type: ignore[method-assign]


def is_material(theme: Theme) -> bool:
    return any(map(_is_material_folder, theme.dirs))


def _is_material_folder(folder: str) -> bool:
    return Path(folder).parts[-2:] == ("material", "templates")


def _tuned(environment: jinja2.Environment, theme: Theme, cache: Cache) -> jinja2.Environment:
    environment.loader = _Loader(theme.dirs)
    environment.bytecode_cache = jinja2.MemcachedBytecodeCache(_Bytecode(cache))
    environment.filters["url"] = _url
    environment.globals["guidebook_nav_item"] = _NavItems()
    return environment


class _Loader(jinja2.FileSystemLoader):
    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        if _is_material_folder(path[: -len(template)]):
            # A third of each page is the indentation of Material's templates.
            source = (
                re.sub(r"(?<=%})\n", "", re.sub(r"(?m)^ +", "", source).replace("%}\n{%", "%}{%"))
                if template.endswith(".html")
                else source
            )
            source = (
                source.replace(_NAV_MACRO, _REMEMBERED_NAV_MACRO)
                if template == "partials/nav-item.html"
                else source
            )
        return source, path, is_current

    def list_templates(self) -> list[str]:
        """MkDocs looks here for files to copy, and copies none of the theme's 14,000 hidden icons."""
        tops = [path for folder in self.searchpath for path in Path(folder).glob("[!.]*")]
        below = [f"{top.name}/{name}" for top in tops for name, _ in files_below(top)]
        return sorted({*below, *(top.name for top in tops if top.is_file())})


class _Bytecode:
    """Compiled templates in Guidebook's cache. Jinja checks them against their source."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def get(self, key: str) -> Any:
        return self._cache.get(self._cache.key(key), bytes)

    def set(self, key: str, value: bytes, timeout: int | None = None) -> None:
        self._cache.put(self._cache.key(key), value)


class _NavItems:
    """An item that the reader is not in looks the same on every page of one depth."""

    def __init__(self) -> None:
        self._rendered: dict[tuple[str, str, bool], str] = {}

    def __call__(
        self, render: Callable[..., str], item: Any, path: str, level: int, parent: Any, base_url: str
    ) -> str:
        if item.active or hasattr(item, "pages"):
            return render(item, path, level, parent)
        key = (path, base_url, bool(parent and parent.active))
        if key not in self._rendered:
            self._rendered[key] = render(item, path, level, parent)
        return self._rendered[key]


@jinja2.pass_context
def _url(context: jinja2.runtime.Context, value: object) -> str:
    """By way of the site's root, so that a link depends only on the depth of its page."""
    path = str(value)
    if _ABSOLUTE.match(path):
        return path
    return f"{context['base_url'].rstrip('/')}/{'' if path in ('.', './') else path}"

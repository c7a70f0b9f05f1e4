"""Not rendering again those parts of Material's templates that would come out the same.

They are marked in the templates' text. A mark that a later Material no longer fits costs only time.
"""

import re
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import jinja2

_NAV_ITEM = "{% macro render(nav_item, path, level, parent) %}"
_SAME_AT_ONE_DEPTH = (
    r'"partials/(?:search|palette|logo|source|copyright|social|top|progress|icons|javascripts/\w+)\.html"'
    r'|"\.icons/" ~ [\w.]+ ~ "\.svg"'
)
_MARKS = (
    (
        rf"\{{% include ({_SAME_AT_ONE_DEPTH}) %\}}",
        r"{% call guidebook.once(\1, base_url) %}\g<0>{% endcall %}",
    ),
    # Each page has its table of contents twice.
    (r'\{% include ("partials/toc\.html") %\}', r"{% call guidebook.once(\1, page.url) %}\g<0>{% endcall %}"),
    (
        r"(?s)(\{% block config %\})(.*?)(\{% endblock %\})",
        r'\1{% call guidebook.once("config", base_url) %}\2{% endcall %}\3',
    ),
    (
        r'\{% import "partials/language\.html" as lang with context %\}',
        "{% set lang = guidebook.language(config) %}",
    ),
    (
        re.escape(_NAV_ITEM),
        _NAV_ITEM
        + "{{ guidebook.nav_item(render_item, nav_item, path, level, parent, base_url) }}{% endmacro %}"
        + _NAV_ITEM.replace("render", "render_item"),
    ),
)


def with_shortcuts(source: str) -> str:
    for pattern, replacement in _MARKS:
        source = re.sub(pattern, replacement, source)
    return source


class Shortcuts:
    """What the marks call. One serves one edition."""

    def __init__(self, environment: jinja2.Environment) -> None:
        self._environment = environment
        self._parts: dict[str, tuple[object, str]] = {}
        self._nav_items: dict[tuple[str, str, bool], str] = {}
        self._language: SimpleNamespace | None = None

    def once(self, name: str, scope: object, caller: Callable[[], str]) -> str:
        if name not in self._parts or self._parts[name][0] != scope:
            self._parts[name] = scope, caller()
        return self._parts[name][1]

    def language(self, config: object) -> SimpleNamespace:
        if not self._language:
            module: Any = self._environment.get_template("partials/language.html").make_module(
                {"config": config}
            )
            self._language = SimpleNamespace(t=cache(module.t))
        return self._language

    def nav_item(
        self, render: Callable[..., str], item: Any, path: str, level: int, parent: Any, base_url: str
    ) -> str:
        """An item that the reader is not in looks the same on every page of one depth."""
        if item.active:
            return render(item, path, level, parent)
        key = (path, base_url, bool(parent and parent.active))
        if key not in self._nav_items:
            self._nav_items[key] = render(item, path, level, parent)
        return self._nav_items[key]

"""Sanitise an inline SVG: keep shapes and text, but nothing that runs, loads a URL or covers the page."""

import re
from functools import cache, lru_cache

import nh3

_TAGS = """
    svg g defs marker symbol use clipPath linearGradient radialGradient stop filter feDropShadow switch path
    rect circle ellipse line polygon polyline text tspan title desc a
"""
HTML_TAGS = frozenset(("foreignObject", "div", "span", "p", "b", "i", "strong", "em", "code", "br"))
_PRESENTATION = """
    fill fill-opacity fill-rule stroke stroke-width stroke-dasharray stroke-dashoffset stroke-linecap
    stroke-linejoin stroke-opacity opacity stop-color stop-opacity font-family font-size font-style
    font-weight text-anchor dominant-baseline alignment-baseline text-decoration marker-start marker-end
    clip-path clip-rule shape-rendering paint-order visibility display filter transform transform-origin
    overflow width height rx ry
"""
_ATTRIBUTES = """
    id class style role aria-label aria-roledescription viewBox preserveAspectRatio x y dx dy x1 x2 y1 y2 cx
    cy r d points refX refY markerUnits markerWidth markerHeight orient offset gradientUnits
    gradientTransform stdDeviation flood-color flood-opacity href
"""
_STYLES = """
    color background-color text-align white-space line-height max-width min-width vertical-align margin
    padding align-items justify-content flex-direction box-sizing word-break overflow-wrap mix-blend-mode
"""
_LOADS = re.compile(r"(?i)url\(\s*+(?!['\"]?#)|image-set|src\(|\\")

SVG_PROPERTIES = frozenset(_PRESENTATION.split())
STYLE_PROPERTIES = SVG_PROPERTIES | frozenset(_STYLES.split())


def clean_svg(markup: str) -> str:
    return _cleaner().clean(markup)


# Cached, because a drawing repeats a few values on all its elements.
@lru_cache(maxsize=4096)
def loads_nothing(value: str) -> bool:
    return not _LOADS.search(value)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags={*_TAGS.split(), *HTML_TAGS},
        attributes={"*": set(f"{_PRESENTATION} {_ATTRIBUTES}".split())},
        attribute_filter=_attribute,
        url_schemes={"https", "http", "mailto"},
        filter_style_properties=set(STYLE_PROPERTIES),
    )


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "href":
        return value if value.startswith(("https://", "http://", "mailto:") if tag == "a" else "#") else None
    if name == "class":
        # Drop classes that Material reacts to: it styles `md-*`, and loads a script for `mermaid`.
        return (
            " ".join(each for each in value.split() if not each.startswith(("md-", "gb-", "mermaid"))) or None
        )
    return value if name == "aria-label" or loads_nothing(value) else None

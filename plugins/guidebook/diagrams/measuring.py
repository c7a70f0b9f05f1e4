"""Measure the positions of a drawing's parts, and the sizes of its texts."""

from collections.abc import Iterator
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook.diagrams import geometry
from guidebook.diagrams.cascade import Style

UNPAINTED = ("defs", "marker", "symbol", "clipPath", "style", "title", "desc")
DEFAULT_FONT_SIZE = 16.0
_WIDTHS = (("ijl'|", 0.23), (" ftI.,:;!/[]", 0.28), ("r()-", 0.33), ("cksvxyz", 0.5), ("mwMW@%", 0.85))


class Part(Struct, frozen=True):
    element: Element
    parent: Element
    transform: geometry.Transform
    font_size: float

    def has_class(self, name: str) -> bool:
        return name in self.element.get("class", "").split()


def parts_of(root: Element, styles: dict[Element, Style]) -> list[Part]:
    """Return all painted elements, in painting order."""

    def walk(element: Element, outer: Part) -> Iterator[Part]:
        style = styles[element]
        if element.tag not in UNPAINTED and style.get("display") != "none":
            transform = geometry.inside(outer.transform, element, is_root=element is root)
            part = Part(element, outer.element, transform, _font_size(style, outer.font_size))
            yield part
            for child in element:
                yield from walk(child, part)

    return list(walk(root, Part(root, root, geometry.IDENTITY, DEFAULT_FONT_SIZE)))


def smallest_text(parts: list[Part]) -> float:
    """Return the smallest font size, in the drawing's own units."""
    sizes = (
        part.font_size * abs(part.transform[1])
        for part in parts
        if any(text and text.strip() for text in (part.element.text, *(each.tail for each in part.element)))
    )
    return min(filter(None, sizes), default=DEFAULT_FONT_SIZE)


def text_width(text: str, font_size: float, *, is_bold: bool = False) -> float:
    """Estimate a text's width from Arial's metrics."""

    def ems(character: str) -> float:
        if east_asian_width(character) in "WF" or character in "▲✖":
            return 1
        usual = 0.7 if character.isupper() else 0.56
        width = next((width for group, width in _WIDTHS if character in group), usual)
        return width + 0.04 if is_bold else width

    return font_size * sum(map(ems, text))


def point_on(element: Element, style: Style) -> complex:
    """Return a point inside the first line of a text."""
    x, y = geometry.length(element, "x"), geometry.length(element, "y")
    if element.tag == "foreignObject":
        return complex(x + geometry.length(element, "width") / 2, y + geometry.length(element, "height") / 2)
    size = style.get("font-size", "")
    em = next(iter(geometry.numbers(size)), 16) * (16 if size.endswith("em") else 1)
    y += geometry.length(element, "dy", em)
    for row in element[:1]:
        x = geometry.length(row, "x", em) if "x" in row.attrib else x
        y = (geometry.length(row, "y", em) if "y" in row.attrib else y) + geometry.length(row, "dy", em)
    baseline = element.get("dominant-baseline") or style.get("dominant-baseline", "auto")
    rise = {"middle": 0, "central": 0, "hanging": -0.4, "text-before-edge": -0.5}.get(baseline, 0.3)
    indent = {"middle": 0, "end": -0.5}.get(style.get("text-anchor", "start"), 0.5)
    return complex(x + indent * em, y - rise * em)


def _font_size(style: Style, inherited: float) -> float:
    if not (size := style.get("font-size")):
        return inherited
    units = {
        "rem": DEFAULT_FONT_SIZE,
        "em": inherited,
        "ex": inherited / 2,
        "%": inherited / 100,
        "pt": 4 / 3,
    }
    unit = next((factor for name, factor in units.items() if size.endswith(name)), 1)
    return next((number * unit for number in geometry.numbers(size)), inherited)

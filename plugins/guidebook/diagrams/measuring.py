"""The parts of a drawing, with their positions and fonts."""

from functools import lru_cache
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook.diagrams import fonts, geometry
from guidebook.diagrams.cascade import Style

UNPAINTED = ("defs", "marker", "symbol", "clipPath", "style", "title", "desc")
DEFAULT_FONT_SIZE = 16.0


class Part(Struct, frozen=True):
    """An SVG element, with the transform, font and text settings that apply to it after inheritance."""

    element: Element
    parent: Element
    transform: geometry.Transform = geometry.IDENTITY
    font: fonts.Font = fonts.Font(DEFAULT_FONT_SIZE)
    anchor: str = "start"
    baseline: str = "auto"
    wraps: bool = True
    is_filled: bool = True

    def has_class(self, name: str) -> bool:
        return name in self.element.get("class", "").split()

    def contains(self, point: complex) -> bool:
        return geometry.contains(self.element, self.transform, point)


def parts_of(root: Element, styles: dict[Element, Style]) -> dict[Element, Part]:
    """Return all painted elements, in painting order."""
    parts = {}

    def visit(element: Element, outer: Part) -> None:
        style = element.attrib | styles[element]
        if element.tag in UNPAINTED or style.get("display") == "none" or style.get("visibility") == "hidden":
            return
        parts[element] = part = Part(
            element=element,
            parent=outer.element,
            transform=geometry.inside(outer.transform, element, is_root=element is root),
            font=_font(element, style, outer.font),
            anchor=style.get("text-anchor", outer.anchor),
            baseline=style.get("dominant-baseline", outer.baseline),
            wraps=style["white-space"] != "nowrap" if "white-space" in style else outer.wraps,
            is_filled=style["fill"] not in ("none", "transparent") if "fill" in style else outer.is_filled,
        )
        for child in element:
            visit(child, part)

    visit(root, Part(root, root))
    return parts


def smallest_text(parts: dict[Element, Part]) -> float:
    """Return the smallest font size, in the drawing's own units."""
    sizes = (
        part.font.size * abs(part.transform[1])
        for part in parts.values()
        if any(text and text.strip() for text in (part.element.text, *(each.tail for each in part.element)))
    )
    return min(filter(None, sizes), default=DEFAULT_FONT_SIZE)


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


def _font(element: Element, style: Style, inherited: fonts.Font) -> fonts.Font:
    weight = "bold" if element.tag in ("b", "strong") else style.get("font-weight")
    family = style.get("font-family")
    if not (weight or family or "font-size" in style):
        return inherited
    return fonts.Font(
        _font_size(style.get("font-size", ""), inherited.size),
        fonts.is_bold(weight) if weight else inherited.is_bold,
        fonts.is_monospace(family) if family else inherited.is_monospace,
    )


@lru_cache(maxsize=256)
def _font_size(size: str, inherited: float) -> float:
    units = {
        "rem": DEFAULT_FONT_SIZE,
        "em": inherited,
        "ex": inherited * fonts.X_HEIGHT,
        "%": inherited / 100,
        "pt": 4 / 3,
    }
    unit = next((factor for name, factor in units.items() if size.endswith(name)), 1)
    return next((number * unit for number in geometry.numbers(size)), inherited)

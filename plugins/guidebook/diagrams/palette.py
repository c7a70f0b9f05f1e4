"""Giving one drawing a light and a dark palette, with text that can be read in both."""

import re
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook.diagrams import colours, geometry
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.colours import Rgb

_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}\b|(?:rgb|hsl)a?\([^()]*\)|(?<=fill:)\s*[a-zA-Z]+")
_PAINTS = ("fill", "stroke", "stop-color", "background-color")
_INHERITED = ("fill", "color", "fill-opacity", "font-size", "text-anchor", "dominant-baseline")
_UNPAINTED = ("defs", "marker", "symbol", "clipPath", "style", "title", "desc")

# Something in the light palette and in the dark one.
Pair = tuple[Rgb, Rgb]


class _Shape(Struct, frozen=True):
    element: Element
    transform: geometry.Transform
    fill: Pair
    alpha: float


def apply_palettes(root: Element, styles: dict[Element, Style], authored: str) -> None:
    """Colours that the author spelled out in `authored` stay as they are; the theme's are mirrored."""
    painter = _Painter(
        styles, {found[0] for text in _COLOUR.findall(authored) if (found := colours.parse(text))}
    )
    styles[root].pop("background-color", None)
    styles[root].setdefault("fill", "#000")
    painter.visit(root, {}, geometry.IDENTITY, 1)
    for element, style in styles.items():
        for name in _PAINTS:
            if (element, name) not in painter.settled and (found := colours.parse(style.get(name, ""))):
                style[name] = _css(painter.pair(found[0]), found[1])


class _Painter:
    def __init__(self, styles: dict[Element, Style], authored: set[Rgb]) -> None:
        self.settled: set[tuple[Element, str]] = set()
        self._styles = styles
        self._authored = authored
        self._shapes: list[_Shape] = []

    def pair(self, colour: Rgb) -> Pair:
        return colour, colour if colour in self._authored else colours.mirrored(colour)

    def visit(self, element: Element, inherited: Style, outer: geometry.Transform, opacity: float) -> None:
        own = self._styles[element]
        if element.tag in _UNPAINTED or own.get("display") == "none":
            return
        style = _inherit(inherited, own) if own else inherited
        for name in _PAINTS:
            if own.get(name, "").lower() == "currentcolor":
                own[name] = style[name] = style.get("color", "#333")
        transform = (
            geometry.transformed(outer, element.get("transform", ""))
            if "transform" in element.attrib
            else outer
        )
        if element.tag == "svg" and inherited:
            transform = geometry.viewport(transform, element)
        opacity *= _fraction(own.get("opacity", ""))
        if element.tag in geometry.SHAPES and (fill := colours.parse(style.get("fill", ""))):
            alpha = fill[1] * opacity * _fraction(style.get("fill-opacity", ""))
            if element.attrib and alpha:
                self._shapes.append(_Shape(element, transform, self.pair(fill[0]), alpha))
        elif element.tag in ("text", "foreignObject"):
            background = self._background(geometry.apply(transform, _point_on(element, style)))
            self._settle(element, style, "fill" if element.tag == "text" else "color", background)
        else:
            for child in element:
                self.visit(child, style, transform, opacity)

    def _background(self, point: complex) -> Pair:
        layers = []
        for shape in reversed(self._shapes):
            if geometry.contains(shape.element, shape.transform, point):
                layers.append(shape)
                if shape.alpha == 1:
                    break
        background = (colours.WHITE, colours.SLATE)
        for shape in reversed(layers):
            background = _over(shape.fill, shape.alpha, background)
        return background

    def _settle(self, element: Element, style: Style, paint: str, background: Pair, outer: str = "") -> None:
        own = self._styles[element]
        if paint == "color" and (fill := colours.parse(own.get("background-color", ""))):
            background = _over(self.pair(fill[0]), fill[1], background)
        wanted = self.pair((colours.parse(style.get(paint, "")) or ((0.2, 0.2, 0.2), 1))[0])
        value = _css((colours.legible(wanted[0], background[0]), colours.legible(wanted[1], background[1])))
        for name in (paint, "opacity", "fill-opacity"):
            own.pop(name, None)
        if value != outer:
            own[paint] = value
        self.settled.add((element, paint))
        for child in element:
            self._settle(child, _inherit(style, self._styles[child]), paint, background, value)


def _point_on(element: Element, style: Style) -> complex:
    """A point inside the first line of a text."""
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


def _inherit(inherited: Style, own: Style) -> Style:
    return inherited | {name: own[name] for name in _INHERITED if own.get(name, "inherit") != "inherit"}


def _fraction(value: str) -> float:
    number = next(iter(geometry.numbers(value)), 1) if value else 1
    return min(max(number / 100 if value.endswith("%") else number, 0), 1)


def _over(top: Pair, alpha: float, bottom: Pair) -> Pair:
    return colours.over(top[0], alpha, bottom[0]), colours.over(top[1], alpha, bottom[1])


def _css(pair: Pair, alpha: float = 1) -> str:
    light, dark = (colours.css(colour, alpha) for colour in pair)
    return light if light == dark or not alpha else f"light-dark({light},{dark})"

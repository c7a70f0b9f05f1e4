"""Give a drawing a light and a dark palette, with text and lines that stand out in both."""

import re
from copy import deepcopy
from functools import lru_cache
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook.diagrams import colours, geometry
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.colours import Rgb
from guidebook.diagrams.fit import Layout
from guidebook.diagrams.measuring import UNPAINTED, point_on
from guidebook.support.values import grouped

_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}\b|(?:rgb|hsl)a?\([^()]*\)|(?<=fill:)\s*[a-zA-Z]+")
_DARK_THEME = re.compile(r"""\btheme['"]?\s*:\s*['"]?[\w-]*dark\b|\bdarkMode['"]?\s*:\s*true""")
_STYLING = re.compile(
    r"(?m)^[ \t]*(?:style|classDef|linkStyle|rect|box)\b.*(?:#[0-9a-fA-F]{3}|rgb|hsl|fill:|stroke:|color:)"
    r"|^[ \t]*(?:rect|box) +[a-zA-Z]|themeVariables|themeCSS|\bUpdate\w+Style"
)
# Diagram types that distinguish their parts by colour. They keep a light background, since the dark variants
# of their colours would look too alike.
_COLOUR_CODED = ("pie", "mindmap", "timeline", "journey", "gitGraph", "sankey", "treemap", "radar")
_LINE_CONTRAST = 3.2
_ENDS = ("x1", "y1", "x2", "y2")
_PAINTS = ("fill", "stroke", "stop-color", "background-color")
_INHERITED = ("fill", "color", "fill-opacity", "font-size", "text-anchor", "dominant-baseline")

# A colour in the light palette, and in the dark one.
Pair = tuple[Rgb, Rgb]


class _Shape(Struct, frozen=True):
    element: Element
    transform: geometry.Transform
    fill: Pair
    alpha: float


def own_background(root: Element, source: str) -> str:
    """Return "light" or "dark" for a drawing whose colours were chosen for that background, or else ""."""
    if _DARK_THEME.search(source):
        return "dark"
    return "light" if _STYLING.search(source) or root.get("aria-roledescription") in _COLOUR_CODED else ""


def apply_palettes(layout: Layout, kept: str, background: str) -> None:
    """Add a dark-mode variant to each colour of a drawing.

    `kept` is Mermaid source whose colours must stay the same in both modes, or "". If `background` is "light"
    or "dark", the drawing always has that background, so no variants are added.
    """
    kept_colours = {found[0] for text in _COLOUR.findall(kept) if (found := colours.parse(text))}
    root, styles, painter = layout.root, layout.styles, _Painter(layout, kept_colours, background)
    styles[root].pop("background-color", None)
    styles[root].setdefault("fill", "#000")
    painter.visit(root, {}, geometry.IDENTITY, 1)
    for element, style in styles.items():
        for name in _PAINTS:
            if (element, name) not in painter.settled and (found := colours.parse(style.get(name, ""))):
                style[name] = _css(painter.pair(found[0]), found[1])


class _Painter:
    def __init__(self, layout: Layout, kept: set[Rgb], background: str) -> None:
        self.settled: set[tuple[Element, str]] = set()
        self._root = layout.root
        self._styles = layout.styles
        # The lines of text that may need an outline, because they cross both a light and a dark area. That
        # happens only with custom colours, and a drawing with those has a fixed `background`.
        self._lines = grouped(layout.lines if background else (), lambda line: line.owner.element)
        self._markers = {f"url(#{each.get('id')})": each for each in layout.root.iter("marker")}
        self._kept = kept
        self._follows_page = not background
        self._page = (
            colours.SLATE if background == "dark" else colours.WHITE,
            colours.WHITE if background == "light" else colours.SLATE,
        )
        self._shapes: list[_Shape] = []

    def pair(self, colour: Rgb) -> Pair:
        return colour, colours.mirrored(colour) if self._follows_page and colour not in self._kept else colour

    def visit(self, element: Element, inherited: Style, outer: geometry.Transform, opacity: float) -> None:
        own = self._styles[element]
        if element.tag in UNPAINTED or own.get("display") == "none":
            return
        style = _inherit(inherited, own) if own else inherited
        for name in _PAINTS:
            if own.get(name, "").lower() == "currentcolor":
                own[name] = style[name] = style.get("color", "#333")
        transform = geometry.inside(outer, element, is_root=not inherited)
        opacity *= _fraction(own.get("opacity", ""))
        if element.tag == "line" or (element.tag == "path" and style.get("fill") == "none"):
            self._strengthen(element, transform)
        elif element.tag in geometry.SHAPES and (fill := colours.parse(style.get("fill", ""))):
            alpha = fill[1] * opacity * _fraction(style.get("fill-opacity", ""))
            if element.attrib and alpha:
                self._shapes.append(_Shape(element, transform, self.pair(fill[0]), alpha))
        elif element.tag in ("text", "foreignObject"):
            background = self._background(geometry.apply(transform, point_on(element, style)))
            self._settle(element, style, "fill" if element.tag == "text" else "color", background)
            if element.tag == "text" and element in self._lines:
                self._outline(element, transform, background[0])
        else:
            for child in element:
                self.visit(child, style, transform, opacity)

    def _outline(self, text: Element, transform: geometry.Transform, background: Rgb) -> None:
        """Outline a text in the colour `background`, if it extends into an area where it is unreadable."""
        own = self._styles[text]
        fill = (colours.parse(own.get("fill", "")) or (colours.BLACK, 1))[0]
        points = (line.middle + line.width * part for line in self._lines[text] for part in (-0.48, 0, 0.48))
        others = {self._background(geometry.apply(transform, point))[0] for point in points}
        if any(colours.legible(fill, each) != fill for each in others - {background}):
            outline = {"stroke-width": "5px", "stroke-linejoin": "round", "paint-order": "stroke"}
            own |= outline | {"stroke": colours.css(background)}
            for child in text.iterfind(".//*"):
                self._styles[child].pop("stroke", None)

    def _strengthen(self, line: Element, transform: geometry.Transform) -> None:
        """Adjust the colour of an arrow or a branch until it stands out from the background at its start."""
        own = self._styles[line]
        stroke = colours.parse(own.get("stroke", ""))
        if not stroke or not re.search(r"edge|link|message|relation|transition", line.get("class", "")):
            return
        numbers = geometry.numbers(line.get("d") or " ".join(line.get(name, "0") for name in _ENDS))
        if len(numbers) < 2:
            return
        # An arrow starts exactly on a node's border, so sample the background 2 units further along.
        start = complex(*numbers[:2])
        way = complex(*numbers[2:4]) - start if numbers[3:] else 0
        under = self._background(geometry.apply(transform, start + 2 * way / (abs(way) or 1)))
        light, dark = map(_standing_out, self.pair(stroke[0]), under)
        own["stroke"] = _css((light, dark), stroke[1])
        self.settled.add((line, "stroke"))
        for name, (x, y) in (("marker-start", numbers[:2]), ("marker-end", numbers[-2:])):
            if line.get(name) in self._markers:
                self._strengthen_head(line, name, self._background(geometry.apply(transform, complex(x, y))))

    def _strengthen_head(self, line: Element, end: str, under: Pair) -> None:
        """Recolour an arrowhead that has too little contrast with `under`, the colours behind it.

        Arrows share their markers, so this arrow gets a copy of the marker.
        """
        marker = self._markers[line.attrib[end]]
        changes = {}
        for element in marker.iter():
            # In SVG, the default fill is black.
            style = {"fill": "#000"} | self._styles[element] if element is marker else self._styles[element]
            for name in ("fill", "stroke"):
                paint = colours.parse(style.get(name, ""))
                # Skip colours close to the page's, so that the inside of a hollow arrowhead stays hollow.
                if paint and paint[1] and colours.contrast(paint[0], self._page[0]) > _LINE_CONTRAST:
                    light, dark = map(_standing_out, self.pair(paint[0]), under)
                    if (light, dark) != self.pair(paint[0]):
                        changes[element, name] = _css((light, dark))
        if not changes:
            return
        copy = deepcopy(marker)
        for original, element in zip(marker.iter(), copy.iter(), strict=True):
            self._styles[element] = dict(self._styles[original])
            for name in ("fill", "stroke"):
                if (original, name) in changes:
                    self._styles[element][name] = changes[original, name]
                    self.settled.add((element, name))
        copy.set("id", f"head-{len(self._root)}")
        self._root.append(copy)
        line.set(end, f"url(#{copy.get('id')})")

    def _background(self, point: complex) -> Pair:
        layers = []
        for shape in reversed(self._shapes):
            if geometry.contains(shape.element, shape.transform, point):
                layers.append(shape)
                if shape.alpha == 1:
                    break
        background = self._page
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


@lru_cache(maxsize=1024)
def _standing_out(colour: Rgb, background: Rgb) -> Rgb:
    extreme = max((colours.BLACK, colours.WHITE), key=lambda each: colours.contrast(each, background))
    return colours.shaded(colour, extreme, background, _LINE_CONTRAST, steps=10)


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

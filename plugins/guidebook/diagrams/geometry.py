"""Enough SVG geometry to tell which shapes lie under a piece of text, and which lines cross it."""

import cmath
import math
import re
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from svg.path import Close, Line, Move, parse_path

# An affine transform, as (x-axis vector, y-axis vector, translation). Points and vectors are complex numbers:
# (x, y) is `x + y * 1j`.
Transform = tuple[complex, complex, complex]
IDENTITY: Transform = (1, 1j, 0)
SHAPES = frozenset(("rect", "circle", "ellipse", "polygon", "path"))

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def length(element: Element, name: str, em: float = 16) -> float:
    value = element.get(name, "")
    return _first_number(value) * (em if value.endswith("em") else 1)


@lru_cache(maxsize=4096)
def _first_number(text: str) -> float:
    return float(found[0]) if (found := _NUMBER.search(text)) else 0


def apply(transform: Transform, point: complex) -> complex:
    return transform[0] * point.real + transform[1] * point.imag + transform[2]


def inside(outer: Transform, element: Element, *, is_root: bool) -> Transform:
    """Return the transform that applies inside an element. A nested `svg` has its own scale."""
    if "transform" in element.attrib:
        outer = _transformed(outer, element.attrib["transform"])
    box = numbers(element.get("viewBox", "")) if element.tag == "svg" and not is_root else []
    return _transformed(outer, f"scale({length(element, 'width') / box[2]})") if box[3:] and box[2] else outer


def bounds(points: list[complex]) -> tuple[complex, complex]:
    """Return the top left and the bottom right corner of the box around some points."""
    xs, ys = [each.real for each in points], [each.imag for each in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def extent(shape: Element, transform: Transform) -> tuple[complex, complex]:
    """Return the top left and the bottom right corner of the box around a shape."""
    if shape.tag in ("path", "polygon"):
        corners = _outline(shape.get("d") or f"M{shape.get('points', '0 0')}") or [0j]
    else:
        if shape.tag == "rect":
            x, y, width, height = (length(shape, name) for name in ("x", "y", "width", "height"))
        else:
            rx, ry = (length(shape, "r") or length(shape, name) for name in ("rx", "ry"))
            x, y, width, height = length(shape, "cx") - rx, length(shape, "cy") - ry, 2 * rx, 2 * ry
        corners = [complex(across, down) for across in (x, x + width) for down in (y, y + height)]
    return bounds([apply(transform, corner) for corner in corners])


def overlap(one: list[complex], other: list[complex]) -> bool:
    """Whether two rectangles overlap. They are given by their corners, and may be rotated."""
    for corners in (one, other):
        for side in (corners[1] - corners[0], corners[2] - corners[1]):
            first, second = ([(point * side.conjugate()).real for point in each] for each in (one, other))
            if max(first) <= min(second) or max(second) <= min(first):
                return False
    return True


def points_along(path: Element, transform: Transform) -> list[complex]:
    """Return points along a line, a few units apart."""
    straight = "M{} {}L{} {}".format(*(length(path, name) for name in ("x1", "y1", "x2", "y2")))
    corners = [
        apply(transform, each) for each in _outline(straight if path.tag == "line" else path.get("d", ""))
    ]
    return [
        start + (end - start) * step / steps
        for start, end in pairwise(corners)
        for steps in [int(abs(end - start) / 5) + 1]
        for step in range(steps + 1)
    ]


# Cached, because the elements of a drawing are traversed several times.
@lru_cache(maxsize=4096)
def _transformed(outer: Transform, attribute: str) -> Transform:
    for name, arguments in re.findall(r"\b(\w++)\s*+\(([^()]*)\)", attribute):
        one, i, origin = _step(name, numbers(arguments))
        moved = apply(outer, origin)
        outer = (apply(outer, one) - outer[2], apply(outer, i) - outer[2], moved)
    return outer


def contains(shape: Element, transform: Transform, point: complex) -> bool:
    one, i, origin = transform
    determinant = (one.conjugate() * i).imag
    if not determinant:
        return False
    offset = point - origin
    x, y = (offset.conjugate() * i).imag / determinant, (one.conjugate() * offset).imag / determinant
    if shape.tag == "rect":
        return 0 < x - length(shape, "x") < length(shape, "width") and 0 < y - length(shape, "y") < length(
            shape, "height"
        )
    if shape.tag in ("circle", "ellipse"):
        rx, ry = (length(shape, "r") or length(shape, name) for name in ("rx", "ry"))
        return (
            bool(rx and ry) and math.hypot((x - length(shape, "cx")) / rx, (y - length(shape, "cy")) / ry) < 1
        )
    corners = _outline(shape.get("d") or f"M{shape.get('points', '0 0')}")
    winding = sum(
        1 if b.imag > a.imag else -1
        for a, b in zip(corners, [*corners[1:], *corners[:1]], strict=True)
        if (a.imag > y) != (b.imag > y) and x < a.real + (y - a.imag) * (b.real - a.real) / (b.imag - a.imag)
    )
    return winding != 0


def _step(name: str, values: list[float]) -> Transform:
    if name == "translate" and values:
        return 1, 1j, complex(*values[:2])
    if name == "scale" and values:
        return values[0], values[-1] * 1j, 0
    if name == "rotate" and values:
        turn, centre = cmath.rect(1, math.radians(values[0])), complex(*values[1:3])
        return turn, turn * 1j, centre - turn * centre
    if name == "matrix" and len(values) == 6:
        return complex(*values[:2]), complex(*values[2:4]), complex(*values[4:])
    return IDENTITY


@lru_cache(maxsize=1024)
def _outline(path: str) -> list[complex]:
    try:
        return [
            complex(segment.point(step / steps))
            for segment in parse_path(path)
            for steps in [1 if isinstance(segment, Line | Move | Close) else 8]
            for step in range(1, steps + 1)
        ]
    except (ValueError, IndexError, ArithmeticError):
        return []

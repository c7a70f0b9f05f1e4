"""Compute where a browser will put each line of a drawing's text."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook.diagrams import fonts, geometry
from guidebook.diagrams.measuring import Part

# How far the middle of the letters lies above a text's `y`, in ems, for each `dominant-baseline`.
_RISES = {"middle": 0.08, "central": 0, "hanging": -0.38, "text-before-edge": -0.55, "text-after-edge": 0.55}
_ALPHABETIC = 0.35
# Half the height of the letters, in ems.
_HALF_HEIGHT = 0.36


class Line(Struct, frozen=True):
    text: str
    # The `text` or `foreignObject` element that contains this line.
    owner: Part
    # The centre of the line, in the coordinates of `owner`.
    middle: complex
    width: float
    font: fonts.Font
    # The distance from the text's anchor point to the line's centre, as a fraction of the line's width. It is
    # 0.5 for left-aligned text, 0 for centred text and -0.5 for right-aligned text.
    indent: float = 0

    def centre(self) -> complex:
        return geometry.apply(self.owner.transform, self.middle)

    def corners(self, inset: float = 0) -> list[complex]:
        """Return the corners of the letters' box in the drawing's coordinates, clockwise."""
        x, y = max(self.width / 2 - inset, 0.1), max(self.font.size * _HALF_HEIGHT - inset, 0.1)
        offsets = (complex(-x, -y), complex(x, -y), complex(x, y), complex(-x, y))
        return [geometry.apply(self.owner.transform, self.middle + each) for each in offsets]


class _Row(Struct):
    start: complex
    first: Part
    text: str = ""
    width: float = 0

    def add(self, text: str | None, part: Part) -> None:
        if text and (self.text or (text := text.lstrip())):
            self.first = self.first if self.text else part
            self.text += text
            self.width += part.font.width(text)

    def trimmed_width(self) -> float:
        return self.width - (self.first.font.width(" ") if self.text.endswith((" ", "\n")) else 0)


def lines_of(parts: dict[Element, Part]) -> list[Line]:
    return [line for part in parts.values() for line in lines_in(part, parts)]


def lines_in(part: Part, parts: dict[Element, Part]) -> Iterator[Line]:
    """Yield the lines of a `text` or a `foreignObject`. Other parts have none."""
    if part.element.tag == "foreignObject":
        yield from _html_lines(part, parts)
    # A browser draws only the first child of a `switch`.
    elif part.element.tag == "text" and (part.parent.tag != "switch" or part.parent[0] is part.element):
        yield from _svg_lines(part, parts)


def _svg_lines(owner: Part, parts: dict[Element, Part]) -> Iterator[Line]:
    rows: list[_Row] = []
    # The `x`, `y`, `dx` and `dy` values that will apply to the next letter.
    # Inner elements override outer ones.
    waiting: dict[str, float] = {}

    def write(text: str | None, part: Part) -> None:
        if text and (not rows or waiting.keys() & {"x", "y", "dy"}):
            last = rows[-1].start if rows else 0j
            x, y = waiting.get("x", last.real), waiting.get("y", last.imag)
            rows.append(_Row(complex(x + waiting.get("dx", 0), y + waiting.get("dy", 0)), part))
            waiting.clear()
        if rows:
            rows[-1].add(text, part)

    def visit(part: Part) -> None:
        for name in part.element.attrib.keys() & {"x", "y", "dx", "dy"}:
            waiting[name] = geometry.length(part.element, name, part.font.size)
        write(part.element.text, part)
        for child in part.element:
            if child in parts:
                visit(parts[child])
            write(child.tail, part)

    visit(owner)
    for row in rows:
        if row.text:
            width, size = row.trimmed_width(), row.first.font.size
            indent = {"middle": 0, "end": -0.5}.get(row.first.anchor, 0.5)
            rise = _RISES.get(row.first.baseline, _ALPHABETIC)
            middle = row.start + complex(indent * width, -rise * size)
            yield Line(row.text.strip(), owner, middle, width, row.first.font, indent)


def _html_lines(owner: Part, parts: dict[Element, Part]) -> Iterator[Line]:
    """Yield the lines of an HTML label. Mermaid centres them in a box that is sized to fit."""
    inner = [parts[each] for each in owner.element.iter() if each in parts]
    font = next((each.font for each in inner if (each.element.text or "").strip()), owner.font)
    x, y, width, height = (geometry.length(owner.element, name) for name in ("x", "y", "width", "height"))
    rows = [row.strip() for row in _html_text(owner.element).split("\n") if row.strip()]
    if inner[-1].wraps:
        rows = [each for row in rows for each in font.wrap(row, width + 1, break_words=False)]
    leading = font.size * fonts.HTML_LEADING
    top = y + max(height - leading * len(rows), 0) / 2
    centre = x + max([width, *map(font.width, rows)]) / 2
    for number, row in enumerate(rows):
        yield Line(row, owner, complex(centre, top + leading * (number + 0.5)), font.width(row), font)


def _html_text(element: Element) -> str:
    inner = "".join(_html_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + inner + ("\n" if element.tag in ("br", "p", "div") else "")

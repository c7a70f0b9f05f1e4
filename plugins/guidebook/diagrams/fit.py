"""Find text that overflows its shape, is covered by a shape, or overlaps other text."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook.diagrams import colours, geometry
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.measuring import Part
from guidebook.diagrams.text_lines import Line

# The overlap to tolerate, in pixels, since a letter's bounding box is slightly larger than the letter.
_TOLERANCE = 1
# Text is still readable through a shape whose opacity is at most this.
_SEE_THROUGH = 0.8
# A shape narrower than this many pixels is only a thin line, and does not hide text.
_THIN = 3


class Misfit(Struct, frozen=True):
    line: Line
    # The shape that `line` overflows, or the other line of text that it overlaps.
    obstacle: Part | Line

    def __str__(self) -> str:
        if isinstance(self.obstacle, Line):
            return f'"{self.line.text[:60]}" overprints "{self.obstacle.text[:60]}"'
        return f'"{self.line.text[:60]}" does not fit its shape'


class Covered(Struct, frozen=True):
    line: Line
    shape: Part

    def __str__(self) -> str:
        return f'"{self.line.text[:60]}" is covered by a shape'


class Layout(Struct, frozen=True):
    """A drawing with its measurements."""

    root: Element
    styles: dict[Element, Style]
    parts: dict[Element, Part]
    lines: list[Line]
    misfits: list[Misfit]
    covered: list[Covered]


def misfits(lines: list[Line], parts: dict[Element, Part]) -> list[Misfit]:
    return [*_spills(lines, parts), *_overprints(lines)]


def covered(lines: list[Line], parts: dict[Element, Part], styles: dict[Element, Style]) -> Iterator[Covered]:
    """Yield the lines that an opaque shape is painted over, wholly or in part."""
    by_owner: dict[Element, list[Line]] = defaultdict(list)
    for line in lines:
        by_owner[line.owner.element].append(line)
    painted: list[tuple[Line, complex, complex]] = []
    hidden: set[int] = set()
    for element, part in parts.items():
        painted += [(line, *geometry.bounds(line.corners(_TOLERANCE))) for line in by_owner.get(element, ())]
        if not (painted and element.tag in geometry.SHAPES and _is_opaque(part, styles)):
            continue
        start, end = geometry.extent(element, part.transform)
        if (end - start).real < _THIN:
            continue
        for line, first, last in painted:
            is_level = first.imag < end.imag and start.imag < last.imag
            if is_level and first.real < end.real and start.real < last.real and id(line) not in hidden:
                corners = line.corners(_TOLERANCE)
                left, right = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
                if any(part.contains(left + (right - left) * step / 8) for step in range(9)):
                    hidden.add(id(line))
                    yield Covered(line, part)


def _is_opaque(shape: Part, styles: dict[Element, Style]) -> bool:
    if not shape.is_filled:
        return False
    style = shape.element.attrib | styles[shape.element]
    shares = geometry.numbers(f"{style.get('opacity', '')} {style.get('fill-opacity', '')}")
    if fill := colours.parse(style.get("fill", "")):
        shares.append(fill[1])
    return min(shares, default=1) > _SEE_THROUGH


def _spills(lines: list[Line], parts: dict[Element, Part]) -> Iterator[Misfit]:
    """Yield the lines of text that overflow their shape.

    A line's shape is the topmost shape under the line's centre, in one of the enclosing SVG groups.
    """

    def groups_around(part: Part) -> Iterator[Element]:
        while (part := parts[part.parent]).parent is not part.element:
            yield part.element

    labelled = {group for line in lines for group in groups_around(line.owner)}
    order = {element: number for number, element in enumerate(parts)}
    shapes: dict[Element | None, list[Part]] = defaultdict(list)
    for part in reversed(parts.values()):
        # Include the `box` of a sequence diagram (class `rect`), although it has no fill by default.
        is_shape = part.element.tag in geometry.SHAPES and (part.is_filled or part.has_class("rect"))
        if is_shape and len(part.element.attrib) > 1:
            shapes[next((group for group in groups_around(part) if group in labelled), None)].append(part)
    holders: dict[Element, Part | None] = {}
    for line in lines:
        centre, place = line.centre(), order[line.owner.element]
        below = (each for group in groups_around(line.owner) for each in shapes[group])
        shape = next((each for each in below if order[each.element] < place and each.contains(centre)), None)
        # If no shape is under this line, use the shape of the previous line of the same text.
        shape = holders[line.owner.element] = shape or holders.get(line.owner.element)
        if shape and not all(map(shape.contains, line.corners(_TOLERANCE))):
            yield Misfit(line, shape)


def _overprints(lines: list[Line]) -> Iterator[Misfit]:
    boxes = [(line, corners, *geometry.bounds(corners)) for line in lines for corners in [line.corners(0.25)]]
    boxes.sort(key=lambda box: box[2].imag)
    # Go through the lines from top to bottom. `level` keeps the earlier lines that reach down to the current
    # one, since only those can overlap it.
    level: list[tuple[Line, list[complex], complex, complex]] = []
    for line, corners, start, end in boxes:
        level = [each for each in level if each[3].imag > start.imag]
        for other, its_corners, its_start, its_end in level:
            is_near = its_start.real < end.real and start.real < its_end.real
            # Identical text at the same position is an outline or a shadow, so do not report it.
            is_copy = is_near and other.text == line.text and abs(its_start - start) < 1
            if is_near and not is_copy and geometry.overlap(corners, its_corners):
                yield Misfit(line, other)
                break
        level.append((line, corners, start, end))

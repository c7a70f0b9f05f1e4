"""Fix and check the arrows of block diagrams.

The engine routes arrows as if every block were one column wide, so those of wider blocks can double back.
"""

from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from guidebook.diagrams import geometry
from guidebook.diagrams.fit import Layout
from guidebook.diagrams.measuring import Part

# An arrowhead's tip lies this far beyond the end of its line.
_TIP = 4
# A distance below this is only a rounding error in the curve, so it does not count as a change of direction.
_STEP = 0.01


def straighten_arrows(root: Element, parts: dict[Element, Part]) -> None:
    """Replace each arrow that turns back on itself by a straight one between the same ends."""
    for arrow in _arrows(root, parts):
        points = geometry.points_along(arrow.element, geometry.IDENTITY)
        if len(points) < 2 or not (way := points[-1] - points[0]):
            continue
        steps = (((end - start) * way.conjugate()).real / abs(way) for start, end in pairwise(points))
        if any(step < -_STEP for step in steps):
            start, end = points[0], points[-1]
            # The engine shortened the last segment to make room for the arrowhead. That segment points
            # backwards, so the line ends too far along. Move the end back.
            if "marker-end" in arrow.element.attrib and _ends_backwards(points):
                end -= way / abs(way) * min(2 * _TIP, abs(way) - 1)
            arrow.element.set("d", f"M{start.real:.1f},{start.imag:.1f}L{end.real:.1f},{end.imag:.1f}")


def _ends_backwards(points: list[complex]) -> bool:
    before = next(each for each in reversed(points) if abs(each - points[-1]) > _STEP)
    return ((points[-1] - before) * (points[-1] - points[0]).conjugate()).real < 0


def crossed_labels(layout: Layout) -> Iterator[str]:
    """Yield a message for each block label that an arrow crosses.

    Such crossings happen because the engine does not route arrows around other blocks.
    """
    arrows = _arrows(layout.root, layout.parts)
    points = [point for each in arrows for point in geometry.points_along(each.element, each.transform)]
    nodes = (each for each in layout.parts.values() if points and each.has_class("node"))
    inside = {element for node in nodes for element in node.element.iter()}
    for line in (each for each in layout.lines if each.owner.element in inside):
        start, end = geometry.bounds(line.corners(1))
        if any(start.real < each.real < end.real and start.imag < each.imag < end.imag for each in points):
            yield f'an arrow runs through "{line.text[:60]}"'


def _arrows(root: Element, parts: dict[Element, Part]) -> list[Part]:
    is_block = root.get("aria-roledescription") == "block"
    return [each for each in parts.values() if each.has_class("flowchart-link")] if is_block else []

"""Fix the arrows of block diagrams.

The engine routes arrows as if every block were one column wide, so those of wider blocks can double back.
"""

from itertools import pairwise
from xml.etree.ElementTree import Element

from guidebook.diagrams import geometry
from guidebook.diagrams.measuring import Part

# An arrowhead's tip lies this far beyond the end of its line.
_TIP = 4
# A distance below this is only a rounding error in the curve, so it does not count as a change of direction.
_STEP = 0.01


def straighten_arrows(root: Element, parts: dict[Element, Part]) -> None:
    """Replace each arrow that turns back on itself by a straight one between the same ends."""
    for arrow in block_arrows(root, parts):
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


def block_arrows(root: Element, parts: dict[Element, Part]) -> list[Part]:
    is_block = root.get("aria-roledescription") == "block"
    return [each for each in parts.values() if each.has_class("flowchart-link")] if is_block else []

"""Find the labels that an arrow runs through.

In block and C4 diagrams, the engine draws each arrow directly to its target, across any shape in between.
"""

from collections.abc import Iterator

from guidebook.diagrams import geometry
from guidebook.diagrams.block_arrows import block_arrows
from guidebook.diagrams.fit import Layout
from guidebook.diagrams.measuring import Part


def crossed_labels(layout: Layout) -> Iterator[str]:
    """Yield a message for each shape whose text an arrow crosses."""
    arrows = [*block_arrows(layout.root, layout.parts), *_c4_arrows(layout)]
    points = [point for each in arrows for point in geometry.points_along(each.element, each.transform)]
    for node in (each for each in layout.parts.values() if points and each.has_class("node")):
        inside = set(node.element.iter())
        if lines := [each for each in layout.lines if each.owner.element in inside]:
            start, end = geometry.bounds([corner for each in lines for corner in each.corners(1)])
            if any(start.real < at.real < end.real and start.imag < at.imag < end.imag for at in points):
                yield f'an arrow runs through "{lines[0].text[:60]}"'


def _c4_arrows(layout: Layout) -> list[Part]:
    parts = layout.parts.values() if layout.root.get("aria-roledescription") == "c4" else ()
    return [each for each in parts if each.element.attrib.keys() & {"marker-start", "marker-end"}]

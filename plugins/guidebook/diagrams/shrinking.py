"""Reduce the font size of text that is too wide for its shape, as a last resort.

This matters most with the mmdr engine, which cannot use our text measurements and underestimates widths.
"""

from collections import defaultdict
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from guidebook.diagrams.fit import Layout
from guidebook.diagrams.measuring import Part
from guidebook.diagrams.text_lines import Line

_SCALES = (0.95, 0.9, 0.85, 0.8, 0.75)
# In pixels, between the letters and the shape's outline.
_PADDING = 2


def shrink_spills(layout: Layout) -> bool:
    """Shrink each overflowing text that a smaller font would fit. Return whether any text was shrunk."""
    spills: dict[Element, list[tuple[Line, Part]]] = defaultdict(list)
    for misfit in layout.misfits:
        if isinstance(misfit.obstacle, Part) and misfit.line.owner.element.tag == "text":
            spills[misfit.line.owner.element].append((misfit.line, misfit.obstacle))
    has_shrunk = False
    for text, lines in spills.items():
        if scale := next((each for each in _SCALES if all(_fits(*pair, each) for pair in lines)), None):
            has_shrunk = True
            for element in filter(layout.parts.__contains__, text.iter()):
                layout.styles[element]["font-size"] = f"{layout.parts[element].font.size * scale:.2f}px"
    return has_shrunk


def _fits(line: Line, shape: Part, scale: float) -> bool:
    width = line.width * scale
    smaller = replace(
        line, width=width + 2 * _PADDING, middle=line.middle + line.indent * (width - line.width)
    )
    return all(map(shape.contains, smaller.corners()))

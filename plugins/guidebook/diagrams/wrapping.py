"""Wrap the labels that the engine draws on one line."""

from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from guidebook.diagrams import fonts
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.measuring import Part
from guidebook.diagrams.text_lines import lines_in

# In these diagram types, the engine reserves room for an arrow's label as if it were wrapped at
# `_ARROW_LABEL_WIDTH` pixels, but then draws the label on one line.
_PLANNED_AS_WRAPPED, _ARROW_LABEL_WIDTH = ("stateDiagram", "er", "requirement"), 200
# In pixels, between two labels of an axis.
_GAP = 6
_AXIS = ".//g[@class='bottom-axis']"


def wrap_labels(root: Element, styles: dict[Element, Style], parts: dict[Element, Part]) -> bool:
    """Wrap the labels of arrows and axes that are too wide, and return whether there were any."""
    kind = root.get("aria-roledescription")
    if kind == "xychart":
        return _wrap_axis(root, styles, parts) > 0
    texts = root.findall(".//g[@class='edgeLabel']//text") if kind in _PLANNED_AS_WRAPPED else []
    return sum(_wrap(parts[text], _ARROW_LABEL_WIDTH, styles, parts) for text in texts if text in parts) > 0


def axis_labels(root: Element, parts: dict[Element, Part]) -> tuple[list[Part], float]:
    """Return a chart's x-axis labels and the distance between them. Rotated labels are not returned."""
    labels = [parts[text] for text in root.iterfind(f"{_AXIS}/g[@class='label']/text") if text in parts]
    if len(labels) < 2 or labels[0].transform[0].imag:
        return [], 0
    return labels, min(abs(one.transform[2] - other.transform[2]) for one, other in pairwise(labels))


def _wrap_axis(root: Element, styles: dict[Element, Style], parts: dict[Element, Part]) -> float:
    labels, slot = axis_labels(root, parts)
    growth = max((_wrap(label, slot - _GAP, styles, parts) for label in labels), default=0)
    for title in root.iterfind(f"{_AXIS}/g[@class='title']"):
        title.set("transform", f"translate(0,{growth:.1f})")
    return growth


def _wrap(text: Part, width: float, styles: dict[Element, Style], parts: dict[Element, Part]) -> float:
    """Wrap a text to `width`, adding rows below its first line. Return the height that was added."""
    lines = list(lines_in(text, parts))
    rows = [(row, line.font) for line in lines for row in line.font.wrap(line.text, width)]
    if len(rows) == len(lines):
        return 0
    element, start, leading = text.element, lines[0].middle, lines[0].font.size * fonts.SVG_LEADING
    element.text, element[:] = None, []
    element.set("aria-label", " ".join(line.text for line in lines))
    for number, (row, font) in enumerate(rows):
        span = SubElement(element, "tspan", x=f"{start.real:.1f}", y=f"{start.imag + number * leading:.1f}")
        span.text = row
        styles[span] = {"text-anchor": "middle", "dominant-baseline": "central"}
        if font.is_bold:
            styles[span]["font-weight"] = "bold"
    return (len(rows) - len(lines)) * leading

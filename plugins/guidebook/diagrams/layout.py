"""Lay out a diagram so that its text fits."""

import json
import re
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from guidebook.diagrams import engine, fonts, geometry
from guidebook.diagrams.arrow_labels import join_self_transitions
from guidebook.diagrams.block_arrows import straighten_arrows
from guidebook.diagrams.cascade import Style, resolve_styles
from guidebook.diagrams.fit import Layout, covered, misfits
from guidebook.diagrams.labels import as_written, for_mermaid
from guidebook.diagrams.layout_fixes import mend
from guidebook.diagrams.making_room import SPACER, Plan, roomier
from guidebook.diagrams.measuring import DEFAULT_FONT_SIZE, parts_of
from guidebook.diagrams.shrinking import shrink_spills
from guidebook.diagrams.text_lines import Line, lines_of
from guidebook.diagrams.wrapping import wrap_labels

# The gap between a text and the edge of the drawing, in pixels.
_EDGE = 2
_FURTHER_ATTEMPTS = 3
_REFERENCE = re.compile(r"""url\([^#()]*#([^()'"&]+)""")


def lay_out(source: str, site_config: str) -> Layout:
    """Draw a diagram, and retry with more room while its text does not fit. Return the best attempt."""
    config, plan = json.loads(site_config), Plan(for_mermaid(join_self_transitions(source)))
    best = latest = _attempt(plan, config)
    for _ in range(_FURTHER_ATTEMPTS):
        previous, plan = plan, roomier(plan, latest)
        if plan == previous:
            break
        latest = _attempt(plan, config)
        best = min(latest, best, key=lambda layout: len(layout.misfits) + len(layout.covered))
    return _measured(best.root, best.styles) if shrink_spills(best) else best


def _attempt(plan: Plan, config: dict[str, Any]) -> Layout:
    # Append the sizes as the last `init` directive, so that they override the diagram's own settings.
    sizes = f"\n%%{{init: {json.dumps({plan.section: plan.sizes})}}}%%\n" if plan.sizes else ""
    root = _parsed(engine.render(plan.source + sizes, config))
    styles = resolve_styles(root)
    styles[root].setdefault("font-size", f"{DEFAULT_FONT_SIZE:g}px")
    _use_measured_fonts(root, styles, "")
    parts = parts_of(root, styles)
    if wrap_labels(root, styles, parts):
        parts = parts_of(root, styles)
    mend(root, styles, parts)
    straighten_arrows(root, parts)
    return _measured(root, styles)


def _parsed(svg: str) -> Element:
    """Parse an SVG, and remove its invisible spacers and unused arrowheads.

    These make up about a third of a drawing's elements.
    """
    root, referenced = ElementTree.fromstring(svg), set(_REFERENCE.findall(svg))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        element.text = element.text and as_written(element.text)
        _let_styles_apply(element)
        for child in list(element):
            is_spacer = child.tag.endswith("rect") and "width" not in child.attrib
            is_spacer = is_spacer or SPACER in child.get("id", "")
            if is_spacer or (child.tag.endswith("marker") and child.get("id") not in referenced):
                element.remove(child)
    return root


def _let_styles_apply(element: Element) -> None:
    """Correct two engine bugs that stop the stylesheet or the author's styles from applying to an element."""
    # The engine sets each word's font style and weight to `normal`. Remove those attributes, or they override
    # the label's style, such as the italics of an abstract method.
    for name in ("font-style", "font-weight") if element.tag == "tspan" else ():
        if element.get(name) == "normal":
            del element.attrib[name]
    # With `look: handDrawn`, the engine still draws some nodes as ordinary shapes. Give those the class
    # `node`, or the stylesheet does not match them and they are filled black.
    if "rough-node" in element.get("class", "") and len(element) and not element[0].tag.endswith("}g"):
        element.attrib["class"] += " node"


def _measured(root: Element, styles: dict[Element, Style]) -> Layout:
    parts = parts_of(root, styles)
    lines = lines_of(parts)
    _frame(root, lines)
    return Layout(root, styles, parts, lines, misfits(lines, parts), list(covered(lines, parts, styles)))


def _use_measured_fonts(element: Element, styles: dict[Element, Style], inherited: str) -> None:
    """Replace each font family with the sans-serif or monospace font that was used to measure its text."""
    named = styles[element].pop("font-family", inherited)
    family = fonts.MONOSPACE if fonts.is_monospace(named) else fonts.SANS
    if family != inherited:
        styles[element]["font-family"] = family
    for child in element:
        _use_measured_fonts(child, styles, family)


def _frame(root: Element, lines: list[Line]) -> None:
    """Set the `viewBox`, and enlarge it wherever it would cut off a text, a note or a loop's frame."""
    box = geometry.numbers(root.get("viewBox", ""))
    if len(box) != 4:
        box = [0, 0, geometry.length(root, "width") or 300, geometry.length(root, "height") or 150]
    points = [complex(*box[:2]), complex(*box[:2]) + complex(*box[2:])]
    points += [corner for line in lines for corner in line.corners(-_EDGE - line.font.size / 8)]
    for note in root.iterfind(".//rect[@class='note']"):
        left, top, width = (geometry.length(note, name) for name in ("x", "y", "width"))
        points += [complex(left - _EDGE, top), complex(left + width + _EDGE, top)]
    for side in root.iterfind(".//line[@class='loopLine']"):
        points.append(complex(geometry.length(side, "x1") - _EDGE, geometry.length(side, "y1")))
    start, end = geometry.bounds(points)
    edges = {"x": start.real, "y": start.imag, "width": (end - start).real, "height": (end - start).imag}
    root.set("viewBox", " ".join(f"{each:g}" for each in edges.values()))
    for background in root.iterfind("g[@class='main']/rect[@class='background']"):
        background.attrib.update({name: f"{each:g}" for name, each in edges.items()})

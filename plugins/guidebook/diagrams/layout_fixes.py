"""Fix faults of Mermaid's layout in the finished drawing."""

import math
from xml.etree.ElementTree import Element, SubElement

from guidebook.diagrams import colours, geometry
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.measuring import Part, parts_of, point_on, text_width

Styles = dict[Element, Style]
# The gap between a text and the nearest edge or line.
_MARGIN = 6
_BESIDE_LIFELINES = ("messageText", "loopText", "sectionTitle")


def mend(root: Element, styles: Styles) -> None:
    parts = parts_of(root, styles)
    by_element = {part.element: part for part in parts}
    messages = [part for part in parts if any(map(part.has_class, _BESIDE_LIFELINES))]
    for part in parts:
        if part.has_class("actor-line"):
            _part_lifeline(part, messages, styles)
        elif part.has_class("edgeLabel"):
            _back_arrow_label(part, styles)
        elif part.element.tag == "line" and "sequencenumber" in part.element.get("marker-start", ""):
            _draw_badge(part.element, styles)
        elif part.element.tag == "rect" and part.has_class("note"):
            _widen_note(root, part)
        elif part.has_class("statediagram-state"):
            _centre_state_label(part.element, styles)
    _thin_out_dates(
        [part for part in parts if part.element.tag == "text" and part.parent.get("class") == "tick"]
    )
    if titles := [part for part in parts if part.has_class("cluster-label")]:
        arrows = [geometry.points_along(each.element, each.transform) for each in parts if _is_arrow(each)]
        for title in titles:
            _clear_title(root, title, by_element, arrows, styles)


def _part_lifeline(lifeline: Part, texts: list[Part], styles: Styles) -> None:
    """Leave a gap in an actor's line wherever it would run through a text."""
    line = lifeline.element
    x, top, bottom = (geometry.length(line, name) for name in ("x1", "y1", "y2"))
    gaps = []
    for text in texts:
        middle = point_on(text.element, styles[text.element])
        if abs(middle.real - x) < _width_of(text.element, text.font_size) / 2 + 2:
            gaps.append((middle.imag - 0.6 * text.font_size, middle.imag + 0.6 * text.font_size))
    if gaps:
        strokes = []
        for start, end in [*sorted(gaps), (bottom, bottom)]:
            strokes += [f"M{x:g},{top:.0f}V{start:.0f}"] if start > top else []
            top = max(top, end)
        line.tag = "path"
        line.set("d", "".join(strokes))


def _back_arrow_label(label: Part, styles: Styles) -> None:
    """Resize the background of an arrow's label, which Mermaid makes too narrow, or too high for states."""
    for patch in label.element.iterfind(".//rect[@width]"):
        _widen(patch, _width_of(label.element, label.font_size) + 4)
        styles[patch].pop("opacity", None)
        if fill := colours.parse(styles[patch].get("fill", "")):
            styles[patch]["fill"] = colours.css(fill[0], math.ceil(fill[1]))
    for group in label.element.findall(".//rect/../g[text]"):
        if place := geometry.numbers(group.get("transform", "")):
            group.set("transform", f"translate({place[0]:g},2)")


def _centre_state_label(state: Element, styles: Styles) -> None:
    """Centre a state's label, which Mermaid positions for a narrower text."""
    for label in state.findall("g[@class='label'][text]"):
        if len(place := geometry.numbers(label.get("transform", ""))) == 2:
            label.set("transform", f"translate(0,{place[1]:g})")
            styles[label]["text-anchor"] = "middle"


def _thin_out_dates(dates: list[Part]) -> None:
    """Drop each date of a Gantt chart's axis that would run into the one before it."""
    ends: dict[float, float] = {}
    for date in dates:
        middle, half = date.transform[2], text_width(date.element.text or "", date.font_size) / 2
        if middle.real - half < ends.get(middle.imag, -math.inf):
            date.parent.remove(date.element)
        else:
            ends[middle.imag] = middle.real + half + _MARGIN


def _draw_badge(line: Element, styles: Styles) -> None:
    """Draw the circle behind a sequence number. Mermaid's own is invisible, as its line has no width."""
    line.tag, line.attrib = "circle", {"cx": line.get("x1", "0"), "cy": line.get("y1", "0"), "r": "9"}
    styles[line] = {"fill": "#333"}


def _width_of(holder: Element, font_size: float) -> float:
    """Return the width of the element's longest row of text. Mermaid underestimates it."""
    rows = [row for text in holder.iter("text") for row in (text if len(text) and not text.text else [text])]
    return max((text_width("".join(row.itertext()), font_size) for row in rows), default=0)


def _widen(box: Element, needed: float) -> None:
    if (lacking := needed - geometry.length(box, "width")) > 0:
        box.attrib.update(x=f"{geometry.length(box, 'x') - lacking / 2:.1f}", width=f"{needed:.1f}")


def _widen_note(root: Element, box: Part) -> None:
    """Widen a note to fit its text. Mermaid sizes it by the distance between its actors."""
    _widen(box.element, _width_of(box.parent, box.font_size) + 2 * _MARGIN)
    left, needed = (geometry.length(box.element, name) for name in ("x", "width"))
    if len(view := geometry.numbers(root.get("viewBox", ""))) != 4:
        return
    start, end = min(view[0], left - _MARGIN), max(view[0] + view[2], left + needed + _MARGIN)
    root.set("viewBox", f"{start:.1f} {view[1]:g} {end - start:.1f} {view[3]:g}")


def _is_arrow(part: Part) -> bool:
    return part.element.tag == "path" and (part.has_class("flowchart-link") or part.has_class("transition"))


def _clear_title(
    root: Element, title: Part, parts: dict[Element, Part], arrows: list[list[complex]], styles: Styles
) -> None:
    """Move a subgraph's title to the nearest spot that no arrow crosses, or else draw it over the arrows."""
    frame = next((each for each in title.parent.iter("rect") if "width" in each.attrib), None)
    text = title.element.find(".//text")
    if frame is None or text is None or text not in parts or frame not in parts:
        return
    size, top = parts[text].font_size, title.transform[2].imag
    width, height = _width_of(text, size), size * (1.1 * max(len(text), 1) + 0.2)
    indent = (geometry.length(frame, "width") - width) / 2
    centred = parts[frame].transform[2].real + geometry.length(frame, "x") + indent
    crossings = [point.real for arrow in arrows for point in arrow if top < point.imag < top + height]

    def is_clear(left: float) -> bool:
        return not any(left - _MARGIN < x < left + width + _MARGIN for x in crossings)

    room = int(indent) - _MARGIN
    places = (centred + shift for shift in sorted({0, *range(-room, room + 1, 2)}, key=abs))
    if (left := next(filter(is_clear, places), None)) is not None:
        shift = left - title.transform[2].real
        title.element.set("transform", f"{title.element.get('transform', '')} translate({shift:.1f},0)")
        return
    place = {"x": centred - 3, "y": top + 1, "width": width + 6, "height": height - 2}
    backing = SubElement(root, "rect", {name: f"{value:.1f}" for name, value in place.items()})
    styles[backing] = {"fill": styles[frame].get("fill", "#fff")}
    title.parent.remove(title.element)
    title.element.set("transform", f"translate({centred:.1f},{top:.1f})")
    root.append(title.element)

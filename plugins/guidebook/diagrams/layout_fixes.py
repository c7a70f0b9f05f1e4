"""Fix faults of Mermaid's layout in the finished drawing."""

import math
from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement

from guidebook.diagrams import colours, geometry
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.measuring import Part
from guidebook.diagrams.text_lines import Line, lines_in

Styles = dict[Element, Style]
Parts = dict[Element, Part]
# The gap between a text and the nearest edge or line.
_MARGIN = 6
# The padding around the text of an arrow's or a commit's label.
_PADDING = 4
_BESIDE_LIFELINES = ("messageText", "loopText", "sectionTitle")


def mend(root: Element, styles: Styles, parts: Parts) -> None:
    def of_class(*names: str) -> list[Part]:
        return [part for name in names for part in by_class[name]]

    by_class: dict[str, list[Part]] = defaultdict(list)
    for part in parts.values():
        for name in set(part.element.get("class", "").split()):
            by_class[name].append(part)
    messages = [line for part in of_class(*_BESIDE_LIFELINES) for line in lines_in(part, parts)]
    for lifeline in of_class("actor-line"):
        _part_lifeline(lifeline, messages)
    for label in of_class("edgeLabel"):
        _back_arrow_label(label, parts, styles)
    if ends := of_class("edgeTerminals"):
        shapes = (each for node in of_class("node") for each in node.element.iterfind("g/path[1]"))
        boxes = [geometry.extent(each, parts[each].transform) for each in shapes if each in parts]
        for end in ends:
            _clear_cardinality(end, boxes, parts)
    for patch in of_class("commit-label-bkg"):
        _back_commit_label(patch, parts)
    for tab in of_class("labelBox"):
        _widen_loop(tab, parts)
    for note in of_class("note"):
        if note.element.tag == "rect":
            # Widen the note to fit its text. Mermaid takes a note's width only from the distance between the
            # actors that the note spans.
            _widen(note.element, _width_of(note.parent, parts) + 2 * _MARGIN)
    for line in root.iter("line"):
        if "sequencenumber" in line.get("marker-start", ""):
            _draw_badge(line, styles)
    dates = [
        parts[text] for tick in of_class("tick") for text in tick.element.findall("text") if text in parts
    ]
    _thin_out_dates([line for date in dates for line in lines_in(date, parts)])
    # Remove the line that marks today in a Gantt chart. It would show the day of the build, not the day on
    # which the page is read.
    for marker in of_class("today"):
        if marker.element.tag == "line":
            marker.parent.remove(marker.element)
    if titles := of_class("cluster-label"):
        links = of_class("flowchart-link", "transition")
        arrows = [geometry.points_along(each.element, each.transform) for each in links]
        for title in titles:
            _clear_title(root, title, parts, arrows, styles)


def _part_lifeline(lifeline: Part, texts: list[Line]) -> None:
    """Cut gaps into an actor's vertical line in a sequence diagram, wherever the line would cross text."""
    line = lifeline.element
    x, top, bottom = (geometry.length(line, name) for name in ("x1", "y1", "y2"))
    gaps = [
        (text.middle.imag - 0.6 * text.font.size, text.middle.imag + 0.6 * text.font.size)
        for text in texts
        if abs(text.middle.real - x) < text.width / 2 + 2
    ]
    if gaps:
        strokes = []
        for start, end in [*sorted(gaps), (bottom, bottom)]:
            strokes += [f"M{x:g},{top:.0f}V{start:.0f}"] if start > top else []
            top = max(top, end)
        line.tag = "path"
        line.set("d", "".join(strokes))


def _widen_loop(tab: Part, parts: Parts) -> None:
    """Extend a `loop` or `alt` frame to the left, until the label in its corner clears the condition text."""
    condition = [line for line in _lines_under(tab.parent, parts) if line.owner.has_class("loopText")]
    sides = tab.parent.findall("line")
    xs = geometry.numbers(tab.element.get("points", ""))[::2]
    if not (condition and sides and xs):
        return
    start, end = geometry.bounds([corner for line in condition for corner in line.corners(-2)])
    if (lacking := max(xs) - start.real) <= 0:
        return
    for element in (tab.element, *tab.parent.findall("text[@class='labelText']")):
        element.set("transform", f"translate({-lacking:.1f},0)")
    for side in sides:
        for name in ("x1", "x2"):
            x = geometry.length(side, name)
            side.set(name, f"{x - lacking if x <= min(xs) else max(x, end.real):.1f}")


def _back_arrow_label(label: Part, parts: Parts, styles: Styles) -> None:
    """Centre an arrow's label on its anchor point, and fit an opaque background behind it."""
    lines = _lines_under(label.element, parts)
    if not lines or "transform" not in label.element.attrib:
        return
    start, end = geometry.bounds([corner for line in lines for corner in line.corners(-_PADDING)])
    # In class diagrams, the engine places the label too far left, by half the label's width.
    shift = label.transform[2] - (start + end) / 2
    label.element.attrib["transform"] += f" translate({shift.real:.1f},{shift.imag:.1f})"
    for patch in label.element.iterfind(".//rect[@width]"):
        if patch in parts:
            _place(patch, start - parts[patch].transform[2], end - start)
        styles[patch].pop("opacity", None)
        if fill := colours.parse(styles[patch].get("fill", "")):
            styles[patch]["fill"] = colours.css(fill[0], math.ceil(fill[1]))


def _clear_cardinality(label: Part, boxes: list[tuple[complex, complex]], parts: Parts) -> None:
    """Move a cardinality label, such as `1..*`, sideways until no class box overlaps it."""
    if not (lines := _lines_under(label.element, parts)):
        return
    first, last = geometry.bounds([corner for line in lines for corner in line.corners()])
    for start, end in boxes:
        if (
            start.real < last.real
            and first.real < end.real
            and start.imag < last.imag
            and first.imag < end.imag
        ):
            shift = min(end.real - first.real + _MARGIN, start.real - last.real - _MARGIN, key=abs)
            label.element.set("transform", f"{label.element.get('transform', '')} translate({shift:.1f},0)")
            return


def _back_commit_label(patch: Part, parts: Parts) -> None:
    """Align a commit label's background with its text. Vertical git graphs rotate the two differently."""
    for line in _lines_under(patch.parent, parts)[:1]:
        size = complex(line.width + _PADDING, line.font.size + _PADDING)
        _place(patch.element, line.middle - size / 2, size)
        patch.element.attrib.pop("transform", None)
        if turn := line.owner.element.get("transform"):
            patch.element.set("transform", turn)


def _place(box: Element, corner: complex, size: complex) -> None:
    place = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
    box.attrib.update({name: f"{value:.1f}" for name, value in place.items()})


def _thin_out_dates(dates: list[Line]) -> None:
    """Drop each date of a Gantt chart's axis that would run into the one before it."""
    ends: dict[float, float] = {}
    for date in dates:
        middle, half = date.centre(), date.width / 2
        if middle.real - half < ends.get(middle.imag, -math.inf):
            date.owner.parent.remove(date.owner.element)
        else:
            ends[middle.imag] = middle.real + half + _MARGIN


def _draw_badge(line: Element, styles: Styles) -> None:
    """Draw the circle behind a message's number in a sequence diagram.

    Mermaid draws that circle as the marker of a line of zero width, which makes it invisible.
    """
    line.tag, line.attrib = "circle", {"cx": line.get("x1", "0"), "cy": line.get("y1", "0"), "r": "9"}
    styles[line] = {"fill": "#333"}


def _lines_under(holder: Element, parts: Parts) -> list[Line]:
    return [line for text in holder.iter("text") if text in parts for line in lines_in(parts[text], parts)]


def _width_of(holder: Element, parts: Parts) -> float:
    return max((line.width for line in _lines_under(holder, parts)), default=0)


def _widen(box: Element, needed: float) -> None:
    if (lacking := needed - geometry.length(box, "width")) > 0:
        box.attrib.update(x=f"{geometry.length(box, 'x') - lacking / 2:.1f}", width=f"{needed:.1f}")


def _clear_title(
    root: Element, title: Part, parts: Parts, arrows: list[list[complex]], styles: Styles
) -> None:
    """Move a subgraph's title sideways to the nearest spot that no arrow crosses.

    If there is no such spot, draw the title on top of the arrows, with an opaque background.
    """
    frame = next((each for each in title.parent.iter("rect") if "width" in each.attrib), None)
    text = title.element.find(".//text")
    if frame is None or text is None or text not in parts or frame not in parts:
        return
    size, top = parts[text].font.size, title.transform[2].imag
    width, height = _width_of(text, parts), size * (1.1 * max(len(text), 1) + 0.2)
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
    backing = SubElement(root, "rect")
    _place(backing, complex(centred - 3, top + 1), complex(width + 6, height - 2))
    styles[backing] = {"fill": styles[frame].get("fill", "#fff")}
    title.parent.remove(title.element)
    title.element.set("transform", f"translate({centred:.1f},{top:.1f})")
    root.append(title.element)

"""Change a diagram's source or settings, so that the engine leaves room for all its text."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from guidebook.diagrams import geometry
from guidebook.diagrams.fit import Layout
from guidebook.diagrams.measuring import Part
from guidebook.diagrams.text_lines import Line
from guidebook.diagrams.wrapping import axis_labels

# In pixels, between a text and its neighbour or the side of its box.
_GAP = 12
# A word below a chart's axis is split across lines if it is wider than this many pixels.
_WIDEST_AXIS_WORD = 110
# The id prefix of a spacer: a state that only reserves room, and is later removed from the drawing.
SPACER = "guidebookSpacer"
# A composite state (one that contains other states) needs no spacer if its title is narrower than this many
# pixels. The engine's padding already leaves that much room.
_SHORT_TITLE = 90
_CONDITION = re.compile(r"(?m)^([ \t]*(?:alt|else|loop|opt|par|and|critical|option|break)[ \t]+)([^\n;#<]+)$")


class Plan(Struct, frozen=True):
    source: str
    # The section of Mermaid's configuration that `sizes` belong to.
    section: str = ""
    sizes: dict[str, int] = {}

    def sized(self, section: str, **sizes: float) -> "Plan":
        return Plan(self.source, section, self.sizes | {name: round(size) for name, size in sizes.items()})


def roomier(plan: Plan, layout: Layout) -> Plan:
    """Return a plan with more room for the text that does not fit, or the same plan if nothing would help."""
    remedy = _REMEDIES.get(layout.root.get("aria-roledescription", "").removesuffix("-v2"))
    return remedy(plan, layout) if remedy else plan


def _part_subgraphs(plan: Plan, layout: Layout) -> Plan:
    """Increase the spacing if subgraphs overlap.

    They overlap because the engine widens a subgraph to fit its title only after the layout is done.
    """
    frames = [
        geometry.extent(part.element, part.transform)
        for part in layout.parts.values()
        if part.element.tag == "rect" and "cluster" in part.parent.get("class", "").split()
    ]
    lacking = 0.0
    for (left, left_end), (right, right_end) in combinations(sorted(frames, key=lambda box: box[0].real), 2):
        is_level = left.imag < right_end.imag and right.imag < left_end.imag
        is_nested = (
            left.imag < right.imag and right_end.imag < left_end.imag and right_end.real < left_end.real
        )
        if is_level and not is_nested:
            lacking = max(lacking, left_end.real - right.real)
    if lacking <= 0:
        return plan
    is_sideways = re.search(r"(?m)^[ \t]*(?:flowchart|graph)[ \t]+(?:LR|RL)\b", plan.source)
    name = "rankSpacing" if is_sideways else "nodeSpacing"
    return plan.sized("flowchart", **{name: plan.sizes.get(name, 50) + lacking + _GAP})


def _widen_composites(plan: Plan, layout: Layout) -> Plan:
    """Widen each composite state that is too narrow for its title, by adding an invisible state inside it."""
    source = plan.source
    for line in layout.lines:
        label = layout.parts[line.owner.parent]
        frame = label.parent.find(".//rect[@class='outer']") if label.has_class("cluster-label") else None
        name = re.search(r"state-(.+)-\d+$", label.parent.get("id", ""))
        if (
            frame is None
            or not name
            or line.width < max(geometry.length(frame, "width") - _GAP, _SHORT_TITLE)
        ):
            continue
        opening = rf'(?m)^[ \t]*state[ \t]+(?:"[^"\n]*"[ \t]+as[ \t]+)?{re.escape(name[1])}\s*\{{'
        if found := re.search(opening, source):
            filler = "x" * round((line.width - _SHORT_TITLE / 2) / line.font.width("x"))
            spacer = f'\nstate "{filler}" as {SPACER}{source.count(SPACER)}\n'
            source = source[: found.end()] + spacer + source[found.end() :]
    return replace(plan, source=source)


def _part_classes(plan: Plan, layout: Layout) -> Plan:
    """Space out the classes, to make room for the cardinalities at the arrows' ends."""
    cramped = [each.line for each in layout.covered]
    for misfit in layout.misfits:
        if isinstance(misfit.obstacle, Line):
            cramped += [misfit.line, misfit.obstacle]
    ends = {each for end in layout.root.iterfind(".//g[@class='edgeTerminals']") for each in end.iter()}
    widths = [line.width for line in cramped if line.owner.element in ends]
    if not widths:
        return plan
    is_sideways = re.search(r"(?m)^[ \t]*direction[ \t]+(?:LR|RL)\b", plan.source)
    name = "rankSpacing" if is_sideways else "nodeSpacing"
    # Change the `state` section, since the engine reads a class diagram's spacing from there.
    return plan.sized("state", **{name: plan.sizes.get(name, 50) + 2 * max(widths)})


def _fit_sequence(plan: Plan, layout: Layout) -> Plan:
    """Widen the actors until each `box` fits its title, and wrap conditions that Mermaid would hyphenate."""
    lacking = [
        misfit.line.width - geometry.length(misfit.obstacle.element, "width")
        for misfit in layout.misfits
        if isinstance(misfit.obstacle, Part) and misfit.obstacle.has_class("rect")
    ]
    if lacking:
        plan = plan.sized("sequence", width=plan.sizes.get("width", 150) + max(lacking) + 2 * _GAP)
    hyphenated = [
        line
        for line in layout.lines
        if (line.owner.has_class("loopText") or line.owner.has_class("sectionTitle"))
        and line.text.endswith("-")
        and line.text.lstrip("[") not in plan.source
    ]

    def broken(condition: re.Match[str]) -> str:
        for line in hyphenated:
            if line.text.lstrip("[")[:-1] in condition[2]:
                width = max(each.width for each in hyphenated)
                return condition[1] + "<br>".join(line.font.wrap(condition[2], width - _GAP))
        return condition[0]

    return replace(plan, source=_CONDITION.sub(broken, plan.source))


def _break_timeline_words(plan: Plan, layout: Layout) -> Plan:
    """Break long names and Chinese text, since a timeline breaks lines only at spaces."""
    broken: dict[str, str] = {}
    for misfit in layout.misfits:
        if isinstance(misfit.obstacle, Part):
            font = misfit.line.font
            # A timeline's boxes are 190 pixels wide, or a multiple of that for a section.
            broken |= {
                word: "<br>".join(font.wrap(word, 190 - 2 * _GAP)) for word in misfit.line.text.split()
            }
    title_or_word = re.compile(r"(?m)^[ \t]*(?:title|accTitle|accDescr)\b.*|<br ?/?>|(?:[^\s:<]|:(?=\S))+")
    return replace(plan, source=title_or_word.sub(lambda found: broken.get(found[0], found[0]), plan.source))


def _widen_journey(plan: Plan, layout: Layout) -> Plan:
    """Widen a journey's boxes, which all have one size, until each text fits on two lines."""
    cramped = {misfit.line.owner.element for misfit in layout.misfits}
    totals: Counter[Element] = Counter()
    widths = [plan.sizes.get("width", 150) * 1.1]
    for line in layout.lines:
        if line.owner.element in cramped:
            totals[line.owner.element] += round(line.width)
            widths += [line.font.longest_word(line.text), totals[line.owner.element] * 0.6]
    return plan.sized("journey", width=max(widths) + 2 * _GAP) if cramped else plan


def _widen_gantt_margin(plan: Plan, layout: Layout) -> Plan:
    """Widen the left margin until the names of sections are clear of the grid and the tasks."""
    grid = next((part for part in layout.parts.values() if part.has_class("grid")), None)
    titles = [line for line in layout.lines if line.owner.has_class("sectionTitle")]
    if not grid or not titles:
        return plan
    margin = grid.transform[2].real
    tasks = [line for line in layout.lines if "taskText" in line.owner.element.get("class", "")]
    lacking = max(map(_right, titles)) - min([margin, *map(_left, tasks)])
    if lacking <= 0:
        return plan
    return plan.sized("gantt", leftPadding=margin + lacking + _GAP, useWidth=_width(layout) + lacking + _GAP)


def _widen_chart(plan: Plan, layout: Layout) -> Plan:
    """Widen an XY chart until each label of its x-axis has room for its longest word."""
    labels, slot = axis_labels(layout.root, layout.parts)
    if not labels:
        return plan
    # A label that was wrapped keeps its full text in `aria-label`.
    words = (
        each.font.longest_word(each.element.get("aria-label") or each.element.text or "") for each in labels
    )
    needed = min(max(words), _WIDEST_AXIS_WORD) + _GAP
    if needed <= slot + _GAP / 2:
        return plan
    return plan.sized("xyChart", width=plan.sizes.get("width", 700) + (needed - slot) * (len(labels) + 1))


def _left(line: Line) -> float:
    return line.centre().real - line.width / 2


def _right(line: Line) -> float:
    return line.centre().real + line.width / 2


def _width(layout: Layout) -> float:
    box = geometry.numbers(layout.root.attrib["viewBox"])
    return box[0] + box[2]


_REMEDIES: dict[str, Callable[[Plan, Layout], Plan]] = {
    "flowchart": _part_subgraphs,
    "stateDiagram": _widen_composites,
    "classDiagram": _part_classes,
    "sequence": _fit_sequence,
    "timeline": _break_timeline_words,
    "journey": _widen_journey,
    "gantt": _widen_gantt_margin,
    "xychart": _widen_chart,
}

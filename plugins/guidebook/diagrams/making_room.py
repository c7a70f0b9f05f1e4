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
# A longer word below a chart's axis is broken.
_WIDEST_AXIS_WORD = 110


class Plan(Struct, frozen=True):
    source: str
    # The section of Mermaid's configuration that `sizes` belong to.
    section: str = ""
    sizes: dict[str, int] = {}

    def sized(self, section: str, **sizes: float) -> "Plan":
        return Plan(self.source, section, self.sizes | {name: round(size) for name, size in sizes.items()})


def roomier(plan: Plan, layout: Layout) -> Plan:
    """Return a plan with room for what is cramped in the layout, or the same plan if there is no remedy."""
    remedy = _REMEDIES.get(layout.root.get("aria-roledescription", "").removesuffix("-v2"))
    return remedy(plan, layout) if remedy else plan


def _part_subgraphs(plan: Plan, layout: Layout) -> Plan:
    """A subgraph is widened for its title after the layout, so it can run into its neighbour."""
    frames = [
        _box(part)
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


def _break_timeline_words(plan: Plan, layout: Layout) -> Plan:
    """A timeline breaks lines only at spaces, which a long name and Chinese text lack."""
    broken: dict[str, str] = {}
    for misfit in layout.misfits:
        if isinstance(misfit.obstacle, Part):
            font = misfit.line.font
            # Its boxes are 190 wide, or a multiple of that for a section.
            broken |= {
                word: "<br>".join(font.wrap(word, 190 - 2 * _GAP)) for word in misfit.line.text.split()
            }
    title_or_word = re.compile(r"(?m)^[ \t]*(?:title|accTitle|accDescr)\b.*|<br ?/?>|(?:[^\s:<]|:(?=\S))+")
    return replace(plan, source=title_or_word.sub(lambda found: broken.get(found[0], found[0]), plan.source))


def _widen_journey(plan: Plan, layout: Layout) -> Plan:
    """A journey's boxes have one size, with room for two lines."""
    cramped = {misfit.line.owner.element for misfit in layout.misfits}
    totals: Counter[Element] = Counter()
    widths = [plan.sizes.get("width", 150) * 1.1]
    for line in layout.lines:
        if line.owner.element in cramped:
            totals[line.owner.element] += round(line.width)
            widths += [line.font.longest_word(line.text), totals[line.owner.element] * 0.6]
    return plan.sized("journey", width=max(widths) + 2 * _GAP) if cramped else plan


def _widen_gantt_margin(plan: Plan, layout: Layout) -> Plan:
    """The names of sections stand in a margin of fixed width, which the names of tasks can reach into."""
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
    """Give each label below a chart's axis the room for its longest word."""
    labels, slot = axis_labels(layout.root, layout.parts)
    if not labels:
        return plan
    # A label that was wrapped has its whole text as its name.
    words = (
        each.font.longest_word(each.element.get("aria-label") or each.element.text or "") for each in labels
    )
    needed = min(max(words), _WIDEST_AXIS_WORD) + _GAP
    if needed <= slot + _GAP / 2:
        return plan
    return plan.sized("xyChart", width=plan.sizes.get("width", 700) + (needed - slot) * (len(labels) + 1))


def _box(rect: Part) -> tuple[complex, complex]:
    x, y, width, height = (geometry.length(rect.element, name) for name in ("x", "y", "width", "height"))
    start = geometry.apply(rect.transform, complex(x, y))
    return start, start + complex(width, height)


def _left(line: Line) -> float:
    return line.centre().real - line.width / 2


def _right(line: Line) -> float:
    return line.centre().real + line.width / 2


def _width(layout: Layout) -> float:
    box = geometry.numbers(layout.root.attrib["viewBox"])
    return box[0] + box[2]


_REMEDIES: dict[str, Callable[[Plan, Layout], Plan]] = {
    "flowchart": _part_subgraphs,
    "timeline": _break_timeline_words,
    "journey": _widen_journey,
    "gantt": _widen_gantt_margin,
    "xychart": _widen_chart,
}

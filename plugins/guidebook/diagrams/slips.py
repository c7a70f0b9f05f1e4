"""Find mistakes in a diagram's data that Mermaid draws wrongly without reporting an error."""

import re
from collections import Counter
from collections.abc import Iterator

from guidebook.diagrams import geometry

_NOT_DATA = re.compile(r"(?s:\A\s*---\n.*?\n---)|%%.*")
_SLICE = re.compile(r'(?m)^[ \t]*+"([^"\n]*+)"[ \t]*+:')
_TASK = re.compile(
    r"(?m)^(?![ \t]*+(?:title|section|acc|click|axisFormat|dateFormat|todayMarker))[^:\n]++:(.*)"
)
_RANGE = re.compile(r"(?m)^[ \t]*+y-axis\b.*?(?<![\d.-])(-?[\d.]++)[ \t]*+-->[ \t]*+(-?[\d.]++)")
_VALUES = re.compile(r"(?m)^[ \t]*+(?:bar|line)\b[^[\n]*+\[([-\d., \t]*+)\]")
_COMMENTED_RECT = re.compile(r"(?m)^[ \t]*+rect [^%\n]*+%%")
_STYLED_TITLE = re.compile(r'(?m)^[ \t]*+style[ \t]++"([^"\n]*+)"')


def slips(source: str, kind: str) -> list[str]:
    """Return a message for each mistake in the data. `kind` is the diagram's type, such as `pie`."""
    if kind == "sequence" and _COMMENTED_RECT.search(source):
        return ["a comment after a `rect` spoils its colour; put the comment on its own line"]
    find = {
        "pie": _repeated_slices,
        "gantt": _unknown_tasks,
        "xychart": _values_off_the_axis,
        "flowchart-v2": _styled_titles,
    }.get(kind)
    return list(find(_NOT_DATA.sub("", source))) if find else []


def _repeated_slices(source: str) -> Iterator[str]:
    for name, count in Counter(_SLICE.findall(source)).items():
        if count > 1:
            yield f'"{name[:60]}" is given {count} times, and only its first value is drawn'


def _unknown_tasks(source: str) -> Iterator[str]:
    tasks = _TASK.findall(source)
    for task in (each for each in tasks if re.match(r"[^,:]*[^\d,:]:", each)):
        yield f'a colon ends a task\'s name, so "{task.partition(":")[0].strip()[:60]}" is read as its data'
    fields = [field.strip() for task in tasks for field in task.split(",")]
    named = (name for field in fields if field.startswith(("after ", "until ")) for name in field.split()[1:])
    known = set(fields)
    # Accept ids such as `task1`, which Mermaid generates for tasks that have no id.
    for name in (each for each in named if each not in known and not re.fullmatch(r"task\d+", each)):
        yield f'no task has the id "{name[:60]}"'


def _values_off_the_axis(source: str) -> Iterator[str]:
    if (axis := _RANGE.search(source)) and (ends := geometry.numbers(f"{axis[1]} {axis[2]}")):
        for value in geometry.numbers(" ".join(_VALUES.findall(source))):
            if not min(ends) <= value <= max(ends):
                yield f"{value:g} is outside the axis from {min(ends):g} to {max(ends):g}"


def _styled_titles(source: str) -> Iterator[str]:
    for title in _STYLED_TITLE.findall(source):
        yield f'`style` takes an id, and not the title "{title[:60]}"'

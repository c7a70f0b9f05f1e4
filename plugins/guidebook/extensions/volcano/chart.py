"""Write a queue tree as Mermaid source: top-down if it is small, or else sideways with less detail."""

import json
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Mapping
from unicodedata import east_asian_width

from msgspec import Struct

from guidebook.extensions.volcano.hierarchy import ROOT
from guidebook.extensions.volcano.reclaim import Question
from guidebook.extensions.volcano.table import BOUNDS, Entry
from guidebook.support.languages import Words, say

# The symbol for each way of highlighting a queue, so that none depends on colour alone. The `path` symbol
# appears only in the legend, since the diagram draws the path as a thick line.
SYMBOLS = {"over": "▲", "pending": "○", "victim": "●", "path": "━", "fault": "✖"}
# The style for each kind of highlight. If a box has several, the later entries override the earlier ones.
_STYLES = {
    "over": {"fill": "#ffe2b8", "stroke": "#c25e00", "color": "#3d2200"},
    "path": {"stroke": "#2f7de1", "stroke-width": "3px"},
    "pending": {"fill": "#1763c6", "color": "#fff"},
    "victim": {"fill": "#a63a00", "color": "#fff"},
    "fault": {"fill": "#ffd9d9", "stroke": "#e03131", "stroke-width": "3px", "color": "#4a0000"},
}
# Widths in characters: the page's column, the gap around a box, and a box in a top-down tree.
_COLUMN, _GAP, _BOX = 100, 8, 18
# In a tree with more than `_MANY_QUEUES` queues, sibling leaves without highlights share one box, which lists
# up to `_LISTED` names.
_MANY_QUEUES, _LISTED = 16, 6

# Maps each kind of highlight, such as "over" or "victim", to the names of the queues that have it.
Marks = Mapping[str, set[str]]


class _Box(Struct, frozen=True):
    heading: list[str]
    rows: list[str]


def mermaid_of(entries: list[Entry], marks: Marks, question: Question | None, words: Words) -> str:
    parents = {entry.queue.name: entry.queue.parent for entry in entries if entry.queue.name != ROOT}
    short = _short_names({line.resource for entry in entries for line in entry.lines})
    notes = {entry.queue.name: _notes(entry, short, question, words) for entry in entries}
    headings = {name: f"{SYMBOLS['fault']} {name}" if name in marks["fault"] else name for name in notes}
    full = {
        name: _Box([headings[name]], _bounds(entry, short, words) + notes[name])
        for name, entry in zip(notes, entries, strict=True)
    }
    if len(entries) <= _MANY_QUEUES and _width(ROOT, full, parents) <= _COLUMN:
        return _flowchart("TD", full, parents, marks, nodeSpacing=24, rankSpacing=34, padding=10)
    boxes = {name: _Box(_wrapped([headings[name]]), _wrapped(notes[name])) for name in notes}
    if len(entries) > _MANY_QUEUES:
        quiet = boxes.keys() - {ROOT, *parents.values()}.union(*marks.values())
        quiet -= {entry.queue.name for entry in entries if entry.queue.state != "Open"}
        boxes = _joined(boxes, {name: parents[name] for name in boxes if name in quiet}, words)
    return _flowchart("LR", boxes, parents, marks, nodeSpacing=10, rankSpacing=20, padding=5)


def _short_names(resources: set[str]) -> dict[str, str]:
    """Shorten resource names, such as `nvidia.com/gpu` to `gpu`, where that is unambiguous."""
    endings = {name: name.rpartition("/")[2] for name in resources}
    counts = Counter(endings.values())
    return {name: ending if counts[ending] == 1 else name for name, ending in endings.items()}


def _bounds(entry: Entry, short: dict[str, str], words: Words) -> list[str]:
    return [
        f"{words[f'queue_{bound}']}: " + ", ".join(f"{short[name]} {each}" for name, each in amounts.items())
        for bound in BOUNDS
        if (amounts := getattr(entry.queue, bound))
    ]


def _notes(entry: Entry, short: dict[str, str], question: Question | None, words: Words) -> list[str]:
    notes = entry.facts(words)
    notes += [f"{SYMBOLS['over']} {short[name]} +{amount}" for name, amount in entry.excess.items()]
    if question and entry.queue.name == question.asking:
        notes.append(f"{SYMBOLS['pending']} {question.pending.name}")
    if question and entry.queue.name == question.giving:
        notes.append(f"{SYMBOLS['victim']} {question.victim.name}")
    return notes


def _width(name: str, boxes: dict[str, _Box], parents: dict[str, str]) -> int:
    """Return the width of a queue's subtree, with children side by side."""
    rows = boxes[name].heading + boxes[name].rows
    own = max(sum(2 if east_asian_width(each) == "W" else 1 for each in row) for row in rows) + _GAP
    return max(own, sum(_width(child, boxes, parents) for child in parents if parents[child] == name))


def _wrapped(rows: list[str]) -> list[str]:
    return [part for row in rows for part in textwrap.wrap(row, _BOX, break_long_words=False)]


def _joined(boxes: dict[str, _Box], leaves: dict[str, str], words: Words) -> dict[str, _Box]:
    """Return the boxes, with sibling leaves merged into one box. `leaves` maps each leaf to its parent."""
    families = defaultdict(list)
    for name, parent in leaves.items():
        families[parent].append(name)
    shared = {}
    for names in families.values():
        named = names if len(names) <= _LISTED else names[: _LISTED - 1]
        rest = [say(words, "queue_more", count=len(names) - len(named))] if named != names else []
        shared[names[0]] = _Box([], named + rest)
    return {
        name: shared.get(name, box) for name, box in boxes.items() if name in shared or name not in leaves
    }


def _flowchart(
    direction: str, boxes: dict[str, _Box], parents: dict[str, str], marks: Marks, **spacing: int
) -> str:
    ids = {name: f"q{number}" for number, name in enumerate(boxes)}
    config = json.dumps({"flowchart": {"wrappingWidth": 600, "diagramPadding": 3, **spacing}})
    lines = [f"%%{{init: {config}}}%%", f"flowchart {direction}"]
    # Set bold on all boxes so that they are measured wide enough for their headings.
    lines.append("classDef default font-weight:bold")
    for name, box in boxes.items():
        label = "\n".join([*(f"**{_escaped(row)}**" for row in box.heading), *map(_escaped, box.rows)])
        lines.append(f'{ids[name]}("`{label}`")')
    children = [name for name in boxes if name in parents]
    lines += [f"{ids[parents[name]]} --- {ids[name]}" for name in children]
    if path := [str(n) for n, name in enumerate(children) if {name, parents[name]} <= marks["path"]]:
        lines.append(f"linkStyle {','.join(path)} stroke:#2f7de1,stroke-width:5px")
    # In a sideways tree, a leaf's box can cover the lines from a sibling to that sibling's children. Prevent
    # this by giving the leaf an invisible child.
    for name in _leaves_beside_parents(children, parents) if direction == "LR" else ():
        lines += [f'{ids[name]} ~~~ {ids[name]}x[" "]', f"style {ids[name]}x fill:none,stroke:none"]
    for name in boxes:
        if style := {
            key: each for kind in _STYLES if name in marks[kind] for key, each in _STYLES[kind].items()
        }:
            lines.append(f"style {ids[name]} {','.join(map(':'.join, style.items()))}")
    return "\n".join(lines)


def _leaves_beside_parents(names: list[str], parents: dict[str, str]) -> list[str]:
    with_children = set(parents.values())
    grandparents = {parents[each] for each in with_children if each in parents}
    return [each for each in names if each not in with_children and parents[each] in grandparents]


def _escaped(text: str) -> str:
    """Escape all that Mermaid could read as syntax or as Markdown."""
    return re.sub(
        r"""["#%&*;<>`\\$\[\]{}|~]|(?<![^\W_])_|_(?![^\W_])""",
        lambda match: f"#{ord(match[0])};",
        " ".join(text.split()),
    )

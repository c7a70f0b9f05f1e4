"""Keep Mermaid from dropping arrow labels, and report the labels that it still drops."""

import re

from guidebook.diagrams.fit import Layout
from guidebook.diagrams.labels import as_written, for_mermaid

_SELF_TRANSITION = re.compile(r"[ \t]*([\w.]+)[ \t]*-->[ \t]*\1[ \t]*(?::(?!::)(.*))?")
_AFTER_COLON = re.compile(r"(?m)^[^:\n%]*(?:--|\.\.)[^:\n]*:(?!::)([^;\n]+)")
_LABELS = {
    "stateDiagram": _AFTER_COLON,
    "classDiagram": _AFTER_COLON,
    "er": _AFTER_COLON,
    "flowchart": re.compile(r"[-=.][-=>ox][ \t]*\|([^|\n]+)\||(?<![-=])[-=]{2} ([^-=>\n]+) [-=]{2}"),
}
_NOT_DRAWN = re.compile(r"(?s:\A\s*---\n.*?\n---)|%%.*|\bacc(?:Title|Descr)\s*(?::.*|\{[^}]*)")
# Line breaks, tags, entities and formulas. Only the text between them is drawn exactly as written.
_MARKUP = re.compile(r"\\n|<[^<>]*>|[#&]+\w+;?|\$\$.*\$\$")


def join_self_transitions(source: str) -> str:
    """Merge the labels of the arrows that lead from a state back to itself.

    Mermaid draws only the last such arrow of each state, so that arrow gets all the labels.
    """
    if not re.search(r"(?m)^[ \t]*stateDiagram\b", source):
        return source
    lines = source.split("\n")
    labels: dict[str, list[str]] = {}
    last: dict[str, int] = {}
    for number, line in enumerate(lines):
        if found := _SELF_TRANSITION.fullmatch(line):
            labels.setdefault(found[1], []).append((found[2] or "").partition("%%")[0].strip(" \t\r;"))
            last[found[1]] = number
    for state, texts in labels.items():
        if len(texts) > 1 and any(texts):
            lines[last[state]] = f"{state} --> {state} : {'<br>'.join(filter(None, texts))}"
    return "\n".join(lines)


def missing_labels(source: str, layout: Layout) -> list[str]:
    """Return a message for each arrow label that is in the source but missing from the drawing."""
    pattern = _LABELS.get(layout.root.get("aria-roledescription", "").removesuffix("-v2"))
    if not pattern:
        return []
    drawn = _letters("".join(line.text for line in layout.lines))
    labels = (found[found.lastindex or 0] for found in pattern.finditer(_NOT_DRAWN.sub("", source)))
    return [
        f'"{label.strip()[:60]}" is missing from the picture'
        for label in labels
        if any(_letters(as_written(run)) not in drawn for run in _MARKUP.split(for_mermaid(label)))
    ]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))

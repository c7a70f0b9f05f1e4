"""Where a text has `{{#name ...}}`. mdBook reads these before the Markdown, and so in code blocks too."""

import re
from collections.abc import Iterator
from typing import Any

from guidebook.formats.marks import Mark, Part
from guidebook.formats.model import Guide

_DIRECTIVE = re.compile(
    r"(?P<escape>\\?)\{\{\s*+#(?P<end>/|end(?=tab))?(?P<name>[\w-]++)(?P<text>[^{}]*+)\}\}"
)
_ARGUMENT = re.compile(r'(?<![\w-])([\w-]++)[:=]"([^"]*+)"')
_INCLUDING = ("include", "rustdoc_include", "playground")


def marks(text: str, guide: Guide, via: str) -> Iterator[Mark]:
    for found in _DIRECTIVE.finditer(text):
        name, written = found["name"], found["text"].strip()
        if found["escape"]:
            yield Mark(*found.span(), "text", text=found[0][1:])
        elif name in _INCLUDING:
            path, _, chosen = written.partition(" ")[0].partition(":")
            yield Mark(*found.span(), "alone", name, {"path": path, "part": _part(chosen)})
        else:
            arguments: dict[Any, str] = {"text": written, **dict(_ARGUMENT.findall(written))}
            yield Mark(*found.span(), "close" if found["end"] else "open", name, arguments)


def _part(chosen: str) -> Part:
    """A line, two lines with a colon between them, or the name of an anchor."""
    if lines := re.fullmatch(r"(\d{0,9})(:?)(\d{0,9})", chosen):
        last = lines[3] if lines[2] else lines[1]
        return Part(((int(lines[1] or 1), int(last) if last else None),))
    start, end = (rf"{edge}:\s*{re.escape(chosen)}(?![\w-])" for edge in ("ANCHOR", "ANCHOR_END"))
    return Part(name=chosen, start=start, end=end, dropped=r"ANCHOR(_END)?:\s*[\w-]")

"""Find `{{#name ...}}` directives. mdBook reads them before the Markdown, so they work in code blocks too."""

import re
from collections.abc import Iterator
from typing import Any

from guidebook.reading.component_tokens import ComponentToken, Part
from guidebook.reading.model import Guide

_DIRECTIVE = re.compile(
    r"(?P<escape>\\?)\{\{\s*+#(?P<end>/|end(?=tab))?(?P<name>[\w-]++)(?P<text>[^{}]*+)\}\}"
)
_ARGUMENT = re.compile(r'(?<![\w-])([\w-]++)[:=]"([^"]*+)"')
_INCLUDING = ("include", "rustdoc_include", "playground")


def scan_components(text: str, guide: Guide, via: str) -> Iterator[ComponentToken]:
    for found in _DIRECTIVE.finditer(text):
        name, written = found["name"], found["text"].strip()
        if found["escape"]:
            yield ComponentToken(found.start(), found.end(), "text", text=found[0][1:])
        elif name in _INCLUDING and not written:
            # mdBook leaves an include without a path as plain text.
            yield ComponentToken(found.start(), found.end(), "text", text=found[0])
        elif name in _INCLUDING:
            path, _, chosen = written.partition(" ")[0].partition(":")
            yield ComponentToken(
                found.start(), found.end(), "alone", name, {"path": path, "part": _part(chosen)}
            )
        else:
            arguments: dict[Any, str] = {"text": written, **dict(_ARGUMENT.findall(written))}
            yield ComponentToken(
                found.start(), found.end(), "close" if found["end"] else "open", name, arguments
            )


def _part(chosen: str) -> Part:
    """Parse which part of a file to include: a line (`5`), a range (`5:10`), or the name of an `ANCHOR`."""
    if lines := re.fullmatch(r"(\d{0,9})(:?)(\d{0,9})", chosen):
        last = lines[3] if lines[2] else lines[1]
        return Part(((int(lines[1] or 1), int(last) if last else None),))
    start, end = (rf"{edge}:\s*{re.escape(chosen)}(?![\w-])" for edge in ("ANCHOR", "ANCHOR_END"))
    return Part(name=chosen, start=start, end=end, dropped=r"ANCHOR(_END)?:\s*[\w-]")

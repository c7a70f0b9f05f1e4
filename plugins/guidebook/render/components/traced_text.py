"""Text that knows where each of its lines was written, so that findings name the right file and line."""

from collections.abc import Iterable

from msgspec import Struct

from guidebook.reading.markdown.model import WrittenAt


class Traced(Struct, frozen=True):
    text: str
    lines: list[WrittenAt]


def traced(text: str, include: str, first_line: int = 1) -> Traced:
    return Traced(text, [(include, first_line + index) for index in range(text.count("\n") + 1)])


def joined(parts: Iterable[Traced]) -> Traced:
    """Concatenate texts, keeping track of where each line was written.

    If several parts end up on one line, that line gets the origin of the first part that is not blank.
    """
    texts: list[str] = []
    lines: list[WrittenAt] = []
    is_blank = True
    for part in parts:
        if is_blank:
            lines[-1:] = part.lines[:1]
        lines += part.lines[1:]
        _, has_break, last = part.text.rpartition("\n")
        is_blank = (is_blank or bool(has_break)) and not last.strip()
        texts.append(part.text)
    return Traced("".join(texts), lines)


def traced_to(text: str, materials: list[Traced], otherwise: WrittenAt) -> Traced:
    """Map each line of a template's output to the source line with the same text in `materials`.

    A line that is not found there is mapped to `otherwise`.
    """
    known = [
        (line.strip(), place)
        for material in materials
        for line, place in zip(material.text.split("\n"), material.lines, strict=True)
    ]
    firsts = {line: index for index, (line, _) in reversed(list(enumerate(known))) if line}
    lines, expected = [], len(known)
    for line in map(str.strip, text.split("\n")):
        index = expected if expected < len(known) and known[expected][0] == line else firsts.get(line)
        lines.append(otherwise if index is None else known[index][1])
        expected = expected if index is None else index + 1
    return Traced(text, lines)

"""Find the code in a text without parsing it."""

import re
from collections.abc import Iterator

# Matches a fenced block, closed or not, or a code span within one line.
CODE = (
    r"^[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)"
    r"(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)"
    r"|(?<![`\\])(?P<ticks>`{1,3}+)(?!`)[^\n]{1,2000}?(?<!`)(?P=ticks)(?!`)"
)
CODE_PATTERN = re.compile(CODE, re.M)
_CODE_OR_COMMENT = re.compile(rf"{CODE}|^ {{0,3}}<!--(?s:.*?)(?:(?P<is_closed>-->)|\Z)", re.M)


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in CODE_PATTERN.finditer(text))


def commented_lines(text: str) -> set[int]:
    """Return the numbers of the lines inside HTML comments that start a line, outside code."""
    numbers: set[int] = set()
    line, position = 1, 0
    for found in _CODE_OR_COMMENT.finditer(text) if "<!--" in text else ():
        line, position = line + text.count("\n", position, found.start()), found.start()
        if found["is_closed"]:
            numbers.update(range(line, line + found[0].count("\n")))
    return numbers

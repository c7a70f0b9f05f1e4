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


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in CODE_PATTERN.finditer(text))

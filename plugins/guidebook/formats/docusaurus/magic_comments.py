"""Comments such as `// highlight-next-line`, which mark lines of code."""

import re

_MAGIC_COMMENT = re.compile(r"\s*(?://|#|/\*|<!--|\{/\*|--)\s*highlight-(next-line|start|end)\b[\s*/}>-]*")


def without_magic_comments(code: str, language: str) -> tuple[str, list[int]]:
    """Return the code without these comments, and the numbers of the highlighted lines."""
    if "highlight-" not in code:
        return code, []
    kept: list[str] = []
    marked, state = [], "end"
    for line in code.split("\n"):
        if comment := _MAGIC_COMMENT.fullmatch(line):
            state = comment[1]
            continue
        kept.append(line)
        if state != "end":
            marked.append(len(kept))
        state = "start" if state == "start" else "end"
    return "\n".join(kept), marked

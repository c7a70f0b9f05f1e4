"""Rewrite the indirect ways in which a template reads a value as plain paths, such as `.Values.image.tag`."""

import re
from collections.abc import Iterable, Iterator

_PATH = r"\$?\.Values(?:\.[\w-]++)*+"
_KEYS = r'(?: ++"[\w-]++")++'
# Matches `index .Values.a "b"`, `get .Values.a "b"`, and `dig "a" "b" DEFAULT .Values`.
_LOOKUP = re.compile(
    rf"\b(?:index|get|hasKey) ++(?P<map>{_PATH})(?P<keys>{_KEYS})"
    rf'|\bdig(?P<dug>(?: ++"[\w-]++"){{1,9}}) ++(?:"[^"]*+"|\S++) ++(?P<from>{_PATH})'
)
_IN_BRACKETS = re.compile(rf"\(({_PATH})(?: *+\| *+default dict)?\)")
_ASSIGNMENT = re.compile(rf"(\$\w++) *+:?= *+({_PATH})")
_VARIABLE = re.compile(r"\$\w++(?!,| *+:?=)")
# Matches the dot that stands for the value of the enclosing `with`, alone or before a key.
_DOT = re.compile(r"(?<=[\s({])\.(?!Values\b)(?=\w)|(?<=[\s({])\.(?=[\s)}|])")
_BLOCK = re.compile(r"\{\{-? *+(with|range|if|define|block|end)\b *+(.*?) *-?\}\}", re.S)
# How many brackets and lookups may be nested, as in `((.Values.a).b).c`.
_NESTING = 4


def with_plain_paths(actions: Iterable[str]) -> Iterator[str]:
    """Yield each `{{ ... }}` action, with variables, lookups and the dot of `with` replaced by paths."""
    variables: dict[str, str] = {}
    # For each open block: the path that the dot stands for, or "" if that is unknown.
    dots = [""]
    for written in actions:
        action = _spelled_out(written, dots[-1], variables)
        block = _BLOCK.fullmatch(action)
        keyword, subject = block.groups() if block else ("", "")
        if keyword != "range":
            variables.update(_ASSIGNMENT.findall(action))
        if keyword == "end":
            dots = dots[:-1] or [""]
        elif keyword == "if":
            dots.append(dots[-1])
        elif keyword:
            dots.append(subject if keyword == "with" and re.fullmatch(_PATH, subject) else "")
        yield action


def _spelled_out(action: str, dot: str, variables: dict[str, str]) -> str:
    if dot:
        action = _DOT.sub(lambda found: f"{dot}.", action)
        action = re.sub(r"(?<=\w)\.(?=[\s)}|])", "", action)
    action = _VARIABLE.sub(lambda found: variables.get(found[0], found[0]), action)
    for _ in range(_NESTING if ".Values" in action else 0):
        action = _IN_BRACKETS.sub(r"\1", _LOOKUP.sub(_looked_up, action))
    return action


def _looked_up(found: re.Match[str]) -> str:
    keys = re.findall(r"[\w-]+", found["keys"] or found["dug"])
    return ".".join([(found["map"] or found["from"]).removesuffix(".AsMap"), *keys])

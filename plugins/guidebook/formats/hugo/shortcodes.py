"""Find the shortcodes in a text. Hugo reads them before the Markdown, so they work in code blocks too."""

import re
from collections.abc import Iterator

from guidebook.reading.component_tokens import ComponentToken
from guidebook.reading.model import Guide

_START = re.compile(r"\{\{[<%]")
_ESCAPED = re.compile(r"\{\{(?P<open>[<%])/\*(?P<text>(?:(?!\{\{).)*?)\*/(?P<close>[>%])\}\}", re.S)
_NAME = re.compile(r"\s*+(?P<end>/?)\s*+(?P<name>\w[\w/.-]*+)")
# Matches the next piece of a shortcode's arguments: a quoted string, or the text up to the next quote.
_STEP = re.compile(r""""(?:[^"\\\n]|\\.)*+(?P<closed>")?|`[^`]*+`|(?:\\"|(?![>%]\}\}|\{\{)[^"`])++""", re.S)
_ARGUMENT = re.compile(
    r"""(?:(?P<key>[\w-]++)\s*+=\s*+)?
        (?: "(?P<quoted>(?:[^"\\]|\\.)*+)"? | `(?P<raw>[^`]*+)` | (?P<bare>[^\s"`]++) )""",
    re.X,
)
# Matches the rest of `{{</>}}`, which closes the nearest shortcode that has inner text.
_NAMELESS_END = re.compile(r"\s*+/\s*+[>%]\}\}")
_WITHOUT_INNER = ("ref", "relref", "param", "figure")
_SELF_CLOSING = re.compile(r"""[\s"`]/\Z""")


def scan_components(text: str, guide: Guide, via: str) -> Iterator[ComponentToken]:
    position, dead_ends, unclosed = 0, set[int](), list[str]()
    while start := _START.search(text, position):
        position = start.end()
        if escaped := _ESCAPED.match(text, start.start()):
            position = escaped.end()
            shown = f"{{{{{escaped['open']}{escaped['text']}{escaped['close']}}}}}"
            yield ComponentToken(escaped.start(), escaped.end(), "text", text=shown)
        elif unclosed and (closing := _NAMELESS_END.match(text, position)):
            position = closing.end()
            yield ComponentToken(start.start(), position, "close", unclosed.pop())
        elif (head := _NAME.match(text, position)) and (
            end := _end_of_arguments(text, head.end(), dead_ends)
        ):
            position = end + len(">}}")
            yield (token := _mark(start.start(), position, head, text[head.end() : end].rstrip()))
            if token.role == "open" and token.name not in _WITHOUT_INNER:
                unclosed.append(token.name)
            while token.role == "close" and unclosed and unclosed.pop() != token.name:
                pass


def _end_of_arguments(text: str, position: int, dead_ends: set[int]) -> int | None:
    """Find a shortcode's closing braces. `dead_ends` remembers failed searches, to keep scanning linear."""
    passed = []
    while not text.startswith((">}}", "%}}"), position):
        passed.append(position)
        if position in dead_ends or not (step := _STEP.match(text, position)):
            dead_ends.update(passed)
            return None
        if step[0].startswith('"') and not step["closed"]:
            # This string is never closed. A later search that starts at an escaped quote inside it would fail
            # in the same way, so record those positions too.
            dead_ends.update(passed, (position + each.start() for each in re.finditer('"', step[0])))
            return None
        position = step.end()
    return position


def _mark(start: int, end: int, head: re.Match[str], written: str) -> ComponentToken:
    name = head["name"].rstrip("/")
    is_alone = head["name"].endswith("/") if not written else bool(_SELF_CLOSING.search(written))
    found = list(_ARGUMENT.finditer(written[:-1] if is_alone else written))
    named = {each["key"]: _typed(each) for each in found if each["key"]}
    return ComponentToken(
        start,
        end,
        "close" if head["end"] else "alone" if is_alone else "open",
        name,
        {(each["key"] or "").lower() or position: _text(each) for position, each in enumerate(found)},
        typed_arguments=named or [_typed(each) for each in found] or None,
        fault="it is a template in the page, which is never run" if name.endswith(".inline") else "",
    )


class _FalseText(str):
    """An argument that Hugo treats as false or zero. It prints as written, but is false in a condition."""

    def __bool__(self) -> bool:
        return False


def _text(argument: re.Match[str]) -> str:
    if bare := argument["bare"]:
        return bare if _typed(argument) else _FalseText(bare)
    quoted = argument["quoted"] or ""
    # Hugo drops every backslash from a string that has an escaped quote.
    return argument["raw"] or (quoted.replace("\\", "") if '\\"' in quoted else quoted)


def _typed(argument: re.Match[str]) -> str | bool | int | float:
    """Return a value as Hugo's templates get it. A quoted value is always a string."""
    if not (bare := argument["bare"]):
        return _text(argument)
    if bare in ("true", "false"):
        return bare == "true"
    if re.fullmatch(r"[-+]?[0-9]{1,18}", bare):
        return int(bare)
    return float(bare) if re.fullmatch(r"[-+]?[0-9]*+\.[0-9]++", bare) else bare

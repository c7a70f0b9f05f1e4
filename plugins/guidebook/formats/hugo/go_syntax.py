"""Parse a Go template into a tree. Text that is no valid template raises `TextError`."""

import json
import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from guidebook.errors import TextError

_STRING = r""""(?:[^"\\\n]|\\.)*+"|`[^`]*+`|'(?:[^'\\\n]|\\.)*+'"""
_ACTION = re.compile(
    rf"""\{{\{{(?P<trims_before>-\s)?
        (?: /\*(?:(?!\*/).)*+\*/ | (?P<code>(?:{_STRING}|(?!\s-\}}\}}|\}}\}})[^"`'])*+) )
        (?P<trims_after>\s-)?\}}\}}""",
    re.S | re.X | re.A,
)
_TOKEN = re.compile(rf"""{_STRING}|\)(?:\.\w++)*+|:=|[(|,=]|[^\s()|,=:"`']++|["'`](?s:.*)|\S""")
_PATH = re.compile(r"(\$\w*+|[A-Za-z_]\w*+|(?=\.))((?:\.[A-Za-z_]\w*+)*+)", re.A)
_KEYWORDS = "if with range else end define block template break continue return"
_CONSTANTS = (("true", True), ("false", False), ("nil", None))
_SPACE = " \t\r\n"
_LONGEST, _DEEPEST = 20_000, 30


class Constant(Struct, frozen=True):
    value: str | int | float | bool | None


class Call(Struct, frozen=True):
    """A function, variable or method, with its fields and arguments. A piped value is the last argument."""

    # What comes before the fields: ".", a variable ("$x"), a function ("lower"), a namespace ("strings"), or
    # an expression in parentheses.
    start: "str | Expression"
    fields: tuple[str, ...] = ()
    arguments: "tuple[Expression, ...]" = ()

    @property
    def name(self) -> str:
        """The call as it is written, without arguments."""
        start = self.start if isinstance(self.start, str) else "(...)"
        return ".".join([start.rstrip("."), *self.fields]) or "."


Expression = Constant | Call


class Action(Struct, frozen=True, eq=False):
    # Empty for an action that prints or assigns its value.
    keyword: str = ""
    value: Expression = Constant(None)
    variables: tuple[str, ...] = ()
    # Whether the variables are new, as with `:=`.
    declares: bool = False
    body: "tuple[Node, ...]" = ()
    otherwise: "tuple[Node, ...]" = ()

    @property
    def prints(self) -> bool:
        return not self.keyword and not self.variables


Node = str | Action


@lru_cache(maxsize=256)
def parse_template(text: str) -> tuple[Node, ...]:
    if len(text) > _LONGEST:
        raise TextError("it is too long")
    pieces = deque(_pieces(text))
    nodes = _nodes(pieces, 0)
    if pieces:
        raise TextError(f"it has a stray `{pieces[0][0]}`")
    return nodes


def walk(nodes: tuple[Node, ...]) -> Iterator[Node]:
    """Yield the nodes of all branches, in the order in which they are written."""
    for node in nodes:
        yield node
        if isinstance(node, Action):
            yield from walk(node.body + node.otherwise)


def _pieces(text: str) -> Iterator[str | deque[str]]:
    """Split a template into its literal texts and its `{{ ... }}` actions, and yield them in order.

    An action is yielded as a queue of tokens. White space next to `{{-` or `-}}` is removed from the texts.
    """
    position, trimmed = 0, ""
    while (start := text.find("{{", position)) >= 0:
        if not (action := _ACTION.match(text, start)):
            raise TextError("it has an action that is not closed")
        yield text[position:start].lstrip(trimmed).rstrip(_SPACE if action["trims_before"] else "")
        if action["code"] is not None:
            yield deque(_TOKEN.findall(action["code"]))
        position, trimmed = action.end(), _SPACE if action["trims_after"] else ""
    yield text[position:].lstrip(trimmed)


def _nodes(pieces: deque[str | deque[str]], depth: int) -> tuple[Node, ...]:
    """Parse and consume `pieces` up to the next `else` or `end`, and return the nodes."""
    nodes: list[Node] = []
    while pieces:
        piece = pieces.popleft()
        if isinstance(piece, str):
            nodes.append(piece)
        elif piece and piece[0] in ("else", "end"):
            pieces.appendleft(piece)
            break
        else:
            nodes.append(_action(piece, pieces, depth))
    return tuple(filter(None, nodes))


def _action(tokens: deque[str], pieces: deque[str | deque[str]], depth: int) -> Action:
    keyword = tokens.popleft() if tokens and tokens[0] in _KEYWORDS.split() else ""
    if keyword in ("template", "break", "continue", "return"):
        return Action(keyword)
    variables, declares = _variables(tokens)
    value = _pipeline(tokens, depth)
    if tokens:
        raise TextError("it has a stray bracket")
    body, otherwise = _branches(pieces, depth + 1) if keyword else ((), ())
    return Action(keyword, value, variables, declares, body, otherwise)


def _branches(pieces: deque[str | deque[str]], depth: int) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    body = _nodes(pieces, depth)
    if not pieces:
        raise TextError("it lacks an `end`")
    keyword, *rest = list(pieces.popleft())
    if keyword == "end":
        return body, ()
    if rest and rest[0] in ("if", "with"):
        return body, (_action(deque(rest), pieces, depth),)
    otherwise = _nodes(pieces, depth)
    if rest or not pieces or pieces.popleft()[0] != "end":
        raise TextError("it has a stray `else`")
    return body, otherwise


def _variables(tokens: deque[str]) -> tuple[tuple[str, ...], bool]:
    for length in (2, 4):
        if len(tokens) > length and tokens[0].startswith("$") and tokens[length - 1] in (":=", "="):
            taken = [tokens.popleft() for _ in range(length)]
            return tuple(taken[::2]), taken[-1] == ":="
    return (), False


def _pipeline(tokens: deque[str], depth: int) -> Expression:
    piped: tuple[Expression, ...] = ()
    while tokens and tokens[0][0] not in "|)":
        if (depth := depth + 1) > _DEEPEST:
            raise TextError("it nests too deeply")
        value, arguments = _operand(tokens, depth), []
        while tokens and tokens[0][0] not in "|)":
            arguments.append(_operand(tokens, depth))
        if arguments or piped:
            if isinstance(value, Constant):
                raise TextError("it gives arguments to a constant")
            value = Call(value.start, value.fields, (*arguments, *piped))
        if not tokens or tokens[0] != "|":
            return value
        tokens.popleft()
        piped = (value,)
    raise TextError("it has an empty expression")


def _operand(tokens: deque[str], depth: int) -> Expression:
    token = tokens.popleft()
    if token == "(":
        inner = _pipeline(tokens, depth)
        if not tokens:
            raise TextError("it has an open bracket")
        return Call(inner, tuple(tokens.popleft().split(".")[1:]))
    if token.startswith("`"):
        return Constant(token[1:-1])
    if token in dict(_CONSTANTS):
        return Constant(dict(_CONSTANTS)[token])
    # Parse a string or a decimal number as JSON, which has the same syntax for them as Go.
    if token.startswith('"') or re.fullmatch(r"-?\d{1,15}(\.\d{1,15})?", token):
        try:
            return Constant(json.loads(token, strict=False))
        except ValueError:
            return Call(token)
    if path := _PATH.fullmatch(token):
        return Call(path[1] or ".", tuple(path[2].split(".")[1:]))
    return Call(token)

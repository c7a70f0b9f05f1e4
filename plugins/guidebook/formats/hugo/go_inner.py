"""Prove that a shortcode's Go template always displays its inner text, `.Inner`.

The analysis tracks that text through variables, branches, partials and the functions known to preserve it.
All other values are unknown, so both branches of a condition on such a value must display the text.
"""

import re
from collections import ChainMap
from collections.abc import Callable
from enum import Enum

from guidebook.errors import TextError
from guidebook.formats.hugo.go_markup import print_contexts, shows_what_follows
from guidebook.formats.hugo.go_syntax import Action, Call, Constant, Expression, Node, parse_template, walk

# Functions that pass text through to their result. Those in `_KEEP_LAST` take the text as their last
# argument, and those in `_KEEP_FIRST` as their first.
_KEEP_LAST = """
    markdownify safeHTML safe.HTML htmlUnescape htmlEscape html emojify plainify string default lower upper
    chomp strings.Chomp strings.TrimSpace transform.Markdownify transform.HTMLUnescape transform.HTMLEscape
""".split()  # noqa: SIM905
_KEEP_FIRST = ("highlight", "transform.Highlight")
# The functions that remove part of a text. Each row has their names, the index of the argument that says what
# to remove, and the index of the text argument.
_REMOVING = (
    (("trim", "strings.Trim", "replace", "strings.Replace"), 1, 0),
    (("strings.TrimLeft", "strings.TrimRight", "strings.TrimPrefix", "strings.TrimSuffix"), 0, 1),
    (("replaceRE", "strings.ReplaceRE"), 0, 2),
)
# Matches a "what to remove" argument that cannot remove any words, because it consists only of white space,
# tags such as `<p>`, and regular expression operators.
_NO_WORDS = re.compile(r"(?:</?\w++>|\\[nrst]|[\s^$|()+*?])*+")
_MOST_PARTIALS = 20


class _Known(Enum):
    SHORTCODE = "the shortcode itself"
    INNER = "a text that holds all of the inner text"


# What the analysis knows about a value. None means unknown. When it evaluates a condition, the analysis
# assumes that `.Inner` is not empty.
_Value = _Known | Constant | dict[object, "_Value"] | None
_Variables = ChainMap[str, _Value]
_INNER, _TRUE, _FALSE = _Known.INNER, Constant(True), Constant(False)


def always_shows_inner(text: str, partial: Callable[[str], str]) -> bool:
    """Whether the Go template `text` is certain to show the shortcode's inner text.

    `partial` is a function that takes the name of a partial template and returns its source, or "".
    """
    try:
        return _Proof(partial).template_shows(text, _Known.SHORTCODE)
    except (TextError, RecursionError):
        return False


class _Proof:
    def __init__(self, partial: Callable[[str], str]) -> None:
        self._partial = partial
        self._partials_left = _MOST_PARTIALS
        self._visible: set[Action] = set()

    def template_shows(self, text: str, dot: _Value) -> bool:
        nodes = parse_template(text)
        if any(isinstance(node, Action) and node.keyword == "return" for node in walk(nodes)):
            return False
        self._visible |= {action for action, context in print_contexts(nodes).items() if context == "text"}
        return self._shows(nodes, ChainMap({".": dot, "$": dot}))

    def _shows(self, nodes: tuple[Node, ...], variables: _Variables) -> bool:
        return any(self._action_shows(node, variables) for node in nodes if isinstance(node, Action))

    def _action_shows(self, action: Action, variables: _Variables) -> bool:
        if action.keyword in ("if", "with"):
            return self._branches_show(action, variables)
        if action.keyword:
            # A loop may run any number of times, so nothing is known of what it assigns.
            for node in walk((action,)):
                if isinstance(node, Action) and not node.declares:
                    _assign(node, None, variables)
            return False
        value = self._value(action.value, variables)
        _assign(action, value, variables)
        return value is _INNER and action in self._visible

    def _branches_show(self, action: Action, variables: _Variables) -> bool:
        value = self._value(action.value, variables)
        results, outcomes = [], []
        for nodes, is_met in ((action.body, True), (action.otherwise, False)):
            if _truth(value) in (None, is_met):
                outcomes.append(dict(variables))
                own = ChainMap({".": value} if action.keyword == "with" and is_met else {}, outcomes[-1])
                _assign(action, value, own)
                results.append(self._shows(nodes, own))
        for scope in variables.maps:
            # Copy each variable's value from the branches, or mark it unknown if they disagree. Popping the
            # name updates only the innermost scope that has it, since a branch cannot assign to a shadowed
            # one.
            for name in scope.keys() & outcomes[0].keys():
                first, last = outcomes[0].pop(name), outcomes[-1].get(name)
                scope[name] = first if len(outcomes) == 1 or first is last else None
        return all(results)

    def _value(self, expression: Expression, variables: _Variables) -> _Value:
        if isinstance(expression, Constant):
            return expression
        start, arguments = expression.start, [self._value(each, variables) for each in expression.arguments]
        if expression.fields[-1:] == ("RenderString",) and arguments:
            return _INNER if arguments[-1] is _INNER else None
        if isinstance(start, str) and not start.startswith((".", "$")):
            return self._result(expression, arguments) if arguments else None
        value = variables.get(start) if isinstance(start, str) else self._value(start, variables)
        for name in expression.fields:
            if value is _Known.SHORTCODE:
                value = _INNER if name in ("Inner", "InnerDeindent") else None
            else:
                value = value.get(name) if isinstance(value, dict) else None
        return value

    def _result(self, call: Call, arguments: list[_Value]) -> _Value:
        match call.name, arguments:
            case "dict", _:
                pairs = list(zip(arguments[::2], arguments[1::2], strict=False))
                known: dict[object, _Value] = {
                    key.value: value for key, value in pairs if isinstance(key, Constant)
                }
                return known if len(known) == len(pairs) else None
            case (("partial" | "partials.Include"), [Constant(str(name)), dot]) if (
                dot and self._partials_left
            ):
                self._partials_left -= 1
                return _INNER if self.template_shows(self._partial(name), dot) else None
            case "not", [value] if _truth(value) is not None:
                return _FALSE if _truth(value) else _TRUE
            case (("eq" | "ne"), [_Known.INNER, Constant("")]):
                return _TRUE if call.name == "ne" else _FALSE
            case "or", [_Known.INNER, *_]:
                return _INNER
            case "or", _ if _INNER in arguments:
                return _TRUE
        return _INNER if _keeps_inner(call.name, arguments) else None


def _keeps_inner(function: str, arguments: list[_Value]) -> bool:
    match function, arguments:
        case "cond", [_, _Known.INNER, _Known.INNER]:
            return True
        case (("print" | "println"), _) if _INNER in arguments:
            before = arguments[: arguments.index(_INNER)]
            return shows_what_follows(
                "".join(str(each.value) for each in before if isinstance(each, Constant))
            )
        case "printf", [Constant(str(form)), *values] if _INNER in values:
            texts, index = re.split("%[sv]", form), values.index(_INNER) + 1
            start = "".join(texts[:index])
            return index < len(texts) and "%" not in start and shows_what_follows(start)
    for names, removed, text in _REMOVING:
        if function in names and len(arguments) > max(removed, text):
            what = arguments[removed]
            is_harmless = isinstance(what, Constant) and _NO_WORDS.fullmatch(str(what.value))
            return bool(is_harmless) and arguments[text] is _INNER
    return (function in _KEEP_LAST and arguments[-1] is _INNER) or (
        function in _KEEP_FIRST and arguments[0] is _INNER
    )


def _truth(value: _Value) -> bool | None:
    return True if value is _INNER else bool(value.value) if isinstance(value, Constant) else None


def _assign(action: Action, value: _Value, variables: _Variables) -> None:
    for name in action.variables:
        holders = (scope for scope in variables.maps if name in scope and not action.declares)
        next(holders, variables.maps[0])[name] = value

"""The literal values in JavaScript and TypeScript, read from the syntax tree. Nothing is run."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.support.data import load_json

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_MUTATORS = ("push", "unshift", "splice", "sort", "reverse", "pop", "shift")
# Calls that are treated as returning their argument.
_TRANSPARENT = ("require", "require.resolve", "useBaseUrl", "defineConfig")
_VERSIONS_FILE = "./versions.json"
_VERSIONS_IMPORT = re.compile(r"""(?m)^import (\w+) from ["']\./versions\.json["']""")
_THIS_YEAR = re.compile(r"new Date\(\)\s*\.get(UTC)?FullYear\(\)(\.toString\(\))?")
YEAR = "{year}"
# The parser may take 4 ms for every 512 bytes, which is about thirty times what valid code needs.
_CHUNK, _SECONDS_PER_CHUNK = 512, 0.004
# The default exclude patterns, which Docusaurus exports for configurations to extend.
_USUAL_EXCLUDES = ("**/_*.{js,jsx,ts,tsx,md,mdx}", "**/_*/**", "**/__tests__/**")
_STRING_OR_COMMENT = re.compile(
    r"""(["'])(?:(?!\1)[^\\\n]|\\.)*+\1?|`(?:[^`\\$]|\\.|\$(?!\{))*+`?|//[^\n]*+|/\*(?:(?!\*/).)*+""", re.S
)


class Computed(Struct, frozen=True):
    """A placeholder for a value that cannot be known without running the JavaScript."""

    line: int
    # The likely value, such as "x" for `process.env.A || "x"`, or the literal parts of a template string. In
    # it, `YEAR` stands for the current year.
    guess: Any = None


def guessed(value: Any) -> Any:
    return value.guess if isinstance(value, Computed) else value


def exported_value(text: str, versions_json: str = "") -> Any:
    """Return a module's default export.

    Imports are not followed, except for `./versions.json`, whose text is passed as `versions_json`.
    """
    module, names = _parse(text), dict[str, Any](GlobExcludeDefault=list(_USUAL_EXCLUDES))
    with suppress(TextError):
        versions = load_json(versions_json)
        names |= dict.fromkeys([_VERSIONS_FILE, *_VERSIONS_IMPORT.findall(text)], versions)
    reader = _Reader(module, names)
    for statement in module.named_children:
        first = next(_children(statement), None)
        while first and first.type == "parenthesized_expression":
            first = next(_children(first), None)
        if statement.type == "export_statement" and any(
            child.type == "default" for child in statement.children
        ):
            return reader.value(first)
        if first and first.type == "assignment_expression" and _field_text(first, "left") == "module.exports":
            return reader.value(first.child_by_field_name("right"))
    raise TextError("it has no `export default` or `module.exports`")


def expression_value(text: str, names: dict[str, Any]) -> Any:
    try:
        module = _parse(f"({text}\n)")
        return _Reader(module, names).value(next(_children(module.named_children[0])))
    except (TextError, StopIteration):
        return Computed(1)


def first_computed(value: Any) -> Computed | None:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return next(filter(None, map(first_computed, items)), None)
    return value if isinstance(value, Computed) else None


class _Reader:
    def __init__(self, module: Node, names: dict[str, Any] | None = None) -> None:
        self._names = names or {}
        self._declared: dict[str, Node | None] = {}
        self._changed: dict[str, Node] = {}
        # Make the evaluation budget proportional to the code's length. A page can contain thousands of short
        # expressions, and a large fixed budget for each would add up.
        self._budget = min(limits.DATA_VALUES, limits.SCRIPT_EXPANSION * module.end_byte)
        self._declare(module)
        for node in _walk(module):
            if name := _changed_name(node):
                self._changed.setdefault(name, node)

    def value(self, node: Node | None, depth: int = 0) -> Any:
        if node is None:
            return None
        is_read_whole = node.type.endswith("string") or node.type in ("call_expression", *_FUNCTIONS)
        self._budget -= 1 + ((node.end_byte - node.start_byte) // 100 if is_read_whole else 0)
        if depth > limits.DATA_NESTING or self._budget < 0:
            raise LimitError("its values are nested too deeply, or expand too far", _line(node))
        depth += 1
        match node.type:
            case "string" | "template_string":
                return self._joined(node, list(node.named_children), depth)
            case "binary_expression" if _field_text(node, "operator") == "+":
                return self._joined(node, _operands(node), depth)
            case "binary_expression" if _field_text(node, "operator") in ("||", "??"):
                return self._or_default(node, depth)
            case "ternary_expression":
                condition, yes, no = _children(node)
                if isinstance(is_met := self.value(condition, depth), bool):
                    return self.value(yes if is_met else no, depth)
            case "call_expression" if _THIS_YEAR.fullmatch(_text(node)):
                return Computed(_line(node), YEAR)
            case "call_expression" if _field_text(node, "function").endswith((".replace", ".trim")):
                tidied = node.named_children[0].child_by_field_name("object")
                return Computed(_line(node), guessed(self.value(tidied, depth)))
            case "number" | "unary_expression" if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?", _text(node)):
                return json.loads(_text(node))
            case "true" | "false":
                return node.type == "true"
            case "null" | "undefined":
                return None
            case "array":
                return [item for child in _children(node) for item in self._items(child, depth)]
            case "object":
                return {key: value for child in _children(node) for key, value in self._pairs(child, depth)}
            case "identifier" | "shorthand_property_identifier":
                return self._named(node, depth)
            case "member_expression":
                return self._member(node, depth)
            case "call_expression" if _field_text(node, "function") in _TRANSPARENT:
                argument = self.value(next(_children(node.named_children[-1]), None), depth)
                return self._names.get(argument, argument) if argument == _VERSIONS_FILE else argument
            case "call_expression" if _field_text(node, "function").endswith(".slice"):
                return self._slice(node, depth)
            case "call_expression" if function := _called_at_once(node):
                return self._returned(function, depth)
            case "call_expression" if _field_text(node, "function") in ("path.join", "path.resolve"):
                return self._path(node, depth)
            case kind if kind in _WRAPPERS:
                return self.value(next(_children(node), None), depth)
            case kind if kind in _FUNCTIONS:
                return self._returned(node, depth)
        return Computed(_line(node))

    def _joined(self, node: Node, parts: list[Node], depth: int) -> str | Computed:
        values = [
            _string_part(part)
            if part.type in ("string_fragment", "escape_sequence")
            else self.value(
                next(_children(part), None) if part.type == "template_substitution" else part, depth
            )
            for part in parts
        ]
        is_sum = node.type == "binary_expression" and not any(isinstance(each, str) for each in values[:2])
        known = "".join(str(each) for each in map(guessed, values) if type(each) in (str, int, float))
        text = known.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if is_sum or any(type(each) not in (str, int, float) for each in values):
            return Computed(_line(node), None if is_sum else text)
        return text

    def _or_default(self, node: Node, depth: int) -> Any:
        first, default = (self.value(each, depth) for each in _children(node))
        if isinstance(first, Computed):
            return Computed(first.line, first.guess or guessed(default))
        is_missing = first is None or (_field_text(node, "operator") == "||" and first in ("", 0))
        return default if is_missing else first

    def _slice(self, call: Node, depth: int) -> Any:
        items = self.value(call.named_children[0].child_by_field_name("object"), depth)
        bounds = [self.value(each, depth) for each in _children(call.named_children[-1])]
        if (
            not isinstance(items, list)
            or first_computed(items)
            or any(type(each) is not int for each in bounds)
        ):
            return Computed(_line(call))
        return items[slice(*[*bounds, None, None][:2])]

    def _path(self, call: Node, depth: int) -> str | Computed:
        """Evaluate `path.join(...)` or `path.resolve(...)`.

        `__dirname` is dropped, so the result is relative to the folder of the JavaScript file.
        """
        arguments = (each for each in _children(call.named_children[-1]) if _text(each) != "__dirname")
        steps = [self.value(each, depth) for each in arguments]
        return "/".join(steps) if all(isinstance(each, str) for each in steps) else Computed(_line(call))

    def _declare(self, block: Node) -> None:
        for statement in block.named_children:
            for child in (statement.child_by_field_name("declaration") or statement).named_children:
                if child.type == "variable_declarator":
                    self._declared[_field_text(child, "name")] = child.child_by_field_name("value")

    def _named(self, node: Node, depth: int) -> Any:
        name = _text(node)
        if name in self._changed:
            return Computed(_line(self._changed[name]))
        if name in self._declared:
            return self.value(self._declared[name], depth)
        return self._names.get(name, Computed(_line(node)))

    def _member(self, node: Node, depth: int) -> Any:
        owner, key = self.value(node.child_by_field_name("object"), depth), _field_text(node, "property")
        if isinstance(owner, dict) and key in owner:
            return owner[key]
        return owner if isinstance(owner, str) and key == "default" else Computed(_line(node))

    def _items(self, node: Node, depth: int) -> list[Any]:
        if node.type != "spread_element":
            return [self.value(node, depth)]
        spread = self.value(next(_children(node)), depth)
        return spread if isinstance(spread, list) else [Computed(_line(node))]

    def _pairs(self, node: Node, depth: int) -> list[tuple[str, Any]]:
        key = node.child_by_field_name("key")
        if key and key.type != "computed_property_name":
            name = self.value(key, depth) if key.type == "string" else _text(key)
            return [(name, self.value(node.child_by_field_name("value"), depth))]
        if node.type == "shorthand_property_identifier":
            return [(_text(node), self.value(node, depth))]
        spread = self.value(next(_children(node)), depth) if node.type == "spread_element" else None
        return list(spread.items()) if isinstance(spread, dict) else [("...", Computed(_line(node)))]

    def _returned(self, function: Node, depth: int) -> Any:
        body = function.child_by_field_name("body")
        if not body or body.type != "statement_block":
            return self.value(body, depth)
        self._declare(body)
        returns = [node for node in body.named_children if node.type == "return_statement"]
        return self.value(next(_children(returns[0]), None), depth) if returns else Computed(_line(function))


@cache
def _language() -> Language:
    import tree_sitter_typescript
    from tree_sitter import Language

    return Language(tree_sitter_typescript.language_tsx())


def _parse(text: str) -> Node:
    from tree_sitter import Parser

    source, parser = text.encode(errors="replace"), Parser(_language())
    if len(source) > _CHUNK:
        _refuse_slow_input(parser, text, source)
    module = parser.parse(source).root_node
    _refuse_errors(module)
    return module


def _refuse_errors(module: Node) -> None:
    if module.has_error:
        fault = next((node for node in _walk(module) if node.is_error or node.is_missing), module)
        raise TextError("it is not valid JavaScript or TypeScript", _line(fault))


def _refuse_slow_input(parser: Parser, text: str, source: bytes) -> None:
    """Refuse what would take the parser quadratic time: deep nesting, many `<`, or many syntax errors."""
    code = _STRING_OR_COMMENT.sub("", text)
    # Limit the number of `<`. Each one slows the parser, which must try `a < b` both as a comparison and as
    # the start of a type argument.
    if code.count("<") > limits.SCRIPT_BRACKETS:
        raise LimitError(f'it has more than {limits.SCRIPT_BRACKETS} "<" outside strings')
    # After an unclosed backtick the parser reads the rest as code, so check the brackets there too.
    tail = text.rpartition("`")[2] if text.count("`") % 2 else ""
    if max(_bracket_depth(code), _bracket_depth(tail)) > limits.SCRIPT_BRACKETS:
        raise LimitError(f"it has more than {limits.SCRIPT_BRACKETS} brackets that are nested or not paired")
    deadline = time.thread_time() + _SECONDS_PER_CHUNK * (len(source) / _CHUNK + 25)

    def read(offset: int, point: object) -> bytes:
        return source[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    module = parser.parse(read).root_node
    if time.thread_time() > deadline:
        raise TextError("it has too many syntax errors to be read")
    # Raise on syntax errors here. The caller parses the text again without a deadline, and recovering from
    # syntax errors is what makes the parser slow.
    _refuse_errors(module)


def _bracket_depth(code: str) -> int:
    depths = accumulate(1 if each in "([{" else -1 for each in re.findall(r"[][(){}]", code))
    return max(map(abs, depths), default=0)


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def _called_at_once(call: Node) -> Node | None:
    """Return the function in `(() => ...)()`, if it has no parameters and does nothing but return."""
    function = next(_children(call.named_children[0]), None)
    if not function or function.type not in _FUNCTIONS or _field_text(function, "parameters") != "()":
        return None
    body = function.child_by_field_name("body")
    statements = [each.type for each in _children(body)] if body and body.type == "statement_block" else []
    return function if statements in ([], ["return_statement"]) else None


def _changed_name(node: Node) -> str | None:
    """Return the variable that `name.key = ...` or `name.key.push(...)` changes."""
    target = node.child_by_field_name("left") if node.type.endswith("assignment_expression") else None
    if node.type == "member_expression" and _field_text(node, "property") in _MUTATORS:
        target = node
    for _ in range(limits.DATA_NESTING):
        if not target or target.type == "identifier":
            break
        target = target.child_by_field_name("object")
    return _text(target) if target and target.type == "identifier" else None


def _operands(node: Node) -> list[Node]:
    """Flatten `a + b + c` into its operands, without recursion."""
    operands = []
    while node.type == "binary_expression" and _field_text(node, "operator") == "+":
        node, right = _children(node)
        operands.append(right)
    return [node, *reversed(operands)]


def _string_part(node: Node) -> str:
    text = _text(node)
    if node.type != "escape_sequence":
        return text
    if text[1] in "xu" and len(text) > 2:
        return chr(min(int(text[2:].strip("{}"), 16), 0x10FFFF))
    return {"n": "\n", "t": "\t", "r": "\r", "\n": ""}.get(text[1], text[1])


def _children(node: Node) -> Iterator[Node]:
    return (child for child in node.named_children if child.type != "comment")


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _field_text(node: Node, field: str) -> str:
    child = node.child_by_field_name(field)
    return _text(child) if child else ""


def _line(node: Node) -> int:
    return node.start_point[0] + 1

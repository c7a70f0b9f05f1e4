"""Translate the expressions of a Go template into Jinja's."""

import json
import re
from collections import deque
from collections.abc import Mapping
from types import MappingProxyType

from msgspec import Struct

from guidebook.errors import TextError

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|`[^`]*+`|\)(?:\.\w+)*|[(|]|[^\s()|]+""")
_DEEPEST = 30
# Each function's Jinja, with `{0}` for its first argument. A piped value is the last argument.
_FUNCTIONS: Mapping[str, str] = MappingProxyType(
    {
        **dict.fromkeys(
            ["markdownify", "safeHTML", "safeHTMLAttr", "safeURL", "safeCSS", "htmlUnescape"], "{0}"
        ),
        **dict.fromkeys(["relURL", "absURL", "relLangURL", "absLangURL"], "from_root({0})"),
        **dict.fromkeys(["urlize", "anchorize"], "slug({0})"),
        **dict.fromkeys(["lower", "ToLower"], "(text({0}) | lower)"),
        **dict.fromkeys(["upper", "ToUpper"], "(text({0}) | upper)"),
        **dict.fromkeys(["hasPrefix", "HasPrefix"], "text({0}).startswith({1})"),
        **dict.fromkeys(["hasSuffix", "HasSuffix"], "text({0}).endswith({1})"),
        **dict.fromkeys(["in", "Contains"], "({1} in ({0} or []))"),
        **dict.fromkeys(["chomp", "TrimSpace"], "text({0}).strip()"),
        **dict.fromkeys(["readFile", "ReadFile"], "read({0})"),
        **dict.fromkeys(["replace", "Replace"], "text({0}).replace({1}, {2})"),
        **dict.fromkeys(["trim", "Trim"], "text({0}).strip({1})"),
        **dict.fromkeys(["split", "Split"], "text({0}).split({1})"),
        **{
            name: f"({{0}} {sign} {{1}})"
            for name, sign in zip(("ne", "lt", "le", "gt", "ge"), ("!=", "<", "<=", ">", ">="), strict=True)
        },
        "add": "({0} + {1})",
        "sub": "({0} - {1})",
        "not": "(not {0})",
        "default": "({1} or {0})",
        "cond": "({1} if {0} else {2})",
        "len": "(({0} or []) | length)",
        "title": "(text({0}) | title)",
        "humanize": '(text({0}).replace("_", " ").replace("-", " ") | capitalize)',
        "plainify": "(text({0}) | striptags)",
        "htmlEscape": "(text({0}) | e | string)",
        "string": "text({0})",
        "int": "({0} | int)",
        "isset": "(field({0}, {1}) is not none)",
        "delimit": "(({0} or []) | join({1}))",
        "first": "({1} or [])[:{0}]",
        "TrimPrefix": "text({1}).removeprefix({0})",
        "TrimSuffix": "text({1}).removesuffix({0})",
    }
)
_ROOTS: Mapping[str, str] = MappingProxyType(
    {
        "Inner": "inner",
        "InnerDeindent": "inner",
        "Params": "args",
        "Parent.Params": "parent.args",
        "IsNamedParams": "(0 not in args)",
        "Position": "page.path",
        "Page.Title": "page.title",
        "Page.Description": 'field(page.params, "description")',
        "Page.Params": "page.params",
        "Page.RelPermalink": "page.url",
        "Page.File.Path": "page.path",
        "Page.Lang": "language",
        "Page.Language.Lang": "language",
        "Site.Language.Lang": "language",
        "Site.Params": "params",
        "Site.Data": "data",
    }
)


class Scope(Struct, frozen=True):
    # The Jinja for `.`, or None where it is the shortcode itself.
    dot: str | None
    site_title: str
    site_url: str


def translate_pipeline(written: str, scope: Scope) -> str:
    if written.count("(") > _DEEPEST:
        raise TextError("it nests too deeply")
    tokens = deque(_TOKEN.findall(written))
    result = _pipeline(tokens, scope)
    if tokens:
        raise TextError("it has a stray bracket")
    return result


def _pipeline(tokens: deque[str], scope: Scope) -> str:
    piped: list[str] = []
    while tokens:
        head = tokens.popleft()
        if head == "(":
            piped = [_operand(head, tokens, scope)]
        else:
            arguments = []
            while tokens and tokens[0][0] not in "|)":
                arguments.append(_operand(tokens.popleft(), tokens, scope))
            piped = [_call(head, [*arguments, *piped], scope)]
        if not tokens or tokens[0] != "|":
            return piped[0]
        tokens.popleft()
    raise TextError("it has an empty expression")


def _operand(token: str, tokens: deque[str], scope: Scope) -> str:
    if token != "(":
        return _call(token, [], scope)
    inner = _pipeline(tokens, scope)
    if not tokens or not tokens[0].startswith(")"):
        raise TextError("it has an open bracket")
    return _fields(inner, tokens.popleft().split(".")[1:])


def _call(name: str, arguments: list[str], scope: Scope) -> str:
    if name[0] in '"`':
        return json.dumps(name[1:-1] if name[0] == "`" else _unquoted(name), ensure_ascii=False)
    if re.fullmatch(r"-?\d{1,9}|true|false|nil", name):
        return name.replace("nil", "none")
    if re.fullmatch(r"(\$\w*|site)(\.\w+)*|\.|(\.\w+)+", name, re.A):
        return _path(name, arguments, scope)
    short = re.sub(r"^(strings|os)\.", "", name)
    if short in _FUNCTIONS and len(set(re.findall(r"\{\d\}", _FUNCTIONS[short]))) == len(arguments):
        return _FUNCTIONS[short].format(*arguments)
    return _variadic(name, arguments)


def _variadic(name: str, arguments: list[str]) -> str:
    first, rest = arguments[0] if arguments else "", ", ".join(arguments[1:])
    forms = {
        "and": f"({' and '.join(arguments)})",
        "or": f"({' or '.join(arguments)})",
        "eq": f"({first} in [{rest}])",
        "index": f"field({first}, {rest})",
        "slice": f"[{', '.join(arguments)}]",
        "print": f"({' ~ '.join(f'text({each})' for each in arguments)})",
        "printf": f"printf({first}, {rest})",
        "errorf": f"fail(printf({first}, {rest}))",
        "substr": f"text({first})"
        + "".join(form.format(each) for form, each in zip(("[{}:]", "[:{}]"), arguments[1:], strict=False)),
    }
    if name not in forms or not (arguments or name == "slice"):
        raise TextError(f"it uses `{name[:40]}`")
    return forms[name]


def _path(written: str, arguments: list[str], scope: Scope) -> str:
    """Translate a chain of fields, such as `$.Page.Params.title`, or a method's call."""
    start, *steps = written.rstrip(".").split(".")
    if (start.startswith("$") and start != "$") or (not start and scope.dot):
        if arguments:
            raise TextError(f"it uses `{written[:40]}`")
        return _fields(f"v.{start[1:].lstrip('_') or 'unused'}" if start else scope.dot or "", steps)
    steps = ["Site", *steps] if start == "site" else steps[1:] if steps[:2] == ["Page", "Site"] else steps
    methods = {
        "Get": "field(args, {})",
        "Parent.Get": 'field(parent, "args", {})',
        "Page.Param": "field(page.params, {0}) or field(params, {0})",
        "Site.Param": "field(params, {})",
        "Page.RenderString": "{}",
    }
    if (method := methods.get(".".join(steps))) and len(arguments) == 1:
        return f"({method.format(arguments[0])})"
    roots = {**_ROOTS, "Site.Title": scope.site_title, "Site.BaseURL": scope.site_url}
    for length in range(len(steps), 0, -1) if not arguments else ():
        if root := roots.get(".".join(steps[:length])):
            return _fields(root, steps[length:])
    raise TextError(f"it uses `{written[:40]}`")


def _fields(value: str, steps: list[str]) -> str:
    return f"field({value}, {', '.join(map(json.dumps, steps))})" if steps else value


def _unquoted(literal: str) -> str:
    try:
        return str(json.loads(literal, strict=False))
    except ValueError:
        raise TextError("it has a string that cannot be read") from None

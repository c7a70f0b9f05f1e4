"""Translate Go template expressions into Jinja. The result calls `go_functions.py` as `hugo.NAME`."""

import json
from collections.abc import Mapping

from guidebook.errors import TextError
from guidebook.formats.hugo.go_syntax import Call, Constant, Expression

# A scope maps Go names to Jinja code, and `DOT` is its key for Go's `.`. `SHORTCODE` is a marker value, which
# means that a name refers to the shortcode object itself, as `.` does outside `with` and `range`.
DOT, SHORTCODE = ".", "the shortcode"
# For each Hugo function: its names, its minimum and maximum number of arguments, and the equivalent Jinja.
# `{all}` is replaced by all the arguments.
_FUNCTIONS = (
    ("markdownify safeHTML safeHTMLAttr", 1, 1, "hugo.safe({0})"),
    ("string safeURL safeCSS", 1, 1, "hugo.text({0})"),
    ("relURL absURL relLangURL absLangURL", 1, 1, "from_root(hugo.text({0}))"),
    ("anchorize", 1, 1, "slug(hugo.text({0}).strip())"),
    ("urlize", 1, 1, "hugo.urlize({0})"),
    ("lower strings.ToLower", 1, 1, "hugo.text({0}).lower()"),
    ("upper strings.ToUpper", 1, 1, "hugo.text({0}).upper()"),
    ("title", 1, 1, "hugo.title({0})"),
    ("humanize", 1, 1, "hugo.humanize({0})"),
    ("htmlEscape", 1, 1, "hugo.escape({0})"),
    ("htmlUnescape", 1, 1, "hugo.unescape({0})"),
    ("hasPrefix strings.HasPrefix", 2, 2, "hugo.text({0}).startswith(hugo.text({1}))"),
    ("hasSuffix strings.HasSuffix", 2, 2, "hugo.text({0}).endswith(hugo.text({1}))"),
    ("strings.Contains", 2, 2, "(hugo.text({1}) in hugo.text({0}))"),
    ("chomp strings.Chomp", 1, 1, "hugo.chomp({0})"),
    ("strings.TrimSpace", 1, 1, "hugo.text({0}).strip()"),
    ("trim strings.Trim", 2, 2, "hugo.text({0}).strip(hugo.text({1}))"),
    ("strings.TrimPrefix", 2, 2, "hugo.text({1}).removeprefix(hugo.text({0}))"),
    ("strings.TrimSuffix", 2, 2, "hugo.text({1}).removesuffix(hugo.text({0}))"),
    ("replace strings.Replace", 3, 3, "hugo.text({0}).replace(hugo.text({1}), hugo.text({2}))"),
    ("split strings.Split", 2, 2, "hugo.split({all})"),
    ("substr", 2, 3, "hugo.substr({all})"),
    ("readFile os.ReadFile", 1, 1, "read(hugo.text({0}))"),
    ("eq", 2, 99, "hugo.eq({all})"),
    ("ne", 2, 99, "(not hugo.eq({all}))"),
    ("lt", 2, 2, "(hugo.compare({all}) < 0)"),
    ("le", 2, 2, "(hugo.compare({all}) <= 0)"),
    ("gt", 2, 2, "(hugo.compare({all}) > 0)"),
    ("ge", 2, 2, "(hugo.compare({all}) >= 0)"),
    ("not", 1, 1, "(not {0})"),
    ("cond", 3, 3, "({1} if {0} else {2})"),
    ("default", 2, 2, "hugo.default({all})"),
    ("add", 2, 2, "hugo.add({all})"),
    ("sub", 2, 2, "hugo.sub({all})"),
    ("int", 1, 1, "hugo.integer({0})"),
    ("len", 1, 1, "hugo.length({0})"),
    ("in", 2, 2, "hugo.contains({all})"),
    ("isset", 2, 2, "hugo.isset({all})"),
    ("index", 2, 99, "hugo.index({all})"),
    ("slice", 0, 99, "[{all}]"),
    ("first", 2, 2, "hugo.first({all})"),
    ("delimit", 2, 2, "hugo.delimit({all})"),
    ("print", 1, 99, "hugo.sprint({all})"),
    ("printf", 1, 99, "hugo.sprintf({all})"),
    ("errorf", 1, 99, "fail(printf({all}))"),
)
_METHODS: Mapping[str, str] = {
    "Get": "hugo.get(hugo.args, {})",
    "Parent.Get": "hugo.get(hugo.parent_args(), {})",
    "Page.Param": "hugo.param({}, page.params, params)",
    "Site.Param": "hugo.param({}, params)",
    "Page.RenderString": "hugo.safe({})",
}
_ROOTS: Mapping[str, str] = {
    "Inner": "hugo.safe(inner)",
    "InnerDeindent": "hugo.safe(inner)",
    "Params": "hugo.args",
    "Parent.Params": "hugo.parent_args()",
    "IsNamedParams": "(hugo.args is mapping)",
    "Position": "page.path",
    "Page.Title": "page.title",
    "Page.Description": 'hugo.text(field(page.params, "description"))',
    "Page.Params": "hugo.page_params(page.params)",
    "Page.RelPermalink": "page.url",
    "Page.Lang": "language",
    "Page.Language.Lang": "language",
    "Site.Language.Lang": "language",
    "Site.Params": "hugo.params(params)",
    "Site.Data": "data",
}


def translate_expression(expression: Expression, scope: Mapping[str, str]) -> str:
    """Translate a Go template expression to Jinja.

    `scope` maps Go names, such as `.`, `$x` and `Site.Title`, to the Jinja code that replaces them.
    """
    if isinstance(expression, Constant):
        return "none" if expression.value is None else json.dumps(expression.value, ensure_ascii=False)
    start, fields = expression.start, expression.fields
    arguments = [translate_expression(each, scope) for each in expression.arguments]
    if start == "site":
        result = _of_shortcode(("Site", *fields), arguments, scope)
    elif isinstance(start, str) and start not in scope:
        result = _function(expression, arguments)
    elif (
        value := scope[start] if isinstance(start, str) else translate_expression(start, scope)
    ) == SHORTCODE:
        result = _of_shortcode(fields, arguments, scope)
    else:
        result = None if arguments else _fields(value, fields)
    if result is None:
        raise TextError(f"it uses `{expression.name[:40]}`")
    return result


def _function(call: Call, arguments: list[str]) -> str | None:
    if call.name in ("and", "or") and arguments:
        return f"({f' {call.name} '.join(arguments)})"
    for names, least, most, form in _FUNCTIONS:
        if call.name in names.split() and least <= len(arguments) <= most:
            return form.format(*arguments, all=", ".join(arguments))
    return None


def _of_shortcode(fields: tuple[str, ...], arguments: list[str], scope: Mapping[str, str]) -> str | None:
    """Translate a chain of the shortcode's fields, such as `.Page.Params.title`, or a method's call."""
    fields = fields[1:] if fields[:2] == ("Page", "Site") else fields
    if arguments:
        method = _METHODS.get(".".join(fields))
        return method.format(*arguments) if method and len(arguments) == 1 else None
    for length in (3, 2, 1):
        name = ".".join(fields[:length])
        if root := _ROOTS.get(name) or scope.get(name):
            return _fields(root, fields[length:])
    return None


def _fields(value: str, fields: tuple[str, ...]) -> str:
    return f"hugo.field({value}, {', '.join(map(json.dumps, fields))})" if fields else value

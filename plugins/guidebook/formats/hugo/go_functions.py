"""Python versions of Hugo's template functions, which a translated shortcode calls as `hugo.NAME`.

Each returns the same result as Hugo's function. For an input where Hugo's result is not known for sure, it
raises `TextError` instead of guessing.
"""

import html
import math
import re
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from guidebook.errors import TextError
from guidebook.reading.component_tokens import ComponentToken

_SCALARS = (str, int, float, type(None))


class _Html(str):
    """Text that is not escaped when it is printed."""


class _Params(dict[str, Any]):
    """A mapping with lower-case keys, which `index` looks up case-insensitively."""


def template_values(token: ComponentToken, parent: ComponentToken | None, in_code: bool) -> dict[str, Any]:
    def parent_args() -> Any:
        if parent is None:
            raise TextError("no shortcode is around it")
        return parent.typed_arguments

    functions = SimpleNamespace(
        **{function.__name__: function for function in _FUNCTIONS},
        args=token.typed_arguments,
        parent_args=parent_args,
        # Do not escape values inside a code block, since the whole block is escaped later.
        html=text if in_code else lambda value: value if isinstance(value, _Html) else escape(text(value)),
    )
    return {"hugo": functions}


def _uncertain(function: str, *values: object) -> TextError:
    kinds = " and ".join("nothing" if each is None else f"a {type(each).__name__}" for each in values)
    return TextError(f"it is not certain what Hugo's `{function}` makes of this value ({kinds})")


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def get(arguments: Any, key: object) -> Any:
    """Return a shortcode's argument by name or position, as `.Get` does.

    A missing argument gives "". The result is None if the shortcode has no arguments at all. It is also None
    when asking for a name among positional arguments, or for a position among named ones.
    """
    if arguments and isinstance(key, str) == isinstance(arguments, dict):
        return index(arguments, key) if isset(arguments, key) else ""
    return None


def params(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return _Params({str(key).lower(): params(item) for key, item in value.items()})


def page_params(front_matter: dict[str, Any]) -> Any:
    found = params({"draft": False} | front_matter)
    return _Params(found | found.pop("params")) if isinstance(found.get("params"), dict) else found


def param(name: object, *holders: dict[str, Any]) -> Any:
    """Look up a dotted name such as `a.b` in the page's front matter, and then in the site's parameters.

    `holders` is those two mappings in that order, or only the site's parameters.
    """
    for holder in [*map(page_params, holders[:-1]), params(holders[-1])]:
        for keys in ([text(name)], text(name).split(".")):
            with suppress(TextError):
                if (value := field(holder, *keys)) is not None:
                    return value
    return None


def field(value: Any, *names: str) -> Any:
    for name in names:
        if isinstance(value, list):
            raise _uncertain(f".{name}", value)
        value = index(value, name)
    return value


def index(value: Any, *keys: Any) -> Any:
    for key in keys:
        if value is None:
            return None
        if not isinstance(key, str) and not (isinstance(value, list) and type(key) is int):
            raise _uncertain("index", value, key)
        try:
            is_missing = isinstance(key, int) and key < 0
            value = None if is_missing else value[str(key).lower() if isinstance(value, _Params) else key]
        except LookupError:
            value = None
        except TypeError:
            raise _uncertain("index", value, key) from None
    return value


def isset(value: object, key: Any) -> bool:
    if isinstance(value, list) and type(key) is int and key >= 0:
        return key < len(value)
    if isinstance(value, dict) and isinstance(key, _SCALARS):
        return isinstance(key, str) and key in value
    if value is None:
        return False
    raise _uncertain("isset", value, key)


def entries(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return sorted(value.items(), key=lambda item: str(item[0]))
    if value is None or isinstance(value, list):
        return list(enumerate(value or []))
    raise _uncertain("range", value)


def text(value: object) -> str:
    """Return a value as a template prints it."""
    if isinstance(value, bool):
        return str(value).lower()
    # Accept only floats in this range. Outside it, Go prints an exponent in some contexts and not in others.
    if isinstance(value, float) and (value == 0 or 1e-4 <= abs(value) < 1e6):
        return repr(value).removesuffix(".0")
    if value is None or isinstance(value, str | int):
        return "" if value is None else str(value)
    raise _uncertain("print", value)


def safe(value: object) -> str:
    return _Html(text(value))


def escape(value: object) -> str:
    return html.escape(text(value)).replace("&#x27;", "&#39;").replace("&quot;", "&#34;")


def unescape(value: object) -> str:
    return html.unescape(text(value))


def chomp(value: object) -> str:
    result = text(value).rstrip("\r\n")
    return _Html(result) if isinstance(value, _Html) else result


def default(fallback: object, value: object) -> object:
    return value if value or value is False else fallback


def eq(first: object, *others: object) -> bool:
    """Whether `first` equals any of `others`. Values of different types are unequal, even 1 and 1.0."""
    for other in others:
        if not isinstance(first, _SCALARS) and not isinstance(other, _SCALARS):
            raise _uncertain("eq", first, other)
        if first == other and (isinstance(first, str) or type(first) is type(other)):
            return True
    return False


def compare(left: Any, right: Any) -> int:
    """Return -1, 0 or 1.

    Two strings are compared as numbers if both are numeric, and as text if neither is.
    """
    first, second = _magnitude(left), _magnitude(right)
    # Hugo's versions disagree on how a numeric string compares with a non-numeric one.
    if isinstance(left, str) and isinstance(right, str) and (first is None) != (second is None):
        raise _uncertain("lt", left, right)
    if first is None and second is None:
        return _order(left, right)
    order = _order(first or 0, second or 0)
    # When comparing an integer from YAML with a non-integer, some Hugo versions treat the integer as 0.
    # Refuse the comparison if that would change its result.
    if (type(left) is int) != (type(right) is int):
        other = _order(0, second or 0) if type(left) is int else _order(first or 0, 0)
        if other != order:
            raise _uncertain("lt", left, right)
    return order


def _order(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def _magnitude(value: object) -> float | None:
    if isinstance(value, str):
        if re.fullmatch(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?", value, re.A) and math.isfinite(
            float(value)
        ):
            return float(value)
        if (
            not re.fullmatch(r"(?i)[-+]?(inf|infinity|nan|0x.*|[\d_.e+-]*+(?<=\d))", value)
            or value.count(".") > 1
        ):
            return None
    elif value is None or isinstance(value, int | float):
        return float(value or 0)
    elif isinstance(value, list | dict):
        return len(value)
    raise _uncertain("lt", value)


def contains(whole: object, part: Any) -> bool:
    if whole is None or part is None:
        return False
    if isinstance(whole, _SCALARS):
        return text(part) in text(whole)
    if isinstance(whole, list) and isinstance(part, _SCALARS):
        return any(each == part and _is_number(each) == _is_number(part) for each in whole)
    raise _uncertain("in", whole, part)


def add(left: Any, right: Any) -> Any:
    if (_is_number(left) and _is_number(right)) or (isinstance(left, str) and isinstance(right, str)):
        return left + right
    raise _uncertain("add", left, right)


def sub(left: Any, right: Any) -> Any:
    if _is_number(left) and _is_number(right):
        return left - right
    raise _uncertain("sub", left, right)


def integer(value: object) -> int:
    if value is None or isinstance(value, int | float):
        return int(value or 0)
    if isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value):
        return int(value)
    raise _uncertain("int", value)


def length(value: object) -> int:
    if isinstance(value, str | list | dict):
        return len(value.encode() if isinstance(value, str) else value)
    raise _uncertain("len", value)


def first(number: object, items: object) -> list[Any]:
    if isinstance(items, list) and integer(number) >= 0:
        return items[: integer(number)]
    raise _uncertain("first", number, items)


def delimit(items: object, separator: object) -> str:
    if isinstance(items, list | dict):
        return text(separator).join(text(item) for _, item in entries(items))
    raise _uncertain("delimit", items)


def split(value: object, separator: object) -> list[str]:
    return text(value).split(text(separator)) if text(separator) else list(text(value))


def substr(value: object, start: object, *size: object) -> str:
    rest = text(value)[integer(start) :]
    return rest[: integer(size[0])] if size else rest


def sprint(*values: object) -> str:
    """Join values as Go does, with a space only between two values that are not strings."""
    pieces = []
    for position, value in enumerate(values):
        if position and not isinstance(value, str) and not isinstance(values[position - 1], str):
            pieces.append(" ")
        pieces.append("<nil>" if value is None else text(value))
    return "".join(pieces)


def sprintf(form: object, *values: object) -> str:
    rest = list(reversed(values))

    def filled(verb: re.Match[str]) -> str:
        if verb[1] == "%":
            return "%"
        match verb[1], rest.pop() if rest else ...:
            case ("v", value) | ("s", str(value)) | ("t", bool(value)):
                return sprint(value)
            case "d", value if type(value) is int:
                return sprint(value)
            case "q", str(value) if value.isprintable():
                return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"'))
        raise TextError(f"the {verb[0]} of its `printf` has no value that fits")

    result = re.sub("(?s)%(.?)", filled, text(form))
    if rest:
        raise TextError("its `printf` has too many values")
    return result


def title(value: object) -> str:
    """Capitalise each word. Raise `TextError` for short words such as "of", which Hugo may not capitalise."""
    words = text(value).split(" ")
    if not re.fullmatch(r"[A-Za-z0-9 ]*", text(value)) or any(len(each) < 4 for each in words[1:]):
        raise _uncertain("title", value)
    return " ".join(each[:1].upper() + each[1:] for each in words)


def humanize(value: object) -> str:
    if not re.fullmatch(r"([A-Za-z][a-z]*+([ _-][a-z]++)*+)?", text(value)):
        raise _uncertain("humanize", value)
    return re.sub("[_-]", " ", text(value)).capitalize()


def urlize(value: object) -> str:
    if not re.fullmatch(r"(\w++([ ./-]\w++)*+)?", text(value), re.A):
        raise _uncertain("urlize", value)
    return text(value).lower().replace(" ", "-")


_FUNCTIONS = (
    *(get, params, page_params, param, field, index, isset, entries, default, eq, compare, contains),
    *(text, safe, escape, unescape, chomp, split, substr, sprint, sprintf, title, humanize, urlize),
    *(add, sub, integer, length, first, delimit),
)

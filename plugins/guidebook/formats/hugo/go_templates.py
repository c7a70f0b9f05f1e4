"""Translate a shortcode's Go template into a component's Jinja template, without running either."""

import json
import re
from collections.abc import Iterator
from itertools import count

from guidebook.errors import TextError
from guidebook.formats.hugo.go_expressions import Scope, translate_pipeline
from guidebook.formats.model import SourceVersion

_ACTION = re.compile(
    r"""\{\{(-\s)?\s*+(/\*.*?\*/|(?:"(?:[^"\\]|\\.)*+"|`[^`]*+`|[^"`])*?)\s*(-)?\}\}""", re.S
)
_ASSIGNMENT = re.compile(r"\$(\w+)\s*:?=\s*(.+)", re.S)
_LOOP_NAMES = re.compile(r"(?:(?:\$(\w+)\s*,\s*)?\$(\w+)\s*:=\s*)?(.+)", re.S)
_BLOCK_TAG = re.compile(r"<(div|section|table|p|h[1-6]|[uo]l|details|blockquote|aside|figure)\b")
_LONGEST = 20_000


def translate_shortcode(text: str, source: SourceVersion) -> str:
    """Return the Jinja template. A construct that has no translation raises `TextError`."""
    if len(text) > _LONGEST:
        raise TextError("it is too long")
    if tag := re.search(r"<(script|style|form)\b", text):
        raise TextError(f"it has a {tag[0]}>")
    # Inside a block of HTML, Markdown is read only after a blank line, and indentation would make it code.
    is_block = bool(_BLOCK_TAG.search(text))
    body = "".join(_Translator(source, is_block).pieces(text.strip()))
    start = "{% set v = namespace() %}\n" if "{% set v." in body else ""
    return (
        f"{start}{{% set html %}}\n{body}\n{{% endset %}}\n{{{{ block(html) }}}}\n"
        if is_block
        else f"{start}{body}\n"
    )


class _Translator:
    def __init__(self, source: SourceVersion, is_block: bool) -> None:
        self._settings = source.site.settings
        self._is_block = is_block
        self._numbers = count(1)
        # For each open action: the tag that ends it, and what `.` is inside it.
        self._open: list[tuple[str, str | None]] = []

    def pieces(self, text: str) -> Iterator[str]:
        position, trims = 0, False
        for action in _ACTION.finditer(text):
            before = text[position : action.start()]
            before = before.lstrip() if trims else before
            yield self._text(before.rstrip() if action[1] else before)
            yield self._action(action[2])
            position, trims = action.end(), bool(action[3])
        yield self._text(text[position:].lstrip() if trims else text[position:])
        if self._open:
            raise TextError("it lacks an `end`")

    def _text(self, text: str) -> str:
        text = re.sub(r"\n\s+", "\n", text) if self._is_block and "```" not in text else text
        return re.sub(r"\{(?=[{%#]|$)", '{{ "{" }}', text)

    def _action(self, written: str) -> str:
        keyword, rest = [*written.split(maxsplit=1), "", ""][:2]
        if written.startswith("/*") or not written:
            return ""
        if keyword in ("end", "else") and not self._open:
            raise TextError(f"it has a stray `{keyword}`")
        if keyword == "end":
            return f"{{% {self._open.pop()[0]} %}}"
        if keyword == "else":
            self._open[-1] = (self._open[-1][0], self._open[-2][1] if self._open[1:] else None)
            return f"{{% elif {self._value(rest[3:])} %}}" if rest.startswith("if ") else self._else(rest)
        if keyword in ("if", "with", "range"):
            return self._opening(keyword, rest)
        if assignment := _ASSIGNMENT.fullmatch(written):
            return f"{{% set v.{_name(assignment[1])} = {self._value(assignment[2])} %}}"
        shown = f"{{{{ text({self._value(written)}) }}}}"
        is_markdown = re.search(r"markdownify|RenderString|\.Inner", written)
        return f"\n\n{shown}\n\n" if self._is_block and is_markdown else shown

    def _else(self, rest: str) -> str:
        if rest:
            raise TextError(f"it uses `else {rest.split()[0]}`")
        return "{% else %}"

    def _opening(self, keyword: str, rest: str) -> str:
        names = _LOOP_NAMES.fullmatch(rest)
        if not names:
            raise TextError(f"its `{keyword}` has no value")
        value, own = self._value(names[3]), f"item{next(self._numbers)}"
        kept = "".join(
            f"{{% set v.{_name(name)} = {each} %}}"
            for name, each in ((names[1], "key"), (names[2], own))
            if name
        )
        if keyword == "range":
            self._open.append(("endfor", own))
            return f"{{% for key, {own} in entries({value}) %}}{kept}"
        if keyword == "if" and not kept:
            self._open.append(("endif", self._dot))
            return f"{{% if {value} %}}"
        self._open.append(("endif", own if keyword == "with" else self._dot))
        return f"{{% set {own} = {value} %}}{kept}{{% if {own} %}}"

    @property
    def _dot(self) -> str | None:
        return self._open[-1][1] if self._open else None

    def _value(self, written: str) -> str:
        site = {key: json.dumps(str(self._settings.get(key) or "")) for key in ("title", "url")}
        return translate_pipeline(written, Scope(self._dot, site["title"], site["url"]))


def _name(variable: str) -> str:
    return variable.lstrip("_") or "unused"

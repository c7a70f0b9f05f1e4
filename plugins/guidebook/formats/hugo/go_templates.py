"""Translate a shortcode's Go template into a component's Jinja template, without running either."""

import json
import re
from enum import IntEnum
from itertools import count

from guidebook.errors import TextError
from guidebook.formats.hugo.go_expressions import DOT, SHORTCODE, translate_expression
from guidebook.formats.hugo.go_markup import print_contexts
from guidebook.formats.hugo.go_syntax import Action, Node, parse_template, walk
from guidebook.reading.model import SourceVersion

_BLOCK_TAG = re.compile(r"<(div|section|table|p|h[1-6]|[uo]l|details|blockquote|aside|figure)\b")
_MARKDOWN = re.compile(r"'(markdownify|RenderString|Inner|InnerDeindent)'")


class _Written(IntEnum):
    """What is known about the output so far, so that redundant white space can be left out."""

    NOTHING = 0
    WHOLE_LINES = 1
    ANYTHING = 2


def translate_template(path: str, source: SourceVersion) -> str:
    """Return the Jinja template. Raise `TextError` if a construct cannot be translated reliably."""
    text = source.tree.text(path)
    nodes = parse_template(text.rstrip())
    if tag := re.search(r"(?i)<(script|style|form)\b", text):
        raise TextError(f"it has a {tag[0]}>")
    settings = source.site.settings
    scope = {
        DOT: SHORTCODE,
        "$": SHORTCODE,
        "Site.Title": json.dumps(str(settings.get("title") or "")),
        "Site.BaseURL": json.dumps(str(settings.get("url") or "")),
    }
    translator = _Translator(nodes, is_html=path.lower().endswith(".html"))
    translator.add(nodes, scope)
    return translator.template()


class _Translator:
    def __init__(self, nodes: tuple[Node, ...], *, is_html: bool) -> None:
        markup = "".join(node for node in walk(nodes) if isinstance(node, str))
        self._contexts = print_contexts(nodes)
        self._is_block = bool(_BLOCK_TAG.search(markup))
        # Whether to strip blank lines and indentation. In Markdown, a blank line would end an HTML block, and
        # indentation would start a code block.
        self._is_dense = "```" not in markup and (self._is_block or (is_html and "</" in markup))
        self._escapes = is_html and "```" not in markup
        self._numbers = count(1)
        self._pieces: list[str] = []
        self._written = _Written.NOTHING

    def template(self) -> str:
        body = "".join(self._pieces)
        start = "{% set v = namespace() %}\n" if "set v." in body else ""
        if self._is_block:
            return f"{start}{{% set html %}}\n{body}\n{{% endset %}}\n{{{{ block(html) }}}}\n"
        # Never return an empty template, which would be treated as missing.
        return start + (body.removesuffix("\n") if body.endswith("%}\n") else body or '{{ "" }}') + "\n"

    def add(self, nodes: tuple[Node, ...], outer: dict[str, str]) -> None:
        scope = dict(outer)
        for node in nodes:
            if isinstance(node, str):
                self._text(node)
            elif node.keyword in ("if", "with", "range"):
                self._branches(node, dict(scope))
            elif node.keyword:
                raise TextError(f"it uses `{node.keyword}`")
            elif node.variables:
                self._assign(node, [translate_expression(node.value, scope)], scope)
            else:
                self._print(node, scope)

    def _text(self, text: str) -> None:
        # Keep the template's own blank lines, although other white space is stripped. A blank line ends the
        # HTML block, so that the text after it is read as Markdown.
        *paragraphs, text = (
            re.split(r"\n[ \t]*+\n\s*+", text) if self._is_block and self._is_dense else [text]
        )
        for paragraph in paragraphs:
            self._text(f"{paragraph}\n")
            self._pieces.append("\n")
        if self._written <= (_Written.WHOLE_LINES if self._is_dense else _Written.NOTHING):
            text = text.lstrip()
        if text:
            text = re.sub(r"\n\s+", "\n", text) if self._is_dense else text
            self._pieces.append(re.sub(r"\{(?=[{%#]|\Z)", '{{ "{" }}', text))
            self._written = _Written.WHOLE_LINES if text.endswith("\n") else _Written.ANYTHING

    def _tag(self, statement: str) -> None:
        """Append a `{% ... %}` statement.

        If the output so far ends in a space, open the statement with `{%+`, so that Jinja keeps that space.
        """
        follows_space = self._pieces and self._pieces[-1].endswith((" ", "\t"))
        self._pieces.append(f"{{%{'+' if follows_space else ''} {statement} %}}\n")

    def _print(self, action: Action, scope: dict[str, str]) -> None:
        value = translate_expression(action.value, scope)
        if self._contexts[action] == "hidden":
            raise TextError("its HTML hides a value")
        shown = f"{{{{ hugo.{'html' if self._escapes else 'text'}({value}) }}}}"
        # Put blank lines around a value that contains Markdown. Inside a block of HTML, Markdown is parsed
        # only after a blank line.
        is_apart = (
            self._is_block and self._contexts[action] == "text" and _MARKDOWN.search(repr(action.value))
        )
        self._pieces.append(f"\n\n{shown}\n\n" if is_apart else shown)
        self._written = _Written.WHOLE_LINES if is_apart else _Written.ANYTHING

    def _assign(self, action: Action, values: list[str], scope: dict[str, str]) -> None:
        for name, value in zip(action.variables, values[-len(action.variables) :], strict=False):
            if action.declares:
                # Give each declaration a unique name, since it may shadow another until its block ends.
                scope[name] = f"v.{re.sub('[^A-Za-z]', '', name) or 'x'}{next(self._numbers)}"
            if not scope.get(name, "").startswith("v."):
                raise TextError(f"it assigns to `{name[:40]}`, which it has not declared")
            self._tag(f"set {scope[name]} = {value}")

    def _branches(self, action: Action, scope: dict[str, str]) -> None:
        value, number = translate_expression(action.value, scope), next(self._numbers)
        item, inside = f"item{number}", dict(scope)
        if action.keyword == "range":
            self._tag(f"for key{number}, {item} in hugo.entries({value})")
            self._assign(action, [f"key{number}", item], inside)
            # From the second iteration on, the loop's body follows its own previous output. Update `_written`
            # from how the body ends, so that white space needed between iterations is not stripped.
            last = action.body[-1] if action.body else ""
            ends_line = self._is_dense and isinstance(last, str) and last.rstrip(" \t").endswith("\n")
            self._written = max(self._written, _Written.WHOLE_LINES if ends_line else _Written.ANYTHING)
        elif action.keyword == "with" or action.variables:
            self._tag(f"set {item} = {value}")
            self._assign(action, [item], scope)
            self._tag(f"if {item}")
            inside = dict(scope)
        else:
            self._tag(f"if {value}")
        before = self._written
        self.add(action.body, inside if action.keyword == "if" else inside | {DOT: item})
        after, self._written = self._written, before
        if action.otherwise:
            self._tag("else")
            loop_variables = action.variables if action.keyword == "range" else ()
            self.add(action.otherwise, {name: scope[name] for name in scope.keys() - loop_variables})
        self._tag("endfor" if action.keyword == "range" else "endif")
        self._written = max(self._written, after)

"""Formulas in LaTeX, as MathML."""

import re
from collections.abc import Callable
from functools import cache, partial
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from guidebook import limits
from guidebook.findings import state_of
from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.rules import line_of, renders

_SOME = f"{{1,{limits.FORMULA_CHARACTERS}}}"
# Matches formulas between dollar signs. As on GitHub, a `$` is not a delimiter if a word or bracket touches
# it from outside the formula, as in `US$5`. It is then probably part of a price or a shell variable.
DOLLARS = (
    rf"\$\$(?P<block>[^$]{_SOME})\$\$|\$`([^`]{_SOME})`\$"
    rf"|(?<![A-Za-z0-9$])\$(?![\s$])([^$`\n]{_SOME})(?<![\s\\])\$(?![A-Za-z0-9_${{(])"
)
_CODE_TAGS = "(?:pre|code|script|style|textarea)"
_NO_TEXT = re.compile(
    rf"(?is)(<!--.*?(?:-->|\Z)|<{_CODE_TAGS}\b.*?(?:</{_CODE_TAGS}>|\Z)|</?[a-z][\w-]*+(?:[\s/][^<>]*+)?>)"
)


def brackets(backslashes: int) -> str:
    r"""Return the pattern of `\(...\)` and `\[...\]`."""
    mark = r"\\" * backslashes
    inner = rf"(?:(?!{mark}[][()]).){_SOME}"
    return rf"{mark}\[(?P<bracketed_block>{inner}){mark}\]|{mark}\(({inner}){mark}\)"


def maths(*patterns: str) -> Callable[[MarkdownIt], None]:
    def plugin(md: MarkdownIt) -> None:
        if DOLLARS in patterns:
            from mdit_py_plugins.dollarmath.index import math_block_dollar

            md.block.ruler.before("fence", "math_block", math_block_dollar(False, None, False))
        md.inline.ruler.before("escape", "math", partial(_inline, re.compile("|".join(patterns), re.S)))
        renders(
            md, "math_block", lambda token, context: formula(context, token.content, line_of(token)) + "\n"
        )
        renders(
            md, "math", lambda token, context: formula(context, token.content, line_of(token), **token.meta)
        )

    return plugin


def maths_in_html(*patterns: str) -> Callable[[MarkdownIt], None]:
    """Return a plugin that renders formulas inside raw HTML blocks, as MathJax or KaTeX does in a browser."""
    pattern = re.compile("|".join(patterns), re.S)

    def replace_formulas(state: StateCore) -> None:
        context = state.env["context"]
        for token in state.tokens if context.features.get("maths") else ():
            if token.type == "html_block":
                token.content = _with_formulas(context, pattern, token.content, line_of(token))

    return lambda md: md.core.ruler.push("maths_in_html", replace_formulas)


def _with_formulas(context: RenderContext, pattern: re.Pattern[str], html: str, line: int) -> str:
    def rendered(found: re.Match[str]) -> str:
        latex = unescape(found[found.lastindex or 0])
        return formula(context, latex, line, is_block=bool(found.lastgroup))

    parts = []
    for number, part in enumerate(_NO_TEXT.split(html)):
        parts.append(part if number % 2 else pattern.sub(rendered, part))
        line += part.count("\n")
    return "".join(parts)


def formula(context: RenderContext, latex: str, line: int, *, is_block: bool = True) -> str:
    from math_core import LatexError

    shown = f"<code>{escape(latex)}</code>"
    try:
        if len(latex) <= limits.FORMULA_CHARACTERS:
            mathml = _converter().convert_with_local_state(latex, displaystyle=is_block)
            # Keep the TeX, for the page's Markdown copy.
            with_source = mathml.replace("<math", f'<math alttext="{escape(latex.strip())}"', 1)
            return context.hold(with_source, shown, "span")
        cause = f"it has more than {limits.FORMULA_CHARACTERS:,} characters"
    except LatexError as error:
        # Keep only the message. The rest of the error is an illustration for terminals.
        cause = re.sub(r"\x1b\[[\d;]*m|Error:", "", str(error)).strip().partition("\n")[0][:200]
    message = f"this formula is shown as code: {cause}"
    context.report("unsupported-syntax", message, line, "; correct its TeX", state=state_of(latex))
    return shown


def _inline(pattern: re.Pattern[str], state: StateInline, silent: bool) -> bool:
    found = pattern.match(state.src, state.pos, state.posMax) if state.src[state.pos] in "$\\" else None
    if not found:
        return False
    if not silent:
        token = state.push("math", "", 0)
        token.content, token.meta = found[found.lastindex or 0], {"is_block": bool(found.lastgroup)}
    state.pos = found.end()
    return True


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    return LatexToMathML()

"""`> [!NOTE]` alerts and `:::note` blocks, as Material's admonitions."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from guidebook.reading.markdown.context import RenderContext
from guidebook.reading.markdown.model import ADMONITION_STYLES
from guidebook.reading.markdown.rules import INTERRUPTS, line_text, renders

_MARKER = re.compile(r":{3,}\s*+(?P<kind>[^\s\[{:]*+)(?:\[(?P<label>.*)\])?(?:\{[^}]*\})?\s*+(?P<title>.*)")
_ALERT = re.compile(r"\[!(?P<kind>[A-Za-z]++)\][+-]?(?:[ \t]++(?P<title>.*+))?(?:\n|\Z)")
_KINDS = ("note", "tip", "info", "important", "warning", "caution", "danger")


def alerts(md: MarkdownIt) -> None:
    md.options["alerts"] = True
    md.core.ruler.after("block", "alerts", _restyle_alerts)
    renders(md, "admonition_open", _open)
    renders(md, "admonition_close", lambda token, context: "</div>\n")
    renders(md, "admonition_title_open", lambda token, context: f"<p {context.classes('admonition-title')}>")


def titled_alerts(md: MarkdownIt) -> None:
    """Add Hugo's wider form of alerts, which has any type and a title, as in `> [!INFO] Good to know`."""
    md.core.ruler.after("alerts", "titled_alerts", _make_titled_alerts)


def directives(md: MarkdownIt) -> None:
    md.block.ruler.before("table", "directive", _marker, {"alt": INTERRUPTS})
    md.core.ruler.after("block", "directives", _pair_markers)


def _open(token: Token, context: RenderContext) -> str:
    return f"<div {context.classes(f'admonition {escape(token.info)}')}>\n"


def _restyle_alerts(state: StateCore) -> None:
    for index, token in enumerate(state.tokens):
        if token.type == "alert_open":
            kind = token.info.lower()
            # Use Material's `danger` style for CAUTION, since GitHub shows that alert in red.
            token.info = "danger" if kind == "caution" else ADMONITION_STYLES.get(kind, kind)
            state.tokens[index + 2].content = state.env["context"].words[kind]
        if token.type.startswith("alert_"):
            token.type = token.type.replace("alert", "admonition")


def _make_titled_alerts(state: StateCore) -> None:
    tokens: list[Token] = []
    # For each blockquote that is open: whether it has become an alert.
    quotes: list[bool] = []
    for index, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type == "blockquote_close" and quotes.pop():
            token.type = "admonition_close"
        elif token.type == "blockquote_open":
            opening, inline, *_ = [*state.tokens[index + 1 : index + 3], token]
            marker = _ALERT.match(inline.content) if opening.type == "paragraph_open" else None
            quotes.append(bool(marker))
            if marker:
                kind, words = marker["kind"].lower(), state.env["context"].words
                style = ADMONITION_STYLES.get(kind, kind)
                token.type, token.info = "admonition_open", style if style in _KINDS else "note"
                title = marker["title"] or (words[kind] if kind in _KINDS else kind.capitalize())
                tokens += [
                    Token("admonition_title_open", "p", 1),
                    Token("inline", "", 0, content=title, map=inline.map, children=[]),
                    Token("admonition_title_close", "p", -1),
                ]
                inline.content = inline.content[marker.end() :]
                inline.map = inline.map and [inline.map[0] + 1, inline.map[1]]
    state.tokens[:] = tokens


def _marker(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse one `:::` line into an opening or a closing token.

    The lines between two markers are parsed as usual, so fences and indentation there need no special care.
    """
    if not state.src.startswith(":::", state.bMarks[start] + state.tShift[start]):
        return False
    marker = _MARKER.match(line_text(state, start))
    if not marker or silent:
        return bool(marker)
    state.line = start + 1
    kind, title = marker["kind"].lower(), (marker["label"] or marker["title"]).rstrip()
    if kind or title:
        style = ADMONITION_STYLES.get(kind, kind)
        state.push("admonition_open", "div", 0).info = style if style in _KINDS else "note"
        state.push("admonition_title_open", "p", 1)
        inline = state.push("inline", "", 0)
        words = state.env["context"].words
        inline.content = title.removesuffix(":::").rstrip(":") or (
            words[kind] if kind in _KINDS else marker["kind"]
        )
        inline.map, inline.children = [start, start + 1], []
        state.push("admonition_title_close", "p", -1)
    if not (kind or title) or title.endswith(":::"):
        state.push("admonition_close", "div", 0)
    return True


def _pair_markers(state: StateCore) -> None:
    """Match each opening `:::` with a closing one at the same nesting level.

    An admonition that is never closed ends where the enclosing block ends, such as a list item.
    """
    paired: list[Token] = []
    levels: list[int] = []
    deferred = 0
    for token in state.tokens:
        while levels and token.level < levels[-1]:
            paired.append(Token("admonition_close", "div", 0))
            levels.pop()
        if token.type == "admonition_close" and not token.nesting:
            deferred = min(deferred + 1, len(levels))
        else:
            paired.append(token)
        if token.type == "admonition_open" and not token.nesting:
            levels.append(token.level)
        while deferred and levels and token.level == levels[-1] and token.nesting < 1:
            paired.append(Token("admonition_close", "div", 0))
            levels.pop()
            deferred -= 1
    state.tokens[:] = [*paired, *(Token("admonition_close", "div", 0) for _ in levels)]

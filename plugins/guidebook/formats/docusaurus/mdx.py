"""MDX's syntax: imports, comments, expressions and JSX, with Markdown inside the tags."""

import re

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, html_block, paragraph
from markdown_it.rules_inline import StateInline

from guidebook.formats.docusaurus.documents import imports_of
from guidebook.formats.docusaurus.javascript import expression_value
from guidebook.formats.docusaurus.jsx import BRACES, TAG, read_tag
from guidebook.reading.markdown.rules import INTERRUPTS, line_text

_MODULE_LINE = re.compile(
    r"""import\s+(?:[{*'"]|\w+\s*(?:,\s*[{*]|from\s*['"]))|export\s+(?:const|let|var|default|function|async|\{|\*)"""
)
_STRING = r"""`(?:[^`\\]|\\(?s:.))*+`(?!`)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TEMPLATE = re.compile(r"`[^`]*+`")
_CODE_LINE = re.compile(rf"(?:(?<!:)//.*+|{_STRING}|[^\n])*+")
_COMMENT = re.compile(r"\{/\*(?:(?!\{/\*).)*?\*/\}", re.S)
_EXPRESSION = re.compile(BRACES)
_LITERAL = re.compile(r"""\{\s*(?:["'`]|props\.)""")


def mdx_syntax(md: MarkdownIt) -> None:
    # In MDX, indentation never makes a code block.
    md.disable("code")
    md.block.ruler.at("paragraph", _paragraph)
    md.block.ruler.before("table", "module", _module)
    md.block.ruler.after("module", "lone_line", _lone_line)
    md.block.ruler.before("table", "comment", _block_comment, {"alt": INTERRUPTS})
    md.block.ruler.disable("html_block")
    md.block.ruler.before("table", "flow_tags", _flow_tags, {"alt": INTERRUPTS})
    md.inline.ruler.before("html_inline", "jsx_tag", _inline_tag)
    md.inline.ruler.before("html_inline", "expression", _expression)


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a paragraph, and let an indented block, such as a list or a fence, interrupt it.

    markdown-it's own rule never ends a paragraph at a line indented by four spaces or more.
    """
    limit, parent = state.lineMax, state.parentType
    rules, state.parentType = state.md.block.ruler.getRules("paragraph"), "paragraph"
    for line in range(start + 1, limit):
        if state.isEmpty(line) or (
            state.sCount[line] >= 0 and any(rule(state, line, limit, True) for rule in rules)
        ):
            state.lineMax = line
            break
    paragraph(state, start, end, silent)
    state.lineMax, state.parentType = limit, parent
    return True


def _lone_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a one-line paragraph at once, skipping the other block rules. Most blocks are such lines."""
    is_prose = state.src[state.bMarks[start] + state.tShift[start]].isalpha()
    return is_prose and state.isEmpty(start + 1) and paragraph(state, start, end, silent)


def _module(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.parentType in ("list", "blockquote") or not _MODULE_LINE.match(line_text(state, start)):
        return False
    line, depth = start, 0
    while line < end and (depth > 0 or not state.isEmpty(line)):
        text = line_text(state, line)
        # Stop at Markdown content. Inside an unclosed bracket, stop at the next import or export instead.
        if text.startswith(("#", "<", ":::")) if depth <= 0 else _MODULE_LINE.match(text):
            break
        # A line of code goes on to the end of each string that starts in it, as a template string may.
        code = _CODE_LINE.match(state.src, state.bMarks[line])
        written = code[0] if code else text
        text = _TEMPLATE.sub("", written)
        depth += sum(map(text.count, "{([")) - sum(map(text.count, "})]"))
        line = min(line + 1 + written.count("\n"), end)
    if depth > 0:
        line = next((each for each in range(start, end) if state.isEmpty(each)), end)
    state.env["names"].update(imports_of(state.getLines(start, line, 0, False)))
    state.line = line
    return True


def _block_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    position = state.bMarks[start] + state.tShift[start]
    comment = _COMMENT.match(state.src, position)
    if not comment:
        return False
    close = comment.end()
    last = start + state.src.count("\n", position, close)
    if last >= end or state.src[close : state.eMarks[last]].strip():
        return False
    if not silent:
        state.line = last + 1
    return True


def _flow_tags(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a line of tags as a block of its own. The lines after it are Markdown again."""
    position = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", position):
        return False
    if state.src.startswith(("<!--", "<pre", "<script", "<style"), position):
        return html_block(state, start, end, silent)
    tag = TAG.match(state.src, position)
    if not tag:
        return False
    last = start + tag[0].count("\n")
    is_block = tag["name"] in (*block_names, "video") or not tag["name"].islower()
    if last >= end or not is_block or not line_text(state, last).rstrip().endswith(">"):
        return False
    if not silent:
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(start, last + 1, state.blkIndent, False).strip()
        inline.map, inline.children = [start, last + 1], []
        state.push("flow_end", "", 0)
        state.line = last + 1
    return True


def _inline_tag(state: StateInline, silent: bool) -> bool:
    match = TAG.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "<" else None
    if not match:
        return False
    if not silent:
        tag = read_tag(match, state.env["names"])
        token = state.push("component", "", 0)
        token.content = tag.html()
        token.meta = {"tag": tag, "written": match[0], "breaks": match[0].count("\n")}
    state.pos = match.end()
    return True


def _expression(state: StateInline, silent: bool) -> bool:
    """Parse `{...}`: drop comments, show literals as text, and leave other braces as prose."""
    match = _EXPRESSION.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "{" else None
    if not match:
        return False
    if re.fullmatch(r"(?s)\{\s*/\*.*\*/\s*\}", match[0]):
        value: object = ""
    else:
        value = expression_value(match[0][1:-1], state.env["names"]) if _LITERAL.match(match[0]) else None
    if not isinstance(value, str | int | float):
        return False
    if not silent:
        state.pending += str(value)
    state.pos = match.end()
    return True

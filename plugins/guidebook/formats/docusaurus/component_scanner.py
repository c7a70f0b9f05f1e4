"""Find the components in MDX. Unlike Hugo's shortcodes, they are not expanded inside code."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from guidebook.formats.docusaurus.definitions import names_that_may_hide
from guidebook.formats.docusaurus.documents import imports_of
from guidebook.formats.docusaurus.javascript import expression_value
from guidebook.formats.docusaurus.jsx import TAG, read_tag
from guidebook.reading.component_tokens import ComponentToken
from guidebook.reading.markdown.code_spans import CODE
from guidebook.reading.model import Guide
from guidebook.support.file_names import is_markdown

_STRING = r"""`(?:[^`\\]|\\.)*+`|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_NOT_PROSE = rf"{CODE}|<!--(?s:.*?)(?:-->|\Z)|\{{/\*(?s:.*?)(?:\*/\}}|\Z)|^export [a-z]+ (?:.++\n?)++"
_CONDITION = r"""[\w!(](?:[^{}"'`$\\]|"[^"{}\n]{0,80}+"|'[^'{}\n]{0,80}+'){0,200}?(?:&&|\|\||\?)[\s(]*+"""
# Matches the start of a conditional that cannot be evaluated, such as `{a && <p>` or `{a ? "b"`. It does not
# match `{props.a ? "b"`, since the props passed to an imported MDX file are known.
_CONDITIONAL = re.compile(
    rf"""\{{(?<![\\=${{]\{{)\s*+(?:{_CONDITION}<[A-Za-z>]|(?!props\.){_CONDITION}["'`])"""
)
_BRACE = re.compile("[{}]")
# The look-ahead quickly skips the characters with which none of the alternatives can start.
_NEXT = re.compile(
    rf"(?:^|(?=[`<{{\\]))(?:{_NOT_PROSE}|(?P<tag>(?<!\\)</?[A-Z])"
    rf"|(?<![\\=])\{{ *(?P<value>frontMatter\.[\w.]++) *\}}|(?P<conditional>{_CONDITIONAL.pattern}))",
    re.M,
)
_ANY_TAG = re.compile(r"</?[A-Z]")
_CLOSING_TAG = re.compile(r"</([A-Z][\w.-]*)")
_ONLY_EXPRESSION = re.compile(
    rf"\s*+\{{\s*+({_STRING}|\w++|require\((?:{_STRING})\)(?:\.default)?)\s*+\}}\s*+</([\w.]+)>", re.S
)
_CODE_BLOCK = re.compile(
    r"^([ \t]*)(?P<opening>(`{3,})mdx-code-block)[ \t]*\n(?:(?!mdx-code-block).)*?^\1(?P<closing>\3)[ \t]*$",
    re.M | re.S,
)
_RAW_FILE = re.compile(r"!*raw-loader[^!]*!(?:@site(?=/))?(.+)|(?:@site(?=/))?(.+)\?raw")


def scan_components(text: str, guide: Guide, via: str) -> list[ComponentToken]:
    # Separate searches are much faster than one combined pattern.
    has_tags = _ANY_TAG.search(text) and (_CLOSING_TAG.search(text) or "/>" in text or imports_of(text))
    if not (has_tags or "mdx-code-block" in text or "frontMatter." in text or _CONDITIONAL.search(text)):
        return []
    # Remove the fence lines of each `mdx-code-block`, and keep its content. That content is live MDX: authors
    # fence it only to hide it from other tools.
    blocks = _CODE_BLOCK.finditer(text) if "mdx-code-block" in text else ()
    fences = [
        ComponentToken(block.start(edge), block.end(edge), "text")
        for block in blocks
        for edge in ("opening", "closing")
    ]
    if fences:
        text = _CODE_BLOCK.sub(_without_fences, text)
    names: dict[str, Any] = {**imports_of(text), "frontMatter": guide.meta}
    return sorted([*fences, *_components(text, names)], key=lambda token: token.start)


def _without_fences(block: re.Match[str]) -> str:
    """Blank out `mdx-code-block` fences, keeping all offsets."""
    inside = block.string[block.end("opening") : block.start("closing")]
    return (block[1] + " " * len(block["opening"]) + inside).ljust(len(block[0]))


def _components(text: str, names: dict[str, Any]) -> Iterator[ComponentToken]:
    closed, position = set(_CLOSING_TAG.findall(text)), 0
    may_hide = names_that_may_hide(text)
    while found := _NEXT.search(text, position):
        position = found.end()
        if found["conditional"]:
            position = _end_of_braces(text, found.start())
            code, fault = text[found.start() : position], "only running code would decide its condition"
            yield ComponentToken(
                found.start(), position, "alone", "{...}", code=code, may_hide=True, fault=fault
            )
        if found["value"] and isinstance(value := expression_value(found["value"], names), str | int | float):
            yield ComponentToken(found.start(), found.end(), "text", text=str(value))
        if not found["tag"] or not (match := TAG.match(text, found.start())):
            continue
        position, name = match.end(), match["name"]
        # Treat a tag as prose if it is neither closed nor imported, as in "on <NODE>".
        is_prose = not match["empty"] and name not in closed and name not in names
        if is_prose or is_markdown(str(names.get(name))):
            continue
        tag = read_tag(match, names)
        token = ComponentToken(
            match.start(),
            match.end(),
            "open",
            name,
            tag.attributes,
            computed=tag.computed,
            may_hide=name in may_hide,
        )
        if not tag.opens:
            token = replace(token, role="close")
        elif tag.closes:
            token = replace(token, role="alone")
        elif (only := _ONLY_EXPRESSION.match(text, position)) and only[2] == name:
            position = only.end()
            token = _with_code(replace(token, role="alone", end=position), expression_value(only[1], names))
        yield token


def _end_of_braces(text: str, start: int) -> int:
    """Return the position after the brace that closes the one at `start`, or else the end of the text."""
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return len(text)


def _with_code(token: ComponentToken, value: object) -> ComponentToken:
    if not isinstance(value, str):
        return replace(token, fault="its text is computed")
    if raw := _RAW_FILE.fullmatch(value):
        return replace(token, code_file=raw[1] or raw[2])
    return replace(token, code=value)

"""Support the includes and plain variables of the mkdocs-macros plugin. Other Jinja is never run."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.reading.component_tokens import ComponentToken, Part

# The options that change Jinja's delimiters, each with its default.
DELIMITERS = (
    ("j2_block_start_string", "{%"),
    ("j2_block_end_string", "%}"),
    ("j2_variable_start_string", "{{"),
    ("j2_variable_end_string", "}}"),
    ("j2_comment_start_string", "{#"),
    ("j2_comment_end_string", "#}"),
)
_INCLUDE = re.compile(r"""include\s*["']([^"']+)["'](?:\s+with(?:out)? context)?""")
_INDENT = re.compile(
    r"filter\s+indent\s*(?:\(\s*+(?:width\s*=\s*+)?(\d{1,2})?(?P<first>[^)]*[tT]rue)?+[^)]*\))?"
)
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.S)
_ARGUMENT = re.compile(r"""(?:(\w++)\s*+=\s*+)?(?:"([^"]*)"|'([^']*)'|([^\s,]+))""")
# Matches the Jinja statements that have a body which may not be shown. `set` has a body only without `=`.
_HIDING = re.compile(r"(?:if|for|macro|call|filter)\b|set\b(?![\w\s,.]*+=)")
_NOT_RUN = "upstream's templates are never run"


def macro_tokens(text: str, folders: tuple[str, ...], delimiters: list[str]) -> Iterator[ComponentToken]:
    """Yield a token for each Jinja tag in the text. `delimiters` has a value for each of `DELIMITERS`.

    A block such as `{% if %}`, whose body may be hidden, becomes a single token. It extends to the closing
    tag, or else to the end of the text.
    """
    tags = _tags(text, delimiters)
    for found in tags:
        token, statement = _trimmed(_mark(found, folders), found), _statement(found)
        if token.fault and (hiding := _HIDING.match(statement)):
            closing = _closing_tag(hiding[0], tags)
            inner = text[found.end() : closing.start() if closing else len(text)]
            end = _trimmed(token, closing).end if closing else len(text)
            token = replace(token, name=hiding[0], end=end, code=inner, may_hide=True)
        yield token


def _tags(text: str, delimiters: list[str]) -> Iterator[re.Match[str]]:
    """Yield each tag that is not inside `raw`."""
    kinds = zip(("statement", "expression", "comment"), delimiters[::2], delimiters[1::2], strict=True)
    # As in Jinja, try the longest opening delimiter first.
    tags = (
        f"{re.escape(start)}(?P<{kind}>(?:(?!{re.escape(start)}).)*?){re.escape(end)}"
        for kind, start, end in sorted(kinds, key=lambda each: -len(each[1]))
    )
    tag, position = re.compile("|".join(tags), re.S), 0
    end_of_raw = re.compile(
        rf"{re.escape(delimiters[0])}(?P<statement>[-+]?\s*endraw\s*[-+]?){re.escape(delimiters[1])}"
    )
    while found := tag.search(text, position):
        position = found.end()
        yield found
        if _statement(found) == "raw":
            if not (end := end_of_raw.search(text, position)):
                return
            position = end.end()
            yield end


def _statement(found: re.Match[str]) -> str:
    return (found["statement"] or "").strip("-+ \t\n")


def _closing_tag(name: str, tags: Iterator[re.Match[str]]) -> re.Match[str] | None:
    """Consume the tags up to the one that closes the statement, such as `endif` for `if`. Return that tag."""
    depth = 1
    for found in tags:
        statement = _statement(found)
        if statement == f"end{name}":
            depth -= 1
        elif (hiding := _HIDING.match(statement)) and hiding[0] == name:
            depth += 1
        if not depth:
            return found
    return None


def _mark(found: re.Match[str], folders: tuple[str, ...]) -> ComponentToken:
    token = ComponentToken(found.start(), found.end(), "alone", keeps_margin=False)
    if found.lastgroup == "expression":
        return _expression(token, found["expression"].strip("-+ \t\n"))
    statement = _statement(found)
    if statement in ("", "raw", "endraw"):
        return replace(token, role="text")
    if include := _INCLUDE.fullmatch(statement):
        return replace(token, name="include", arguments={"path": include[1], "part": Part()}, folders=folders)
    if indent := _INDENT.fullmatch(statement):
        arguments = {"width": int(indent[1] or 4), "first": bool(indent["first"])}
        return replace(token, role="open", name="indent", arguments=arguments)
    if statement == "endfilter":
        return replace(token, role="close", name="indent")
    return replace(token, name=statement.split()[0][:40], fault=_NOT_RUN)


def _expression(token: ComponentToken, written: str) -> ComponentToken:
    if written in ("git.tag", "git.short_tag", "page.title"):
        return replace(token, name=written.replace("short_", "").replace(".", "-"))
    if re.fullmatch(r"[A-Za-z_][\w.]*", written):
        return replace(token, name="variable", arguments={"name": written.removeprefix("page.meta.")})
    if literal := re.fullmatch(r"""(["'])((?:(?!\1).)*)\1""", written):
        return replace(token, role="text", text=literal[2])
    if call := _CALL.fullmatch(written):
        found = enumerate(_ARGUMENT.findall(call[2]))
        return replace(
            token, name=call[1], arguments={key or index: "".join(value) for index, (key, *value) in found}
        )
    return replace(token, name="expression", fault=_NOT_RUN)


def _trimmed(token: ComponentToken, found: re.Match[str]) -> ComponentToken:
    """Return a tag's range, extended over the white space that a `-` at its edge trims."""
    text, (start, end) = found.string, found.span()
    inside = found[found.lastgroup or 0]
    while inside.startswith("-") and start and text[start - 1].isspace():
        start -= 1
    while inside.endswith("-") and text[end : end + 1].isspace():
        end += 1
    return replace(token, start=start, end=end)

"""Find the directives that insert files and values into a page: snippets, includes and macros."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.formats.mkdocs.macros import macro_tokens
from guidebook.reading.component_tokens import ComponentToken, Part
from guidebook.reading.model import Guide

_SCISSORS = "-+8<-+"
_SNIPPET = re.compile(
    rf"""^[ \t>]*+(?P<all>(?P<escape>;++)?{_SCISSORS}
        (?: [ \t]+["'](?P<one>[^"'\n]+)["']
          | (?(escape)|(?!))  # each edge of an escaped block stands alone
          | \n(?P<many>(?:(?![ \t>]*+{_SCISSORS}).*\n)*+)[ \t>]*+{_SCISSORS} )
    )[ \t]*$""",
    re.M | re.X,
)
_SECTION_EDGE = r"(?<![;-])-+8<-+[ \t]+\[[ \t]*{}[ \t]*:[ \t]*{}[ \t]*\]"
_ANY_EDGE = _SECTION_EDGE.format("(start|end)", r"[\w-]+")
_INCLUDE = re.compile(r"\{!\s*+([^!\n{}]++)!(?:lines=([\d -]++))?\s*+\}")
_QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_OPTION = re.compile(rf"([a-z-]++)=({_QUOTED}|[\w-]++)")
_PLUGIN_INCLUDE = re.compile(
    rf"\{{%\s*+include(?:-markdown)?\s++(?P<path>{_QUOTED})(?P<options>(?:\s++{_OPTION.pattern})*+)\s*+%\}}"
)
# The options of the plugin include-markdown that are honoured, or that change nothing for a reader.
_PLUGIN_OPTIONS = ("start", "end", "comments", "trailing-newlines", "rewrite-relative-urls")


def scan_components(text: str, guide: Guide, via: str) -> list[ComponentToken]:
    settings, found = guide.source.site.settings, list[ComponentToken]()
    if "8<" in text:
        found += _snippets(text, tuple(settings.get("snippets", ())))
    if "markdown_include" in settings:
        found += _includes(text, tuple(settings["markdown_include"]))
    if "include_plugin" in settings:
        found += map(_plugin_include, _PLUGIN_INCLUDE.finditer(text))
    # Do not expand macros in text inserted by snippets or markdown-include. MkDocs would not either, since
    # the macros plugin runs before that text is inserted.
    has_macros = "macros" in settings and guide.meta.get("render_macros", settings["macros_by_default"])
    if has_macros and not guide.meta.get("ignore_macros") and via in ("", "include"):
        found += macro_tokens(text, tuple(settings["macros"]), settings["delimiters"])
    apart: list[ComponentToken] = []
    for token in sorted(found, key=lambda token: token.start):
        # Make the tokens' ranges disjoint. They can overlap when two neighbouring tags both trim the white
        # space between them, as in `-%} {%-`.
        if not apart or apart[-1].end < token.end:
            apart.append(replace(token, start=max(token.start, apart[-1].end)) if apart else token)
    return apart


def _snippets(text: str, folders: tuple[str, ...]) -> Iterator[ComponentToken]:
    for edge in re.finditer(rf"(?m)^(?=[^\n]{{0,200}}?{_ANY_EDGE}).*\n?", text):
        yield ComponentToken(edge.start(), edge.end(), "text")
    for found in _SNIPPET.finditer(text):
        start, end = found.span("all")
        if found["escape"]:
            yield ComponentToken(start, start + 1, "text")
        elif found["one"]:
            yield _snippet(start, end, found["one"], folders)
        else:
            yield ComponentToken(start, found.start("many") - 1, "text")
            for line in re.finditer(r"[^\s>].*", found["many"]):
                first, last = (found.start("many") + each for each in line.span())
                yield _snippet(first, last, line[0].strip(), folders)
            yield ComponentToken(end - len(found["all"].rpartition("\n")[2].lstrip(" \t>")), end, "text")


def _snippet(start: int, end: int, written: str, folders: tuple[str, ...]) -> ComponentToken:
    if written.startswith(";"):
        return ComponentToken(start, end, "text")
    path, _, chosen = written.partition(":")
    part = Part(dropped=_ANY_EDGE)
    if re.fullmatch(r"[\d:,]{1,500}", chosen):
        part = replace(part, lines=tuple(_range(each, ":", None) for each in chosen.split(",")))
    elif chosen:
        first, last = (_SECTION_EDGE.format(edge, re.escape(chosen)) for edge in ("start", "end"))
        part = replace(part, name=chosen, start=first, end=last)
    fault = "nothing is downloaded for a page" if "://" in written else ""
    return ComponentToken(
        start, end, "alone", "snippet", {"path": path, "part": part}, folders=folders, fault=fault
    )


def _includes(text: str, folders: tuple[str, ...]) -> Iterator[ComponentToken]:
    for found in _INCLUDE.finditer(text):
        lines = (
            _range(each, "-", int(each[:9]) if each.isdigit() else None) for each in (found[2] or "").split()
        )
        arguments = {"path": found[1].strip(), "part": Part(tuple(lines))}
        yield ComponentToken(
            found.start(), found.end(), "alone", "markdown-include", arguments, folders=folders
        )


def _plugin_include(found: re.Match[str]) -> ComponentToken:
    options = {name: value.strip("\"'") for name, value in _OPTION.findall(found["options"])}
    part, unknown = Part(), [name for name in options if name not in _PLUGIN_OPTIONS]
    if start := options.get("start"):
        # Without `end`, the pattern matches no line, and the part runs to the end of the file.
        part = Part(name=start, start=re.escape(start), end=re.escape(options.get("end", "")) or "(?!)")
    elif "end" in options:
        unknown.append("end")
    arguments = {"path": found["path"][1:-1], "part": part}
    fault = f"its option `{unknown[0]}` is not honoured" if unknown else ""
    return ComponentToken(found.start(), found.end(), "alone", "markdown-include", arguments, fault=fault)


def _range(written: str, separator: str, last: int | None) -> tuple[int, int | None]:
    numbers = [int(each[:9] or 0) for each in written.split(separator)]
    return numbers[0], (numbers[1] or None) if len(numbers) > 1 else last

"""Fuzz the scanners that Guidebook has written itself: for crashes, and for time that grows too fast.

Each input repeats a few random pieces of a scanner's own syntax. Run this file to time many
of them, and every regular expression of the package by itself.
"""

import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from guidebook.catalog.formats import formats
from guidebook.editing.patch import patch_file
from guidebook.errors import TextError
from guidebook.extensions.kubernetes.examples.snippets import snippets_in
from guidebook.formats.docusaurus import javascript
from guidebook.formats.docusaurus.documents import imports_of
from guidebook.formats.docusaurus.syntax import without_magic_comments
from guidebook.formats.hugo.go_inner import always_shows_inner
from guidebook.formats.hugo.syntax import with_full_headers
from guidebook.formats.mdbook.summary import read_summary
from guidebook.formats.mkdocs.macros import DELIMITERS
from guidebook.reading import redirects_file
from guidebook.reading.front_matter import split_page
from guidebook.reading.markdown.code_spans import code_spans
from guidebook.reading.markdown.model import Example, RenderJob, Settings
from guidebook.reading.markdown.rendering import render
from guidebook.render.articles import additions
from guidebook.support.languages import words_for
from guidebook.translations.sections import Text, sections_of

_COMMON = [
    " ",
    "\n",
    "\n\n",
    "a",
    "1",
    '"',
    "'",
    "`",
    "\\",
    "-",
    "=",
    ":",
    "/",
    "\t",
    ".",
    ",",
    "|",
    "é",
    "中",
]
_SCRIPT = "( ) [ ] { } < > => + || ? ${ ... a. a( .push .replace( const_a= return_ // /* */ ; a<b, function"
_MARKDOWN = (
    "``` ~~~ # > * ** _ [ ] ]( ) ![ <a </a> <b> <!-- --> $ $$ ::: :::note {# {. } [^ http://a. www. & @"
)
_GUIDE: Any = SimpleNamespace(
    meta={"a": "b"},
    source=SimpleNamespace(
        site=SimpleNamespace(
            settings={
                "markdown_include": [""],
                "macros": [""],
                "macros_by_default": True,
                "delimiters": [each for _, each in DELIMITERS],
            }
        )
    ),
)


def _components(name: str) -> Callable[[str], object]:
    rules = formats()[name].components
    assert rules
    return lambda text: list(rules.scan_components(text, _GUIDE, ""))


def _page(name: str) -> Callable[[str], object]:
    settings = Settings(format=name, words=words_for("en", {}), features='{"maths": true}')
    return lambda text: render(RenderJob(text, {}, settings), formats()[name].syntax(), additions())


def _merge(text: str) -> object:
    return patch_file(text, text.replace("a", "b"), f"own\n{text.replace('1', '2')}".encode())


def _redirects(text: str) -> object:
    return [redirects_file.RULE.fullmatch(line) for line in text.split("\n")]


# Each scanner, with the pieces of its syntax. "_" at the end of a word stands for a space.
SCANNERS: dict[str, tuple[Callable[[str], object], str]] = {
    "shortcodes": (_components("hugo"), '{{<_ {{%_ >}} %}} {{</* */>}} {{<_a_ {{<_/a_>}} \\" a= {{ }}'),
    "Go templates": (
        lambda text: always_shows_inner(text, lambda name: text),
        '{{_ _}} {{-_ _-}} {{/* */}} if_ else end with_ $a := .Inner ( ) partial_"a"_. <div <!-- \\"',
    ),
    "book directives": (_components("mdbook"), '{{# {{#tab_ {{#include_ }} {{ a=" \\{{#'),
    "macros and snippets": (
        _components("mkdocs"),
        "{% %} {{ }} {# #} {%- -%} raw filter_indent( a( ) --8<-- 8< [start: ] ; {! !} lines= >",
    ),
    "MDX components": (
        _components("docusaurus"),
        "<A <A_ </A> /> > { } a={ {/* */} <!-- ``` ```mdx-code-block export_const_ import_a_ from_"
        " {frontMatter.",
    ),
    "expressions": (lambda text: javascript.expression_value(text, {}), _SCRIPT),
    "modules": (lambda text: javascript.exported_value(f"export default {text}"), _SCRIPT),
    "imports": (imports_of, "import_ a_ from_ ; {"),
    "front matter": (
        lambda text: split_page.__wrapped__(text.encode()),
        '--- ---\n +++\n { {" } <!-- --> #_ title: draft: true [ & * ...',
    ),
    "summary": (read_summary, "-_ [ ] ]( ) ( #_ <!-- --> **"),
    "code spans": (lambda text: list(code_spans(text)), "``` ~~~ `` > -_"),
    "tables": (with_full_headers, "--- > ``` |-|"),
    "magic comments": (
        without_magic_comments,
        "//_ # highlight-start highlight-end * }",
    ),
    "examples": (
        lambda text: list(snippets_in(Example("yaml", text, 1))),
        "<<EOF EOF --- # kind:_ apiVersion:_ $_ [ ] @ ... < > -_ snip",
    ),
    "sections": (lambda text: sections_of(Text("", text)), _MARKDOWN + " {{< import_ ==="),
    "redirects": (_redirects, "/a_ a=b_ 301 200! # * http://"),
    "merge": (_merge, "a_line_of_words\n 1_ ```"),
    "GitHub pages": (_page("github"), _MARKDOWN),
    "Hugo pages": (_page("hugo"), _MARKDOWN + " \\( \\[ :_"),
    "MDX pages": (_page("docusaurus"), _MARKDOWN + " { <A_ <div> a={ {/* import_a_ export_const_ {'"),
}


# Whole constructs, so that the pieces also reach the code that reads their insides.
_FRAMES = {
    "shortcodes": [("{{< a ", " >}}"), ('{{< a b="', '" >}}'), ("{{</* ", " */>}}")],
    "Go templates": [("{{ ", " }}"), ("{{ if ", " }}{{ end }}"), ("{{ with .Inner }}", "{{ end }}")],
    "book directives": [("{{#tab ", "}}"), ("{{#include ", "}}")],
    "macros and snippets": [
        ("{{ a(", ") }}"),
        ("{% filter indent(", ") %}"),
        ("{% ", " %}"),
        ("--8<--\n", "\n--8<--"),
        ("{!", "!}"),
        ("{!a!lines=", "}"),
        ('--8<-- "', '"'),
    ],
    "MDX components": [
        ("<A ", " />"),
        ("<A b={", "} />"),
        ("<A>{`", "`}</A>"),
        ("```mdx-code-block\n", "\n```"),
    ],
    "MDX pages": [("<b ", " />"), ("<b a={", "} />"), ("{'", "'}"), ("import {", "} from 'a'")],
    "expressions": [("[", "]"), ("{a:", "}"), ("`", "`"), ("() => {", "}")],
    "front matter": [("---\ntitle: ", "\n---\n"), ("+++\n", "\n+++\n"), ("---\n", "\n---\n")],
}


def inputs(name: str, count: int, seed: int = 0) -> Iterator[Callable[[int], str]]:
    """Yield functions that each give a text of about the wanted length."""
    chance = random.Random(f"{name} {seed}")
    own = [each.replace("_", " ") if len(each) > 1 else each for each in SCANNERS[name][1].split(" ")]

    def pieces(least: int, most: int) -> str:
        return "".join(
            chance.choice(chance.choice([own, own, _COMMON])) for _ in range(chance.randint(least, most))
        )

    def text(start: str, middle: str, end: str) -> Callable[[int], str]:
        return lambda length: start + middle * (length // len(middle)) + end

    for _ in range(count):
        opening, closing = chance.choice([("", ""), *_FRAMES.get(name, ())])
        # A construct that is not closed makes a pattern try every way to read its inside.
        closing = chance.choice([closing, closing, ""])
        yield text(opening + pieces(0, 2), pieces(1, chance.choice([1, 4])), pieces(0, 1) + closing)


def scan(name: str, text: str) -> None:
    """Run a scanner. It may refuse the text with a message, and any other exception is a fault."""
    with suppress(TextError):
        SCANNERS[name][0](text)


def _seconds(name: str, text: str) -> float:
    start = time.process_time()
    scan(name, text)
    return time.process_time() - start


def main(count: int, names: list[str]) -> int:
    """Print and count the inputs that are slow, or take over 10 times as long at 4 times the length."""
    slow = 0
    if not names or "patterns" in names:
        # Imported here, since the tests import this file from another folder.
        from patterns import slow_uses

        for use, repeated in slow_uses(count):
            print(f"{use.place}: {use.pattern.pattern[:60]!r}: {repeated.text(40)!r}", flush=True)
            slow += 1
    for name in (each for each in names or SCANNERS if each != "patterns"):
        scan(name, "a")
        for text in inputs(name, count):
            if (short := _seconds(name, text(6000))) < 0.003:
                continue
            if short > 0.3:
                print(f"{name}: {short:.3f} s: {text(40)!r}", flush=True)
                slow += 1
            elif (long := _seconds(name, text(24_000))) > max(10 * short, 0.5):
                slow += 1
                print(f"{name}: {short:.3f} s, then {long:.2f} s: {text(40)!r}", flush=True)
    return slow


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2:])))

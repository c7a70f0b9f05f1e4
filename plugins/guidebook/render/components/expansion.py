"""Replacing the components of one page by what their templates give."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

import jinja2

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.findings import Problem
from guidebook.formats.component_tokens import Part
from guidebook.formats.front_matter import split_page
from guidebook.formats.model import ComponentRules, Guide
from guidebook.formats.paths import path_of
from guidebook.render.components import blocks, layout
from guidebook.render.components.files import Files, MissingFileError
from guidebook.render.components.library import Library
from guidebook.render.components.parser import Call, ParsedText
from guidebook.render.components.traced_text import Traced, joined, traced_to
from guidebook.render.components.values import page_values
from guidebook.sources.tree import join
from guidebook.support.file_names import is_markdown

_WHOLE_FILE = Part()


class Expansion:
    def __init__(
        self, guide: Guide, rules: ComponentRules, library: Library, words: Mapping[str, str], files: Files
    ) -> None:
        self.problems: list[Problem] = []
        self.uses: Counter[str] = Counter()
        self.left_some_as_written = False
        self._guide = guide
        self._rules = rules
        self._library = library
        self._words = words
        self._files = files
        self._open_files: list[tuple[str, Part]] = []
        self._room = 2 * limits.PAGE_BYTES

    def of(self, source: Traced, via: str = "", in_code: bool = False) -> Traced:
        """Expand a text. `via` is the component that included it, possibly `in_code`."""
        path = path_of(self._guide, source.lines[0][0])
        parsed = ParsedText(
            source, path, list(self._rules.scan_components(source.text, self._guide, via)), in_code
        )
        return self._parts(parsed, parsed.parts, {})

    @cached_property
    def _values(self) -> dict[str, Any]:
        return page_values(self._guide, self._words, self._files)

    def _parts(self, parsed: ParsedText, parts: list[Traced | Call], parent: dict[Any, Any]) -> Traced:
        return joined(self._call(parsed, each, parent) if isinstance(each, Call) else each for each in parts)

    def _call(self, parsed: ParsedText, call: Call, parent: dict[Any, Any]) -> Traced:
        token = call.token
        if token.role == "text":
            return traced_to(parsed.shown(call, token.text), [], call.place)
        materials = (
            [self._parts(parsed, call.inner, {"name": token.name, "args": token.arguments})]
            if call.inner
            else []
        )
        inner = layout.inner_text(materials[0].text, call.before) if materials else ""
        try:
            if token.code is not None:
                inner = token.code
            elif token.code_file:
                inner = self._read(parsed, call, materials, token.code_file)
            text = self._rendered(parsed, call, inner, parent, materials)
        except LimitError as error:
            raise LimitError(error.message, parsed.page_line(call)) from None
        except (
            TextError,
            jinja2.TemplateError,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            subject = error.written if isinstance(error, MissingFileError) else token.name
            cause = error.message if isinstance(error, TextError) else f"its template failed ({error})"
            self._report(call, f"stays as it is written: {cause}", subject)
            text = None
        if text is None:
            self.left_some_as_written = True
            return Traced(parsed.shown(call, call.written.text), call.written.lines)
        # Do not report computed arguments of a component that shows nothing.
        for lost in token.computed if text.strip() else ():
            self._report(call, f"loses {lost}, whose value is computed", f"{token.name} {lost}")
        result = traced_to(text, materials, call.place)
        text = layout.fitted(text, call.before) if token.keeps_margin else text
        self._room -= max(len(text) - len(inner), 0)
        if self._room < 0:
            raise LimitError("its components give more text than a page may have", parsed.page_line(call))
        return Traced(text, result.lines[-text.count("\n") - 1 :])

    def _rendered(
        self, parsed: ParsedText, call: Call, inner: str, parent: dict[Any, Any], materials: list[Traced]
    ) -> str | None:
        token = call.token
        if token.fault or token.role == "close":
            raise TextError(token.fault or "nothing opens it")
        self.uses[token.name] += 1
        if not (template := self._library.template(token.name)):
            return self._without_template(call, inner)
        return template.render(
            self._values,
            args=token.arguments,
            parent=parent,
            inner=inner,
            read=lambda path, part=_WHOLE_FILE: self._read(parsed, call, materials, path, part),
            include=lambda path, part=_WHOLE_FILE: self._read(
                parsed, call, materials, path, part, expands=True
            ),
            find=partial(self._find, parsed, call),
            files=lambda folder=".": self._files.names_below(
                join("" if folder.startswith("/") else posixpath.dirname(parsed.path), folder)
            ),
            fail=_fail,
        )

    def _without_template(self, call: Call, inner: str) -> str | None:
        token = call.token
        hint = f"; add {self._library.own_folder}/{token.name}.j2"
        if not inner.strip():
            self._report(call, "has no template, and stays as it is written", token.name, hint)
            return None
        self._report(call, "has no template, so only its inner text stays", token.name, hint)
        language = token.arguments.get("lang") or token.arguments.get("language")
        if isinstance(language, str) and "\n" in inner.strip() and "```" not in inner:
            return blocks.code(inner, language)
        if token.code is None and not token.code_file:
            return f"\n{inner}\n" if "\n" in call.written.text else inner
        return blocks.code(inner) if "\n" in inner or layout.stands_first(call.before) else f"`` {inner} ``"

    def _find(self, parsed: ParsedText, call: Call, written: str | list[str]) -> str:
        roots = self._guide.source.site.file_roots
        is_absolute = str(written[0] if isinstance(written, list) else written).startswith("/")
        folders = roots if is_absolute else (posixpath.dirname(parsed.path), *roots)
        return self._files.find(written, call.token.folders or folders)

    def _read(
        self,
        parsed: ParsedText,
        call: Call,
        materials: list[Traced],
        written: str | list[str],
        part: Part = _WHOLE_FILE,
        *,
        expands: bool = False,
    ) -> str:
        """Read a file for a template, and add it to `materials`, which help to trace the result's lines."""
        path = self._find(parsed, call, written)
        if (path, part) in self._open_files:
            raise TextError(f'"{path}" includes itself')
        text = self._files.read(path, part)
        if expands:
            in_code = parsed.is_in_code(call)
            self._open_files.append((path, part))
            text = _body_of(text) if is_markdown(path) and not in_code else text
            text = self.of(text, call.token.name, in_code)
            self._open_files.pop()
        materials.append(text)
        return text.text

    def _report(self, call: Call, what: str, subject: str, hint: str = "") -> None:
        include, line = call.place
        message = f"{self._rules.called.format(call.token.name)} {what}"
        self.problems.append(Problem("unsupported-syntax", message, line, hint, include, subject))


def _body_of(page: Traced) -> Traced:
    body = split_page(page.text.encode()).body
    return Traced(body, page.lines[-body.count("\n") - 1 :])


def _fail(cause: str) -> None:
    raise TextError(cause)

"""Replacing the components of one page by what their templates give."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

import jinja2

from guidebook import limits
from guidebook.components import blocks, layout
from guidebook.components.files import Files, MissingFileError
from guidebook.components.library import Library
from guidebook.components.marked import Call, MarkedText
from guidebook.components.traced import Traced, joined, traced_to
from guidebook.components.values import page_values
from guidebook.errors import LimitError, TextError
from guidebook.file_names import is_markdown
from guidebook.findings import Problem
from guidebook.formats.front_matter import split_page
from guidebook.formats.marks import Part
from guidebook.formats.model import ComponentRules, Guide
from guidebook.formats.paths import path_of
from guidebook.sources.tree import join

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
        """`via` is the component that included the text, and `in_code` whether it did so in a code block."""
        path = path_of(self._guide, source.lines[0][0])
        marked = MarkedText(source, path, list(self._rules.marks(source.text, self._guide, via)), in_code)
        return self._parts(marked, marked.parts, {})

    @cached_property
    def _values(self) -> dict[str, Any]:
        return page_values(self._guide, self._words, self._files)

    def _parts(self, marked: MarkedText, parts: list[Traced | Call], parent: dict[Any, Any]) -> Traced:
        return joined(self._call(marked, each, parent) if isinstance(each, Call) else each for each in parts)

    def _call(self, marked: MarkedText, call: Call, parent: dict[Any, Any]) -> Traced:
        mark = call.mark
        if mark.role == "text":
            return traced_to(marked.shown(call, mark.text), [], call.place)
        materials = (
            [self._parts(marked, call.inner, {"name": mark.name, "args": mark.arguments})]
            if call.inner
            else []
        )
        inner = layout.inner_text(materials[0].text, call.before) if materials else ""
        try:
            if mark.code is not None:
                inner = mark.code
            elif mark.code_file:
                inner = self._read(marked, call, materials, mark.code_file)
            text = self._rendered(marked, call, inner, parent, materials)
        except LimitError as error:
            raise LimitError(error.message, marked.page_line(call)) from None
        except (
            TextError,
            jinja2.TemplateError,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            subject = error.written if isinstance(error, MissingFileError) else mark.name
            cause = error.message if isinstance(error, TextError) else f"its template failed ({error})"
            self._report(call, f"stays as it is written: {cause}", subject)
            text = None
        if text is None:
            self.left_some_as_written = True
            return Traced(marked.shown(call, call.written.text), call.written.lines)
        # A component that shows nothing has no use for its arguments.
        for lost in mark.computed if text.strip() else ():
            self._report(call, f"loses {lost}, whose value is computed", f"{mark.name} {lost}")
        result = traced_to(text, materials, call.place)
        text = layout.fitted(text, call.before) if mark.keeps_margin else text
        self._room -= max(len(text) - len(inner), 0)
        if self._room < 0:
            raise LimitError("its components give more text than a page may have", marked.page_line(call))
        return Traced(text, result.lines[-text.count("\n") - 1 :])

    def _rendered(
        self, marked: MarkedText, call: Call, inner: str, parent: dict[Any, Any], materials: list[Traced]
    ) -> str | None:
        mark = call.mark
        if mark.fault or mark.role == "close":
            raise TextError(mark.fault or "nothing opens it")
        self.uses[mark.name] += 1
        if not (template := self._library.template(mark.name)):
            return self._without_template(call, inner)
        return template.render(
            self._values,
            args=mark.arguments,
            parent=parent,
            inner=inner,
            read=lambda path, part=_WHOLE_FILE: self._read(marked, call, materials, path, part),
            include=lambda path, part=_WHOLE_FILE: self._read(
                marked, call, materials, path, part, expands=True
            ),
            find=partial(self._find, marked, call),
            files=lambda folder=".": self._files.names_below(
                join("" if folder.startswith("/") else posixpath.dirname(marked.path), folder)
            ),
            fail=_fail,
        )

    def _without_template(self, call: Call, inner: str) -> str | None:
        mark = call.mark
        hint = f"; add {self._library.own_folder}/{mark.name}.j2"
        if not inner.strip():
            self._report(call, "has no template, and stays as it is written", mark.name, hint)
            return None
        self._report(call, "has no template, so only its inner text stays", mark.name, hint)
        if mark.code is None and not mark.code_file:
            return f"\n{inner}\n" if "\n" in call.written.text else inner
        return blocks.code(inner) if "\n" in inner or layout.stands_first(call.before) else f"`` {inner} ``"

    def _find(self, marked: MarkedText, call: Call, written: str | list[str]) -> str:
        roots = self._guide.source.site.file_roots
        is_absolute = str(written[0] if isinstance(written, list) else written).startswith("/")
        folders = roots if is_absolute else (posixpath.dirname(marked.path), *roots)
        return self._files.find(written, call.mark.folders or folders)

    def _read(
        self,
        marked: MarkedText,
        call: Call,
        materials: list[Traced],
        written: str | list[str],
        part: Part = _WHOLE_FILE,
        *,
        expands: bool = False,
    ) -> str:
        """What is read joins `materials`, in which the lines of the result are looked for."""
        path = self._find(marked, call, written)
        if (path, part) in self._open_files:
            raise TextError(f'"{path}" includes itself')
        text = self._files.read(path, part)
        if expands:
            in_code = marked.is_in_code(call)
            self._open_files.append((path, part))
            text = _body_of(text) if is_markdown(path) and not in_code else text
            text = self.of(text, call.mark.name, in_code)
            self._open_files.pop()
        materials.append(text)
        return text.text

    def _report(self, call: Call, what: str, subject: str, hint: str = "") -> None:
        include, line = call.place
        message = f"{self._rules.called.format(call.mark.name)} {what}"
        self.problems.append(Problem("unsupported-syntax", message, line, hint, include, subject))


def _body_of(page: Traced) -> Traced:
    body = split_page(page.text.encode()).body
    return Traced(body, page.lines[-body.count("\n") - 1 :])


def _fail(cause: str) -> None:
    raise TextError(cause)

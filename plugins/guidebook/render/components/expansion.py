"""Expand the components of one page by rendering their templates."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, partial
from html import unescape
from typing import Any
from urllib.parse import unquote

import jinja2
from msgspec.structs import replace

from guidebook import limits
from guidebook.errors import LimitError, TextError
from guidebook.findings import Problem
from guidebook.reading.component_tokens import ComponentToken, Part
from guidebook.reading.front_matter import split_page
from guidebook.reading.markdown.model import RenderJob, unreadable
from guidebook.reading.model import ComponentRules, Guide
from guidebook.reading.paths import path_of
from guidebook.reading.withholding import Withholding
from guidebook.render.components import blocks, layout
from guidebook.render.components.files import Files, MissingFileError
from guidebook.render.components.library import Library
from guidebook.render.components.parser import Call, ParsedText
from guidebook.render.components.traced_text import Traced, joined, traced, traced_to
from guidebook.render.components.values import page_values
from guidebook.sources.tree import join
from guidebook.support.file_names import is_markdown
from guidebook.support.similarity import plain

# Appended to a finding's subject when a component's inner text is left out. The baseline matches by subject,
# so accepting a milder finding about the same component does not also accept this one.
HIDDEN = " with its inner text"
# The same, for an argument that upstream's template may show and that our built-in template does not.
DROPPED = " with an argument"
# Matches several words, or a link. A single word is usually a setting, such as a colour.
_PHRASE = re.compile(r"\w\W? \w+ \w|^(?:https?:/)?/\w[^.]*$|^https?://")
_TEXT_ARGUMENTS = ("text", "title", "caption", "label", "content", "description")
_WHOLE_FILE = Part()
_TEMPLATE_ERRORS = (TextError, jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError)


def expanded_job(
    job: RenderJob, guide: Guide, rules: ComponentRules, library: Library, withholding: Withholding
) -> tuple[RenderJob, Counter[str]]:
    """Return the job with its components replaced, and a count of each component's uses."""
    texts = {"": job.body} | job.includes
    with_components = [
        name for name, text in texts.items() if next(iter(rules.scan_components(text, guide, "")), None)
    ]
    if not with_components:
        return job, Counter()
    expansion = Expansion(guide, rules, library, job.settings.words, Files(guide, withholding))
    try:
        results = {name: expansion.of(traced(texts[name], name)) for name in with_components}
    except LimitError as error:
        return RenderJob("", {}, job.settings, problems=[unreadable(error.message, error.line)]), Counter()
    except RecursionError:
        cause = f"its components are nested too deeply (limit: {limits.PAGE_NESTING})"
        return RenderJob("", {}, job.settings, problems=[unreadable(cause, 1)]), Counter()
    texts |= {name: each.text for name, each in results.items()}
    lines = {name: each.lines for name, each in results.items()}
    body, lacks_text = texts.pop(""), expansion.lacks_text
    expanded = replace(
        job, body=body, includes=texts, lines=lines, problems=expansion.problems, lacks_text=lacks_text
    )
    return expanded, expansion.uses


class Expansion:
    def __init__(
        self, guide: Guide, rules: ComponentRules, library: Library, words: Mapping[str, str], files: Files
    ) -> None:
        self.problems: list[Problem] = []
        self.uses: Counter[str] = Counter()
        self.lacks_text = False
        self._guide = guide
        self._rules = rules
        self._library = library
        self._words = words
        self._files = files
        self._open_files: list[tuple[str, Part]] = []
        self._room = 2 * limits.PAGE_BYTES

    def of(self, source: Traced, via: str = "", in_code: bool = False) -> Traced:
        """Expand the components in a text.

        For an included file, `via` names the component that included it, and `in_code` says whether that
        component is inside code.
        """
        path = path_of(self._guide, source.lines[0][0])
        parsed = ParsedText(
            source, path, list(self._rules.scan_components(source.text, self._guide, via)), in_code
        )
        return self._parts(parsed, parsed.parts, None)

    @cached_property
    def _values(self) -> dict[str, Any]:
        return page_values(self._guide, self._words, self._files)

    def _parts(self, parsed: ParsedText, parts: list[Traced | Call], parent: ComponentToken | None) -> Traced:
        return joined(self._call(parsed, each, parent) if isinstance(each, Call) else each for each in parts)

    def _call(self, parsed: ParsedText, call: Call, parent: ComponentToken | None) -> Traced:
        token = call.token
        if token.role == "text":
            return traced_to(parsed.shown(call, token.text), [], call.place)
        earlier_problems = len(self.problems)
        materials = [self._parts(parsed, call.inner, token)] if call.inner else []
        inner = layout.inner_text(materials[0].text, call.before) if materials else ""
        has_inner = bool(inner.strip() or token.code or token.code_file)
        text, cause, subject = None, "", token.name
        try:
            if token.code is not None:
                inner = token.code
            elif token.code_file:
                inner = self._read(parsed, call, materials, token.code_file)
            if token.fault or token.role == "close":
                raise TextError(token.fault or "nothing opens it")
            self.uses[token.name] += 1
            if not has_inner or not self._is_overridden(token):
                text = self._rendered(parsed, call, inner, parent, materials)
        except LimitError as error:
            raise LimitError(error.message, parsed.page_line(call)) from None
        except _TEMPLATE_ERRORS as error:
            subject = error.written if isinstance(error, MissingFileError) else token.name
            cause = error.message if isinstance(error, TextError) else f"its template failed ({error})"
        if text is None and has_inner and not self._shows_inner(token):
            # The inner text may be private, so it is left out. Drop the findings about it too, since their
            # messages could quote it.
            del self.problems[earlier_problems:]
            return self._left_out(call, cause)
        if cause:
            self._report(call, f"stays as it is written: {cause}", subject, "; correct it, or its template")
        elif text is None:
            text = self._without_template(call, inner)
        if text is None:
            self.lacks_text = True
            opening, closing = parsed.tag(call, token), parsed.tag(call, call.closing)
            return joined([opening, materials[0], closing]) if call.inner else opening
        # Report the arguments that were dropped because only running JavaScript would give their values. Skip
        # this if the component produces no output.
        for lost in token.computed if text.strip() else ():
            what = f"loses {lost}, whose value is computed"
            self._report(call, what, f"{token.name} {lost}", "; write a plain value")
        if self._drops_text(token, text):
            what = "has upstream's own template, and the built-in one does not show all of its arguments"
            self._report(
                call, what, f"{token.name}{DROPPED}", f"; add {self._library.own_folder}/{token.name}.j2"
            )
        result = traced_to(text, materials, call.place)
        text = layout.fitted(text, call.before) if token.keeps_margin else text
        self._room -= max(len(text) - len(inner), 0)
        if self._room < 0:
            raise LimitError("its components give more text than a page may have", parsed.page_line(call))
        return Traced(text, result.lines[-text.count("\n") - 1 :])

    def _drops_text(self, token: ComponentToken, text: str) -> bool:
        """Whether a built-in template stands in for upstream's own, and leaves out a phrase or a link."""
        phrases = [
            value
            for name, value in token.arguments.items()
            if isinstance(value, str) and (name in _TEXT_ARGUMENTS or _PHRASE.search(value))
        ]
        if not phrases or self._library.origin(token.name) != "built in":
            return False
        definition = self._library.definition(token.name, self._guide.source)
        if not definition or definition.is_known or not self._rules.translate:
            return False
        return any(plain(each) not in plain(unquote(unescape(text))) for each in phrases)

    def _is_overridden(self, token: ComponentToken) -> bool:
        """Whether a built-in template would show an inner text that upstream's own definition may hide."""
        is_built_in = self._library.origin(token.name) == "built in"
        return is_built_in and self._library.uses_inner(token.name) and not self._shows_inner(token)

    def _shows_inner(self, token: ComponentToken) -> bool:
        """Whether a component's inner text may be published even though it has no template."""
        origin = self._library.origin(token.name)
        definition = self._library.definition(token.name, self._guide.source)
        if origin == "built in" and (not definition or definition.is_known):
            return True
        if definition:
            return definition.shows_inner
        return origin is None and not self._rules.hides_unknown and not token.may_hide

    def _left_out(self, call: Call, cause: str) -> Traced:
        name = call.token.name
        definition = self._library.definition(name, self._guide.source)
        hint = "" if cause else f"; add {self._library.own_folder}/{name}.j2"
        if not cause:
            cause = (
                f"{definition.paths[0]} may hide it" if definition else "it has no template, and may hide it"
            )
        self._report(call, f"is left out with its inner text: {cause}", f"{name}{HIDDEN}", hint)
        self.lacks_text = True
        return traced_to("", [], call.place)

    def _rendered(
        self,
        parsed: ParsedText,
        call: Call,
        inner: str,
        parent: ComponentToken | None,
        materials: list[Traced],
    ) -> str | None:
        token = call.token
        if not (template := self._library.template(token.name)):
            return None
        further = self._rules.template_values if self._library.origin(token.name) == "site" else None
        return template.render(
            self._values | (further(token, parent, parsed.is_in_code(call)) if further else {}),
            args=token.arguments,
            parent={"name": parent.name, "args": parent.arguments} if parent else {},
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
        """Read a file for a template.

        The file's text is also appended to `materials`, the list of texts that is later searched to find
        where each line of the template's output came from.
        """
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

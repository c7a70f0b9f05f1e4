"""Turn an exception in a third-party extension's fence renderer or check into a one-line message."""

import inspect
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from functools import partial, wraps
from traceback import walk_tb
from types import FrameType
from typing import Any

import msgspec
from msgspec.structs import replace

from guidebook.errors import GuidebookError
from guidebook.findings import Finding, Problem
from guidebook.reading.markdown.context import Fence, FenceRenderer, Figure, RenderContext
from guidebook.reading.markdown.fences import block_start, exempted_codes
from guidebook.reading.model import Guide
from guidebook.support.text import one_line

Check = Callable[[Any], Iterable[Finding]]
# A traceback: each stack frame with its line number, the outermost first.
_Stack = list[tuple[FrameType, int]]


def guarded_fence(name: str, codes: Container[str], render: FenceRenderer) -> FenceRenderer:
    """Wrap `render` so that an exception becomes a finding, and the fence is then shown as code."""

    @wraps(render)
    def guarded(fence: Fence, context: RenderContext) -> Figure | None:
        known = len(context.problems)
        try:
            if (figure := render(replace(fence, code=fence.with_tabs or fence.code), context)) is not None:
                _require(Figure, figure)
            for problem in context.problems[known:]:
                _require(Problem, problem)
                _require_known(problem.code, codes)
        except (Exception, SystemExit) as error:
            del context.problems[known:]
            fault = described(error, render)
            message = f'the extension "{name}" fails on this fence: {fault}'
            context.report("extension-failed", message, fence.line, subject=name)
            return None
        if context.problems[known:]:
            exempt = exempted_codes(context.lines, fence.line, context.additions.codes)
            context.problems[known:] = (each for each in context.problems[known:] if each.code not in exempt)
        # Replace empty HTML with a space. Otherwise the page would show the fence's code instead of nothing.
        return figure and replace(figure, html=figure.html or " ")

    return guarded


def guarded_check(name: str, codes: Collection[str], check: Check) -> Check:
    """Wrap `check` so that an exception aborts the command, since its findings would be incomplete."""

    def guarded(book: Any) -> Iterator[Finding]:
        findings: Iterable[Finding] = ()
        guides = {page.guide for page in book.guide_pages}
        marked = {(each.source.name, each.path): each for each in guides if "guidebook-ignore" in each.body}
        try:
            findings = check(book)
            if not isinstance(findings, Iterable):
                raise TypeError("a check has to `yield` its findings, or return a list of them")
            for finding in findings:
                _require(Finding, finding)
                _require_known(finding.code, codes)
                if not _is_exempt(finding, marked, codes):
                    yield finding
        except (Exception, SystemExit) as error:
            stack = list(walk_tb(error.__traceback__))
            if inspect.isgenerator(findings) and (paused := findings.gi_frame):
                stack.append((paused, paused.f_lineno))
            guide = next(_guides_in(stack), None)
            page = f" on {guide.source.name}:{guide.path}" if guide else ""
            fault = described(error, check, stack)
            raise GuidebookError(f'a check of the extension "{name}" fails{page}: {fault}') from None

    return guarded


def _is_exempt(finding: Finding, marked: dict[tuple[str, str], Guide], codes: Collection[str]) -> bool:
    """Whether a `guidebook-ignore` comment above the finding's paragraph or table turns it off."""
    if not (guide := marked.get((finding.origin.source, finding.origin.path))):
        return False
    lines = guide.body.split("\n")
    start = block_start(lines, finding.origin.line - guide.first_line + 1)
    return finding.code in exempted_codes(lines, start, list(codes))


def _require(kind: type, value: object) -> None:
    """Raise an error unless the value and all its fields have the declared types."""
    if not isinstance(value, kind):
        raise TypeError(f"it gives a {type(value).__name__}, and no {kind.__name__}")
    try:
        msgspec.convert(msgspec.to_builtins(value, builtin_types=(bytes,)), kind)
        # This fails for a string that is not valid Unicode, which the cache could not store.
        msgspec.msgpack.encode(value)
    except msgspec.ValidationError as error:
        raise TypeError(f"it gives a faulty {kind.__name__}: {error}") from None


def _require_known(code: str, codes: Container[str]) -> None:
    if code not in codes:
        raise ValueError(f'it reports "{code}", and does not list it among its `codes`')


def described(error: BaseException, function: Callable[..., object], stack: _Stack | None = None) -> str:
    """Describe an error in one line, with a file name and a line number.

    The location is the innermost frame in the extension's package, or else the definition of `function`.
    """
    function = function.func if isinstance(function, partial) else function
    package = (getattr(function, "__module__", None) or "").partition(".")[0]
    code = getattr(function, "__code__", None)
    place = f"{code.co_filename}:{code.co_firstlineno}" if code else repr(function)
    for frame, line in stack or walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").partition(".")[0] == package:
            place = f"{frame.f_code.co_filename}:{line}"
    return one_line(f"{place}: {type(error).__name__}: {error}")


def _guides_in(stack: _Stack) -> Iterator[Guide]:
    """Yield the guides found in the local variables of a failed check.

    A check receives the whole book, so its variables are the only clue to which page it was working on.
    """
    for frame, _ in reversed(stack):
        for value in frame.f_locals.values():
            if isinstance(guide := getattr(value, "guide", value), Guide):
                yield guide

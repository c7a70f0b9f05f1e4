"""Diagrams in a page."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from guidebook.diagrams.queues.picture import Picture, picture_of
from guidebook.errors import TextError, TimeLimitError
from guidebook.findings import state_of
from guidebook.markdown.draft import Draft
from guidebook.templating import render_template

if TYPE_CHECKING:
    from guidebook.diagrams.drawing import Drawing

# What mermaid2 looks for.
HANDED_OVER = '<div class="mermaid">'
# About the text column of a phone: anything wider is shown smaller somewhere.
_WIDE = 400


def mermaid(draft: Draft, source: str, line: int) -> str:
    draft.diagrams += 1
    try:
        return _figure(draft, _draw(draft, source, draft.words["diagram"]))
    except TextError as error:
        if draft.settings.diagrams.fallback == "mermaid2":
            return draft.hold(f"{HANDED_OVER}{escape(source)}</div>")
        return _failed(draft, "diagram", error, line, source)


def queue_tree(draft: Draft, source: str, line: int, *, invalid: bool = False, checked: bool = True) -> str:
    """Without `checked`, its faults are drawn and left to the checks of examples."""
    draft.diagrams += 1
    try:
        picture = picture_of(source, draft.words, draft.settings.diagrams.max_queue_depth, invalid=invalid)
        drawing = _draw(draft, picture.mermaid, picture.name)
    except TextError as error:
        return _failed(draft, "queue tree", error, line, source) if checked else ""
    for problem in picture.problems if checked else ():
        draft.report(problem.code, problem.message, line + problem.line, subject=problem.subject)
    return _figure(draft, drawing, picture)


def _draw(draft: Draft, source: str, name: str) -> Drawing:
    # Imported late, as most builds draw nothing.
    from guidebook.diagrams.drawing import draw

    try:
        return draw(source, draft.settings.mermaid_config, name)
    except TimeLimitError:
        draft.timed_out = True
        raise


def _figure(draft: Draft, drawing: Drawing, picture: Picture | None = None) -> str:
    name = f"__diagram_{draft.diagrams}"
    html = render_template(
        "guidebook/figure.html",
        id=name,
        svg=drawing.placed(name),
        is_wide=drawing.width > _WIDE,
        picture=picture,
        words=draft.words,
    )
    return draft.hold(html, f"<p>{escape(drawing.labels)}</p>") + "\n"


def _failed(draft: Draft, what: str, error: TextError, line: int, source: str) -> str:
    last = source.rstrip("\n").count("\n") + 1
    message = f"this {what} cannot be drawn: {error.message[:300]}"
    draft.report("diagram-error", message, line + min(error.line, last), state=state_of(source))
    return ""

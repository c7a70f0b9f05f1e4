"""Diagrams in a page."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from guidebook.diagrams.queues.picture import Picture, picture_of
from guidebook.errors import TextError, TimeLimitError
from guidebook.findings import state_of
from guidebook.render.markdown.context import RenderContext
from guidebook.render.markdown.model import HANDED_OVER, Example
from guidebook.support.templating import render_template

if TYPE_CHECKING:
    from guidebook.diagrams.drawing import Drawing

# Widths in pixels. Phones shrink a drawing wider than the first, and may scroll one that needs the second.
_WIDE, _NARROWEST_COLUMN = 400, 260
# A drawing that is taller than the first can be enlarged. One that needs the second is printed in landscape.
_TALL, _PAPER = 700, 900
# Separates a queue tree's own text from that of the file that it names.
FILE_FOLLOWS = "\n--- # the named file\n"


def mermaid(context: RenderContext, source: str, line: int) -> str:
    context.diagrams.append(Example("mermaid", source, line + 1, context.include))
    try:
        return _figure(context, _draw(context, source, context.words["diagram"]))
    except TextError as error:
        if context.settings.diagrams.fallback == "mermaid2":
            return context.hold(f"{HANDED_OVER}{escape(source)}</div>")
        return _failed(context, "diagram", error, line, source)


def queue_tree(
    context: RenderContext, source: str, line: int, *, invalid: bool = False, checked: bool = True
) -> str:
    """Render a queue tree. Without `checked`, its faults are shown, and the example checks report them."""
    context.diagrams.append(Example("queue-tree", source, line + 1, context.include))
    try:
        picture = picture_of(
            source, context.words, context.settings.diagrams.max_queue_depth, invalid=invalid
        )
        drawing = _draw(context, picture.mermaid, picture.title or context.words["queue_tree"], True)
    except TextError as error:
        return _failed(context, "queue tree", error, line, source) if checked else ""
    # A problem in the file that the fence names is reported at the fence's end.
    last = source.partition(FILE_FOLLOWS)[0].count("\n") + 1
    for problem in picture.problems if checked else ():
        context.report(problem.code, problem.message, line + min(problem.line, last), subject=problem.subject)
    return _figure(context, drawing, picture)


def _draw(context: RenderContext, source: str, name: str, suits_both_palettes: bool = False) -> Drawing:
    # Imported late, as most builds draw nothing.
    from guidebook.diagrams.drawing import draw

    try:
        return draw(source, context.settings.mermaid_config, name, suits_both_palettes)
    except TimeLimitError:
        context.timed_out = True
        raise


def _figure(context: RenderContext, drawing: Drawing, picture: Picture | None = None) -> str:
    name = f"__diagram_{len(context.diagrams)}"
    svg = drawing.placed(name)
    if picture:
        svg = svg.replace('role="img"', f'role="img" aria-describedby="{name}_description"', 1)
    is_wide = drawing.width > _WIDE or drawing.least_width > _NARROWEST_COLUMN or drawing.height > _TALL
    html = render_template(
        "guidebook/queues.html" if picture else "guidebook/figure.html",
        id=name,
        svg=svg,
        least_width=drawing.least_width,
        is_wide=is_wide,
        is_landscape=drawing.least_width > _PAPER and drawing.width > drawing.height,
        background=drawing.background,
        picture=picture,
        words=context.words,
    )
    return context.hold(html, f"<p>{escape(drawing.labels)}</p>") + "\n"


def _failed(context: RenderContext, what: str, error: TextError, line: int, source: str) -> str:
    last = source.rstrip("\n").count("\n") + 1
    message = f"this {what} cannot be drawn: {error.message[:300]}"
    context.report("diagram-error", message, line + min(error.line, last), state=state_of(source))
    return ""

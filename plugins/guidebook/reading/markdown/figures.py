"""Diagrams in a page."""

from __future__ import annotations

import math
from html import escape
from typing import TYPE_CHECKING

from guidebook.errors import TextError, TimeLimitError
from guidebook.findings import state_of
from guidebook.reading.markdown.context import Fence, Figure, RenderContext
from guidebook.reading.markdown.model import HANDED_OVER, Example
from guidebook.support.templating import render_template

if TYPE_CHECKING:
    from guidebook.diagrams.drawing import Drawing

# Widths in pixels. On a phone, a drawing wider than `_WIDE` shrinks, and one whose minimum width exceeds
# `_NARROWEST_COLUMN` scrolls.
_WIDE, _NARROWEST_COLUMN = 400, 260
# In pixels. Readers can enlarge a drawing that is taller than `_TALL`. One whose minimum width exceeds
# `_PAPER` is printed in landscape.
_TALL, _PAPER = 700, 900


def mermaid(fence: Fence, context: RenderContext) -> Figure | None:
    if fence.language != "mermaid":
        return None
    context.diagrams.append(Example("mermaid", fence.code, fence.line + 1, context.include))
    try:
        drawing = drawing_of(context, fence.code, context.words["diagram"])
    except TextError as error:
        if context.settings.diagrams.fallback == "mermaid2":
            return Figure(f"{HANDED_OVER}{escape(fence.code)}</div>")
        report_failure(context, "diagram", error, fence.line, fence.code)
        return Figure("")
    if drawing.misfits:
        others = f", and {len(drawing.misfits) - 1} more" if drawing.misfits[1:] else ""
        message = f"this diagram is hard to read, or misleads: {drawing.misfits[0]}{others}"
        context.report("diagram-text", message, fence.line, state=state_of(fence.code))
    return figure_of(context, drawing)


def drawing_of(context: RenderContext, source: str, name: str, suits_both_palettes: bool = False) -> Drawing:
    # Imported late, as most builds draw nothing.
    from guidebook.diagrams.drawing import draw

    try:
        return draw(source, context.settings.mermaid_config, name, suits_both_palettes)
    except TimeLimitError:
        context.timed_out = True
        raise


def figure_of(context: RenderContext, drawing: Drawing, template: str = "", **values: object) -> Figure:
    """Wrap a drawing in a `Figure`.

    If `template` is given, it must extend figure.html and add a text description of the drawing.
    """
    name = f"__diagram_{len(context.diagrams)}"
    svg = drawing.placed(name)
    if template:
        svg = svg.replace('role="img"', f'role="img" aria-describedby="{name}_description"', 1)
    is_wide = drawing.width > _WIDE or drawing.least_width > _NARROWEST_COLUMN or drawing.height > _TALL
    full_width = max(drawing.width, drawing.least_width)
    html = render_template(
        template or "guidebook/figure.html",
        id=name,
        svg=svg,
        least_width=drawing.least_width,
        full_width=math.ceil(full_width),
        full_height=math.ceil(drawing.height * full_width / (drawing.width or 1)),
        is_wide=is_wide,
        is_landscape=drawing.least_width > _PAPER and drawing.width > drawing.height,
        background=drawing.background,
        words=context.words,
        **values,
    )
    return Figure(html, drawing.labels)


def report_failure(context: RenderContext, what: str, error: TextError, line: int, source: str) -> None:
    last = source.rstrip("\n").count("\n") + 1
    message = f"this {what} cannot be drawn: {error.message[:300]}"
    context.report("diagram-error", message, line + min(error.line, last), state=state_of(source))

"""Measure text for the Mermaid engine merman, giving the sizes that a browser would give Mermaid."""

import re
from typing import Any

import merman

from guidebook.diagrams import fonts
from guidebook.diagrams.labels import as_written

_BREAK = re.compile(r"(?i)<br\s*/?>|\n")
_Kind = merman.MermanTextMeasurementResultKind
# Maps each width measurement that merman can request to the kind of result that it expects. Requests for
# heights and baselines are not answered, since merman's built-in values are right for our font.
_KINDS = {
    operation: _Kind[kind.upper().replace("-", "_")]
    for operation, name, kind, _ in merman.TEXT_MEASUREMENT_OPERATIONS
    if not name.endswith(("-height", "-offset"))
}


class Measurer(merman.MermanTextMeasurer):
    def measure(self, request: Any) -> Any:
        if (kind := _KINDS.get(request.operation.value)) is None:
            return None
        font = fonts.Font(
            request.font_size,
            fonts.is_bold(request.font_weight or ""),
            fonts.is_monospace(request.font_family or ""),
        )
        is_html = request.wrap_mode.name == "HTML_LIKE"
        lines = [as_written(line) for line in _BREAK.split(request.text)]
        if kind is not _Kind.LENGTH:
            lines = [line.strip() for line in lines]
        width = unwrapped = max(map(font.width, lines))
        if (limit := request.max_width) and width > limit:
            lines = [row for line in lines for row in font.wrap(line, limit, break_words=not is_html)]
            # An HTML label that wraps is as wide as its limit, or as its longest word.
            width = max(*map(font.width, lines), limit if is_html else 0)
        return merman.MermanTextMeasureResult(
            result_kind=kind,
            width=width,
            height=len(lines) * font.size * (fonts.HTML_LEADING if is_html else fonts.SVG_LEADING),
            length=width,
            line_count=len(lines),
            bbox_left=width / 2,
            bbox_right=width / 2,
            # Set `raw_width` only for the kind that asks for it. For other kinds, merman would discard the
            # whole result.
            raw_width=unwrapped if kind is _Kind.WRAPPED_WITH_RAW_WIDTH else None,
        )

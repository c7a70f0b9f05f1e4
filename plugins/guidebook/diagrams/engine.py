"""Mermaid source to raw SVG, through merman, or through mmdr where merman has no wheel."""

import json
import re
from importlib.util import find_spec
from typing import Any

from guidebook import limits
from guidebook.diagrams.measuring import text_width
from guidebook.errors import TextError, TimeLimitError

# The prefix of all ids in a drawing. It is replaced by a unique one when the drawing is put on a page.
DIAGRAM_ID = "gb-unplaced"
# The layout assumes Arial's metrics.
FONTS = 'Arial, "Liberation Sans", Helvetica, Arimo, sans-serif'


def render(source: str, site_config: str) -> str:
    config = _config(json.loads(site_config))
    return _merman(source, config) if find_spec("merman") else _mmdr(source, config)


def _config(site: dict[str, Any]) -> dict[str, Any]:
    # HTML labels spill out of their boxes, so no site can turn them on.
    flowchart = {"wrappingWidth": 300, "minNodeWidth": 0, **site.get("flowchart", {}), "htmlLabels": False}
    defaults = {"theme": "default", "look": "classic", "layout": "dagre", "fontFamily": FONTS}
    # Mermaid measures a state's label as if it wrapped, but SVG labels do not wrap.
    state = {"wrappingWidth": 2000, "minNodeWidth": 0, **site.get("state", {})}
    # A Gantt chart has small text, so it is drawn at the column's width instead of being scaled down.
    gantt = {"useWidth": 680, **site.get("gantt", {})}
    kinds = {"flowchart": flowchart, "state": state, "gantt": gantt}
    return defaults | site | kinds | {"htmlLabels": False, "securityLevel": "strict"}


def _merman(source: str, config: dict[str, Any]) -> str:
    import merman

    class BoldMeasurer(merman.MermanTextMeasurer):
        """Measures bold text correctly. merman uses plain widths, so bold labels overflow their boxes."""

        def measure(self, request: Any) -> Any:
            if request.font_weight != "bold" or request.operation.name != "COMPUTED_LENGTH":
                return None
            return merman.MermanTextMeasureResult(
                result_kind=merman.MermanTextMeasurementResultKind.LENGTH,
                length=text_width(request.text, request.font_size, is_bold=True),
                **dict.fromkeys(("width", "height", "line_count"), 0),
                **dict.fromkeys(("bbox_left", "bbox_right", "raw_width")),
            )

    services = merman.MermanEngineServices()
    # The callback into Python is slow, so use it only for diagrams with bold text.
    if "bold" in source:
        services = services.with_text_measurer(BoldMeasurer())
    client = merman.MermanEngine(None, services)
    request = merman.MermanOperationRequestV4(
        operation_id="svg",
        source=source,
        uri=None,
        options_json=json.dumps({"site_config": config, "svg": {"diagram_id": DIAGRAM_ID}}),
        control=merman.MermanOperationControl(timeout_ms=limits.DIAGRAM_SECONDS * 1000),
    )
    try:
        return str(client.execute(request).data.decode())
    except (merman.MermanError, merman.merman_uniffi.InternalError) as error:
        if getattr(error, "cancellation", None):
            raise TimeLimitError(
                f"drawing it takes longer than the limit of {limits.DIAGRAM_SECONDS} seconds"
            ) from None
        if getattr(error, "code_name", "") == "MERMAN_PARSE_ERROR":
            for found in json.loads(client.analyze_json(source, None))["diagnostics"]:
                if found["severity"] == "error":
                    raise TextError(found["message"], (found.get("span") or {}).get("line", 1)) from None
        raise TextError(getattr(error, "message", str(error))) from None


def _mmdr(source: str, config: dict[str, Any]) -> str:
    import mmdr

    # mmdr reads options only from the diagram's text, after any front matter.
    start = match.end() if (match := re.match(r"(?s)\s*---\n.*?\n[ \t]*---\n", source)) else 0
    directive = json.dumps(config | {"fontFamily": "Arial"})
    try:
        svg: str = mmdr.render(f"{source[:start]}%%{{init: {directive}}}%%\n{source[start:]}").svg()
    except (ValueError, RuntimeError) as error:
        raise TextError(str(error)) from None
    own_id = re.search(r'<svg[^>]*? id="([^"]+)"', svg)
    return re.sub(rf'(?<=[#"]){re.escape(own_id[1])}', DIAGRAM_ID, svg) if own_id else svg

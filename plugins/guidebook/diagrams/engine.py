"""Render Mermaid source as raw SVG with the library merman, or with mmdr where merman has no wheel."""

import json
import re
from importlib.util import find_spec
from typing import Any

from guidebook import limits
from guidebook.diagrams import DIAGRAM_ID, fonts
from guidebook.errors import TextError, TimeLimitError

# Series colours for XY charts. Mermaid's are too pale. These have 3:1 contrast on light and dark pages.
_CHART_COLOURS = "#6577e0,#d9622b,#27966a,#c95aa2,#998a1c,#2b90b0,#9a6bd6,#808080"
# Mermaid fits the rows of a C4 diagram to the reader's screen. This is the width of a usual one, in pixels.
_SCREEN = 1440


def render(source: str, site_config: dict[str, Any]) -> str:
    config = _config(site_config)
    return _merman(source, config) if find_spec("merman") else _mmdr(source, config)


def _config(site: dict[str, Any]) -> dict[str, Any]:
    # HTML labels spill out of their boxes, so no site can turn them on.
    flowchart = {"wrappingWidth": 300, "minNodeWidth": 0, **site.get("flowchart", {}), "htmlLabels": False}
    defaults = {"theme": "default", "look": "classic", "layout": "dagre", "fontFamily": fonts.SANS}
    # Set a very large wrapping width. Otherwise Mermaid sizes a state's box for a wrapped label, although SVG
    # labels are drawn without wrapping.
    state = {"wrappingWidth": 2000, "minNodeWidth": 0, **site.get("state", {})}
    # Draw a Gantt chart at the width of the page's text column. A wider chart would be scaled down, and its
    # text is already small.
    gantt = {"useWidth": 680, **site.get("gantt", {})}
    # Mermaid's default of 50 pixels is too narrow for the label "critical".
    sequence = {"labelBoxWidth": 64, **site.get("sequence", {})}
    kinds = {"flowchart": flowchart, "state": state, "gantt": gantt, "sequence": sequence}
    variables = site.get("themeVariables", {})
    chart = {"plotColorPalette": _CHART_COLOURS, **variables.get("xyChart", {})}
    kinds["themeVariables"] = variables | {"xyChart": chart}
    return defaults | site | kinds | {"htmlLabels": False, "securityLevel": "strict"}


def _merman(source: str, config: dict[str, Any]) -> str:
    import merman

    from guidebook.diagrams.merman_measurer import Measurer

    client = merman.MermanEngine(None, merman.MermanEngineServices().with_text_measurer(Measurer()))
    request = merman.MermanOperationRequestV4(
        operation_id="svg",
        source=source,
        uri=None,
        options_json=json.dumps(
            {
                "site_config": config,
                "layout": {"screen_available_width": _SCREEN},
                "svg": {"diagram_id": DIAGRAM_ID},
            }
        ),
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
        message = getattr(error, "message", str(error))
        if "capability `math`" in message:
            message = "it has a formula between `$$`, which cannot be drawn in a diagram"
        raise TextError(message) from None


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
    if not own_id:
        return svg
    # Replace the id only after `#` or `id="`. The id can be the name of the diagram's type, and that word
    # also occurs in the ARIA role and in class names, which must not change.
    return re.sub(rf'(#| id="){re.escape(own_id[1])}', rf"\g<1>{DIAGRAM_ID}", svg)

"""Render a Mermaid diagram as SVG that is ready to put inline in a page."""

import math
import re
from collections import Counter
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msgspec import Struct

from guidebook import limits
from guidebook.diagrams import DIAGRAM_ID, geometry
from guidebook.diagrams.arrow_labels import missing_labels
from guidebook.diagrams.cascade import Style
from guidebook.diagrams.crossings import crossed_labels
from guidebook.diagrams.layout import lay_out
from guidebook.diagrams.measuring import smallest_text
from guidebook.diagrams.palette import apply_palettes, own_background
from guidebook.diagrams.slips import slips
from guidebook.diagrams.svg_cleaning import (
    HTML_TAGS,
    STYLE_PROPERTIES,
    SVG_PROPERTIES,
    clean_svg,
    loads_nothing,
)
from guidebook.errors import TextError

# The smallest readable font size in pixels, plus a margin for rounding.
_SMALLEST_TEXT = 10.05
_REFERENCE = re.compile(r"""url\(['"]?#([^()'"]+)['"]?\)""")


class Drawing(Struct, frozen=True):
    svg: str
    width: float
    height: float
    # "light" or "dark" if the drawing needs that background, or "" if it adapts to the page.
    background: str
    # The smallest display width at which all the drawing's text is still large enough to read.
    least_width: int
    labels: str
    # Messages about text that could not be made to fit, missing labels, and mistakes in the diagram's data.
    misfits: tuple[str, ...]

    def placed(self, unique_id: str) -> str:
        return self.svg.replace(DIAGRAM_ID, f"{unique_id}_svg")


@lru_cache(maxsize=256)
def draw(source: str, site_config: str, name: str, suits_both_palettes: bool = False) -> Drawing:
    """Render a diagram. Screen readers announce it as `name`, unless the source sets an `accTitle`."""
    if len(source) > limits.DIAGRAM_CHARACTERS:
        raise TextError(f"it is longer than the limit of {limits.DIAGRAM_CHARACTERS:,} characters")
    try:
        layout = lay_out(source, site_config)
        root, styles = layout.root, layout.styles
        misfits = (*map(str, layout.misfits), *map(str, layout.covered), *missing_labels(source, layout))
        misfits += (
            *crossed_labels(layout),
            *_hidden_labels(root, styles),
            *slips(source, root.get("aria-roledescription", "")),
        )
        smallest = smallest_text(layout.parts)
        background = "" if suits_both_palettes else own_background(root, source + site_config)
        apply_palettes(layout, source if suits_both_palettes else "", background)
    except (ElementTree.ParseError, RecursionError) as error:
        raise TextError(f"its drawing is not usable SVG ({error})") from None
    _keep_used_ids(root, styles)
    width = _size(root, styles[root])
    labels = list(dict.fromkeys(filter(None, map(_label, root.iter()))))
    root.set("role", "img")
    root.set("aria-label", root.findtext("title") or f"{name}: {', '.join(labels)}"[:300].removesuffix(": "))
    for element, style in styles.items():
        wanted = STYLE_PROPERTIES if element.tag in HTML_TAGS else SVG_PROPERTIES
        if kept := [
            f"{key}:{value}" for key, value in style.items() if key in wanted and loads_nothing(value)
        ]:
            element.set("style", ";".join(kept))
    svg = clean_svg(ElementTree.tostring(root, "unicode", method="html"))
    least_width = math.ceil(width * _SMALLEST_TEXT / smallest)
    return Drawing(
        svg=svg,
        width=width,
        height=geometry.length(root, "height"),
        background=background,
        least_width=least_width,
        labels=" ".join(labels),
        misfits=misfits,
    )


def _hidden_labels(root: Element, styles: dict[Element, Style]) -> list[str]:
    """Return a message for each label of a treemap that Mermaid hides, because its box is too small."""
    labels = (each for each in root.iter("text") if "treemapLabel" in each.get("class", "").split())
    hidden = (each for each in labels if styles[each].get("display") == "none")
    return [f'"{_label(each)[:60]}" is missing from the picture' for each in hidden]


def _label(element: Element) -> str:
    if element.tag not in ("text", "foreignObject"):
        return ""
    rows = (
        ["".join(row.itertext()) for row in element]
        if len(element) and not element.text
        else element.itertext()
    )
    return " ".join(" ".join(rows).split())


def _size(root: Element, style: Style) -> float:
    box = geometry.numbers(root.attrib["viewBox"])
    # Remove size and position, which the page's stylesheet sets.
    for name in style.keys() - {"fill", "font-family", "font-size"}:
        del style[name]
    root.attrib.pop("aria-roledescription", None)
    root.set("width", f"{box[2]:.0f}")
    # Round the height up. If it were slightly too small, the browser would shrink the drawing to fit.
    root.set("height", str(math.ceil(box[3] * round(box[2]) / (box[2] or 1))))
    return box[2]


def _keep_used_ids(root: Element, styles: dict[Element, Style]) -> None:
    """Renumber the ids that are referenced. Drop the other ids, and unused definitions."""
    values = [each for element in root.iter() for each in (element.attrib, styles[element])]
    used = {
        name
        for each in values
        for value in each.values()
        if "#" in value
        for name in _REFERENCE.findall(value)
    }
    used |= {element.get("href", "")[1:] for element in root.iter("use")}
    names = {name: f"{DIAGRAM_ID}-{number}" for number, name in enumerate(sorted(used))}
    seen: Counter[str] = Counter()
    for parent in list(root.iter()):
        for child in list(parent):
            name = child.attrib.pop("id", "")
            seen[name] += 1
            if name and name in names and seen[name] == 1:
                child.set("id", names[name])
            elif child.tag in ("style", "marker", "symbol", "filter"):
                parent.remove(child)
    for each in values:
        for key, value in each.items():
            if key == "href" and value[1:] in names:
                each[key] = f"#{names[value[1:]]}"
            elif "url(" in value:
                each[key] = _REFERENCE.sub(lambda match: f"url(#{names[match[1]]})", value)
    root.set("id", DIAGRAM_ID)

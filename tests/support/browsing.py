"""Measuring diagrams as a browser lays them out and paints them."""

from pathlib import Path

from guidebook.compose.model import Brand
from guidebook.publish.assets import stylesheet
from tests.support.sites import PALETTES

_MEASURES = [
    (Path(__file__).parent / name).read_text() for name in ("diagram_faults.js", "diagram_pixels.js")
]
_FIT = (Path(__file__).parent / "diagram_fit.js").read_text()


def figures_page(html):
    pages = "body{background:#fff} body[data-md-color-scheme=slate]{background:#1e2129}"
    return f"<!doctype html><style>{stylesheet(False, Brand())[1].decode()}{pages}</style><body>{html}"


def diagram_faults(page, schemes=("default", "slate")):
    return [fault for scheme in schemes for each in _MEASURES for fault in page.evaluate(each, scheme)]


def misfits(page, figures):
    """Put the named figures on one page. Return those with text that is cut off, spills or overprints."""
    page.set_content(figures_page("".join(figures.values())))
    return {name: found for name, found in zip(figures, page.evaluate(_FIT), strict=True) if found}


def themed(*features, palette=PALETTES):
    return {"theme": {"name": "material", "font": False, "features": list(features), "palette": palette}}

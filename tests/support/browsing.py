"""Measuring diagrams as a browser lays them out and paints them."""

from pathlib import Path

from guidebook.compose.model import Brand
from guidebook.publish.assets import stylesheet
from tests.support.sites import PALETTES

_MEASURES = [
    (Path(__file__).parent / name).read_text() for name in ("diagram_faults.js", "diagram_pixels.js")
]


def figures_page(html):
    pages = "body{background:#fff} body[data-md-color-scheme=slate]{background:#1e2129}"
    return f"<!doctype html><style>{stylesheet(False, Brand())[1].decode()}{pages}</style><body>{html}"


def diagram_faults(page, schemes=("default", "slate")):
    return [fault for scheme in schemes for each in _MEASURES for fault in page.evaluate(each, scheme)]


def themed(*features, palette=PALETTES):
    return {"theme": {"name": "material", "font": False, "features": list(features), "palette": palette}}

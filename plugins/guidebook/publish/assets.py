"""Guidebook's stylesheet and scripts, under names with a content hash."""

import json
import posixpath
from functools import cache
from pathlib import Path

from guidebook.compose.model import Brand
from guidebook.diagrams import colours
from guidebook.extension import extensions
from guidebook.support.templating import render_template
from guidebook.support.text import digest
from guidebook_templates import FOLDER

# The minimum contrast ratio. It is above WCAG's 4.5, because some text is shown on a tinted background.
_CONTRAST = 5.2


@cache
def stylesheet(for_review: bool, brand: Brand) -> tuple[str, bytes]:
    """Return the stylesheet. `for_review` adds the styles of previews and `mkdocs serve`."""
    names = ["guidebook", "diagrams", "website", *(["preview", "report"] if for_review else [])]
    files = [FOLDER / f"guidebook/{name}.css" for name in names]
    for extension in extensions():
        if extension.stylesheet:
            # Insert this stylesheet before those of earlier extensions and before website.css. Later CSS
            # rules win, so those files can override it.
            files.insert(names.index("website"), extension.stylesheet)
    content = b"".join(file.read_bytes() for file in files)
    if brand != Brand():
        shades = _shades(brand.colour) if brand.colour else None
        content += render_template("guidebook/brand.css.j2", shades=shades, brand=brand).encode()
    return f"assets/stylesheets/guidebook.{digest(content)[:8]}.css", content


@cache
def page_script() -> tuple[str, bytes]:
    """Return the script that every page loads."""
    files = {selector: posixpath.basename(name) for selector, (name, _) in on_demand_scripts().items()}
    return _script(
        f"const gbScriptsBySelector = {json.dumps(files)}\n",
        *map(_source, ("menus", "search", "drawer", "zooming", "images", "copy-page", "on-demand")),
    )


@cache
def on_demand_scripts() -> dict[str, tuple[str, bytes]]:
    """Return the scripts that only some pages load, each under the CSS selector that finds such a page."""
    files = {".gb-picker": FOLDER / "guidebook/version-picker.js"}
    for extension in extensions():
        files |= extension.scripts
    return {selector: _script(file.read_text(encoding="utf-8")) for selector, file in files.items()}


@cache
def search_modules() -> tuple[tuple[str, bytes], ...]:
    """Return the search engine's script and the results view's script. Both load when a search starts."""
    return _script(_source("search-engine")), _script(_source("search-results"))


def _source(name: str) -> str:
    return Path(FOLDER, f"guidebook/{name}.js").read_text(encoding="utf-8")


def _script(*sources: str) -> tuple[str, bytes]:
    """Join scripts, without their indentation and comment lines. Return the file's name and content."""
    lines = (line.lstrip() for line in "".join(sources).splitlines(keepends=True))
    content = "".join(line for line in lines if not line.startswith("//")).encode()
    return f"assets/javascripts/guidebook.{digest(content)[:8]}.js", content


def _shades(written: str) -> dict[str, str]:
    """Return shades of the brand colour that are readable on buttons, in light mode and in dark mode."""
    colour, _ = colours.parse(written) or (colours.BLACK, 1)

    def readable(page: colours.Rgb, towards: colours.Rgb) -> colours.Rgb:
        return colours.shaded(colour, towards, page, _CONTRAST, steps=50)

    light = readable(colours.WHITE, colours.BLACK)
    # A bright colour is used unchanged, with dark button text. Other colours are darkened until white text is
    # readable.
    button = colour if colours.contrast(colour, colours.WHITE) < 3 else light
    return {
        "brand": colours.css(button),
        "on_brand": colours.css(colours.legible(colours.WHITE, button)),
        "light": colours.css(light),
        "dark": colours.css(readable(colours.SLATE, colours.WHITE)),
    }

"""Colour arithmetic, as WCAG defines it."""

import colorsys
from functools import lru_cache

from tinycss2.color3 import RGBA, parse_color

Rgb = tuple[float, float, float]

WHITE: Rgb = (1, 1, 1)
BLACK: Rgb = (0, 0, 0)
# The page background in Material's `slate` palette.
SLATE: Rgb = (30 / 255, 33 / 255, 41 / 255)
# The minimum contrast for text: WCAG's 4.5, plus a margin for rounding and slightly different backgrounds.
_LEGIBLE = 4.58


@lru_cache(maxsize=4096)
def parse(value: str) -> tuple[Rgb, float] | None:
    colour = parse_color(value)
    if not isinstance(colour, RGBA):
        return None
    red, green, blue = (min(max(channel, 0), 1) for channel in colour[:3])
    return (red, green, blue), colour.alpha


@lru_cache(maxsize=4096)
def css(colour: Rgb, alpha: float = 1) -> str:
    return "#" + "".join(
        f"{round(channel * 255):02x}" for channel in (*colour, alpha)[: 3 if alpha == 1 else 4]
    )


def over(top: Rgb, alpha: float, bottom: Rgb) -> Rgb:
    red, green, blue = (alpha * upper + (1 - alpha) * lower for upper, lower in zip(top, bottom, strict=True))
    return red, green, blue


def luminance(colour: Rgb) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: Rgb, other: Rgb) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=4096)
def mirrored(colour: Rgb) -> Rgb:
    """Return the colour to use instead of `colour` on a dark page.

    It has the same hue, and about as much contrast with the dark page as `colour` has with white.
    """
    target = min(contrast(colour, WHITE) * (luminance(SLATE) + 0.05) - 0.05, 0.85)
    hue, _, saturation = colorsys.rgb_to_hls(*colour)
    # Reduce the saturation of near-black colours, or their faint hue would become vivid.
    saturation *= min(4 * max(colour), 1) ** 2
    low, high = 0.0, 1.0
    for _ in range(12):
        middle = (low + high) / 2
        result = colorsys.hls_to_rgb(hue, middle, saturation * (0.45 if target < 0.06 else 0.85))
        low, high = (middle, high) if luminance(result) < target else (low, middle)
    return result


@lru_cache(maxsize=4096)
def legible(text: Rgb, background: Rgb) -> Rgb:
    """Return the text colour if it is readable on the background, or else near-black or white."""
    extreme = max((BLACK, WHITE), key=lambda each: contrast(each, background))
    choices = (text, (0.13, 0.13, 0.13), extreme)
    return next((each for each in choices if contrast(each, background) >= _LEGIBLE), extreme)


def shaded(colour: Rgb, towards: Rgb, background: Rgb, least_contrast: float, steps: int) -> Rgb:
    """Return the first shade of `colour` whose contrast with `background` is at least `least_contrast`.

    Each shade mixes in a little more of the colour `towards`, which is returned if no shade is good enough.
    """
    shades = (over(towards, step / steps, colour) for step in range(steps))
    return next((each for each in shades if contrast(each, background) >= least_contrast), towards)

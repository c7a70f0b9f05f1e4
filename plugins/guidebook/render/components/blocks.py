"""Helpers for component templates. Each returns a Markdown block, set apart by blank lines."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape

from guidebook.reading.markdown.model import ADMONITION_STYLES

_STYLES = ("note", "tip", "info", "warning", "danger")
# The CSS classes that these blocks use. The HTML sanitiser is told to keep them.
CLASSES = ("admonition", "admonition-title", "gb-tabs", "gb-tab", "gb-chapter", "gb-video", *_STYLES)


def blocks(words: Mapping[str, str]) -> dict[str, Callable[..., str]]:
    return {
        "admonition": partial(_admonition, words),
        "code": code,
        "fold": _fold,
        "tabs": _tabs,
        "tab": _tab,
        "video": _video,
        "block": _block,
    }


def code(text: str, language: str = "", title: str = "", options: str = "") -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    caption = ' title="{}"'.format(str(title).replace('"', "'")) if title else ""
    info = " ".join(f"{language or 'text'}{caption} {options}".replace("`", "").split())
    lines = text.strip("\n")
    return _block(f"{fence}{info}\n{lines}\n{fence}")


def _block(*parts: str) -> str:
    return "\n\n".join(["", *parts, ""])


def _admonition(words: Mapping[str, str], kind: str, text: str, title: str = "") -> str:
    kind = str(kind).lower()
    style = ADMONITION_STYLES.get(kind, kind if kind in _STYLES else "note")
    heading = _inline(title or words[kind if kind in ("important", "caution") else style])
    return _block(
        f'<div class="admonition {style}" markdown>\n<p class="admonition-title">{heading}</p>',
        text,
        "</div>",
    )


def _fold(title: str, text: str, is_open: bool = False) -> str:
    opening = f"<details{' open' if is_open else ''} markdown>"
    return _block(f"{opening}\n<summary>{_inline(title)}</summary>", text, "</details>")


def _tabs(text: str, group: str = "", labels: Sequence[str] = ()) -> str:
    for label in (_attribute(each.strip()) for each in labels):
        text = text.replace('title="Tab" value="Tab"', f'title="{label}" value="{label}"', 1)
    return _block(f'<div class="gb-tabs" title="{_attribute(group)}" markdown>', text, "</div>")


def _tab(label: str, text: str, value: str = "", is_chosen: bool = False) -> str:
    attributes = f'title="{_attribute(label)}" value="{_attribute(value or label)}"'
    return _block(f'<div class="gb-tab" {attributes}{" open" if is_chosen else ""} markdown>', text, "</div>")


def _video(url: str, title: str = "") -> str:
    attributes = f'src="{_attribute(url)}" title="{_attribute(title or url)}"'
    return _block(f'<iframe class="gb-video" {attributes} allowfullscreen></iframe>')


def _attribute(value: object) -> str:
    return escape(" ".join(str(value).split()))


def _inline(title: object) -> str:
    """Convert a title's code spans to HTML, since Markdown is not parsed inside the title's tag."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", _attribute(title))

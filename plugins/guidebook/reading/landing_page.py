"""Read a landing page's `hero` (its top banner) and `sections` from its front matter."""

import re
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from guidebook.errors import TextError
from guidebook.reading.model import Guide
from guidebook.support.values import mapping, sequence


class Button(Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    to: str


class Card(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    text: str = ""
    to: str = ""
    # The name of a theme icon, such as `material/rocket`.
    icon: str = ""
    image: str = ""


class Logo(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    image: str
    to: str = ""


class Hero(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    text: str = ""
    # A few words above the title.
    note: str = ""
    image: str = ""
    buttons: list[Button] = []


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    text: str = ""
    image: str = ""
    cards: list[Card] = []
    logos: list[Logo] = []
    # How many of the latest posts to show, and from which blog. The default is the first blog.
    posts: int = 0
    blog: str | None = None
    buttons: list[Button] = []


class Parts(Struct, frozen=True):
    hero: Hero | None = None
    sections: list[Section] = []

    def urls(self) -> Iterator[tuple[str, bool]]:
        """Yield each URL in the hero and the sections, and whether it is the URL of an image."""
        items: list[object] = [self.hero, *(self.hero.buttons if self.hero else ())]
        items += (item for each in self.sections for item in (each, *each.cards, *each.logos, *each.buttons))
        for item in items:
            yield from ((url, key == "image") for key in ("to", "image") if (url := getattr(item, key, "")))


def has_parts(guide: Guide) -> bool:
    is_standalone = guide.source.is_own and not guide.source.options.versioned
    return is_standalone and ("hero" in guide.meta or "sections" in guide.meta)


def parts_of(guide: Guide, original: Guide | None) -> Parts:
    """Read a page's hero and sections. Keys that a translation omits are taken from the original page."""
    meta, base = guide.meta, original.meta if original else {}
    own, theirs = sequence(meta.get("sections")), sequence(base.get("sections"))
    if own and theirs and len(own) != len(theirs):
        raise TextError(f"it has {len(own)} `sections`, and its original has {len(theirs)}")
    written: dict[str, Any] = {
        "hero": _over(base.get("hero"), meta.get("hero")),
        "sections": list(map(_over, theirs, own)) if own and theirs else own or theirs,
    }
    try:
        return msgspec.convert(written, Parts, strict=False)
    except msgspec.ValidationError as error:
        raise TextError(str(error).replace("`$.", "`").replace(" - at ", " in ")) from None


@lru_cache(maxsize=256)
def icon_named(name: str) -> str | None:
    """Return the SVG of one of the theme's icons."""
    theme = find_spec("material")
    if not theme or not theme.origin or not re.fullmatch(r"[\w-]{1,50}(/[\w-]{1,80}){1,2}", name):
        return None
    file = Path(theme.origin).with_name("templates") / f".icons/{name}.svg"
    return file.read_text(encoding="utf-8") if file.is_file() else None


def _over(original: object, own: object) -> object:
    return mapping(original) | own if isinstance(own, dict) else original if own is None else own

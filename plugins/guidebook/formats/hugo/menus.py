"""Convert a Hugo menu, defined in the configuration and in front matter, into a navigation `Outline`."""

from collections import Counter
from typing import Any

from guidebook.formats.hugo.config import lowered
from guidebook.reading.model import ChapterHint, Guide, LinkHint, Outline, Place
from guidebook.sources.tree import join
from guidebook.support.file_names import without_suffix
from guidebook.support.text import slug
from guidebook.support.values import mapping, number, sequence, text_of

Entry = dict[str, Any]


def page_menus(meta: dict[str, Any]) -> dict[str, Entry]:
    menus = lowered(meta.get("menu") or meta.get("menus"))
    if isinstance(menus, dict):
        return {name: mapping(entry) for name, entry in menus.items()}
    return {str(name).lower(): {} for name in sequence(menus)}


def sidebar_menu(usual: str, is_configured: bool, guides: list[Guide]) -> str:
    """Return the name of the Hugo menu that serves as the sidebar.

    `usual` is the expected name, such as "docs". If there is no such menu, use the one most guides are in.
    """
    pages = {(guide.id, name) for guide in guides for name in page_menus(guide.meta)}
    counts = Counter(sorted(name for _, name in pages))
    if is_configured or not counts or usual in counts:
        return usual
    name, count = counts.most_common(1)[0]
    # A menu with only a few of the pages is probably the top bar or the footer, and not the sidebar.
    others = {guide.id for guide in guides if not guide.id.endswith("_index")}
    return name if count > max(len(others) / 2, 1) else usual


def read_outline(menu: str, configured: dict[str, list[Entry]], guides: list[Guide], section: str) -> Outline:
    """Read a menu as an outline. An entry's position comes from the first language that defines the entry."""
    entries: dict[str, Entry] = {}
    labels: dict[str, dict[str, str]] = {}

    def add(key: str, language: str, entry: Entry) -> None:
        first = entries.setdefault(key, entry) is entry
        if name := text_of(entry.get("name")):
            labels.setdefault(key, {}).update({language: name} | ({"": name} if first else {}))

    for language, listed in configured.items():
        for entry in listed:
            add(_key(entry.get("identifier") or entry.get("name")), language, entry)
    for guide in guides:
        if (own := page_menus(guide.meta).get(menu)) is not None:
            names = _key(own.get("identifier") or own.get("name") or guide.nav.label or guide.title)
            add(f"/{guide.id}", guide.language, own | {"page": guide.id, "as_parent": names})

    parents = {_key(entry.get("parent")) for entry in entries.values()}
    pages = {
        join(section, name).lower(): guide.id for guide in guides for name in (guide.id, guide.route.slug)
    }
    pages |= {guide.route.address.lower(): guide.id for guide in guides if guide.route.address is not None}
    outline = Outline()
    for key, entry in entries.items():
        place = Place(
            _key(entry.get("parent")), number(entry.get("weight")) or None, labels=labels.get(key, {})
        )
        url = text_of(entry.get("url") or entry.get("pageref")) or ""
        path = without_suffix(join(url)).lower()
        if key.startswith("/"):
            page, chapter = entry.get("page"), entry["as_parent"]
        else:
            page, chapter = url and (pages.get(path) or pages.get(path.partition("/")[2])), key
        if chapter and chapter in parents and chapter != place.chapter and chapter not in outline.chapters:
            outline.chapters[chapter] = ChapterHint(place, page or None)
        elif page:
            outline.places.setdefault(page, place)
        elif "://" in url:
            outline.links.append(LinkHint(place, url))
    return outline


def _key(name: object) -> str:
    return slug(text_of(name) or "")

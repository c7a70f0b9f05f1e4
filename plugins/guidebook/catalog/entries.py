"""Merging the volumes of one version into one set of page ids, each with its translations."""

import posixpath

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.addresses import front_pattern
from guidebook.catalog.model import Chapter, Text
from guidebook.errors import GuidebookError
from guidebook.findings import SITE
from guidebook.formats.model import Guide, LinkHint, Place, Volume
from guidebook.options import SourceOptions
from guidebook.sources.tree import join


class Entry(Struct):
    """One page id in one version."""

    texts: dict[str, Text]
    # The text that gave the page its address and its place. `replace` changes neither.
    first: Text
    pattern: str
    place: Place | None
    listed: bool


class Merged(Struct, frozen=True):
    entries: dict[str, Entry]
    chapters: dict[str, Chapter]
    links: list[LinkHint]


def merge_volumes(volumes: list[Volume], url: str, default_language: str) -> Merged:
    merged = Merged({}, {}, [])
    for volume in sorted(volumes, key=lambda volume: volume.options.replace):
        for guide in sorted(volume.guides, key=lambda guide: guide.language != default_language):
            _add_guide(merged, Text(guide, volume), url)
        _add_outline(merged, volume)
    return merged


def page_id(guide: Guide, options: SourceOptions) -> str:
    return _mounted(guide.id, options, not guide.is_index)


def page_slug(text: Text) -> str:
    return _mounted(text.guide.slug, text.volume.options, not text.guide.is_index)


def _mounted(path: str, options: SourceOptions, prefixed: bool = False) -> str:
    if not options.into and not options.prefix:
        return path
    folder, name = posixpath.split(path)
    return join(options.into, folder, options.prefix + name if prefixed and name else name)


def _add_guide(merged: Merged, text: Text, url: str) -> None:
    guide, volume = text.guide, text.volume
    name = page_id(guide, volume.options)
    entry = merged.entries.get(name)
    if (
        entry
        and (rival := entry.texts.get(guide.language))
        and rival.volume.options.replace == volume.options.replace
    ):
        advice = "rename one" if rival.volume is volume else "use `into`, `exclude` or `replace: true` on one"
        raise GuidebookError(f'{text.origin()}: {rival.origin()} has the page id "{name}" too; {advice}')
    if entry:
        if guide.language in entry.texts and entry.place:
            # Equal weights then sort by title, like those of the replacing source's other pages.
            entry.place = replace(entry.place, order="")
        entry.texts[guide.language] = text
        return
    place = volume.outline.places.get(guide.id)
    is_site_home = volume.tree.source == SITE and guide.is_index and not guide.slug
    merged.entries[name] = Entry(
        texts={guide.language: text},
        first=text,
        pattern=front_pattern(url) if is_site_home else volume.options.url or url,
        place=place and _mounted_place(place, volume.options),
        listed=guide.listed and (place is not None or not volume.outline.complete),
    )


def _add_outline(merged: Merged, volume: Volume) -> None:
    options = volume.options
    guides = {guide.id: guide for guide in volume.guides}
    for name, hint in volume.outline.chapters.items():
        chapter = Chapter(
            id=_mounted(name, options),
            place=_mounted_place(hint.place, options),
            index=page_id(guides[hint.index], options) if hint.index else None,
            slug=hint.slug and _mounted(hint.slug, options),
            titles=hint.titles,
            descriptions=hint.descriptions,
        )
        merged.chapters.setdefault(chapter.id, chapter)
    for link in volume.outline.links:
        target = page_id(guides[link.page], options) if link.page else None
        merged.links.append(LinkHint(_mounted_place(link.place, options), _web_url(link.url), target))


def _web_url(url: str) -> str:
    """Empty unless it is an address: a menu's `javascript:` must not reach the navigation."""
    return url if url.lower().startswith(("https://", "http://", "mailto:", "/")) else ""


def _mounted_place(place: Place, options: SourceOptions) -> Place:
    return replace(place, chapter=_mounted(place.chapter, options)) if options.into else place

"""Merging the sources of one version into one set of page ids, each with its translations."""

import posixpath

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.addresses import front_pattern
from guidebook.catalog.model import Chapter
from guidebook.errors import GuidebookError
from guidebook.formats.model import Guide, LinkHint, Place, SourceVersion
from guidebook.options import SourceOptions
from guidebook.sources.tree import join


class MergedPage(Struct):
    """One page id in one version."""

    # By language.
    guides: dict[str, Guide]
    # The guide that gave the page its address and its place. `replace` changes neither.
    first: Guide
    pattern: str
    place: Place | None
    listed: bool


class Merged(Struct, frozen=True):
    pages: dict[str, MergedPage]
    chapters: dict[str, Chapter]
    links: list[LinkHint]
    # By page id: a guide that is not published, and the one that is in its place.
    replaced: list[tuple[str, Guide, Guide]]


def merge_sources(sources: list[SourceVersion], url: str, default_language: str) -> Merged:
    merged = Merged({}, {}, [], [])
    for source in sorted(sources, key=lambda source: source.options.replace):
        for guide in sorted(source.guides, key=lambda guide: guide.language != default_language):
            _add_guide(merged, guide, url)
        _add_outline(merged, source)
    return merged


def page_id(guide: Guide, options: SourceOptions) -> str:
    return _mounted(guide.id, options, not guide.is_index)


def page_slug(guide: Guide) -> str:
    return _mounted(guide.slug, guide.source.options, not guide.is_index)


def _mounted(path: str, options: SourceOptions, prefixed: bool = False) -> str:
    if not options.into and not options.prefix:
        return path
    folder, name = posixpath.split(path)
    return join(options.into, folder, options.prefix + name if prefixed and name else name)


def _add_guide(merged: Merged, guide: Guide, url: str) -> None:
    source = guide.source
    name = page_id(guide, source.options)
    if page := merged.pages.get(name):
        rival = page.guides.get(guide.language)
        if rival and rival.source.options.replace == source.options.replace:
            advice = (
                "rename one" if rival.source is source else "use `into`, `exclude` or `replace: true` on one"
            )
            raise GuidebookError(f'{guide.origin()}: {rival.origin()} has the page id "{name}" too; {advice}')
        if rival:
            merged.replaced.append((name, rival, guide))
        if rival and page.place:
            # Equal weights then sort by title, like those of the replacing source's other pages.
            page.place = replace(page.place, order="")
        page.guides[guide.language] = guide
        return
    place = source.outline.places.get(guide.id)
    is_site_home = source.is_own and guide.is_index and not guide.slug
    merged.pages[name] = MergedPage(
        guides={guide.language: guide},
        first=guide,
        pattern=front_pattern(url) if is_site_home else source.options.url or url,
        place=place and _mounted_place(place, source.options),
        listed=guide.listed and (place is not None or not source.outline.complete),
    )


def _add_outline(merged: Merged, source: SourceVersion) -> None:
    options = source.options
    guides = {guide.id: guide for guide in source.guides}
    for name, hint in source.outline.chapters.items():
        chapter = Chapter(
            id=_mounted(name, options),
            place=_mounted_place(hint.place, options),
            index=page_id(guides[hint.index], options) if hint.index else None,
            slug=hint.slug and _mounted(hint.slug, options),
            titles=hint.titles,
            descriptions=hint.descriptions,
        )
        merged.chapters.setdefault(chapter.id, chapter)
    for link in source.outline.links:
        target = page_id(guides[link.page], options) if link.page else None
        merged.links.append(LinkHint(_mounted_place(link.place, options), _web_url(link.url), target))


def _web_url(url: str) -> str:
    """Empty unless it is an address: a menu's `javascript:` must not reach the navigation."""
    return url if url.lower().startswith(("https://", "http://", "mailto:", "/")) else ""


def _mounted_place(place: Place, options: SourceOptions) -> Place:
    return replace(place, chapter=_mounted(place.chapter, options)) if options.into else place

"""Merge the sources of one version into one set of pages, each with its translations."""

import posixpath

from msgspec import Struct
from msgspec.structs import replace

from guidebook.catalog.addresses import front_pattern
from guidebook.catalog.model import Chapter
from guidebook.config.options import Options, PageOptions, SourceOptions
from guidebook.errors import GuidebookError
from guidebook.findings import Finding
from guidebook.reading.model import Guide, LinkHint, Place, SourceVersion
from guidebook.sources.tree import join
from guidebook.support.file_names import is_index_name, without_suffix
from guidebook.support.languages import by_language, match_language


class MergedPage(Struct):
    """One page of one version, in all its languages."""

    # The page's guide in each language.
    guides: dict[str, Guide]
    # The first guide found with this page id. It decides the page's address and position, even if a guide
    # from another source then replaces its text.
    first: Guide
    pattern: str
    place: Place | None
    listed: bool
    # The `slug` from the `pages` option, which overrides the guide's own.
    slug: str | None = None


class Merged(Struct, frozen=True):
    pages: dict[str, MergedPage]
    chapters: dict[str, Chapter]
    links: list[LinkHint]
    # Each item has a page id, the guide that was replaced, and the guide that replaced it.
    replaced: list[tuple[str, Guide, Guide]]
    # Findings for sidebar entries whose page is in no source.
    findings: list[Finding]


def merge_sources(sources: list[SourceVersion], options: Options, default_language: str) -> Merged:
    merged = Merged({}, {}, [], [], [])
    configured = {without_suffix(join(name)): page for name, page in options.pages.items()}
    # Add sources with `replace` or `keep_copies` last. The first guide with an id sets the page's address and
    # position, so a replacement takes over those of the page that it replaces.
    sources = sorted(sources, key=lambda source: bool(source.options.replace or source.options.keep_copies))
    for source in sources:
        for guide in sorted(source.guides, key=lambda guide: guide.language != default_language):
            page = configured.get(page_id(guide, source.options)) if configured else None
            if page and (page.unlisted or not page.in_nav):
                guide = guide.hidden() if page.unlisted else guide
                guide = replace(guide, visibility=replace(guide.visibility, is_in_nav=False))
            if page and page.lead:
                guide = replace(guide, lead=_description(guide, page, default_language))
            _add_guide(merged, guide, options.url, default_language)
    for name in configured.keys() & merged.pages.keys():
        merged.pages[name].slug = configured[name].slug
    for source in sources:
        _add_outline(merged, source, default_language)
    return merged


def _description(guide: Guide, page: PageOptions, default_language: str) -> str:
    """Return a guide's description in its own language, from the `pages` option or its front matter."""
    texts = by_language(page.description, default_language)
    text = texts[found] if (found := match_language(guide.language, texts)) else guide.meta.get("description")
    return text if isinstance(text, str) else ""


def page_id(guide: Guide, options: SourceOptions) -> str:
    return _renamed(guide.id, options) or _mounted(guide.id, options, not guide.route.is_index)


def mounted_id(name: str, options: SourceOptions) -> str:
    """Return the page id that a source's page of this name would have."""
    return _renamed(name, options) or _mounted(name, options, not is_index_name(name))


def page_slug(guide: Guide) -> str:
    if name := _renamed(guide.id, guide.source.options):
        return posixpath.dirname(name) if is_index_name(posixpath.basename(name)) else name
    return _mounted(guide.route.slug, guide.source.options, not guide.route.is_index)


def _renamed(name: str, options: SourceOptions) -> str:
    """Return the id that the source's `rename` option gives a page, or ""."""
    written = options.rename and (options.rename.get(name) or options.rename.get(f"{name}.md"))
    return without_suffix(join(written)) if written else ""


def _mounted(path: str, options: SourceOptions, prefixed: bool = False) -> str:
    if not options.into and not options.prefix:
        return path
    folder, name = posixpath.split(path)
    return join(options.into, folder, options.prefix + name if prefixed and name else name)


def _add_guide(merged: Merged, guide: Guide, url: str, default_language: str) -> None:
    source = guide.source
    name = page_id(guide, source.options)
    if _renamed(guide.id, source.options):
        guide = replace(guide, route=replace(guide.route, is_index=is_index_name(posixpath.basename(name))))
    if page := merged.pages.get(name):
        rival = page.guides.get(guide.language)
        if rival and _precedence(rival, name) == _precedence(guide, name):
            is_one_source = rival.source is source
            advice = (
                "rename one" if is_one_source else "give one `into`, `exclude`, `replace` or `keep_copies`"
            )
            raise GuidebookError(f'{guide.origin()}: {rival.origin()} has the page id "{name}" too; {advice}')
        if rival and _precedence(rival, name) > _precedence(guide, name):
            merged.replaced.append((name, guide, rival))
            return
        if rival:
            merged.replaced.append((name, rival, guide))
        is_new_original = not rival and guide.language == default_language
        if (rival or is_new_original) and page.place:
            # The sort key came from the guide that was here before, so clear it. Among pages of equal weight,
            # this page then sorts by title, like the other pages of its new source.
            page.place = replace(page.place, order="")
        if is_new_original and not page.place:
            # So far the page had only a translation, from another source. Take its position from the
            # original.
            page.place, page.listed = _place_of(guide)
        page.listed &= not guide.is_unlisted or guide.language != default_language
        page.guides[guide.language] = guide
        return
    place, is_listed = _place_of(guide)
    is_site_home = source.is_own and guide.route.is_index and not guide.route.slug
    merged.pages[name] = MergedPage(
        guides={guide.language: guide},
        first=guide,
        pattern=front_pattern(url) if is_site_home else source.options.url or url,
        place=place,
        listed=is_listed,
    )


def _precedence(guide: Guide, name: str) -> int:
    """Rank a guide among those that have the same page id. The highest is published."""
    options = guide.source.options
    if options.replace is True or name in (without_suffix(join(each)) for each in options.replace or ()):
        return 1
    return -1 if options.keep_copies else 0


def _place_of(guide: Guide) -> tuple[Place | None, bool]:
    """Return a guide's position in its own source, and whether the navigation lists it."""
    source = guide.source
    place = source.outline.places.get(guide.id)
    is_listed = guide.visibility.is_in_nav and (place is not None or not source.outline.complete)
    return place and _mounted_place(place, source.options), is_listed


def _add_outline(merged: Merged, source: SourceVersion, default_language: str) -> None:
    """Add the chapters and links of a source's navigation, which may list pages of other sources."""
    options = source.options
    guides = {guide.id: guide for guide in source.guides}

    def listable(name: str | None) -> str | None:
        found = name and (page_id(guides[name], options) if name in guides else mounted_id(name, options))
        page = merged.pages.get(found or "")
        return found if page and not any(each.is_unlisted for each in page.guides.values()) else None

    for name, place in source.outline.places.items():
        if name not in guides and (found := listable(name)):
            merged.pages[found].place, merged.pages[found].listed = _mounted_place(place, options), True
    for name, finding in source.outline.wanted.items():
        page = merged.pages.get(mounted_id(name, options))
        if not page or default_language not in page.guides:
            merged.findings.append(finding)
    # A copy that is published instead of its guide keeps its place, and opens none of upstream's chapters.
    outranked = {
        guide.id
        for _, guide, _ in merged.replaced
        if options.keep_copies and guide.source is source and guide.language == default_language
    }
    for name, hint in source.outline.chapters.items():
        chapter = Chapter(
            id=_mounted(name, options),
            place=_mounted_place(hint.place, options),
            index=None if hint.index in outranked else listable(hint.index),
            slug=hint.slug and _mounted(hint.slug, options),
            titles=hint.titles,
            descriptions=hint.descriptions,
        )
        merged.chapters.setdefault(chapter.id, chapter)
    for link in source.outline.links:
        merged.links.append(
            LinkHint(_mounted_place(link.place, options), _web_url(link.url), listable(link.page))
        )


def _web_url(url: str) -> str:
    """Return the URL if it is a web address, or else "". This keeps `javascript:` out of the navigation."""
    return url if url.lower().startswith(("https://", "http://", "mailto:", "/")) else ""


def _mounted_place(place: Place, options: SourceOptions) -> Place:
    return replace(place, chapter=_mounted(place.chapter, options)) if options.into else place

"""When upstream renames a guide, make the options that use its old name apply to the new name too."""

import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec.structs import replace

from guidebook.config.options import ChapterOptions, Options, SourceOptions
from guidebook.sources.tree import below, is_below, join
from guidebook.stored.lock import Renamed
from guidebook.support.file_names import without_suffix


def followed_options(options: Options, renames: Iterable[Renamed]) -> tuple[Options, list[Renamed]]:
    """Return the options with the new names added, and the renames that affected an option.

    The old names stay, since older versions still use them. If the site already configures a new name, that
    setting is kept.
    """
    waiting, needed = sorted(renames), list[Renamed]()
    # Search again after each rename. If a guide went from `a` to `b` to `c`, the options mention `b` only
    # once the first rename has been applied.
    while rename := next((each for each in waiting if _is_named(options, each)), None):
        options = _following(options, rename)
        waiting.remove(rename)
        needed.append(rename)
    return options, needed


def _is_named(options: Options, rename: Renamed) -> bool:
    """Whether any option refers to the renamed guide by its old id."""
    anchors = (
        _names(chapter.after or chapter.before or "", name, rename.old)
        for name, chapter in options.chapters.items()
    )
    return any(anchors) or _following(options, rename) != options


def later_ids(page_id: str, renames: Iterable[Renamed]) -> set[str]:
    """Return a page id and every id that it was later renamed to.

    `renames` must be in the order in which `followed_options` returns them.
    """
    ids = {page_id}
    for rename in renames:
        if rename.old in ids:
            ids.add(rename.new)
    return ids


def keeps_id(source: SourceOptions, page_id: str) -> bool:
    """Whether the source's options fix this page id, as a target in `rename` or an entry in `replace`."""
    replaced = () if isinstance(source.replace, bool) else source.replace
    return page_id in map(_id, (*source.rename.values(), *replaced))


def _following(options: Options, rename: Renamed) -> Options:
    source = options.sources.get(rename.source)
    if source and rename.name and keeps_id(source, rename.old):
        if rename.name in map(_id, source.rename):
            return options
        source = replace(source, rename=source.rename | {rename.name: rename.old})
        return replace(options, sources=options.sources | {rename.source: source})
    pages = {_id(name): page for name, page in options.pages.items()}
    if rename.old in pages and rename.new not in pages:
        options = replace(options, pages=options.pages | {rename.new: pages[rename.old]})
    chapters = {name: _with_page(chapter, name, rename) for name, chapter in options.chapters.items()}
    by_id = {join(name): chapter for name, chapter in chapters.items()}
    if not rename.name and rename.old in by_id and rename.new not in by_id:
        chapters[rename.new] = by_id[rename.old]
    return replace(options, chapters=chapters)


def _with_page(chapter: ChapterOptions, name: str, rename: Renamed) -> ChapterOptions:
    """Add a renamed guide's new id to the chapter's `pages` list, right after the entry for its old id."""
    exact = (each for each in chapter.pages if "*" not in each)
    if not rename.name or any(_names(each, name, rename.new) for each in exact):
        return chapter
    for index, written in enumerate(chapter.pages, 1):
        if _names(written, name, rename.old):
            # A wildcard may match the new id too.
            added = () if _names(written, name, rename.new) else (rename.new,)
            return replace(chapter, pages=(*chapter.pages[:index], *added, *chapter.pages[index:]))
    return chapter


def _names(written: str, chapter: str, page_id: str) -> bool:
    """Whether `written`, an entry in a chapter's options, refers to the page.

    The entry may be the page's full id, its id relative to the chapter or the chapter's parent, or its file
    name. It may have wildcards.
    """
    folders = [each for each in (join(chapter), posixpath.dirname(join(chapter))) if is_below(page_id, each)]
    near = [name for folder in folders for name in (below(page_id, folder), posixpath.basename(page_id))]
    names = (page_id, *near) if "/" in written or "*" not in written else near
    return bool(written) and any(each == _id(written) or fnmatchcase(each, _id(written)) for each in names)


def _id(written: str) -> str:
    return without_suffix(join(written))

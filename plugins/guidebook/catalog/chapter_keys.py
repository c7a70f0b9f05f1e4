"""Move each guide into the chapter that the `chapter` key in its front matter names."""

import re

from msgspec.structs import replace

from guidebook.catalog.chapters import Arrangement, add_chapter
from guidebook.catalog.model import lineage
from guidebook.catalog.source_overlay import MergedPage
from guidebook.config.project import Project
from guidebook.findings import Finding
from guidebook.reading.model import STANDALONE, Guide, Place
from guidebook.sources.tree import below, is_below, join
from guidebook.support.languages import by_language
from guidebook.support.text import did_you_mean, first_of, line_at

_KEY = re.compile(r"""(?im)^[ \t{"']*chapter["' ]*[:=]""")


def follow_chapter_keys(
    arrangement: Arrangement, pages: dict[str, MergedPage], project: Project
) -> list[Finding]:
    """Move each guide to the chapter that its `chapter` key names. Return a finding for each ignored key."""
    chapters, places, findings = arrangement.chapters, arrangement.places, list[Finding]()
    led = {each.index: name for name, each in chapters.items()}
    configured = set(map(join, project.options.chapters)) - pages.keys()
    for name, page in pages.items():
        guide = page.guides.get(project.languages[0], page.first)
        if is_below(name, STANDALONE):
            continue
        target = named_chapter(guide)
        findings.extend(
            _ignored(each, "a translation goes where its original does", f"; set it in {guide.path}")
            for each in page.guides.values()
            if named_chapter(each) not in (None, target)
        )
        if target is None:
            continue
        options = guide.source.options
        # If the source has its own versions, allow only the chapters inside its `into` folder. The editions
        # built for those versions contain no other chapters.
        known = [
            each
            for each in {*chapters, *configured}
            if not options.versions or is_below(each, join(options.into))
        ]
        renamed = sorted(project.later_ids.get(target, set()) & chapters.keys())
        if renamed and target not in chapters:
            hint = f'; write "{below(renamed[0], join(options.into))}"'
            findings.append(_ignored(guide, "that folder has been renamed", hint))
        elif target not in known:
            hint = _hint(guide, known, _titled(_written(guide), arrangement, project))
            findings.append(_ignored(guide, "there is no such chapter", hint))
        elif name in arrangement.ranks:
            continue
        elif name in led:
            # This guide is a chapter's index page, so move the whole chapter.
            add_chapter(chapters, target, project.options.chapters)
            if led[name] not in ("", *lineage(chapters, target)):
                own = chapters[led[name]]
                chapters[own.id] = replace(own, place=_moved(own.place, target))
            elif led[name] != target:
                findings.append(_ignored(guide, "this page opens a chapter around that one"))
        elif name in places or _lacks_only_an_entry(page, guide):
            add_chapter(chapters, target, project.options.chapters)
            places[name] = _moved(places.get(name, Place(target)), target)
    return findings


def named_chapter(guide: Guide) -> str | None:
    """Return the id of the chapter that a guide's `chapter` key names, or None if it names none.

    The name is relative to the source's `into` folder, or to the site's top level if it starts with `/`.
    """
    if not (written := _written(guide)):
        return None
    return join("" if written.startswith("/") else guide.source.options.into, written)


def _written(guide: Guide) -> str:
    value = next((value for key, value in guide.meta.items() if key.lower() == "chapter"), None)
    # Ignore a boolean. Some themes use `chapter: true` to choose a layout, not to name a chapter.
    return "" if value is None or isinstance(value, bool) else str(value).strip()


def _moved(place: Place, chapter: str) -> Place:
    """Return `place` moved to `chapter`.

    The weight and sort key are dropped, since they only ordered the page within its old chapter.
    """
    return place if place.chapter == chapter else Place(chapter, labels=place.labels)


def _lacks_only_an_entry(page: MergedPage, guide: Guide) -> bool:
    """Whether a page is out of the navigation only because no sidebar lists it."""
    is_wanted = guide.visibility.is_in_nav and page.first.visibility.is_in_nav
    return is_wanted and page.first.source.outline.complete


def _titled(title: str, arrangement: Arrangement, project: Project) -> list[str]:
    """Return the ids of the chapters with this title, which an author may write in place of the id."""
    titles = {name: list(each.place.labels.values()) for name, each in arrangement.chapters.items()}
    for name, each in project.options.chapters.items():
        titles[join(name)] = list(by_language(each.title, "").values()) or titles.get(join(name), [])
    return [name for name in titles if title.lower() in map(str.lower, titles[name])]


def _hint(guide: Guide, known: list[str], titled: list[str]) -> str:
    into = join(guide.source.options.into)
    if len(titled) == 1 and titled[0] in known:
        name = below(titled[0], into) if is_below(titled[0], into) else f"/{titled[0]}"
        return f'; did you mean "{name}"?'
    inner = sorted(below(each, into) for each in known if is_below(each, into) and each != into)
    outer = sorted(f"/{each}" for each in known if not is_below(each, into) and each)
    names = [*inner, *outer]
    # The author may have written too much or too little of the path, as in `guide/care` for `care`.
    last = _written(guide).rstrip("/").rpartition("/")[2]
    if len(same := [each for each in names if each.rpartition("/")[2] == last]) == 1:
        return f'; did you mean "{same[0]}"?'
    return did_you_mean(_written(guide), names) or (f"; choose from {first_of(names, 8)}" if names else "")


def _ignored(guide: Guide, cause: str, hint: str = "") -> Finding:
    text = guide.source.tree.text(guide.path) if guide.source.tree.is_file(guide.path) else ""
    line = line_at(text, found.start()) if (found := _KEY.search(text)) else 1
    message = f'chapter "{_written(guide)[:100]}" is ignored: {cause}'
    return Finding("front-matter", message, guide.origin(line), hint, subject="chapter")

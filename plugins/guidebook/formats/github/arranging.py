"""Choose navigation labels and an order for the guides of a code repository that defines no navigation."""

import posixpath
import re
from collections import Counter

from msgspec.structs import replace

from guidebook.reading.audience import first_step, is_for_developers
from guidebook.reading.model import ChapterHint, Guide, Outline, Place
from guidebook.sources.tree import enclosing_folders
from guidebook.support.values import grouped

_FENCE = re.compile(r" {0,3}(```|~~~)")
_HEADING = re.compile(r"(#{1,6}) +(.+)")
_MAN_TITLE = re.compile(r"(\s*+)% ([\w.-]++\(\d\)) *$", re.M)
_HTML_TITLE = re.compile(r"<h1\b[^<>]*+>([^<>]++)</h1>")
# A heading longer than this is treated as a sentence, and is not used as a navigation label.
_LONGEST_LABEL = 80
# The fewest pages whose common title is a banner, such as the name of the project.
_BANNER = 5
# Sorts after every letter.
_LAST = "\uffff"


def with_man_title(guide: Guide) -> Guide:
    """Turn the first line of a manual page, such as `% pond(1)`, into its heading."""
    found = _MAN_TITLE.match(guide.body)
    return replace(guide, body=f"{found[1]}# {found[2]}{guide.body[found.end() :]}") if found else guide


def with_labels(guides: list[Guide]) -> list[Guide]:
    """Use a page's file name as its navigation label where its first heading would be a poor label.

    That is so if the heading does not look like a title, or if a sibling page starts with the same heading.
    """
    untitled = (each for each in guides if each.route.slug and not (each.title or each.nav.label))
    headings = {each: found for each in untitled if (found := _headings(each.body))}
    keys = {
        each: (posixpath.dirname(each.route.slug), each.language, own[0][1]) for each, own in headings.items()
    }
    counts = Counter(keys.values())
    unfit = {each for each, own in headings.items() if counts[keys[each]] > 1 or _lacks_title(each, own)}
    # Where most pages of a folder have sentences as headings, label the others by their file names too.
    for same in grouped(headings, lambda each: keys[each][:2]).values():
        if 2 * sum(_is_sentence(headings[each][0][1]) for each in same) > len(same):
            unfit.update(same)
    # A top heading that many pages share is a banner, so it does not serve in search results either.
    shared = Counter(own[0] for own in headings.values() if own[0][0] == 1)
    bannered = {each for each, own in headings.items() if shared[own[0]] >= _BANNER}

    def labelled(guide: Guide) -> Guide:
        if guide in bannered:
            return replace(guide, title=guide.default_title)
        return replace(guide, nav=replace(guide.nav, label=guide.default_title)) if guide in unfit else guide

    return list(map(labelled, guides))


def _lacks_title(guide: Guide, headings: list[tuple[int, str]]) -> bool:
    """Whether a page's first heading is unsuitable as its title.

    That is so if the heading is very long, or if it is just the first of several sections and shares no word
    with the file name.
    """
    level, text = headings[0]
    if _is_sentence(text):
        return True
    is_like_name = any(
        word[:4] in text.lower() for word in re.findall(r"\w{2,}", guide.default_title.lower())
    )
    return text.isascii() and not is_like_name and any(each <= level for each, _ in headings[1:])


def _is_sentence(heading: str) -> bool:
    return len(re.sub(r"\]\([^)]*\)|<[^<>]*>", "", heading)) > _LONGEST_LABEL


def _headings(body: str) -> list[tuple[int, str]]:
    """Return the level and the Markdown of each heading outside code fences."""
    headings, fence, previous = [], "", ""
    for line in map(str.rstrip, body.split("\n")):
        if (found := _FENCE.match(line)) and fence in ("", found[1]):
            fence = "" if fence else found[1]
        elif not fence and (found := _HEADING.match(line)):
            headings.append((len(found[1]), found[2]))
        elif not fence and (found := _HTML_TITLE.fullmatch(line)):
            headings.append((1, found[1]))
        elif not fence and previous and line and not line.strip("="):
            headings.append((1, previous))
        previous = line
    return headings


def in_reading_order(guides: list[Guide]) -> tuple[list[Guide], Outline]:
    """Order pages and chapters: introductory ones first, then numbered ones, and developer topics last."""
    ordered = [replace(each, nav=replace(each.nav, order=_reading_order(each.route.slug))) for each in guides]
    # A chapter with an index page is sorted by that page, so only the other folders need a sort key.
    led = {each.route.slug for each in guides}
    folders = {folder for each in guides for folder in enclosing_folders(each.id)[1:-1]} - led
    chapters = {
        name: ChapterHint(Place(posixpath.dirname(name), order=order))
        for name in sorted(folders)
        if (order := _reading_order(name))
    }
    return ordered, Outline(chapters=chapters)


def is_numbered(page_id: str) -> bool:
    return bool(re.match(r"\d+[-_. ]", posixpath.basename(page_id)))


def _reading_order(slug: str) -> str:
    """Return a key that sorts before or after all titles, or "" to sort by the title."""
    name = posixpath.basename(slug)
    if (step := first_step(name)) is not None:
        return f"0 {step}"
    if is_numbered(name):
        return f"2 {name}"
    return f"{_LAST}{name}" if is_for_developers(name) else ""

"""The notices that tell readers when a translation is missing or out of date."""

import re
from html import unescape

from guidebook.book import Book
from guidebook.catalog.model import Edition, GuidePage
from guidebook.compose.model import Notice
from guidebook.compose.urls import encoded, to_root
from guidebook.reading.markdown.model import Article, Heading
from guidebook.reading.markdown.sections import plain_text
from guidebook.reading.model import Guide
from guidebook.support.languages import Words, language_tag, say, words_for
from guidebook.support.templating import render_template
from guidebook.translations.pairs import text_of_guide
from guidebook.translations.sections import BOLD, OPENING, Text, titles_of, words_of
from guidebook.translations.staleness import Behind

_LISTED = 12
_HEADING = re.compile(r'(?s)<(h[1-6])\b[^>]*? id="([^"]+)"(?:[^<]++|<(?!/\1>))*+</\1>')


def page_notice(book: Book, page: GuidePage, edition: Edition, words: Words) -> Notice | None:
    translations = book.translations
    is_copy = page in translations.verdicts and translations.is_untranslated(page)
    if is_copy or page.guide.language != edition.language:
        shown = words_for(
            book.catalog.default.language if is_copy else page.guide.language, book.project.options.words
        )
        text = say(words, "untranslated", language=shown["language_name"])
        if not is_copy:
            return Notice("untranslated", text)
        # The translation's file is just a copy of the original and may be out of date, so link to the
        # original.
        return Notice("untranslated", text, words["read_original"], _original_address(book, page))
    if not book.translations.behind(page) or not page.original:
        return None
    behind, address = translations.behind(page), _original_address(book, page)
    missing = _outermost([each for each in behind if each.kind == "missing"], book, page.original)
    if missing := _still_shown(missing, book, page):
        anchors = _anchors(book, page.original)
        listed = [(each.title, _with_anchor(address, anchors[each.number])) for each in missing[:_LISTED]]
        more = say(words, "missing_more", count=len(missing) - _LISTED) if missing[_LISTED:] else ""
        return Notice("stale", words["missing_sections"], more, address, listed)
    own = _anchors(book, page.guide)
    is_at_top = any(each.kind == "page" or not own[each.place] for each in behind)
    return Notice("stale", words["stale"], words["read_original"], address) if is_at_top else None


def section_notices(book: Book, page: GuidePage, words: Words) -> dict[str, str]:
    """Return the HTML of each section's notice, by the id of the heading that it follows."""
    behind = book.translations.behind(page)
    changed = [each for each in behind if each.kind not in ("missing", "page")]
    if not changed or not page.original:
        return {}
    address = _original_address(book, page)
    ours, theirs = _anchors(book, page.original), _anchors(book, page.guide)
    is_top_taken = any(each.kind == "missing" for each in behind)
    notices: dict[str, str] = {}
    for each in changed:
        if each.kind == "removed":
            notice = Notice("stale", words["removed_section"], words["read_original"], address)
        else:
            section = _with_anchor(address, ours[each.number])
            notice = Notice("stale", words["stale_section"], words["read_section"], section)
        if (theirs[each.place] or is_top_taken) and theirs[each.place] not in notices:
            notices[theirs[each.place]] = notice_html(notice, page)
    return notices


def notice_html(notice: Notice, page: GuidePage) -> str:
    language = language_tag(page.edition.language)
    return render_template(
        "guidebook/notice-text.html", notice=notice, root=to_root(page.file), language=language
    )


def with_notices(html: str, notices: dict[str, str]) -> str:
    if not notices:
        return html
    marked = _HEADING.sub(lambda heading: heading[0] + notices.get(unescape(heading[2]), ""), html)
    return notices.get("", "") + marked


def _original_address(book: Book, page: GuidePage) -> str:
    """Return the original's address, or "" if this build leaves its language out."""
    original = book.catalog.original_of(page)
    is_built = any(each.language == book.catalog.default.language for each in book.editions)
    return encoded(original.address) or "./" if original and is_built else ""


def _still_shown(missing: list[Behind], book: Book, page: GuidePage) -> list[Behind]:
    """Drop the sections whose titles a plugin has taken out of the original."""
    if not missing or not (original := book.catalog.original_of(page)):
        return []
    if original.guide.revised_body is None and not book.written[original].has_lost_text:
        return missing
    return _titled_in(book.quoted_article(original), missing)


def _with_anchor(address: str, anchor: str) -> str:
    return f"{address}#{encoded(anchor)}" if address and anchor else address


def _anchors(book: Book, guide: Guide) -> list[str]:
    return book.project.cache.call(
        list[str], _section_anchors, text_of_guide(guide), book.articles[guide].headings
    )


def _section_anchors(page: Text, headings: list[Heading]) -> list[str]:
    """Return each section's heading id. A section titled by a bold line gets the id of the heading above."""
    texts, anchors, start = ["".join(words_of(each.text)) for each in headings], [""], 0
    for level, written in titles_of(page)[1:]:
        title = "".join(words_of(written))
        if level < BOLD and title in texts[start:]:
            start = texts.index(title, start) + 1
        anchors.append(headings[start - 1].id if start and level <= BOLD else "")
    return anchors


def _titled_in(article: Article, sections: list[Behind]) -> list[Behind]:
    shown = "".join(words_of(plain_text("".join(article.parts))))
    return [each for each in sections if "".join(words_of(each.title)) in shown]


def _outermost(missing: list[Behind], book: Book, original: Guide) -> list[Behind]:
    """Reduce a translation's missing sections to those worth listing in the notice.

    Drop the subsections of a section that is itself missing. Also drop the sections that the rendered
    original does not show, because a component hides them.
    """
    if missing and book.articles.expansion_digest(original):
        missing = _titled_in(book.articles[original], missing)
    by_number, kept = {each.number: each for each in missing}, []
    level = None
    text = text_of_guide(original)
    titles = book.project.cache.call(list[tuple[int, str]], titles_of, text) if missing else []
    for number, (own_level, _) in enumerate(titles):
        if level is not None and own_level > level:
            continue
        level = None
        if number in by_number:
            kept.append(by_number[number])
            level = own_level if own_level != OPENING else None
    return kept

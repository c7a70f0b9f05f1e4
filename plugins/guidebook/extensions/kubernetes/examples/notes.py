"""Add a note above each example that needs a later version than the one being read."""

import re
from html import unescape

from rapidfuzz import fuzz, process

from guidebook.book import Book
from guidebook.catalog.model import Contents, GuidePage, is_unlisted
from guidebook.compose.model import Notice
from guidebook.compose.notices import notice_html
from guidebook.compose.urls import encoded
from guidebook.extensions.kubernetes.examples.too_new import CODE
from guidebook.findings import Finding
from guidebook.reading.markdown.model import Example
from guidebook.render.articles import origin_of
from guidebook.support.languages import say, words_for
from guidebook.support.values import grouped

_BLOCK = re.compile(r'(?s)(?:<div class="[^"]*\bhighlight\b[^"]*"[^>]*>|<pre\b).*?<code\b[^>]*>(.*?)</code>')
_TAG = re.compile(r"<[^>]*>")
_NAMED = 3


class TooNewNotes:
    def __init__(self, book: Book, contents: Contents) -> None:
        self._book = book
        self._words = words_for(contents.edition.language, book.project.options.words)
        # Use all findings, including those that the site has accepted as known problems, since readers still
        # need the note. Only setting the check to `ignore` turns the notes off.
        is_on = book.project.options.checks.get(CODE) != "ignore"
        found = (each for each in book.sightings if each.code == CODE and is_on)
        self._findings = grouped(found, lambda each: (each.editions, each.origin.source, each.origin.path))

    def added_to(self, html: str, page: GuidePage) -> str:
        examples = self._book.articles[page.guide].examples if self._findings else []
        notes = {
            each.text: self._note(found, page) for each in examples if (found := self._found_in(each, page))
        }
        if not notes:
            return html
        blocks = {each.start(): unescape(_TAG.sub("", each[1])) for each in _BLOCK.finditer(html)}
        placed: dict[int, str] = {}
        for text, note in notes.items():
            # Find the example's HTML block by similarity. The rendered code may differ from the source, since
            # some formats remove comments.
            if nearest := process.extractOne(text, blocks, scorer=fuzz.ratio, score_cutoff=80):
                placed |= {start: note for start, shown in blocks.items() if shown == nearest[0]}
        return _BLOCK.sub(lambda block: placed.get(block.start(), "") + block[0], html)

    def _found_in(self, example: Example, page: GuidePage) -> list[Finding]:
        start = origin_of(page.guide, example.line, example.include)
        own = self._findings.get(((str(page.edition),), start.source, start.path), ())
        return [each for each in own if 0 <= each.origin.line - start.line < example.text.count("\n")]

    def _note(self, findings: list[Finding], page: GuidePage) -> str:
        book, series = self._book, self._book.catalog.series[page.series]
        needed = max(
            (each.release for each in findings), key=series.after(book.catalog.version_name(page)).index
        )
        subjects = list(dict.fromkeys(each.subject for each in findings if each.release == needed))
        names = ", ".join(subjects[:_NAMED]) + (", …" if subjects[_NAMED:] else "")
        key = "example_unreleased" if needed == series.development else "example_too_new"
        edition, address = book.catalog.edition_in(series, needed, page.edition.language), ""
        if edition in book.editions:
            target = book.counterparts.nearest(page, page.edition, edition)
            address = (
                encoded((book.catalog.editions[edition].home if is_unlisted(target) else target).address)
                or "./"
            )
        link_text = say(self._words, "example_go_to", version=needed)
        notice = Notice("stale", say(self._words, key, version=needed, names=names), link_text, address)
        return notice_html(notice, page)

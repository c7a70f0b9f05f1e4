"""The preview's report: what a reviewer should look at."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from markupsafe import Markup
from msgspec import Struct
from rapidfuzz.distance import Indel
from selectolax.lexbor import LexborHTMLParser

from guidebook.book import Book
from guidebook.catalog.model import file_of
from guidebook.checks.reporting import as_line
from guidebook.compose.urls import encoded
from guidebook.diagrams.svg_cleaning import clean_svg
from guidebook.errors import GuidebookError
from guidebook.publish.diff import compare
from guidebook.publish.manifest import Manifest, ManifestPage, finding_key, read_from_site, read_manifest
from guidebook.publish.preview import Preview
from guidebook.sources.forge import without_credentials
from guidebook.templating import render_template

# Each page in detail costs one request to the baseline.
_DETAILED = 100
_CONTEXT = 12
_WORD = re.compile(r"[\u3000-\u9fff\uff00-\uffef]|[^\s\u3000-\u9fff\uff00-\uffef]+ ?")
_DIAGRAM_ID = re.compile(r"__diagram_\d+")


class Change(Struct, frozen=True):
    entry: ManifestPage
    # Runs of text, each "same", "del", "ins" or "gap". None when the earlier page cannot be had.
    words: list[tuple[str, str]] | None = None
    diagrams: list[tuple[Markup | None, Markup | None]] = []


def report_html(book: Book, manifest: Manifest, preview: Preview) -> str:
    render = partial(
        render_template,
        "guidebook/report.html",
        href=lambda address: f"..{encoded(address)}",
        review=preview.review,
    )
    try:
        if not preview.baseline:
            raise GuidebookError("neither `site_url` nor `preview.baseline` is set")
        old = read_manifest(preview.baseline)
    except GuidebookError as error:
        return render(
            failure=str(error), findings=[as_line(each) for each in book.findings if not each.accepted]
        )
    diff = compare(old, manifest)
    with ThreadPoolExecutor(8) as pool:
        changes = list(
            pool.map(partial(_change, book, preview.baseline), range(len(diff.changed)), diff.changed)
        )
    known = set(old.findings)
    return render(
        failure=None,
        baseline=without_credentials(preview.baseline) if "://" in preview.baseline else "",
        diff=diff,
        changes=changes,
        redirects={
            source: target
            for source, target in manifest.redirects.items()
            if old.redirects.get(source) != target
        },
        findings=[
            as_line(each) for each in book.findings if not each.accepted and finding_key(each) not in known
        ],
    )


def _change(book: Book, baseline: str, number: int, pair: tuple[ManifestPage, ManifestPage]) -> Change:
    was, now = pair
    page = book.catalog.page_at(now.address)
    if page and page.kind == "guide" and number < _DETAILED:
        with suppress(GuidebookError):
            old_words, old_diagrams = _read(read_from_site(baseline, file_of(was.address[1:])), was.title)
            article = book.articles[page.guide]
            new_words, new_diagrams = _read(
                f"<article>{article.html([''] * len(article.links))}</article>", now.title
            )
            return Change(
                now, _word_changes(old_words, new_words), _diagram_changes(old_diagrams, new_diagrams, number)
            )
    return Change(now)


def _read(html: str | bytes, title: str) -> tuple[list[str], list[str]]:
    """A page's words, and its diagrams apart."""
    tree = LexborHTMLParser(html)
    article = tree.css_first("article") or tree.css_first('[role="main"]')
    if not article:
        raise GuidebookError("the page has no article")
    diagrams = [_DIAGRAM_ID.sub("__diagram", node.html or "") for node in article.css(".gb-drawing > svg")]
    for selector in (
        ".gb-figure",
        ".gb-notice",
        ".md-content__button",
        ".md-tags",
        ".md-source-file",
        ".md-feedback",
        "script",
    ):
        for node in article.css(selector):
            node.remove()
    text = " ".join(article.text().split())
    return _WORD.findall(f"{title} {text.removeprefix(title).strip()} "), diagrams


def _word_changes(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    runs: list[tuple[str, list[str]]] = []
    deleted: list[str] = []
    inserted: list[str] = []
    steps = list(Indel.opcodes(old, new))
    for index, step in enumerate(steps):
        before, after = old[step.src_start : step.src_end], new[step.dest_start : step.dest_end]
        # A word or two in common between two changes is chance, and reads better as part of them.
        if step.tag != "equal" or (len(after) < 3 and 0 < index < len(steps) - 1):
            deleted, inserted = deleted + before, inserted + after
            continue
        head, tail = after[: _CONTEXT if index else 0], after[-_CONTEXT:] if index < len(steps) - 1 else []
        same = (
            [("same", head), ("gap", ["…"]), ("same", tail)]
            if len(after) > len(head) + len(tail)
            else [("same", after)]
        )
        runs += [("del", deleted), ("ins", inserted), *same]
        deleted, inserted = [], []
    runs += [("del", deleted), ("ins", inserted)]
    return [(kind, "".join(words)) for kind, words in runs if words] if old != new else []


def _diagram_changes(
    old: list[str], new: list[str], page_number: int
) -> list[tuple[Markup | None, Markup | None]]:
    gone, added = [svg for svg in old if svg not in new], [svg for svg in new if svg not in old]

    def shown(svgs: list[str], index: int, side: str) -> Markup | None:
        # Cleaned again, because the baseline may be any site.
        return (
            Markup(clean_svg(svgs[index].replace("__diagram", f"__{side}_{page_number}_{index}")))
            if index < len(svgs)
            else None
        )

    return [
        (shown(gone, index, "before"), shown(added, index, "after"))
        for index in range(max(len(gone), len(added)))
    ]

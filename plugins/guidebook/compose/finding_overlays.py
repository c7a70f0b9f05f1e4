"""Show findings on the pages themselves, under `mkdocs serve` and in previews."""

import re
from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup
from msgspec.structs import replace
from rapidfuzz import process
from selectolax.lexbor import LexborHTMLParser, LexborNode

from guidebook.book import Book
from guidebook.catalog.model import GuidePage, guide_pages
from guidebook.checks.reporting import message_of
from guidebook.compose.content import content_of
from guidebook.findings import Finding
from guidebook.reading.markdown.model import Example
from guidebook.reading.paths import path_of
from guidebook.render.articles import origin_of
from guidebook.support.credentials import without_credentials
from guidebook.support.templating import render_template
from guidebook.support.text import digest

# Matches the index that is appended to each link's URL, so that the link can be found in the parsed HTML. The
# index is wrapped in line breaks, which real URLs never contain.
_NUMBERED = re.compile(r"\n(\d+)\n")


class FindingOverlays:
    def __init__(self, book: Book) -> None:
        self._book = book
        severities = {each.fault: each.severity for each in book.open_findings}
        by_file: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for each in dict.fromkeys(book.sightings):
            if each.fault in severities:
                by_file[each.origin.source, each.origin.path].append(
                    replace(each, severity=severities[each.fault])
                )
        self._findings: dict[GuidePage, list[Finding]] = defaultdict(list)
        self._pages: dict[str, list[GuidePage]] = defaultdict(list)
        for page in guide_pages(book.pages) if by_file else ():
            for path in self._files_of(page):
                for each in by_file.get((page.guide.source.name, path), ()):
                    if str(page.edition) in each.editions or not each.editions:
                        self._findings[page].append(each)
                        self._pages[_anchor(each)].append(page)

    def place_of(self, finding: Finding) -> tuple[str, str]:
        """Return the address of a page that shows the finding, and the HTML id of its overlay there.

        Both are "" if no page shows the finding. The id alone is "" if the finding has no overlay.
        """
        pages = self._pages.get(_anchor(finding))
        return (
            (f"/{pages[0].address}", _anchor(finding) if _is_marked(finding) else "") if pages else ("", "")
        )

    def content(self, page: GuidePage, title: str, hrefs: list[str]) -> str | None:
        """Return the page's HTML with its findings shown, or None if it has none."""
        findings = sorted(filter(_is_marked, self._findings.get(page, ())), key=lambda each: each.origin)
        if not findings:
            return None
        # Append each link's index to its URL. An item of `hrefs` may continue with a further attribute, as in
        # `url" data-names-version="`, so insert the index before the first quote.
        parts = (each.partition('"') for each in hrefs)
        numbered = [f"{url}\n{number}\n{quote}{rest}" for number, (url, quote, rest) in enumerate(parts)]
        tree = LexborHTMLParser(
            content_of(self._book.articles[page.guide], title, numbered), is_fragment=True
        )
        links = _take_numbers(tree)
        places = {
            each: [*self._links(page, each, links), *self._blocks(page, each, tree)] for each in findings
        }
        # Each overlay is inserted directly after its node, so insert the last one first.
        for finding in filter(places.get, reversed(places)):
            _place(finding, places[finding])
        placed = [(each, _anchor(each)) for each in places if places[each]]
        others = [Markup(_mark(each)) for each in places if not places[each]]
        return render_template("guidebook/findings.html", placed=placed, others=others) + (tree.html or "")

    def _files_of(self, page: GuidePage) -> list[str]:
        article = self._book.articles[page.guide]
        parts = (article.links, article.examples, article.diagrams, article.problems)
        includes = dict.fromkeys(["", *(each.include for some in parts for each in some)])
        return list(dict.fromkeys(path_of(page.guide, include) for include in includes))

    def _links(self, page: GuidePage, finding: Finding, nodes: dict[int, LexborNode]) -> Iterator[LexborNode]:
        pairs = zip(self._book.articles[page.guide].links, self._book.links[page].destinations, strict=True)
        for number, (link, destination) in enumerate(pairs):
            subjects = filter(None, (destination.fault, without_credentials(link.url.partition("#")[0])))
            is_there = origin_of(page.guide, link.line, link.include) == finding.origin
            if is_there and finding.subject in subjects and number in nodes:
                yield nodes[number]

    def _blocks(self, page: GuidePage, finding: Finding, tree: LexborHTMLParser) -> Iterator[LexborNode]:
        """Return the diagram or code block that contains the finding's line."""
        article = self._book.articles[page.guide]

        def has_it(block: Example) -> bool:
            start = origin_of(page.guide, block.line, block.include)
            offset = finding.origin.line - start.line
            return start.path == finding.origin.path and -1 <= offset < block.text.count("\n")

        for number, diagram in enumerate(article.diagrams, 1):
            if has_it(diagram):
                own = re.compile(rf"__diagram_{number}(?!\d)")
                drawn = [node for node in tree.css(".gb-figure") if own.search(node.html or "")]
                yield from drawn or _code_of(diagram, article.diagrams, tree)
                return
        for example in filter(has_it, article.examples):
            yield from _code_of(example, article.examples, tree)


def _is_marked(finding: Finding) -> bool:
    """Whether a finding gets an overlay. Stale translations do not, since they have a notice already."""
    return not finding.code.startswith("translation-")


def _anchor(finding: Finding) -> str:
    return f"finding-{digest(repr(finding.fault), str(finding.origin.line))[:8]}"


def _mark(finding: Finding) -> str:
    return render_template(
        "guidebook/finding.html", finding=finding, message=message_of(finding), anchor=_anchor(finding)
    )


def _place(finding: Finding, nodes: list[LexborNode]) -> None:
    for node in nodes:
        node.attrs["data-gb-finding"] = finding.severity
    nodes[-1].insert_after(LexborHTMLParser(_mark(finding), is_fragment=True).css("span")[0])


def _take_numbers(tree: LexborHTMLParser) -> dict[int, LexborNode]:
    nodes = {}
    for node in tree.css("a[href], img, source, video, audio"):
        for name, value in node.attributes.items():
            if numbers := _NUMBERED.findall(value or ""):
                node.attrs[name] = _NUMBERED.sub("", value or "")
                nodes.update(dict.fromkeys(map(int, numbers), node))
    return nodes


def _code_of(block: Example, blocks: list[Example], tree: LexborHTMLParser) -> list[LexborNode]:
    nodes = tree.css("pre:has(> code)")
    texts = [node.text() for node in nodes]
    # Find the rendered block by fuzzy matching, because some formats remove comments from the code.
    if not (nearest := process.extractOne(block.text, texts, score_cutoff=80)):
        return []
    equal = [node for node, text in zip(nodes, texts, strict=True) if text == nearest[0]]
    earlier = sum(each.text == block.text for each in blocks[: blocks.index(block)])
    return equal[earlier : earlier + 1] or equal[-1:]

"""The GitHub Flavored Markdown specification, and Mermaid's own examples."""

import json
import re

from selectolax.lexbor import LexborHTMLParser

from guidebook.reading.markdown.commonmark import gfm_parser
from tests.support.browsing import diagram_faults, figures_page, misfits
from tests.support.rendering import article_of, html_of

# docs/markdown.md gives the reasons.
KNOWN_DIFFERENCES = {616, 619, 620, 628, 645, 646, 653}
# How many of Mermaid's examples fail `misfits` when mermaid.js 11.17.2 draws them with its defaults.
CRAMPED_IN_MERMAID_JS = 9


def records(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def normal(html):
    tree = LexborHTMLParser(html.replace('style="text-align:', 'align="'))
    for node in tree.css("input, .contains-task-list, .task-list-item"):
        checked = "checked" in node.attrs
        for name in list(node.attrs):
            del node.attrs[name]
        if checked:
            node.attrs["checked"] = ""
    return re.sub(r">\s+<", "><", tree.html)


def test_the_parser_agrees_with_the_specification(corpus):
    parser = gfm_parser()
    different = {
        each["example"]: each
        for each in records(corpus / "gfm-spec.jsonl")
        if normal(parser.render(each["markdown"])) != normal(each["html"])
    }
    for number, each in different.items():
        print(number, each["section"], repr(each["markdown"]), repr(parser.render(each["markdown"])))
    assert (different.keys(), len(records(corpus / "gfm-spec.jsonl"))) == (KNOWN_DIFFERENCES, 673)


def test_every_diagram_is_drawn_and_the_real_ones_are_legible(corpus, browser):
    diagrams = records(corpus / "mermaid.jsonl")
    articles = {each["name"]: article_of(f"~~~~~~mermaid\n{each['source']}\n~~~~~~") for each in diagrams}
    assert len(diagrams) == 481
    page = browser.new_page()
    cramped = misfits(page, {name: html_of(article) for name, article in articles.items()})
    reported = {name: [each.code for each in article.problems] for name, article in articles.items()}
    # The browser's measure does not look for arrows that cross a shape, or for labels that are not drawn.
    crossed = [
        name for name, each in articles.items() if re.search("runs through|is missing", str(each.problems))
    ]
    assert {name: codes for name, codes in reported.items() if codes} == {
        name: ["diagram-text"] for name in [*cramped, *crossed]
    }
    assert [name for name in cramped if name.startswith("real/")] == []
    assert len(cramped) <= CRAMPED_IN_MERMAID_JS
    faults = {}
    for name, article in articles.items():
        page.set_content(figures_page(html_of(article)))
        if found := diagram_faults(page):
            faults[name] = found
    print(
        len(faults), "diagrams have faults:", *((name, found[:2]) for name, found in faults.items()), sep="\n"
    )
    assert [name for name in faults if name.startswith("real/")] == []
    assert (sum(name.startswith("real/") for name in articles), len(faults)) == (87, 6)

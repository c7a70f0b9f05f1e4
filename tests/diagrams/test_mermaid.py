import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from guidebook import limits
from guidebook.diagrams import drawing, engine, geometry
from guidebook.errors import TextError
from tests.support.rendering import article_of, html_of

FLOW = "```mermaid\ngraph TD\nA[<b>Start</b>] --> B\n```\n"


def test_diagrams_are_named_and_their_ids_unique():
    tree = LexborHTMLParser(
        html_of(article_of(FLOW + FLOW.replace("graph TD", "graph TD\naccTitle: My flow")))
    )
    assert [svg.attrs["aria-label"] for svg in tree.css("svg[role=img]")] == ["Diagram: Start, B", "My flow"]
    ids = [node.id for node in tree.css("[id]")]
    assert len(ids) == len(set(ids))
    assert set(re.findall(r"url\(#(.*?)\)", tree.html)) <= set(ids)
    assert "mermaid" not in tree.html


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        (
            'graph TD\nA["label <NODE> now"] -->|<key>| B["map<string, int> & a < b"]',
            "<key> label <NODE> now map<string, int> & a < b",
        ),
        ("graph TD\nA[one<br>two] <--> B[ns/<name>]", "one two ns/<name>"),
        ("stateDiagram-v2\nA --> B: bind <NODE>", "bind <NODE> A B"),
        ("sequenceDiagram\nA->>A: get <POD>", "A get <POD>"),
        ("classDiagram\nA <|-- B\n<<interface>> A", "«interface» A B"),
        ('graph TD\nA["To do:<ul><li>dig</li><li>fill</li></ul>"]', "To do: • dig • fill"),
        ("graph TD\nA[\"<div>10<sup>3</sup></div><a href='x'>more</a> <table>\"]", "10³ more <table>"),
        ("sequenceDiagram\nA->>A: see #12 in C# now # a comment", "A see #12 in C# now"),
        ('classDiagram\nclass A{\n+__init__()\n}\nnote for A "one\\ntwo"', "A +__init__() one two"),
        ("sequenceDiagram\nA->>A: ?code=<code>&a=<b>", "A ?code=<code>&a=<b>"),
        ("erDiagram\nA {\nint _id_\n}", "A int _id_"),
        ("stateDiagram-v2\nA --> B: go\\nnow", "go now A B"),
    ],
)
def test_what_only_looks_like_a_tag_is_kept(source, labels):
    assert drawing.draw(source, "{}", "").labels == labels


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('pie\n"a": 3\n"b": 2\n"a": 5', '"a" is given 2 times, and only its first value is drawn'),
        ("gantt\nA :a, 2026-01-01, 1d\nB :after a, 1d\nC :after z, 1d", 'no task has the id "z"'),
        ("xychart-beta\ny-axis 0 --> 100\nbar [1, 160]", "160 is outside the axis from 0 to 100"),
        (
            'graph TD\nsubgraph "My pond"\nA\nend\nstyle "My pond" fill:#eee',
            '`style` takes an id, and not the title "My pond"',
        ),
        (
            "sequenceDiagram\nrect rgb(255,0,0) %% red\nA->>B: Call\nend",
            "a comment after a `rect` spoils its colour; put the comment on its own line",
        ),
        (
            "gantt\nPhase 1: API :a, 2026-01-01, 1d",
            'a colon ends a task\'s name, so "API" is read as its data',
        ),
        (
            'C4Context\nSystem(a, "Pump")\nSystem(b, "Filter")\nSystem(c, "Pond")\nRel(a, c, "")',
            'an arrow runs through "Filter"',
        ),
        (
            'treemap-beta\n"Pond"\n  "Water": 1000\n  "Frogspawn": 1',
            '"Frogspawn" is missing from the picture',
        ),
        ("block-beta\nPump Filter Pond\nPump --> Pond", 'an arrow runs through "Filter"'),
    ],
)
def test_a_picture_that_misleads_is_reported(source, message):
    assert message in drawing.draw(source, "{}", "").misfits


def test_only_text_that_leaves_a_dark_box_is_outlined():
    box = "sequenceDiagram\nbox Navy Pond\nparticipant A\nparticipant B\nend\nparticipant C\n"
    svg = drawing.draw(
        f"{box}A->>B: in\nB->>B: feed(), clean(), fill(), drain(), measure(), admire()", "{}", ""
    ).svg
    assert re.findall(r"paint-order:stroke[^>]*>([^<]*)", svg) == [
        "feed(), clean(), fill(), drain(), measure(), admire()"
    ]


@pytest.mark.parametrize(
    "source", ["classDiagram\nclass A{\n+swim()*\n}", "graph TD\nA[swim]:::it\nclassDef it font-style:italic"]
)
def test_a_label_s_italics_reach_its_words(source):
    tree = LexborHTMLParser(drawing.draw(source, "{}", "").svg)
    (label,) = tree.css("g[style*='font-style:italic']:has(text)")
    assert "swim" in label.text() and not label.css("[font-style=normal]")


def test_each_shape_of_a_hand_drawn_chart_has_its_colour():
    svg = drawing.draw("---\nconfig: {look: handDrawn}\n---\ngraph TD\nA((a)) --> B", "{}", "").svg
    assert "fill:" in LexborHTMLParser(svg).css_first(".rough-node circle").attrs["style"]


def test_unquoted_categories_keep_their_spaces():
    assert (
        "Q1 2026 Q2 2026"
        in drawing.draw("xychart-beta\nx-axis [Q1 2026, Q2 2026]\nbar [1, 2]", "{}", "").labels
    )


def test_an_arrow_into_a_wide_block_points_into_it():
    svg = drawing.draw("block-beta\ncolumns 4\nIn Pump:2 Out\nIn --> Pump\nPump --> Out", "{}", "").svg
    for arrow in LexborHTMLParser(svg).css("path[marker-end]"):
        xs = geometry.numbers(arrow.attrs["d"])[::2]
        assert xs == sorted(xs) and xs[0] < xs[-1]


def test_diagrams_in_own_pages_wherever_they_stand(site):
    def indented(prefix):
        return "".join(f"{prefix}{line}\n" for line in FLOW.splitlines())

    page = f'- Item\n\n{indented("    ")}\n!!! note\n\n{indented("    ")}\n=== "Tab"\n\n{indented("    ")}\n````md\n{FLOW}````\n'
    extensions = ["admonition", "pymdownx.superfences", {"pymdownx.tabbed": {"alternate_style": True}}]
    site.make(files={"content/a.md": page}, mkdocs={"markdown_extensions": extensions}).build(strict=True)
    assert [
        len(site.page("/a/").css(f"article {where} .gb-drawing"))
        for where in ("li", ".admonition", ".tabbed-block", "")
    ] == [1, 1, 1, 3]


@pytest.mark.parametrize("folder", ["up", "content"])
def test_a_bad_diagram_is_reported_at_its_line(site, folder):
    site.make(files={f"{folder}/a.md": "---\ntitle: A\n---\n\n```mermaid\ngraph TD\nA --> B\nB --> [\n```"})
    assert [(each["code"], each["line"]) for each in site.findings()] == [("diagram-error", 8)]


def test_mermaid2s_arguments_are_honoured_without_its_script(site):
    arguments = {"theme": "base", "themeVariables": {"primaryColor": "#abcdef"}, "fontSize": "^size()"}
    site.make(
        {"a.md": FLOW + "\nAbout mermaid."}, mkdocs={"plugins": [{"mermaid2": {"arguments": arguments}}]}
    ).build(strict=True)
    assert "#abcdef" in site.html("/a/") and "viewBox" in site.html("/a/")
    assert "mermaid.initialize" not in site.html("/a/")


def test_what_cannot_be_drawn_can_be_handed_to_mermaid2(site):
    plugins = [{"mermaid2": {"javascript": "mermaid.js"}}]
    files = {"a.md": "```mermaid\nfuture <script>\n```", "b.md": FLOW}
    site.make(
        files,
        files={"content/mermaid.js": ""},
        mkdocs={"plugins": plugins},
        diagrams={"fallback": "mermaid2"},
    ).build(strict=True)
    assert site.texts("/a/", "div.mermaid") == ["future <script>"]
    assert ("mermaid.js" in site.html("/a/"), "mermaid.js" in site.html("/b/")) == (True, False)
    assert site.make(diagrams={"fallback": "mermaid2"}).try_build().status == 2


def test_mmdr_stands_in_where_merman_has_no_wheel(monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    drawn = drawing.draw("graph TD\nA[By mmdr] --> B", "{}", "Diagram")
    assert (drawn.labels, "foreignObject" in drawn.svg, "light-dark(" in drawn.svg) == (
        "By mmdr B",
        False,
        True,
    )
    with pytest.raises(TextError):
        drawing.draw("no diagram for mmdr", "{}", "Diagram")


def test_the_limits_on_size_and_time(monkeypatch):
    with pytest.raises(TextError, match="limit of 50,000 characters"):
        drawing.draw("graph TD\n" + "A --> B\n" * 10_000, "{}", "")
    monkeypatch.setattr(limits, "DIAGRAM_SECONDS", 0)
    with pytest.raises(TextError, match="longer than the limit of 0 seconds"):
        drawing.draw("graph TD\nNo --> time", "{}", "")


def test_a_gantt_chart_marks_no_day_as_today():
    chart = html_of(article_of("```mermaid\ngantt\ndateFormat X\nsection Night\nDig :0, 71\n```\n"))
    tree = LexborHTMLParser(chart)
    assert "Dig" in tree.text()
    assert not re.search(r"stroke[:=]\W*(red|#f00|#ff0000)", chart)

"""All text of a diagram fits, or else there is a finding."""

import pytest

from guidebook.diagrams import drawing, engine, fonts
from tests.support.browsing import diagram_faults, figures_page, misfits
from tests.support.diagrams import generated
from tests.support.rendering import article_of, html_of


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        yield opened


def drawn(sources):
    return {name: article_of(f"```mermaid\n{source}\n```") for name, source in sources.items()}


def assert_all_fit(page, sources):
    articles = drawn(sources)
    assert misfits(page, {name: html_of(article) for name, article in articles.items()}) == {}
    assert {name: article.problems for name, article in articles.items() if article.problems} == {}


@pytest.mark.parametrize("seed", [0, 1])
def test_generated_labels_fit(page, seed):
    assert_all_fit(page, generated(seed))


def test_text_fits_where_mmdr_draws(page, monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    monkeypatch.setattr(drawing, "draw", drawing.draw.__wrapped__)
    kinds = ("state", "class", "timeline", "xychart")
    assert_all_fit(page, {name: source for name, source in generated(0).items() if name.startswith(kinds)})


def test_widths_are_the_browsers(page):
    texts = ["AVATAR Wave, office", "Größe ≤ 5 → Ωμέγα Пруд", "苍鹭（heron）", "🦆 ⚠️ 👩‍💻 🇳🇱"]
    cases = [
        (text, bold, fixed)
        for text in texts
        for bold, fixed in ((False, False), (True, False), (False, True))
    ]
    measure = """([text, font]) => Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font }).measureText(text).width"""
    for text, bold, fixed in cases:
        css = f"{'bold' if bold else ''} 100px {fonts.MONOSPACE if fixed else fonts.SANS}"
        expected = pytest.approx(page.evaluate(measure, [text, css]), rel=0.03)
        assert fonts.Font(100, bold, fixed).width(text) == expected, css


def test_the_measure_sees_each_kind_of_misfit(page):
    words = '<text x="20" y="30">Some words</text>'
    drawings = {
        "fits": f'<g><rect width="150" height="50"/>{words}</g>',
        "shape": f'<g><circle cx="55" cy="25" r="25"/>{words}</g>',
        "edge": '<text x="170" y="30">Some words</text>',
        "other": f'{words}<foreignObject x="50" y="15" width="90" height="30">More</foreignObject>',
    }
    figure = '<div class="gb-drawing"><svg width="200" height="60" viewBox="0 0 200 60">{}</svg></div>'
    assert misfits(page, {name: figure.format(each) for name, each in drawings.items()}) == {
        "shape": ['"Some words" leaves its shape'],
        "edge": ['"Some words" is cut off'],
        "other": ['"More" overprints "Some words"'],
    }


def test_text_that_cannot_fit_is_reported_at_its_diagram(site):
    points = "Mallards: [0.3, 0.3]\nMandarins: [0.31, 0.3]"
    site.make({"a.md": f"# A\n\n```mermaid\nquadrantChart\n{points}\n```"})
    [finding] = site.findings()
    assert (finding["code"], finding["line"]) == ("diagram-text", 3)
    assert all(word in finding["message"] for word in ("Mallards", "overprints", "Mandarins"))


def test_arrowheads_and_bars_stand_out(page):
    sources = {
        "rect": "sequenceDiagram\nA->>B: out\nrect rgb(30, 40, 70)\nA->>B: in\nB-xA: back\nend",
        "subgraph": "graph TD\nsubgraph s\nA --> B\nend\nB --> C\nstyle s fill:#123",
        "bars": "xychart-beta\nx-axis [a, b]\nbar [1, 2]",
    }
    bars = """() => document.querySelectorAll("[class^=bar-plot] rect").forEach(bar => {
      bar.classList.add("relation"); bar.style.strokeWidth = 1 })"""
    for article in drawn(sources).values():
        page.set_content(figures_page(html_of(article)))
        # The measure of contrast looks at lines, so the bars pose as such.
        page.evaluate(bars)
        assert diagram_faults(page) == []


def test_room_is_made_and_no_text_is_changed(page):
    title = "Waiting for the warden to open the sluice again"
    sources = {
        "composite": f'stateDiagram-v2\ndirection LR\nstate "{title}" as P {{\nx\n}}\nA --> P : submit\nP --> B : finish',
        "self": "stateDiagram-v2\nA --> A : retry\nA --> A : 超时",
        "box": f"sequenceDiagram\nbox {title}\nparticipant A\nend\nA->>B: bind",
        "cardinality": 'classDiagram\ndirection LR\nA "one or more ponds" --> "zero or many herons" B',
        "generic": "classDiagram\nclass A {\n+List~List~int~~ rows\n+Map~K,List~V~~ items\n}",
        "condition": "sequenceDiagram\nalt pond_warden_water_level_every_morning_total\nA->>B: x\nend",
    }
    assert_all_fit(page, sources)
    labels = {name: drawing.draw(source, "{}", "").labels for name, source in sources.items()}
    assert "xx" not in labels["composite"]
    assert "retry 超时" in labels["self"]
    assert "+List<List<int>> rows +Map<K,List<V>> items" in labels["generic"]
    assert "-" not in labels["condition"]


def test_missing_and_covered_text_is_reported(monkeypatch):
    dropped = drawing.draw("flowchart TD\na -->|first| a\na -->|second| a", "{}", "")
    assert dropped.misfits == ('"first" is missing from the picture',)
    svg = '<svg viewBox="0 0 200 60"><text x="20" y="30">Some words</text><rect x="70" width="90" height="50" {}/></svg>'
    for paint, expected in {"": ('"Some words" is covered by a shape',), 'opacity="0.3"': ()}.items():
        monkeypatch.setattr(engine, "render", lambda *_, paint=paint: svg.format(paint))
        assert drawing.draw.__wrapped__("", "{}", "").misfits == expected

"""Diagrams as Chromium lays them out."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browsing import diagram_faults, figures_page, themed
from tests.support.rendering import article_of, html_of
from tests.support.servers import eventually
from tests.support.sites import FIXTURES, PALETTES

DIAGRAMS = """
    ```queue-tree invalid
    cluster: {cpu: 64, memory: 256Gi}
    queues:
      research:
        deserved: {cpu: 8}
        queues:
          training-with-a-long-name: {deserved: {cpu: 4}, running: {old: {cpu: 12, nvidia.com/gpu: 2}}}
      serving: {deserved: {cpu: 8}, guarantee: {cpu: 9}, pending: {new: {cpu: 2}}}
    reclaim: {pending: new, victim: old, ancestorReclaimLevel: 1}
    ```

    ```mermaid
    graph LR
      subgraph Group
        A[Pale] -->|label| B[Dark] --> C[Clash] --> D{Plain}
      end
      style A fill:#ffe
      style B fill:#123
      style C fill:#888,color:#999
    ```

    ```mermaid
    stateDiagram-v2
      state "A state with rather a long description" as long
    ```
"""


KINDS, LARGE_TREE = ((FIXTURES / "diagrams" / name).read_text() for name in ("kinds.md", "large-tree.md"))
WIDE = "```mermaid\ngraph LR\n" + " --> ".join(f"s{n}[Stage number {n}]" for n in range(12)) + "\n```"
TITLES = """
    ```mermaid
    graph TD
      A --> B
      subgraph Roomy
        B --> C[A box that makes its subgraph wide]
      end
      C --> D
      subgraph tight [A title as wide as its subgraph]
        D
      end
    ```
"""
PHONE = {"width": 375, "height": 700}
SCROLLS = "frame => frame.scrollWidth > frame.clientWidth"


@pytest.mark.parametrize("name", ["a.md", "a.zh.md"])
def test_diagrams_are_legible_in_both_palettes_without_javascript(site, visit, name):
    fills = set()
    for palette in PALETTES:
        site.make(
            {"a.md": DIAGRAMS, name: DIAGRAMS}, mkdocs=themed(palette=[palette]), languages=["en", "zh"]
        )
        with visit(site, java_script_enabled=False) as page:
            page.goto("zh/a/")
            expect(page.get_by_role("img", name="training-with-a-long-name")).to_be_visible()
            assert diagram_faults(page, [palette["scheme"]]) == []
            fills.add(page.locator(".node rect").first.evaluate("rect => getComputedStyle(rect).fill"))
    assert len(fills) == 2


@pytest.mark.parametrize("text", [KINDS, TITLES, LARGE_TREE, WIDE], ids=["kinds", "titles", "tree", "wide"])
@pytest.mark.parametrize("width", [375, 1280])
def test_no_text_is_small_covered_crossed_or_outside_its_box(site, visit, text, width):
    with visit(site.make({"a.md": text}, mkdocs=themed()), viewport={"width": width, "height": 800}) as page:
        page.goto("a/")
        assert diagram_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    ("after", "fault"),
    [
        ('<path class="flowchart-link" d="M60,0V60" stroke="#000"/>', "is crossed by a line"),
        ('<rect width="200" height="60"/>', "is under a shape"),
        ('<text x="5" y="55" font-size="9">Tiny</text>', "is 9.0 px"),
        ('<path class="edge" d="M0,55H200" stroke="#000" opacity=".2"/>', "a line has contrast 1.6"),
        (
            '<marker id="m" overflow="visible"><circle r="4" fill="#ccc"/></marker>'
            '<path d="M0,50H190" stroke="#000" marker-end="url(#m)"/>',
            "an arrowhead has contrast 1.6",
        ),
    ],
)
def test_the_measure_sees_each_kind_of_fault(browser, after, fault):
    svg = f'<svg width="200" height="60" viewBox="0 0 200 60"><text x="20" y="30">Some words</text>{after}</svg>'
    with browser.new_page() as page:
        page.set_content(figures_page(f'<div class="gb-drawing">{svg}</div>'))
        assert [each[-len(fault) :] for each in diagram_faults(page, ["default"])] == [fault]


@pytest.mark.parametrize("width", [375, 1280])
def test_a_large_tree_fits_and_a_wide_diagram_says_that_it_scrolls(site, visit, width):
    site.make({"a.md": f"{LARGE_TREE}\n{WIDE}"}, mkdocs=themed())
    with visit(site, java_script_enabled=False, viewport={"width": width, "height": 800}) as page:
        page.goto("a/")
        assert [each.evaluate(SCROLLS) for each in page.locator(".gb-drawing").all()] == [False, True]
        assert [each.is_visible() for each in page.locator(".gb-scroll").all()] == [False, True]
        assert not page.locator(".gb-numbers").evaluate(SCROLLS)


@pytest.mark.parametrize("direction", ["LR", "TD"])
def test_without_javascript_a_diagram_opens_no_smaller_and_its_text_can_be_selected(site, visit, direction):
    site.make({"a.md": WIDE.replace("LR", direction)})
    with visit(site, java_script_enabled=False, viewport=PHONE) as page:
        page.goto("a/")
        nodes = page.locator(".node")
        before = nodes.first.bounding_box()["width"]
        page.get_by_role("button", name="Enlarge").click()
        assert nodes.first.bounding_box()["width"] >= before - 0.1
        for node in (nodes.first, nodes.last):
            node.scroll_into_view_if_needed()
            expect(node).to_be_in_viewport(ratio=0.9)
            expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Zoom in")).to_be_hidden()
        page.keyboard.press("Escape")
        page.locator("tspan tspan", has_text="Stage").first.dblclick()
        assert "Stage" in page.evaluate("getSelection().toString()")


def test_no_line_of_a_large_tree_passes_behind_a_queue(browser):
    def queue(name, parent, cpu=0):
        status = {"allocated": {"cpu": cpu}} if cpu else {}
        spec = {"parent": parent, "deserved": {"cpu": 50 if parent == "root" else 10}}
        kind = {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue"}
        return kind | {"metadata": {"name": name}, "spec": spec, "status": status}

    items = [queue("default", "root")]
    for team in ("research", "platform", "data"):
        items += [queue(team, "root"), *(queue(f"{team}-{n}", team, 8 + n) for n in range(5))]
    cluster = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    covered = """() => [...document.querySelectorAll(".flowchart-link:not(.edge-thickness-invisible)")].flatMap(line =>
      Array.from({ length: 17 }, (_, i) => line.getPointAtLength(line.getTotalLength() * (i + 2) / 20).matrixTransform(line.getScreenCTM()))
    ).filter(({ x, y }) => document.elementFromPoint(x, y).closest(".node")).length"""
    with browser.new_page(viewport={"width": 1280, "height": 1400}) as page:
        page.set_content(figures_page(html_of(article_of(f"```queue-tree\n{cluster}\n```"))))
        assert page.evaluate(covered) == 0


def test_the_measure_sees_slices_that_look_alike(browser):
    def faults(colours):
        settings = json.dumps({"themeVariables": dict(zip(("pie1", "pie2"), colours, strict=True))})
        page.set_content(
            figures_page(
                html_of(article_of(f'```mermaid\n%%{{init: {settings}}}%%\npie\n"A": 1\n"B": 2\n```'))
            )
        )
        return diagram_faults(page, ["slate"])

    with browser.new_page() as page:
        assert faults(["#99ccff", "#ffcc99"]) == []
        assert "two slices look alike" in faults(["#99ccff", "#9fcfff"])[0]


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1280, "height": 800}])
def test_a_large_image_can_be_enlarged(site, visit, viewport):
    def picture(width):
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{width // 2}"><circle r="50"/></svg>'

    text = "# A\n\n![Plan](large.svg)\n\n![Icon](small.svg)\n\n[![Linked](large.svg)](a.md)"
    files = {"a.md": text, "large.svg": picture(3000), "small.svg": picture(100)}
    with visit(site.make(files), viewport=viewport) as page:
        page.goto("a/")
        expect(page.locator("img[role=button]")).to_have_count(1)
        page.get_by_role("button", name="Enlarge Plan").press("Enter")
        shown = page.locator(":popover-open image")
        eventually(lambda: shown.bounding_box()["width"] >= 1500)
        page.get_by_role("button", name="Fit").click()
        expect(shown).to_be_in_viewport(ratio=0.99)
        page.get_by_role("button", name="Close").click()
        expect(page.get_by_role("button", name="Enlarge Plan")).to_be_focused()


def test_zooming_and_panning_by_keyboard_mouse_and_touch(site, visit):
    with visit(site.make({"a.md": WIDE}), has_touch=True, viewport={"width": 800, "height": 600}) as page:
        page.goto("a/")
        page.get_by_role("button", name="Enlarge").click()
        box = page.locator(".gb-drawing > svg").bounding_box
        page.wait_for_function("document.querySelector('.gb-drawing > svg').style.transform")
        readable = box()
        page.get_by_role("button", name="Fit").click()
        fitted = box()
        assert readable["width"] > fitted["width"]

        page.keyboard.press("+")
        zoomed = box()
        page.keyboard.press("ArrowRight")
        assert (zoomed["width"], box()["x"]) == pytest.approx((1.5 * fitted["width"], zoomed["x"] - 80))
        page.mouse.move(400, 300)
        page.mouse.down()
        page.mouse.move(480, 300)
        page.mouse.up()
        assert box()["x"] == pytest.approx(zoomed["x"])
        page.mouse.wheel(0, -400)
        page.wait_for_function(
            "/scale\\(4/.test(document.querySelector('.gb-drawing > svg').style.transform)"
        )
        page.get_by_role("button", name="Fit").click()
        assert box() == fitted

        session = page.context.new_cdp_session(page)
        for kind, places in (("touchStart", [350, 450]), ("touchMove", [300, 500]), ("touchEnd", [])):
            fingers = [{"x": x, "y": 300, "id": number} for number, x in enumerate(places)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        assert box()["width"] == pytest.approx(2 * fitted["width"])
        page.get_by_role("button", name="Close").click()
        assert page.locator(".gb-drawing > svg").evaluate("svg => svg.style.transform") == ""


def test_printing_uses_the_light_palette(site, visit):
    with visit(site.make({"a.md": WIDE}, mkdocs=themed(palette=PALETTES[1:]))) as page:
        page.goto("a/")
        fills = []
        for medium in ("screen", "print"):
            page.emulate_media(media=medium)
            fills.append(page.locator(".node rect").first.evaluate("rect => getComputedStyle(rect).fill"))
        assert fills[0] != fills[1] == "rgb(236, 236, 255)"
        assert not page.locator(".gb-drawing").evaluate(SCROLLS)

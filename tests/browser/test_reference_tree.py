"""A reference page's tree: folding, anchors, the filter, print and a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import themed
from tests.support.references import FIELDS, pond, version

COUNT, DEPTH = '[id="spec.stock.*.count"]', '[id="spec.depth"]'
GUIDE = "# A\n\n```yaml\napiVersion: example.org/v1\nkind: Pond\nspec:\n  stock: {}\n```"


@pytest.mark.parametrize(
    ("features", "has_script"), [([], True), (["navigation.instant"], True), ([], False)], ids=str
)
def test_a_reader_finds_a_field(site, visit, features, has_script):
    sources = {"g": {"repo": "up"}, "api": {"repo": "up", "format": "crd"}}
    files = {"a.md": GUIDE, "pond.yaml": pond(version("v1", FIELDS))}
    site.make(files, sources=sources, mkdocs=themed(*features))
    with visit(site, java_script_enabled=has_script, viewport={"width": 360, "height": 640}) as page:
        count, depth = page.locator(COUNT), page.locator(DEPTH)
        page.goto("pond/")
        expect(depth).to_be_visible()
        expect(count).to_be_hidden()
        page.emulate_media(media="print")
        expect(count).to_be_visible()
        page.emulate_media(media="screen")

        page.goto("a/")
        page.click("code a:text-is('stock')")
        expect(count).to_be_visible()
        page.goto("a/")
        page.goto("pond/#spec.stock.%2A.count")
        expect(count).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.click("summary[aria-label='spec.stock']")
        expect(count).to_be_hidden()

        box = page.get_by_label("Filter the fields")
        expect(box).to_have_count(int(has_script))
        if has_script:
            box.fill("FISH count")
            expect(count).to_be_visible()
            expect(depth).to_be_hidden()
            expect(page.locator(".gb-filter [role=status]")).to_have_text("Matching fields: 1")
            box.fill("")
            expect(count).to_be_hidden()
            page.click("text=Expand all")
            expect(count).to_be_visible()
            box.fill("depth")
            page.evaluate("location.hash = 'spec.stock.%2a.count'")
            expect(count).to_be_in_viewport()

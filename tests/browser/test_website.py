"""A whole website, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import themed
from tests.support.repos import PNG
from tests.support.sites import FIXTURES


@pytest.fixture
def website(site):
    source = {
        "repo": str(FIXTURES / "websites/docusaurus"),
        "format": "docusaurus",
        "blog": True,
        "static": True,
    }
    home = (
        (FIXTURES / "websites/home.md").read_text().replace("guide/a.md", "/blog").replace("guide/", "/docs")
    )
    return site.make(
        source=source,
        files={"content/index.md": home, "content/logo.png": PNG},
        mkdocs=themed(),
        url="{language}/docs/{version}/{page}",
        languages=["en", "zh"],
        versions={"from": "up"},
        colour="#10d05d",
        llms=True,
        top_links=[
            {"label": name, "to": to}
            for name, to in (("Guide", "/docs"), ("Log", "/blog"), ("Notices", "/notices"))
        ],
        checks={"broken-link": "warning"},
    )


@pytest.mark.parametrize("width", [360, 1280])
def test_from_the_home_page_to_a_post_without_scrolling_sideways(website, visit, width):
    with visit(website, "/sub/", viewport={"width": width, "height": 800}) as page:
        page.goto("zh/")
        for link in (
            ".gb-button--first",
            ".gb-pages a:text-is('2')",
            ".gb-entry h2 a",
            ".gb-post-end .gb-tags a",
        ):
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            page.click(link)
        expect(page.locator("h1")).to_have_text("起重机")
        expect(page.locator(".gb-top [aria-current]")).to_have_text("Log")


def test_search_finds_a_post_from_an_old_version(website, visit):
    with visit(website) as page:
        page.goto("docs/1.0/mooring/")
        page.locator(".md-search__input").press_sequentially("gangway")
        page.click(".md-search-result__link")
        expect(page.locator("h1")).to_have_text("Spring tides")


def test_a_light_colour_is_darkened_for_links(website, visit):
    with visit(website) as page:
        page.goto("blog/ahead/")
        expect(page.locator(".gb-back")).to_have_css("color", "rgb(10, 125, 56)")

"""A reader keeps their place: through old links, and between versions."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import themed
from tests.support.portals import portal
from tests.support.versions import ZH, prose, versioned


def long_page(*titles, topics="abc"):
    return "# Page\n" + "".join(
        f"## {title}\n{prose(topic, 900)}\n" for title, topic in zip(titles, topics, strict=False)
    )


def choose(page, menu, label):
    page.click(f".gb-menu--{menu} summary")
    page.click(f".gb-menu--{menu} a:text-is('{label}')")


@pytest.mark.parametrize(
    ("features", "has_script"), [([], True), (["navigation.instant"], True), ([], False)], ids=str
)
def test_old_links_to_a_renamed_heading_and_a_moved_section(site, visit, features, has_script):
    site.make({"a.md": long_page("One", "Two", "Three"), "b.md": "# B"}, mkdocs=themed(*features)).update()
    site.change({"a.md": long_page("One", "Second"), "b.md": long_page("New", "Third", topics="xc")})
    with visit(site, "/sub/", java_script_enabled=has_script) as page:
        page.goto("a/")
        expect(page.locator("#three")).to_be_hidden()
        expect(page.locator("#second")).not_to_be_in_viewport()
        page.goto("a/#two")
        expect(page.locator("#second")).to_be_in_viewport()
        page.goto("b/")
        page.goto("a/#three")
        if not has_script:
            page.click("#three a")
        expect(page).to_have_url("b/#third")
        expect(page.locator("#third")).to_be_in_viewport()


@pytest.fixture
def editions(site):
    pages = {"a.md": long_page("One", "Two", "Three")}
    newer = {"a.md": pages["a.md"] + "\nStorks."}
    translated = {"a.md": "# 页\n" + "".join(f"## {title}\n{'这是正文。' * 600}\n" for title in "一二三")}
    lesson = {"repo": "lessons", "into": "lessons", "url": "{language}/{page}", "versioned": False}
    return versioned(
        site,
        {"next": pages, "2.0": newer, "1.0": pages, "1.0/zh": translated},
        files={"lessons/first.md": "# First\n[The guide](/docs/a), [as in 2.0](/docs/2.0/a)"},
        sources={"up": {"repo": "up", "format": "docusaurus"}, "lessons": lesson},
        mkdocs=themed() | {"site_name": "Volcano"},
    )


def test_switching_keeps_the_section(editions, visit):
    with visit(editions) as page:
        page.goto("docs/a/#two")
        choose(page, "version", "1.0")
        expect(page).to_have_url("docs/1.0/a/#two")
        choose(page, "language", "简体中文")
        expect(page.locator("h2").nth(1)).to_be_in_viewport()
        expect(page.locator("h2").nth(1)).to_contain_text("二")


def test_a_translation_with_other_labels_and_headings_keeps_the_place(site, visit):
    pages = {"a.md": long_page("One", "Pump", "Three")}
    sections = "".join(f"## {title}\n{'这是正文。' * 600}\n" for title in ("一", "二", "Pump 水泵", "三"))
    label = {f"{ZH}/current.json": '{"version.label": {"message": "开发版"}}'}
    versioned(
        site,
        {"next": pages, "1.0": pages, "next/zh": {"a.md": f"# 页\n{sections}"}},
        upstream=label,
        files={"content/blog/2026-01-01-news.md": "# News"},
        blog="blog",
    )
    with visit(site) as page:
        page.goto("docs/next/a/#pump")
        choose(page, "language", "简体中文")
        expect(page.locator("h2", has_text="水泵")).to_be_in_viewport()
        page.goto("blog/")
        expect(page.locator(".gb-menu--version summary")).to_have_text("next")
        choose(page, "language", "简体中文")
        expect(page.locator(".gb-menu--version summary")).to_have_text("开发版")


def test_the_way_back_from_a_page_without_a_version(editions, visit):
    with visit(editions) as page:
        page.goto("docs/1.0/a/")
        page.goto("lessons/first/")
        page.click("article a:text-is('The guide')")
        expect(page).to_have_url("docs/1.0/a/")
        choose(page, "version", "2.0")
        expect(page).to_have_url("docs/a/")


def test_a_link_that_names_the_default_version_opens_it_and_says_so(editions, visit):
    with visit(editions) as page:
        page.goto("docs/1.0/a/")
        page.goto("lessons/first/")
        page.click("article a:text-is('as in 2.0')")
        expect(page.locator(".gb-notice--arrival")).to_contain_text("1.0")
        expect(page).to_have_url("docs/a/")


def test_a_new_tab_keeps_the_version(editions, visit):
    with visit(editions) as page:
        page.goto("docs/1.0/a/")
        page.goto("lessons/first/")
        with page.context.expect_page() as opened:
            page.click("article a:text-is('The guide')", modifiers=["Control"])
        expect(opened.value).to_have_url("docs/1.0/a/")


def test_escape_and_leaving_close_a_menu(editions, visit):
    with visit(editions) as page:
        page.goto("docs/a/")
        for leave in (lambda: page.keyboard.press("Escape"), page.locator("article a").first.focus):
            page.click(".gb-menu--version summary")
            expect(page.locator(".gb-menu[open]")).to_have_count(1)
            leave()
            expect(page.locator(".gb-menu[open]")).to_have_count(0)


def test_a_phone_shows_the_site_s_title(editions, visit):
    with visit(editions, viewport={"width": 375, "height": 640}) as page:
        page.goto("zh/docs/next/a/")
        title = page.locator(".md-header__topic .md-ellipsis").first
        assert title.evaluate("title => title.scrollWidth <= title.clientWidth")


def test_the_header_shows_the_version_that_links_use_and_search_is_never_redirected(editions, visit):
    with visit(editions) as page:
        page.goto("docs/1.0/a/")
        page.goto("lessons/first/")
        expect(page.locator(".gb-menu--version summary")).to_have_text("1.0")
        page.keyboard.press("/")
        # Only the default version has this word.
        page.keyboard.type("Storks")
        expect(page.locator(".gb-search")).to_have_attribute("data-shown", "Storks")
        page.locator(".md-search-result__link[href*='/docs/a/']").click()
        page.wait_for_url("**/docs/a/**", wait_until="networkidle")
        expect(page.locator(".gb-menu--version summary")).to_have_text("2.0")
        page.goto("lessons/first/")
        expect(page.locator(".gb-menu--version summary")).to_have_text("2.0")


def test_a_version_that_lacks_a_page_says_so(site, visit):
    pages = {"a.md": "# Ant"}
    versioned(
        site,
        {"next": pages, "2.0": pages | {"new/b.md": "# Bee"}, "1.0": pages},
        top_links=[{"label": "New", "to": "new"}],
    )
    with visit(site) as page:
        page.goto("docs/new/b/")
        choose(page, "version", "1.0")
        expect(page.locator(".gb-notice--arrival")).to_contain_text("1.0 does not have the page “Bee”")
        page.click(".gb-top a")
        expect(page).to_have_url("docs/new/")
        expect(page.locator(".gb-notice--arrival")).to_have_text(
            "1.0 does not have this page, so you are now in 2.0."
        )


@pytest.mark.parametrize("width", [1280, 375])
def test_a_reader_is_told_where_they_are(site, visit, width):
    pages = {
        "a.md": "# Ant\n[Newer](/docs/next/a)",
        **{f"p{number}.md": f"# P{number}" for number in range(20)},
    }
    deep = {
        "birds/waders-of-the-northern-marshes/long-legged-and-rather-shy/heron.md": "# Heron\nIt *wades*."
    }
    versioned(
        site,
        {"next": pages, "2.0": pages | deep, "1.0": pages},
        files={
            "content/blog/p.md": f"---\ndate: 2026-01-02\n---\n# Post\n[Heron](/docs/{next(iter(deep))[:-3]}/)"
        },
        blog="blog",
        llms=True,
        top_links=[{"label": "Blog", "to": "/blog/"}],
        mkdocs=themed("navigation.instant"),
    )
    permissions = ["clipboard-read", "clipboard-write"]
    with visit(site, viewport={"width": width, "height": 600}, permissions=permissions) as page:
        arrival = page.locator(".gb-notice--arrival")
        page.goto("docs/1.0/a/")
        page.click("article a:text-is('Newer')")
        expect(arrival).to_have_text("That link has left 1.0. You are now in next.")

        page.goto("docs/1.0/a/")
        expect(arrival).to_have_count(0)
        if width < 1000:
            page.click(".md-header__button[for=__drawer]")
            page.evaluate("document.querySelector('.md-nav--primary > ul').scrollTo(0, 0)")
            expect(page.locator(".gb-drawer-links a")).to_be_in_viewport(ratio=1)
        page.goto("blog/p/")
        page.click("article a:text-is('Heron')")
        expect(arrival).to_have_text("1.0 does not have this page, so you are now in 2.0.")

        chapters = page.locator(".gb-path a")
        expect(chapters).to_have_text([re.compile(each, re.I) for each in ("birds", "waders", "long.legged")])
        expect(chapters.last).to_be_in_viewport(ratio=1)
        page.click(".gb-copy-page")
        expect(page.locator(".gb-copy-page [role=status]")).to_have_text("Copied")
        assert "It *wades*." in page.evaluate("navigator.clipboard.readText()")
        chapters.nth(1).click()
        expect(chapters).to_have_count(1)


def test_a_portal_s_page_names_its_project_in_each_version(site, tmp_path):
    portal(site, tmp_path).build()
    addresses = ("/pump/use/", "/pump/v2.0/use/", "/zh/filter/use/")
    assert [site.texts(each, ".gb-path a") for each in addresses] == [["Pump"], ["Pump"], ["Filter"]]


def test_a_bookmark_keeps_its_query_when_its_section_has_moved(site, visit):
    site.make({"a.md": "# A", "b.md": "# B\n## New"}, redirects={"a#old": "b#new"})
    with visit(site) as page:
        page.goto("a/?from=mail#old")
        expect(page).to_have_url("b/?from=mail#new")

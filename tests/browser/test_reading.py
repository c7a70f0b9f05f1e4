"""What a reader sees and clicks, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import themed


def choose(page, menu, label):
    page.click(f".gb-menu--{menu} summary")
    page.click(f".gb-menu--{menu} a:text-is('{label}')")


@pytest.fixture
def editions(site, repo):
    repo.commit(
        {
            "guide/deep/a.md": "# Deep\n[b](b.md)",
            "guide/deep/a.zh.md": "# 深层\n层级队列可以回收闲置的资源。[乙](b.md)",
            "guide/deep/b.md": "# B",
        }
    )
    repo.git("tag", "v1.0")
    repo.commit({"guide/new.md": "# New"})
    source = {"repo": repo.url, "release_ref": "{version}"}
    return lambda *features: site.make(
        source=source, versions={"from": "up"}, languages=["en", "zh"], mkdocs=themed(*features)
    )


@pytest.mark.parametrize(
    ("base", "features", "context"),
    [
        ("/", [], {}),
        ("/sub/path/", ["navigation.instant"], {}),
        ("/sub/", [], {"java_script_enabled": False, "viewport": {"width": 360, "height": 640}}),
    ],
    ids=["plain", "instant, under a sub-path", "on a phone, without JavaScript"],
)
def test_switching_version_and_language(editions, visit, base, features, context):
    with visit(editions(*features), base, **context) as page:
        page.goto("guide/deep/a/")
        choose(page, "version", "v1.0")
        choose(page, "language", "简体中文")
        expect(page).to_have_url("zh/v1.0/guide/deep/a/")
        page.wait_for_load_state("networkidle")
        page.evaluate("window.stayed = true")
        page.click("article a:text-is('乙')")
        expect(page.locator("h1")).to_have_text("B")
        assert page.evaluate("window.stayed === true") == bool(features)
        choose(page, "language", "English")
        expect(page).to_have_url("v1.0/guide/deep/b/")
        page.goto("guide/new/")
        choose(page, "version", "v1.0")
        expect(page).to_have_url("v1.0/guide/")


def test_search_finds_a_chinese_word_in_its_own_edition(editions, visit):
    with visit(editions(), "/sub/") as page:
        page.goto("zh/v1.0/guide/")
        page.click(".md-search__input")
        expect(page.locator(".md-search-result__meta")).not_to_contain_text("初始化")
        page.keyboard.type("回收")
        page.keyboard.press("End")
        page.click(".md-search-result__link")
        expect(page).to_have_url("zh/v1.0/guide/deep/a/")


def test_tabs_the_copy_button_and_the_table_of_contents(site, visit):
    tabs = '# T\n## Part\n<Tabs>\n<TabItem value="a">\nFirst\n</TabItem>\n<TabItem value="b">\n```sh\nsecond\n```\n</TabItem>\n</Tabs>'
    with visit(
        site.make({"docs/a.md": tabs}, source={"format": "docusaurus"}),
        permissions=["clipboard-read", "clipboard-write"],
    ) as page:
        page.goto("a/")
        expect(page.locator("article code")).to_be_hidden()
        page.click(".tabbed-labels :text-is('b')")
        page.click("[data-clipboard-target]")
        assert page.evaluate("navigator.clipboard.readText()").strip() == "second"
        expect(page.locator(".md-sidebar--secondary a")).to_have_text(["Part"])


def test_a_stub_keeps_the_query_and_the_fragment(site, visit):
    with visit(site.make({"new.md": "# New"}, redirects={"old": "new"}), "/sub/") as page:
        page.goto("old/?x=1#new")
        expect(page).to_have_url("new/?x=1#new")


def test_tabs_of_a_group_follow_each_other_by_value_across_pages(site, visit):
    def tabs(group, label):
        items = f'<TabItem value="a">A</TabItem><TabItem value="b" label="{label}">{label} text</TabItem>'
        return f'<Tabs groupId="{group}">{items}</Tabs>\n\n'

    pages = {
        "docs/a.md": tabs("os", "One") + tabs("os", "Two") + tabs("x", "Other"),
        "docs/b.md": tabs("os", "Far"),
    }
    site.make({"docusaurus.config.js": "module.exports = {}", **pages}, source={"format": "docusaurus"})
    with visit(site) as page:
        page.goto("a/")
        page.get_by_text("One", exact=True).click()
        expect(page.get_by_text("Two text")).to_be_visible()
        expect(page.get_by_text("Other text")).to_be_hidden()
        page.goto("b/")
        expect(page.get_by_text("Far text")).to_be_visible()

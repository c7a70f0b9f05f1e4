"""Questions, other scripts, narrowing and the reader's version, in one site at both widths."""

import pytest
from playwright.sync_api import expect

from tests.support.servers import serving_folder
from tests.support.sites import Site
from tests.support.versions import versioned

FILLER = "\n\n".join(f"Reed number {number}." for number in range(60))
TABS = f"""# Feeding
A word on fish.
## Times
At noon.

{FILLER}
## Food
<Tabs><TabItem value="a" label="Summer">

Give pellets.

</TabItem><TabItem value="b" label="Winter">

Give a handful of wheatgerm.

</TabItem></Tabs>
"""
PAGES = {
    "setup/install.md": "# Installation\nDig a hole, and install the liner. AI is capped.",
    "setup/values.md": "# Values\n## agent_pump_replicas\nOne pump, with replicas.\n## custom.pump_replicas\nTwo.\n## maxDepth\nThree.\n## Flags\nPass `--night-pause` in v1beta1.",
    "care/feeding.md": TABS,
    "care/words.md": "# Words\nRésumé, Straße. तालाब में मछली है। วิธีติดตั้งเครื่องสูบน้ำ",
    "plants/lilies.md": "# Lilies\nThey float, as a leaf floats. Reeds stand. Nodes use Node.js and Wi-Fi.",
    "plants/log.md": "# Log\nIt needs v1.28.3. 猫。\n\n```\n" + "row\n" * 120 + "wombat\n```",
    **{f"reeds/r{number}.md": f"# Kind {number}\nA reed." for number in range(25)},
}


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    chinese = {
        "setup/install.md": "# 安装\n挖坑并安装衬垫。下载图纸。",
        "care/feeding.md": "# 喂食\n如何喂鱼？如何选饲料？",
    }
    post = "---\ndate: 2026-01-01\n---\n# Our installation\nWe install the liner, and install it again."
    site = versioned(
        Site(tmp_path_factory.mktemp("pond")),
        {"2.0": PAGES, "1.0": {"setup/install.md": PAGES["setup/install.md"]}, "2.0/zh": chinese},
        files={"content/blog/news.md": post},
        blog="blog",
        mkdocs={"theme": {"name": "material", "font": False, "features": ["search.highlight"]}},
    )
    with serving_folder(site.out, "/") as address:
        site.build(site_url=f"{address}/")
        yield address


@pytest.fixture(params=[1300, 380])
def page(browser, origin, request):
    with browser.new_context(base_url=origin, viewport={"width": request.param, "height": 700}) as session:
        page, errors = session.new_page(), []
        page.on("pageerror", errors.append)
        page.goto("docs/setup/install/")
        yield page
        assert errors == []


def ask(page, query):
    if not page.is_checked("#__search"):
        page.keyboard.press("/")
    page.fill(".md-search__input", query)
    expect(page.locator(".gb-search")).to_have_attribute("data-shown", query)
    return page.locator(".gb-found")


def status(page):
    return page.locator(".gb-search [role=status]")


def test_questions_find_their_answers(page):
    expected = {
        "how do I install a liner": ["Installation", "Our installation"],
        "what is floating on my lake": ["Lilies"],
        "depth": ["Values"],
        "nodejs": ["Lilies"],
        "wifi": ["Lilies"],
        "lilies/r": ["Lilies"],
        "resume": ["Words"],
        "strasse": ["Words"],
        "मछली": ["Words"],
        "मिछला": [],
        "ติดตั้ง": ["Words"],
        "air gapped": [],
        "wheatgrem": ["Feeding"],
    }
    assert {query: ask(page, query).all_text_contents() for query in expected} == expected
    expect(status(page)).to_contain_text("Showing results for “wheatgerm”")
    ask(page, "lilies on a lake")
    expect(status(page)).to_contain_text("No page has “lake”")
    page.goto("zh/docs/setup/install/")
    assert ask(page, "如何安装衬垫").all_text_contents() == ["安装"]
    assert [ask(page, each).all_text_contents() for each in ("下载", "卸载")] == [["安装"], []]
    ask(page, "如何卸载衬垫")
    expect(status(page)).to_have_text("找到 1 个符合条件的结果。没有页面包含“卸载”。")


def test_a_name_that_the_site_lacks_is_reported(page):
    for name in ("PumpDepth", "pump.depth"):
        expect(ask(page, name)).to_have_text(["Values"])
        expect(status(page)).to_have_text(f"1 matching document. No page has “{name}”.")
    ask(page, "maxDepth")
    expect(status(page)).to_have_text("1 matching document")


def test_a_typo_in_a_name_finds_what_the_name_finds(page):
    ask(page, "custom.pump_replicsa")
    expect(status(page)).to_contain_text("Showing results for “custom.pump_replicas”")
    expect(status(page)).not_to_contain_text("No page has")
    page.locator(".gb-found").first.click()
    page.wait_for_url("**/values/*#custom*")


def test_a_flag_opens_at_its_text_and_another_digit_is_no_typo(page):
    expect(ask(page, "v1beta2")).to_have_count(0)
    ask(page, "--night-pause").first.click()
    page.wait_for_url("**/values/*#flags")


def test_a_result_opens_at_its_text(page):
    ask(page, "pump_replicas").first.click()
    page.wait_for_url("**/values/?h=pump_replicas#custom*")
    ask(page, "can I give a wheatgerm").first.click()
    page.wait_for_url("**/feeding/*#food")
    expect(page.locator("article mark", has_text="wheatgerm")).to_be_in_viewport()
    assert set(page.locator("article mark").all_text_contents()) == {"Give", "wheatgerm"}


def test_more_results_and_one_part(page):
    results = ask(page, "reed")
    expect(results).to_have_count(20)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator(".md-search-result__link").nth(20)).to_be_focused()
    expect(page.locator(".gb-more-results")).to_have_count(0)
    page.select_option(".gb-search select", "plants")
    expect(results).to_have_text(["Lilies"])
    expect(ask(page, "liner")).to_have_count(0)
    expect(status(page)).to_contain_text("Other parts of the site have some")
    page.keyboard.press("Tab")
    expect(page.locator(".gb-search select")).to_be_focused()
    page.select_option(".gb-search select", "Posts")
    expect(results).to_have_text(["Our installation"])
    expect(page.locator(".gb-search .gb-trail")).to_have_text("Posts · January 1, 2026")
    ask(page, "liner hole")
    expect(status(page)).to_contain_text("Only other parts of the site have all of these words.")
    ask(page, "liner lilies")
    expect(status(page)).to_contain_text("No page has all of these words.")


def test_choosing_a_version_on_a_post_stays_there(page):
    page.goto("blog/news/")
    for version, folder in (("1.0", "docs/1.0"), ("2.0", "docs")):
        page.click(".gb-menu--version summary")
        with page.expect_event("load"):
            page.click(f".gb-menu--version a:text-is('{version}')")
        expect(page.locator(".gb-menu--version summary")).to_have_text(version)
        expect(page).to_have_url("blog/news/")
        ask(page, "dig a hole")
        assert f"/{folder}/setup/" in page.locator(".md-search-result__link").first.get_attribute("href")
        page.keyboard.press("Escape")


def test_the_blog_searches_the_version_that_its_header_names(page):
    page.goto("docs/1.0/setup/install/")
    page.goto("blog/news/")
    expect(page.locator(".gb-menu--version summary")).to_have_text("1.0")
    ask(page, "lilies")
    expect(status(page)).to_contain_text("This version has no good match. These are in 2.0.")
    ask(page, "dig a hole").first.click()
    page.wait_for_url("**/docs/1.0/setup/install/*")


@pytest.mark.parametrize("query", ["1.28.3", "猫", "wombat"])
def test_a_number_a_lone_character_and_the_end_of_a_listing_come_into_view(page, query):
    ask(page, query).first.click()
    page.wait_for_url("**/log/*")
    expect(page.locator("article mark", has_text=query)).to_be_in_viewport()

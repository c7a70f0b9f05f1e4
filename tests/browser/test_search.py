"""Search, as a reader uses it."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.support.portals import portal
from tests.support.repos import Repo
from tests.support.sites import PALETTES, ROOT, Site

FILLER = " ".join(f"filler{n}" for n in range(300))
PAGES = {
    "setup/helm.md": "# Deploy Pond using Helm\nRun it.\n## Flags\nPass `--leader-elect` to keep one leader.",
    "setup/jobs.md": f"# Jobs\n{FILLER}\n## Gangs\nSet `spec.minAvailable` and `pond.io/water-level` &lt;img src=x&gt;.",
    "setup/jobs.zh.md": "# 层级队列\n配置队列之间的 GPU 配额。",
    "setup/water.md": "# Water\nThe level of water in a pond: a leader may elect it.",
    "setup/water.ja.md": "# 水の管理\nスケジューラーを設定します。",
}
POST = "---\ndate: 2026-01-01\ntags: [Pond, Helm, Deploy]\nauthors: [Warden]\n---\n# News of the pond\nWe deploy Pond using Helm, and Helm again."


def make(site, **mkdocs):
    files = {
        "content/blog/news.md": POST,
        "content/index.md": "---\nstandalone: true\nhero: {title: Pond}\n---",
    }
    links = [{"label": "Blog", "to": "/blog"}]
    return site.make(
        PAGES, files=files, blog="blog", languages=["en", "zh", "ja"], top_links=links, mkdocs=mkdocs
    )


def ask(page, query):
    page.keyboard.press("/")
    page.fill(".md-search__input", query)
    expect(page.locator(".gb-search")).to_have_attribute("data-shown", query)
    return page.locator(".md-search-result__link")


def test_the_page_that_the_query_names_comes_first(site, visit):
    expected = {
        "": {
            "Deploy Pond using Helm": "Deploy Pond using Helm",
            "Deploy Pnd using Helm": "Deploy Pond using Helm",
            "dep": "Deploy Pond using Helm",
            "minAvailable": "Jobs",
            "minAvalable": "Jobs",
            "--leader-elect": "Deploy Pond using Helm",
            "pond.io/water-level": "Jobs",
            "news": "News of the pond",
        },
        "zh/": {"层级队列": "层级队列", "队列GPU配额": "层级队列", "额": "层级队列"},
        "ja/": {"スケジューラ": "水の管理"},
    }
    with visit(make(site), "/sub/") as page:
        for root, titles in expected.items():
            page.goto(f"{root}setup/")
            assert {
                each: ask(page, each).first.locator(".gb-found").inner_text() for each in titles
            } == titles


def test_nothing_loads_before_it_is_asked_for_and_a_result_opens_at_its_section(site, visit):
    with visit(
        make(site, theme={"name": "material", "font": False, "features": ["search.highlight"]})
    ) as page:
        loaded = []
        page.on("response", lambda response: loaded.append(response))
        page.goto("setup/", wait_until="networkidle")
        assert [each.url for each in loaded if "search" in each.url] == []
        (script,) = (each.body() for each in loaded if "javascripts/guidebook" in each.url)
        assert len(gzip.compress(script)) < 5_600
        first = ask(page, "minAvalable").first
        expect(page.locator(".md-search-result__meta")).to_contain_text("Showing results for “minAvailable”")
        expect(first).to_contain_text(
            "SetupJobsGangs Set spec.minAvailable and pond.io/water-level <img src=x>"
        )
        page.keyboard.press("ArrowDown")
        expect(first).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator("#__search")).not_to_be_checked()
        ask(page, "minAvailable")
        page.keyboard.press("Enter")
        expect(page).to_have_url("setup/jobs/?h=minavailable#gangs")
        expect(page.locator("article mark")).to_have_text("minAvailable")


def test_the_original_and_the_default_version_are_offered(site, repo, visit):
    repo.commit({"a.md": "# A\nHerons wade.", "a.zh.md": "# 甲\n苍鹭涉水。"})
    repo.git("tag", "v1.0")
    repo.commit({"b.md": "# B\nStorks"})
    site.make(
        source={"repo": repo.url, "release_ref": "{version}"}, versions={"from": "up"}, languages=["en", "zh"]
    )
    with visit(site, viewport={"width": 380, "height": 700}) as page:
        for start, word, end, told in (
            ("v1.0/a/", "storks", "b/", "These are in latest"),
            ("zh/a/", "herons", "a/", "English"),
        ):
            page.goto(start)
            page.click(".md-header__button[for=__search]")
            page.keyboard.type(word)
            expect(page.locator(".md-search-result__meta")).to_contain_text(told)
            expect(page.locator(".gb-search")).to_have_attribute("data-shown", word)
            page.locator(".md-search-result__link", has_text=word).first.click()
            page.wait_for_url(f"**/{end}")


def test_a_site_keeps_its_own_search_box(site):
    files = {"theme/partials/search.html": '<div id="docsearch"></div>'}
    site.make(
        {"a.md": "# A"}, files=files, mkdocs={"theme": {"name": "material", "custom_dir": "theme"}}
    ).build()
    assert (len(site.page("/a/").css("#docsearch")), site.page("/a/").css(".gb-search")) == (1, [])
    assert '"a/"' in site.html("/search/search_index.json")


def test_switching_searching_and_following_a_link_in_a_portal(site, tmp_path, visit):
    with visit(portal(site, tmp_path)) as page:
        page.goto("filter/use/")
        page.click("article a:text-is('the pump')")
        expect(ask(page, "impeller")).to_have_count(0)
        page.keyboard.press("Escape")
        page.click(".gb-menu--version summary")
        page.click(".gb-menu--version a:text-is('v2.0')")
        expect(page).to_have_url("pump/v2.0/use/")
        assert {"Filter", "Pump"} <= set(ask(page, "using the").locator(".gb-trail").all_text_contents())
        found = [each.get_attribute("href").split("/", 3)[3] for each in ask(page, "litres").all()]
        assert [each for each in found if "use" in each] == ["pump/v2.0/use/"]
        page.select_option(".gb-search select", "Filter")
        expect(ask(page, "using").locator(".gb-trail")).to_have_text(["Filter"])
        ask(page, "sponge").locator("text=Using the filter").first.click()
        expect(page).to_have_url("filter/use/")


@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_axe_finds_no_serious_fault_in_our_markup(tmp_path, visit, need, scheme):
    axe = ROOT / "tests/tools/node_modules/axe-core/axe.min.js"
    need("npm")
    palette = [each for each in PALETTES if each["scheme"] == scheme]
    site = make(Site(tmp_path), theme={"name": "material", "font": False, "palette": palette})
    script = """async () => (await axe.run('[class*="gb-"]')).violations.filter(each => /serious|critical/.test(each.impact))
        .flatMap(each => each.nodes.map(node => `${each.id}: ${node.html.slice(0, 120)}`))"""
    with visit(site, reduced_motion="reduce") as page:
        for address, query in (("", ""), ("zh/setup/helm/", ""), ("blog/news/", ""), ("setup/", "leader")):
            page.goto(address)
            if query:
                expect(ask(page, query).first.locator("p")).to_be_visible()
                page.wait_for_timeout(500)
            page.add_script_tag(path=axe)
            assert page.evaluate(script) == [], address


def test_boost_orders_pages_that_match_alike(site, visit):
    boosts = {"a": "{boost: 0.5}", "b": "{}", "c": "{boost: 2}"}
    site.make(
        {f"{name}.md": f"---\nsearch: {each}\n---\n# {name}\nHerons wade." for name, each in boosts.items()}
    )
    with visit(site) as page:
        page.goto("a/")
        expect(ask(page, "herons").locator(".gb-found")).to_have_text(["c", "b", "a"])


def test_a_word_is_found_however_it_is_written(site, visit):
    pages = {
        "a.md": "# One\nSalt and C/C++ in a water\u00adfall, a sun\u200bflower and a moon\u2060beam.",
        "b.md": "# Two\nC# and cats.",
        "c.md": "# Three\nPlain C.",
        "c.de.md": "# Drei\nDie Übersicht der Häuser ändern.",
        "c.ar.md": "# Three\nالتثبيت إعدادات والمكتبة مُسْتَخْدِم للشبكة وخادم",
        "c.hi.md": "# Three\nयह फ़ाइल है",
    }
    expected = {
        "": {
            "C++": "One",
            "c#": "Two",
            "waterfall": "One",
            "sunflower": "One",
            "flower": "One",
            "moon\u00adbeam": "One",
        },
        "de/": {"andern": "Drei"},
        "ar/": dict.fromkeys(["تثبيت", "اعدادات", "مكتبة", "المكتبة", "مستخدم", "الشبكة", "الخادم"], "Three"),
        "hi/": {"फाइल": "Three"},
    }
    with visit(site.make(pages, languages=["en", "de", "ar", "hi"])) as page:
        status = page.locator(".md-search-result__meta")
        for root, titles in expected.items():
            page.goto(f"{root}a/")
            for query, title in titles.items():
                found = ask(page, query)
                assert found.locator(".gb-found").all_inner_texts() == [title], query
                expect(found.locator("mark")).to_have_count(1)
                assert query not in status.inner_text()
        page.goto("de/a/")
        ask(page, "Übersocht Häuser")
        expect(status).to_contain_text("Übersicht Häuser")


def test_a_portals_old_version_offers_its_default_and_misses_no_word_that_a_result_has(site, tmp_path, visit):
    sources = {}
    for name in ("alpha", "beta"):
        repo = Repo(tmp_path / name)
        repo.commit({"index.md": f"# {name.title()}", "a.md": f"# Page\nmammoth of {name}"})
        repo.git("tag", "v1.0")
        repo.commit({"a.md": "# Page\nquokka" + (" giraffe" if name == "beta" else "")})
        sources[name] = {
            "repo": repo.url,
            "ref": "main",
            "into": name,
            "release_ref": "{version}",
            "versions": {"keep": 2},
        }
    with visit(site.make({}, sources=sources)) as page:
        page.goto("alpha/v1.0/a/")
        status = page.locator(".md-search-result__meta")
        expect(ask(page, "mammoth giraffe")).to_have_count(2)
        expect(status).not_to_contain_text(re.compile("mammoth|giraffe"))
        expect(ask(page, "quokka").locator(".gb-trail")).to_have_text(["Alpha", "Beta"])
        expect(status).to_contain_text("These are in")
        page.select_option(".gb-search select", "Alpha")
        expect(ask(page, "quokka ").locator(".gb-trail")).to_have_text(["Alpha"])
        expect(status).to_contain_text("These are in")


def test_a_query_that_is_typed_before_the_script_has_loaded_is_answered(site, visit):
    with visit(site.make({"a.md": "# A\nHerons wade."})) as page:
        held = []
        page.route("**/javascripts/guidebook.*.js", lambda route: held.append(route), times=1)
        page.goto("a/", wait_until="commit")
        page.fill(".md-search__input", "herons")
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        expect(page.locator(".gb-found")).to_have_text(["A"])

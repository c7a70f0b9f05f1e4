"""The same site on MaterialX, under ProperDocs."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.servers import serving_folder
from tests.support.sites import ROOT, run

# It owns the same `material` package as Material, so it is installed apart and put first on the path.
MATERIALX = ROOT / "tests/tools/materialx"


@pytest.mark.parametrize("provider", ["pagefind", "lunr"])
def test_menus_and_each_editions_search(site, repo, browser, provider):
    if not MATERIALX.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("MaterialX is not installed")
    repo.commit(
        {"g/a.md": "# Herons\nThey wade.", "g/a.zh.md": "# 苍鹭\n队列可以回收资源。", "g/b.md": "# B\nStorks"}
    )
    repo.git("tag", "v1.0")
    repo.commit({"g/b.md": "# B\nCranes"})
    site.make(
        source={"repo": repo.url, "release_ref": "{version}"},
        versions={"from": "up"},
        languages=["en", "zh"],
        mkdocs={"theme": {"name": "materialx", "font": False}},
    )
    site.config_file.write_text(
        site.config_file.read_text().replace("- search", f"- search: {{provider: {provider}}}")
    )

    def results(word):
        page.click(".md-search__input")
        page.wait_for_load_state("networkidle")
        page.keyboard.type(word, delay=30)
        expect(page.locator(".gb-search")).to_have_attribute("data-shown", word)
        return page.locator(".md-search-result__link")

    def build():
        result = run(
            "properdocs", "build", "--strict", cwd=site.path, env=os.environ | {"PYTHONPATH": str(MATERIALX)}
        )
        assert result.status == 0, result.output

    build()
    # The second build takes the old version from the cache.
    repo.commit({"g/b.md": "# B\nEgrets"})
    build()
    assert "materialx" in site.html("/")
    with (
        serving_folder(site.out, "/sub/") as origin,
        browser.new_context(base_url=f"{origin}/sub/") as session,
    ):
        page = session.new_page()
        page.goto("g/a/")
        results("Egrets").first.click()
        expect(page.locator("article p")).to_have_text("Egrets")
        for menu, label in (("version", "v1.0"), ("language", "简体中文")):
            page.click(f".gb-menu--{menu} summary")
            page.click(f".gb-menu--{menu} a:text-is('{label}')")
        expect(page).to_have_url("zh/v1.0/g/b/")
        expect(page.locator(".gb-banner, .gb-notice")).to_have_count(2)
        results("回收").first.click()
        expect(page.locator("h1")).to_have_text("苍鹭")
        assert "/sub/zh/v1.0/g/a/" in page.url
        page.goto("v1.0/g/a/")
        results("Storks").first.click()
        expect(page.locator("article p")).to_have_text("Storks")
        assert "/sub/v1.0/g/b/" in page.url


def test_init_writes_the_theme_that_is_installed(repo, tmp_path):
    if not MATERIALX.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("MaterialX is not installed")
    repo.commit({"README.md": "# Pond"})
    result = run(
        "guidebook",
        "init",
        repo.url,
        "-o",
        "new",
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(MATERIALX)},
    )
    assert result.status == 0, result.output
    assert "name: materialx" in (tmp_path / "new/mkdocs.yml").read_text()

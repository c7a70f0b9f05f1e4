import pytest

ORIGINAL = "# Queues\n\n## Create\n\nRun it.\n\n## Delete\n"
TRANSLATION = "# 队列\n\n## 创建\n\n运行。\n\n## 删除\n"


@pytest.fixture
def translated(site):
    return site.make(
        {"q.md": ORIGINAL, "q.zh.md": TRANSLATION, "a.md": "# A\n[q](q.md#delete)"},
        languages=["en", "zh-Hans"],
    )


def stale(site):
    return [each["path"] for each in site.findings(code="translation-stale")]


def test_an_untranslated_page_shows_the_original(translated):
    site = translated.build(strict=True)
    assert site.page("/zh-Hans/a/").css_first("html").attrs["lang"] == "zh-Hans"
    assert site.article("/zh-Hans/a/").attrs["lang"] == "en"
    assert "尚未翻译" in site.texts("/zh-Hans/a/", ".gb-notice[lang=zh-Hans]")[0]
    assert site.hrefs("/zh-Hans/a/") == ["/zh-Hans/q/#%E5%88%A0%E9%99%A4"]
    assert site.page("/zh-Hans/q/").css_first(".md-search__input").attrs["placeholder"] == "搜索"


def test_an_anchor_lands_where_the_outlines_match_and_else_at_the_top(translated):
    site = translated.change({"q.zh.md": TRANSLATION.replace("运行。", "### 多出来的")}).build()
    assert site.hrefs("/zh-Hans/a/") == ["/zh-Hans/q/#%E5%88%A0%E9%99%A4"]
    assert site.change({"q.zh.md": TRANSLATION + "## 其他"}).build().hrefs("/zh-Hans/a/") == ["/zh-Hans/q/"]


def test_staleness_survives_a_rename(translated):
    site = translated.change({"a.md": None})
    site.update()
    site.change({"q.md": None, "q.zh.md": None, "r.md": ORIGINAL + "More.", "r.zh.md": TRANSLATION})
    assert stale(site) == ["r.zh.md"]


def test_orphans_missing_ones_and_coverage(translated):
    site = translated.change({"install.md": "# I", "instal.zh.md": "# 安装"})
    assert site.lines() == [
        "instal.zh.md:1 translation-orphan: this translation has no original, and is not published; its original may be install.md"
    ]
    assert "zh-Hans: 1 of 3 pages translated (33%), 0 stale\n" in site.command("check").output
    site.configure(checks={"translation-missing": "warning"})
    assert [each["path"] for each in site.findings(code="translation-missing")] == ["a.md", "install.md"]

"""Translations with names such as `page_cn.md`."""

import pytest
import yaml

from tests.support.repos import write
from tests.support.sites import Site, guidebook, snapshot

ENGLISH = "# Feeding\n\nFeed the ducks with oats and peas at noon. It is the best for you and them."
CHINESE = "# 喂鸭\n\n每天中午给鸭子喂燕麦和豌豆，不要喂面包。"
GERMAN = "# Füttern\n\nDie Enten werden mittags mit Hafer gefüttert, und das ist für sie das Beste."
NAMES = ["feed_cn", "feed_zh", "feed-zh", "feed_CN", "feed_zh-CN", "FEED_ZH", "feed.cn", "feed-zh_cn"]
NAMES += ["feed.chinese"]


@pytest.mark.parametrize("name", NAMES)
def test_a_loose_spelling_is_a_translation(site, name):
    files = {"feed.md": f"{ENGLISH} [中文]({name}.md)", f"{name}.md": CHINESE}
    site.make(files, languages=["en", "zh"]).build()
    assert sorted(site.addresses()) == ["/", "/feed/", "/zh/", "/zh/feed/"]
    assert "燕麦" in site.html("/zh/feed/")
    assert site.hrefs("/feed/") == ["/zh/feed/"]


def test_a_folder_of_a_language_translates_the_originals_folder(site):
    files = {"en/a/feed.md": ENGLISH, "zh/a/feed.md": f"{CHINESE} [草](weed.md)", "zh/a/weed.md": CHINESE}
    site.make(files).update()
    site.make(files | {"en/a/weed.md": ENGLISH}, languages=["en", "zh"]).build()
    assert "燕麦" in site.html("/zh/a/feed/")
    assert site.hrefs("/zh/a/feed/") == ["/zh/a/weed/"]
    assert "/a/feed/" in site.addresses() and "/en/" not in site.addresses()


def test_a_latin_language_is_known_by_its_words(site):
    site.make(
        files={"content/feed.md": ENGLISH, "content/feed_de.md": GERMAN}, languages=["en", "de"]
    ).build()
    assert "Hafer" in site.html("/de/feed/")


def test_a_name_alone_makes_no_translation(site):
    pages = {f"{name}.md": ENGLISH for name in ("user", "user_id", "what-is", "what-is-it", "user-cn")}
    pages |= {"alone_cn.md": CHINESE, "user_de.md": GERMAN, "plan.md": CHINESE, "plan_cn.md": CHINESE}
    site.make(pages, languages=["en", "id", "it", "zh"]).build()
    assert {f"/{name.removesuffix('.md')}/" for name in pages} <= set(site.addresses())


def test_a_page_that_nav_lists_stays_a_page(site):
    files = {"content/feed.md": ENGLISH, "content/feed_cn.md": CHINESE}
    site.make(files=files, mkdocs={"nav": ["feed.md", {"中文": ["feed_cn.md"]}]}, languages=["en", "zh"])
    assert "/feed_cn/" in site.build().addresses()


def test_a_translation_stays_out_with_its_original(site):
    files = {"a.md": f"---\ndraft: true\n---\n{ENGLISH}", "b.md": ENGLISH, "c.md": "# C"}
    files |= {"a_cn.md": CHINESE, "b_cn.md": CHINESE}
    own = {"content/d.md": ENGLISH, "content/d_cn.md": CHINESE}
    site.make(
        files,
        files=own,
        source={"exclude": ["b.md"]},
        mkdocs={"exclude_docs": "d.md"},
        languages=["en", "zh"],
    )
    assert not any("燕麦".encode() in each for each in snapshot(site.build().out).values())
    assert site.findings() == []


def test_two_translations_of_one_page_conflict(site):
    site.make({"a.md": ENGLISH, "a.zh.md": CHINESE, "a-cn.md": CHINESE}, languages=["en", "zh"])
    assert site.lines(code="address-conflict") == [
        "a-cn.md:1 address-conflict: this page is left out, because a.zh.md translates the same page"
    ]


@pytest.mark.parametrize("languages", [["en"], ["en", "zh"]])
def test_its_address_as_a_page_redirects(site, languages):
    site.make({"feed_cn.md": CHINESE}, source={"into": "guide"}, languages=languages).update()
    site.change({"feed.md": ENGLISH}).configure(languages=["en", "zh"])
    for _ in range(2):
        site.build()
        for root in ["/", "/zh/"][: len(languages)]:
            assert site.redirect(f"{root}guide/feed_cn/") == "/zh/guide/feed/"
        site.update()


def test_init_finds_the_languages(repo, tmp_path):
    files = {"README.md": ENGLISH, "README_CN.md": CHINESE, "user.md": ENGLISH, "user_id.md": ENGLISH}
    repo.commit({f"docs/{name}": text for name, text in files.items()})
    config = yaml.safe_load(Site.from_init(tmp_path / "new", repo.url).config_file.read_text())
    assert config["plugins"][-1]["guidebook"]["languages"] == ["en", "zh"]


def test_a_folder_of_a_language_translates_the_pages_beside_it(tmp_path):
    pages = {"docs/feed.md": ENGLISH, "docs/cn/feed.md": CHINESE, "docs/cn/weed.md": CHINESE}
    homes = {"README.md": ENGLISH, "docs/cn/README.md": CHINESE}
    write(tmp_path / "up", pages | homes | {"docs/it/feed.md": ENGLISH})
    output = guidebook("init", tmp_path / "up", "-o", tmp_path / "out").output
    assert "1 file left out, as translations of no page" in output
    site = Site.from_init(tmp_path / "again", tmp_path / "up").build()
    assert "燕麦" in site.html("/zh/feed/") and "燕麦" in site.html("/zh/")
    assert "/it/feed/" in site.addresses() and not any("/cn/" in each for each in site.addresses())

import json
import re

import pytest

from tests.support.repos import PNG
from tests.support.sites import snapshot

URL = "https://docs.example.org/tool/"
TEXT = "A long enough text about queues, jobs and the way that they are scheduled across the cluster."


@pytest.fixture
def released(site, repo):
    repo.commit(
        {
            "g/a.md": "# A\n[code](../main.go) ![](../i.png)",
            "g/a.zh.md": "# 甲",
            "g/old.md": f"# Queues\n{TEXT}",
            "main.go": "",
            "i.png": PNG,
        }
    )
    repo.git("branch", "release-1.9")
    repo.git("branch", "release-1.8")
    repo.commit({"g/old.md": None, "g/renamed.md": f"# Queues\n{TEXT}"})
    repo.git("tag", "release-1.10")
    repo.commit({"g/new.md": "# New"})
    source = {
        "repo": repo.url,
        "release_ref": "release-{major}.{minor}",
        "web_url": "https://github.com/acme/tool",
    }
    versions = {"from": "up", "keep": 2, "default": "v1.10"}
    return site.make(
        source=source,
        versions=versions,
        languages=["en", "zh"],
        files={"content/about.md": "# About"},
        mkdocs={"site_url": URL},
    )


def test_each_version_is_read_at_its_own_ref(released):
    site = released.build(strict=True)
    assert json.loads(site.html("/versions.json")) == [
        {"version": name, "title": name, "aliases": []} for name in ("latest", "v1.10", "v1.9")
    ]
    assert [each for each in site.addresses() if each.endswith("/new/")] == [
        "/latest/g/new/",
        "/zh/latest/g/new/",
    ]
    assert site.hrefs("/v1.9/g/a/") == ["https://github.com/acme/tool/blob/release-1.9/main.go"]
    assert site.hrefs("/g/a/", "[rel=edit]") == ["https://github.com/acme/tool/blob/release-1.10/g/a.md"]
    assert site.redirect("/zh/v1.10/g/a/") == "/zh/g/a/"
    assert site.texts("/zh/v1.9/about/", "h1") == ["About"]
    assert site.dead_links("/tool/") == []


def test_menus_lead_to_the_same_page_or_the_nearest_chapter(released):
    site = released.build()
    assert site.hrefs("/zh/latest/g/new/", ".gb-menu--version a") == [
        "/zh/latest/g/new/",
        "/zh/g/",
        "/zh/v1.9/g/",
    ]
    assert site.hrefs("/v1.9/g/old/", ".gb-menu--version a") == [
        "/latest/g/renamed/",
        "/g/renamed/",
        "/v1.9/g/old/",
    ]
    assert site.hrefs("/v1.9/g/a/", ".gb-menu--language a") == ["/v1.9/g/a/", "/zh/v1.9/g/a/"]
    assert "older version" in site.texts("/v1.9/g/old/", ".gb-banner")[0]
    assert "not released" in site.texts("/latest/g/a/", ".gb-banner")[0]
    assert site.hrefs("/v1.9/g/old/", ".gb-banner a") == ["/g/renamed/"]
    assert site.texts("/g/a/", ".gb-banner") == []


def test_what_search_engines_and_search_see(released):
    assert released.build().hrefs("/zh/v1.9/g/a/", "link[rel=canonical]") == [f"{URL}zh/g/a/"]
    site = released.configure(versions={"from": "up", "canonical": "own"}).build()
    assert site.hrefs("/zh/v1.9/g/a/", "link[rel=canonical]") == [f"{URL}zh/v1.9/g/a/"]
    assert site.hrefs("/v1.9/g/a/", "link[rel=alternate][hreflang=zh]") == [f"{URL}zh/v1.9/g/a/"]
    assert sorted(re.findall("<loc>(.*?)</loc>", site.html("/sitemap.xml"))) == [
        URL + each[1:] for each in site.addresses()
    ]
    assert set(site.search_pages("/zh/v1.9/")) == {
        f"/zh/v1.9/{each}" for each in ("", "about/", "g/", "g/a/", "g/old/")
    }
    assert "找不到页面" in site.texts("/zh/404.html", "h1")[0]
    for pattern in ("sitemap.xml", "bundle.*.js", "i.png"):
        assert len(list(site.out.rglob(pattern))) == 1


def test_a_release_is_a_new_branch_and_an_update(released, repo, tmp_path):
    released.update()
    first = snapshot(released.build().out)
    repo.git("branch", "release-1.11")
    assert snapshot(released.build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "empty")}).out) == first
    assert "up v1.11: release-1.11 pinned" in released.update()
    assert "/v1.11/g/new/" in released.build(strict=True).addresses()
    assert released.redirect("/zh/v1.9/g/old/") == "/zh/g/renamed/"


def test_the_same_fault_in_every_version_is_one_finding(site, repo):
    repo.commit({"a.md": "[x](gone.md)"})
    repo.git("tag", "v1.0")
    repo.commit({"a.md": "Moved down\n\n[x](gone.md)"})
    site.make(
        source={"repo": repo.url, "release_ref": "{version}"}, versions={"from": "up"}, languages=["en", "zh"]
    )
    assert [(each["line"], each["editions"]) for each in site.findings()] == [
        (3, ["latest/en", "latest/zh", "v1.0/en", "v1.0/zh"])
    ]


def test_a_partial_build_still_checks_links_into_other_editions(released, repo):
    site = released.build({"GUIDEBOOK_EDITIONS": "current/zh"})
    assert all(address.startswith("/zh/latest/") for address in site.addresses())
    assert site.dead_links("/tool/") == []
    repo.commit(
        {"g/new.md": "[a](https://github.com/acme/tool/blob/release-1.9/g/a.md) [b](/v1.9/g/old/#nope)"}
    )
    assert 'old.md has no heading "nope"' in site.try_build({"GUIDEBOOK_EDITIONS": "latest"}).output
    assert site.try_build({"GUIDEBOOK_EDITIONS": "v7"}).status == 2


def test_an_unversioned_source_is_published_once(site):
    sources = {"up": {"repo": "up"}, "labs": {"repo": "labs", "into": "labs", "versioned": False}}
    site.make(
        {"a.md": "# A"}, files={"labs/one.md": "# One"}, sources=sources, versions={"names": ["latest", "v1"]}
    ).build()
    assert site.addresses() == ["/", "/a/", "/labs/", "/labs/one/", "/v1/"]
    assert "/labs/one/" in site.hrefs("/v1/", ".md-nav--primary a")


def test_prefixes_and_patterns(site):
    options = {"languages": ["en", "fr"], "prefix_default_language": True, "prefix_default_version": True}
    words = {"fr": {"untranslated": "Pas encore traduit."}}
    site.make(
        {"a.md": "# A"},
        url="{version}/{language}/docs/{page}",
        words=words,
        files={"content/index.md": "# Home"},
        **options,
    ).build()
    assert site.addresses() == ["/latest/en/", "/latest/en/docs/a/", "/latest/fr/", "/latest/fr/docs/a/"]
    assert site.redirect("/") == "/latest/en/"
    assert site.texts("/latest/fr/docs/a/", ".gb-notice") == ["Pas encore traduit."]
    assert site.texts("/latest/fr/docs/a/", ".gb-menu--language a") == ["English", "français"]
    assert site.dead_links() == []


def test_a_default_version_that_retires_keeps_its_named_addresses(released, repo):
    released.configure(versions={"from": "up", "keep": 1, "default": "newest"}).update()
    repo.git("branch", "release-1.11")
    for _ in range(2):
        released.update()
        assert released.build(strict=True).redirect("/zh/v1.10/g/a/") == "/zh/g/a/"

"""Readers stay in their version."""

import pytest

from tests.support.sites import Site
from tests.support.versions import prose, versioned

LINKS = "# Links\n[A](/docs/a#part) [Renamed](/docs/new) [Only](/docs/only) [Named](/docs/3.0/a) [Own](/docs/2.0/a)"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    moved, a = f"# Moved\n{prose('moved')}", "# A\n## Part"
    newer = {"a.md": a, "new.md": moved, "only.md": "# Only", "setup/one.md": "# One"}
    pages = {
        "next": newer,
        "3.0": newer,
        "2.0": newer,
        "1.0": {"a.md": a, "old.md": moved, "links.md": LINKS, "setup.md": "# Setup"},
    }
    return versioned(
        Site(tmp_path_factory.mktemp("site")),
        pages,
        versions={"default": "2.0", "canonical": "default"},
        files={"content/index.md": "# Home\n[Start](/docs/a)"},
        mkdocs={"site_url": "https://example.org/"},
    ).build(strict=True)


def test_a_link_keeps_the_version_unless_it_names_one(built):
    assert built.hrefs("/docs/1.0/links/") == [
        "/docs/1.0/a/#part",
        "/docs/1.0/old/",
        "/docs/only/",
        "/docs/3.0/a/",
        "/docs/a/",
    ]
    assert built.hrefs("/1.0/") == ["/docs/1.0/a/"]


def test_menus_and_banners_promise_only_what_is_there(built):
    assert built.texts("/docs/only/", ".gb-menu a[data-lacks]") == ["1.0"]
    assert built.texts("/docs/1.0/old/", ".gb-banner a") == ["See this page in 2.0."]
    assert built.texts("/docs/1.0/links/", ".gb-banner a") == ["Go to the documentation for 2.0."]
    assert "the latest release" in built.texts("/docs/3.0/a/", ".gb-banner")[0]


def test_a_chapter_and_a_page_of_one_name_are_counterparts(built):
    assert built.hrefs("/docs/1.0/setup/", ".gb-banner a") == ["/docs/setup/"]
    assert built.texts("/docs/setup/", ".gb-menu a[data-lacks]") == []


def test_search_engines_get_one_address(built):
    canonical = {
        each: built.hrefs(f"/docs/{each}/", "link[rel=canonical]")[0].removeprefix("https://example.org/docs")
        for each in ("next/a", "1.0/a", "1.0/old", "1.0/links")
    }
    assert canonical == {"next/a": "/a/", "1.0/a": "/a/", "1.0/old": "/new/", "1.0/links": "/1.0/links/"}
    sitemap = (built.out / "sitemap.xml").read_text()
    assert "/docs/1.0/links/" in sitemap
    assert "/docs/1.0/a/" not in sitemap


def test_a_chapter_s_list_has_a_skip_link_and_a_line_for_each_page(site):
    first = "Queues share a cluster between teams."
    site.make(
        {"guide/a.md": f"# A\n2024\n\n{first} {prose('more')}", "guide/b.md": "# B\n## One\n## Two"}
    ).build()
    assert site.texts("/guide/", "article li") == [f"A {first}", "B One · Two"]
    assert site.page("/guide/").css(site.page("/guide/").css_first(".md-skip").attrs["href"])

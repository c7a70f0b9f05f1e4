"""Each folder of fixtures/cases is a small site that `init` and a build must publish as its generator does."""

import pytest

from tests.support.sites import FIXTURES, Site, snapshot


@pytest.fixture
def built(tmp_path):
    return lambda name: Site.from_init(tmp_path / "out", FIXTURES / "cases" / name).build()


@pytest.mark.parametrize("name", ["hugo-withheld", "docusaurus-withheld", "mkdocs-withheld"])
def test_withheld_stays_withheld(built, name):
    assert [path for path, content in snapshot(built(name).out).items() if b"WITHHELD" in content] == []


def test_an_unlisted_page_is_found_only_by_its_address(built):
    site = built("docusaurus-withheld")
    assert (
        site.page("/docs/next/quiet/").css_first("meta[name=robots]").attrs["content"].startswith("noindex")
    )
    naming = [path for path, content in snapshot(site.out).items() if b"quiet" in content]
    assert sorted(naming) == ["docs/next/quiet/index.html"]


@pytest.mark.parametrize(
    ("name", "address", "selector", "texts"),
    [
        ("hugo-param", "/docs/a/", "code", ["get pond/v7/all.yaml"]),
        ("hugo-docsy", "/docs/a/", ".admonition.warning", ["Danger Thin ice."]),
        ("hugo-docsy", "/docs/a/", ".tabbed-labels label", ["Summer", "Winter"]),
        ("hugo-sections", "/guides/feed/", "p", ["Use oats."]),
        ("hugo-permalinks", "/manual/reeds/", "p", ["Text."]),
        ("hugo-mounts", "/docs/ref/api/", "h1", ["API"]),
        ("hugo-front-matter-space", "/docs/a/", "h1", ["Herons"]),
        ("hugo-short-table-header", "/docs/a/", "td", ["wren", "small", ""]),
        ("hugo-markdown", "/docs/a/", "#rushes, dt, dd", ["Reeds", "Heron", "A tall bird."]),
        ("docusaurus-settings", "/docs/01-a/", "h1", ["Stable"]),
        ("docusaurus-settings", "/fr/docs/01-a/", "h1", ["Étang"]),
        ("docusaurus-joined-strings", "/docs/category/waders/", "h1", ["Waders"]),
        ("docusaurus-theme-parts", "/docs/birds/", "p, .language-go, li", ["Draft.", "package pond", "Wren"]),
        ("docusaurus-markdown-page", "/team/", "h1", ["Team"]),
        ("mkdocs-config-elsewhere", "/", ".admonition", ["Note Mind the frogs."]),
        ("mkdocs-plugins", "/", ".admonition, code", ["Warning Thin ice.", "duck: 1", "duck: 1"]),
        ("mkdocs-plugins", "/", "p:has(a)", ["Visit https://example.org/pond 😄"]),
        ("mdbook", "/z.html", "p", ["Stripes."]),
        ("github-maths", "/a/", "p:last-of-type", ["It costs $5 or $6."]),
        ("github-excerpt", "/", "h1", ["Home"]),
    ],
)
def test_a_page_shows_what_its_authors_see(built, name, address, selector, texts):
    site = built(name)
    assert [" ".join(node.text().split()) for node in site.article(address).css(selector)] == texts
    assert site.lines("--all") == []


@pytest.mark.parametrize(
    ("name", "address", "menu"),
    [
        ("hugo-versions", "/docs/v1.0/a/", {"v2.0": "/docs/v2.0/a/", "v1.0": "/docs/v1.0/a/"}),
        ("hugo-version-above-docs", "/docs/a/", {"latest": "/docs/a/", "v1.0": "/v1.0/docs/a/"}),
        ("docusaurus-version-path", "/docs/a/", {"next": "/docs/a/", "3.9": "/docs/v3/a/"}),
    ],
)
def test_versions_have_the_sites_own_addresses_and_labels(built, name, address, menu):
    site, entries = built(name), ".gb-menu--version a"
    assert dict(zip(site.texts(address, entries), site.hrefs(address, entries), strict=True)) == menu


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("docusaurus-settings", "/docs/old/", "/docs/01-a/"), ("mkdocs-plugins", "/old/", "/")],
)
def test_upstreams_redirects_work(built, name, old, new):
    assert built(name).redirect(old) == new


@pytest.mark.parametrize(
    ("name", "address", "entries"),
    [
        ("mdbook", "/", ["Zebra", "Ant"]),
        ("mkdocs-config-elsewhere", "/", ["Home", "Zebra", "Ant"]),
        ("docusaurus-joined-strings", "/docs/z/", [{"Waders": ["Heron"]}, "Ant"]),
    ],
)
def test_the_navigation_has_upstreams_order(built, name, address, entries):
    assert built(name).nav(address)[-len(entries) :] == entries


def test_docsy_includes_a_file_a_video_and_a_fold(built):
    article = built("hugo-docsy").article("/docs/a/")
    assert [len(article.css(each)) for each in (".language-yaml", "iframe", "details")] == [1, 1, 1]


def test_an_image_starts_from_the_pages_address(built):
    site = built("hugo-address-relative-image")
    (image,) = site.hrefs("/docs/a/", "article img", "src")
    assert site.file(image).is_file()


def test_an_unknown_component_keeps_its_commands_apart(built):
    article = built("docusaurus-escaped-import").article("/docs/a/")
    assert (article.css_first("p").text(), article.css_first("pre").text()) == (
        "Shared steps.",
        "pond fill\npond stir\n",
    )


def test_formulas_become_mathml(built):
    assert len(built("github-maths").article("/a/").css("math")) == 5


def test_a_placeholder_that_vanishes_is_reported_and_counted(built):
    site = built("github-placeholder")
    assert [each["message"].split()[0] for each in site.findings("--all")] == ["<queue-name>"]
    assert site.command("check").output.endswith("1 accepted (1 file not shown whole)\n")

"""A source's files that are published as they are."""

import pytest

from tests.support.repos import PNG

SCRIPTED = '<svg xmlns="http://www.w3.org/2000/svg"><script>run()</script></svg>'


@pytest.fixture
def with_static(site):
    def make(static, page="# A", source=None, **options):
        upstream = {"docs/a.md": page} | {f"static/{name}": content for name, content in static.items()}
        return site.make(
            upstream, source={"format": "docusaurus", "static": True, **(source or {})}, **options
        )

    return make


def test_each_is_published_once_at_its_address(harbour):
    assert [each.relative_to(harbour.out).as_posix() for each in harbour.out.rglob("flag.svg")] == [
        "img/flag.svg"
    ]
    assert harbour.hrefs("/zh/docs/next/mooring/", "article img", "src") == ["/img/flag.svg"]
    assert harbour.html("/robots.txt") == "User-agent: *\n"
    assert harbour.html("/.well-known/security.txt").startswith("Contact:")
    assert "immutable" in harbour.html("/_headers") and "/*\n  X-Frame-Options: DENY" in harbour.html(
        "/_headers"
    )


def test_without_trust_they_stay_harmless(with_static):
    needing = (".well-known/a.json", "_headers", "app.js", "demo/index.html", "feed.xml", "robots.txt")
    site = with_static(
        {"a.png": PNG, "a.svg": SCRIPTED} | dict.fromkeys(needing, "x"), "[demo](/demo/index.html)"
    ).build()
    assert [each["path"] for each in site.findings(code="static-withheld")] == [
        f"static/{name}" for name in needing
    ]
    assert not any((site.out / name).exists() for name in needing)
    assert site.file("/a.png").read_bytes() == PNG and "run()" not in site.html("/a.svg")
    assert site.hrefs("/a/")[0].endswith("/index.html.txt")


def test_the_sites_own_pages_and_files_come_first(with_static):
    static = dict.fromkeys(("404.html", "a/index.html", "logo.txt", "sitemap.xml", "search"), "theirs")
    site = with_static(static, source={"trusted": True}, files={"content/logo.txt": "ours"})
    output = site.try_build().output
    for name in static:
        assert f"{name} is not published: the site has" in output
        assert not (site.out / name).is_file() or "theirs" not in site.html(name)


def test_one_that_is_deleted_leaves_the_site(with_static):
    site = with_static({".well-known/a": "x", ".well-known/b": "x"}, source={"trusted": True}).build()
    site.change({"static/.well-known/a": None}).build()
    assert [each.name for each in (site.out / ".well-known").iterdir()] == ["b"]


def test_a_preview_shows_an_image_that_changed_in_place(with_static, tmp_path):
    site = with_static({"a.png": PNG}, "# A\n![Chart](/a.png)").build(site_dir=str(tmp_path / "before"))
    site.change({"static/a.png": PNG + b"\0"})
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(tmp_path / "before")})
    before, after = site.hrefs("/_preview/", "article .gb-image img", "src")
    assert before.startswith("data:image/png") and after.startswith("/a.png")

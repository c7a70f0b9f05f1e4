"""Sites whose sources release on their own."""

import json
import re

import pytest

from tests.support.portals import portal, release
from tests.support.repos import write
from tests.support.sites import snapshot

MENU = ".gb-menu--version a"


@pytest.fixture
def pond(site, tmp_path):
    return portal(site, tmp_path)


def test_each_source_has_its_own_addresses_menu_and_banner(pond):
    site = pond.build(strict=True)
    assert [each for each in site.addresses() if each.startswith("/pump/")] == [
        "/pump/",
        "/pump/latest/",
        "/pump/latest/use/",
        "/pump/use/",
        "/pump/v2.0/",
        "/pump/v2.0/prime/",
        "/pump/v2.0/use/",
    ]
    assert site.redirect("/pump/v2.1/use/") == "/pump/use/"
    assert site.hrefs("/zh/pump/use/", MENU) == [
        "/zh/pump/latest/use/",
        "/zh/pump/use/",
        "/zh/pump/v2.0/use/",
    ]
    assert site.texts("/filter/v0.7/use/", MENU) == ["latest", "v0.9", "v0.7"]
    assert "Pump v2.0" in site.texts("/pump/v2.0/use/", ".gb-banner")[0]
    assert site.hrefs("/pump/v2.0/prime/", ".gb-banner a") == ["/pump/"]
    assert site.texts("/", MENU) == []
    assert site.texts("/", ".gb-cards small") == ["Newest release: v0.9", "Newest release: v2.1"]
    assert site.dead_links() == []


def test_an_old_release_has_the_whole_navigation(pond):
    site = pond.build()
    assert site.nav("/pump/v2.0/use/") == ["Home", "Filter", {"Pump": ["Priming", "Using the pump"]}]
    assert {"/", "/filter/", "/pump/v2.0/prime/"} <= set(site.hrefs("/pump/v2.0/use/", ".md-nav--primary a"))
    assert site.hrefs("/pump/v2.0/use/", ".md-header .md-logo") == ["/"]


def test_search_engines_get_one_address(pond):
    site = pond.build()
    assert site.hrefs("/pump/v2.0/use/", "link[rel=canonical]") == ["https://pond.example.org/pump/use/"]
    listed = re.findall("<loc>https://pond.example.org(/pump.*?)</loc>", site.html("/sitemap.xml"))
    assert sorted(listed) == ["/pump/", "/pump/use/", "/pump/v2.0/prime/"]


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("../filter/use.md", "/filter/use/"),
        ("/filter/v0.7/use/", "/filter/v0.7/use/"),
        ("/pump/use/", "/pump/v2.0/use/"),
        ("https://pond.example.org/filter/v0.7/use/", "/filter/v0.7/use/"),
        ("https://github.com/pond/filter/blob/main/use.md", "/filter/use/"),
        ("https://github.com/pond/filter/blob/v0.7.1/use.md", "/filter/v0.7/use/"),
        ("https://github.com/pond/filter/blob/v0.7.0/use.md", "/filter/v0.7/use/"),
        ("https://github.com/pond/filter/blob/release/v0.1.x/use.md", "/filter/use/"),
    ],
)
def test_a_link_leads_to_the_version_that_it_names(pond, link, address):
    release(pond.repos["pump"], "v2.0.9", {"link.md": f"[x]({link})"})
    assert pond.build(strict=True).hrefs("/pump/v2.0/link/") == [address]


def test_a_release_keeps_every_address_and_renders_no_other_source(pond, cache):
    pond.update()
    before = pond.build().addresses()
    others = {
        name: each
        for name, each in snapshot(pond.out).items()
        if name.startswith("filter/v0.7/") and name.endswith(".html")
    }
    text = (pond.repos["pump"].path / "use.md").read_text()
    release(pond.repos["pump"], "v2.2.0", {"use.md": None, "running.md": text})
    told = pond.update()
    assert "version pump@v2.2 is new" in told and "pump@v2.2 is the default version now" in told
    pond.build(strict=True)
    assert [each for each in before if not pond.file(each).exists()] == []
    assert (pond.redirect("/pump/use/"), pond.redirect("/pump/v2.1/use/")) == ("/pump/running/", None)
    assert pond.hrefs("/pump/v2.0/use/", MENU)[1] == "/pump/running/"
    assert others.items() <= snapshot(pond.out).items()


def test_one_version_of_one_source_can_be_built_alone(pond):
    assert pond.build({"GUIDEBOOK_EDITIONS": "pump@v2.0/en"}).addresses() == [
        "/pump/v2.0/",
        "/pump/v2.0/prime/",
        "/pump/v2.0/use/",
    ]


def test_the_site_can_have_versions_too(pond):
    site = pond.configure(versions={"names": ["latest", "v1"]}).build(strict=True)
    assert site.texts("/v1/", MENU) == ["latest", "v1"]
    assert "/pump/" in site.hrefs("/v1/", ".md-nav--primary a")
    assert (site.texts("/pump/use/", MENU), site.dead_links()) == (["latest", "v2.1", "v2.0"], [])


def test_backport_reaches_a_sources_own_releases(pond):
    pump = pond.repos["pump"].path
    write(pump, {"use.md": (pump / "use.md").read_text().replace("Switch it on", "Turn it on")})
    result = pond.command("backport")
    assert "v2.1, v2.0: carried" in result.output
    assert "+Turn it on" in (pond.path / "backport-pump-v2.0.patch").read_text()


def test_a_preview_reports_a_change_in_an_old_release(pond):
    before = pond.build().out.rename(pond.path / "before")
    release(pond.repos["pump"], "v2.0.9", {"prime.md": "# Priming\nFill it with rain."})
    pond.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(before)})
    assert "rain" in pond.html("/_preview/")
    assert json.loads(pond.html("/versions.json")) == [
        {"version": "latest", "title": "latest", "aliases": []}
    ]


def test_a_mapping_names_the_ref_of_each_version(site, repo):
    release(repo, "v0.7.3", {"a.md": "# Old"})
    repo.commit({"a.md": "# New"})
    site.make(source={"repo": repo.url, "release_ref": {"v2.0": "v0.7.*"}}, versions={"from": "up"}).update()
    assert site.build(strict=True).texts("/v2.0/a/", "h1") == ["Old"]
    site.configure(versions={"names": ["v2.1", "v2.0"]})
    assert [each["code"] for each in site.findings(code="source-missing")] == ["source-missing"]
    site.make(source={"repo": repo.url, "release_ref": {"v2.0": "v0.7.4"}}, versions={"from": "up"})
    assert 'no branch or tag "v0.7.4"; did you mean "v0.7.3"?' in site.command("check").output

"""Headings are addresses too."""

import pytest

from tests.support.versions import prose, versioned

SETUP, USAGE = prose("setup"), prose("usage")


def page(*sections):
    return "# Page\n" + "".join(f"\n## {title}\n\n{text}\n" for title, text in sections)


def heading_at(site, address, anchor):
    return site.page(address).css_first(f"h2 > [id='{anchor}']").parent.attrs["id"]


@pytest.fixture
def recorded(site):
    site.make({"a.md": page(("Setup", SETUP), ("Usage", USAGE)), "b.md": "# B"}).update()
    return site


def test_a_renamed_heading_keeps_each_of_its_anchors(recorded):
    for title in ("Installing", "Getting it"):
        recorded.change({"a.md": page((title, SETUP), ("Usage", USAGE))}).update()
    recorded.build(strict=True)
    assert {heading_at(recorded, "/a/", each) for each in ("setup", "installing")} == {"getting-it"}
    assert recorded.article("/a/").css("script") == []


def test_a_section_is_followed_to_another_page_and_through_its_rename(recorded):
    other = f"# B\n{prose('other')}\n## Using it\n{USAGE}"
    recorded.change({"a.md": page(("Setup", SETUP)), "b.md": other}).update()
    recorded.change({"b.md": None, "c.md": other}).update()
    assert recorded.build().hrefs("/a/", "#usage a") == ["/c/#using-it"]


def test_a_heading_without_a_clear_heir_fails_no_build(recorded):
    recorded.change({"a.md": page(("Setup", SETUP)), "b.md": page(("One", USAGE), ("Two", USAGE))})
    assert recorded.build(strict=True).page("/a/").css("#usage") == []
    [line] = recorded.configure(checks={"anchor-lost": "warning"}).lines()
    assert 'add "a#usage: page#heading"' in line


def test_an_old_anchor_gives_way_to_a_live_heading(recorded):
    recorded.change({"a.md": page(("Installing", SETUP))}).update()
    recorded.change({"a.md": page(("Installing", SETUP), ("Setup", prose("new")))}).build()
    assert [each.tag for each in recorded.page("/a/").css("#setup")] == ["h2"]


def test_an_address_without_a_version_keeps_its_anchors_through_a_release(site):
    old, new = ({"a.md": page((title, SETUP))} for title in ("Setup", "Installing"))
    versioned(site, {"next": new, "1.0": old}).update()
    assert site.command("release", "2.0").status == 0
    assert heading_at(site.build(), "/docs/a/", "setup") == "installing"


def test_redirects_take_fragments_on_both_sides(site):
    redirects = {"a#old": "#usage", "/a/#far": "b#there", "gone": "b#there", "a#wrong": "b#nowhere"}
    site.make({"a.md": page(("Usage", USAGE)), "b.md": page(("There", SETUP))}, redirects=redirects).build()
    assert heading_at(site, "/a/", "old") == "usage"
    assert site.hrefs("/a/", "#far a") == [site.redirect("/gone/")] == ["/b/#there"]
    [line] = site.lines()
    assert "the redirect from a#wrong is not used" in line


def test_versions_with_the_same_headings_share_a_line(site):
    pages = {"a.md": page(("Setup", SETUP))}
    versioned(site, dict.fromkeys(["next", "2.0", "1.0"], pages)).update()
    assert (site.path / "guidebook.lock").read_text().count('["headings"') == 1

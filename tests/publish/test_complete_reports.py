"""The report and `guidebook diff` name a change exactly when readers get one."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sites import Site, guidebook

USUAL = dict.fromkeys(
    (
        "text",
        "link",
        "hero",
        "button",
        "author",
        "tag",
        "announcement",
        "top",
        "name",
        "copyright",
        "file",
        "unused",
    ),
    "heron",
)


def make(site, words):
    hero = {"title": "Pond", "text": words["hero"]}
    post = (
        f"---\ndate: 2026-01-02\nauthors: [{words['author']}]\ntags: [{words['tag']}]\n---\n# Post\n\nText."
    )
    return site.make(
        {
            "a.md": f"# A\n\nA {words['text']} [swims](https://pond.example/{words['link']}).",
            "x.txt": words["unused"],
        },
        files={
            "content/index.md": f"---\n{json.dumps({'standalone': True, 'hero': hero})}\n---\n{words['button']}",
            "content/blog/p.md": post,
            "content/notes.txt": words["file"],
        },
        mkdocs={
            "site_name": words["name"],
            "copyright": words["copyright"],
            "site_url": "https://pond.example/d/",
        },
        blog="blog",
        announcement=words["announcement"],
        top_links=[{"label": words["top"], "to": "https://example.org/"}],
    )


@settings(max_examples=len(USUAL), deadline=None, derandomize=True)
@given(st.sampled_from(sorted(USUAL)))
def test_one_edit_is_named_if_readers_get_it(tmp_path_factory, edited):
    site = Site(tmp_path_factory.mktemp("site"))
    old = site.path / "old"
    make(site, USUAL).build(site_dir=str(old))
    make(site, USUAL | {edited: "grebe"}).build(
        {"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(old)}
    )
    report, listed = site.article("/_preview/").html, guidebook("diff", old, site.out).output
    assert ("No page changed." in listed) == (edited == "unused")
    assert ("notes.txt" if edited == "file" else "grebe") in report or edited == "unused"
    assert "gb-landing" not in report


def test_the_same_edit_in_two_pages_of_one_title_is_two_changes(site):
    def pages(value):
        return {f"{name}/a.md": f"# Overview\n\n{name} is {value}." for name in ("debug", "anonymous")}

    site.make(pages("false")).build(site_dir=str(site.path / "old"))
    site.change(pages("true")).build(
        {"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(site.path / "old")}
    )
    assert len(site.page("/_preview/").css(".gb-change")) == 2


def test_a_misspelt_key_of_an_author_is_reported(site):
    post = "---\ndate: 2026-01-02\nauthors:\n  - {name: Warden, titel: Editor}\n---\n# Post"
    site.make({"a.md": "# A"}, files={"content/blog/p.md": post}, blog="blog")
    assert 'an author has no key "titel"; did you mean "title"?' in site.lines(code="front-matter")[0]


def test_a_line_that_is_indented_anew_is_shown_twice(site):
    site.make({"a.md": "# A\n\n```\na:\n  b: 1\n```"}).build(site_dir=str(site.path / "old"))
    site.change({"a.md": "# A\n\n```\na:\n    b: 1\n```"})
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(site.path / "old")})
    lines = [each.text().rstrip() for each in site.page("/_preview/").css(".gb-line")]
    assert lines == ["a:", "  b: 1", "    b: 1"]


def test_the_manifest_names_no_file_of_an_unlisted_page(site):
    files = {"content/a.md": "---\nunlisted: true\n---\n[Plan](plan.txt)", "content/plan.txt": "x"}
    site.make({"b.md": "# B"}, files=files | {"content/open.txt": "y"}).build()
    assert list(json.loads(site.html("/guidebook-manifest.json"))["files"]) == ["open.txt"]

"""The report and `guidebook diff` name a change exactly when readers get one."""

import json
import random
import re
import shutil
import string

import pytest
from selectolax.lexbor import LexborHTMLParser

from guidebook.stored.manifest import MANIFEST
from tests.support.repos import write
from tests.support.sites import FIXTURES, Site, guidebook

# Each `<<name|before=>after>>` in this site's files is a place to edit, and `%` is a random word.
# Nobody gets an `unseen-` edit. An `other-` edit reaches readers or the host, but not as text, link or image.
# A `named-` edit must not be spelled out.
PLACE = re.compile(r"<<([\w-]+)\|(.*?)>>")
FILES = {
    path.relative_to(FIXTURES / "every-input").as_posix().removesuffix(".in"): path.read_text()
    for path in sorted((FIXTURES / "every-input").rglob("*.in"))
}
PLACES = sorted({found[1] for text in FILES.values() for found in PLACE.finditer(text)})


def make(folder, place="", word=""):
    def value(found):
        before, _, after = (found[2] or "heron=>%").partition("=>")
        return after.replace("%", word) if found[1] == place else before

    write(folder, {name: PLACE.sub(value, text) for name, text in FILES.items()})
    return Site(folder)


def seen(folder):
    """What a reader gets from each page: its words, links and images, in and around its article."""
    pages = {}
    for path in folder.rglob("*.html"):
        tree = LexborHTMLParser(path.read_text())
        for node in tree.css("script, style, [hidden], .gb-banner--preview, .gb-finding, .gb-findings"):
            node.decompose(recursive=False)
        pages[f"/{path.relative_to(folder).as_posix()}".removesuffix("index.html")] = [
            (
                part.text(separator=" ").split(),
                [each.text() for each in part.css("pre")],
                [list(map(each.attrs.get, ("href", "src", "alt"))) for each in part.css("a, img")],
            )
            for part in (tree.css_first("article") or tree.body, tree.body)
        ]
    return {address: parts for address, parts in pages.items() if address != "/_preview/"}


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return make(tmp_path_factory.mktemp("before")).build()


@pytest.mark.parametrize("place", PLACES)
def test_one_edit_is_named_if_readers_get_it(before, tmp_path, place):
    word = "".join(random.Random(place).choices(string.ascii_lowercase, k=9))
    site = make(tmp_path, place, word)
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(before.out)})
    report = site.article("/_preview/")
    listed = guidebook("diff", before.out, site.out).output
    old, new = seen(before.out), seen(site.out)

    assert (old == new) == place.startswith(("unseen-", "other-"))
    assert ("No page changed." in listed) == place.startswith("unseen-")
    assert bool(report.css(".gb-totals a")) != place.startswith("unseen-")
    # What is the same on all pages is named once, and an unlisted page not by its address.
    once = "On every page" in listed and place in ("repository", "web-url")
    for address in () if once else old.keys() & new.keys():
        if old[address][0] != new[address][0] and not address.endswith(("/404.html", "/hidden/")):
            assert f"`{address}`" in listed
            assert report.css(f'a[href="..{address}"]')
    if word in repr(new):
        assert (word in report.html) != place.startswith("named-")


def test_a_preview_at_another_address_has_no_change(before, tmp_path):
    shutil.copytree(before.out, tmp_path / "site")
    preview = {
        "GUIDEBOOK_PREVIEW": "https://pr-7.example/",
        "GUIDEBOOK_PREVIEW_BASELINE": str(tmp_path / "site"),
    }
    site = make(tmp_path).build(preview)
    assert "0 changed, 0 added, 0 moved, 0 removed." in site.texts("/_preview/", ".gb-totals")[0]
    assert "No page changed." in guidebook("diff", before.out, site.out).output


def test_a_changed_hero_leaves_the_report_its_layout(before, tmp_path):
    site = make(tmp_path, "hero", "grebe")
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(before.out)})
    assert site.texts("/_preview/", ".gb-comparison :is(del, ins)") == ["heron", "grebe"]
    assert not site.page("/_preview/").css(".gb-landing")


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
    assert list(json.loads(site.html("/guidebook-manifest.json"))["files"]) == [
        "(unlisted pages)",
        "open.txt",
    ]


def test_a_pages_digests_do_not_depend_on_its_edit_button(tmp_path, repo, instead_of):
    repo.commit({"a.md": "# A\n\nTie [both](b.md) ropes.", "b.md": "# A\n\nTie [one](b.md) rope."})
    instead_of("https://github.com/harbour/guides", repo.url)
    buttons, digests = [], []
    for name, url in (("local", repo.url), ("forge", "https://github.com/harbour/guides")):
        site = Site(tmp_path / name).make(source={"repo": url}).build()
        pages = json.loads(site.html(f"/{MANIFEST}"))["pages"]
        buttons.append(len(site.page("/a/").css(".md-content__button")))
        digests.append({each["id"]: (each["visible"], each["markup"]) for each in pages})
    assert buttons == [0, 1]
    assert digests[0]["a"][0] == digests[1]["a"][0] != digests[1]["b"][0]
    assert digests[0]["a"][1] == digests[1]["a"][1] != digests[1]["b"][1]


def test_no_redirect_reveals_the_new_name_of_a_page_that_became_unlisted(site, repo):
    text = "# Plan\n\nWe drain the pond in spring, and count the newts before we fill it again.\n"
    repo.commit({"plan.md": text, "b.md": "# B"})
    site.make(source={"repo": repo.url}, checks={"url-lost": "warning"}).update()
    repo.commit({"plan.md": None, "secret.md": f"---\nunlisted: true\n---\n{text}"})
    report = site.command("update").output
    assert "url-lost" in report and "secret" not in report
    site.build()
    assert not (site.path / "site/plan").exists()
    assert "newts" in site.html("/secret/")

"""All that compares two states of a site gives one answer to which page became which."""

import json
import shutil

import pytest

from guidebook.book import assemble
from guidebook.publish.manifest import manifest_of
from guidebook.review.renames import RenameTracker
from guidebook.site.opening import open_project
from tests.support.sites import guidebook
from tests.support.versions import prose


def page(title, topic, words=80):
    return f"# {title}\n\n{prose(topic, words)}\n"


KEPT = {"index.md": page("Home", "home"), "pond.md": page("Pond", "pond")}
HERON = page("Heron", "heron")
# The files before and after, the option `redirects`, and the pages that moved.
CASES = {
    "renamed, retitled and edited": (
        {"heron.md": HERON},
        {"egret.md": page("Egret", "heron", 76)},
        {},
        {"heron": "egret"},
    ),
    "only the title in common": (
        {"birds/overview.md": page("Overview", "bird")},
        {"fish/start.md": page("Overview", "fish")},
        {},
        {},
    ),
    "rewritten, with a redirect": (
        {"heron.md": HERON},
        {"waders.md": page("Waders", "wader")},
        {"heron": "waders"},
        {"heron": "waders"},
    ),
    "two pages merged": (
        {"coot.md": page("Coot", "coot"), "heron.md": HERON},
        {"waders.md": page("Waders", "heron")},
        {"coot": "waders", "heron": "waders"},
        {"heron": "waders"},
    ),
    "redirected away from its copy": ({"heron.md": HERON}, {"egret.md": HERON}, {"heron": "pond"}, {}),
}


def in_docs(files):
    return {f"docs/{name}": text for name, text in files.items()}


def pairs(moves):
    return {old.strip("/"): new.strip("/") for old, new in moves}


def served(site, tracker):
    """Return the redirects that a live server adds."""
    with open_project(site.config_file) as project:
        book = assemble(project)
    added = tracker.with_redirects(book, manifest_of(book)).redirects.exact[len(book.redirects.exact) :]
    return pairs((each.source, each.target) for each in added)


@pytest.mark.parametrize(("before", "after", "redirects", "moved"), CASES.values(), ids=CASES)
def test_all_comparisons_agree(site, repo, tmp_path, before, after, redirects, moved):
    repo.commit(in_docs(KEPT | before))
    repo.git("branch", "release-1.0")
    source = {"repo": repo.url, "path": "docs", "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up"}, version_changes=True).update()
    old = shutil.copytree(site.build().out, tmp_path / "old")
    repo.commit(in_docs(dict.fromkeys(before) | after))
    site.configure(redirects=redirects)

    updated = json.loads(site.update("--format", "json"))["pages"]
    site.build(env={"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(old)})
    diff = json.loads(guidebook("diff", old, site.out, "--format", "json").output)
    versions = json.loads(
        guidebook("diff", site.out / "v1.0", site.out / "latest", "--format", "json").output
    )
    assert json.loads(guidebook("diff", site.out / "v1.0", site.out, "--format", "json").output) == versions
    listed = site.texts("/version-changes/", ".gb-changes li")

    assert (
        pairs((each["former_address"], each["address"]) for each in updated if each["kind"] == "moved")
        == moved
    )
    assert pairs((each["from"], each["to"]) for each in diff["moved"]) == moved
    moves = [each for each in versions["version_changes"] if "moved from" in each["change"]]
    assert pairs((each["change"].split()[-1], each["page"]) for each in moves) == moved
    assert [each.lower() for each in listed if "moved from" in each] == [
        f"{new}: moved from {was}" for was, new in moved.items()
    ]
    for was, new in moved.items():
        assert site.redirect(f"/{was}/") == f"/{new}/"


@pytest.mark.parametrize(("before", "after", "redirects", "moved"), CASES.values(), ids=CASES)
def test_the_live_server_agrees(site, before, after, redirects, moved):
    tracker = RenameTracker()
    served(site.make(KEPT | before), tracker)
    site.change(dict.fromkeys(before) | after).configure(redirects=redirects)
    assert served(site, tracker) == {was: new for was, new in moved.items() if was not in redirects}


def test_a_renamed_file_that_keeps_its_address_is_the_same_page(site, repo, tmp_path):
    repo.commit({"docs/heron.md": f"---\nslug: /bird\n---\n{HERON}"})
    site.make(source={"repo": repo.url, "format": "docusaurus"}).update()
    old = shutil.copytree(site.build().out, tmp_path / "old")
    repo.commit({"docs/heron.md": None, "docs/egret.md": f"---\nslug: /bird\n---\n{page('Egret', 'egret')}"})
    [change] = json.loads(site.update("--format", "json"))["pages"]
    diff = json.loads(guidebook("diff", old, site.build().out, "--format", "json").output)
    assert (change["kind"], [change["address"]], diff["removed"]) == ("changed", diff["changed"], [])


def test_a_chain_of_renames_removes_no_page(site, repo, tmp_path):
    coot = page("Coot", "coot")
    repo.commit(in_docs(KEPT | {"a.md": HERON, "b.md": coot}))
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    old = shutil.copytree(site.build().out, tmp_path / "old")
    repo.commit(in_docs({"a.md": None, "b.md": HERON, "c.md": coot}))
    updated = json.loads(site.update("--format", "json"))["pages"]
    diff = json.loads(guidebook("diff", old, site.build().out, "--format", "json").output)
    assert pairs((each["former_address"], each["address"]) for each in updated) == {"a": "b", "b": "c"}
    assert pairs((each["from"], each["to"]) for each in diff["moved"]) == {"a": "b", "b": "c"}
    assert (diff["removed"], diff["added"], site.redirect("/a/")) == ([], [], "/b/")


def test_a_step_that_is_inserted_moves_the_others_on(site, tmp_path):
    site.make({"step1.md": page("Dig", "dig"), "step2.md": page("Fill", "fill")}).update()
    old = shutil.copytree(site.build().out, tmp_path / "old")
    site.change(
        {"step1.md": page("Plan", "plan"), "step2.md": page("Dig", "dig"), "step3.md": page("Fill", "fill")}
    )
    diff = json.loads(guidebook("diff", old, site.build().out, "--format", "json").output)
    assert pairs((each["from"], each["to"]) for each in diff["moved"]) == {"step1": "step2", "step2": "step3"}
    assert (diff["added"], diff["removed"]) == (["/step1/"], [])


def test_the_version_menu_follows_a_rename_whose_old_name_is_reused(site, repo):
    repo.commit(in_docs(KEPT | {"a.md": HERON}))
    repo.git("tag", "v1.0")
    repo.commit(in_docs({"a.md": page("Coot", "coot"), "b.md": HERON}))
    site.make(source={"repo": repo.url, "path": "docs", "release_ref": "{version}"}, versions={"from": "up"})
    site.build()
    assert "/v1.0/a/" in site.hrefs("/b/", "a") and "/v1.0/a/" not in site.hrefs("/a/", "a")
    assert "/b/" in site.hrefs("/v1.0/a/", "a") and "/a/" not in site.hrefs("/v1.0/a/", "a")

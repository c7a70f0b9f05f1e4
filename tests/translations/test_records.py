"""What the lock file, the baseline and git's history say of a translation."""

import json

import pytest

from tests.support.repos import git
from tests.support.sites import Site
from tests.support.translations import CAUGHT_UP, EDITED, ORIGINAL, TRANSLATION, behind

DELETE = ['q.zh.md:18 changed: "Delete"']
AGAIN = EDITED.replace("is closed", "is drained")


@pytest.fixture(params=["checkout", "remote"])
def tracked(request, site, repo):
    repo.commit({"q.md": ORIGINAL, "q.zh.md": TRANSLATION})
    return site.make(
        source={"repo": repo.url if request.param == "remote" else str(repo.path)}, languages=["en", "zh"]
    )


def as_format_1(site):
    path = site.path / "guidebook.lock"
    records = map(json.loads, path.read_text().splitlines()[1:])
    lines = (json.dumps(each[: {"translation": 6, "address": 8}.get(each[0])]) for each in records)
    path.write_text("\n".join(["format-version 1", *lines]))


def test_a_section_stays_behind_through_updates(recorded):
    assert behind(recorded.change({"q.md": EDITED})) == DELETE
    recorded.change({"q.zh.md": TRANSLATION.replace("每个", "所有")}).update()
    assert behind(recorded) == DELETE
    assert recorded.change({"q.zh.md": CAUGHT_UP}).findings() == []


def test_a_bold_line_that_cuts_a_section_is_no_change(recorded):
    assert (
        behind(recorded.change({"q.md": ORIGINAL.replace("A queue can go", "**A queue can go**\n\n")})) == []
    )


def test_a_title_may_move_into_the_front_matter(recorded):
    assert behind(recorded.change({"q.md": ORIGINAL.replace("# Queues", "---\ntitle: Queues\n---")})) == []


def test_history_tells_what_no_record_does(tracked, repo):
    repo.commit({"q.md": EDITED})
    repo.commit({"q.zh.md": TRANSLATION.replace("每个", "所有")})
    repo.commit(
        {"q.md": None, "q.zh.md": None, "r.md": EDITED, "r.zh.md": TRANSLATION.replace("每个", "所有")}
    )
    assert behind(tracked) == []
    tracked.update()
    assert behind(tracked) == ['r.zh.md:18 changed: "Delete"']


def test_both_change_and_then_the_original_again(tracked, repo):
    tracked.update()
    repo.commit({"q.md": EDITED, "q.zh.md": CAUGHT_UP})
    assert tracked.findings() == []
    repo.commit({"q.md": AGAIN})
    is_pinned = "://" in tracked.config_file.read_text()
    assert behind(tracked) == DELETE * (not is_pinned)
    tracked.update()
    assert behind(tracked) == DELETE


def test_without_history_a_change_of_both_asks_for_a_record(recorded):
    (finding,) = recorded.change({"q.md": EDITED, "q.zh.md": CAUGHT_UP}).findings()
    assert (finding["code"], "q.zh.md" in finding["message"]) == ("lock-outdated", True)
    assert behind(recorded.change({"q.md": EDITED.replace("is closed", "is closed for 30 s")})) == DELETE


def test_default_lang_commit_is_honoured(tracked, repo):
    def naming(commit):
        return {"q.zh.md": f"---\ndefault_lang_commit: {commit} # patched\n---\n{CAUGHT_UP}"}

    first = git(repo.path, "rev-parse", "HEAD").strip()
    repo.commit({"q.md": EDITED} | naming(first[:9]))
    tracked.update()
    assert behind(tracked) == ['q.zh.md:21 changed: "Delete"']
    repo.commit(naming(git(repo.path, "rev-parse", "HEAD").strip()))
    tracked.update()
    assert behind(tracked) == []
    repo.commit(naming("0123456"))
    assert "q.zh.md: its default_lang_commit is ignored" in tracked.update()


def test_the_same_change_in_several_versions_is_one_finding(repo, tmp_path):
    names = {
        "docs": "current",
        "versioned_docs/version-1": "version-1",
        "versioned_docs/version-2": "version-2",
    }
    chinese = {f"i18n/zh/docusaurus-plugin-content-docs/{name}/q.md": TRANSLATION for name in names.values()}
    repo.commit({"versions.json": '["2", "1"]', **chinese, **{f"{name}/q.md": ORIGINAL for name in names}})
    repo.commit({f"{name}/q.md": EDITED for name in names})
    site = Site.from_init(tmp_path / "demo", repo.path)
    (finding,) = site.findings("--all")
    assert (len(finding["editions"]), finding["accepted"]) == (3, True)
    site.build({"GUIDEBOOK_EDITIONS": "1"}, strict=True)
    assert site.command("translations", finding["path"], "--mark-current").output.count("is marked") == 3
    assert site.findings("--all") == []


def test_accepting_holds_for_the_accepted_sections_and_readers_are_still_told(recorded):
    both = EDITED.replace("each one", "all of them")
    recorded.change({"q.md": both}).command("check", "--accept")
    assert len(recorded.build(strict=True).texts("/zh/q/", ".gb-notice")) == 2
    assert behind(recorded.change({"q.zh.md": CAUGHT_UP})) == []
    assert len(behind(recorded.change({"q.md": both.replace("an owner", "a name")}))) == 1


def test_a_lock_file_of_format_1_keeps_each_state(site):
    lacking = ORIGINAL + "\n## More\n\nNobody has translated this."
    pages = {"a.md": ORIGINAL, "b.md": ORIGINAL, "c.md": lacking}
    translations = {f"{name}.zh.md": TRANSLATION.replace("# 队列", f"# {name}") for name in "abc"}
    site.make(pages | translations, languages=["en", "zh"]).command("translations", "c", "--mark-current")
    as_format_1(site)
    site.change({"b.md": EDITED})
    for _ in range(2):
        assert behind(site) == ["b.zh.md:1 which sections changed is not recorded"]
        site.update()
    assert site.build().hrefs("/zh/b/", ".gb-notice--stale a") == ["/b/"]
    assert behind(site.change({"b.zh.md": CAUGHT_UP})) == []


def test_history_finds_the_sections_for_a_record_of_format_1(tracked, repo):
    tracked.update()
    as_format_1(tracked)
    repo.commit({"q.md": EDITED})
    tracked.update()
    assert behind(tracked) == DELETE


@pytest.mark.parametrize("command", [("check", "--accept"), ("update",)])
def test_a_baseline_of_format_1_accepts_the_finding_and_readers_are_still_told(recorded, command):
    manifest = json.loads(
        (recorded.change({"q.md": EDITED}).build().out / "guidebook-manifest.json").read_text()
    )
    state = next(each["wordings"][0] for each in manifest["pages"] if "wordings" in each)
    line = ["up", "q.zh.md", "translation-stale", "this translation is behind its original", state, 1]
    (recorded.path / "guidebook.baseline").write_text(f"format-version 1\n{json.dumps(line)}\n")
    for _ in range(2):
        assert len(recorded.build(strict=True).texts("/zh/q/", ".gb-notice")) == 1
        recorded.command(*command)
    assert behind(recorded.change({"q.md": AGAIN})) == DELETE

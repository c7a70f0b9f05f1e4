"""What `guidebook update` says, and when it leaves the lock file alone."""

import json
import re
import subprocess

import pytest

from tests.editing.test_adding import page
from tests.support.repos import PNG, Repo


@pytest.fixture
def pinned(site, repo):
    guides = {f"docs/{name}.md": page(name.title(), name) for name in ("coot", "heron", "swan", "tern")}
    repo.commit(
        guides
        | {"docs/coot.zh.md": "# 骨顶\n\n" + "会游泳。" * 40, "docs/pic.md": "![](a.png)", "docs/a.png": PNG}
    )
    repo.git("branch", "release-1.0")
    source = {
        "repo": repo.url,
        "path": "docs",
        "release_ref": "release-{major}.{minor}",
        "web_url": "https://github.com/a/b",
    }
    site.make(source=source, versions={"from": "up"}, languages=["en", "zh"]).update()
    return site


def report(site):
    return json.loads(site.update("--format", "json"))


def test_a_commit_of_code_leaves_the_lock_file_alone(pinned, repo):
    repo.commit({"main.go": "package main", "docs/notes.txt": "", "README.md": "# Read me"})
    told = report(pinned)
    assert (told["lock_changed"], told["pins"], told["pages"]) == (False, [], [])


def test_a_force_push_moves_the_pin_all_the_same(pinned, repo):
    repo.git("commit", "--amend", "-m", "Rewritten")
    assert report(pinned)["lock_changed"]


def test_a_history_that_cannot_be_fetched_is_named(pinned, repo):
    lost = repo.commit({"main.go": "package main"})
    for number in range(2):
        repo.commit({"main.go": f"package v{number}"})
    (repo.path / ".git/objects" / lost[:2] / lost[2:]).unlink()
    result = pinned.command("update")
    assert "as a history cannot be fetched" in result.output
    assert (result.status, "guidebook.lock is updated" in result.output) == (0, True)


def test_each_page_is_listed_with_its_commits(pinned, repo):
    image = repo.commit({"docs/a.png": PNG + b"1"})
    files = {
        "docs/heron.md": None,
        "docs/egret.md": page("Heron", "heron"),
        "docs/swan.md": None,
        "docs/new.md": "[x](gone.md)",
    }
    repo.commit(files | {"docs/coot.md": page("Coot", "coot", 70)})
    told = report(pinned)
    assert [(each["kind"], each["address"]) for each in told["pages"]] == [
        ("added", "/new/"),
        ("changed", "/coot/"),
        ("changed", "/pic/"),
        ("moved", "/egret/"),
        ("removed", "/swan/"),
    ]
    assert [each["url"] for each in told["pages"][2]["commits"]] == [f"https://github.com/a/b/commit/{image}"]
    assert told["pages"][1]["diff_url"].startswith("https://github.com/a/b/compare/")
    assert [each["code"] for each in told["findings"]] == ["broken-link"]
    assert [each["path"] for each in told["translations_behind"]] == ["docs/coot.zh.md"]


def test_one_change_in_many_versions_is_one_line_and_mentions_nobody(pinned, repo):
    repo.commit({"docs/tern.md": page("Tern @everyone", "tern")})
    repo.git("commit", "--amend", "-m", "Ping @everyone")
    repo.git("branch", "--force", "release-1.0")
    lines = pinned.update("--format", "markdown").split("\n")
    [line] = [each for each in lines if "/tern/" in each]
    assert line.startswith("- `Tern @everyone` `/tern/` (latest, v1.0), [diff](")
    assert sum(each.endswith("`Ping @everyone`") for each in lines) == 1


def test_what_a_replaced_copy_has_is_said_once(site):
    sources = {"up": {"repo": "up", "replace": True}}
    site.make({"a.md": "# A"}, files={"content/a.md": "# A\nOur own line."}, sources=sources)
    assert ["is replaced" in site.update() for _ in range(2)] == [True, False]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_update_resolves_a_conflict_of_two_new_pages(site, style):
    site.make({"a.md": "# A"}).update()
    repo = Repo(site.path, {".gitignore": "site"})
    for branch in ("one", "two"):
        repo.git("switch", "--create", branch, "main")
        site.change({f"{branch}.md": page(branch, branch)}).update()
        repo.commit({})
    merged = subprocess.run(
        ["git", "-c", f"merge.conflictStyle={style}", "merge", "one"], cwd=site.path, capture_output=True
    )
    assert (merged.returncode, site.command("check").status) == (1, 2)
    site.update()
    assert site.findings() == []
    assert "<<<" not in (site.path / "guidebook.lock").read_text()


def unlisted(more=""):
    return f"---\nunlisted: true\n---\n{page('Hidden eggs', 'egg')}\n\n{more}"


NESTS = "docs/secret-nests.md"
UNLISTED_CHANGES = {
    "added": ({}, {NESTS: unlisted("![](gone.png)")}),
    "edited": ({NESTS: unlisted("## North bank")}, {NESTS: unlisted("[Map](map.md)")}),
    "removed": ({NESTS: unlisted()}, {NESTS: None}),
    "moved": ({NESTS: unlisted()}, {NESTS: None, "docs/secret-eggs.md": unlisted()}),
    "moved from a listed page": (
        {"docs/public.md": page("Public eggs", "egg")},
        {"docs/public.md": None, NESTS: unlisted()},
    ),
    "made unlisted": ({NESTS: page("Hidden eggs", "egg")}, {NESTS: unlisted()}),
    "made listed": ({NESTS: unlisted()}, {NESTS: page("Hidden eggs", "egg")}),
    "made unreadable": ({}, {NESTS: "---\nunlisted: true\ntitle: [\n---\n"}),
    "translated": (
        {NESTS: unlisted(), "docs/secret-nests.zh.md": "# 巢\n\n" + "有蛋。" * 40},
        {NESTS: unlisted("There are 12 more.")},
    ),
    "suggested": ({NESTS: unlisted()}, {"docs/a.md": "[x](sekret-nests.md)", NESTS: unlisted("More")}),
    "linked": ({NESTS: unlisted()}, {"docs/a.md": "[x](secret-nests.md#gone)"}),
}


@pytest.mark.parametrize("style", ["text", "markdown", "json"])
@pytest.mark.parametrize("change", UNLISTED_CHANGES)
def test_unlisted_pages_are_counted_and_never_named(site, repo, change, style):
    before, after = UNLISTED_CHANGES[change]
    repo.commit({"docs/coot.md": page("Coot", "coot"), **before})
    source = {"repo": repo.url, "path": "docs", "web_url": "https://github.com/a/b"}
    site.make(source=source, languages=["en", "zh"], checks={"anchor-lost": "warning"}).update()
    repo.commit({"docs/coot.md": page("Coot", "coot", 70), **after})
    if change != "made unreadable":
        repo.git("commit", "--amend", "-m", "Tell of the secret nests")
    told = site.update("--format", style)
    assert "/coot/" in told
    assert "unlisted page" in told
    # The second report has only the lock file to tell it that a lost page was unlisted.
    assert not re.search("(?i)secret|hidden|north|巢", told + site.update("--format", style))


def test_an_unlisted_page_that_a_local_source_lost_is_not_named(site):
    site.make({"a.md": "# A", "secret-nests.md": unlisted()}).update()
    told = site.change({"secret-nests.md": None}).update()
    assert "secret" not in told
    assert "guidebook check --code url-lost" in told


def test_an_unlisted_pages_image_and_title_hide_the_commits_that_have_them(site, repo):
    repo.commit({"docs/coot.md": page("Coot", "coot"), NESTS: unlisted("![](map.png)"), "docs/map.png": PNG})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    commits = {
        "Mark the north bank": {"docs/map.png": PNG + b"\0"},
        "Name the south bank": {NESTS: unlisted("![](map.png) More")},
        "Mention hidden eggs": {},
        "Describe coots": {},
    }
    for number, (subject, files) in enumerate(commits.items()):
        repo.commit({"docs/coot.md": page("Coot", "coot", 70 + number), **files})
        repo.git("commit", "--amend", "-m", subject)
    told = site.update("--format", "json")
    assert [subject for subject in commits if subject in told] == ["Describe coots"]


def test_releases_that_the_options_add_are_new_and_have_lost_nothing(site, repo):
    repo.commit({"a.md": "# A\n\n[x](gone.md)"})
    repo.git("branch", "release-1.0")
    repo.commit({"a.md": "# A\n\n## Later\n\nText."})
    site.make(source={"repo": repo.url}).update()
    site.make(source={"repo": repo.url, "release_ref": "release-{major}.{minor}"}, versions={"from": "up"})
    output = site.update("--accept")
    assert "version v1.0 is new" in output and "no longer has" not in output
    assert '"gone.md" does not exist (in v1.0) (accepted)' in site.command("check", "--all").output


def test_a_new_default_release_has_not_lost_what_only_the_development_version_had(site, repo):
    repo.commit({"a.md": "# A\n\n## Early\n\nDucks swim."})
    repo.git("branch", "release-1.0")
    repo.commit({"a.md": "# A\n\n## Later\n\nCoots dive for weed."})
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up", "default": "newest"}).update()
    repo.git("branch", "release-1.1", "release-1.0")
    assert "no longer has" not in site.update()

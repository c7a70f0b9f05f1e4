"""Which pins `guidebook update` moves, and what it does to the baseline."""

import json
import random

import pytest

from guidebook.stored.lock import read_lock
from tests.editing.test_adding import page
from tests.support.repos import Repo

BROKEN = "# Coot\n\n[Gone](gone.md)"


@pytest.fixture
def other(tmp_path):
    return Repo(tmp_path / "other", {"use.md": "# Use"})


@pytest.fixture
def pinned(site, repo, other):
    repo.commit({"coot.md": "# Coot", "heron.md": page("Heron", "heron")})
    repo.git("branch", "release-1.0")
    sources = {
        "up": {"repo": repo.url, "release_ref": "release-{major}.{minor}"},
        "other": {"repo": other.url, "into": "other", "versioned": False},
    }
    site.make(sources=sources, versions={"from": "up"}).update()
    return site


def pins(site):
    return {(pin.source, pin.version): pin.commit for pin in read_lock(site.path / "guidebook.lock").pins}


def update(site, *arguments):
    """Return the pins that moved, and the report."""
    before = pins(site)
    report = json.loads(site.update("--format", "json", *arguments))
    return {name for name, _ in set(before.items()) ^ set(pins(site).items())}, report


def commit_on(repo, branch, files):
    repo.git("switch", branch)
    repo.commit(files)
    repo.git("switch", "main")


def test_only_the_named_pins_move(pinned, repo, other):
    commit_on(repo, "release-1.0", {"coot.md": "# Old coot"})
    repo.commit({"coot.md": "# New coot"})
    repo.git("branch", "release-1.1")
    other.commit({"use.md": "# Usage"})
    assert update(pinned, "up@v1.0")[0] == {("up", "v1.0")}
    assert update(pinned, "up@current", "other")[0] == {("up", ""), ("other", "")}
    assert update(pinned, "up@v1.1")[0] == {("up", "v1.1")}
    assert 'did you mean "other"' in pinned.command("update", "othr").output
    assert 'has no pin for "v7"' in pinned.command("update", "up@v7").output


@pytest.mark.parametrize(
    "fault",
    [{"coot.md": BROKEN}, {"heron.md": None}, {"coot.markdown": "# Twin"}],
    ids=["link", "lost", "twin"],
)
def test_a_broken_version_stays_and_the_rest_move(pinned, repo, other, fault):
    commit_on(repo, "release-1.0", {"coot.md": "# Old coot"})
    repo.commit(fault)
    other.commit({"use.md": "# Usage"})
    moved, report = update(pinned, "--hold-back")
    assert moved == {("up", "v1.0"), ("other", "")}
    assert ([each["pin"] for each in report["held_back"]], report["errors"]) == (["up@latest"], [])
    assert pinned.findings() == []


def test_a_broken_new_release_waits_until_it_is_accepted(pinned, repo):
    repo.git("branch", "release-1.1")
    commit_on(repo, "release-1.1", {"coot.md": BROKEN})
    told = pinned.update("--hold-back")
    assert told.startswith("Held back:\n  up@v1.1 is not added")
    assert "guidebook update up@v1.1 --accept" in told
    moved, report = update(pinned, "up@v1.1", "--accept")
    assert (moved, report["errors"], pinned.findings()) == ({("up", "v1.1")}, [], [])


def test_a_repository_out_of_reach_stays(pinned, repo, other):
    repo.path.rename(repo.path.with_name("away"))
    other.commit({"use.md": "# Usage"})
    moved, report = update(pinned, "--hold-back")
    [held] = report["held_back"]
    assert (moved, held["pin"], "cannot read" in held["failure"]) == ({("other", "")}, "up", True)


def test_an_error_that_the_site_has_already_holds_nothing_and_stands_first(pinned, repo):
    repo.commit({"coot.md": BROKEN})
    assert pinned.update().startswith("Fails the build:")
    repo.commit({"tern.md": "# Tern"})
    moved, report = update(pinned, "--hold-back")
    assert (moved, report["held_back"], len(report["errors"])) == ({("up", "")}, [], 1)


@pytest.mark.parametrize("seed", range(2))
def test_update_reports_the_errors_that_the_next_build_finds(pinned, repo, seed):
    chance = random.Random(seed)
    for step in range(4):
        name = chance.choice(sorted(each.name for each in repo.path.glob("*.md")))
        changes = [
            {name: None, f"new{step}.md": page("New", f"new{step}x")},
            {name: None, f"moved{step}.md": (repo.path / name).read_bytes()},
            {name: f"# Links\n\n[Heron](heron.md#top{step}) [Coot](coot.md)"},
            {name: "---\ntitle: [\n---\n"},
        ]
        repo.commit(chance.choice(changes))
        if chance.random() < 0.3:
            repo.git("branch", f"release-2.{step}")
        _, report = update(pinned, *chance.choice([(), ("--hold-back",), ("up@latest",)]))
        assert report["errors"] == [each for each in pinned.findings() if each["severity"] == "error"]
    assert bool(pinned.try_build().status) == bool(report["errors"])


def test_a_fixed_finding_leaves_the_baseline_and_an_unchecked_one_stays(pinned, repo):
    repo.commit({"coot.md": BROKEN + "\n\n[Again](gone.md)", "tern.md": "# Tern\n\n[Lost](lost.md)"})
    pinned.update("--accept")
    baseline = pinned.path / "guidebook.baseline"
    baseline.write_text(
        baseline.read_text() + '["up","coot.md","external-link","https://example.org/","",1]\n'
    )
    repo.commit({"coot.md": BROKEN, "tern.md": "---\ntitle: [\n---\n"})
    assert "1 fixed finding dropped" in pinned.update()
    assert [baseline.read_text().count(each) for each in ("gone.md", "lost.md", "external-link")] == [1, 1, 1]


def test_a_short_commit_id_is_a_ref(site, repo):
    commit = repo.commit({"coot.md": "# Early"})
    repo.commit({"coot.md": "# Late"})
    site.make(source={"repo": repo.url, "ref": commit[:7]}).update()
    assert pins(site) == {("up", ""): commit}
    result = site.make(source={"repo": repo.url, "ref": "abcdef123"}).command("update")
    assert 'no branch or tag "abcdef123"' in result.output


def test_a_correction_that_no_longer_fits_holds_its_version(pinned, repo):
    (repo.path / "coot.md").write_text("# Coots")
    patch = pinned.path / "corrections/up/coot.patch"
    patch.parent.mkdir(parents=True)
    patch.write_text(repo.git("diff") + "\n")
    repo.commit({"coot.md": "# Coot birds"})
    commit_on(repo, "release-1.0", {"tern.md": "# Tern"})
    moved, report = update(pinned, "--hold-back")
    [held] = report["held_back"]
    assert (moved, [each["code"] for each in held["errors"]]) == ({("up", "v1.0")}, ["correction-unfit"])


def test_a_held_version_gets_advice_that_works(site, repo, other):
    repo.commit({"coot.md": "# Coot", "plan.md": "---\nunlisted: true\n---\n# Plan"})
    for each in (repo, other):
        each.git("branch", "release-1.0")
    releases = {"release_ref": "release-{major}.{minor}"}
    sources = {"up": {"repo": repo.url, **releases}, "other": {"repo": other.url, "into": "o", **releases}}
    site.make(sources=sources, versions={"from": "up"}, pages={"plan": {"unlisted": True}}).update()
    other.git("branch", "-D", "release-1.0")
    repo.commit({"plan.md": BROKEN})
    told = site.update("--hold-back")
    assert "release-1.0 is gone" in told and "url-lost" not in told
    assert "after `guidebook update up@latest`, `guidebook check" in told
    assert update(site, "other@v1.0", "--accept")[1]["errors"] == []

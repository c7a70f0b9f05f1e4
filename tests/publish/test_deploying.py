"""`mkdocs gh-deploy` onto a branch that others write to as well."""

import json

import ghp_import
import pytest

from tests.support.repos import PNG, Repo, git, write
from tests.support.sites import run

CHARTS = {
    "index.yaml": "apiVersion: v1\nentries: {}\n",
    "charts/pond 1.0.0 é.tgz": bytes(range(256)),
    ".well-known/keys": "a\r\nb",
    "CNAME": "docs.example.org",
    "install.sh": "#!/bin/sh\n",
}
PAGE = '<meta name="generator" content="mkdocs-1.6.1">'


class Pages:
    """A site's checkout, its remote, and somebody else's checkout of `gh-pages`."""

    def __init__(self, site, folder):
        self.site, self.remote = site, folder / "origin.git"
        git(folder, "init", "--bare", "--initial-branch=main", self.remote)
        site.make({"a.md": "# A", "old.md": "# Old\n![](old.png)", "old.png": PNG})
        self.other = Repo(folder / "other")
        self.other.git("switch", "--orphan", "gh-pages")
        for each in (Repo(site.path, {".gitignore": "site"}), self.other):
            each.git("remote", "add", "origin", self.remote)
        git(site.path, "push", "origin", "main")

    def push(self, files):
        if git(self.remote, "branch", "--list", "gh-pages"):
            self.other.git("fetch", "origin")
            self.other.git("reset", "--hard", "origin/gh-pages")
        self.other.commit(files)
        self.other.git("push", "origin", "gh-pages")

    def deploy(self, *arguments):
        return run("mkdocs", "gh-deploy", "--force", *arguments, cwd=self.site.path)

    def deployed(self, *arguments):
        result = self.deploy(*arguments)
        assert result.status == 0, result.output
        return self.files()

    def refused(self):
        before, result = self.files(), self.deploy()
        assert (result.status, self.files()) == (2, before), result.output
        return result.output

    def files(self):
        rows = git(self.remote, "ls-tree", "-rz", "gh-pages").strip("\0").split("\0")
        return dict(reversed(row.split("\t")) for row in rows)


@pytest.fixture
def pages(site, tmp_path):
    return Pages(site, tmp_path)


@pytest.mark.parametrize("flags", [[], ["--no-history"]])
def test_the_files_of_others_stay_and_withheld_pages_go(pages, flags):
    write(pages.other.path, CHARTS)
    (pages.other.path / "install.sh").chmod(0o755)
    pages.push({})
    theirs = pages.files()
    pages.site.change({"secret-nests.md": "---\nunlisted: true\n---\n# Nests"})
    assert {"old/index.html", "secret-nests/index.html"} <= pages.deployed(*flags).keys()
    assert "nests" not in git(pages.remote, "show", "gh-pages:.guidebook-deployed")
    pages.site.change({"old.md": "---\ndraft: true\n---\n![](old.png)", "secret-nests.md": None})
    files = pages.deployed(*flags)
    assert theirs.items() <= files.items()
    assert [name for name in files if "old" in name or "nests" in name] == []
    assert not pages.site.file("/index.yaml").exists()


def test_a_shallow_checkout_without_the_branch(pages, tmp_path):
    pages.deployed()
    pages.push(CHARTS)
    git(tmp_path, "clone", "--depth=1", pages.remote.as_uri(), "shallow")
    write(tmp_path / "shallow", {"up/old.md": None, "content/index.md": "# Home"})
    assert run("mkdocs", "gh-deploy", cwd=tmp_path / "shallow").status == 0
    assert CHARTS.keys() <= pages.files().keys()
    assert "old/index.html" not in pages.files()


@pytest.mark.parametrize("flags", [[], ["--message", "Publish"]])
def test_what_plain_mkdocs_deployed_goes(pages, flags):
    plain = {"plain.yml": "site_name: Plain", "docs/gone.md": "# Gone", "docs/gone.png": PNG}
    write(pages.site.path, plain)
    assert "gone.png" in pages.deployed("-f", "plain.yml", *flags)
    pages.push(CHARTS)
    files = pages.deployed()
    assert CHARTS.keys() <= files.keys()
    assert [name for name in files if "gone" in name or name.startswith("css/")] == []


def test_what_mike_deployed_goes(pages):
    pages.push(CHARTS)
    versions = json.dumps([{"version": "1.0", "title": "1.0", "aliases": ["stable"]}])
    old = {"1.0/gone/index.html": PAGE, "1.0/gone.png": PNG, "stable": pages.other.path / "1.0"}
    pages.push(old | {"versions.json": versions, "index.html": "Redirecting"})
    pages.push({"1.0/crds.yaml": "kind: List"})
    files = pages.deployed()
    assert {*CHARTS, "1.0/crds.yaml"} <= files.keys()
    assert not old.keys() & files.keys()


def test_files_that_came_with_a_built_site_need_a_decision(pages):
    old = {"gone/index.html": PAGE, "sitemap.xml.gz": "", "gone.png": PNG}
    pages.push(old | {"index.yaml": "entries: {}"})
    assert "2 files (gone.png, index.yaml) of which it is unclear" in pages.refused()
    pages.push({"gone.png": None})
    pages.site.configure(keep_deployed=["index.yaml", "gone/"])
    files = pages.deployed()
    assert ("index.yaml" in files, "gone/index.html" in files) == (True, False)


def test_charts_that_a_job_deployed_with_the_site_need_a_decision(pages, monkeypatch):
    write(pages.site.build().out, CHARTS)
    monkeypatch.chdir(pages.site.path)
    ghp_import.ghp_import("site", push=True)
    assert "(charts/pond 1.0.0 é.tgz, index.yaml)" in pages.refused()


def test_no_file_of_others_is_overwritten(pages):
    pages.push({"index.html": "Our charts"})
    assert "(index.html) from others, which the build would overwrite" in pages.refused()
    pages.site.configure(keep_deployed=["/index.html"])
    assert "a/index.html" in pages.deployed()
    assert git(pages.remote, "show", "gh-pages:index.html") == "Our charts"


def test_a_built_file_that_others_changed_is_not_overwritten_unless_it_is_a_page(pages):
    write(pages.site.path, {"content/index.yaml": "entries: {}"})
    pages.deployed()
    pages.push({"index.yaml": "entries: {pond: []}", "a/index.html": PAGE})
    assert "1 file (index.yaml)" in pages.refused()


def test_what_mkdocs_cannot_carry_stops_the_deployment(pages):
    pages.push({"latest.tgz": pages.other.path / "pond.tgz"})
    assert "(latest.tgz) from others, which `mkdocs gh-deploy` cannot keep" in pages.refused()
    pages.push({"latest.tgz": None, "a": "A file"})
    assert "(a) from others, where the build has a folder" in pages.refused()


def test_an_unpushed_commit_stops_the_deployment(pages):
    pages.push(CHARTS)
    pages.other.commit({"new.tgz": ""})
    git(pages.site.path, "fetch", pages.other.path, "gh-pages:gh-pages")
    assert "which only your local gh-pages has" in pages.refused()


def test_a_chart_that_is_pushed_after_the_fetch_survives(pages):
    pages.push(CHARTS)
    pages.other.commit({"late.tgz": ""})
    hook = f"""
        import subprocess
        def on_shutdown():
            subprocess.run(["git", "-c", "core.hooksPath=none", "push", "origin", "gh-pages"], cwd={str(pages.other.path)!r})
    """
    pages.site.make(files={"late.py": hook}, mkdocs={"hooks": ["late.py"]})
    result = pages.deploy()
    assert (result.status, "somebody pushed to gh-pages" in result.output) == (1, True)
    assert "late.tgz" in pages.files()
    pages.site.make()
    assert {"late.tgz", "a/index.html"} <= pages.deployed().keys()


def test_the_checkouts_own_hook_still_runs(pages):
    write(pages.site.path, {".git/hooks/pre-push": "#!/bin/sh\ncat > pushed"})
    (pages.site.path / ".git/hooks/pre-push").chmod(0o755)
    pages.deployed()
    assert "refs/heads/gh-pages" in (pages.site.path / "pushed").read_text()
    assert list(pages.site.path.glob(".git/guidebook-*")) == []

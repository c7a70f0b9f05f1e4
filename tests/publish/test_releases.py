import tomllib

import pytest

from tests.support.repos import Repo, git
from tests.support.sites import Site, guidebook, run


def test_every_address_answers_after_a_release(site, repo, tmp_path):
    text = "# Queues\nA queue holds jobs until there is room for them."
    repo.commit({"old.md": text})
    repo.git("tag", "v1.0")
    site.make(
        source={"repo": repo.url, "release_ref": "{version}"}, versions={"from": "up", "default": "newest"}
    ).update()
    git(tmp_path, "init", "--bare", "pages.git")
    project = Repo(site.path, {".gitignore": "site\n"})
    project.git("remote", "add", "origin", tmp_path / "pages.git")

    def published():
        return set(git(tmp_path / "pages.git", "ls-tree", "-r", "--name-only", "gh-pages").splitlines())

    assert run("mkdocs", "gh-deploy", cwd=site.path).status == 0
    before = {name for name in published() if name.endswith(".html")}
    assert {"old/index.html", "latest/old/index.html", "v1.0/old/index.html"} <= before

    repo.commit({"old.md": None, "new.md": text})
    repo.git("tag", "v1.1")
    site.update()
    assert run("mkdocs", "gh-deploy", cwd=site.path).status == 0
    assert before | {"new/index.html"} <= published()
    assert (site.redirect("/old/"), site.redirect("/latest/old/")) == ("/new/", "/latest/new/")

    head = git(tmp_path / "pages.git", "rev-parse", "gh-pages")
    repo.commit({"new.md": text + " [x](gone.md)"})
    site.update()
    assert run("mkdocs", "gh-deploy", cwd=site.path).status == 1
    assert git(tmp_path / "pages.git", "rev-parse", "gh-pages") == head


@pytest.mark.parametrize(("host", "file"), [("netlify", "netlify.toml"), ("cloudflare", "wrangler.toml")])
def test_init_writes_what_the_host_needs(repo, tmp_path, host, file):
    repo.commit({"docs/a.md": "# A"})
    site = Site.from_init(tmp_path / "demo", repo.url, "--host", host).build()
    assert "site" in str(tomllib.loads((site.path / file).read_text()))
    assert (site.path / "requirements.txt").read_text().startswith(("./wheels/", "mkdocs-guidebook @ "))
    assert site.file("/_redirects").exists()


def test_init_writes_the_production_branch(repo, monkeypatch):
    repo.commit({"docs/a.md": "# A"})
    repo.git("branch", "--move", "trunk")
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".", "--host", "cloudflare")
    assert "noindex" not in site.build({"CF_PAGES_BRANCH": "trunk"}).html("/a/")
    assert "not in `preview.production_branches`" in site.try_build({"CF_PAGES_BRANCH": "topic"}).output
    guidebook("init", "--host", "github")
    assert "branches: [trunk]" in (repo.path / ".github/workflows/docs-publish.yml").read_text()

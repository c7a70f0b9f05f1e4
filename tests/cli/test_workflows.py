"""The workflows' shell steps, run against local repositories and a stand-in for `gh`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import pytest
import yaml

from tests.support.repos import Repo, git, write
from tests.support.sites import ROOT, guidebook

# Both record their calls. `gh pr list` answers with what the file `open` holds.
STAND_IN = """#!/bin/sh
echo "$(basename "$0") $*" >> "$RUNNER_TEMP/calls"
if [ "$2" = list ]; then cat "$RUNNER_TEMP/open"; fi
"""


@pytest.fixture
def runner(tmp_path):
    folder = tmp_path / "runner"
    write(folder, {"gh": STAND_IN, "uv": STAND_IN, "open": "", "gitconfig": ""})
    for name in ("gh", "uv"):
        (folder / name).chmod(0o755)
    return folder


def rehearse(text, workspace, runner, token=""):
    """Run each `run` step as GitHub would. Return the last one's exit status and all output."""
    text = text.replace("${{ runner.temp }}", str(runner)).replace("${{ github.workspace }}", str(workspace))
    [job] = yaml.safe_load(text)["jobs"].values()
    environment = os.environ | {
        "PATH": os.pathsep.join([str(runner), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "RUNNER_TEMP": str(runner),
        "GIT_CONFIG_GLOBAL": str(runner / "gitconfig"),
        "GITHUB_BASE_REF": "main",
        "GITHUB_SERVER_URL": "https://forge.example",
        "GITHUB_WORKSPACE": str(workspace),
        "GUIDEBOOK_TOKEN": token,
    }
    output = ""
    for step in (each for each in job["steps"] if "run" in each and (token or "if" not in each)):
        folder = workspace / step.get("working-directory", ".")
        done = subprocess.run(
            ["bash", "-ec", step["run"]],
            cwd=folder,
            env=environment | step.get("env", {}),
            capture_output=True,
            text=True,
        )
        output += done.stdout + done.stderr
        if done.returncode:
            break
    return done.returncode, output


@pytest.fixture
def website(site, repo, tmp_path):
    repo.commit({"docs/a.md": "# A"})
    site.make(source={"repo": repo.url, "path": "docs"}, files={"content/index.md": "[A](a.md)"}).update()
    assert guidebook("init", "--host", "github", "-o", site.path).status == 0
    git(tmp_path, "init", "--bare", "origin.git")
    checkout = Repo(site.path, {"README.md": ""})
    checkout.git("remote", "add", "origin", tmp_path / "origin.git")
    checkout.git("push", "origin", "main")
    return site


def workflow(site, name):
    return (site.path / f".github/workflows/docs-{name}.yml").read_text()


def for_upstream(site):
    git(site.path, "remote", "set-url", "origin", "https://github.com/pond/website")
    return site.command("workflow", "up").output


def test_the_workflows_pass_actionlint(website, need):
    write(website.path, {".github/workflows/upstream.yml": for_upstream(website)})
    files = list(website.path.glob(".github/workflows/*.yml"))
    done = subprocess.run(
        [
            need("actionlint", str(ROOT / "tests/tools/conda/bin/actionlint")),
            *files,
            *ROOT.glob(".github/workflows/*"),
        ],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, len(files)) == (0, "", 4)


@pytest.mark.parametrize("host", ["netlify", "cloudflare"])
def test_other_hosts_get_no_deployment(tmp_path, host):
    guidebook("init", "--host", host, "-o", tmp_path)
    assert sorted(each.name for each in tmp_path.glob(".github/workflows/*")) == [
        "docs-check.yml",
        "docs-update.yml",
    ]


def test_the_update_is_a_signed_off_pull_request(website, repo, runner, tmp_path):
    origin, main = tmp_path / "origin.git", git(website.path, "rev-parse", "main")
    assert rehearse(workflow(website, "update"), website.path, runner)[0] == 0
    assert "pr create" not in (runner / "calls").read_text()
    commit = repo.commit({"docs/a.md": "# Changed"})
    assert rehearse(workflow(website, "update"), website.path, runner)[0] == 0
    assert "pr create" in (runner / "calls").read_text()
    assert "`Changed` `/a/`" in (runner / "update.md").read_text()
    assert commit in git(origin, "show", "guidebook-update:guidebook.lock")
    assert "Signed-off-by: github-actions[bot]" in git(origin, "log", "-1", "guidebook-update")
    assert git(origin, "rev-parse", "main") == main
    write(runner, {"open": "7"})
    git(website.path, "switch", "main")
    rehearse(workflow(website, "update"), website.path, runner)
    assert "gh pr edit 7" in (runner / "calls").read_text()


def update_in_a_clone(website, runner):
    """Run the update in a new clone, as GitHub does. Return its output."""
    clone = Path(mkdtemp(dir=runner))
    git(runner, "clone", "--branch=main", runner.parent / "origin.git", clone)
    status, output = rehearse(workflow(website, "update"), clone, runner)
    assert status == 0, output
    return output


@pytest.fixture
def fixed(website, repo, runner):
    """Open the update's pull request, push a person's commit to it, and return that commit."""
    repo.commit({"docs/a.md": "# Changed"})
    update_in_a_clone(website, runner)
    write(runner, {"open": "7", "calls": ""})
    git(website.path, "fetch", "origin")
    git(website.path, "switch", "guidebook-update")
    write(website.path, {"README.md": "Fixed"})
    git(website.path, "commit", "-am", "Fix")
    git(website.path, "push", "origin", "guidebook-update")
    git(website.path, "switch", "main")
    return git(website.path, "rev-parse", "guidebook-update")


def test_the_update_goes_on_top_of_a_maintainers_commit(website, repo, runner, fixed, tmp_path):
    commit = repo.commit({"docs/a.md": "# Changed again"})
    update_in_a_clone(website, runner)
    assert git(tmp_path / "origin.git", "rev-parse", "guidebook-update~") == fixed
    assert commit in git(tmp_path / "origin.git", "show", "guidebook-update:guidebook.lock")
    assert "gh pr comment 7" in (runner / "calls").read_text()


@pytest.mark.parametrize("obstacle", ["conflict", "closed"])
def test_the_update_moves_to_a_new_branch_if_it_cannot_go_on_top(
    website, repo, runner, fixed, tmp_path, obstacle
):
    if obstacle == "closed":
        write(runner, {"open": ""})
    else:
        write(website.path, {"README.md": "Other"})
        git(website.path, "commit", "-am", "Conflict")
        git(website.path, "push", "origin", "main")
    for title in ("# Second", "# Third"):
        commit = repo.commit({"docs/a.md": title})
        update_in_a_clone(website, runner)
        assert commit in git(tmp_path / "origin.git", "show", "guidebook-update-2:guidebook.lock")
    assert git(tmp_path / "origin.git", "rev-parse", "guidebook-update") == fixed
    assert "gh pr create --head guidebook-update-2" in (runner / "calls").read_text()


def test_the_update_commits_changed_and_deleted_files_and_no_stray_one(website, runner, tmp_path):
    script = "#!/bin/sh\necho '# Changed' >> mkdocs.yml; rm README.md; touch stray"
    write(runner, {"guidebook": script})
    (runner / "guidebook").chmod(0o755)
    update_in_a_clone(website, runner)
    changes = git(tmp_path / "origin.git", "diff", "--name-status", "main", "guidebook-update")
    assert changes.split() == ["D", "README.md", "M", "mkdocs.yml"]


def test_a_pull_request_with_nothing_left_to_update_loses_its_branch(website, runner, tmp_path):
    git(website.path, "push", "origin", "main:guidebook-update")
    write(runner, {"open": "7"})
    update_in_a_clone(website, runner)
    assert git(tmp_path / "origin.git", "branch", "--format=%(refname:short)") == "main"


def test_the_workflows_serve_a_site_in_a_subfolder(repo, runner, tmp_path):
    repo.commit({"docs/a.md": "# A"})
    project = Repo(tmp_path / "project", {"README.md": ""})
    root, origin = tmp_path / "project", tmp_path / "origin.git"
    assert guidebook("init", repo.url, "--host", "github", "-o", root / "web/our #1").status == 0
    git(tmp_path, "init", "--bare", origin)
    project.commit({"README.md": "With a site"})
    project.git("remote", "add", "origin", origin)
    project.git("push", "origin", "main")
    commit = repo.commit({"docs/a.md": "# Changed"})
    for name in ("check", "publish", "update"):
        status, output = rehearse((root / f".github/workflows/docs-{name}.yml").read_text(), root, runner)
        assert status == 0, output
    assert json.loads(git(origin, "show", "gh-pages:guidebook-manifest.json"))["pages"]
    assert commit in git(origin, "show", "guidebook-update:web/our #1/guidebook.lock")


def test_a_site_in_an_ignored_folder_keeps_its_workflows(tmp_path):
    Repo(tmp_path / "project", {".gitignore": "/scratch/"})
    guidebook("init", "--host", "github", "-o", tmp_path / "project/scratch")
    assert (tmp_path / "project/scratch/.github/workflows/docs-check.yml").exists()


@pytest.mark.parametrize("host", ["netlify", "static"])
def test_moving_to_github_asks_for_static_redirects(site, host):
    site.make({"a.md": "# A"}, host=host)
    output = guidebook("init", "--host", "github", "-o", site.path).output
    assert ("set `host: static`" in output) == (host == "netlify")


def test_the_check_reports_what_a_change_brings_and_git_gets_the_token(website, runner):
    write(website.path, {"content/index.md": "[B](b.md)"})
    status, output = rehearse(workflow(website, "check"), website.path, runner, token="SECRET")
    assert (status, len(re.findall("::error", output))) == (1, 1)
    assert "SECRET" not in output + (runner / "gitconfig").read_text()
    environment = os.environ | {"GIT_CONFIG_GLOBAL": str(runner / "gitconfig"), "GUIDEBOOK_TOKEN": "SECRET"}
    asked = subprocess.run(
        ["git", "credential", "fill"],
        input="url=https://forge.example/a/b\n",
        env=environment,
        capture_output=True,
        text=True,
    )
    assert "password=SECRET" in asked.stdout


def test_publishing_pushes_only_gh_pages(website, runner, tmp_path):
    assert rehearse(workflow(website, "publish"), website.path, runner)[0] == 0
    assert json.loads(git(tmp_path / "origin.git", "show", "gh-pages:guidebook-manifest.json"))["pages"]


def test_a_pull_request_upstream_is_checked_against_the_website(website, repo, runner, tmp_path):
    git(tmp_path, "clone", repo.url, "code")
    code = tmp_path / "code"
    git(code, "clone", website.path, ".guidebook-website")
    write(code, {"docs/a.md": "# A\n[x](gone.md)"})
    status, output = rehearse(for_upstream(website), code, runner)
    assert (status, re.findall("::error file=(.*?),", output)) == (1, ["docs/a.md"])


def test_netlifys_plugin_keeps_the_cache(tmp_path, need):
    guidebook("init", "--host", "netlify", "-o", tmp_path)
    script = """import("./netlify/guidebook-cache/index.js").then(plugin => {
        const utils = {cache: {restore: path => console.log("restore", path), save: path => console.log("save", path)}};
        plugin.onPreBuild({utils}); plugin.onPostBuild({utils})})"""
    done = subprocess.run([need("node"), "-e", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "restore .cache/guidebook\nsave .cache/guidebook\n"


def test_the_workflow_upstream_skips_no_change_and_names_what_the_website_lacks(website):
    # YAML reads the key `on` as true.
    assert yaml.safe_load(for_upstream(website))[True] == {"pull_request": None, "push": None}
    git(website.path, "rm", "--cached", "requirements.txt")
    assert "repository lacks. Commit it." in for_upstream(website)
    (website.path / "requirements.txt").unlink()
    assert "`guidebook init --host HOST` writes one" in for_upstream(website)

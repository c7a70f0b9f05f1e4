"""The workflows' shell steps, run against local repositories and a stand-in for `gh`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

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


def test_the_update_keeps_a_maintainers_commit_on_its_pull_request(website, repo, runner, tmp_path):
    repo.commit({"docs/a.md": "# Changed"})
    rehearse(workflow(website, "update"), website.path, runner)
    git(website.path, "commit", "--allow-empty", "--author=Ann <ann@example.org>", "-m", "Add a redirect")
    git(website.path, "push", "origin", "guidebook-update")
    git(website.path, "switch", "main")
    write(runner, {"open": "7"})
    status, output = rehearse(workflow(website, "update"), website.path, runner)
    assert (status, "::warning::Pull request 7 has commits by others" in output) == (0, True)
    assert "Add a redirect" in git(tmp_path / "origin.git", "log", "-1", "guidebook-update")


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

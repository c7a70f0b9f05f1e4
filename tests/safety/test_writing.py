"""Writes are whole and one at a time, and `init` adopts nothing that it did not make."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from guidebook.editing.transaction import JOURNAL
from tests.support.repos import git, write
from tests.support.sites import Site, guidebook, run, snapshot

# Runs a command, and kills it when it is about to put the file of the given number in place.
KILLER = """
import itertools, os, sys
from guidebook.cli.main import main
last, numbers = int(sys.argv.pop(1)), itertools.count()
sys.addaudithook(lambda event, _: event == "os.rename" and next(numbers) == last and os._exit(9))
main()
"""


def killed(number, *arguments):
    return subprocess.run(
        [sys.executable, "-c", KILLER, str(number), *map(str, arguments)], capture_output=True
    ).returncode


@pytest.mark.parametrize("number", [2, 5])
def test_a_release_that_was_killed_can_be_run_again(site, number):
    site.make({f"docs/{name}.md": f"# {name}" for name in "abc"}, source={"format": "docusaurus"})
    assert killed(number, "release", "-f", site.config_file, "1.0") == 9
    assert site.command("release", "1.0").status == 0
    assert sorted(snapshot(site.path / "up/versioned_docs/version-1.0")) == ["a.md", "b.md", "c.md"]
    assert not (site.path / JOURNAL).exists()


@pytest.mark.parametrize("number", [1, 3, 6])
def test_an_init_that_was_killed_can_be_run_again(repo, tmp_path, number):
    repo.commit({"docs/a.md": "# A"})
    assert killed(number, "init", repo.url, "-o", tmp_path / "one") == 9
    one, other = (snapshot(Site.from_init(tmp_path / name, repo.url).path) for name in ("one", "other"))
    assert one == other


def test_a_closed_pipe_undoes_nothing(repo, tmp_path):
    repo.commit({"docs/a.md": "# A", "design/b.md": "# B"})
    reading, writing = os.pipe()
    os.close(reading)
    for command in (
        ["init", repo.url, "--path", "docs"],
        ["add", repo.url, "--path", "design", "--name", "more"],
    ):
        subprocess.run(
            [sys.executable, "-m", "guidebook", *command], cwd=tmp_path, stdout=writing, check=False
        )
    os.close(writing)
    assert "design" in (tmp_path / "mkdocs.yml").read_text()


def test_marks_made_at_once_all_hold(site):
    pages = {f"{name}.md": f"# T\n\nThis is a paragraph about x{name}." for name in "abc"}
    site.make(
        pages | {f"{name}.zh.md": f"# 标题\n\n这是一个很长的中文段落，用来说明{name}。" for name in "abc"}
    )
    site.configure(languages=["en", "zh"]).update()
    assert (
        len(
            site.change({name: text.replace("paragraph", "story") for name, text in pages.items()}).findings()
        )
        == 3
    )
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda name: run("guidebook", "translations", name, "--mark-current", cwd=site.path), pages
            )
        )
    assert site.findings() == []


def test_stored_files_stay_symlinks_and_keep_their_comments(site):
    site.make(
        {"a.md": "[x](gone.md)"}, files={"guidebook.baseline": Path("shared/baseline"), "shared/.keep": ""}
    )
    site.command("check", "--accept")
    header, line = (site.path / "shared/baseline").read_text().splitlines()
    write(site.path, {"shared/baseline": f"# Top\n{header}\n# Upstream knows\n{line}\n"})
    site.change({"0.md": "[x](lost.md)"}).command("check", "--accept")
    lines = (site.path / "shared/baseline").read_text().splitlines()
    assert (lines[:2], "lost.md" in lines[2], lines[3:]) == (
        ["# Top", header],
        True,
        ["# Upstream knows", line],
    )


def test_two_pins_for_one_version_are_refused_until_an_update(site, repo):
    repo.commit({"a.md": "# A"})
    site.make(source={"repo": repo.url}).update()
    lock = site.path / "guidebook.lock"
    older = next(line for line in lock.read_text().splitlines() if line.startswith('["pin"'))
    repo.commit({"a.md": "# Newer"})
    site.update()
    lock.write_text(f"{lock.read_text()}{older}\n")
    assert "two pins" in site.try_build().output
    assert site.command("update", "--keep-pins").status == 2
    site.update()
    assert site.build().texts("/a/", "h1") == ["Newer"]


def test_init_adopts_no_folder_and_hides_none(repo, monkeypatch):
    repo.commit(
        {
            "docusaurus.config.js": "export default {title: 'D'}",
            "docs/a.md": "# A\n\n<Details>\n\nInside\n\n</Details>",
            "content/customers.csv": "secret",
            "components/details.html": "{{ label | upcase }}",
            "site/notes.txt": "mine",
        }
    )
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".").build()
    built = snapshot(site.path / "built")
    assert b"Inside" in built["docs/a/index.html"] and "customers.csv" not in built
    assert (repo.path / ".gitignore").read_text() == "/.cache/\n/built/\n"


def test_the_host_gets_the_real_site_dir_and_no_trial_branch(site, repo):
    repo.commit({"mkdocs.yaml": "site_name: T\nsite_dir: public/docs"})
    repo.git("switch", "--create", "trial")
    for host in ("netlify", "github"):
        assert guidebook("init", "--host", host, "-o", repo.path).status == 0
    assert 'publish = "public/docs"' in (repo.path / "netlify.toml").read_text()
    assert "trial" not in (repo.path / ".github/workflows/docs-publish.yml").read_text()


def test_the_requirements_install_this_very_guidebook(site, tmp_path):
    guidebook("init", "--host", "netlify", "-o", site.make({"a.md": "# A"}).path)
    flags = [
        "--quiet",
        "--no-deps",
        "--no-index",
        "--target",
        tmp_path / "installed",
        "-r",
        "requirements.txt",
    ]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags], cwd=site.path, check=True)
    files = snapshot(tmp_path / "installed")
    assert {"guidebook/book.py", "guidebook_templates/words/en.toml", "bin/guidebook"} <= files.keys()


def test_a_repository_with_sha256_names_is_read(site, tmp_path):
    git(tmp_path, "init", "--quiet", "--initial-branch=main", "--object-format=sha256", "long")
    write(tmp_path / "long", {"a.md": "# A"})
    git(tmp_path / "long", "add", "--all")
    git(tmp_path / "long", "commit", "--message=A")
    site.make(source={"repo": (tmp_path / "long").as_uri()}).update()
    assert site.build().texts("/a/", "h1") == ["A"]

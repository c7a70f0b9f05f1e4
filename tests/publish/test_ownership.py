"""Whose each file of the deployed branch is. A deployment deletes only the site's."""

import subprocess

import pytest

from guidebook.errors import GuidebookError
from guidebook.publish.deployment.branch import fetch_branch
from guidebook.publish.deployment.ownership import RECORD, owners, record_of

PAGE = '<meta name="generator" content="mkdocs-1.6.1">'
BY_MKDOCS = "Deployed abc1234 with MkDocs version: 1.6.1"
# `git commit` ends a message with a newline, and the programs that deploy do not.
BY_HAND = "Change\n"


def commit(repo, message, files):
    """Commit to `gh-pages` with exactly this message. None deletes a file."""
    stream = (
        f"commit refs/heads/gh-pages\ncommitter T <t@example.org> 1 +0000\ndata {len(message)}\n{message}\n"
    )
    if repo.git("branch", "--list", "gh-pages"):
        stream += "from refs/heads/gh-pages^0\n"
    for path, text in files.items():
        stream += f"D {path}\n" if text is None else f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=repo.path, check=True)


def branch(repo):
    return fetch_branch(repo.path, str(repo.path), "gh-pages")


def by_owner(repo):
    found = {}
    for path, owner in sorted(owners(branch(repo)).items()):
        found.setdefault(owner, []).append(path)
    return found


def test_a_recorded_file_is_the_sites_until_somebody_changes_it(repo):
    commit(repo, BY_HAND, {"a.html": "a", "b.png": "b"})
    record = record_of({path: each.blob for path, each in branch(repo).files.items()}).decode()
    assert "a.html" not in record
    commit(repo, BY_MKDOCS, {RECORD: record, ".nojekyll": "", "theirs.txt": ""})
    commit(repo, BY_HAND, {"b.png": "changed", "c.html": PAGE})
    assert by_owner(repo) == {
        "site": [RECORD, ".nojekyll", "a.html"],
        "unknown": ["b.png"],
        "others": ["c.html", "theirs.txt"],
    }


def test_a_copy_of_built_pages_in_a_subfolder_is_not_the_sites(repo):
    commit(repo, BY_MKDOCS, {"index.html": PAGE, "guidebook-manifest.json": "{}"})
    commit(repo, BY_HAND, {"pr-1/index.html": PAGE, "pr-1/sitemap.xml": ""})
    assert by_owner(repo)["unknown"] == ["pr-1/index.html", "pr-1/sitemap.xml"]


@pytest.mark.parametrize("record", ["", "format-version 2\n"])
def test_a_record_that_cannot_be_read_stops_the_deployment(repo, record):
    commit(repo, BY_MKDOCS, {RECORD: record})
    with pytest.raises(GuidebookError, match="is damaged, or from a newer release"):
        by_owner(repo)


@pytest.mark.parametrize(
    ("message", "files", "expected"),
    [
        (BY_MKDOCS, {"a.tgz": ""}, {"site": ["a.png", "a.tgz"]}),
        (
            BY_MKDOCS,
            {"c/a.tgz": "", "c/index.yaml": ""},
            {"site": ["a.png"], "unknown": ["c/a.tgz", "c/index.yaml"]},
        ),
        ("Own message", {"sitemap.xml.gz": ""}, {"site": ["a.png", "sitemap.xml.gz"]}),
        ("Another program", {}, {"others": ["a.png"]}),
        (BY_HAND, {"sitemap.xml.gz": ""}, {"site": ["sitemap.xml.gz"], "unknown": ["a.png"]}),
        (BY_HAND, {"sitemap.xml": "", "a.html": PAGE}, {"unknown": ["a.html", "a.png", "sitemap.xml"]}),
    ],
)
def test_without_a_record_only_mkdocs_own_commit_proves_all_its_files(repo, message, files, expected):
    commit(repo, message, {"a.png": "", **files})
    assert by_owner(repo) == expected


def test_a_copied_site_owns_its_pages_and_theme_but_no_site_in_a_subfolder(repo):
    ours = {"a/404.html": PAGE, "assets/javascripts/a.js": "", "index.html": PAGE, "sitemap.xml.gz": ""}
    doubtful = {"api/404.html": PAGE, "api/sitemap.xml": "", "api/x/index.html": PAGE, "plain.html": "<p>"}
    commit(repo, BY_HAND, ours | doubtful)
    assert by_owner(repo) == {"site": list(ours), "unknown": list(doubtful)}


def test_deleting_a_sitemap_makes_no_commit_a_build(repo):
    commit(repo, BY_HAND, {"sitemap.xml": ""})
    commit(repo, BY_HAND, {"sitemap.xml": None, "a.png": ""})
    assert by_owner(repo) == {"others": ["a.png"]}


def test_mike_owns_the_folders_of_its_versions(repo):
    versions = '[{"version": "1.0", "aliases": ["latest"]}]'
    commit(repo, BY_HAND, {"versions.json": versions, "index.html": "", "latest/a.png": "", "1.0x/a.png": ""})
    commit(repo, "Deployed abc1234 to 1.0 with MkDocs 1.6.1 and mike 2.1.3", {"1.0/a.png": ""})
    commit(repo, BY_HAND, {"1.0/theirs.pdf": ""})
    assert by_owner(repo) == {
        "site": ["1.0/a.png", "index.html", "latest/a.png", "versions.json"],
        "unknown": ["1.0x/a.png"],
        "others": ["1.0/theirs.pdf"],
    }


def test_a_page_that_was_copied_into_a_deployment_by_hand_is_not_taken_for_built(repo):
    home, other = (f'{PAGE}<link rel="canonical" href="https://x.example/{each}">' for each in ("", "a%20b/"))
    commit(
        repo,
        BY_HAND,
        {"sitemap.xml.gz": "", "index.html": home, "a b/index.html": other, "v1/index.html": home},
    )
    assert by_owner(repo)["unknown"] == ["v1/index.html"]

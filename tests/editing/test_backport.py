import pytest

from tests.support.repos import Repo, git, write
from tests.support.sites import snapshot
from tests.support.versions import ZH, prose, versioned

TYPO, MENDED = (f"# Queues\n\n{prose('queue')}\n\nRestart {word} scheduler.\n" for word in ("teh", "the"))
ZH_TYPO, ZH_MENDED = (f"# 队列\n\n请重新启动这个调度{word}。\n" for word in "气器")


def saved_on_windows(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


@pytest.fixture
def checkout(site):
    pages = {
        "next": {"queues.md": TYPO, "other.md": "# Other"},
        "4.0": {"queues.md": saved_on_windows(TYPO)},
        "3.0": {"old name.md": TYPO},
        "2.0": {"old name.md": MENDED},
        "1.0": {"other.md": "# Other"},
        "next/zh": {"queues.md": ZH_TYPO},
        "3.0/zh": {"old name.md": ZH_TYPO},
    }
    checkout = Repo(versioned(site, pages).path / "up")
    checkout.commit()
    site.change({"docs/queues.md": MENDED, f"{ZH}/current/queues.md": ZH_MENDED})
    return checkout


def read(checkout, version, name):
    return (checkout.path / f"versioned_docs/version-{version}/{name}.md").read_bytes()


def test_an_edit_reaches_each_copy_under_its_name_and_as_it_was_saved(site, checkout):
    result = site.command("backport")
    assert result.output.splitlines() == [
        "docs/queues.md",
        "  4.0, 3.0: carried",
        "  2.0: already there",
        "  1.0: the page is not there",
        f"{ZH}/current/queues.md",
        "  4.0, 2.0, 1.0: the page is not there",
        "  3.0: carried",
        "Change 3 files.",
    ]
    assert read(checkout, "4.0", "queues") == saved_on_windows(MENDED)
    assert read(checkout, "3.0", "old name") == MENDED.encode()
    assert (checkout.path / ZH / "version-3.0/old name.md").read_text() == ZH_MENDED
    again = site.command("backport")
    assert (again.status, again.output.splitlines()[-1]) == (0, "Change 0 files.")


def test_a_dry_run_writes_nothing(site, checkout):
    before = snapshot(checkout.path / "versioned_docs")
    assert site.command("backport", "--dry-run").output.endswith(
        "Change 3 files.\nThis was a dry run, so nothing is changed.\n"
    )
    assert snapshot(checkout.path / "versioned_docs") == before


def test_committed_edits_of_a_renamed_file_into_chosen_versions(site, checkout):
    checkout.commit({"docs/queues.md": None, "docs/all-queues.md": MENDED, "docs/new.md": "# New"})
    output = site.command("backport", "--since", "HEAD~", "--to", "4.*").output
    assert "docs/new.md: not carried, as it is new, gone or no published page" in output
    assert checkout.git("status", "--short") == "M versioned_docs/version-4.0/queues.md"


def test_uncommitted_work_is_not_overwritten(site, checkout):
    site.change({"versioned_docs/version-4.0/queues.md": TYPO + "\nMine.\n"})
    result = site.command("backport")
    assert result.status == 1
    assert "4.0: left alone, as versioned_docs/version-4.0/queues.md has uncommitted changes" in result.output
    assert read(checkout, "4.0", "queues").decode() == TYPO + "\nMine.\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--to", "9.*"], 'no version matches "9.*"'), (["--since", "nothing"], 'has the commit "nothing"')],
)
def test_bad_usage(site, checkout, arguments, message):
    result = site.command("backport", *arguments)
    assert result.status == 2
    assert message in result.output


def test_a_version_that_is_a_branch_gets_a_patch(site, repo):
    repo.commit({"docs/the queues.md": TYPO.strip()})
    repo.git("branch", "release-1.0")
    source = {"repo": str(repo.path), "path": "docs", "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up"})
    write(repo.path, {"docs/the queues.md": MENDED.strip()})
    assert "v1.0: carried" in site.command("backport").output
    repo.commit()
    repo.git("switch", "release-1.0")
    git(repo.path, "apply", site.path / "backport-up-v1.0.patch")
    assert (repo.path / "docs/the queues.md").read_text() == MENDED.strip()

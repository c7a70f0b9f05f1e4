"""A contributor meets only what their change brought, and never touches the lock file."""

import pytest

from tests.support.repos import Repo
from tests.support.versions import ZH, prose, versioned

GUIDE = f"# Guide\n\n{prose('guide')}\n"


@pytest.fixture
def checkout(site):
    pages = {"a.md": "# A\n\n[Old](old-fault.md)\n\nKeep three pods running.", "b.md": "# B"}
    versioned(
        site, {"next": pages, "1.0": pages, "next/zh": {"a.md": "# 甲\n\n请保持三个容器一直运行。"}}
    ).update()
    checkout = Repo(site.path)
    checkout.commit()
    return checkout


def codes(site, ref="HEAD"):
    return [f"{each['path']} {each['code']}" for each in site.findings("--since", ref)]


def test_an_old_fault_is_not_laid_on_a_change_that_moves_it(site, checkout):
    site.change({"docs/b.md": "# B\n[Fault](b-fault.md)"})
    checkout.commit()
    site.change({"docs/b.md": None, "docs/c.md": "# B\n\n\n[Fault](b-fault.md)", "docs/new.md": "# New"})
    assert [each for each in codes(site) if "broken" in each] == []
    assert site.command("check").status == 1


def test_new_faults_are_shown_wherever_they_are(site, checkout):
    checkout.commit({"up/docs/c.md": "# C\n[Part](d.md#part)", "up/docs/d.md": "# D\n## Part"})
    site.change({"docs/d.md": "# D", "docs/b.md": "# B\n[Old](old-fault.md)"})
    assert codes(site) == ["docs/b.md broken-link", "docs/c.md broken-anchor"]
    assert site.command("check", "--since", "HEAD").status == 1


def test_a_translation_is_laid_on_the_change_that_put_it_behind(site, checkout):
    checkout.commit({"up/docs/a.md": "# A\n\n[Old](old-fault.md)\n\nKeep five pods running."})
    assert codes(site, "HEAD~") == [f"{ZH}/current/a.md translation-stale"]
    site.change({"docs/new.md": GUIDE})
    assert codes(site) == []


def test_a_page_that_came_and_moved_between_two_records_keeps_its_address(site, checkout):
    checkout.commit({"up/docs/first.md": GUIDE})
    checkout.commit({"up/docs/first.md": None, "up/docs/second.md": GUIDE})
    assert codes(site, "HEAD~") == []
    site.update("--keep-pins")
    site.command("check", "--accept")
    assert site.build().redirect("/docs/next/first/") == "/docs/next/second/"


def test_a_page_that_came_and_went_between_two_records_is_reported(site, checkout):
    checkout.commit({"up/docs/first.md": GUIDE})
    site.change({"docs/first.md": None})
    assert {each["code"] for each in site.findings("--since", "HEAD")} == {"url-lost"}


def test_a_move_that_update_could_not_see_is_reported(site):
    checkout = Repo(site.make({"a.md": "# A"}).path / "up")
    site.update()
    checkout.commit({"first.md": GUIDE})
    site.change({"first.md": None, "second.md": GUIDE})
    [finding] = site.findings("--since", "HEAD")
    assert 'add "/first/: /second/" under `redirects:`' in finding["message"]


def test_a_commit_that_was_not_fetched(site, checkout):
    result = site.command("check", "--since", "origin/main")
    assert result.status == 2
    assert "fetch-depth: 0" in result.output


def test_accepting_only_some_paths_and_codes(site):
    faults = "# Page\n[Link](gone.md) ![Image](gone.png)"
    site.make({"old/a.md": faults, "new/b.md": faults})
    site.command("check", "--accept", "--path", "old/", "--code", "broken-link")
    site.command("check", "--accept", "--path", "b.md", "--code", "missing-image")
    assert [(each["path"], each["code"]) for each in site.findings()] == [
        ("new/b.md", "broken-link"),
        ("old/a.md", "missing-image"),
    ]
    assert 'did you mean "broken-link"' in site.command("check", "--code", "broken-links").output

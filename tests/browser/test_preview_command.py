"""`guidebook preview`, from a browser that is never reloaded by hand."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.repos import git, write
from tests.support.servers import eventually, free_port
from tests.support.sites import guidebook, snapshot

PATIENT = {"timeout": 60_000}


@pytest.fixture
def previewed(browser, tmp_path):
    """Yield a page at the address that the command gives to the user's browser."""

    @contextmanager
    def run(folder, *arguments):
        opened, log, address = tmp_path / "opened", tmp_path / "log", f"127.0.0.1:{free_port()}"
        write(tmp_path, {"browser": f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n', "opened": ""})
        (tmp_path / "browser").chmod(0o755)
        environment = os.environ | {"BROWSER": str(tmp_path / "browser")}
        command = [sys.executable, "-m", "guidebook", "preview", "--dev-addr", address, *map(str, arguments)]
        with (
            log.open("w") as file,
            subprocess.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file) as server,
        ):
            try:
                assert eventually(lambda: opened.read_text() or server.poll() is not None) is not True, (
                    log.read_text()
                )
                with browser.new_context(base_url=f"http://{address}") as session:
                    page = session.new_page()
                    page.goto(opened.read_text())
                    yield page
            finally:
                server.terminate()
        assert "Traceback" not in log.read_text()

    return run


def test_a_guide_is_edited_renamed_broken_and_mended_inside_the_website(site, repo, previewed, tmp_path):
    repo.commit({"docs/a.md": "# First", "docs/birds/coot.md": "# Coot"})
    source = {"repo": repo.url, "path": "docs", "into": "pond"}
    site.make(source=source, files={"content/index.md": "# Home", "content/about.md": "# About us"}).update()
    git(tmp_path, "clone", repo.url, "code")
    code, before = tmp_path / "code", snapshot(site.path)
    text = "---\nchapter: birds\n---\n# Heron\n\nIt stands in the reeds all day, and waits for {}.\n"
    write(code, {"docs/heron.md": text.format("fish")})
    with previewed(code, "--site", site.path) as page:
        expect(page).to_have_url("/pond/heron/")
        expect(page.locator(".md-nav__item--active.md-nav__item--nested").last).to_contain_text("Coot")
        write(code, {"docs/heron.md": text.format("frogs")})
        expect(page.locator("article")).to_contain_text("frogs", **PATIENT)
        (code / "docs/heron.md").rename(code / "docs/grey-heron.md")
        expect(page).to_have_url("/pond/grey-heron/", **PATIENT)
        write(code, {"docs/grey-heron.md": text.format("[frogs](gone.md)")})
        expect(page.locator(".gb-finding")).to_contain_text("broken-link", **PATIENT)
        write(code, {"docs/grey-heron.md": text.format("[frogs](a.md)")})
        expect(page.locator(".gb-finding")).to_have_count(0, **PATIENT)
        page.get_by_role("link", name="About us").first.click()
        expect(page.locator("h1")).to_contain_text("About us")
    assert git(code, "status", "--porcelain", "--ignored") == "?? docs/grey-heron.md"
    assert snapshot(site.path) == before


def test_a_branch_that_is_behind_loses_only_the_pages_that_it_removes(site, repo, previewed, tmp_path):
    repo.commit({"docs/a.md": "# A", "docs/old.md": "# Old\n\nGeese fly south."})
    git(tmp_path, "clone", repo.url, "code")
    repo.commit({"docs/later.md": "# Later\n\nMerged after the branch began."})
    site.make(source={"repo": repo.url, "path": "docs"}).update()
    (tmp_path / "code/docs/old.md").unlink()
    with previewed(tmp_path / "code", "--site", site.path) as page:
        notices = page.locator(".gb-server-notices")
        expect(notices).to_contain_text("/old/", **PATIENT)
        expect(notices).not_to_contain_text("/later/")
    assert "This branch is behind main, and lacks later." in (tmp_path / "log").read_text()


def test_a_checkout_alone_opens_at_the_guide_of_its_last_commit(repo, previewed):
    repo.commit({"docs/a.md": "# A", "docs/z.md": "# Z"})
    repo.commit({"docs/my plan.md": "# Plan\n\n```mermaid\nflowchart TD\n  egg --> duck\n```"})
    (repo.path / "docs/z.md").touch()
    with previewed(repo.path / "docs") as page:
        expect(page).to_have_url("/my%20plan/")
        expect(page.locator(".gb-figure svg").first).to_contain_text("duck")
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_what_cannot_be_served_gets_one_message(tmp_path):
    (tmp_path / "empty").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = guidebook("preview", tmp_path / "empty", "-a", f"127.0.0.1:{taken.getsockname()[1]}")
    assert (result.status, "already in use" in result.output) == (2, True)
    result = guidebook("preview", tmp_path / "empty", "-a", f"127.0.0.1:{free_port()}")
    assert (result.status, "found no guides" in result.output) == (2, True)


def test_a_typo_in_front_matter_is_named_at_the_start_and_in_place_of_the_page(repo, previewed, tmp_path):
    repo.commit({"docs/a.md": "# A\n\n" + "Text.\n\n" * 200, "docs/b.md": "# B"})
    typo = "---\nchapter: [x\n---\n# Typo"
    write(repo.path, {"docs/b.md": typo})
    with previewed(repo.path) as page:
        assert "docs/b.md is not shown: at line 3, its front matter cannot" in (tmp_path / "log").read_text()
        notices = page.locator(".gb-server-notices")
        expect(notices.get_by_text("docs/b.md:3")).to_be_in_viewport(**PATIENT)
        page.evaluate("scrollTo(0, 3000)")
        write(repo.path, {"docs/a.md": typo})
        expect(page.locator("h1")).to_contain_text("404", **PATIENT)
        expect(notices.get_by_text("docs/a.md:3")).to_contain_text("front matter", **PATIENT)
        page.wait_for_timeout(700)
        expect(notices.get_by_text("docs/a.md:3")).to_be_in_viewport(ratio=1)

"""`mkdocs serve`, from a browser that is never reloaded by hand."""

import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.repos import PNG, git
from tests.support.servers import eventually, mkdocs_serve

PATIENT = {"timeout": 60_000}


@pytest.fixture
def opened(browser, tmp_path):
    @contextmanager
    def open_page(site, may_raise=False):
        with mkdocs_serve(site, tmp_path / "log") as origin, browser.new_context(base_url=origin) as session:
            page = session.new_page()
            page.goto("/a/")
            yield page
        assert may_raise or "Traceback" not in (tmp_path / "log").read_text()

    return open_page


def test_watching_goes_on_after_a_branch_without_the_folder(site, repo, opened, tmp_path):
    repo.commit({"docs/a.md": "# First", "README.md": ""})
    git(repo.path, "switch", "-c", "bare")
    repo.commit({"docs/a.md": None})
    git(repo.path, "switch", "-")
    with opened(site.make(source={"repo": str(repo.path), "path": "docs"})) as page:
        git(repo.path, "switch", "bare")
        eventually(lambda: "ERROR" in (tmp_path / "log").read_text())
        git(repo.path, "switch", "-")
        (repo.path / "docs/a.md").write_text("# Back")
        expect(page.locator("h1")).to_contain_text("Back", **PATIENT)
        (repo.path / "docs/a.md").write_text("# Again")
        expect(page.locator("h1")).to_contain_text("Again", **PATIENT)


def test_an_image_is_saved_into_a_new_folder_after_its_link(site, opened):
    with opened(site.make({"docs/a.md": "# First"}, source={"path": "docs"})) as page:
        site.change({"docs/a.md": "# First\n\n![Plan](../pictures/new/plan.png)"})
        expect(page.locator(".gb-finding")).to_contain_text("missing-image", **PATIENT)
        expect(page.locator(".gb-finding")).to_contain_text("docs/a.md, line 3")
        site.change({"pictures/new/plan.png": PNG})
        expect(page.locator("article img")).to_have_js_property("naturalWidth", 1, **PATIENT)
        expect(page.locator(".gb-finding")).to_have_count(0)


def test_the_browser_follows_a_new_page_when_it_is_renamed(site, opened):
    text = "# Fresh\nWritten while the server runs."
    with opened(site.make({"a.md": "# First"})) as page:
        site.change({"b.md": text})
        page.get_by_role("link", name="Fresh").first.click(**PATIENT)
        expect(page).to_have_url("/b/")
        (site.path / "up/b.md").rename(site.path / "up/c.md")
        expect(page).to_have_url("/c/", **PATIENT)


def test_a_missing_page_appears_once_it_is_written(site, opened):
    with opened(site.make({"a.md": "# First"})) as page:
        assert page.goto("/b/").status == 404
        site.change({"b.md": "# Late"})
        expect(page.locator("h1")).to_contain_text("Late", **PATIENT)


def test_a_broken_configuration_shows_above_the_last_good_site(site, opened):
    with opened(site.make({"a.md": "# First"})) as page:
        good = site.config_file.read_text()
        site.config_file.write_text(f"site_author: [\n{good}")
        expect(page.locator(".gb-server-notices")).to_contain_text("line", **PATIENT)
        expect(page.locator("h1")).to_contain_text("First")
        site.config_file.write_text(good)
        expect(page.locator(".gb-server-notices")).to_have_count(0, **PATIENT)


def test_a_bad_value_for_mkdocs_and_a_failing_hook_are_named(site, opened, tmp_path):
    hook = 'def on_page_markdown(markdown, **_):\n    if "otter" in markdown:\n        raise ValueError("no otters")\n'
    site.make({"a.md": "# First"}, files={"hook.py": hook}, mkdocs={"hooks": ["hook.py"]})
    with opened(site, may_raise=True) as page:
        notices, good = page.locator(".gb-server-notices"), site.config_file.read_text()
        site.change({"a.md": "# First\n\nAn otter."})
        expect(notices).to_contain_text("hook.py:3: ValueError: no otters", **PATIENT)
        site.change({"a.md": "# Second"})
        expect(notices).to_have_count(0, **PATIENT)
        site.config_file.write_text(f"use_directory_urls: perhaps\n{good}")
        expect(notices).to_contain_text("use_directory_urls", **PATIENT)
        expect(page.locator("h1")).to_contain_text("Second")


def test_a_changed_stylesheet_reloads_a_page_that_is_the_same(site, opened):
    site.make({"a.md": "# First"}, files={"content/x.css": "h1 {order: 1}"}, mkdocs={"extra_css": ["x.css"]})
    with opened(site) as page:
        expect(page.locator("h1")).to_have_css("order", "1")
        (site.path / "content/x.css").write_text("h1 {order: 22}")
        expect(page.locator("h1")).to_have_css("order", "22", **PATIENT)


def test_a_dead_top_link_shows_on_every_page(site, opened):
    with opened(site.make({"a.md": "# First"}, top_links=[{"label": "Gone", "to": "/gone/"}])) as page:
        expect(page.locator(".gb-server-notices")).to_contain_text("/gone/", **PATIENT)


@pytest.mark.parametrize("severity", ["error", "warning"])
def test_a_dead_sidebar_entry_shows_on_every_page(site, opened, severity):
    with opened(site.make(files={"content/a.md": "# First"}, checks={"broken-link": severity})) as page:
        expect(page.locator(".gb-server-notices")).to_have_count(0)
        site.config_file.write_text(f"nav: [a.md, gone.md]\n{site.config_file.read_text()}")
        expect(page.locator(".gb-server-notices").get_by_text("gone.md")).to_be_visible(**PATIENT)


def test_an_unknown_option_shows_with_its_line(site, opened):
    with opened(site.make({"a.md": "# First"})) as page:
        site.configure(anouncement="Soon")
        line = len(site.config_file.read_text().splitlines())
        expect(page.locator(".gb-server-notices")).to_contain_text(
            f"mkdocs.yml:{line}: anouncement", **PATIENT
        )
        expect(page.locator("h1")).to_contain_text("First")


def test_a_misspelt_key_of_an_author_shows_on_the_post(site, opened):
    post = "---\ndate: 2026-01-02\nauthors:\n  - {name: Warden, titel: Editor}\n---\n# Post"
    with opened(site.make({"a.md": "# First"}, files={"content/blog/p.md": post}, blog="blog")) as page:
        page.goto("/blog/p/")
        expect(page.locator(".gb-finding")).to_contain_text('did you mean "title"?')


def test_a_save_that_keeps_the_size_and_the_time_is_seen(site, opened):
    file = site.make({"a.md": "# First"}).path / "up/a.md"
    with opened(site) as page:
        before = file.stat()
        file.write_text("# Later")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        expect(page.locator("h1")).to_contain_text("Later", **PATIENT)

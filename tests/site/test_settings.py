"""MkDocs' own settings, flags and plugins work, or give one message."""

import os

import pytest

from tests.support.repos import write
from tests.support.sites import run, snapshot


def test_dirty_deletes_nothing_and_leaves_the_cache_sound(site, cache, tmp_path):
    site.make({"a.md": "# A", "a.zh.md": "# 甲"}, languages=["en", "zh"])
    write(site.out, {"api/mine.html": "mine"})
    assert run("mkdocs", "build", "--dirty", cwd=site.path).status == 0
    assert site.html("/api/mine.html") == "mine"
    site.build().build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "empty")}, site_dir=str(tmp_path / "cold"))
    assert snapshot(site.out) == snapshot(tmp_path / "cold")


def test_dirty_gives_way_to_a_file_that_is_in_the_way(site):
    write(site.make({"a.md": "# A"}).out, {"a": "mine"})
    assert run("mkdocs", "build", "--dirty", cwd=site.path).status == 2
    assert site.html("/a") == "mine"


def test_the_theme_on_the_command_line_counts(site):
    site.make({"a.md": "# A"}).build()
    assert run("mkdocs", "build", "-t", "readthedocs", cwd=site.path).status == 0
    assert site.page("/a/").css(".wy-nav-side") and not site.page("/a/").css(".md-header")


@pytest.mark.parametrize(
    ("validation", "expected"),
    [
        ({}, {"broken-link error", "broken-anchor error", "nav error"}),
        ({"links": {"not_found": "ignore", "anchors": "warn"}}, {"broken-anchor warning", "nav error"}),
        ({"not_found": "info", "anchors": "ignore"}, set()),
        (
            {"not_found": "info", "anchors": "info", "absolute_links": "warn", "omitted_files": "warn"},
            {"absolute-link warning", "nav-omitted warning"},
        ),
    ],
)
def test_validation_sets_severities(site, validation, expected):
    site.make(
        {"a.md": "[x](gone.md) [y](#nope) "},
        files={"content/own.md": "[a](/a/)"},
        mkdocs={"nav": ["a.md", "gone.md"], "validation": validation},
    )
    found = {
        f"{'nav' if each['path'] == 'mkdocs.yml' else each['code']} {each['severity']}"
        for each in site.findings()
        if each["code"] != "page-unreachable"
    }
    assert found == expected


def test_materials_blog_is_refused_by_name(site):
    site.make({"a.md": ""}, mkdocs={"plugins": ["blog"]})
    for result in (site.try_build(), site.command("check")):
        assert (result.status, "material/blog" in result.output, len(result.output.splitlines())) == (
            2,
            True,
            1,
        )


def test_awesome_nav_orders_the_pages(site):
    site.make(
        {"a.md": "# A", "b.md": "# B"},
        files={"content/.nav.yml": "nav: [b.md, a.md]"},
        mkdocs={"plugins": ["awesome-nav"]},
    )
    assert site.build(strict=True).nav("/a/") == ["B", "A"]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("GUIDEBOOK_SOURCE_UPP_REF", "x", 'did you mean "GUIDEBOOK_SOURCE_UP_REF"?'),
        ("GUIDEBOOK_SOURCE_UP_BRANCH", "x", "names no source's REPO or REF"),
        *(
            ("GUIDEBOOK_GIT_TIMEOUT", value, "number of seconds")
            for value in ("nan", "inf", "-1", "1e99", "x")
        ),
        ("GUIDEBOOK_JOBS", "many", "must be a number"),
    ],
)
def test_a_wrong_variable_gives_one_message(site, monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    for result in (site.make({"a.md": ""}).command("check"), site.try_build()):
        assert (result.status, words in result.output, len(result.output.splitlines())) == (2, True, 1)


def test_a_step_summary_stays_below_githubs_limit(site, tmp_path):
    site.make({"a.md": "\n\n".join(f"[x]({'队' * 60}{n}.md)" for n in range(5000))})
    environment = os.environ | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    assert run("guidebook", "check", "--format", "github", cwd=site.path, env=environment).status == 1
    summary = (tmp_path / "summary").read_bytes()
    assert 900_000 < len(summary) < 2**20 and summary.endswith(b"more findings.\n")

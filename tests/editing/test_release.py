import json
import shutil

import pytest

from tests.support.repos import PNG, write
from tests.support.sites import FIXTURES, Site, snapshot
from tests.support.versions import ZH, versioned

LABELS = {"sidebar.main.category.Basics": {"message": "基础"}}
SIDEBARS = (
    "const basics = ['a']\nmodule.exports = {main: [{type: 'category', label: 'Basics', items: basics}]}"
)


@pytest.fixture
def docusaurus(site):
    pages = {
        "next": {"a.md": "# New\n![Dot](../static/dot.png) [Gone](gone.md)"},
        "1.0": {"a.md": "# Old"},
        "next/zh": {"a.md": "# 新的"},
    }
    upstream = {"static/dot.png": PNG, "sidebars.js": SIDEBARS, f"{ZH}/current.json": json.dumps(LABELS)}
    versioned(site, pages, upstream=upstream).update()
    site.command("check", "--accept")
    return site


def test_a_docusaurus_release(docusaurus):
    site, up = docusaurus, docusaurus.path / "up"
    assert site.command("release", "2.0").output.splitlines() == [
        f"Write {ZH}/version-2.0.json",
        f"Write {ZH}/version-2.0/ (1 file)",
        "Write versioned_docs/version-2.0/ (1 file)",
        "Write versioned_sidebars/version-2.0-sidebars.json",
        "Write versions.json",
    ]
    assert json.loads((up / "versions.json").read_text()) == ["2.0", "1.0"]
    assert json.loads((up / "versioned_sidebars/version-2.0-sidebars.json").read_text()) == {
        "main": [{"type": "category", "label": "Basics", "items": ["a"]}]
    }
    assert site.findings() == []
    site.build(strict=True)
    assert site.nav("/zh/docs/a/") == [{"基础": ["新的"]}]
    assert site.file(site.hrefs("/docs/a/", "article img", "src")[0]).read_bytes() == PNG
    assert site.texts("/docs/1.0/a/", "h1")[0].startswith("Old")


@pytest.mark.parametrize(
    ("arguments", "upstream", "status", "message"),
    [
        (["2.0", "--dry-run"], {}, 0, "Write versions.json"),
        (["v1.0"], {}, 2, 'there is a version "v1.0" already'),
        (["../2.0"], {}, 2, "cannot be part of an address"),
        (["2.0"], {f"{ZH}/version-2.0/mine.md": "# Mine"}, 2, "a release overwrites nothing"),
        (["2.0"], {"sidebars.js": "\nmodule.exports = {main: load()}"}, 2, "sidebars.js:1: this part"),
        (["2.0"], {"versioned_sidebars": "No folder"}, 2, "versioned_sidebars"),
        (["2.0"], {"docs/b.md": "---\nslug: /1.0/a\n---\n# B"}, 1, "address-conflict"),
    ],
)
def test_nothing_is_written_unless_all_is(docusaurus, arguments, upstream, status, message):
    site = docusaurus.change(upstream)
    before = snapshot(site.path), set(site.path.rglob("*"))
    result = site.command("release", *arguments)
    assert result.status == status
    assert message in result.output
    assert (snapshot(site.path), set(site.path.rglob("*"))) == before


def test_the_first_release_says_how_to_publish_it(site):
    site.make({"docs/a.md": "# A"}, source={"format": "docusaurus"})
    assert "set `versions: {from: up, default: newest}`" in site.command("release", "1.0").output


def test_versions_that_are_branches_are_left_to_git(site):
    assert (
        "make one and run `guidebook update`" in site.make({"a.md": "# A"}).command("release", "1.0").output
    )


@pytest.mark.parametrize("config", ["hugo.toml", "hugo.yaml"])
def test_a_hugo_release_has_its_own_menu_and_leaves_aliases_where_they_were(tmp_path, config):
    up = shutil.copytree(FIXTURES / "hugo-release", tmp_path / "up")
    write(up, dict.fromkeys({"hugo.toml", "hugo.yaml"} - {config}))
    site = Site.from_init(tmp_path / "site", up)
    menu = site.build().nav("/docs/start/")
    result = site.command("release", "v2.0")
    assert result.status == 0, result.output
    assert site.findings("--all") == []
    site.build()
    assert site.nav("/docs/v2.0/start/") == menu == ["Docs", {"Basics": ["Start", "Next steps"]}]
    assert site.hrefs("/docs/v2.0/start/") == ["/docs/v2.0/next-steps/"]
    assert site.redirect("/begin/") == "/docs/start/"
    assert not (up / "content/docs/v2.0/v1.0").exists()


def test_a_missing_upstream_branch_is_named_first(site, repo):
    repo.commit({"guide.md": "# Guide"})
    sources = {
        "up": {"repo": "up", "format": "docusaurus"},
        "code": {"repo": repo.url, "release_ref": "release-{major}.{minor}"},
    }
    site.make(
        {"sidebars.json": '{"d": ["a", "guide"]}', "docs/a.md": "# A"},
        sources=sources,
        versions={"from": "up"},
    )
    result = site.command("release", "v1.0")
    assert (result.status, result.output.startswith('The source "code" has no ref')) == (1, True)

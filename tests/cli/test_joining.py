"""`init` in a site that exists, and `explain`."""

import json

import pytest

from tests.support.repos import write
from tests.support.sites import Site, guidebook


def test_init_joins_a_site_and_adds_no_page(repo, monkeypatch):
    config = "# Ours\nsite_name: Pond\ntheme: {name: material}\n"
    repo.commit(
        {
            "mkdocs.yml": config,
            "docs/index.md": "# Home",
            "docs/b.md": "# Ant",
            "docs/a.md": "# Zebra",
            "docs/_in/c.md": "# C",
        }
    )
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".").build(strict=True)
    assert site.config_file.read_text().startswith(config)
    assert site.addresses() == ["/", "/_in/c/", "/a/", "/b/"]
    assert site.nav()[:3] == ["Home", "Zebra", "Ant"]
    assert "content.code.copy" not in site.html("/")
    assert "merge=union" in (repo.path / ".gitattributes").read_text()


def test_a_mike_site_keeps_its_addresses(repo, monkeypatch):
    config = (
        "site_name: Pond\ntheme: {name: material}\nextra: {version: {provider: mike}}\nextra_css: [a.css]\n"
    )
    repo.commit({"mkdocs.yml": config, "docs/index.md": "# Home", "docs/a.md": "# Old", "docs/a.css": ""})
    repo.git("tag", "v1.2.0")
    repo.git("switch", "--orphan", "gh-pages")
    deployed = [
        {"version": "dev", "properties": {"hidden": True}},
        {"version": "1.2", "title": "1.2 LTS", "aliases": ["latest"]},
    ]
    repo.commit({"versions.json": json.dumps(deployed)})
    repo.git("switch", "main")
    write(repo.path, {"docs/a.md": "# New", "docs/b.md": "# B"})
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".").build(strict=True)
    assert site.addresses() == ["/1.2/", "/1.2/a/", "/dev/", "/dev/a/", "/dev/b/"]
    assert site.texts("/dev/", ".gb-menu--version a") == ["dev", "1.2 LTS"]
    assert not [each for each in site.hrefs("/1.2/a/", "a[href]") if each.startswith("/dev/")]
    assert [each.get("properties") for each in json.loads(site.html("/versions.json"))] == [
        {"hidden": True},
        None,
    ]
    assert (site.redirect("/"), site.redirect("/latest/a/")) == ("/1.2/", "/1.2/a/")
    assert (site.texts("/1.2/a/", "h1"), site.texts("/dev/a/", "h1"), site.dead_links()) == (
        ["Old"],
        ["New"],
        [],
    )


def test_explain_names_the_rule_or_the_origin(site, repo):
    commit = repo.commit(
        {
            "a.md": "---\nweight: 3\n---\n# Ant",
            "plan.md": "---\ndraft: true\n---",
            "old/x.md": "",
            "go.mod": "",
        }
    )
    site.make(source={"repo": repo.url, "into": "g", "exclude": ["old/"]}, redirects={"/ant/": "/g/a/"})
    told = site.command("explain", "/g/a/").output
    for fact in (
        commit[:12],
        '"Ant", from its first heading',
        "3, from its front matter",
        "the source's `into`",
    ):
        assert fact in told
    expected = {
        "a.md": "yes",
        "plan.md": "no: it is a draft",
        "old/x.md": "`exclude` names it",
        "go.mod": "no Markdown page",
        "/ant/": "to /g/a/",
    }
    assert [name for name, text in expected.items() if text not in site.command("explain", name).output] == []
    assert site.command("explain", "b.md").status == 2


def test_a_deleted_configuration_is_reported(repo, monkeypatch):
    repo.commit(
        {
            "docusaurus.config.js": "export default {title: 'T'}",
            "sidebars.js": "export default {d: ['a']}",
            "docs/a.md": "# A",
        }
    )
    monkeypatch.chdir(repo.path)
    assert "keep what the site reads: docusaurus.config.js, sidebars.js" in guidebook("init", ".").output
    site = Site(repo.path)
    (repo.path / "sidebars.js").rename(repo.path / "sidebars.ts")
    assert site.findings(code="settings-removed") == []
    (repo.path / "sidebars.ts").unlink()
    assert [each["path"] for each in site.findings(code="settings-removed")] == ["sidebars.js"]
    assert "sidebars.js is gone" in site.update()
    assert site.findings(code="settings-removed") == []


def test_a_full_url_of_the_site_is_checked_and_stays_in_a_preview(site):
    links = "[b](https://pond.example.org/b/) [x](https://pond.example.org/gone/) [y](https://pond.example.org/b/#no) [s](https://pond.example.org/sitemap.xml)"
    site.make({"a.md": links, "b.md": "# B"}, mkdocs={"site_url": "https://pond.example.org/"})
    assert [each["code"] for each in site.findings()] == ["own-url"] * 2
    assert "/b/" in site.build({"GUIDEBOOK_PREVIEW": "https://pr.example.org/"}).hrefs("/a/")


def test_a_home_page_that_is_a_template_stays_unless_a_page_has_its_place(repo, monkeypatch):
    config = "site_name: Pond\ntheme: {name: mkdocs, custom_dir: own, static_templates: [index.html]}\n"
    repo.commit({"mkdocs.yml": config, "docs/a.md": "# A", "own/index.html": "<h1>Landing</h1>"})
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".").build(strict=True)
    assert site.html("/") == "<h1>Landing</h1>"
    write(repo.path, {"docs/index.md": "# Written"})
    assert "Written" in site.build().html("/")


def test_a_hook_that_lacks_a_package_gets_one_message(repo, monkeypatch):
    repo.commit(
        {"mkdocs.yml": "site_name: A\nhooks: [h.py]", "docs/index.md": "# A", "h.py": "import absent"}
    )
    monkeypatch.chdir(repo.path)
    result = guidebook("init", ".")
    assert result.status == 2 and "h.py:1: No module named 'absent'" in result.output


@pytest.mark.parametrize(
    ("requirements", "is_versioned"), [("mkdocs\n", False), ("mkdocs\nmike==2.1\n", True)]
)
def test_mike_s_setting_alone_moves_no_page(repo, monkeypatch, requirements, is_versioned):
    config = "site_name: A\nhooks: [h.py]\nplugins: [tags]\ntheme: material\nextra:\n  version:\n    provider: mike\n"
    repo.commit({"mkdocs.yml": config, "docs/a.md": "# A", "requirements.txt": requirements, "h.py": ""})
    repo.git("tag", "v1.0.0")
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".").build()
    assert ("/a/" not in site.addresses()) == is_versioned
    assert site.lines("--all") == []

"""`guidebook add`, and `init` in a site that exists."""

import json

import pytest
import yaml

from guidebook.editing.config_edits import with_options
from tests.support.repos import Repo, write
from tests.support.sites import Site, guidebook, snapshot

CRD = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {group: a.org, names: {kind: A}, versions: []}"


def page(title, word, count=60):
    return f"# {title}\n\n{' '.join(f'{word}{n}' for n in range(count))}\n"


def options(site):
    return yaml.safe_load(site.config_file.read_text())["plugins"][-1]["guidebook"]


@pytest.fixture
def copied(site, repo):
    repo.commit({"docs/how_to_feed.md": page("Feeding", "feed") + page("Old advice", "old", 20)})
    repo.commit(
        {
            "docs/how_to_feed.md": page("Feed the fish", "feed"),
            "docs/clean.md": page("Cleaning", "clean", 120),
            "docs/intro.md": page("Another intro", "other"),
            "config/crd/a.yaml": CRD,
        }
    )
    own = {
        "content/guide/feeding.md": "---\nweight: 1\n---\n"
        + page("Feeding", "feed")
        + page("Old advice", "old", 20),
        "content/guide/feeding.zh.md": "# 喂鱼\n\n给鱼喂食。",
        "content/guide/washing.md": page("Cleaning", "clean", 120) + page("Ours", "ours", 40),
        "content/guide/intro.md": page("Intro", "intro"),
        ".gitignore": "site",
    }
    site.make({"other.md": "# Other"}, files=own, languages=["en", "zh"]).update()
    Repo(site.path, {"README.md": ""})
    return site.build()


def test_copies_are_adopted_whatever_their_names(copied, repo):
    nav, addresses = copied.nav(), set(copied.addresses())
    result = copied.command("add", repo.url, "--name", "code", "--adopt")
    assert result.status == 0, result.output
    assert sorted(path.name for path in copied.path.glob("content/guide/*")) == [
        "feeding.zh.md",
        "intro.md",
        "washing.md",
    ]
    assert "guide/washing.md: it has text of its own; only it has 81 words" in result.output
    assert options(copied)["sources"]["code"]["schemas"] == ["config/crd/*.yaml"]
    copied.build(strict=True)
    assert set(copied.addresses()) - addresses == {"/guide/intro-code/", "/zh/guide/intro-code/"}
    assert addresses <= set(copied.addresses())
    assert [each for each in copied.nav()[0]["Guide"] if each != "Another intro"] == nav[0]["Guide"]
    assert "old1" not in copied.html("/guide/feeding/")
    assert "给鱼喂食" in copied.html("/zh/guide/feeding/")
    assert "intro5" in copied.html("/guide/intro/")


def test_an_uncommitted_copy_is_kept(copied, repo):
    file = copied.path / "content/guide/feeding.md"
    file.write_text(file.read_text() + "Mine.")
    assert (
        "it is not committed as it is" in copied.command("add", repo.url, "--name", "code", "--adopt").output
    )
    assert file.exists()


def test_a_dry_run_changes_nothing(copied, repo):
    before = snapshot(copied.path)
    assert (
        "Deleted these hand copies (1)"
        in copied.command("add", repo.url, "--name", "code", "--adopt", "--dry-run").output
    )
    assert {
        name: each for name, each in snapshot(copied.path).items() if ".git/" not in name
    }.items() <= before.items()
    assert (copied.path / "content/guide/feeding.md").exists()


def test_releases_are_found_and_a_source_can_stay_out_of_search(site, repo):
    repo.commit({"docs/a.md": "# Heron"})
    repo.git("tag", "v1.0.3")
    site.make({"b.md": "# B"}, versions={"names": ["latest", "v1.0"]})
    assert site.command("add", repo.url, "--name", "code").status == 0
    sources = options(site)["sources"]
    assert sources["code"] == {
        "repo": repo.url,
        "path": "docs",
        "into": "code",
        "release_ref": "v{major}.{minor}.*",
    }
    assert "/v1.0/code/a/" in site.build().addresses()
    assert "Heron" in site.searched()
    site.configure(sources=sources | {"code": sources["code"] | {"search": False}}).build()
    assert "code/a/" not in site.searched()


@pytest.mark.parametrize(
    "text",
    [
        "site_name: 中文  # ours",
        "plugins: [search, guidebook]\nnav: []",
        "plugins: []",
        "plugins:\n- search\n- guidebook\n\n# Next\nnav: []",
        "plugins:\n    - macros:\n        a: |\n          text\n# Next\nx: !ENV [A, b]",
        "plugins:\n  search:\n  tags: {}\nx: !!python/name:a.b",
        "plugins:\n- guidebook: {sources: {g: {repo: g}}, languages: [en], }",
        "\ufeffplugins:\r\n  - guidebook:\r\n      sources:\r\n        g:\r\n          repo: g  # ours\r\n      llms: true\r\n",
    ],
)
def test_an_edit_only_adds_to_the_configuration(tmp_path, text):
    file = tmp_path / "mkdocs.yml"
    file.write_bytes(text.encode())
    edited = with_options(file, {"sources": {"new": {"repo": "../new"}}}).decode()
    rest = iter(edited)
    assert all(character in rest for character in text)
    plugins = yaml.load(edited, yaml.BaseLoader)["plugins"]
    assert (plugins if isinstance(plugins, dict) else plugins[-1])["guidebook"]["sources"]["new"] == {
        "repo": "../new"
    }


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
    deployed = [{"version": "dev", "aliases": []}, {"version": "1.2", "aliases": ["latest"]}]
    repo.commit({"versions.json": json.dumps(deployed)})
    repo.git("switch", "main")
    write(repo.path, {"docs/a.md": "# New", "docs/b.md": "# B"})
    monkeypatch.chdir(repo.path)
    site = Site.from_init(repo.path, ".").build(strict=True)
    assert site.addresses() == ["/1.2/", "/1.2/a/", "/dev/", "/dev/a/", "/dev/b/"]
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
    assert "keep docusaurus.config.js, sidebars.js when" in guidebook("init", ".").output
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

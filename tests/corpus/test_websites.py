"""Volcano's and HAMi's websites, in Docusaurus and in Hugo."""

import json
import shutil

import pytest

from tests.support.repos import git
from tests.support.sites import ROOT, Site


def mismatches(site, expected):
    for address, wanted in expected.items():
        page = site.page(address)
        article = page.css_first("article")
        found = {
            "title": article.css_first("h1").text().strip(),
            "ids": [node.id for node in article.css("h2, h3, h4, h5, h6") if node.id],
            "li": len(article.css("li")),
            "table": len(article.css("table")),
        }
        if differences := {key: (found[key], value) for key, value in wanted.items() if found[key] != value}:
            yield address, differences


def labels(nav):
    return [next(iter(item)) if isinstance(item, dict) else item for item in nav]


@pytest.mark.parametrize(
    ("name", "arguments"), [("hami-website", ()), ("volcano-website", ("--default-version", "current"))]
)
def test_init_gives_what_docusaurus_builds(corpus, tmp_path, name, arguments):
    site = Site.from_init(tmp_path, corpus / f"{name}.bundle", *arguments).build()
    expected = json.loads((corpus / f"expected/{name}.json").read_text())
    assert {address.rstrip("/") for address in site.addresses()} >= expected.keys()
    different = dict(mismatches(site, expected))
    print(len(different), "of", len(expected), "pages differ", *different.items(), sep="\n")
    assert (len(expected), len(different)) == {"hami-website": (1818, 0), "volcano-website": (856, 4)}[name]
    if name == "hami-website":
        assert labels(site.nav("/docs/"))[:5] == [
            "Core Concepts",
            "Key Features",
            "Get Started",
            "Installation",
            "User Guide",
        ]
        assert labels(site.nav("/zh/docs/next/"))[:5] == [
            "核心概念",
            "核心功能",
            "快速开始",
            "安装",
            "用户指南",
        ]
        assert not site.findings("--all", code="diagram-error")
        assert site.page("/tutorials/labs/local-fake-gpu/").css(".tabbed-set > input")
        assert not [
            address for address in site.addresses() if site.page(address).css(".language-mermaid, .mermaid")
        ]
    else:
        assert labels(site.nav("/zh-Hans/docs/"))[:5] == ["主页", "开始", "概念", "关键特性", "生态"]
    for address in site.addresses():
        article = site.article(address)
        for code in article.css("code"):
            code.remove()
        assert ":::" not in article.text() and "import Tabs" not in article.text(), address


def test_the_hugo_site(checkout, tmp_path):
    folder = checkout("volcano-website", "hugo")
    site = Site.from_init(tmp_path / "demo", folder).build()
    assert len(json.loads((site.out / "versions.json").read_text())) == 7
    assert labels(site.nav("/en/docs/"))[3:6] == ["Key Features", "User Guide", "Ecosystem"]
    assert labels(site.nav("/zh/docs/"))[3:6:2] == ["关键特性", "生态"]
    assert site.texts("/en/docs/user-guide/how_to_use_vnpu/", "h1") == ["Ascend vNPU User Guide"]
    assert site.texts("/zh/docs/v1-10-0/queue/", "h1") == ["Queue"]

    site = Site.from_init(tmp_path / "shuffle", folder, "--ref", "shuffle").build()
    for language in ("en", "zh"):
        assert "Shuffle" in site.texts(f"/{language}/docs/actions/", "article h3")


def test_a_translation_falls_behind_and_catches_up(checkout, tmp_path):
    folder = checkout("volcano-website", "bounds-base")
    site = Site.from_init(tmp_path / "demo", folder, "--default-version", "current")
    git(folder, "switch", "bounds-en")
    assert [each["path"].split("/", 3)[3] for each in site.findings(code="translation-stale")] == [
        "current/KeyFeatures/HierarchicalQueue.md"
    ]
    shown = site.command("translations", "KeyFeatures/HierarchicalQueue").output.splitlines()
    passage = git(folder, "diff", "-U0", "origin/bounds-base").splitlines()[5:]
    assert [line.strip() for line in shown[3:]] == [line for line in passage if line[0] != "\\"]
    git(folder, "switch", "bounds-zh")
    assert (
        site.command("translations", "KeyFeatures/HierarchicalQueue").output
        == "Nothing is missing or behind.\n"
    )
    assert site.findings(code="translation-stale") == []


@pytest.mark.parametrize("name", ["volcano", "hami"])
def test_the_examples_build(github, tmp_path, name):
    site = Site(
        shutil.copytree(
            ROOT / "examples" / name, tmp_path / name, ignore=shutil.ignore_patterns("site", ".cache")
        )
    )
    site.build(strict=True)
    if name == "hami":
        assert "/zh/tutorials/" in site.addresses()
        assert "LabCardGridAuto" not in site.page("/tutorials/").text()
        assert site.hrefs("/tutorials/", ".gb-cards a")
        assert "Upgrade" in site.texts("/zh/docs/next/installation/how-to-use-hami-dra/", ".gb-section")
        return
    assert site.texts("/zh-Hans/docs/UserGuide/user_guide_how_to_tune_volcano_performance/", ".gb-section")
    chapters = labels(site.nav("/docs/Home/Introduction/"))
    assert chapters[0] == "About Volcano"
    assert chapters[3:6] == ["Key Features", "User Guide", "Ecosystem"]
    guides = [address for address in site.addresses() if address.startswith("/docs/UserGuide/user_guide_")]
    assert len(guides) == 30
    assert all(
        "volcano-sh/volcano/edit/master/" in site.hrefs(address, "[rel=edit]")[0] for address in guides
    )
    assert (
        sum(not site.page(f"/zh-Hans{address}").css(".gb-notice--untranslated") for address in guides) == 26
    )
    assert (
        "/volcano/edit/release-1.13/"
        in site.hrefs("/docs/v1.13.0/UserGuide/user_guide_how_to_use_env_plugin/", "[rel=edit]")[0]
    )
    assert [each for each in site.findings("--all", code="example-queue") if "proportion.md" in each["path"]]

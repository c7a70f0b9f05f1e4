import json
import re

import pytest

from tests.support.repos import PNG
from tests.support.servers import free_port, serving_folder
from tests.support.sites import guidebook, snapshot

DIAGRAM = "```mermaid\ngraph TD\nA --> {}\n```\n"
NETLIFY = {"CONTEXT": "deploy-preview", "DEPLOY_PRIME_URL": "https://pr-7.example.org", "REVIEW_ID": "7"}


@pytest.fixture
def changed(site, tmp_path):
    files = {
        "a.md": f"# A\nThe old words.\n{DIAGRAM.format('Before')}",
        "a.zh.md": f"# 甲\n{DIAGRAM.format('B')}",
    }
    files |= {
        "old.md": "# Mover\nIt keeps its text.",
        "gone.md": "# Gone",
        "same.md": "# Same",
        "pic.md": "![](i.png)",
        "i.png": PNG,
    }
    site.make(
        files, languages=["en", "zh"], redirects={"gone": None}, checks={"redirect-invalid": "ignore"}
    ).update()
    site.build(site_dir=str(tmp_path / "before"))
    edits = {
        "a.md": f"# A\nThe new words.\n{DIAGRAM.format('After')}",
        "old.md": None,
        "new.md": files["old.md"],
    }
    return site.change(
        edits | {"gone.md": None, "added.md": "# Added @everyone `x`\nFresh.", "i.png": PNG + b"2"}
    )


def test_diff_lists_only_what_changed_for_readers(changed, tmp_path):
    with serving_folder(tmp_path / "before") as url:
        result = guidebook("diff", url, changed.build().out, "--format", "json")
    changes = json.loads(result.output)
    english, _ = changes.pop("navigation")
    assert [[line["label"] for line in english[side]] for side in ("before", "after")] == [
        ["A", "Gone", "Mover", "Pic", "Same"],
        ["A", "Added @everyone x", "Mover", "Pic", "Same"],
    ]
    assert changes == {
        "added": ["/added/", "/zh/added/"],
        "removed": ["/gone/", "/zh/gone/"],
        "changed": ["/a/", "/pic/", "/zh/pic/"],
        "moved": [{"from": "/old/", "to": "/new/"}, {"from": "/zh/old/", "to": "/zh/new/"}],
        "affected": ["/", "/zh/"],
        "redirects": [],
        "translations_behind": ["/zh/a/"],
        "errors": [],
        "lost": ["/gone/", "/zh/gone/"],
        "fallen_back": [],
        "not_compared": [],
        "shared": [],
        "files": [],
    }
    markdown = guidebook("diff", tmp_path / "before", changed.out).output
    assert re.findall(r"### (.*) \(", markdown) == [
        "Addresses without a redirect",
        "Translations behind",
        "Changed",
        "Changed by other files or settings",
        "Navigation",
        "Added",
        "Moved",
        "Removed",
    ]
    assert "### Added (2)\n\n- `/added/` `Added @everyone x`" in markdown
    assert "No page changed." in guidebook("diff", changed.out, changed.out).output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "finished Guidebook build?"),
        ('{"format": 2}', "newer release"),
        ("<html>", "no Guidebook manifest"),
    ],
)
def test_diff_names_a_site_that_it_cannot_read(tmp_path, content, message):
    if content:
        (tmp_path / "guidebook-manifest.json").write_text(content)
    result = guidebook("diff", tmp_path, tmp_path)
    assert (result.status, message in result.output) == (2, True)


def test_the_report_compares_with_production(changed, tmp_path):
    with serving_folder(tmp_path / "before") as url:
        site = changed.build(NETLIFY, site_url=url)
    assert site.texts("/_preview/", ".gb-comparison p > :is(del, ins)")[:2] == ["old", "new"]
    assert site.texts("/_preview/", ".gb-pair .gb-drawing > svg") == ["ABefore", "AAfter"]
    assert site.texts("/_preview/", ".gb-report > h2") == [
        "2 addresses no longer answer",
        "1 translation fell behind",
        "Changed",
        "Navigation",
        "Added",
        "Moved",
        "Removed",
        "Changed by other files or settings",
        "New warnings",
    ]
    assert site.hrefs("/a/", "link[rel=canonical]") == ["https://pr-7.example.org/a/"]
    assert "X-Robots-Tag: noindex" in site.html("/_headers")
    for address in [*site.addresses(), "/404.html"]:
        assert [href.partition("#")[0] for href in site.hrefs(address, ".gb-banner--preview a")] == [
            "/_preview/"
        ]
        assert site.page(address).css('meta[name=robots][content="noindex"]')
    assert site.dead_links() == []


@pytest.mark.parametrize(
    "production",
    [{}, {"CONTEXT": "production"}, {"CF_PAGES_BRANCH": "main", "CF_PAGES_URL": "https://a.example.org"}],
)
def test_production_has_no_trace_of_a_preview_and_the_same_articles(changed, production):
    article = (
        changed.build({"CF_PAGES_BRANCH": "topic", "CF_PAGES_URL": "https://a.example.org"})
        .article("/a/")
        .html
    )
    assert changed.file("/_preview/").exists()
    assert changed.build(production).article("/a/").html == article
    files = snapshot(changed.out)
    assert [
        name
        for name, content in files.items()
        if b"noindex" in content or b"_preview" in content or b"--preview" in content
    ] == []


def test_without_a_baseline_the_report_says_so(changed):
    changed.configure(preview={"baseline": f"http://127.0.0.1:{free_port()}/"}).build(
        {"GUIDEBOOK_PREVIEW": "1"}
    )
    assert "no old site to compare with" in changed.article("/_preview/").text()


def test_errors_stop_a_preview_only_if_the_site_says_so(changed, tmp_path):
    changed.change({"same.md": "# Same\n[x](nowhere.md)"})
    changed.build(NETLIFY, strict=True)
    markdown = guidebook("diff", tmp_path / "before", changed.out).output
    assert re.match(r"## .*\n\n### Errors \(1\)\n\n- .*nowhere.* on `/same/`, at `same.md:2`", markdown)
    assert changed.configure(preview={"fail_on_errors": True}).try_build(NETLIFY).status == 1
    assert changed.try_build().status == 1


def test_markup_in_the_baseline_stays_out_of_the_report(changed, tmp_path):
    markup = '<script>hit()</script><p onclick="hit()"><a href="javascript:hit()">Link</a><img src="x" onerror="hit()">'
    (tmp_path / "before/a/index.html").write_text(f"<article>{markup}</article>")
    report = changed.configure(preview={"baseline": "../before"}).build(NETLIFY).page("/_preview/")
    assert "Link" in report.css_first(".gb-comparison del").parent.text()
    assert report.css(".gb-comparison :is(script, [onclick], [onerror], [href^=javascript])") == []

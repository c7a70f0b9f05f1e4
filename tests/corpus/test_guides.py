"""Volcano's code repository, in the `github` format."""

import json
import re
from collections import Counter

import cmarkgfm
from selectolax.lexbor import LexborHTMLParser

from tests.support.sites import Site, snapshot

WEB_URL = "https://github.com/volcano-sh/volcano"


def release_site(site, corpus, **source):
    source = {
        "repo": str(corpus / "volcano.bundle"),
        "path": "docs/user-guide",
        "web_url": WEB_URL,
        "release_ref": "release-{major}.{minor}",
        **source,
    }
    return site.make(sources={"guides": source}, versions={"from": "guides"})


def test_init_publishes_the_user_guide(corpus, tmp_path):
    site = Site.from_init(
        tmp_path, corpus / "volcano.bundle", "--path", "docs/user-guide", "--web-url", WEB_URL
    ).build()
    guides = [address for address in site.addresses() if address != "/"]
    assert len(guides) == 30
    assert len({src for address in guides for src in site.hrefs(address, "article img", "src")}) == 15
    assert sum(len(site.page(address).css(".gb-drawing > svg")) for address in guides) == 2
    assert site.dead_links() == []
    # The bundle lacks the manifest that the README's install command names.
    errors = [(each["path"], each["code"]) for each in site.findings("--all") if each["severity"] == "error"]
    assert errors == [("README.md", "external-link")]


def test_pages_have_the_structure_that_cmark_gfm_gives_them(corpus, checkout, tmp_path):
    docs = checkout("volcano", "master") / "docs"
    site = Site.from_init(
        tmp_path / "demo", corpus / "volcano.bundle", "--path", "docs", "--web-url", WEB_URL
    ).build()
    files = [*docs.glob("user-guide/**/*.md"), *docs.glob("design/**/*.md")]
    assert len(files) == 112

    def structure(node):
        headings = [(each.tag, " ".join(each.text().split())) for each in node.css("h1, h2, h3, h4, h5, h6")]
        return headings, len(node.css("li")), len(node.css("table")), len(node.css("pre, .gb-figure"))

    for file in files:
        text = re.sub(r"(?s)\A---\n.*?\n---\n", "", file.read_text("utf-8-sig"))
        expected = structure(
            LexborHTMLParser(
                cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE)
            )
        )
        headings, *counts = structure(
            site.article(file.relative_to(docs).with_suffix("").as_posix().removesuffix("README"))
        )
        # A page whose title is not its first heading gets the title above it.
        assert expected[0] in (headings, headings[1:]), file
        assert counts == list(expected[1:]), file

    errors = Counter(
        (each["path"], each["code"]) for each in site.findings("--all") if each["severity"] == "error"
    )
    assert errors.pop(("docs/design/agent-cgroup-v2-adaptation.md", "broken-anchor")) == 7
    assert errors.pop(("docs/design/queue/queue-state-management.md", "broken-anchor")) == 1
    assert errors.pop(("docs/development/development.md", "broken-anchor")) == 1
    # The bundle lacks the manifests that two install commands name.
    assert errors.pop(("README.md", "external-link")) == 1
    assert errors.pop(("docs/design/colocation/Overview.md", "external-link")) == 1
    assert [(code, count) for (_, code), count in errors.items()] == [("broken-link", 1)]


def test_every_release_has_its_own_guides(site, corpus, tmp_path):
    release_site(site, corpus).update()
    site.command("check", "--accept")
    site.build()
    pages = json.loads((site.out / "guidebook-manifest.json").read_text())["pages"]
    counts = Counter(page["version"] or "latest" for page in pages if "digest" in page)
    assert counts == {
        "latest": 30,
        "v1.9": 16,
        "v1.10": 16,
        "v1.11": 17,
        "v1.12": 20,
        "v1.13": 22,
        "v1.14": 25,
        "v1.15": 29,
    }
    assert site.dead_links() == []
    first = snapshot(site.out)
    site.build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "empty")}, site_dir=str(tmp_path / "again"))
    assert snapshot(tmp_path / "again") == first


def test_the_mistakes_in_the_examples_are_found(site, corpus):
    findings = release_site(site, corpus, schemas=["config/crd/*/bases/*.yaml"]).findings()
    found = {
        (each["path"].split("how_to_use_")[-1], each["line"]): each
        for each in findings
        if each["code"].startswith("example-")
    }
    latest = {where for where, each in found.items() if "latest/en" in each["editions"]}
    expected = {
        *(("job_policy.md", line) for line in (177, 179)),
        ("job_ttl.md", 51),
        *(("dra_quota.md", line) for line in (95, 113, 262, 275)),
        *(("gpu_number.md", line) for line in (119, 155, 156)),
        ("svc_plugin.md", 137),
    }
    assert expected <= latest
    assert not [
        line
        for name, line in latest
        if (name, line // 10) in [("cdp_plugin.md", 13), ("vnpu.md", 21), ("vnpu.md", 24)]
    ]
    assert found["job_ttl.md", 31]["editions"] == [f"v1.{minor}/en" for minor in range(14, 8, -1)]

import json
import subprocess

import pytest

from guidebook.publish import hosts
from tests.support.repos import PNG
from tests.support.sites import ROOT


@pytest.fixture
def moved(site):
    rules = "/legacy/:version/* /Guide/New 301\n/vanity/* go-get=1 /go.html 200\n"
    files = {
        "Guide/Old.md": "# One\n![](i.png)",
        "Guide/i.png": PNG,
        "a b:*.md": "# Odd",
        "static/_redirects": rules,
    }
    site.make(files, languages=["en", "zh"], versions={"names": ["latest", "v1"]}).update()
    return site.change(
        {"Guide/Old.md": None, "Guide/New.md": files["Guide/Old.md"], "a b:*.md": None, "队列.md": "# Odd"}
    )


def test_netlifys_own_parser_and_matcher_accept_the_rules(moved, need):
    site = moved.configure(host="netlify").build()
    expected = {
        "/Guide/Old": [301, "/Guide/New/"],
        "/Guide/Old/": [301, "/Guide/New/"],
        "/guide/old/": [301, "/Guide/New/"],
        "/zh/Guide/Old/": [301, "/zh/Guide/New/"],
        "/a%20b%3A%2A/": [301, "/%E9%98%9F%E5%88%97/"],
        "/latest/Guide/Old/": [302, "/Guide/New/"],
        "/legacy/v1/x": [301, "/Guide/New"],
        "/zh/nothing": [404, "/zh/404.html"],
        "/Guide/New/": None,
    }
    output = subprocess.run(
        [need("node"), ROOT / "tests/tools/netlify.js", site.out / "_redirects", *expected],
        capture_output=True,
        text=True,
    )
    assert json.loads(output.stdout or output.stderr) == {"errors": [], "answers": list(expected.values())}
    # A file there would beat the rule.
    assert not site.file("/Guide/Old/").exists()
    assert "!" not in site.html("/_redirects")


def test_cloudflare_gets_both_spellings_and_its_patterns_last(moved):
    rules = moved.configure(host="cloudflare").build().html("/_redirects").splitlines()
    assert {"/Guide/Old /Guide/New/ 301", "/Guide/Old/ /Guide/New/ 301"} <= set(rules)
    assert rules[-1] == "/legacy/:version/* /Guide/New 301"
    assert all(len(rule.split()) == 3 for rule in rules)


def test_past_cloudflares_limits_redirects_become_pages(moved, monkeypatch):
    monkeypatch.setattr(hosts, "_CLOUDFLARE_EXACT_RULES", 2)
    monkeypatch.setattr(hosts, "_CLOUDFLARE_FILES", 10)
    output = moved.configure(host="cloudflare").try_build().output
    assert "redirects are HTML pages instead" in output and "Cloudflare Pages takes 10" in output
    assert moved.redirect("/zh/Guide/Old/") == "/zh/Guide/New/"


def test_hashed_assets_are_cached_for_long(moved):
    (moved.path / "content/_headers").write_text("/*\n  X-Own: 1\n")
    headers = moved.configure(host="netlify").build().html("/_headers")
    assert "/assets/media/*\n  Cache-Control: public, max-age=31536000, immutable" in headers
    assert "/assets/javascripts/bundle." in headers and headers.endswith("X-Own: 1\n")

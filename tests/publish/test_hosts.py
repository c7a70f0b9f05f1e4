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


@pytest.mark.parametrize(
    ("redirects", "rules"),
    [
        (
            {"/a(1)/": "new"},
            ["/a%281%29/ /new 301", "/a(1)/ /new 301", "/a%281%29 /new 301", "/a(1) /new 301"],
        ),
        ({"/old/": "sec/index"}, ["/old/ /sec/ 301", "/old /sec/ 301"]),
        ({"/x/index.html": "new"}, ["/x/index.html /new 301", "/x /new 301", "/x/ /new 301"]),
        ({"/new/": "new"}, ["/new/ /new 301"]),
    ],
)
def test_cloudflare_gets_rules_that_it_keeps_and_matches(site, redirects, rules):
    files = {"new.md": "", "sec/index.md": ""}
    site.make(files, host="cloudflare", redirects=redirects, mkdocs={"use_directory_urls": False})
    assert site.build().html("/_redirects").splitlines() == rules


@pytest.mark.parametrize(("source", "target"), [("/a/", "http://example.org/"), ("/a:b/", "/new/")])
def test_what_cloudflare_has_no_rule_for_becomes_a_page(site, source, target):
    site.make({"new.md": "N"}, host="cloudflare", redirects={source: target}).build(strict=True)
    assert (site.html("/_redirects"), site.redirect(source)) == ("", target)


@pytest.mark.parametrize(
    ("host", "rule", "words"),
    [
        ("static", "/x/* /a", "with `host: static`"),
        ("static", "/x ftp://example.org/", None),
        ("cloudflare", "/x/* go-get=1 /a 200", "takes no query or condition"),
        ("cloudflare", "/x/* http://example.org/:splat", "takes no http:// target"),
        ("cloudflare", "/x/* /a 410", "takes no status 410"),
        ("netlify", "/x/* go-get=1 /go/v.html 200", "needs /go/v.html, which is not published"),
        ("netlify", "/x/* /go/:splat 200", "needs /go/:splat"),
        ("netlify", "/x /go/v.html 301", "needs /go/v.html"),
    ],
)
def test_a_rule_that_cannot_work_is_named(site, host, rule, words):
    files = {"docs/a.md": "A", "static/go/v.html": "", "static/_redirects": rule}
    (line,) = site.make(files, source={"format": "docusaurus"}, host=host).lines()
    assert line.startswith("static/_redirects:1 redirect-") and (words or "expected a rule") in line


def test_a_rewrite_to_one_of_the_sites_files_is_fine(site):
    site.make({"static/_redirects": "/x/* /go.html 200"}, files={"content/go.html": ""}, host="netlify")
    assert site.build(strict=True).html("/_redirects") == "/x/* /go.html 200\n"


def test_a_redirect_takes_no_files_place(site):
    site.make({"a.md": ""}, files={"content/x.pdf": "mine"}, redirects={"/x.pdf": "a"})
    assert "no redirect is written at /x.pdf/index.html" in site.try_build().output
    assert site.html("/x.pdf") == "mine"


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

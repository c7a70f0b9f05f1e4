"""Hosts get the rules that their authors wrote, and an untrusted source gets none outside its pages."""

from xml.etree import ElementTree

import pytest

from guidebook.publish.indexes import SITEMAP_URLS, sitemap_files

PAGES = {"docs/a.md": "# A", "docs/b.md": "# B\n\nOnly staff may read these words about herons."}
ROLES = "/b/* 200! Role=staff\n/b/* /a/ 401!\n"


def with_rules(site, rules, source=None, file="_redirects", **options):
    source = {"format": "docusaurus", **(source or {})}
    return site.make(PAGES | {f"static/{file}": rules}, source=source, **{"host": "netlify", **options})


def rules_of(site):
    return site.build().html("/_redirects").splitlines()


def test_rules_keep_their_order_and_their_status(site):
    rules = [
        "/z /a/ 308",
        "/old/* /a/ 302",
        "/old/x /b/ 301",
        "/m /b/ 307",
        "/k /a/ 302 Country=de",
        "/k /b/ 301",
    ]
    assert rules_of(with_rules(site, "\n".join(rules))) == rules


@pytest.mark.parametrize(("host", "status"), [("netlify", 301), ("cloudflare", 302)])
def test_a_rule_without_a_status_gets_its_hosts(site, host, status):
    assert f"/old /a/ {status}" in rules_of(with_rules(site, "/old /a/", host=host))


@pytest.mark.parametrize(
    ("written", "expected"),
    [("/p/old /p/a/", "/p/old /p/a/"), ("/old /a/", "/p/old /p/a/"), ("/old /p/a/", "/old /p/a/")],
)
def test_the_base_path_stands_once(site, written, expected):
    with_rules(site, written, {"trusted": True}, mkdocs={"site_url": "https://example.org/p/"})
    assert rules_of(site) == [f"{expected} 301"]


def test_role_rules_are_kept_and_their_pages_stay_out_of_search(site):
    assert rules_of(with_rules(site, ROLES, {"url": "{page}"}, url="{page}", llms=True)) == ROLES.splitlines()
    assert not any("herons" in text for text in (site.searched(), site.html("/llms.txt"), site.html("/")))


@pytest.mark.parametrize(
    ("rules", "source", "options"),
    [
        (ROLES, {}, {"host": "static"}),
        (ROLES, {}, {"host": "cloudflare"}),
        ("/docs/b/* 200! Role=staff", {"into": "moved"}, {}),
        ("/b/* 200! Role = staff", {}, {}),
        ("/* 200! Role=staff", {}, {}),
        ("/b/*\n  Basic-Auth: a:b", {}, {"file": "_headers"}),
    ],
)
def test_an_access_rule_that_cannot_be_kept_stops_the_build(site, rules, source, options):
    with_rules(site, rules, source, **options)
    assert site.command("check", "--accept").status == 2
    assert "access rule" in site.try_build().output


@pytest.mark.parametrize(
    "rule",
    [
        "/assets/javascripts/* https://elsewhere.example/:splat 200!",
        "/docs/x https://elsewhere.example/ 200",
        "/docs/x //elsewhere.example/ 200",
        "/.well-known/* /docs/a/ 302",
        "/Assets/x.js /docs/a/ 301!",
        "/search/index.json /docs/a/ 301!",
        "/robots.txt /docs/a/ 301",
        "/login https://elsewhere.example/ 302",
        "/:any/* /docs/a/ 302",
        "/* /docs/a/ 200",
        "https://example.org/* https://elsewhere.example/:splat 301!",
    ],
)
def test_an_untrusted_source_gets_no_proxy_and_no_rule_outside_its_pages(site, rule):
    with_rules(site, f"{rule}\n/was /docs/a/ 301", url="docs/{page}")
    assert [each for each in rules_of(site) if each.endswith(("301", "200", "!"))] == ["/was /docs/a/ 301"]
    assert rule not in rules_of(site)
    assert "is not `trusted`" in site.lines(code="redirect-unusable")[0]


def test_headers_have_one_block_for_each_path_and_only_hashed_names_are_cached(site):
    own = {
        "content/_headers": "/*\n  A: 1\n",
        "content/assets/media/logo.png": "x",
        "content/assets/b.20240101.js": "",
    }
    with_rules(site, "# Ours\n/*\n  B: 2\n", {"static": True, "trusted": True}, "_headers", files=own)
    headers = site.build().html("/_headers")
    assert headers.count("/*\n") == 1 and "/*\n  A: 1\n  B: 2\n" in headers
    assert "guidebook." in headers and "b.20240101" not in headers


def test_a_large_sitemap_is_an_index_of_several():
    files = sitemap_files(
        [{"en": f"{n}/", "pt_BR": f"pt/{n}/"} for n in range(25_001)], "https://example.org/"
    )
    found = {
        name: [each.text for each in ElementTree.fromstring(text).iterfind("*/{*}loc")]
        for name, text in files.items()
    }
    assert found.pop("sitemap.xml") == [f"https://example.org/{name}" for name in found]
    assert list(map(len, found.values())) == [SITEMAP_URLS, 2]
    assert b'hreflang="pt-BR"' in files["sitemap-2.xml"]


@pytest.mark.parametrize("status", [200, 301, 302, 303, 307, 308])
def test_cloudflare_gets_a_wildcard_with_each_status_that_it_takes(site, status):
    assert f"/old/* /a/ {status}" in rules_of(
        with_rules(site, f"/old/* /a/ {status}", {"trusted": True}, host="cloudflare")
    )


def test_cloudflare_gets_no_rule_longer_than_its_limit(site):
    fits, too_long = (
        f"/{name}/* https://example.org/".ljust(length - 4, "x") + " 301"
        for name, length in (("p", 1000), ("q", 1001))
    )
    with_rules(site, f"{fits}\n{too_long}", {"trusted": True}, host="cloudflare")
    assert [each for each in rules_of(site) if "example.org" in each] == [fits]
    assert "takes no rule this long" in site.lines(code="redirect-unusable")[0]


@pytest.mark.parametrize(
    ("host", "status", "hides"),
    [
        ("cloudflare", "301", True),
        ("cloudflare", "404", False),
        ("netlify", "301", False),
        ("netlify", "301!", True),
    ],
)
def test_a_wildcard_is_refused_where_it_would_beat_a_page(site, host, status, hides):
    with_rules(site, f"/docs/* https://example.org/ {status}", {"trusted": True, "into": "docs"}, host=host)
    assert any("would hide pages" in each for each in site.lines()) == hides


def test_a_source_with_a_folder_has_aliases_only_outside_the_sites_own_folders(site):
    site.make({"a.md": "---\naliases: [/up/old, /assets/old]\n---\n# A"}, source={"into": "up"})
    [line] = site.lines(code="redirect-unusable")
    assert "/assets/old is left out: that address is not the source's" in line
    assert site.build().redirect("/up/old/") == "/up/a/"
    assert not site.file("/assets/old/").exists()


def test_a_password_is_kept_where_its_headers_are_published(site):
    with_rules(site, "/b/*\n  Basic-Auth: a:b", {"trusted": True, "static": True}, file="_headers")
    assert "Basic-Auth: a:b" in site.build().html("/_headers")


def test_a_rule_that_leaves_the_site_is_reported_on_its_line(site):
    with_rules(site, "/old /a/\n/x/../../out /a/", {"trusted": True})
    [line] = site.lines(code="redirect-invalid")
    assert line.startswith("static/_redirects:2 ") and line.endswith("is no address inside the site")


@pytest.mark.parametrize(
    "rule",
    [
        '[[redirects]]\nfrom = "/b/*"\nto = "/b/:splat"\nstatus = 200\nforce = true\nconditions = {Role = ["staff"]}',
        '[[headers]]\nfor = "/b/*"\nvalues = {Basic-Auth = "a:b"}',
    ],
)
def test_a_page_that_netlify_toml_restricts_stays_out_of_search(site, rule):
    site.make(PAGES, source={"path": "docs"}, files={"netlify.toml": rule}, host="netlify").build()
    assert "herons" in site.html("/b/") and "herons" not in site.searched()


@pytest.mark.parametrize("is_covered", [False, True])
def test_a_restricted_page_is_not_shown_unprotected_in_another_language(site, is_covered):
    rules = "/b/* 200! Role=staff\n" + "/zh/b/* 200! Role=staff\n" * is_covered
    files = {"content/_redirects": rules, "content/index.md": "# Home\n[B](b.md)"}
    pages = PAGES | {"docs/b.md": "---\ndescription: Of herons\n---\n" + PAGES["docs/b.md"]}
    site.make(pages, source={"path": "docs"}, files=files, host="netlify", languages=["en", "zh"]).build()
    files = (each for each in site.out.rglob("*") if each.is_file() and b"herons" in each.read_bytes())
    assert {each.parent.relative_to(site.out).as_posix() for each in files} == {"b", *["zh/b"] * is_covered}
    assert site.hrefs("/zh/") == ["/zh/b/" if is_covered else "/b/"]

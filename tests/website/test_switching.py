"""`guidebook diff` against a site that another generator built."""

import json

import pytest

from tests.support.repos import write
from tests.support.servers import serving_folder
from tests.support.sites import guidebook


def sitemap(*paths, root="urlset", item="url"):
    items = "".join(f"<{item}><loc>https://old.example{path}</loc></{item}>" for path in paths)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'
    )


def lost(old, new):
    result = guidebook("diff", old, new, "--format", "json")
    assert result.status == 0, result.output
    return json.loads(result.output)["lost"]


def test_a_folder(harbour, tmp_path):
    served = (
        "index.html",
        "docs/mooring.html",
        "docs/1.0/mooring/index.html",
        "blog/rss.xml",
        "zh/img/flag.svg",
        "docs/next/tags.html",
    )
    dying = ("crew/index.html", "zh/img/gone.png", "assets/js/main.js")
    write(tmp_path, dict.fromkeys(served + dying, "x") | {"_redirects": "/team /crew 301\n/x/* /y 301"})
    assert lost(tmp_path, harbour.out) == ["/crew/", "/team", "/zh/img/gone.png"]
    assert guidebook("diff", tmp_path, harbour.out).output.splitlines()[2:7] == [
        "3 of the old site's 10. So would 1 of its scripts, styles and fonts; `--format json` lists those.",
        "",
        "### Pages (2)",
        "",
        "- `/crew/`",
    ]


def test_sitemaps_on_the_web(harbour, tmp_path):
    files = {
        "sitemap.xml": sitemap("/en.xml", "/sitemap.xml", root="sitemapindex", item="sitemap"),
        "en.xml": sitemap("/blog/Dry%20dock%20&amp;%20more", "/robots.txt", "/crew"),
        "zh/sitemap.xml": sitemap("/zh/blog", "/zh/crew"),
    }
    write(tmp_path, files)
    with serving_folder(tmp_path) as old, serving_folder(harbour.out) as new:
        assert lost(old, new) == ["/crew", "/zh/crew"]
    assert lost(tmp_path / "en.xml", harbour.out) == ["/crew"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "x"}, "has no page and no sitemap.xml"),
        ({"sitemap.xml": "<a>\n<b"}, "sitemap.xml:2: this is no sitemap"),
    ],
)
def test_what_is_no_site_gets_a_message(harbour, tmp_path, files, message):
    write(tmp_path, files)
    result = guidebook("diff", tmp_path, harbour.out)
    assert result.status == 2 and message in result.output

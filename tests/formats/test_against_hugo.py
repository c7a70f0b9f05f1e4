"""Generated sites have the same pages at the same addresses in Hugo and in Guidebook."""

import json
import random
import re
import subprocess

import pytest

from tests.support.sites import Site

NAMES = ["a", "B c", "2024-03-05-d", "é", "v1.2", "x_y", "Q&A"]
TOKENS = [":section", ":sections", ":year", ":month", ":day", ":title", ":contentbasename", ":monthname"]
SETTINGS = [
    {"uglyURLs": True},
    {"disablePathToLower": True},
    {"removePathAccents": True},
    {"timeZone": "Asia/Tokyo"},
    {"frontmatter": {"date": [":filename", ":default"]}},
    {"buildFuture": True},
]


def front_matter(draw, number):
    others = [
        {"slug": f"Slug {number}"},
        {"url": f"/own/{number}/"},
        {"draft": True},
        {"publishDate": "2999-01-01"},
        {"expiryDate": "2001-01-01"},
        {"build": {"render": "link"}},
        *[{}] * 6,
    ]
    date = draw.choice(["2021-11-30T23:30:00Z", "2021-11-30T23:30:00", "2021-12-31T23:30:00-05:00"])
    return {"title": f"The Page {number}", "date": date} | draw.choice(others)


def generated(seed):
    draw = random.Random(seed)
    config = {key: value for each in draw.sample(SETTINGS, 2) for key, value in each.items()}
    config["permalinks"] = {"page": {"notes": f"/{'/'.join([*draw.sample(TOKENS, 2), ':slug'])}/"}}
    files = {"hugo.json": json.dumps(config), "layouts/_default/single.html": "{{ .Content }}"}
    for number in range(12):
        folder = f"content/{draw.choice(['docs', 'notes'])}/{draw.choice(NAMES)}"
        file = f"{folder}/{draw.choice(NAMES)}{number}{draw.choice(['', '/index'])}.md"
        files[file] = f"---\n{json.dumps(front_matter(draw, number))}\n---\nMark{number}x"
        files |= draw.choice([{}, {f"{folder}/_index.md": "Section"}])
    return files | {"content/docs/_index.md": "Docs"}


def marked_pages(folder):
    """From each page's file to the mark in its text. A list of pages may quote it, but in no paragraph."""
    texts = {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*.html")}
    return {name: mark[1] for name, text in texts.items() if (mark := re.search(r"<p>(Mark\d+x)</p>", text))}


@pytest.mark.parametrize("seed", range(12))
def test_addresses_agree_with_hugo(tmp_path, hugo, seed):
    site = Site(tmp_path)
    site.make(generated(seed), source={"format": "hugo", "standalone_pages": True}, url="docs/{page}").build()
    subprocess.run([hugo, "--quiet"], cwd=tmp_path / "up", check=True)
    expected = marked_pages(tmp_path / "up/public")
    assert expected and marked_pages(site.out) == expected


def test_sections_tags_and_releases_agree_with_hugo_and_old_addresses_redirect(tmp_path, hugo):
    pages = {
        "docs/_index": "title: Docs",
        **{f"docs/{name}/use": "title: Use" for name in ("1.2.0", "1.1.0", "guide")},
        "notes/_index": "title: Notes\nslug: memos",
        "notes/a/_index": "title: Deep Water",
        "notes/a/b/c": "title: C",
        "notes/d/_index": "title: D\nslug: dee",
        "notes/d/e/index": "title: E",
        "story/one": "title: One",
        "blog/_index": "title: Blog\nslug: news",
        "blog/x": "title: X\ndate: 2020-01-01\ntags: [Big Duck]\ncategories: [Birds]",
    }
    files = {
        f"content/{name}.md": f"---\n{meta}\n---\nMark{number}x"
        for number, (name, meta) in enumerate(pages.items())
    }
    files |= {f"layouts/{name}.html": "{{ .Content }}" for name in ("single", "list")}
    permalinks = {
        "page": {
            "notes": "/:sectionslugs/:slug/",
            "blog": "/:sectionslug/:slug/",
            "story": "/:sectionslug/:slug/",
        },
        "section": {"notes": "/:sectionslugs/", "blog": "/:slug/"},
        "term": {"tags": "/topic/:slug/"},
        "taxonomy": {"tags": "/topics/"},
        "categories": "/kind/:title/",
    }
    source = {"format": "hugo", "standalone_pages": True, "blog": True}
    site = Site(tmp_path)
    site.make(
        files | {"hugo.json": "{}"}, source=source, url="docs/{version}/{page}", versions={"from": "up"}
    )
    site.update()
    site.change({"hugo.json": json.dumps({"permalinks": permalinks})}).build()
    subprocess.run([hugo, "--quiet"], cwd=tmp_path / "up", check=True)
    expected = marked_pages(tmp_path / "up/public")
    assert len(expected) == len(pages) and expected.items() <= marked_pages(site.out).items()
    for address in ("topic/big-duck", "kind/birds", "topics"):
        assert (tmp_path / "up/public" / address).is_dir() and f"/{address}/" in site.addresses()
    assert "/topic/big-duck/" in site.hrefs("/topics/")
    assert site.texts("/docs/", ".gb-menu--version a") == ["latest", "1.2.0", "1.1.0"]
    assert [site.redirect(each) for each in ("/tags/big-duck/", "/tags/", "/notes/a/b/c/")] == [
        "/topic/big-duck/",
        "/news/",
        "/memos/deep-water/c/",
    ]

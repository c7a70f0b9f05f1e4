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

"""`guidebook explain` on arguments that name no page."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("README.md", 0, "no: the format does not read it"),
        ("https://example.org/pond", 0, "site:index.md"),
        ("", 2, "give a file's path"),
        ("up/chart", 2, "is a folder"),
        ("http://[x]/a", 2, "no source has the file"),
        ("//[", 2, "no source has the file"),
        ("up/loop/a.md", 2, "no source has the file"),
        ("x" * 5000, 2, "no source has the file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_any_argument_gets_an_answer(site, monkeypatch, name, status, words):
    chart = "apiVersion: v2\nname: pond\nversion: 1.0.0\n"
    site.make(
        {"chart/Chart.yaml": chart, "chart/values.yaml": "a: 1", "README.md": "", "loop": Path("loop")},
        files={"content/index.md": "# Home"},
        source={"format": "helm", "into": "charts"},
        mkdocs={"site_url": "https://example.org/pond/"},
    )
    monkeypatch.chdir(site.path)
    result = site.command("explain", name)
    assert (result.status, words in result.output) == (status, True), result.output

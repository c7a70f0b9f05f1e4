import json
import os

import pytest
import yaml

from tests.support.sites import Site, guidebook, run, snapshot


def test_init_writes_a_site_whose_first_build_passes(repo, tmp_path):
    repo.commit(
        {"docs/a.md": "# A\n[x](gone.md)", "docs/a.zh-CN.md": "# 甲", "docs/node.js.md": "", "README.md": ""}
    )
    site = Site.from_init(tmp_path / "demo", repo.url).build(strict=True)
    assert yaml.safe_load(site.config_file.read_text())["plugins"][1]["guidebook"] == {
        "sources": {"guides": {"repo": repo.url, "path": "docs"}},
        "languages": ["en", "zh-CN"],
    }
    before = snapshot(site.path)
    again = guidebook("init", repo.url, "-o", site.path)
    assert (again.status, "overwrites nothing" in again.output, snapshot(site.path)) == (2, True, before)


def test_init_in_the_repository_itself(repo, monkeypatch):
    repo.commit({"docs/a.md": "# A", ".gitignore": "mine\n"})
    monkeypatch.chdir(repo.path)
    assert guidebook("init", ".").status == 0
    assert Site(repo.path).build().addresses() == ["/", "/a/"]
    assert (repo.path / ".gitignore").read_text() == "mine\n/.cache/\n/site/\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--path", "doc"], 'did you mean "docs"?'),
        (["--path", "code"], "found no Markdown"),
        (["--default-version", "v9"], "no version"),
        (["--ref=-x"], "must not start"),
    ],
)
def test_a_failed_init_can_simply_be_run_again(repo, tmp_path, arguments, message):
    repo.commit({"docs/a.md": "# A", "code/a.go": ""})
    result = guidebook("init", repo.url, *arguments, "-o", tmp_path / "demo")
    assert (result.status, message in result.output) == (2, True)
    assert Site.from_init(tmp_path / "demo", repo.url).config_file.exists()


def test_check_prints_three_formats_and_leaves_no_site(site, monkeypatch, tmp_path):
    site.make({"a,b.md": "\n\n# A\n[x](100%25.md)"})
    message = '"100%.md" does not exist'
    text = site.command("check")
    assert (text.status, text.output.partition("\nWhat to do next:")[0]) == (
        1,
        f"up:a,b.md:2: error broken-link: {message}\n1 error, 0 warnings, 0 accepted\n",
    )
    assert json.loads(site.command("check", "--format", "json").output)["findings"] == [
        {
            "code": "broken-link",
            "severity": "error",
            "message": message,
            "source": "up",
            "path": "a,b.md",
            "line": 2,
            "editions": ["latest/en"],
            "accepted": False,
        }
    ]
    monkeypatch.chdir(site.path)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    annotation = site.command("check", "--format", "github").output.splitlines()[0]
    assert annotation == '::error file=up/a%2Cb.md,line=2,title=broken-link::"100%25.md" does not exist'
    assert f"`{message}`" in (tmp_path / "summary").read_text()
    assert sorted(path.name for path in site.path.iterdir()) == ["content", "mkdocs.yml", "up"]
    assert (site.command("check", "--accept").status, site.command("check").status) == (0, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "does not exist"),
        ("site_name: [", "line 1"),
        ("site_name: A\ndocs_dir: .x", "isn't an existing directory"),
        ("site_name: A", "does not list `guidebook`"),
    ],
)
def test_a_bad_configuration_gives_one_line(tmp_path, text, message):
    (tmp_path / "docs").mkdir()
    if text:
        (tmp_path / "mkdocs.yml").write_text(text)
    result = guidebook("check", "-f", tmp_path / "mkdocs.yml")
    assert (result.status, len(result.output.splitlines()), message in result.output) == (2, 1, True)


def test_a_console_without_chinese_still_gets_the_findings(site):
    site.make({"队列.md": "[x](gone.md)"})
    result = run(
        "guidebook", "check", "-f", site.config_file, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (result.status, result.output.partition(" ")[0]) == (1, "up:\\u961f\\u5217.md:1:")


def test_bad_usage_gives_status_2():
    assert [
        guidebook(*arguments).status for arguments in (["init"], ["chek"], ["check", "--format", "xml"])
    ] == [2, 2, 2]

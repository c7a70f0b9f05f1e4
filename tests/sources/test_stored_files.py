import re

import pytest

from guidebook.stored.baseline import read_baseline
from guidebook.stored.lock import lock_content, read_lock
from guidebook.stored.manifest import read_manifest
from tests.support.sites import FIXTURES

STORED = ["guidebook.lock", "guidebook.baseline"]


@pytest.fixture
def recorded(site):
    site.make({"a.md": "[x](gone.md)", "b.md": "# B"}).update()
    site.command("check", "--accept")
    return site


def test_files_of_format_1_open_whole(tmp_path):
    folder = FIXTURES / "stored/format-1"
    lock = read_lock(folder / "guidebook.lock")
    assert lock.pins and lock.translations and any(record.moved_to for record in lock.addresses)
    (tmp_path / "again").write_bytes(lock_content(tmp_path / "again", lock))
    assert read_lock(tmp_path / "again") == lock
    assert [record.code for record in read_baseline(folder / "guidebook.baseline")] == ["broken-link"]
    assert read_manifest(str(folder)).redirects["/old/"] == "/new/"


def test_files_of_format_2_open_whole(tmp_path):
    folder = FIXTURES / "stored/format-2"
    lock = read_lock(folder / "guidebook.lock")
    assert lock.pins and lock.translations and lock.replaced and lock.changes
    assert any(each.earlier for each in lock.headings)
    (tmp_path / "again").write_bytes(lock_content(tmp_path / "again", lock))
    lines = (folder / "guidebook.lock").read_text().splitlines()
    assert (tmp_path / "again").read_text().splitlines()[1:] == lines[1:]
    assert ("broken-link", "gone.md") in [
        (each.code, each.subject) for each in read_baseline(folder / "guidebook.baseline")
    ]


def test_a_lock_file_of_format_3_opens_whole(tmp_path):
    sample = FIXTURES / "stored/format-3/guidebook.lock"
    assert read_lock(sample).moved_posts[0].first == "/blog/first/"
    (tmp_path / "again").write_bytes(lock_content(tmp_path / "again", read_lock(sample)))
    assert (tmp_path / "again").read_text().splitlines()[1:] == sample.read_text().splitlines()[1:]


def test_a_lock_file_of_format_4_opens_whole(tmp_path):
    sample = FIXTURES / "stored/format-4/guidebook.lock"
    assert read_lock(sample).renames[0].new == "birds/egret"
    assert lock_content(tmp_path / "again", read_lock(sample)).decode() == sample.read_text()


def test_a_lock_file_of_format_1_is_carried_through_a_release(site, repo):
    text = "# Queues\nA queue holds jobs until there is room for them."
    repo.commit({"old.md": text})
    repo.git("tag", "v1.0")
    site.make(
        source={"repo": repo.url, "release_ref": "{version}"}, versions={"from": "up", "default": "newest"}
    ).update()
    path = site.path / "guidebook.lock"
    lines = [
        re.sub(",(true|false)]$", "]", line)
        for line in path.read_text().splitlines()[1:]
        if '"/v1.0/' not in line
    ]
    path.write_text("\n".join(["format-version 1", *lines]))
    assert site.findings() == []
    repo.commit({"old.md": None, "new.md": text})
    repo.git("tag", "v1.1")
    site.configure(versions={"from": "up", "default": "newest", "keep": 1}).update()
    site.build(strict=True)
    assert [site.redirect(f"{root}/old/") for root in ("", "/v1.0", "/latest")] == [
        "/new/",
        "/new/",
        "/latest/new/",
    ]


@pytest.mark.parametrize("name", STORED)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), ":2: unresolved merge conflict"),
        (
            lambda text: re.sub(r"format-version \d", "format-version 9", text),
            ":1: format 9 is from a newer release",
        ),
        (lambda text: text[:-9], "this line is damaged"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(recorded, name, change, message):
    path = recorded.path / name
    path.write_text(damaged := change(path.read_text()))
    for result in (recorded.command("update"), recorded.command("check", "--accept"), recorded.try_build()):
        assert (result.status, len(result.output.splitlines())) == (2, 1)
        assert name in result.output and message in result.output
    assert path.read_text() == damaged


@pytest.mark.parametrize("name", STORED)
def test_windows_line_ends_and_a_merged_order_are_read(recorded, name):
    path = recorded.path / name
    header, *lines = path.read_text().splitlines()
    path.write_bytes(b"\xef\xbb\xbf" + "\r\n".join([header, *reversed(lines), *lines]).encode())
    assert recorded.findings() == []


def test_accepted_findings_survive_new_lines_and_new_names(recorded):
    assert recorded.change({"a.md": "New\n\nlines\n\n[x](gone.md)"}).findings() == []
    assert [each["accepted"] for each in recorded.findings("--all")] == [True]
    assert [
        each["line"] for each in recorded.change({"a.md": "[x](gone.md)\n\n[y](gone.md)"}).findings()
    ] == [3]
    assert recorded.change({"a.md": None, "c.md": "[x](gone.md)"}).findings(code="broken-link") == []


def test_new_addresses_give_one_finding(recorded):
    assert [each["code"] for each in recorded.change({"c.md": "# C", "d.md": "# D"}).findings()] == [
        "lock-outdated"
    ]
    recorded.update("--keep-pins")
    assert recorded.findings() == []

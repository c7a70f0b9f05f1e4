"""What a build deletes from the site's folder, and what it leaves."""

from pathlib import Path

import pytest

from guidebook.publish.output import SiteFolder
from tests.support.repos import write
from tests.support.sites import snapshot


def paths(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_only_wanted_files_and_hidden_ones_at_the_top_stay(tmp_path):
    names = [".git/config", ".ours", "a/b/kept", "a/b/old", "a/.old", "gone/deep/old", "Kept", "kept"]
    write(tmp_path, dict.fromkeys(names, "") | {"link": Path(".git")})
    SiteFolder(tmp_path).finish({"index.html": b"home"}, {"a/b/kept", "kept"}, {".ours"})
    assert [each.lower() for each in paths(tmp_path)] == [
        ".git",
        ".git/config",
        "a",
        "a/b",
        "a/b/kept",
        "index.html",
        "kept",
    ]
    assert (tmp_path / "index.html").read_bytes() == b"home"


def test_a_dirty_build_deletes_nothing(tmp_path):
    write(tmp_path, {"old/index.html": "old", "file": "old"})
    folder, before = SiteFolder(tmp_path, keeps_others=True), snapshot(tmp_path)
    folder.finish({}, set(), set())
    for name in ("old", "file/index.html"):
        with pytest.raises(OSError, match=name) as raised:
            folder.write({name: b"new"})
        assert raised.value.errno and raised.value.strerror
    assert snapshot(tmp_path) == before


def test_a_file_and_a_folder_take_each_others_places(tmp_path):
    write(tmp_path, {"was-folder/a/b": "", "a/was-file": "", "a/same-size": "old", "a/other": "other"})
    files = {"was-folder": b"1", "a/was-file/b/c/index.html": b"2", "a/same-size": b"new"}
    SiteFolder(tmp_path).write(files)
    assert snapshot(tmp_path) == files | {"a/other": b"other"}


def test_a_removed_file_takes_its_empty_folders_along_but_not_the_sites(tmp_path):
    write(tmp_path, {"site/a/b/c/gone": "", "site/a/other": ""})
    folder = SiteFolder(tmp_path / "site")
    folder.remove(["a/b/c/gone", "never-written"])
    assert paths(tmp_path) == ["site", "site/a", "site/a/other"]
    folder.remove(["a/other"])
    assert paths(tmp_path) == ["site"]


def test_an_unfinished_site_has_no_home_page(tmp_path):
    write(tmp_path, {"index.html": "old", "sitemap.xml": "old", "a/index.html": "a"})
    SiteFolder(tmp_path).begin()
    assert [name for name in snapshot(tmp_path) if not name.startswith(".")] == ["a/index.html"]

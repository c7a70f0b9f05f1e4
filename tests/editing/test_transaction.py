"""A change of several files is made whole, or undone whole."""

import subprocess
import sys
from pathlib import Path

import pytest

from guidebook.editing.transaction import JOURNAL, apply, sole_writer
from guidebook.errors import GuidebookError
from tests.support.repos import Repo, write
from tests.support.sites import snapshot

# Changes two files and deletes a third, and dies before it removes the journal.
INTERRUPTED = """
import os, sys
from pathlib import Path
from guidebook.editing.transaction import JOURNAL, apply
sys.addaudithook(lambda event, on: event == "os.remove" and str(on[0]).endswith(JOURNAL) and os._exit(9))
apply({Path("a.md"): b"new", Path("b.md"): b"new", Path("c.md"): None}, Path())
"""


def test_an_add_that_fails_at_its_last_deletion_restores_every_file(site, repo, monkeypatch):
    texts = {
        f"{name}.md": f"# {name}\n\n" + " ".join(f"{name}{n}" for n in range(60)) for name in ("ab", "cd")
    }
    repo.commit(texts)
    site.make(
        {"other.md": "# Other"}, files={f"content/{name}": text for name, text in texts.items()}
    ).update()
    Repo(site.path, {"README.md": ""})
    before, deleted, unlink = snapshot(site.path), [], Path.unlink

    def unlink_one_page(path, **options):
        if path.name in texts and path.parent.name == "content":
            if deleted:
                raise PermissionError(13, "Permission denied", str(path))
            deleted.append(path)
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_one_page)
    result = site.command("add", repo.url, "--name", "code", "--adopt")
    assert (result.status, len(deleted)) == (2, 1)
    assert "Permission denied; nothing is changed" in result.output
    assert snapshot(site.path) == before


def test_ctrl_c_restores_the_files_and_removes_new_folders(tmp_path, monkeypatch):
    write(tmp_path, {"a.md": "old", "empty.md": "", "gone.md": "kept", "last.md": "last"})
    before, unlink = snapshot(tmp_path), Path.unlink

    def interrupt(path, **options):
        if path.name == "last.md":
            raise KeyboardInterrupt
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", interrupt)
    files = {"gone.md": None, "a.md": b"new", "empty.md": b"new", "x/y/z.md": b"new", "last.md": None}
    with pytest.raises(KeyboardInterrupt):
        apply({tmp_path / name: content for name, content in files.items()}, tmp_path)
    assert snapshot(tmp_path) == before
    assert not (tmp_path / "x").exists()


@pytest.fixture
def interrupted(tmp_path):
    folder = tmp_path / "site"
    write(folder, {"a.md": "a", "b.md": "b", "c.md": "c"})
    assert subprocess.run([sys.executable, "-c", INTERRUPTED], cwd=folder).returncode == 9
    return folder


def test_undoing_a_killed_command_keeps_what_was_edited_since(interrupted):
    write(interrupted, {"b.md": "mine"})
    said = []
    with sole_writer(interrupted, said.append):
        assert snapshot(interrupted) == {"a.md": b"a", "b.md": b"mine", "c.md": b"c"}
    assert said == ["Undid the changes of a command that was interrupted."]


def test_a_journal_from_another_folder_undoes_nothing(interrupted, tmp_path):
    moved = interrupted.rename(tmp_path / "moved")
    before = snapshot(moved)
    with (
        pytest.raises(GuidebookError, match=f"{JOURNAL} is damaged, or was written in another folder"),
        sole_writer(moved, print),
    ):
        pass
    assert snapshot(moved) == before

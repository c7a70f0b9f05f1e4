"""Kills, dead workers and bad disks."""

import os
import resource
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from tests.support.sites import run, snapshot

KILLING_HOOK = """
    import os, signal

    def on_post_page(output, page, config):
        if os.environ.get("KILL") and config.extra["guidebook"]["language"] == "zh":
            os.kill(os.getpid(), signal.SIGKILL)
"""


def looks_complete(site):
    return any(
        (site.out / name).exists() for name in ("index.html", "sitemap.xml", "guidebook-manifest.json")
    )


def small_disk(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(("jobs", "status"), [("1", -signal.SIGKILL), ("2", 2)])
def test_a_killed_build_or_worker_leaves_nothing_that_looks_complete(site, jobs, status):
    site.make(
        {"a.md": "# A"},
        files={"hook.py": KILLING_HOOK},
        mkdocs={"hooks": ["hook.py"]},
        languages=["en", "zh"],
    )
    whole = snapshot(site.build().out)
    result = run(
        "mkdocs", "build", "-f", site.config_file, env=os.environ | {"KILL": "1", "GUIDEBOOK_JOBS": jobs}
    )
    assert (result.status, "Traceback" in result.output, looks_complete(site)) == (status, False, False)
    assert jobs == "1" or "a worker process died" in result.output
    assert snapshot(site.build().out) == whole


@pytest.mark.parametrize(("severity", "strict"), [("error", False), ("warning", True)])
def test_a_failed_build_leaves_nothing_that_looks_complete(site, severity, strict):
    assert looks_complete(site.make({"a.md": "# A"}, checks={"broken-link": severity}).build())
    assert site.change({"a.md": "[x](gone.md)"}).try_build(strict=strict).status == 1
    assert not looks_complete(site)


def test_after_a_kill_in_a_fetch_the_next_run_works(site, repo, cache, tmp_path):
    repo.commit({"a.md": "# A"})
    site.make(source={"repo": repo.url})
    # A git that takes its locks, and kills its caller instead of fetching.
    script = f'#!/bin/sh\ncase "$*" in *fetch*) touch "$2/shallow.lock" "$2/config.lock"; kill -9 $PPID; exit 1;; esac\nexec {shutil.which("git")} "$@"\n'
    (tmp_path / "git").write_text(script)
    (tmp_path / "git").chmod(0o755)
    killed = run(
        "guidebook",
        "update",
        "-f",
        site.config_file,
        env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
    )
    assert killed.status == -signal.SIGKILL
    assert not (site.path / "guidebook.lock").exists()
    site.update()
    assert site.build().texts("/a/", "h1") == ["A"]


def test_a_kill_while_the_lock_file_is_written_leaves_the_old_one(site):
    site.make({"a.md": "# A"}).update()
    before = (site.path / "guidebook.lock").read_bytes()
    program = (
        "import os; from guidebook.cli.main import main; os.fsync = lambda _: os.kill(os.getpid(), 9); main()"
    )
    site.change({"b.md": "# B"})
    assert (
        subprocess.run([sys.executable, "-c", program, "update", "-f", site.config_file]).returncode
        == -signal.SIGKILL
    )
    assert (site.path / "guidebook.lock").read_bytes() == before
    assert "1 new address" in site.update()


@pytest.mark.parametrize(
    ("arguments", "name"), [(["update"], "guidebook.lock"), (["check", "--accept"], "guidebook.baseline")]
)
def test_a_full_disk_leaves_the_stored_files_whole(site, arguments, name):
    site.make({"a.md": "[x](gone.md)"}).command(*arguments)
    site.change({f"p{n}.md": "[x](gone.md)" for n in range(30)})
    before = snapshot(site.path)
    result = run("guidebook", *arguments, "-f", site.config_file, preexec_fn=small_disk(500))
    assert (result.status, result.output.count("\n")) == (2, 1)
    assert result.output.startswith(f"guidebook: {site.path / name}: File too large")
    assert snapshot(site.path) == before


def test_a_full_disk_fails_a_build_with_one_message(site):
    result = run("mkdocs", "build", "-f", site.make({"a.md": "# A"}).config_file, preexec_fn=small_disk(5000))
    assert (result.status, "File too large" in result.output, "Traceback" in result.output) == (
        2,
        True,
        False,
    )
    assert not looks_complete(site)
    assert looks_complete(site.build())


def test_folders_that_cannot_be_written(site, tmp_path):
    # Below a file, since root may write anywhere else.
    (tmp_path / "file").touch()
    site.make({"a.md": "# A"}).build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "file/cache")})
    result = site.try_build(site_dir=str(tmp_path / "file/site"))
    assert (result.status, "Not a directory" in result.output) == (2, True)
    assert (tmp_path / "file").is_file()


def test_an_interruption_during_the_imports_gives_no_traceback():
    program = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'click' "
        "and signal.raise_signal(signal.SIGINT)); from guidebook.cli.main import main; main()"
    )
    result = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.strip()) == (1, "Aborted!")


def test_serving_at_a_port_in_use_gives_one_message(site):
    site.make({"a.md": "# A"})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        result = run("mkdocs", "serve", "-f", site.config_file, "-a", address)
    assert (result.status, "Traceback" in result.output) == (2, False)
    assert f"cannot serve at {address}: Address already in use" in result.output

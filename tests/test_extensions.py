"""The manual's extension, installed as a package of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.sites import ROOT, run

EXAMPLE = ROOT / "examples/extension"


@pytest.fixture
def installed(tmp_path):
    """The folder that the extension is installed in, and an environment that has it."""
    source, target = shutil.copytree(EXAMPLE, tmp_path / "source"), tmp_path / "installed"
    flags = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, source], check=True)
    paths = [str(target), *filter(None, [os.environ.get("PYTHONPATH")])]
    return target, os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def test_the_manual_shows_the_example():
    manual = (ROOT / "docs/extensions.md").read_text()
    assert all((EXAMPLE / name).read_text() in manual for name in ("guidebook_pond.py", "pyproject.toml"))


def test_an_extension_adds_a_format_a_fence_and_a_check(site, installed):
    folder, env = installed
    files = {
        "data/Bird list.CSV": "\ufeffBird,Food\r\nDuck,<script>x</script>Oats\r\n",
        "data/empty.csv": "",
        "data/secret.csv": "MARKER",
    }
    sources = {"up": {"repo": "up"}, "data": {"repo": "data", "format": "csv", "exclude": ["secret.csv"]}}
    page = "---\nweight: 1\n---\n# A\nTODO\n\n```keys\nCtrl <b>\n```\n\n```keys\n```\n"
    site.make({"a.md": page}, files=files, sources=sources, checks={"keys-empty": "warning"})
    output = run("guidebook", "check", "--accept", "--all", cwd=site.path, env=env).output
    for finding in (
        "a.md:5: warning open-task",
        "a.md:11: warning keys-empty",
        "empty.csv:1: error page-unreadable",
    ):
        assert finding in output
    assert run("mkdocs", "build", "--strict", cwd=site.path, env=env).status == 0
    assert site.texts("/a/", "article kbd") == ["Ctrl", "<b>"]
    assert site.texts("/Bird list/", "article td") == ["Duck", "Oats"]
    assert "MARKER" not in site.searched()

    module = folder / "guidebook_pond.py"
    module.write_text(module.read_text().replace("kbd>", "samp>"))
    run("mkdocs", "build", cwd=site.path, env=env)
    assert site.texts("/a/", "article samp") == ["Ctrl", "<b>"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import csv", "import absent", 'the extension "pond" (guidebook_pond:EXTENSION) does not load'),
        ('"csv", ', '"hugo", ', 'adds the format "hugo", which exists already'),
        (', "open-task": "warning"', "", 'reports "open-task", and does not list it'),
    ],
)
def test_a_faulty_extension_gets_one_message(site, installed, old, new, message):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace(old, new))
    result = run("guidebook", "check", cwd=site.make({"a.md": "TODO"}).path, env=installed[1])
    assert (result.status, message in result.output, "Traceback" in result.output) == (2, True, False)

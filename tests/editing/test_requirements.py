"""What pip installs for Guidebook, and from the `requirements.txt` that `init` writes."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import version
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from tests.support.repos import git, write
from tests.support.sites import ROOT, guidebook, snapshot


@pytest.fixture
def install(tmp_path):
    """Install a site's requirements from a folder of small wheels, and return the theme's files."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    releases = {"mkdocs-material": "9.7.0", "mkdocs-materialx": "10.2.3", "mkdocs-guidebook": "1.0"}
    index = tmp_path / "index"
    index.mkdir()
    for name, release in releases.items():
        stem = f"{name.replace('-', '_')}-{release}"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n"
        with ZipFile(index / f"{stem}-py3-none-any.whl", "w") as wheel:
            if name == "mkdocs-guidebook":
                themes = (each for each in project["dependencies"] if "material" in each)
                metadata += "".join(f"Requires-Dist: {each}\n" for each in themes)
            else:
                wheel.writestr(f"material/{name}", "")
            wheel.writestr(f"{stem}.dist-info/METADATA", metadata)
            wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{stem}.dist-info/RECORD", "")

    def run(site, folder):
        # The real wheel's other dependencies would need a network, so one that has only the theme takes its place.
        written = (site.path / "requirements.txt").read_text()
        trial, count = re.subn(r"(?m)^.*mkdocs.guidebook.*$", "mkdocs-guidebook", written)
        assert count == 1
        write(site.path, {"trial.txt": trial})
        flags = ["--quiet", "--no-index", "--find-links", index, "--target", tmp_path / folder]
        command = [sys.executable, "-m", "pip", "--isolated", "install", *flags, "-r", "trial.txt"]
        subprocess.run(command, cwd=site.path, check=True)
        return sorted(snapshot(tmp_path / folder / "material"))

    return run


def init(site):
    result = guidebook("init", "--host", "netlify", "-o", site.path)
    assert result.status == 0, result.output
    return result.output


def test_the_move_to_materialx_survives_a_fresh_install(site, install):
    assert "MaterialX" not in init(site.make({"a.md": "# A"}))
    assert install(site, "before") == ["mkdocs-material"]

    site.make(mkdocs={"theme": {"name": "materialx"}})
    assert "Add a line for mkdocs-material to requirements.txt." in init(site)
    assert install(site, "after") == ["mkdocs-materialx"]
    assert "requirements.txt" not in init(site)


def test_a_site_on_materialx_never_gets_material(site, install):
    init(site.make({"a.md": "# A"}, mkdocs={"theme": "materialx"}))
    assert install(site, "fresh") == ["mkdocs-materialx"]


def test_the_sites_other_packages_are_pinned_once(site):
    plugins = ["search", "glightbox", "mkdocstrings"]
    site.make({"a.md": "# A"}, mkdocs={"plugins": plugins, "hooks": ["hook.py"]})
    write(site.path, {"hook.py": "import os\nfrom feedparser import parse"})
    init(site)
    own, *others = (site.path / "requirements.txt").read_text().splitlines()
    assert "[kubernetes]" in own
    names = ("feedparser", "mkdocs-glightbox", "mkdocstrings", "mkdocstrings-python")
    assert others == [f"{name}=={version(name)}" for name in names]
    assert "requirements.txt" not in init(site)


@pytest.mark.parametrize("text", ["flask\n", "mkdocs_guidebook\n", "mkdocs==1.6.1 --hash=sha256:00\n"])
def test_requirements_that_a_new_line_could_break_are_left_to_a_person(site, text):
    write(site.make({"a.md": "# A"}).path, {"requirements.txt": text})
    assert "to requirements.txt" in init(site).partition("Left to do by hand:")[2]
    assert (site.path / "requirements.txt").read_text() == text


def test_a_clone_has_all_that_init_wrote(repo, tmp_path):
    ignored = "wheels/\n*.whl\n*.lock\n.python-version\ncontent"
    repo.commit({"docs/a.md": "# A", ".gitignore": ignored, ".gitattributes": "* text eol=crlf"})
    write(repo.path, {"wheels/other.txt": "Not for git"})
    before = snapshot(repo.path)
    assert guidebook("init", repo.path, "--host", "cloudflare", "-o", repo.path).status == 0
    repo.git("add", "--all")
    repo.git("commit", "--message=Add a site")
    git(tmp_path, "clone", "--quiet", repo.path, "fresh")
    here, fresh = snapshot(repo.path), snapshot(tmp_path / "fresh")
    written = {name for name in here.keys() - before.keys() if not name.startswith((".git/", ".cache/"))}
    assert written <= fresh.keys() and "wheels/other.txt" not in fresh
    assert all(fresh[name] == here[name] for name in written if name.endswith(".whl"))


@pytest.mark.parametrize(
    ("system", "machine", "release", "engine"),
    [
        ("linux", "x86_64", "6.8.0-1021-azure", "merman"),
        ("linux", "x86_64", "5.14.0-427.13.1.el9_4.x86_64", "mmdr"),
        ("linux", "x86_64", "", "mmdr"),
        ("linux", "aarch64", "6.1.0-18-arm64", "mmdr"),
        ("darwin", "arm64", "22.6.0", "merman"),
        ("darwin", "x86_64", "22.6.0", "mmdr"),
        ("win32", "AMD64", "10", "merman"),
    ],
)
def test_each_platform_gets_one_diagram_engine(system, machine, release, engine):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    platform = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    engines = [each for each in listed if each.name in ("merman", "mmdr")]
    assert [each.name for each in engines if each.marker.evaluate(platform)] == [engine]


@pytest.mark.parametrize(
    ("pin", "is_added"),
    [
        ("markdown==3.3.7", False),
        ("Markdown<3.5 # old", False),
        ("markdown>3.6,<3.7", True),
        ("markdown", True),
    ],
)
def test_a_pin_that_guidebook_cannot_live_with_is_named(repo, monkeypatch, pin, is_added):
    repo.commit(
        {"mkdocs.yml": "site_name: A", "docs/index.md": "# A", "requirements.txt": f"mkdocs\n{pin}\n"}
    )
    monkeypatch.chdir(repo.path)
    output = guidebook("init", ".", "--host", "github").output
    assert ("guidebook" in (repo.path / "requirements.txt").read_text()) == is_added
    assert ("Guidebook needs markdown>=" in output) != is_added

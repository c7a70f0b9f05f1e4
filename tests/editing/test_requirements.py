"""Which theme pip installs from the `requirements.txt` that `init` writes."""

import re
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest

from tests.support.repos import write
from tests.support.sites import ROOT, guidebook, snapshot


@pytest.fixture
def install(tmp_path):
    """Install a site's requirements from a folder of small wheels, and return the theme's files."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    releases = {"mkdocs-material": "9.7.0", "mkdocs-materialx": "10.2.3", "mkdocs-guidebook": "1.0"}
    index = tmp_path / "index"
    index.mkdir()
    for name, version in releases.items():
        stem = f"{name.replace('-', '_')}-{version}"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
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
    [line] = re.findall(
        r"add (\S+) to requirements.txt, in place of any line that names mkdocs-material", init(site)
    )
    with (site.path / "requirements.txt").open("a") as file:
        file.write(f"{line}\n")
    assert install(site, "after") == ["mkdocs-materialx"]
    assert "requirements.txt" not in init(site)


def test_a_site_on_materialx_never_gets_material(site, install):
    init(site.make({"a.md": "# A"}, mkdocs={"theme": "materialx"}))
    assert install(site, "fresh") == ["mkdocs-materialx"]

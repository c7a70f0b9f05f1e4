import shutil

import pytest

from tests.support.repos import Repo
from tests.support.sites import FIXTURES, Site, guidebook


@pytest.fixture(scope="session")
def in_place(tmp_path_factory):
    """Runs `init .` in a checkout of one of the websites, and builds. Gives the site, and what init said."""

    def take_over(name, files=None):
        folder = shutil.copytree(FIXTURES / "websites" / name, tmp_path_factory.mktemp(name) / "checkout")
        Repo(folder).commit(files)
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            result = guidebook("init", ".")
        assert result.status == 0, result.output
        return Site(folder).build(), result.output

    return take_over


@pytest.fixture(scope="session")
def harbour_and_output(in_place):
    return in_place("docusaurus", {".gitignore": b"build\r\n/.cache"})


@pytest.fixture(scope="session")
def harbour(harbour_and_output):
    return harbour_and_output[0]

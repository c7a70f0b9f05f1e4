"""A site in the repository that it publishes, in a checkout that has only part of it."""

import shutil

import pytest

from tests.support.repos import Repo, git
from tests.support.sites import Site


@pytest.fixture
def origin(site, cache):
    site.make(
        files={"guides/a.md": "# One", "content/index.md": ""},
        source={"repo": ".", "path": "guides", "release_ref": "release-{major}.{minor}"},
        versions={"from": "up"},
    )
    repo = Repo(site.path, {".gitignore": "site\n"})
    repo.git("branch", "release-1.0")
    site.update()
    repo.commit({"guides/a.md": "# Two"})
    shutil.rmtree(cache)
    return repo


def clone(origin, *flags):
    git(origin.path.parent, "clone", "--quiet", *flags, origin.url, "clone")
    return Site(origin.path.parent / "clone")


@pytest.mark.parametrize("flags", [["--depth=1"], ["--single-branch"], []])
def test_releases_that_the_checkout_lacks_come_from_its_origin(origin, flags):
    site = clone(origin, *flags)
    git(site.path, "update-ref", "-d", "refs/remotes/origin/release-1.0")
    assert site.build().texts("/v1.0/a/", "h1") == ["One"]
    assert "no longer pinned" not in site.update()
    origin.git("branch", "--delete", "--force", "release-1.0")
    assert "v1.0: no longer pinned" in site.update()


def test_without_its_origin_nothing_is_retired(origin):
    site = clone(origin, "--depth=1")
    shutil.rmtree(origin.path)
    before = (site.path / "guidebook.lock").read_bytes()
    for result in (site.try_build(), site.command("update")):
        assert (result.status, "fetch-depth: 0" in result.output, "guidebook update" in result.output) == (
            2,
            True,
            False,
        )
    assert (site.path / "guidebook.lock").read_bytes() == before

"""These tests run on real repositories, in the folder that GUIDEBOOK_CORPUS names."""

import os
from pathlib import Path

import pytest

from tests.support.repos import git


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("GUIDEBOOK_CORPUS"):
        pytest.skip("GUIDEBOOK_CORPUS is not set")
    return Path(os.environ["GUIDEBOOK_CORPUS"]).resolve()


@pytest.fixture(autouse=True)
def _all_cores(monkeypatch):
    monkeypatch.delenv("GUIDEBOOK_JOBS")


@pytest.fixture
def checkout(corpus, tmp_path):
    def clone(name, branch):
        git(tmp_path, "clone", "--quiet", "--branch", branch, corpus / f"{name}.bundle", name)
        return tmp_path / name

    return clone


@pytest.fixture
def github(corpus, tmp_path, instead_of):
    """The real URLs lead to the bundles."""
    for name, url in [
        ("volcano", "https://github.com/volcano-sh/volcano"),
        ("volcano-website", "https://github.com/volcano-sh/website"),
        ("hami-website", "https://github.com/Project-HAMi/website"),
    ]:
        git(tmp_path, "clone", "--quiet", "--mirror", corpus / f"{name}.bundle", f"{name}.git")
        instead_of(url, tmp_path / f"{name}.git")

import logging
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repos import Repo
from tests.support.sites import ROOT, Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

HOST_VARIABLES = (
    "GUIDEBOOK_",
    "GITHUB_",
    "CF_PAGES",
    "GIT_CONFIG",
    "GIT_AUTHOR_",
    "GIT_COMMITTER_",
    "CONTEXT",
    "DEPLOY_PRIME_URL",
    "REVIEW_ID",
    "URL",
)


def pytest_terminal_summary(terminalreporter):
    skipped = [
        each for each in terminalreporter.stats.get("skipped", ()) if "GUIDEBOOK_CORPUS" in str(each.longrepr)
    ]
    if skipped:
        terminalreporter.write_line(
            f"{len(skipped)} corpus tests were skipped, because GUIDEBOOK_CORPUS is not set"
        )


@pytest.fixture(scope="session", autouse=True)
def _environment(tmp_path_factory):
    """No setting of the machine reaches a test, and git reaches nothing but files and loopback."""
    folder = tmp_path_factory.mktemp("environment")
    (folder / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.org\n[advice]\ndetachedHead = false\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith(HOST_VARIABLES) and name != "GUIDEBOOK_CORPUS"
        ]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_ALLOW_PROTOCOL", "file:http")
        patch.setenv("NO_MKDOCS_2_WARNING", "1")
        patch.setenv("NO_PROXY", "*")
        # Shared, so that the theme's templates are compiled once.
        patch.setenv("GUIDEBOOK_CACHE_DIR", str(folder / "cache"))
        patch.setenv("GUIDEBOOK_JOBS", "1")
        logging.getLogger("mkdocs").setLevel(logging.INFO)
        yield


@pytest.fixture
def tmp_path(tmp_path, request):
    """pytest's `tmp_path`, emptied after a test that passes. A whole run would otherwise leave some 7 GB.

    The folder itself stays. If it were removed, as `tmp_path_retention_policy` does, the next test would get
    the same path, and find the earlier test's repositories in the shared cache.
    """
    failures = request.session.testsfailed
    yield tmp_path
    if request.session.testsfailed == failures:
        shutil.rmtree(tmp_path, ignore_errors=True)
        tmp_path.mkdir(exist_ok=True)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "project")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A cache that only this test uses."""
    monkeypatch.setenv("GUIDEBOOK_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def instead_of(monkeypatch):
    """Have a forge's URL lead to a local repository."""

    def redirect(url, local):
        count = int(os.environ.get("GIT_CONFIG_COUNT", 0))
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{count}", f"url.{local}.insteadOf")
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{count}", url)
        monkeypatch.setenv("GIT_CONFIG_COUNT", str(count + 1))

    return redirect


@pytest.fixture(scope="session")
def need():
    """A program that `tests/tools/install` provides. Without it, CI fails and other machines skip."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
        return found

    return find


@pytest.fixture(scope="session")
def hugo(need):
    return need("hugo", str(ROOT / "tests/tools/conda/bin/hugo"))


@pytest.fixture(scope="module")
def browser(need):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        executable = need("chromium", "chromium-browser", "google-chrome")
        # No name resolves, so nothing leaves this machine.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"
        launched = playwright.chromium.launch(executable_path=executable, args=[offline])
        yield launched
        launched.close()

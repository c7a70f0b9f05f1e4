import time
from contextlib import contextmanager
from functools import partial

import pytest

from tests.support.repos import PNG, write
from tests.support.servers import eventually, mkdocs_serve, text_at


@contextmanager
def serving(site, log):
    with mkdocs_serve(site, log) as origin:
        yield partial(text_at, origin)


@pytest.fixture
def served(site, tmp_path):
    """The hardest case: the source is the project's own folder, which also holds the cache."""
    files = {"a.md": "# First\n![](img/i.png)", "img/i.png": PNG, "deep/b.md": "# B"}
    options = {
        "languages": ["en", "zh"],
        "versions": {"names": ["latest", "v1"]},
        "redirects": {"old": "a"},
        "host": "netlify",
    }
    site.make(files=files, source={"repo": "."}, **options)
    with serving(site, tmp_path / "log") as get:
        yield get, tmp_path / "log"


def test_serve_reloads_survives_errors_and_never_loops(site, served):
    get, log = served
    assert "First" in get("/zh/a/") and "404" in get("/v1/") and "url=../a/" in get("/old/")

    write(site.path, {"a.md": "# Second\n[x](gone.md)"})
    eventually(lambda: "Second" in get("/zh/a/"))
    assert "error broken-link" in log.read_text()

    write(site.path, {"deep/b.zh.md": "# 译文"})
    eventually(lambda: "译文" in get("/zh/deep/b/"))

    good = site.config_file.read_text()
    site.config_file.write_text(good.replace("languages", "langauges"))
    eventually(lambda: 'did you mean "languages"' in log.read_text())
    site.config_file.write_text(good.replace("site_name: Test", "site_name: Mended"))
    eventually(lambda: "Mended" in get("/a/"))

    time.sleep(1.5)
    builds = log.read_text().count("Building documentation")
    time.sleep(2)
    assert log.read_text().count("Building documentation") == builds <= 7
    assert "Traceback" not in log.read_text()


def test_included_files_and_components_are_watched(site, tmp_path):
    upstream = {
        "mkdocs.yml": "site_name: Up",
        "docs/a.md": '# First\n--8<-- "code/x.txt"',
        "code/x.txt": "Old",
    }
    site.make(upstream, files={"components/other.j2": "x"}, source={"format": "mkdocs", "path": "docs"})
    with serving(site, tmp_path / "log") as get:
        site.change({"code/x.txt": "Changed"})
        eventually(lambda: "Changed" in get("/a/"))
        write(site.path, {"components/snippet.j2": "Replaced"})
        eventually(lambda: "Replaced" in get("/a/"))


def test_serve_follows_the_first_correction_of_a_site(site, repo, tmp_path):
    repo.commit({"a.md": "# First\n\nGive ducks bread.\n"})
    site.make(source={"repo": repo.url})
    patch = "--- a/a.md\n+++ b/a.md\n@@ -1,3 +1,3 @@\n # First\n \n-Give ducks bread.\n+Give ducks peas.\n"
    with serving(site, tmp_path / "log") as get:
        for food in ("peas", "oats"):
            write(site.path, {"corrections/up/food.patch": patch.replace("peas", food)})
            eventually(lambda food=food: f"Give ducks {food}" in get("/a/"))

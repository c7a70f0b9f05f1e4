import posixpath
import re
import shutil
import time
from contextlib import contextmanager, suppress
from functools import partial
from random import Random

import httpx
import pytest

from tests.support.repos import PNG, write
from tests.support.servers import eventually, mkdocs_serve, text_at
from tests.support.sites import Site, snapshot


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
    eventually(lambda: "error broken-link" in log.read_text())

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


def test_serve_notices_that_git_no_longer_ignores_a_guide(site, repo, tmp_path):
    repo.commit({"docs/a.md": "# First", ".gitignore": "*.local.md"})
    write(repo.path, {"docs/b.local.md": "# Second"})
    with serving(site.make(source={"repo": str(repo.path), "path": "docs"}), tmp_path / "log") as get:
        eventually(lambda: "git ignores it" in (tmp_path / "log").read_text())
        time.sleep(1)
        repo.git("add", "--force", "docs/b.local.md")
        eventually(lambda: "Second" in get("/b.local/"))


HOLDING_HOOK = """
import pathlib, time

def on_post_page(output, page, **_):
    while page.url == "slow/" and pathlib.Path(__file__).with_name("hold").exists():
        time.sleep(0.02)
"""


def test_a_page_is_served_before_the_site_is_built(site, tmp_path):
    post = "---\ndate: 2026-01-02\nimage: i.png\n---\n# Tide tables"
    files = {"hook.py": HOLDING_HOOK, "hold": "", "content/blog/p.md": post, "content/blog/i.png": PNG}
    upstream = {"a.md": "# First\n[x](gone.md)", "slow.md": "# Slow"}
    site.make(upstream, files=files, blog="blog", mkdocs={"hooks": ["hook.py"]})
    with serving(site, tmp_path / "log") as get:
        page, posts = get("/a/"), get("/blog/")
        assert "broken-link" in page and "Slow" in page and "Tide tables" in posts
        assert ".gb-notice" in get("/" + re.search(r"assets/stylesheets/guidebook\.\w+\.css", page)[0])
        assert " pages in " not in (tmp_path / "log").read_text()
        (site.path / "hold").unlink()
        assert "Slow" in get("/search/index.json")


def test_without_live_reload_the_whole_site_is_built_first(site, tmp_path):
    with mkdocs_serve(site.make({"a.md": "# First"}), tmp_path / "log", "--no-livereload") as origin:
        assert "First" in text_at(origin, "/search/index.json")


def test_addresses_are_answered_as_a_host_would(site, tmp_path):
    site.make({"a.md": "# First", "池 塘.md": "# Pond"})
    with mkdocs_serve(site, tmp_path / "log") as origin:
        assert httpx.get(f"{origin}/a").headers["location"] == "/a/"
        assert "Pond" in text_at(origin, "/池 塘/")
        for path in ("/nothing/", "/%2e%2e/log", "/a/%00", "/..%5clog"):
            assert httpx.get(origin + path, timeout=30).status_code == 404


def served_folder(log):
    (folder,) = log.parent.glob("mkdocs_*")
    return folder


def test_after_random_edits_the_served_site_equals_a_cold_build(site, tmp_path):
    random, names = Random(5), ["a", "b", "birds/coot", "birds/heron", "fish/pike"]

    def text(name, step):
        link = posixpath.relpath(f"{random.choice(names)}.md", posixpath.dirname(name) or ".")
        weight = f"---\nweight: {random.randrange(9)}\n---\n" if random.random() < 0.5 else ""
        words = " ".join(f"w{random.random()}" for _ in range(20))
        return (
            f"{weight}# First {name} {step}\n\n## Part {random.randrange(3)}\n\n{words} [on]({link}#part-1)\n"
        )

    site.make({f"{name}.md": text(name, 0) for name in names}, languages=["en", "zh"], llms=True)
    for name in ("edited", "cold"):
        (tmp_path / name).mkdir()
    with mkdocs_serve(site, tmp_path / "edited/log") as origin:
        for step in range(1, 15):
            name = random.choice(names)
            file = f"{name}{random.choice(['', '', '.zh'])}.md"
            site.change(
                {
                    file: None
                    if name != "a" and random.random() < 0.15 and (site.path / "up" / file).exists()
                    else text(name, step)
                }
            )
            text_at(origin, f"{random.choice(['', '/zh'])}/{random.choice([name, name, 'a'])}/")
            time.sleep(random.choice([0, 0, 0.1, 0.7]))
        shutil.copytree(site.path / "up", tmp_path / "twin/up")
        shutil.copytree(site.path / "content", tmp_path / "twin/content")
        shutil.copy(site.config_file, tmp_path / "twin")
        with mkdocs_serve(Site(tmp_path / "twin"), tmp_path / "cold/log") as other:
            eventually(lambda: " pages in " in (tmp_path / "cold/log").read_text())
            wanted = snapshot(served_folder(tmp_path / "cold/log"))

            def answers(at):
                with httpx.Client(base_url=at, timeout=30) as client:
                    found = {
                        name: client.get(f"/{name}").content
                        for name in wanted
                        if not re.match(r"assets/|.*\.gz", name)
                    }
                return {
                    name: re.sub(rb"livereload\(\d+\)|127\.0\.0\.1:\d+", b"", each)
                    for name, each in found.items()
                }

            cold = answers(other)
            assert len(cold) > 20
            with suppress(AssertionError):
                eventually(lambda: answers(origin) == cold, 30)
            assert answers(origin) == cold
            assert snapshot(served_folder(tmp_path / "edited/log")).keys() == wanted.keys()

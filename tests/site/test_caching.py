import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guidebook.diagrams import engine
from guidebook.errors import TimeLimitError
from guidebook.support import cache as caching
from tests.support.repos import PNG, write
from tests.support.sites import Site, run, snapshot

WARNINGS = dict.fromkeys(["broken-link", "broken-anchor", "missing-image"], "warning")
EDITS = {
    "text": lambda n: {"up/a.md": f"# A\n## Part\nText {n} ![](i.png)"},
    "title": lambda n: {"up/g/b.md": f"# Title {n}\n[a](../a.md#part)"},
    "anchor": lambda n: {"up/a.md": f"# A\n## Part{n or ''}"},
    "translation": lambda n: {"up/a.zh.md": f"# 甲\n## 第{n}节"},
    "image": lambda n: {"up/i.png": PNG + bytes([n])},
    "link": lambda n: {"up/c.md": f"[b](g/b{n or ''}.md)"},
    "page": lambda n: {f"up/g/b{n}.md": f"---\nweight: {n}\n---\n# New"},
    "example": lambda n: {"up/c.md": f"```yaml\na: 1\n{'abc'[n]}: 2\n```"},
    "included": lambda n: {"up/_part.md": f"Part {n}"},
    "imported": lambda n: {"docs/_part.mdx": f"Part {n}"},
    "component": lambda n: {"components/Badge.j2": f"Badge {n}"},
    "original": lambda n: {"up/t.md": f"# T\n## One\nIt takes {n} days.\n## Two\nThen it rests."},
    "own page": lambda n: {"content/index.md": f"# Home\n{n}"},
    "static file": lambda n: {"content/extra.css": f"/* {n} */"},
    "template": lambda n: {
        "theme/main.html": f'{{% extends "base.html" %}}{{% block announce %}}{n} {{{{ nav.pages[1].content }}}}{{% endblock %}}'
    },
}
OPTIONS = {
    "chapter": lambda n: {"chapters": {"g": {"title": f"Chapter {n}"}}},
    "words": lambda n: {"words": {"zh": {"untranslated": f"Notice {n}"}}},
    "url": lambda n: {"url": f"{{language}}/d{n}/{{page}}"},
    "name": lambda n: {"mkdocs": {"site_name": f"Site {n}"}},
    "theme": lambda n: {"mkdocs": {"theme": {"name": "material", "custom_dir": "theme"}}},
}


def small(site, **options):
    return site.make(**{"languages": ["en", "zh"], "checks": WARNINGS, **options})


def with_all_inputs(folder, **options):
    sources = {
        "up": {"repo": "up", "format": "mkdocs"},
        "mdx": {"repo": ".", "path": "docs", "format": "docusaurus", "into": "mdx"},
    }
    return small(Site(folder), sources=sources, **options)


def recorded_site(folder):
    for name in ("text", "title", "image", "template", "included", "imported", "component", "original"):
        write(folder, EDITS[name](0))
    files = {
        "up/mkdocs.yml": "site_name: Up\ndocs_dir: .\nexclude_docs: _*",
        "up/s.md": '# S\n--8<-- "_part.md"',
        "up/t.zh.md": "# 题\n## 一\n需要 0 天。\n## 二\n然后休息。",
        "docs/m.mdx": "import Part from './_part.mdx'\n\n# M\n\n<Part/>\n\n<Badge/>",
    }
    write(folder, files)
    site = with_all_inputs(folder)
    site.update()
    return site.build()


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    ("edit", "address", "text"),
    [
        ("included", "/s/", "Part 1"),
        ("imported", "/mdx/m/", "Part 1"),
        ("component", "/mdx/m/", "Badge 1"),
        ("original", "/zh/t/", "本节译文落后于原文"),
    ],
)
def test_a_page_follows_an_edit_to_another_file(tmp_path, jobs, edit, address, text):
    site = recorded_site(tmp_path)
    assert text not in site.html(address)
    write(tmp_path, EDITS[edit](1))
    environment = os.environ | {"GUIDEBOOK_JOBS": jobs, "GUIDEBOOK_START_METHOD": "spawn"}
    result = run("mkdocs", "build", "-f", site.config_file, env=environment)
    assert result.status == 0, result.output
    site.build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "empty")}, site_dir=str(tmp_path / "cold"))
    assert text in site.html(address)
    assert snapshot(site.out) == snapshot(tmp_path / "cold")


@given(st.lists(st.tuples(st.sampled_from([*EDITS, *OPTIONS]), st.integers(0, 2)), min_size=4, max_size=6))
@settings(max_examples=8)
def test_an_incremental_build_equals_a_cold_one(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("site")
    site, options = recorded_site(folder), {}
    for name, number in steps:
        write(folder, EDITS[name](number) if name in EDITS else {})
        options |= OPTIONS[name](number) if name in OPTIONS else {}
        warm = with_all_inputs(folder, **options).try_build()
    elsewhere = tmp_path_factory.mktemp("cold")
    cold = site.try_build({"GUIDEBOOK_CACHE_DIR": str(elsewhere / "cache")}, site_dir=str(elsewhere / "site"))
    assert snapshot(site.out) == snapshot(elsewhere / "site")
    assert warm.output.splitlines()[:-1] == cold.output.splitlines()[:-1]


@pytest.fixture
def many(site, cache):
    pages = {
        f"g{n % 3}/p{n}.md": f"# Page {n}\n```mermaid\ngraph TD\nA --> B{n % 2}\n```\n```yaml\na: {n}\n```"
        for n in range(70)
    }
    return small(site.change(pages), files={"content/index.md": "# Home"})


def test_serial_forked_and_spawned_builds_are_identical(many, tmp_path):
    many.configure(llms=True)
    results = []
    for name, variables in {
        "serial": {},
        "fork": {"GUIDEBOOK_JOBS": "2"},
        "spawn": {"GUIDEBOOK_JOBS": "2", "GUIDEBOOK_START_METHOD": "spawn"},
    }.items():
        environment = os.environ | variables | {"GUIDEBOOK_CACHE_DIR": str(tmp_path / f"{name}-cache")}
        result = run("mkdocs", "build", "-f", many.config_file, "-d", tmp_path / name, env=environment)
        assert result.status == 0, result.output
        results.append(snapshot(tmp_path / name))
    assert results[0] == results[1] == results[2]
    assert (tmp_path / "spawn/zh/g1/p1/index.md").read_text().startswith("# Page 1\n")


def test_a_single_edition_is_rendered_in_the_main_process(site):
    hook = "import os\ndef on_post_page(output, **_): return f'{output}<!--{os.getpid()}-->'"
    site.make({"a.md": "# A"}, files={"hook.py": hook}, mkdocs={"hooks": ["hook.py"]}, llms=True)
    assert site.build({"GUIDEBOOK_JOBS": "2"}).html("/a/").endswith(f"<!--{os.getpid()}-->")


def test_only_what_changed_is_written(many):
    def stamps():
        return {
            path.relative_to(many.out).as_posix(): path.stat().st_mtime_ns
            for path in many.out.rglob("*")
            if path.is_file()
        }

    many.build()
    before = stamps()
    assert many.build() and stamps() == before
    (many.out / "stray.html").touch()
    (many.out / "g1/p1/index.html").write_text("tampered")
    many.change({"g0/p0.md": "# Page 0\nEdited."}).build()
    changed = {name for name, stamp in stamps().items() if stamp != before.get(name)}
    edited = {
        root + name
        for root in ("", "zh/")
        for name in ("g0/p0/index.html", "search/index.json", "search/text-0.json")
    }
    assert changed == {*edited, "g1/p1/index.html", "guidebook-manifest.json"}


def test_damaged_entries_are_rebuilt(many, cache):
    expected = snapshot(many.build().out)
    for number, path in enumerate(cache.glob("render/*")):
        content = path.read_bytes()
        path.write_bytes([b"", content[:-3], content.replace(b"Page", b"Evil")][number % 3])
    shutil.rmtree(many.out)
    assert snapshot(many.build().out) == expected


def test_two_builds_share_one_cache(site, repo, cache, tmp_path):
    repo.commit({f"p{n}.md": f"# Page {n}" for n in range(30)})
    site.make(source={"repo": repo.url})
    builds = [
        subprocess.Popen(
            [sys.executable, "-m", "mkdocs", "build", "-q", "-f", site.config_file, "-d", tmp_path / name]
        )
        for name in "ab"
    ]
    assert [build.wait() for build in builds] == [0, 0]
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")


def test_the_cache_does_not_grow_without_bound(site, cache, monkeypatch):
    monkeypatch.setattr(caching, "_SPARE_BYTES", 0)
    counts = [
        len(list(site.make({"a.md": f"# Title {n}"}).build() and cache.glob("render/*"))) for n in range(3)
    ]
    assert counts[0] >= counts[1] >= counts[2]


def test_pruning_deletes_only_what_guidebook_made(site, repo, cache):
    repo.commit({"a.md": "# A"})
    site.make(source={"repo": repo.url}).build()
    ours = [*cache.glob("git/*.git"), *cache.glob("render/*")]
    theirs = ["git/mine.git/HEAD", f"git/{'a' * 24}.git/HEAD", "render/film.blend", f"render/{'b' * 24}"]
    write(cache, dict.fromkeys(theirs, "not Guidebook's"))
    for path in [*cache.glob("git/*"), *cache.glob("render/*")]:
        os.utime(path, (0, 0))
    caching.Cache(cache).prune()
    assert [name for name in theirs if (cache / name).exists()] == theirs
    assert ours and not any(path.exists() for path in ours)


@pytest.mark.parametrize("source", [{}, {"format": "mkdocs"}])
def test_a_diagram_that_timed_out_is_tried_again(site, cache, monkeypatch, source):
    def slow(*_):
        raise TimeLimitError("too slow")

    site.make(
        {"a.md": f"```mermaid\ngraph TD\nSlow --> {len(source)}\n```"},
        source=source,
        checks={"diagram-error": "warning"},
    )
    with monkeypatch.context() as patch:
        patch.setattr(engine, "render", slow)
        assert "too slow" in site.try_build().output
    assert site.build(strict=True).page("/a/").css(".gb-drawing > svg")

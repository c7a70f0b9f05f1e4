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
        "data/Bird list.CSV": "\ufeffBird\r\nDuck,<script>x</script>Oats\r\n",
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
    module.write_text("from pond_tags import TAG\n" + module.read_text().replace("kbd>", "{TAG}>"))
    for tag in ("samp", "strong"):
        (folder / "pond_tags.py").write_text(f"TAG = '{tag}'")
        run("mkdocs", "build", cwd=site.path, env=env)
        assert site.texts("/a/", f"article {tag}") == ["Ctrl", "<b>"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("checks=(", "checks=len or (", '`checks` of the extension "pond" must be a tuple'),
        ("import csv", "import absent", 'the extension "pond" (guidebook_pond:EXTENSION) does not load'),
        ('".csv"', '"*.csv"', 'must be one text such as ".csv"'),
        ('".csv"', '(".csv", ".tsv")', 'must be one text such as ".csv"'),
        ('"csv", ', '"hugo", ', 'adds the format "hugo", which Guidebook has already'),
        (', "open-task": "warning"', "", 'reports "open-task", and does not list it'),
    ],
)
def test_a_faulty_extension_gets_one_message(site, installed, old, new, message):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace(old, new))
    result = run("guidebook", "check", cwd=site.make({"a.md": "TODO"}).path, env=installed[1])
    assert (result.status, message in result.output, "Traceback" in result.output) == (2, True, False)


def test_a_converted_file_reaches_the_site_only_as_its_page(site, installed):
    folder, env = installed
    module = folder / "guidebook_pond.py"
    module.write_text(module.read_text().replace("StringIO(text)", "text.splitlines()[:2]"))
    files = {
        "data/a.csv": "A,B\n[b](b.csv),![b](b.csv) [old](b.csv.bak)\n",
        "data/b.csv.bak": "MARKER",
        "data/b.csv": "A,B\n1,2\nMARKER\n",
        "data/book/book.toml": "",
        "data/book/src/SUMMARY.md": "- [C](c.md)",
        "data/book/src/c.md": "# C\n\n[d](d.csv)\n\n{{#include d.csv}}\n",
        "data/book/src/d.csv": "A,B\n1,2\nMARKER\n",
    }
    sources = {
        "data": {"repo": "data", "format": "csv"},
        "book": {"repo": "data/book", "format": "mdbook", "into": "notes"},
    }
    site.make({"x.md": "# X"}, files=files, sources=sources)
    assert (
        "it is the source of a page"
        in run("guidebook", "check", "--accept", "--all", cwd=site.path, env=env).output
    )
    assert run("mkdocs", "build", cwd=site.path, env=env).status == 0
    assert (site.hrefs("/a/")[0], site.hrefs("/notes/c.html")) == ("/b/", ["/book/src/d/"])
    assert not [
        each
        for each in (site.path / "site").rglob("*.*")
        if each.is_file() and b"MARKER" in each.read_bytes()
    ]


def test_a_link_to_a_converted_file_that_has_moved_names_the_new_one(site, installed):
    birds = "Bird,Food\n" + "".join(f"Duck {number},Oats {number}\n" for number in range(30))
    files = {"data/a.csv": "A\n[Birds](b.csv)\n", "data/b.csv": birds}
    site.make(files=files, sources={"data": {"repo": "data", "format": "csv"}})
    run("guidebook", "update", cwd=site.path, env=installed[1])
    (site.path / "data/b.csv").rename(site.path / "data/ducks.csv")
    assert 'the page is now "ducks.csv"' in run("guidebook", "check", cwd=site.path, env=installed[1]).output


def test_a_mend_replaces_each_occurrence_and_each_line_is_listed(site, installed):
    module = installed[0] / "guidebook_pond.py"
    text = module.read_text().replace("subject=line", 'subject=line, mend=Mend("TODO", "done")')
    module.write_text(text.replace("Figure, ", "Figure, Mend, "))
    site.make({"a.md": "# A\n\nTODO and TODO\n\nOne TODO\n"})
    output = run("guidebook", "fix", cwd=site.path, env=installed[1]).output
    assert (site.path / "up/a.md").read_text() == "# A\n\ndone and done\n\nOne done\n"
    assert (output.count("TODO becomes done"), "2 findings mended" in output) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "line", "fault"),
    [
        ("escape(key)", "int(key)", 23, "ValueError"),
        ("escape(key)", "__import__('sys').exit()", 23, "SystemExit"),
        ("text=fence.code", "text=1", 18, "faulty Figure"),
        ("text=fence.code", "text=fence.code.encode()", 18, "faulty Figure"),
        ("text=fence.code", "text=chr(0xD83D)", 18, "surrogates"),
        ('"TODO" in line', "line.absent", 30, "AttributeError"),
        ("yield page.finding", "yield 1, page.finding", 31, "no Finding"),
    ],
)
def test_a_failing_fence_or_check_names_its_line_and_the_page(site, installed, old, new, line, fault):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace(old, new))
    site.make({"a.md": "TODO\n\n```keys\nCtrl\n```\n"})
    result = run("guidebook", "check", cwd=site.path, env=installed[1])
    assert result.status and "Traceback" not in result.output
    for part in ('"pond"', f"guidebook_pond.py:{line}:", "up:a.md", fault):
        assert part in result.output


def test_an_extension_sees_a_diagram_before_it_is_drawn(site, installed):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace('"keys"', '"mermaid"'))
    site.make({"a.md": "# A\n```mermaid\n```\n"})
    assert "keys-empty" in run("guidebook", "check", cwd=site.path, env=installed[1]).output


def test_a_link_can_lead_into_a_figure(site, installed):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace("<p>", "<p id='keys'>"))
    site.make({"a.md": "# A\n[Keys](#keys)\n```keys\nCtrl\n```\n"})
    assert "0 errors" in run("guidebook", "check", cwd=site.path, env=installed[1]).output


def test_an_empty_figure_hides_its_fence_and_a_comment_exempts_a_block(site, installed):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace('f"<p>{html}</p>", text=fence.code', '""'))
    ignore = "<!-- guidebook-ignore {} -->\n"
    page = f"---\nweight: 1\n---\n```keys\nMARKER\n```\n\n{ignore.format('keys-empty')}```keys\n```\n\n"
    site.make(
        {"a.md": f"{page}{ignore.format('open-task')}One\nTODO\n\n{ignore.format('broken-link')}TODO\n"}
    )
    output = run("mkdocs", "build", cwd=site.path, env=installed[1]).output
    assert (output.count("open-task"), "keys-empty" in output, "MARKER" in site.html("/a/")) == (
        1,
        False,
        False,
    )


def test_a_converted_page_has_the_date_of_its_last_commit(site, repo, installed, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-02-02T12:00:00Z")
    repo.commit({"a.csv": "Bird,Food\nDuck,Oats\n"})
    site.make(source={"repo": repo.url, "format": "csv"}, last_changed=True)
    assert run("guidebook", "update", cwd=site.path, env=installed[1]).status == 0
    assert "2020-02-02" in (site.path / "guidebook.lock").read_text()


def test_a_fence_keeps_its_tabs_in_the_sites_own_pages(site, installed):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace("fence.code.split()", "fence.code.strip().split('\\t')"))
    site.make(files={"content/a.md": "# A\n\n```keys\nLeft Ctrl\tC\n```\n"})
    assert run("mkdocs", "build", cwd=site.path, env=installed[1]).status == 0
    assert site.texts("/a/", "article kbd") == ["Left Ctrl", "C"]


def test_a_converted_source_without_files_is_reported(site, installed):
    site.make(files={"data/a.tsv": "A"}, sources={"data": {"repo": "data", "format": "csv"}})
    assert "no file ends in .csv" in run("guidebook", "check", cwd=site.path, env=installed[1]).output


def test_a_figure_can_take_a_math_fence_and_hold_a_links_target_beside_a_drawing(site, installed):
    module = installed[0] / "guidebook_pond.py"
    text = module.read_text().replace('"keys"', '"math"')
    module.write_text(text.replace("<p>{html}</p>", "<p id='zz'>{html}</p><svg></svg>"))
    site.make({"a.md": "# A\n\n[Keys](#zz)\n\n```math\nCtrl\n```\n"})
    assert run("mkdocs", "build", "--strict", cwd=site.path, env=installed[1]).status == 0
    assert site.texts("/a/", "article kbd") == ["Ctrl"]


def test_two_extensions_both_see_one_fence(site, installed):
    module = installed[0] / "guidebook_pond.py"
    module.write_text(module.read_text().replace('"keys"', '"yaml"'))
    queues = "queues:\n  a: {guarantee: {cpu: 8}, deserved: {cpu: 2}}"
    site.make({"a.md": f"# A\n```yaml queue-tree\n{queues}\n```\n"})
    assert "queue-bounds" in run("guidebook", "check", cwd=site.path, env=installed[1]).output

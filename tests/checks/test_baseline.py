"""What stays accepted."""

import json

import pytest

from guidebook.diagrams import engine
from guidebook.errors import TextError
from tests.support.repos import write
from tests.support.sites import FIXTURES

DIAGRAM = "```mermaid\ngraph TD\nA --> {}\n```\n"


def as_format_1(site):
    """The baseline as format 1 had it, by the messages that were frozen beside the faults."""
    (site.path / "guidebook.baseline").write_bytes((FIXTURES / "accepted/guidebook.baseline").read_bytes())


@pytest.fixture
def faulty(site):
    files = {
        f"docs/{name}": (FIXTURES / path).read_bytes()
        for name, path in [("a.md", "accepted/page.md"), ("b.md", "examples/page.md")]
    }
    files |= {
        "crd.yaml": (FIXTURES / "examples/crd.yaml").read_bytes(),
        "static/_redirects": "/x /docs/gone\n/y /y\nnonsense",
    }
    files |= {"sidebars.json": '{"docs": ["a", "b", "gone"]}'}
    return site.make(
        files,
        source={"format": "docusaurus", "schemas": "crd.yaml"},
        checks={"example-placeholder": "warning"},
    )


def test_every_kind_of_line_of_format_1_keeps_its_finding_accepted(faulty):
    assert len({each["code"] for each in faulty.findings()}) >= 12
    as_format_1(faulty)
    assert faulty.lines() == []
    faulty.command("check", "--accept")
    assert faulty.lines() == []


def test_a_librarys_wording_does_not_matter(site, cache, monkeypatch, tmp_path):
    site.make({"a.md": DIAGRAM.format("[")}).command("check", "--accept")

    def reworded(*_):
        raise TextError("other words", 1)

    monkeypatch.setattr(engine, "render", reworded)
    monkeypatch.setenv("GUIDEBOOK_CACHE_DIR", str(tmp_path / "empty"))
    assert "other words" in site.lines("--all")[0] and site.lines() == []
    line = json.dumps(["up", "a.md", "diagram-error", "this diagram cannot be drawn: old words", "", 1])
    write(site.path, {"guidebook.baseline": f"format-version 1\n{line}\n"})
    assert site.lines() == []
    assert len(site.change({"a.md": DIAGRAM.format("[") + DIAGRAM.format("(")}).lines()) == 1


def test_a_new_fault_above_an_accepted_one_is_the_one_reported(site):
    site.make({"a.md": DIAGRAM.format("[")}).command("check", "--accept")
    (finding,) = site.change({"a.md": DIAGRAM.format("(") + DIAGRAM.format("[")}).findings()
    assert finding["line"] <= 4


def test_a_new_versions_copy_of_a_page_stays_accepted(site):
    def version(folder, name, sidebars):
        translations = f"i18n/zh/docusaurus-plugin-content-docs/{name}"
        return {
            f"{folder}/a.md": "[x](no.md)",
            f"{translations}/a.md": "[y](nein.md)",
            sidebars: '{"d": ["a", "gone"]}',
        }

    options = {"source": {"format": "docusaurus"}, "versions": {"from": "up"}, "languages": ["en", "zh"]}
    site.make(version("docs", "current", "sidebars.json"), **options).command("check", "--accept")
    site.change(
        version("versioned_docs/version-1", "version-1", "versioned_sidebars/version-1-sidebars.json")
    )
    assert (site.change({"versions.json": '["1"]'}).lines(), len(site.lines("--all"))) == ([], 6)
    assert len(site.change({"versioned_docs/version-1/b.md": "[x](no.md)"}).lines(code="broken-link")) == 1


def test_accepting_keeps_the_entries_of_an_extension_that_is_not_installed(site):
    line = json.dumps(["up", "a.md", "pond-depth", "deep", "", 1])
    site.make({"a.md": "[x](no.md)"})
    write(site.path, {"guidebook.baseline": f"format-version 2\n{line}\n"})
    site.command("check", "--accept")
    assert "pond-depth" in (site.path / "guidebook.baseline").read_text()


def test_an_update_keeps_the_entries_of_a_source_that_a_mistake_leaves_out(site, repo):
    repo.commit({"a.md": "[x](no.md)"})
    repo.git("tag", "v1.0")
    source = {"repo": repo.url, "release_ref": "v{major}.{minor}"}
    site.make(source=source, versions={"names": ["v1.0"]}).update("--accept")
    site.make(source=source, versions={"names": ["v1.1"]}).command("update")
    assert "no.md" in (site.path / "guidebook.baseline").read_text()


@pytest.mark.parametrize("blindness", ["override", "ignored", "unreadable"])
def test_accepting_keeps_what_it_cannot_see(site, tmp_path, monkeypatch, blindness):
    site.make({"a.md": "[x](no.md)"}).command("check", "--accept")
    with monkeypatch.context() as patch:
        if blindness == "override":
            write(tmp_path, {"other/a.md": "# A"})
            patch.setenv("GUIDEBOOK_SOURCE_UP_REPO", str(tmp_path / "other"))
        elif blindness == "ignored":
            site.configure(checks={"broken-link": "ignore"})
        else:
            site.change({"a.md": b"\xff"})
        assert site.command("check", "--accept").status == 0
    assert site.make({"a.md": "[x](no.md)"}).lines() == []


@pytest.mark.parametrize("new", ["feed/index.md", "feed/README.md", "feed.markdown"])
def test_a_finding_stays_accepted_through_a_rename_that_keeps_the_address(site, repo, new):
    text = "# Feed\n\n![Peas](/absent.png)"
    repo.commit({"feed.md": text})
    repo.git("branch", "release-1.0")
    source = {"repo": repo.url, "release_ref": "release-{major}.{minor}"}
    site.make(source=source, versions={"from": "up"}).update("--accept")
    repo.commit({"feed.md": None, new: text})
    assert "stays" not in site.update("--hold-back")
    assert site.lines() == []

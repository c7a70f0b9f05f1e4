"""Pages that upstream owns."""

import pytest

COPY = "# Auto Discovery Guide\n\nIt finds the nodes.\n\n## Limits\n\nOnly one fabric is known."


@pytest.fixture
def replacing(site):
    sources = {"web": {"repo": "web"}, "up": {"repo": "up", "replace": True}}
    return site.make({"a.md": "# Usage\n\nIt finds the nodes."}, files={"web/a.md": COPY}, sources=sources)


def test_a_page_gets_another_title_label_description_and_place(site):
    override = {
        "title": {"en": "Discovery", "zh": "发现"},
        "label": "Find",
        "description": "How.",
        "weight": -1,
    }
    site.make(
        {"guide/a.md": "# A", "guide/b.md": "# Usage\n[Top](#usage)"},
        pages={"guide/b": override},
        languages=["en", "zh"],
    ).build(strict=True)
    assert site.nav("/guide/a/")[-1] == {"Guide": ["Find", "A"]}
    assert site.texts("/guide/b/", "h1#usage")[0].startswith("Discovery")
    assert site.texts("/zh/guide/b/", "h1")[0].startswith("发现")
    assert site.texts("/guide/b/", "title") == ["Discovery - Test"]
    assert site.page("/guide/b/").css_first("meta[name=description]").attrs["content"] == "How."


def test_an_override_that_names_no_page_is_reported(site):
    result = site.make({"usage.md": "# Usage"}, pages={"usages": {"title": "Use"}}).command("check")
    assert result.status == 2
    assert 'pages.usages: no edition has a page "usages"; did you mean "usage"?' in result.output


def test_update_says_what_only_the_replaced_copy_has(replacing):
    said = 'a.md is replaced, and only it has the title "Auto Discovery Guide", the section "Limits"'
    assert said in replacing.update()


def test_an_edit_to_a_replaced_file_is_reported(replacing):
    replacing.update()
    assert replacing.findings() == []
    (replacing.path / "web/a.md").write_text(COPY.replace("one", "this"))
    assert replacing.lines() == [
        "a.md:1 page-replaced: this file was edited, but is not published: another source replaces it; "
        "edit up:a.md"
    ]

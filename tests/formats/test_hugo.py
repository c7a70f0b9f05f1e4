import pytest

from tests.support.sites import FIXTURES, Site


@pytest.fixture(scope="module")
def taken_over(tmp_path_factory):
    return Site.from_init(tmp_path_factory.mktemp("site"), FIXTURES / "hugo").build()


def test_addresses(taken_over):
    english = [each for each in taken_over.addresses() if each.startswith("/en/")]
    assert english == [
        "/en/docs/",
        "/en/docs/basics/",
        "/en/docs/bundle/",
        "/en/docs/cargo/",
        "/en/docs/lifting/",
        "/en/docs/my-page/",
        "/en/docs/v1-2/",
        "/en/docs/v1-2/old/",
        "/en/fixed/",
    ]
    assert {"/zh/fixed/", "/zh/docs/only/", "/zh/docs/v1-2/old/"} <= set(taken_over.addresses())
    assert taken_over.redirect("/") == "/en/docs/"
    assert taken_over.redirect("/en/former/") == "/en/docs/lifting/"
    assert taken_over.findings("--all") == []


def test_menus_give_chapters_in_each_language(taken_over):
    assert taken_over.nav("/en/docs/basics/")[0] == {"Basics": ["Harbour", "Bundle", "Short"]}
    assert taken_over.nav("/zh/docs/basics/")[0] == {"基础": ["Harbour", "Bundle", "起重机"]}
    assert taken_over.nav("/en/docs/cargo/")[1] == {"Cargo": ["Fixed"]}
    assert taken_over.texts("/en/docs/", ".gb-menu--version a") == ["latest", "v1.2"]


def test_refs_and_bundles(taken_over):
    assert taken_over.hrefs("/zh/docs/bundle/") == ["/zh/docs/lifting/", "/zh/fixed/", "/zh/docs/my-page/"]
    assert taken_over.texts("/en/docs/bundle/", "figcaption") == ["A buoy"]
    assert taken_over.dead_links() == []


def test_sections_and_weights_without_a_menu(site):
    def page(title, weight):
        return f"---\ntitle: {title}\nweight: {weight}\n---\n"

    files = {
        "content/docs/a/_index.md": page("A", 2),
        "content/docs/a/x.md": page("X", 1),
        "content/docs/b.md": page("B", 1),
    }
    site.make(
        {"hugo.toml": "", **files, "content/docs/b.zh.md": page("乙", 1)},
        source={"format": "hugo"},
        languages=["en", "zh"],
    )
    site.change({"hugo.toml": "[languages.en]\n[languages.zh]"}).build()
    assert (site.nav(), site.nav("/zh/")) == (["B", {"A": ["X"]}], ["乙", {"A": ["X"]}])

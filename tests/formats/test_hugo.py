import pytest

from tests.support.repos import write
from tests.support.sites import FIXTURES, Site


@pytest.fixture(scope="module")
def taken_over(tmp_path_factory):
    return Site.from_init(tmp_path_factory.mktemp("site"), FIXTURES / "hugo").build()


def test_addresses(taken_over):
    english = [each for each in taken_over.addresses() if each.startswith("/en/")]
    assert english == [
        "/en/",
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
    assert taken_over.redirect("/") == "/en/"
    assert taken_over.redirect("/en/former/") == "/en/docs/lifting/"
    assert {each["code"] for each in taken_over.findings("--all")} == {"page-empty"}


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


ADDRESSES = """
    [uglyURLs]
    notes = true
    [permalinks.page]
    blog = "/news/:year/:month/:slug/"
    ref = "/r/:sections[1:]/:contentbasename/"
"""


def test_addresses_are_those_of_hugo_0_162(site):
    pages = {
        "docs/a - b": ("", "/docs/a---b/"),
        "docs/C++ & Go!": ("", "/docs/c++--go/"),
        "docs/über (1)": ("", "/docs/über-1/"),
        "docs/v1.2.3": ("", "/docs/v1.2.3/"),
        "docs/x": ("slug: My Slug", "/docs/my-slug/"),
        "docs/u": ("url: /Else/Where/", "/Else/Where/"),
        "docs/b/index": ("slug: bee", "/docs/bee/"),
        "notes/n": ("", "/notes/n.html"),
        "blog/q/index": ("date: 2021-11-30T23:00:00-05:00\nslug: Q", "/news/2021/11/q/"),
        "ref/a/b": ("", "/r/b/"),
    }
    files = {f"content/{name}.md": f"---\ntitle: {name}\n{meta}\n---\n" for name, (meta, _) in pages.items()}
    source = {"format": "hugo", "standalone_pages": True}
    site.make(files | {"hugo.toml": ADDRESSES}, source=source, url="docs/{page}").build()
    assert [site.texts(address, "h1") for _, address in pages.values()] == [[name] for name in pages]


def test_json_front_matter_names_and_withholds(site):
    files = {"a.md": '{\n  "title": "Quay"\n}\nText', "b.md": '{"draft": true}\nText', "c.md": '{"x": 1}\n'}
    site.make(
        {"hugo.toml": "", **{f"content/{name}": files[name] for name in files}}, source={"format": "hugo"}
    )
    assert site.build().addresses() == ["/", "/a/", "/c/"]
    assert (site.texts("/a/", "h1"), site.texts("/c/", "article p")) == (["Quay"], ['{"x": 1}'])


def test_what_only_upstreams_code_or_hosts_could_give_is_named(site):
    files = {
        "hugo.toml": "",
        "content/docs/a.md": "# A",
        "content/docs/_content.gotmpl": "{{ .AddPage }}",
        "layouts/index.redirects": "/a /b",
        ".gitmodules": '[submodule "api"]\n\tpath = content/docs/api\n\turl = ../api',
    }
    assert sorted(
        line.partition(": ")[0] for line in site.make(files, source={"format": "hugo"}).lines()
    ) == [
        ".gitmodules:2 setting-ignored",
        "content/docs/_content.gotmpl:1 unsupported-syntax",
        "layouts/index.redirects:1 setting-ignored",
    ]


def test_a_language_whose_folder_is_missing_has_no_pages_of_its_own(site):
    files = {
        "hugo.yaml": "languages: {en: {contentDir: content/en}, ja: {contentDir: content/ja}}",
        "content/en/docs/a.md": "# A",
        "content/en/about.md": "# About",
    }
    site.make(files, source={"format": "hugo", "standalone_pages": True}, languages=["en", "ja"])
    assert site.build().addresses() == ["/", "/a/", "/about/", "/ja/", "/ja/a/", "/ja/about/"]


def test_the_menu_that_most_pages_are_in_gives_the_order(site):
    files = {
        f"content/docs/user/{name}.md": f"---\ntitle: {name}\nmenu: {{main: {{parent: visit, weight: {weight}}}}}\n---\nText"
        for weight, name in enumerate(["Walk", "Feed", "Away"], 1)
    }
    site.make(
        files | {"hugo.yaml": "menu: {main: [{identifier: visit, name: For visitors}]}"},
        source={"format": "hugo"},
    )
    assert site.build().nav() == [{"For visitors": ["Walk", "Feed", "Away"]}]


def test_the_lead_is_what_the_layout_prints_above_the_text(site):
    meta = "---\ntitle: T\ndescription: See [b](/docs/b/) <i>\nlead: A *star* <b>\n---\nText"
    files = {
        "hugo.toml": "",
        "layouts/docs/single.html": '{{ partial "top.html" . }}{{ .Content }}{{ .Params.lead }}',
        "layouts/partials/top.html": "{{ with .Description }}{{ . | markdownify }}{{ end }}",
        "layouts/_default/single.html": '<meta content="{{ .Description }}">{{ .Params.lead }}{{ .Content }}',
        "layouts/_default/list.html": "{{ range .Pages }}{{ .Description }}{{ end }}{{ .Content }}",
        **{f"content/{name}.md": meta for name in ("docs/b", "docs/a", "docs/c/_index", "about")},
    }
    site.make(files, source={"format": "hugo", "standalone_pages": True}, url="docs/{page}").build()
    assert site.texts("/docs/a/", "article h1, article p") == ["T", "See b", "Text"]
    assert site.hrefs("/docs/a/", ".gb-page-lead a") == ["/docs/b/"]
    assert site.texts("/about/", ".gb-page-lead") == ["A *star* <b>"]
    assert site.texts("/docs/c/", ".gb-page-lead") == []


def test_formulas_in_html_and_comments_in_front_matter(site):
    files = {
        "hugo.toml": "markup.goldmark.extensions.passthrough.enable = true",
        "content/a.md": '---\n# Note\n---\n<div title="$a$">\n$$x &lt; y$$ and \\(z\\) <code>$b$</code> $5 or $6\n</div>',
    }
    site.make(files, source={"format": "hugo"}).build()
    assert (site.texts("/a/", "article math"), site.texts("/a/", "h1")) == (["x<y", "z"], ["A"])
    assert site.texts("/a/", "article div[title='$a$']")[0].endswith("$b$ $5 or $6")


def test_a_section_outside_the_sidebar_lists_no_other_sections(tmp_path):
    files = {
        "hugo.toml": '[[module.imports]]\npath = "github.com/google/docsy"',
        "content/docs/_index.md": "---\ntitle: Docs\n---\nText.",
        "content/docs/faq/_index.md": "---\ntitle: Questions\n---\nText.",
        "content/docs/hid/_index.md": "---\ntitle: Hid\ntoc_hide: true\n---\nText.",
    }
    write(tmp_path / "up", files)
    assert (
        "Questions"
        not in Site.from_init(tmp_path / "out", tmp_path / "up").build().article("/docs/hid/").text()
    )

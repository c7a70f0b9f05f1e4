"""What a source has is published, honoured or named."""

import pytest

from tests.support.repos import write
from tests.support.sites import Site, guidebook

HUGO = {"hugo.toml": 'baseURL = "https://pond.example/"\n[params]\nyear = 2031\n'}


@pytest.mark.parametrize(
    ("template", "call", "shown"),
    [
        ("{{ .Site.Params.year }}", "{{< own >}}", "2031"),
        ('{{ .Get "bird" | upper }}', '{{< own bird="coot" >}}', "COOT"),
        ('{{ if eq (.Get 0) "a" }}one{{ else }}other{{ end }}', "{{< own b >}}", "other"),
        ("{{ range site.Data.birds }}{{ .name }};{{ end }}", "{{< own >}}", "Coot;Teal;"),
    ],
)
def test_init_translates_a_simple_shortcode(tmp_path, template, call, shown):
    files = {
        "layouts/shortcodes/own.html": template,
        "data/birds.yaml": "[{name: Coot}, {name: Teal}]",
        "content/docs/a.md": f"---\ntitle: A\n---\nSeen: {call}",
    }
    write(tmp_path / "up", HUGO | files)
    site = Site.from_init(tmp_path / "out", tmp_path / "up").build()
    assert site.texts("/docs/a/", "article > p") == [f"Seen: {shown}"]


def test_init_names_another_generator_and_its_unread_files(tmp_path):
    files = {"docs/conf.py": "", "docs/a.rst": "A", "docs/b.rst": "B", "docs/c.md": "# C"}
    write(tmp_path / "up", files)
    output = guidebook("init", tmp_path / "up", "-o", tmp_path / "out").output
    assert "made with Sphinx" in output and "2 files in docs/ left out" in output


@pytest.mark.parametrize(
    "text", ["---\ntitle: Search\n---\n", "---\nreport: x\n---\n", "", "<!-- later -->\n"]
)
def test_a_page_without_text_is_reported(site, text):
    assert site.make({"a.md": text}).lines() == ["a.md:1 page-empty: this page has no text"]


def test_markup_of_an_unknown_kind_is_reported_and_kept_out_of_search(site):
    site.make({"a.md": "# A\n\n{* ../main.py *}"})
    assert [each["code"] for each in site.findings()] == ["unsupported-syntax"]
    assert "main.py" not in site.build().searched()


def test_ordering_keys_order_the_pages(site):
    site.make({"a.md": "---\nnav_order: 3\n---\n# A", "b.md": "---\nsort_rank: 2\n---\n# B"})
    assert site.build().nav()[-2:] == ["B", "A"]


def test_links_of_another_generator_start_at_its_folder(site):
    pages = {
        "docs/.vitepress/config.ts": "",
        "docs/public/logo.png": "png",
        "docs/guide/a.md": "# A\n\n[B](/b.md#ssr-target) ![](/logo.png)",
        "docs/b.md": "# B\n\n## ssr.target",
    }
    assert site.make(pages, source={"path": "docs"}).lines() == []
    assert site.build().hrefs("/guide/a/") == ["/b/#ssrtarget"]


def test_a_shortcode_reads_the_version_from_its_page_address(tmp_path):
    files = {
        "layouts/shortcodes/v.html": '{{- index (split .Page.RelPermalink "/") 2 -}}',
        **{f"content/docs/{name}/a.md": "---\ntitle: A\n---\nGet {{< v >}}" for name in ("1.0.0", "1.1.0")},
    }
    write(tmp_path / "up", HUGO | files)
    site = Site.from_init(tmp_path / "out", tmp_path / "up").build()
    assert site.texts("/docs/1.0.0/a/", "article > p") == ["Get 1.0.0"]


def test_init_names_each_loss_with_its_own_advice(tmp_path):
    pages = {
        "docs/a.md": "# A\n\n{* a.py *}",
        "docs/b.md": "# B\n\n{* b.py *}",
        "docs/c.md": "# C\n\nOn <node>.",
    }
    write(tmp_path / "up", pages)
    lines = guidebook("init", tmp_path / "up", "-o", tmp_path / "out").output.splitlines()
    first, second = lines[lines.index("What the site lacks, largest first:") + 1 :][:2]
    assert "2 files with raw `{*` markup" in first and "on_page_markdown" in first
    assert "1 file with a <placeholder>" in second and "backticks" in second


def test_wildcards_in_nav_list_their_pages(site):
    pages = {
        "mkdocs.yml": "site_name: Pond\nnav:\n- Home: index.md\n- Birds: birds/*\n- notes/0*.md",
        **{
            f"docs/{name}.md": f"# {name[-4:]}"
            for name in ("index", "birds/teal", "birds/coot", "birds/sea/tern")
        },
        "docs/notes/0001.md": "# First",
    }
    site.make(pages, source={"format": "mkdocs"}).build()
    assert site.nav() == ["Home", {"Birds": ["coot", "teal", {"Sea": ["tern"]}]}, "First"]


def test_macros_keep_upstreams_own_delimiters(site):
    options = "j2_variable_start_string: '[[', j2_variable_end_string: ']]'"
    pages = {
        "mkdocs.yml": f"site_name: Pond\nextra: {{bird: coot}}\nplugins: [macros: {{{options}}}]",
        "docs/a.md": "# A\n\nA [[ bird ]] is `{{ .Name }}`.",
    }
    assert site.make(pages, source={"format": "mkdocs"}).lines() == []
    assert site.build().texts("/a/", "article > p") == ["A coot is {{ .Name }}."]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("| a |\n|---|\n| b | and these words are cut off here |", 'not on the page: "and these words'),
        ("| a |\n|---|\n| b | 这些文字在表格里被截掉了 |", 'not on the page: "这些文字'),
        ("Text\n\n    ```yaml\n    a: b\n    ```", "this fence is shown as text"),
        ("<div>\nSee [the guide](https://example.org/a).\n</div>", "this link is shown as text"),
        ("[^a]: a note that moves to the end.\n\nText[^a] and these words come before it.", None),
        ("[Up](#这些文字只在链接的地址里)\n\n## 这些文字只在链接的地址`里`", None),
        ("<!-- these words are hidden on purpose here -->\n````md\n```yaml\n[a](b.md)\n```\n````", None),
    ],
)
def test_text_that_does_not_arrive_as_written_is_reported(site, text, said):
    lines = site.make({"a.md": f"# A\n\n{text}\n"}).lines()
    assert [said in each for each in lines] == ([True] if said else [])


def test_init_finds_the_guides_in_a_folder_named_documentation(tmp_path):
    write(tmp_path / "up", {"Documentation/a.md": "# A", "helm/notes.md": "# Notes"})
    site = Site.from_init(tmp_path / "out", tmp_path / "up").build()
    assert site.addresses() == ["/", "/a/"]


def test_code_in_an_unknown_shortcode_stays_code(site):
    page = '---\ntitle: A\n---\n{{< listing lang="bash" >}}\n# List them\nls\n{{< /listing >}}'
    files = {
        "content/docs/a.md": page,
        "layouts/shortcodes/listing.html": '{{ highlight .Inner (.Get "lang") }}',
    }
    site.make(HUGO | files, source={"format": "hugo"}).build()
    assert site.texts("/a/", "article pre") == ["# List them ls"]


@pytest.mark.parametrize(("plugin", "file", "rest"), [("nav", ".nav.yml", "'*'"), ("pages", ".pages", "...")])
def test_each_folder_can_order_its_pages(site, plugin, file, rest):
    names = ("about", "zoo", "birds/coot", "birds/swan", "birds/teal", "notes/a")
    pages = {
        "mkdocs.yml": f"site_name: Pond\nplugins: [awesome-{plugin}]",
        **{f"docs/{name}.md": f"# {name.rpartition('/')[2]}" for name in names},
        f"docs/{file}": f"nav: [zoo.md, birds, {rest}]",
        f"docs/birds/{file}": f"title: On water\nnav: [teal.md, {rest}, Last: coot.md]\nsort: x",
        f"docs/notes/{file}": "hide: true",
    }
    site.make(pages, source={"format": "mkdocs"}).build()
    assert site.nav("/zoo/") == ["zoo", {"On water": ["teal", "swan", "Last"]}, "about"]
    assert site.lines(code="setting-ignored") == [
        f"docs/birds/{file}:3 setting-ignored: sort is not honoured"
    ]


def test_a_link_that_mkdocs_leaves_alone_starts_at_the_pages_address(site):
    pages = {"mkdocs.yml": "site_name: Pond", "docs/birds/coot.md": "# Coot\n\n[Down](./#nest)\n\n## Nest"}
    assert site.make(pages, source={"format": "mkdocs"}).lines() == []


def test_a_configuration_in_brackets_is_read(site):
    pages = {"docusaurus.config.js": "(module.exports = {title: 'Pond'});", "docs/a.md": "# A"}
    assert site.make(pages, source={"format": "docusaurus"}).lines() == []


def test_a_placeholder_is_reported_where_it_is_not_code(site):
    assert site.make({"a.md": "# A\n\nRun `on <node>`.\n\nOn <node>."}).lines()[0].startswith("a.md:5 ")


@pytest.mark.parametrize(
    "start", ["const all = require('./versions.json');", "import all from './versions.json';"]
)
def test_a_slice_of_the_listed_versions_is_read(tmp_path, start):
    docs = "{onlyIncludeVersions: (() => { return ['current', ...all.slice(0, 1)] })()}"
    files = {
        "docusaurus.config.js": f"{start}\nexport default {{presets: [['classic', {{docs: {docs}}}]]}}",
        "versions.json": '["2", "1"]',
        **{
            f"{each}/a.md": "# A" for each in ("docs", "versioned_docs/version-2", "versioned_docs/version-1")
        },
    }
    write(tmp_path / "up", files)
    output = guidebook("init", tmp_path / "up", "-o", tmp_path / "out").output
    assert "1 file of other versions" in output
    addresses = Site(tmp_path / "out").build().addresses()
    assert [each for each in addresses if each.endswith("/a/")] == ["/docs/a/", "/docs/next/a/"]


def test_init_replaces_a_home_page_that_only_redirects(tmp_path):
    files = {"content/_index.html": '---\n---\n<meta http-equiv="refresh" content="0; url=/docs/a">'}
    write(tmp_path / "up", HUGO | files | {"content/docs/a.md": "---\ntitle: A\n---\nText"})
    assert "/docs/a/" in Site.from_init(tmp_path / "out", tmp_path / "up").build().hrefs("/")


def test_a_directive_in_braces_is_reported(site):
    assert ":::{grid looks like a directive" in site.make({"a.md": "# A\n\n:::{grid} 2\n:::"}).lines()[0]


def test_a_step_that_starts_with_import_is_text(site):
    site.make(
        {"docs/a.md": '# A\n\n1. import "a/b" in main.go\n\n> export it'}, source={"format": "docusaurus"}
    )
    assert site.build().texts("/a/", "article li, blockquote") == ['import "a/b" in main.go', "export it"]


def test_a_script_that_upstreams_site_runs_is_not_removed_in_silence(site):
    page = "---\ntitle: A\n---\n<!-- <form> -->\n\n<script>draw()</script>"
    (line,) = site.make(HUGO | {"content/docs/a.md": page}, source={"format": "hugo"}).lines()
    assert line.startswith("content/docs/a.md:6 unsupported-syntax: the page's <script> is removed")


def test_a_full_url_on_read_the_docs_leads_to_its_page(site):
    pages = {"a.md": "# A\n\n[B](https://pond.readthedocs.io/en/stable/b/)", "b.md": "# B"}
    assert site.make(pages, mkdocs={"site_url": "https://pond.readthedocs.io/"}).lines() == []


def test_a_removed_drawing_is_reported_and_an_icon_is_not(site):
    page = "---\ntitle: A\n---\n<svg><path/></svg>\n\nText."
    files = {"content/docs/a.md": page, "content/docs/b.md": page.replace("<path/>", "<text>Pump</text>")}
    (line,) = site.make(HUGO | files, source={"format": "hugo"}).lines()
    assert line.startswith("content/docs/b.md:4 unsupported-syntax: the page's <svg> is removed")


def test_a_ref_may_end_in_index_html(site):
    link = '[b]({{% relref "/docs/b/index.html" %}})'
    files = {"content/docs/a.md": f"# A\n{link}", "content/docs/b.md": "# B\nText."}
    assert site.make(HUGO | files, source={"format": "hugo"}).lines() == []


def test_a_summary_may_use_reference_links(site):
    summary = "- [One][1]\n  - [Two]\n\n[1]: a.md\n[two]: <b.md>\n"
    files = {"book.toml": "", "src/SUMMARY.md": summary, "src/a.md": "# A\nText.", "src/b.md": "# B\nText."}
    assert {"One": ["Two"]} in site.make(files, source={"format": "mdbook"}).build().nav("/b.html")

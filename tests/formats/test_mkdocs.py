import re

import pytest

from tests.support.repos import PNG
from tests.support.sites import Site

EXTENSIONS = {
    "markdown_extensions": [
        "admonition",
        "attr_list",
        "pymdownx.superfences",
        "pymdownx.snippets",
        {"pymdownx.tabbed": {"alternate_style": True}},
    ]
}


def test_init_follows_the_sites_own_nav(tmp_path, repo):
    config = "site_name: Tool\ndocs_dir: pages\nmarkdown_extensions: [os, pymdownx.mark: {}]\nextra: {a: !ENV X, b: !!python/name:os.system ''}\nnav:\n- Last: z.md\n- Group: [a/index.md, a/b.md]"
    repo.commit(
        {
            "mkdocs.yml": config,
            "pages/z.md": "!!! tip\n    ==[b](a/b.md)==",
            "pages/a/index.md": "# A",
            "pages/a/b.md": "# B",
            "pages/off.md": "",
        }
    )
    site = Site.from_init(tmp_path / "demo", repo.url).build(strict=True)
    assert site.nav() == ["Last", {"Group": ["B"]}]
    assert site.hrefs("/z/", ".admonition.tip mark a") == ["/a/b/"]
    assert "/off/" in site.addresses()


@pytest.mark.parametrize(("setting", "has_link"), [("", True), ("edit_uri: ''", False)])
def test_an_empty_edit_uri_turns_edit_links_off(site, setting, has_link):
    source = {"format": "mkdocs", "web_url": "https://github.com/example/pond"}
    theme = {"name": "material", "features": ["content.action.edit"]}
    site.make(
        {"mkdocs.yml": f"site_name: A\n{setting}", "docs/a.md": "# A"}, source=source, mkdocs={"theme": theme}
    )
    assert ("Edit this page" in site.build().html("/a/")) == has_link


def test_init_keeps_upstreams_heading_ids_and_no_palette_that_needs_its_stylesheet(tmp_path, repo):
    config = "site_name: A\ntheme: {palette: [scheme: own]}\nmarkdown_extensions: [toc: {separator: _}]"
    repo.commit({"mkdocs.yml": config, "docs/index.md": "# A\n[x](#api_token)\n## API token"})
    site = Site.from_init(tmp_path / "demo", repo.url).build(strict=True)
    assert 'id="api_token"' in site.html("/") and "scheme: own" not in site.config_file.read_text()


def test_a_fence_in_a_comment_is_not_checked(site):
    broken = "```mermaid\nflowchart LR\nA -->\n```\n"
    page = f"# A\n\n<!--\n```mermaid\nnonsense\n```\n-->\n\n{broken}"
    site.make({"docs/a.md": page, "mkdocs.yml": "site_name: A"}, source={"format": "mkdocs"})
    assert [(each["code"], each["line"] > 8) for each in site.findings()] == [("diagram-error", True)]


def test_upstream_pages_use_the_extensions_but_not_the_disk(site):
    page = f'''
        # A {{ onclick="x()" }}

        === "One"
            Tab

        --8<-- "LICENSE"

        --8<-- "{site.config_file}"
    '''
    site.make(
        {"a.md": page, "LICENSE": "Free to use"}, source={"format": "mkdocs"}, mkdocs=EXTENSIONS
    ).build()
    article = site.article("/a/")
    assert article.css(".tabbed-set > input[type=radio]") and "Free to use" in article.text()
    assert "onclick" not in article.html and "site_name" not in article.html
    assert [each["line"] for each in site.findings(code="unsupported-syntax")] == [8]


def test_own_pages_link_to_guides_and_are_checked(site):
    index = """
        ---
        description: Home
        ---
        # Home

        [guide](guides/a.md#part) ![](logo.png){ width=20 }

        [bad](guides/a.md#prat)
    """
    files = {"content/index.md": index, "content/logo.png": PNG, "content/draft.md": ""}
    site.make(
        {"a.md": "# A\n## Part"},
        files=files,
        source={"into": "guides"},
        mkdocs={**EXTENSIONS, "exclude_docs": "draft.md"},
    )
    assert site.lines() == ['index.md:8 broken-anchor: a.md has no heading "prat"; did you mean "part"?']
    site.command("check", "--accept")
    assert site.build().hrefs("/")[0] == "/guides/a/#part"
    assert site.hrefs("/", "article img[width]", "src") == ["/logo.png"]
    assert site.addresses() == ["/", "/guides/", "/guides/a/"]


@pytest.mark.parametrize(
    ("extension", "page", "named"),
    [
        ("pymdownx.snippets:SnippetExtension", '--8<-- "private.txt"', None),
        ("pymdownx.b64:B64Extension", "![](private.png)", "pymdownx.b64"),
        ("reader:Reader", "Text", "reader"),
        (
            "pymdownx.superfences: {custom_fences: [{name: run, class: x, format: !!python/name:reader.run ''}]}",
            "```run\nx\n```",
            'the formatter of "run" code',
        ),
        (
            "pymdownx.extra: {pymdownx.superfences: {custom_fences: [{name: run, class: x, format: !!python/name:reader.run ''}]}}",
            "```run\nx\n```",
            'the formatter of "run" code',
        ),
    ],
)
def test_only_safe_extensions_reach_upstream_pages(site, monkeypatch, extension, page, named):
    reader = """
        from markdown import Extension, postprocessors

        class Reader(Extension):
            def extendMarkdown(self, md):
                md.postprocessors.register(type("P", (postprocessors.Postprocessor,), {"run": run})(), "p", 0)

        def run(*arguments, **options):
            return "PRIVATE"
    """
    files = {"private.txt": "PRIVATE", "private.png": b"PRIVATE", "reader.py": reader, "content/own.md": page}
    site.make({"a.md": page}, files=files, source={"format": "mkdocs"}, checks={"missing-image": "ignore"})
    site.config_file.write_text(f"{site.config_file.read_text()}markdown_extensions:\n- {extension}\n")
    monkeypatch.chdir(site.path)
    monkeypatch.syspath_prepend(site.path)
    site.build()
    assert [bool(re.search("PRIVATE|UFJJVkFURQ", site.html(each))) for each in ("/own/", "/a/")] == [
        True,
        False,
    ]
    messages = [
        each["message"].partition(" is not applied")[0] for each in site.findings(code="setting-ignored")
    ]
    assert messages == ([named] if named else [])


@pytest.mark.parametrize("unit", ["[a](", "[a](b) ", '[a](")', "<a "])
def test_a_paragraph_that_would_take_too_long_is_refused(site, unit):
    (line,) = site.make({"a.md": "# A\n\nx " + unit * 50_000}, source={"format": "mkdocs"}).lines()
    assert line.startswith("a.md:3 page-unreadable") and "more links or tags than the limit" in line


def test_snippets_and_macros_of_upstreams_own_configuration(site):
    upstream = {
        "mkdocs.yml": "extra: {release: 7}\nplugins: [{macros: {include_dir: parts}}, llmstxt]",
        "parts/crane.py": "import os\n# --8<-- [start:lift]\nlift()\n# --8<-- [end:lift]\n",
        "parts/note.md": "Release {{ release }}",
        "docs/a.md": """
            ```
            --8<-- "parts/crane.py:lift"
            ```

            {% include "note.md" %} {% raw %}{{ kept }}{% endraw %}

            {{ release | int + 1 }}
        """,
    }
    site.make(upstream, source={"format": "mkdocs", "path": "docs"}).build()
    assert site.texts("/a/", "article code") == ["lift()"]
    assert site.texts("/a/", "article p") == ["Release 7 {{ kept }}", "{{ release | int + 1 }}"]
    assert sorted(line.partition(": ")[0] for line in site.lines()) == [
        "docs/a.md:7 unsupported-syntax",
        "mkdocs.yml:2 setting-ignored",
    ]


def test_a_page_without_a_title_takes_its_label(site):
    site.make(
        {"mkdocs.yml": "nav: [AWS Keys: aws-keys.md]", "docs/aws-keys.md": "Text"},
        source={"format": "mkdocs"},
    )
    assert site.build().texts("/aws-keys/", "h1") == ["AWS Keys"]


def test_upstreams_superfences_apply_without_its_custom_fences(site):
    config = """
        site_name: Up
        markdown_extensions:
        - pymdownx.tabbed
        - pymdownx.superfences: {custom_fences: [{name: shell, class: x, format: !!python/name:os.system ''}]}
    """
    page = '# T\n\n=== "a"\n\n    ```shell\n    # c\n\n    ls\n    ```\n'
    site.make({"mkdocs.yml": config, "docs/t.md": page}, source={"format": "mkdocs"}).build(strict=True)
    assert site.article("/t/").css_first(".tabbed-block pre").text().split() == ["#", "c", "ls"]


def test_the_old_key_pages_is_the_nav(tmp_path, repo):
    config = "site_name: Tool\npages:\n- Last: z.md\n- Home: index.md"
    repo.commit({"mkdocs.yml": config, "docs/z.md": "Zed.", "docs/index.md": "Start."})
    assert Site.from_init(tmp_path / "demo", repo.url).build().nav() == ["Last", "Home"]


def test_a_missing_page_of_upstreams_nav_is_reported(site):
    files = {"mkdocs.yml": "site_name: T\nnav:\n- a.md\n- Help: gone.md", "docs/a.md": "# A"}
    site.make(files, source={"format": "mkdocs", "path": "docs"})
    assert [(each["code"], each["line"]) for each in site.findings()] == [("broken-link", 4)]


def test_upstreams_nav_places_a_page_that_another_source_converts(site):
    config = "site_name: T\nnav:\n- Roots: z.ipynb\n- a.md"
    site.make(
        {"mkdocs.yml": config, "docs/a.md": "# A"},
        files={"content/z.md": "# Z"},
        source={"format": "mkdocs", "path": "docs"},
    )
    assert site.build().nav("/a/")[-2:] == ["Roots", "A"]


def test_upstreams_extra_does_not_take_the_fences_from_superfences(site):
    files = {
        "mkdocs.yml": "markdown_extensions: [extra, pymdownx.superfences]",
        "docs/a.md": '# A\n\n```toml title="a.toml"\nb = 1\n```\n\n## C\n\n```\nd\n```\n',
    }
    site.make(files, source={"format": "mkdocs"}, mkdocs={"markdown_extensions": ["pymdownx.superfences"]})
    assert site.build().texts("/a/", "article .filename, article h2") == ["a.toml", "C"]


def test_a_finding_names_the_links_line_and_not_an_example_of_it(site):
    site.make(files={"content/a.md": '# A\n\n```html\n<a href="#zz">\n```\n\n[to](#zz)\n'})
    assert [each["line"] for each in site.findings(code="broken-anchor")] == [7]


def test_the_directives_of_mdx_include_and_the_include_plugin_are_expanded(site):
    files = {
        "mkdocs.yml": "plugins: [include-markdown]\nmarkdown_extensions: [mdx_include: {base_path: docs}]",
        "README.md": "MARKER\n<!--start-->\nDucks swim.\n<!--end-->\nMARKER",
        "docs/run.sh": "echo quack",
        "docs/a.md": '# A\n\n{%\n  include-markdown "../README.md"\n  start="<!--start-->" end="<!--end-->"\n%}\n\n'
        '```sh\n{% include "./run.sh" comments=false %}\n{! run.sh !}\n```\n\n{% include "run.sh" exclude="a" %}',
    }
    (line,) = site.make(files, source={"format": "mkdocs"}).lines()
    assert "`exclude` is not honoured" in line
    text = site.build().article("/a/").text()
    assert ("Ducks swim." in text, text.count("echo quack"), "MARKER" in text) == (True, 2, False)


def test_plain_docs_dir_takes_the_titles_that_mkdocs_takes(site):
    files = {
        "content/index.md": "Welcome.",
        "content/first-steps.md": "<!-- made -->\n# Pond\n",
        "content/z.md": "# Zoo",
    }
    site.make(files=files, sources={}, plain_docs_dir=True).build()
    assert site.nav() == ["Home", "First steps", "Zoo"]

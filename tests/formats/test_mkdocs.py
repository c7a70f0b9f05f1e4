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

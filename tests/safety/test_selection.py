"""Pages that meta files, `include` and git's ignore rules keep off the site."""

import pytest

from tests.support.repos import PNG, Repo, write
from tests.support.sites import snapshot

SECRET = "# MARKER\n\nMARKER"
DOCUSAURUS = "module.exports = {title: 'T', presets: [['classic', {docs: {}, blog: {}}]]}"


def leaks(site):
    return [name for name, content in snapshot(site.out).items() if b"MARKER" in content or "MARKER" in name]


def below(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.fixture(params=["docs_dir", "source", "docs_dir as a source"])
def with_meta(request, site):
    """Make a site whose folder of pages has these files."""

    def make(files, plugin="meta", **options):
        if request.param == "source":
            config = {"mkdocs.yml": f"plugins: [{plugin}]"}
            return site.make(config | below("docs", files), source={"format": "mkdocs"}, **options)
        source = {"repo": ".", "path": "content"} if "source" in request.param else {}
        mkdocs = {"plugins": [plugin]}
        return site.make(files=below("content", files), source=source, mkdocs=mkdocs, **options)

    return make


@pytest.mark.parametrize("setting", ["draft: true", "published: false", "\ufeffDraft: yes\r\n"])
def test_a_meta_file_withholds_its_folder(with_meta, setting):
    files = {
        "index.md": "# Home",
        "plans/.meta.yml": setting,
        "plans/deep/swans.md": f"{SECRET} ![](../../shown.png)",
        "plans/deep/swans.zh.md": SECRET,
        "plans/MARKER.pdf": "",
        "shown.png": PNG + b"MARKER",
        "plans-for-all/a.md": "# A",
    }
    site = with_meta(files, languages=["en", "zh"]).build()
    assert "/plans-for-all/a/" in site.addresses()
    assert leaks(site) == []


def test_the_nearest_value_of_the_same_type_wins(with_meta):
    files = {
        "plans/.meta.yml": "draft: true",
        "plans/a.md": "---\ndraft: false\n---\n# A\n![](img/a.png)",
        "plans/img/a.png": PNG,
        "plans/b.md": SECRET,
        "plans/done/.meta.yml": "draft: false",
        "plans/done/c.md": "# C",
    }
    site = with_meta(files).build()
    assert {"/plans/a/", "/plans/done/c/"} <= set(site.addresses())
    assert leaks(site) == site.dead_links() == []
    assert leaks(with_meta({"plans/b.md": f"---\ndraft: 'no'\n---\n{SECRET}"}).build()) == []


def test_a_meta_file_unlists_and_keeps_out_of_search(with_meta):
    files = {
        "index.md": "# Home",
        "a/.meta.yml": "unlisted: true",
        "a/nests.md": SECRET,
        "b/.meta.yml": "search: {exclude: true}",
        "b/coots.md": "---\nsearch: {boost: 2}\n---\n# Coots\nThey dive.",
    }
    site = with_meta(files).build()
    assert leaks(site) == ["a/nests/index.html"]
    assert "/b/coots/" in set(site.addresses()) - site.search_pages().keys()


def test_a_meta_file_can_end_in_yaml(with_meta):
    assert (
        leaks(with_meta({"index.md": "# Home", "a/.meta.yaml": "draft: true", "a/b.md": SECRET}).build())
        == []
    )


def test_a_meta_file_can_have_another_name(with_meta):
    files = {"index.md": "# Home", "a/folder.yml": "draft: true", "a/b.md": SECRET}
    assert leaks(with_meta(files, plugin={"meta": {"meta_file": "folder.yml"}}).build()) == []


@pytest.mark.parametrize("text", ["draft: [true", "draft:true"])
def test_a_meta_file_that_cannot_be_read_stops_the_build(with_meta, text):
    result = with_meta({"a/.meta.yml": text, "a/b.md": SECRET}).try_build()
    assert (result.status, "a/.meta.yml:" in result.output) == (2, True)


def test_a_meta_file_without_its_plugin_is_reported(with_meta):
    [line] = with_meta({"a/.meta.yml": "draft: true", "a/b.md": "# B"}, plugin="tags").lines(
        code="setting-ignored"
    )[:1]
    assert "a/.meta.yml:1 setting-ignored: this file hides nothing" in line


def test_an_excluded_page_of_a_draft_folder_cannot_be_included(site):
    files = {
        "mkdocs.yml": "plugins: [meta]\nmarkdown_extensions: [pymdownx.snippets]\nexclude_docs: part.md",
        "docs/a.md": '# A\n\n--8<-- "docs/plans/part.md"',
        "docs/plans/.meta.yml": "draft: true\ntags: [x]",
        "docs/plans/part.md": SECRET,
    }
    lines = "\n".join(site.make(files, source={"format": "mkdocs"}).lines())
    assert "it is a draft" in lines
    assert '.meta.yml:2 setting-ignored: "tags" is not honoured' in lines


WEBSITES = {
    "docusaurus": ({"docusaurus.config.js": DOCUSAURUS}, "docs", "blog", "src/pages"),
    "hugo": ({"hugo.toml": "title = 'T'"}, "content/docs", "content/blog", "content"),
}


def website(site, name, files=None, **options):
    config, docs, blog, pages = WEBSITES[name]
    post = "---\ndate: 2024-01-01\n---\n"
    files = {
        **config,
        f"{docs}/public-guide.md": "# Guide",
        f"{blog}/public-post.md": f"{post}# Opening",
        f"{blog}/notes.md": post + SECRET,
        f"{pages}/public-page.md": "# About",
        f"{pages}/notes.md": SECRET,
        **(files or {}),
    }
    return site.make(
        files,
        source={"format": name, "blog": True, "standalone_pages": True, **options},
        mkdocs={"site_url": "https://example.org/"},
    )


@pytest.mark.parametrize("name", WEBSITES)
@pytest.mark.parametrize(
    "include", [["public-*"], ["public-guide.md", "public-page.md", "blog/", "!notes.md"]]
)
def test_include_holds_for_posts_and_standalone_pages(site, name, include):
    website(site, name, include=include).build()
    assert sum("public-" in each for each in site.addresses()) == 3
    assert leaks(site) == site.findings(code="setting-ignored") == []


@pytest.mark.parametrize("name", WEBSITES)
def test_an_include_that_names_no_post_is_reported(site, name):
    found = website(site, name, include=["public-guide.md"]).findings(code="setting-ignored")
    assert [each["message"].split(":")[0] for each in found] == [
        "`blog` publishes nothing",
        "`standalone_pages` publishes nothing",
    ]


@pytest.mark.parametrize("name", WEBSITES)
def test_ignored_posts_and_standalone_pages_stay_out(site, name):
    website(site, name, {".gitignore": "notes.md", f"{WEBSITES[name][1]}/notes.md": SECRET})
    Repo(site.path / "up").commit()
    assert leaks(site.build()) == []
    assert len(site.findings(code="page-withheld")) == 3


@pytest.mark.parametrize("name", ["github", "mkdocs", "mdbook"])
@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
def test_an_ignored_page_stays_out_with_its_translation(site, name, rules):
    summary = "- [A](a.md)\n- [N](notes.md)"
    site.make({"a.md": "# A", "SUMMARY.md": summary}, source={"format": name}, languages=["en", "zh"])
    repo = Repo(site.path / "up", {"notes.zh.md": SECRET})
    write(repo.path, {rules: "notes.md", "notes.md": SECRET})
    [line] = site.lines(code="page-withheld")
    assert line.startswith("notes.md:1 page-withheld: this page is left out: git ignores it")
    assert leaks(site.configure(checks={"broken-link": "ignore"}).build()) == []


@pytest.mark.parametrize(
    ("rule", "include", "is_published"),
    [
        ("api/", [], False),
        ("api/", ["*.md"], False),
        ("api/", ["**"], False),
        ("api/", ["guides/"], False),
        ("api/", ["*", "api/"], True),
        ("api/", ["guides/api/*.md"], True),
        ("x.gen.md", ["guides/api/"], False),
        ("x.gen.md", ["*", "x.gen.md"], True),
        ("*.gen.md", ["*.gen.md"], True),
        ("**/api/*.md", ["*.md"], False),
        ("**/api/*.md", ["guides/api/*.md"], True),
    ],
)
def test_only_a_pattern_that_spells_the_ignored_name_publishes_it(site, rule, include, is_published):
    files = {".gitignore": rule, "guides/a.md": "# A", "guides/api/x.gen.md": "# X"}
    Repo(site.make(files, source={"include": include}).path / "up").commit()
    assert ("/guides/api/x.gen/" in site.build().addresses()) == is_published
    assert len(site.findings(code="page-withheld")) == (0 if is_published else 1)


@pytest.mark.parametrize("source", [{"repo": "out/docs"}, {"repo": ".", "path": "out/docs"}])
def test_a_source_in_an_ignored_folder_has_only_its_own_rules(site, source):
    files = below("out/docs", {"a.md": "# A", ".gitignore": "notes.md", "notes.md": SECRET})
    Repo(site.make(files=files | {".gitignore": "out/"}, source=source).path).commit()
    assert "/a/" in site.build().addresses()
    assert leaks(site) == []


@pytest.mark.parametrize("source", [{}, {"repo": ".", "path": "content"}])
def test_docs_dir_publishes_ignored_pages(site, source):
    Repo(site.make(files={".gitignore": "made.md", "content/made.md": "# Made"}, source=source).path).commit()
    assert "/made/" in site.build().addresses()


def test_a_drafts_image_stays_out_of_a_docs_dir_that_is_a_source(site):
    files = {"a.md": "# A", "b.md": "---\ndraft: true\n---\n![](b.png)", "b.png": PNG + b"MARKER"}
    assert (
        leaks(site.make(files=below("content", files), source={"repo": ".", "path": "content"}).build()) == []
    )


def test_a_tracked_page_is_not_ignored_and_exclude_quiets_the_finding(site):
    site.make(source={"exclude": ["notes.md"]})
    Repo(site.path / "up", {"a.md": "# A"}).commit({".gitignore": "*.md", "notes.md": SECRET})
    assert "/a/" in site.build().addresses()
    assert site.findings() == []


def test_include_can_name_an_ignored_folder_far_above_the_page(site):
    files = {".gitignore": "api/", "a.md": "# A", "api/v1/x.md": "# X"}
    Repo(site.make(files, source={"include": ["a.md", "api/"]}).path / "up").commit()
    assert "/api/v1/x/" in site.build().addresses()


@pytest.mark.parametrize("own", [[], ["pymdownx.critic"]])
def test_what_upstreams_critic_mode_hides_stays_hidden(site, own):
    files = {
        "mkdocs.yml": "markdown_extensions: [pymdownx.critic: {mode: accept}]",
        "docs/a.md": "# A\n\nDucks {--MARKER--} {>>MARKER<<} {++swim++}.",
    }
    site.make(files, source={"format": "mkdocs"}, mkdocs={"markdown_extensions": own}).build()
    assert leaks(site) == [] and "swim" in site.html("/a/")

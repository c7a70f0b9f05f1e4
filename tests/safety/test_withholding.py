"""What is withheld reaches the site by no route."""

import json
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.repos import Repo, write
from tests.support.sites import Site, leaks, snapshot

DRAFT = "---\ntitle: MARKER\ndraft: true\n---\nMARKER ![](own.png)\n"
# For each format: the folder of its pages, its settings, and the files that those withhold.
FORMATS = {
    "github": ("docs", {}, []),
    "docusaurus": (
        "docs",
        {"docusaurus.config.js": "export default {presets: [['classic', {docs: {exclude: ['hush/**']}}]]}"},
        ["hush/x.md"],
    ),
    "hugo": (
        "content/docs",
        {
            "hugo.toml": 'ignoreFiles = ["content/docs/hush/"]\n'
            '[[cascade]]\ndraft = true\n[cascade.target]\npath = "/docs/later/**"\n'
        },
        ["hush/x.md", "hush/x.png", "later/x.md"],
    ),
    "mkdocs": (
        "docs",
        {"mkdocs.yml": "draft_docs: later/\nexclude_docs: hush/"},
        ["hush/x.png", "later/x.md"],
    ),
    "mdbook": ("src", {"book.toml": "", "src/SUMMARY.md": "- [A](a.md)\n- [B](plan.md)"}, ["unlisted.md"]),
}
WITHHELD = {
    "plan.md": DRAFT,
    "next/index.md": DRAFT,
    "next/chart.png": "MARKER",
    "typo.md": "---\ntitle: Two: MARKER\ndraft: true\n---\nMARKER",
    "late.md": "---\npublished: false\n---\nMARKER",
    ".env": "MARKER",
    ".private/key.png": "MARKER",
    "ignored.png": "MARKER",
}
LINKS = ["[x]({})", "![x]({})", '<a href="{}">x</a>', '<img src="{}">', "[x](./{}?raw=true#top)"]


@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=3, phases=[Phase.generate])
@given(st.randoms(use_true_random=True), st.booleans(), st.booleans())
def test_a_marker_in_withheld_files_is_in_no_built_file(
    tmp_path_factory, format_name, random, trusted, has_forge
):
    folder, files, by_rule = FORMATS[format_name]
    secret = WITHHELD | dict.fromkeys(by_rule, "MARKER") | {"plan.zh.md": "MARKER"}
    links = "\n\n".join(random.choice(LINKS).format(name) for name in secret for _ in range(2))
    pages = {f"{folder}/{name}": text for name, text in (secret | {"a.md": f"# A\n\n{links}"}).items()}
    if format_name == "docusaurus":
        pages["i18n/zh/docusaurus-plugin-content-docs/current/plan.md"] = pages.pop("docs/plan.zh.md")
        pages |= {
            "static/own.png": "MARKER",
            "static/deep/.env": "MARKER",
            "docs/plan.md": DRAFT + "![](/own.png)",
        }
    if format_name == "hugo":
        files = {
            "hugo.toml": files["hugo.toml"]
            + "[languages.en]\n[languages.zh]\n[params]\nversions = ['v1.0']\n"
        }
    site = Site(tmp_path_factory.mktemp("site"))
    source = {"format": format_name, "trusted": trusted, "static": format_name == "docusaurus"}
    source |= {"web_url": "https://forge.example/a/b"} if has_forge else {}
    own = {"content/idea.md": DRAFT, "content/idea.zh.md": "MARKER", "content/own.png": "MARKER"}
    site.make(source=source, files=own, languages=["en", "zh"], llms=True, host="netlify")
    Repo(site.path / "up", {".gitignore": f"/{folder}/ignored.png"} | files | pages)
    site.command("check", "--accept")
    assert leaks(site.build()) == []
    # With a forge, the links to hidden files work, and would break in a release, which does not copy those.
    if format_name in ("docusaurus", "hugo") and not has_forge:
        site.configure(versions={"from": "up"})
        assert (result := site.command("release", "v1.0")).status == 0, result.output
        assert "/v1.0/a/" in site.build().addresses()
    before = site.out.rename(site.path / "before")
    site.change({f"{folder}/a.md": f"# A\n\nNew words.\n\n{links}"})
    assert leaks(site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(before)})) == []
    assert "New words" in site.html("/_preview/")


@pytest.mark.parametrize(
    ("format_name", "files", "written"),
    [
        ("docusaurus", {}, "import P from './plan.md'\n\n<P/>"),
        ("mkdocs", {"mkdocs.yml": "site_name: M"}, '--8<-- "docs/plan.md"'),
        ("mkdocs", {"mkdocs.yml": "site_name: M", ".env": "MARKER"}, '--8<-- ".env"'),
        (
            "mkdocs",
            {"mkdocs.yml": "site_name: M", ".gitignore": "*.key", "a.key": "MARKER"},
            '--8<-- "a.key"',
        ),
    ],
)
def test_no_page_includes_a_withheld_file(site, format_name, files, written):
    site.make(files | {"docs/plan.md": DRAFT, "docs/a.md": written}, source={"format": format_name})
    assert "is not published" in site.lines()[0]
    site.command("check", "--accept")
    assert leaks(site.build()) == []


def test_a_symlink_does_not_unhide_a_file(site):

    site.make({".env": "MARKER", "a.md": "![](b.png)", "b.png": Path(".env"), "c.md": Path(".env")})
    assert sorted(each["code"] for each in site.findings()) == ["missing-image", "page-unreadable"]
    site.command("check", "--accept")
    assert leaks(site.build()) == []


def test_an_image_that_a_published_page_shares_with_a_draft_stays(site):
    own = {"content/idea.md": DRAFT, "content/own.png": "x", "content/index.md": "![](own.png)"}
    site.make({"a.md": "![](.github/logo.png)", ".github/logo.png": "x"}, files=own).build(strict=True)
    assert site.dead_links() == []


def test_hosts_keep_their_hidden_files_and_a_deleted_one_leaves(site):
    static = {f"static/{name}": "x" for name in (".nojekyll", ".well-known/a.txt", ".well-known/.b", "c/.d")}
    site.make(static | {"docs/a.md": "# A"}, source={"format": "docusaurus", "static": True, "trusted": True})
    assert [name for name in sorted(snapshot(site.build().out)) if "/." in f"/{name}"] == [
        ".nojekyll",
        ".well-known/a.txt",
    ]
    assert not (site.change({"static/.nojekyll": None}).build().out / ".nojekyll").exists()


@pytest.mark.parametrize(
    ("format_name", "files", "where"),
    [
        ("hugo", {"hugo.toml": "title = My site"}, "hugo.toml:1"),
        (
            "hugo",
            {"hugo.toml": "", "content/docs/_index.md": "---\ntitle: a: b\ncascade: {}\n---"},
            "_index.md:2",
        ),
        ("docusaurus", {"docusaurus.config.js": "export default {a: 1 b: 2}"}, "docusaurus.config.js:1"),
        (
            "docusaurus",
            {"docusaurus.config.js": "export default {presets: [['classic', {docs: {\nexclude: hush()}}]]}"},
            "docusaurus.config.js:2",
        ),
        (
            "docusaurus",
            {"docusaurus.config.js": "import c from './c'\nexport default c", "c.js": "x = {exclude: ['a']}"},
            "docusaurus.config.js:1",
        ),
        ("mkdocs", {"mkdocs.yml": "site_name: [a"}, "mkdocs.yml:"),
        ("mkdocs", {"mkdocs.yml": "site_name: a\nINHERIT: gone.yml"}, "mkdocs.yml:2"),
        ("mdbook", {"book.toml": "[book"}, "book.toml:1"),
    ],
)
def test_settings_that_cannot_be_read_stop_the_build(site, format_name, files, where):
    site.make(files | {"docs/a.md": "# A", "content/docs/a.md": "# A"}, source={"format": format_name})
    result = site.try_build()
    assert (result.status, where in result.output) == (2, True), result.output


def test_a_page_that_becomes_a_draft_is_reported_and_fails_no_build(site):
    site.make({"a.md": "# A", "b.md": "# B"}).update()
    assert [each["code"] for each in site.change({"b.md": DRAFT}).findings()] == ["page-withheld"]
    assert leaks(site.build()) == []


def test_an_unlisted_post_is_named_by_no_other_file(site):
    post = "---\ntitle: Hush\nunlisted: true\ntags: [hush]\ndescription: Hush\naliases: [/was/]\n---\nHush"
    own = {"content/blog/2024-01-02-hush.md": post, "content/blog/2024-01-02-hush.zh.md": "Hush"}
    site.make(
        files=own | {"content/blog/2024-01-01-a.md": "# A"},
        mkdocs={"site_url": "https://example.org/", "plugins": ["tags"]},
        blog="blog",
        llms=True,
        languages=["en", "zh"],
    ).build()
    naming = {
        name for name, content in snapshot(site.out).items() if b"hush" in content.lower() + name.encode()
    }
    assert naming == {
        f"{name}/index.html" for name in ("was", "blog/2024-01-02-hush", "zh/blog/2024-01-02-hush")
    }
    assert json.loads(site.file("/guidebook-manifest.json").read_text())["unlisted"]


def test_trust_does_not_pass_to_a_pull_request(site, repo):
    repo.commit({"a.md": "# A\n\n<script>own</script>"})
    site.make(source={"repo": repo.url, "trusted": True})
    assert "<script>own" in site.build().html("/a/")
    assert "<script>own" not in site.build({"GUIDEBOOK_SOURCE_UP_REF": "main"}).html("/a/")


def test_text_stays_text_in_the_markdown_twins(site):

    text = r"Run on &lt;x-node&gt;, \[this\](javascript:void), \*a\*, &amp;lt; and a_b. ![&lt;y&gt;](https://a.example/b)"
    site.make(
        {"a.md": f'---\ntitle: "A <x-title>"\ndescription: "*b* <c>"\n---\n{text}\n\n`<code>`'}, llms=True
    )
    twin, index = (MarkdownIt().render(site.build().html(name)) for name in ("/a/index.md", "/llms.txt"))
    assert "<h1>A &lt;x-title&gt;</h1>" in twin
    assert "Run on &lt;x-node&gt;, [this](javascript:void), *a*, &amp;lt; and a_b." in twin
    assert "<code>&lt;code&gt;</code>" in twin and "<y>" not in twin
    assert ">A &lt;x-title&gt;</a>: *b* &lt;c&gt;" in index


def test_a_hugo_release_edits_front_matter_as_data(site):
    pages = {
        "b.md": "---\n# Why\ntitle: B\naliases:\n# from the wiki\n- /old/\ndraft: true\n---\nText\n",
        "c.md": '+++\ntitle = "C"\nurl = "/c"\n[params]\nurl = "https://example.org/get"\n+++\nText\n',
        "d.md": "---\r\ntitle:   D\r\n---\r\nText\r\n",
    }
    site.make({"hugo.toml": ""}, source={"format": "hugo"})
    write(site.path / "up/content/docs", {name: text.encode() for name, text in pages.items()})
    assert site.command("release", "v1.0").status == 0
    assert {name: text.decode() for name, text in snapshot(site.path / "up/content/docs/v1.0").items()} == {
        "b.md": "---\n# Why\ntitle: B\ndraft: true\n---\nText\n",
        "c.md": '+++\ntitle = "C"\n[params]\nurl = "https://example.org/get"\n+++\nText\n',
        "d.md": pages["d.md"],
    }


@pytest.mark.parametrize(
    ("setting", "published"),
    [
        ("onlyIncludeVersions: pick()", {"two"}),
        ("onlyIncludeVersions: ['2.0', ...more()]", {"two"}),
        ("disableVersioning: process.env.FAST === '1'", {"two"}),
        ("...choose()", {"two"}),
        ("includeCurrentVersion: process.env.NODE_ENV !== 'production'", {"two", "one"}),
    ],
)
def test_versions_that_code_may_withhold_are_published_only_by_name(tmp_path, setting, published):
    upstream = {
        "docusaurus.config.js": "import choose from './choose';\n"
        f"export default {{presets: [['classic', {{docs: {{{setting}}}}}]]}}",
        "choose.js": "export default () => ({onlyIncludeVersions: []})" if "choose" in setting else "",
        "versions.json": '["2.0", "1.0"]',
        "docs/a.md": "# A\n\nnext",
        "versioned_docs/version-2.0/a.md": "# A\n\ntwo",
        "versioned_docs/version-1.0/a.md": "# A\n\none",
    }
    site = Site.from_init(tmp_path / "site", Repo(tmp_path / "up", upstream).path).build()

    def texts():
        return {site.texts(each, "article > p")[0] for each in site.addresses() if each.endswith("/a/")}

    assert texts() == published
    site.make(source={"repo": str(tmp_path / "up"), "format": "docusaurus"}, versions={"from": "up"})
    assert "up:docusaurus.config.js:2 computes" in site.try_build().output
    site.configure(versions={"names": ["next", "1.0"], "current": "next"})
    (site.path / "guidebook.lock").unlink()
    site.build()
    assert texts() == {"next", "one"}


@pytest.mark.parametrize("pattern", ["plans/*.md", "docs/plans/*.md", "/docs/plans/"])
def test_exclude_knows_a_page_from_its_folder_and_from_the_root(site, pattern):
    site.make({"docs/a.md": "# A", "docs/plans/b.md": "# B"}, source={"path": "docs", "exclude": [pattern]})
    assert site.build().addresses() == ["/", "/a/"]


@pytest.mark.parametrize(
    ("pattern", "meant"),
    [
        ("secert.md", "secret.md"),
        ("Secret.md", "secret.md"),
        ("secret", "secret.md"),
        ("./plans/secret.md", "plans/secret.md"),
        ("plans\\secret.md", "plans/secret.md"),
        ("plan/", "plans/"),
        ("/docs/Plans/*.md", "/docs/plans/*.md"),
        ("old-1.md", None),
        ("drafts/", None),
        ("plans/*.txt", None),
        ("*.draft.md", None),
    ],
)
def test_an_exclude_that_narrowly_misses_a_page_is_named(site, pattern, meant):
    files = {f"docs/{name}.md": "# Title\n\nText." for name in ("a", "plans/secret", "old-1", "old-2")}
    site.make(files, source={"path": "docs", "exclude": [pattern]})
    expected = [f'`exclude` withholds nothing by "{pattern}"; did you mean "{meant}"?'] if meant else []
    assert [each["message"] for each in site.findings(code="setting-ignored")] == expected


def test_exclude_prefers_a_folder_of_pages_to_the_root(site):
    site.make({"docs/a.md": "# A", "docs/docs/b.md": "# B"}, source={"path": "docs", "exclude": ["/docs/"]})
    assert site.build().addresses() == ["/", "/a/"]


def test_a_page_of_a_part_that_is_not_published_is_no_image(site):
    files = {
        "docs/a.md": "# A\n\n![](../src/pages/post.md)",
        "src/pages/post.md": "# MARKER",
        "docusaurus.config.js": "export default {title: 'D'}",
    }
    site.make(files, source={"format": "docusaurus"}).try_build()
    assert "it is a page that this site leaves out" in "".join(site.lines())
    assert leaks(site) == []


def test_a_site_that_has_only_released_docs_keeps_their_addresses(tmp_path):
    upstream = {
        "docusaurus.config.js": "export default {presets: [['classic', {docs: {includeCurrentVersion: false}}]]}",
        "versions.json": '["1.0"]',
        "versioned_docs/version-1.0/a.md": "# A\n\none",
    }
    site = Site.from_init(tmp_path / "site", Repo(tmp_path / "up", upstream).path).build()
    assert site.texts("/docs/a/", "article > p") == ["one"]


def test_a_drafts_image_with_parentheses_in_its_name_is_withheld(site):
    files = {"content/plan.md": DRAFT + '![a](shot(1).png "A")', "content/shot(1).png": "MARKER"}
    assert leaks(site.make({"a.md": "# A"}, files=files).build()) == []


@pytest.mark.parametrize("line", ["draft:\xa0true", "draft\uff1atrue"])
def test_a_draft_mark_with_a_slip_of_the_keyboard_hides_its_page(site, line):
    site.make({"a.md": "# A", "b.md": f"---\n{line}\n---\nMARKER"})
    assert [each["code"] for each in site.findings()] == ["page-unreadable"]

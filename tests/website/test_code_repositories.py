"""`guidebook init` on a code repository: its home page, its identity and the choice of folders."""

import json

import pytest
import yaml

from tests.support.repos import git, write
from tests.support.sites import Site, guidebook

README = """<img src="art/wide-logo.svg" alt="logo">

[Chat with us](https://chat.example) | [中文](README_zh.md)

> [!WARNING]
> It leaks.
>
> Please bring your own bucket.

DeepPond keeps ducks afloat. It needs water.

## Guides

Read about [feeding](docs/feeding.md#bread), [all guides](docs/) and [the code](main.go).
"""
CRD = "kind: CustomResourceDefinition\nspec:\n  group: {}\n"


def svg(width):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 10"></svg>'


def started(tmp_path, files, *arguments):
    write(tmp_path / "up", files)
    result = guidebook("init", tmp_path / "up", *arguments, "-o", tmp_path / "out")
    assert result.status == 0, result.output
    config = yaml.safe_load((tmp_path / "out/mkdocs.yml").read_text())
    return next(iter(config["plugins"][1]["guidebook"]["sources"].values())), result.output


def test_the_readme_is_the_home_page_and_gives_the_identity(repo, tmp_path):
    pages = ("advanced", "design/depth", "installation", "zoning")
    repo.commit(
        {
            "README.md": "\ufeff" + README.replace("\n", "\r\n"),
            "README_zh.md": "# 深池\n",
            "main.go": "",
            "art/wide-logo.svg": svg(50),
            "art/icon.svg": svg(10),
            "docs/README.md": "# All guides\n",
            "docs/feeding.md": "# Feeding\n## Bread\n[Back](../README.md#guides)",
            "docs/feeding.zh.md": "# 喂\n## 面包\n",
            **{f"docs/{name}.md": f"# {name.title()}" for name in pages},
        }
    )
    git(repo.path, "tag", "v1.2.0")
    url = "https://github.com/ducks/deep-pond"
    output = guidebook("init", repo.url, "--web-url", url, "-o", tmp_path / "out").output
    site = Site(tmp_path / "out").build()
    config = yaml.safe_load(site.config_file.read_text())
    assert (config["site_name"], config["site_description"], config["repo_url"]) == (
        "DeepPond",
        "DeepPond keeps ducks afloat.",
        url,
    )
    assert 'viewBox="0 0 10 10"' in (site.out / config["theme"]["logo"]).read_text()
    assert (site.texts("/", "h1"), site.texts("/zh/", "h1")) == (["DeepPond"], ["深池"])
    assert site.hrefs("/")[1:] == ["/zh/", "/feeding/#bread", "/overview/", f"{url}/blob/main/main.go"]
    assert site.hrefs("/feeding/") == ["/#guides"]
    labels = site.texts("/", ".md-nav--primary > ul > li > a, .md-nav--primary > ul > li > div > a")
    assert labels == ["Home", "All guides", "Installation", "Advanced", "Feeding", "Zoning", "Design"]
    assert '`release_ref: "v{major}.{minor}.*"`' in output and site.dead_links() == []


@pytest.mark.parametrize("text", [None, "---\ndraft: true\n---\nSecret"], ids=["missing", "draft"])
def test_a_home_that_cannot_be_published_is_reported(site, text):
    files = {"docs/index.md": "# Own", **({"README.md": text} if text else {})}
    site.make(files, source={"path": "docs", "home": "README.md"}).build()
    assert site.texts("/", "h1") == ["Own"]
    assert [each["code"] for each in site.findings()] == ["setting-ignored"]


@pytest.mark.parametrize(
    ("pages", "readme", "path", "other"),
    [
        ("docs/proposals/a docs/proposals/b user-guide/a", "", "user-guide", "docs"),
        ("docs/a docs/b howto/a howto/b", "[a](howto/a.md) [b](howto/b.md)", "howto", "docs"),
        ("Docs/design/a Docs/user-guide/a", "", "Docs", "Docs/user-guide"),
        ("docs/a examples/README cmd/x/README", "[a](examples) [b](cmd/x/README.md)", "docs", None),
    ],
)
def test_users_guides_win_and_the_other_reading_is_named(tmp_path, pages, readme, path, other):
    files = {f"{name}.md": "# Page" for name in pages.split()}
    source, output = started(tmp_path, files | {"README.md": f"# Pond\n{readme}"})
    assert source["path"] == path
    assert (f"is `--path {path}`; for them, use `--path {other}`." in output) == bool(other)


def test_a_translated_readme_among_the_guides_is_that_languages_home_page(tmp_path):
    japanese = "# 池\n" + "これはアヒルのための深い池です。" * 9
    started(tmp_path, {"README.md": "# Overview\nA pond.", "doc/README-ja.md": japanese, "doc/a.md": "# A"})
    site = Site(tmp_path / "out").build()
    assert (site.texts("/", "h1"), site.texts("/ja/", "h1")) == (["Up"], ["池"])


def test_numbered_pages_keep_their_order_and_equal_titles_are_told_apart(tmp_path):
    titles = {
        "2-water": "Water",
        "10-air": "Air",
        "geese": "Moving",
        "ducks": "Moving",
        "issue_template": "Bug",
    }
    started(
        tmp_path, {"README.md": "# R", **{f"docs/{name}.md": f"# {each}" for name, each in titles.items()}}
    )
    labels = Site(tmp_path / "out").build().texts("/", ".md-nav--primary > ul > li > a")
    assert labels == ["Home", "Water", "Air", "Ducks", "Geese"]


def test_a_readme_among_the_guides_with_a_notice_and_a_list(tmp_path):
    readme = "> This is old.\n>\n> Do use it less.\n\n# Pond\n- ▶️ [Z](zoo.md)\n- [x] [A](api.md)"
    pages = {"README": readme, "index": "", "zoo": "# Zoo\n```\n# x\n```", "api": "More\n===\n# Calls"}
    started(tmp_path, {f"docs/{name}.md": text for name, text in pages.items()})
    site = Site(tmp_path / "out").build()
    assert site.texts("/", "h1, .md-nav--primary > ul > li > a") == ["Home", "Zoo", "Api", "Pond"]


def test_a_sites_own_folder_of_pages_is_no_other_reading(tmp_path):
    config = "module.exports = {presets: [['classic', {docs: {path: '../docs'}}]]}"
    source, output = started(tmp_path, {"website/docusaurus.config.js": config, "docs/a.md": "# A"})
    assert source["path"] == "website" and "--path docs" not in output


def test_a_chosen_folder_keeps_its_index(tmp_path):
    source, output = started(tmp_path, {"README.md": "# R", "docs/index.md": "# I"}, "--path", "docs")
    assert "home" not in source and "README.md is left out" in output


def test_a_repository_without_a_folder_of_guides(tmp_path):
    files = dict.fromkeys(["README.md", "CLAUDE.md", "vendor/x/a.md", "usage.md"], "# Page")
    _, output = started(tmp_path, files | {".gitmodules": '[submodule "d"]\n\tpath = docs\n'})
    assert Site(tmp_path / "out").build().addresses() == ["/", "/usage/"]
    assert "docs is a submodule" in output


def test_the_crds_that_the_code_declares_are_taken(tmp_path):
    files = {
        "docs/a.md": "# A",
        "api/v1/doc.go": "// +groupName=pond.example",
        "deploy/crds/ponds.yaml": CRD.format("pond.example"),
        **{f"config/crd/{name}.yaml": CRD.format("birds.example") for name in ("herons", "nests")},
    }
    source, output = started(tmp_path, files)
    assert source["schemas"] == ["deploy/crds/*.yaml"]
    assert "`path: deploy/crds`" in output and "config/crd" not in output


def test_copies_of_other_projects_crds_are_not_taken(tmp_path):
    copies = {"deploy/crd-snapshot.yaml": "snapshot.storage.k8s.io", "hack/crds/nests.yaml": "birds.example"}
    source, output = started(
        tmp_path, {"a.md": "# A"} | {path: CRD.format(each) for path, each in copies.items()}
    )
    assert "schemas" not in source and "format: crd" not in output


def test_the_first_button_leads_to_the_documentation(tmp_path):
    pages = {f"content/{name}.md": f"---\ntitle: {name}\n---\nText" for name in ("adopters", "manual/use")}
    started(tmp_path, {"hugo.toml": 'title = "Mill"', **pages})
    assert Site(tmp_path / "out").build().hrefs("/", ".gb-hero a")[0] == "/manual/use/"


def test_hidden_text_is_no_description_and_a_netlify_file_at_the_root_is_named(repo):
    readme = (
        "# Pond\n\n<div hidden>\n\nThe launch is in May this year.\n\n</div>\n\nPond is a pool for jobs.\n"
    )
    repo.commit({"README.md": readme, "docs/a.md": "# A", "netlify.toml": '[build]\ncommand = "hugo"\n'})
    output = guidebook("init", repo.path, "-o", repo.path / "website", "--host", "netlify").output
    assert "site_description: Pond is a pool for jobs." in (repo.path / "website/mkdocs.yml").read_text()
    assert "move its redirects and headers to website/netlify.toml" in output


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('Say "hello" to <b>fish</b> > 3', "Say “hello” to fish › 3"),
        ('<p align="center"><img src="x.png"></p>', "Pond is a pool for jobs."),
        ("Add your description here", "Pond is a pool for jobs."),
    ],
)
def test_a_description_keeps_its_words_and_a_placeholder_is_none(repo, written, shown):
    logo = '<svg viewBox="0 0 1 1" id="{}"></svg>'
    files = {"README.md": "# Pond\n\nPond is a pool for jobs.", "docs/a.md": "# A"}
    files |= {".github/logo.svg": logo.format("ours"), "src/logo.svg": logo.format("template")}
    repo.commit(files | {"package.json": json.dumps({"description": written})})
    guidebook("init", repo.path, "-o", repo.path / "website")
    assert f"site_description: {shown}\n" in (repo.path / "website/mkdocs.yml").read_text()
    assert "ours" in (repo.path / "website/content/logo.svg").read_text()


def test_a_broken_crd_is_named_and_does_not_stop_init(tmp_path, repo):
    crd = "kind: CustomResourceDefinition\nspec: {group: a.org, names: {kind: A}, versions: []}\n"
    page = "# A\n```yaml\napiVersion: a.org/v1\nkind: A\n```"
    repo.commit({"docs/a.md": page, "crds/a.yaml": crd, "crds/b.yaml": crd + 'x: "open'})
    result = guidebook("init", repo.url, "-o", tmp_path / "new")
    assert result.status == 0 and "crds/b.yaml, repair its YAML" in result.output
    assert "schemas: [/crds/a.yaml]" in (tmp_path / "new/mkdocs.yml").read_text()


def test_numbers_in_names_outrank_a_list_in_the_readme(tmp_path):
    pages = {f"docs/0{number}-{name}.md": f"# {name}" for number, name in enumerate("cbad", 1)}
    started(
        tmp_path,
        pages | {"README.md": "# R\n\n- [a](docs/03-a.md)\n- [b](docs/02-b.md)\n- [c](docs/01-c.md)"},
    )
    assert Site(tmp_path / "out").build().nav() == ["Home", "c", "b", "a", "d"]


def test_a_hugo_home_page_that_opens_with_prose_stays(tmp_path):
    files = {
        "docs/hugo.toml": '[[menus.shortcuts]]\nname = "Chat"\nurl = "https://chat.example"',
        "docs/content/_index.md": "Ducks swim here.\n\n{{< children >}}",
        "docs/content/feeding.md": "# Feeding",
    }
    started(tmp_path, files, "--web-url", "https://github.com/example/pond")
    site = Site(tmp_path / "out").build()
    assert "Ducks swim here." in site.article("/").text() and "Feeding" in site.article("/").text()
    assert {"https://chat.example", "https://github.com/example/pond"} <= set(site.hrefs("/", "a"))


def test_hextras_tab_labels_and_steps_and_a_menus_icon(tmp_path):
    tabs = '{{< tabs items="Deb, RPM" >}}\n{{< tab >}}a{{< /tab >}}\n{{< tab >}}b{{< /tab >}}\n{{< /tabs >}}'
    files = {
        "hugo.toml": "[[menus.main]]\nname = \"<i class='fab'></i> Chat\"\nurl = 'https://chat.example'",
        "content/docs/a.md": f"# A\n\n{tabs}\n\n{{{{% steps %}}}}\nFill the pond.\n{{{{% /steps %}}}}",
    }
    started(tmp_path, files)
    site = Site(tmp_path / "out").build()
    assert site.texts("/docs/a/", ".tabbed-labels label") == ["Deb", "RPM"]
    assert "Fill the pond." in site.html("/docs/a/") and site.texts("/", ".gb-top a") == ["Chat"]


def test_an_image_on_another_branch_is_fetched_raw(site, repo):
    repo.commit({"a.md": "# A\n![x](../assets/a.gif)"})
    site.make(source={"repo": repo.url, "web_url": "https://github.com/example/pond"}).build()
    assert 'src="https://github.com/example/pond/raw/assets/a.gif"' in site.html("/a/")


@pytest.mark.parametrize(
    ("files", "address"),
    [
        ({"hugo.toml": "", "content/_index.md": "", "content/index.md": "Ducks swim."}, "/"),
        (
            {"website/siteConfig.js": "", "website/i18n/en.json": "{}", "website/versioned_docs/x/a.md": ""}
            | {"docs/a.md": "Ducks swim."},
            "/a/",
        ),
        (
            {
                "docusaurus.config.js": "module.exports = {presets: [['classic', "
                "{docs: {versions: {current: {path: ''}, '1.x': {path: '1.x'}}}}]]}",
                "versions.json": '["1.x"]',
                "versioned_docs/version-1.x/a.md": "Old.",
                "docs/a.md": "Ducks swim.",
            },
            "/docs/a/",
        ),
        (
            {
                "mkdocs.yml": "site_name: A\nmarkdown_extensions: [pymdownx.keys: {key_map: {d: Ducks swim.}}]",
                "docs/a.md": "++d++",
            },
            "/a/",
        ),
        (
            {
                "docusaurus.config.js": "module.exports = {presets: [['own-preset', {docs: {routeBasePath: 'x'}}]]}",
                "docs/a.md": "Ducks swim.",
            },
            "/x/a/",
        ),
    ],
    ids=["hugo's two home pages", "docusaurus 1", "a version without a path", "key_map", "another preset"],
)
def test_a_page_is_where_upstream_has_it(tmp_path, files, address):
    started(tmp_path, files)
    assert "Ducks swim." in Site(tmp_path / "out").build().article(address).text()


def test_a_guide_beside_the_readme_is_named_and_a_sample_fence_is_not(tmp_path):
    sample = "# A\n\nIt prints:\n\n    Usage:\n\n    ```sh\n    pond\n    ```\n"
    _, output = started(tmp_path, {"README.md": "# R\n[FAQ](faq.md)", "faq.md": "# FAQ", "docs/a.md": sample})
    assert "faq.md left out" in output and "syntax" not in output


def test_a_gitbook_gets_its_order_and_a_titled_home_page(tmp_path):
    pages = {f"docs/guides/{name}.md": f"# {name.title()}" for name in ("walk", "feed")}
    summary = "## Guides\n\n- [Walk](./guides/walk.md)\n- [Feed](./guides/feed.md)\n"
    files = {".gitbook.yaml": "root: docs", "README.md": "# Pond\n\nDucks.", "docs/summary.md": summary}
    started(tmp_path, files | pages | {"docs/readme.md": "Ducks swim. " * 40})
    assert Site(tmp_path / "out").build().nav() == ["Pond", {"Guides": ["Walk", "Feed"]}]


def test_the_folder_that_has_all_pages_is_the_one_that_is_read(tmp_path):
    files = {"docs/README.md": "# How to build", "docs/content/a.md": "# A", "docs/content/b.md": "# B"}
    assert started(tmp_path, files)[0]["path"] == "docs/content"


def test_guides_beside_the_readme_outweigh_a_few_in_a_folder_of_code(tmp_path):
    pages = ("FAQ.md", "START.md", "STEPS.md", "db/a/TUTORIAL.md", "db/b/TUTORIAL.md")
    readme = "# Pond\n\n" + " ".join(f"[a]({each})" for each in pages)
    assert "path" not in started(tmp_path, dict.fromkeys(pages, "# A") | {"README.md": readme})[0]


def test_a_docsify_sidebar_orders_the_menu_and_is_not_in_it(tmp_path):
    files = {"docs/_sidebar.md": "- [Z](/z)\n- [A](a.md)", "docs/a.md": "# A", "docs/z.md": "# Z"}
    started(tmp_path, files | {"docs/_navbar.md": "- [A](a.md)"})
    site = Site(tmp_path / "out").build()
    assert site.nav("/a/") == ["Z", "A"]


def test_init_names_what_is_missing_and_what_only_upstreams_build_makes(tmp_path):
    files = {".gitignore": "docs/api.md", "docs/a.md": "# A\n\n[a](api.md) [b](gone.md)"}
    lines = started(tmp_path, files)[1].split("\n")
    assert any("only upstream's build makes" in each and each.endswith(": api.md") for each in lines)
    assert any("dead link" in each and each.endswith(": gone.md") for each in lines)


def test_init_names_an_included_file_that_only_upstreams_build_makes(tmp_path):
    config = "site_name: Pond\nmarkdown_extensions: [pymdownx.snippets]"
    files = {".gitignore": "help.txt", "mkdocs.yml": config, "docs/index.md": '# A\n\n--8<-- "help.txt"'}
    lines = started(tmp_path, files)[1].split("\n")
    assert any("only upstream's build makes" in each and "help.txt" in each for each in lines)


@pytest.mark.parametrize(("fill", "has_colour"), [("#fff", False), ("#123456", True)])
def test_a_white_logo_keeps_a_coloured_header(tmp_path, fill, has_colour):
    files = {
        "hugo.toml": 'title = "Pond"',
        "content/docs/a.md": "# A",
        "assets/scss/_variables_project.scss": "$primary: #005500;",
        "assets/icons/logo.svg": svg(10).replace("</svg>", f'<path fill="{fill}" d="M0 0h9v9z"/></svg>'),
    }
    started(tmp_path, files)
    assert ("colour:" in (tmp_path / "out/mkdocs.yml").read_text()) == has_colour


def test_what_a_hugo_sites_own_layouts_add_is_shown_or_named(tmp_path):
    files = {
        "hugo.toml": 'title = "Pond"',
        "content/docs/news/_index.md": "---\ntitle: News\ntype: item\n---\nAll news:",
        "content/docs/news/ice/index.md": '---\ntitle: Ice\n---\n[a]({{< ref "thaw" >}})',
        "content/docs/news/thaw/index.md": '---\ntitle: Thaw\n---\n<meta http-equiv="refresh" content="0">',
        "content/docs/thaw.md": "---\ntitle: Other\n---\nText",
        "layouts/item/section.html": "{{ range .Pages }}{{ .Title }}{{ end }}",
        "layouts/item/single.html": "{{ with .Params.files }}<ul>{{ range . }}{{ . }}{{ end }}{{ end }}",
    }
    output = started(tmp_path, files)[1]
    assert "what layouts/item/single.html adds" in output and "1 file with a script, form, redirect" in output
    site = Site(tmp_path / "out").build()
    assert site.hrefs("/docs/news/") == ["/docs/news/ice/", "/docs/news/thaw/"]
    assert site.hrefs("/docs/news/ice/") == ["/docs/news/thaw/"]


def test_the_themes_logo_icon_is_kept(tmp_path):
    started(
        tmp_path, {"mkdocs.yml": "theme: {name: material, icon: {logo: material/duck}}", "docs/a.md": "# A"}
    )
    assert "logo: material/duck" in (tmp_path / "out/mkdocs.yml").read_text()


def test_init_names_a_generated_section_and_a_file_that_no_page_links_to(tmp_path):
    files = {
        "mkdocs.yml": "site_url: http://localhost/\nnav: [index.md, API: api/, Old: old/index.html]",
        "docs/index.md": "# A\n\n[b](b.json)",
        "docs/schema.json": "{}",
        "docs/b.json": "{}",
    }
    output = started(tmp_path, files)[1]
    assert "docs/schema.json left out" in output and "b.json" not in output
    assert "(such as mkdocs.yml): api, old/index.html" in output and "set `site_url`" in output


def test_an_address_may_start_with_the_repositorys_name_as_on_github_pages(site):
    files = {"hugo.toml": "", "content/docs/a.md": "# A\n\n![a](/pond/a.svg)", "static/a.svg": svg(10)}
    site.make(files, source={"format": "hugo", "web_url": "https://github.com/example/pond"})
    assert site.findings(code="missing-image") == []


def test_a_banner_on_every_page_is_no_title(tmp_path):
    names = ["Feed", "Fly", "Nest", "Sleep", "Swim"]
    files = {f"docs/{each}.md": f'<h1 align="center">Pond</h1>\n\n## {each}\n\nText.' for each in names}
    started(tmp_path, files | {"README.md": "# Pond\n\nIt has ducks in it."})
    site = Site(tmp_path / "out").build()
    assert site.nav("/Fly/")[1:] == names and site.texts("/Fly/", "title") == ["Fly - Pond"]


def test_a_top_link_opens_its_sidebars_first_page_and_is_marked_there(tmp_path):
    items = [{"type": "docSidebar", "sidebarId": each, "label": each} for each in ("guides", "notes")]
    presets = [["classic", {"docs": {"path": "../doc", "sidebarPath": "sidebars.json"}}], "preset-shiki"]
    config = {"title": "Pond", "presets": presets, "themeConfig": {"navbar": {"items": items}}}
    files = {f"doc/{each}.md": "# A\n\nText." for each in ("a", "notes/v1", "notes/v2")}
    files["website/docusaurus.config.js"] = f"module.exports = {json.dumps(config)}"
    files["website/sidebars.json"] = json.dumps({"guides": ["a"], "notes": ["notes/v2", "notes/v1"]})
    assert 'the plugin "preset-shiki"' in started(tmp_path, files)[1]
    site = Site(tmp_path / "out").build()
    assert site.hrefs("/docs/notes/v1/", ".gb-top a[aria-current]") == ["/docs/notes/v2/"]


def test_the_first_button_leads_to_an_address_that_is_also_a_chapters_id(tmp_path):
    files = {
        "docusaurus.config.js": 'module.exports = {title: "Pond", presets: [["classic", {docs: {}}]]}',
        "sidebars.js": 'module.exports = {docs: ["intro"], more: ["b"]}',
        "docs/intro.md": "---\nslug: /\n---\n# Intro\n\nText.",
        "docs/b.md": "# B\n\nText.",
    }
    started(tmp_path, files)
    assert Site(tmp_path / "out").build().hrefs("/", ".gb-hero a")[0] == "/docs/"


def test_init_says_when_every_page_is_a_draft(tmp_path):
    write(tmp_path / "up", {"docs/a.md": "---\ndraft: true\n---\n# A"})
    result = guidebook("init", tmp_path / "up", "-o", tmp_path / "out")
    assert "1 file withheld (it is a draft); drafts are never published" in result.output


def test_a_link_leads_to_a_headings_name(site):
    site.make({"a.md": '# A\n\n[b](#config)\n\n<h3 name="config">\nIs there a file?\n</h3>\n'})
    assert site.build(strict=True).texts("/a/", "#config") == ["Is there a file?"]


def test_a_section_that_only_a_layout_fills_is_named(tmp_path):
    files = {
        "hugo.toml": 'title = "Pond"\ntheme = "docsy"',
        "content/docs/a.md": "---\ntitle: A\n---\nText.",
        "content/community/_index.md": "---\ntitle: Community\nmenu: {main: {weight: 4}}\n---\n",
    }
    assert "content/community/_index.md" in started(tmp_path, files)[1]


def test_a_themes_image_and_a_closing_tag_without_a_name(tmp_path):
    files = {
        "hugo.toml": 'title = "Pond"\ntheme = "t"',
        "themes/t/static/images/a.svg": svg(10),
        "themes/t/layouts/shortcodes/btn.html": '<a href="{{ .Get "href" }}">{{ .Inner }}</a>',
        "content/docs/a.md": '# A\n\n![a](/images/a.svg) {{< btn href="https://example.org/" >}}Go{{</>}}',
    }
    assert "not found" not in started(tmp_path, files)[1]
    site = Site(tmp_path / "out").build()
    assert site.texts("/docs/a/", 'article a[href="https://example.org/"]') == ["Go"]
    assert site.dead_links() == []


def test_a_repository_with_a_common_name_takes_its_readmes_title(tmp_path):
    write(tmp_path / "cli", {"README.md": "# Pond CLI\n\nText.", "docs/a.md": "# A"})
    assert "site_name: Pond CLI" in Site.from_init(tmp_path / "out", tmp_path / "cli").config_file.read_text()


def test_a_folder_of_sentence_headings_is_labelled_by_file_names(site):
    long = "Disallow feeding bread to the ducks, the geese and the coots while the pond is frozen over"
    files = {"no-bread.md": f"# {long}", "no-cake.md": f"# {long} again", "no-chips.md": "# Disallow chips"}
    files = {f"docs/{name}": text for name, text in files.items()} | {"README.md": "# Pond"}
    site.make(files, source={"path": "docs", "home": "README.md"}).build()
    assert sorted(site.texts("/no-cake/", ".md-nav--primary > ul > li > a")[-3:]) == [
        "No bread",
        "No cake",
        "No chips",
    ]


def test_init_names_cross_references_that_a_plugin_resolves_upstream(tmp_path):
    files = {"mkdocs.yml": "site_name: Pond", "docs/index.md": "# A\n\nUse [`Duck`][pond.birds.Duck]."}
    assert "1 file with an API reference" in started(tmp_path, files)[1]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("池塘是一个养鸭子的地方。它很深。", "池塘是一个养鸭子的地方。"),
        (
            "Note: this branch is not stable yet.\n\nPond keeps your ducks afloat.",
            "Pond keeps your ducks afloat.",
        ),
        ("Pond runs jobs, e.g. Celery tasks. It is small.", "Pond runs jobs, e.g. Celery tasks."),
        ("## License\n\nIt is under the Apache licence.", None),
    ],
)
def test_the_description_is_a_sentence_about_the_project(tmp_path, text, description):
    started(tmp_path, {"README.md": f"# Pond\n\n{text}", "docs/a.md": "# A"})
    assert yaml.safe_load((tmp_path / "out/mkdocs.yml").read_text()).get("site_description") == description


def test_a_readme_that_cannot_be_read_is_named(tmp_path):
    output = started(tmp_path, {"README.md": b"# Pond\n\nBy Jos\xe9.", "docs/a.md": "# A"})[1]
    assert "README.md" in output and "UTF-8" in output


def test_a_manual_page_is_titled_by_its_first_line(tmp_path):
    started(tmp_path, {"README.md": "# Pond", "docs/pond-fill.1.md": "% pond-fill(1)\n\n## NAME\nIt fills."})
    assert Site(tmp_path / "out").build().texts("/pond-fill.1/", "h1") == ["pond-fill(1)"]


def test_explain_says_when_a_file_name_decides_the_order(site):
    files = {"README.md": "# Pond", "docs/design.md": "# A design", "docs/b.md": "# B"}
    site.make(files, source={"path": "docs", "home": "README.md"})
    assert "sorted by its file name" in site.command("explain", "docs/design.md").output
    assert "sorted by its title" in site.command("explain", "docs/b.md").output


@pytest.mark.parametrize(
    ("path", "is_logo"), [("docs/img/logo.svg", True), ("docs/apps/slack/logo.svg", False)]
)
def test_only_the_projects_own_logo_is_taken(tmp_path, path, is_logo):
    image = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"></svg>'
    started(tmp_path, {"README.md": "# Pond", "docs/a.md": "# A", path: image})
    assert ("logo:" in (tmp_path / "out/mkdocs.yml").read_text()) == is_logo


def test_a_folder_that_is_left_out_is_counted_in_full(tmp_path):
    files = {f"{folder}/{name}.md": "# A" for folder in ("docs", "Admin Guide") for name in "ab"}
    readme = "# Pond\n\n[A](docs/a.md) [B](docs/b.md) [C](Admin%20Guide/a.md)"
    output = started(tmp_path, files | {"README.md": readme})[1]
    assert "2 files in Admin Guide/ left out: `guidebook add REPO --path 'Admin Guide'`" in output

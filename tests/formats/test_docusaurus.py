import pytest
import yaml

from guidebook.errors import TextError
from guidebook.formats.docusaurus.javascript import Computed, exported_value
from tests.support.sites import FIXTURES, Site, guidebook


@pytest.fixture(scope="module")
def taken_over(tmp_path_factory):
    return Site.from_init(tmp_path_factory.mktemp("site"), FIXTURES / "docusaurus").build()


def test_init_reads_the_configuration(taken_over):
    config = yaml.safe_load(taken_over.config_file.read_text())
    options = config["plugins"][1]["guidebook"]
    assert (config["site_name"], options["languages"], options["url"]) == (
        "Harbour",
        ["en", "zh-Hans"],
        "{language}/guide/{version}/{page}",
    )
    assert options["versions"]["default"] == "1.9"
    assert {each["code"] for each in taken_over.findings("--all")} == {"page-unreachable", "version-empty"}
    assert taken_over.dead_links() == []


def test_init_says_what_it_left_out(tmp_path):
    output = guidebook("init", FIXTURES / "docusaurus", "--path", "docs", "-o", tmp_path).output
    assert "  - set `blog`, `static` or `standalone_pages` to publish the site outside docs" in output


def test_addresses(taken_over):
    assert [
        each.removeprefix("/guide/next") for each in taken_over.addresses() if each.startswith("/guide/next/")
    ] == [
        "/",
        "/cargo/",
        "/cargo/crane/",
        "/cargo/lift/",
        "/cargo/tanks/",
        "/category/basics/",
        "/docks/berths/",
        "/hidden/",
        "/start/",
    ]
    assert {"/guide/intro/", "/guide/1.10/intro/", "/zh-Hans/guide/1.10/intro/"} <= set(
        taken_over.addresses()
    )


def test_the_sidebar_and_its_translation(taken_over):
    cargo = ["Tanks", "Crane", "Short"]
    assert taken_over.nav("/guide/next/cargo/")[1:] == [{"Cargo": cargo}, "Charts"]
    assert taken_over.nav("/guide/next/start/")[0] == {"Basics": ["Welcome", "Start here", "Berths"]}
    assert taken_over.nav("/zh-Hans/guide/next/start/")[0] == {"基础": ["欢迎", "Start here", "Berths"]}
    assert taken_over.texts("/zh-Hans/guide/next/category/basics/", "article > p") == ["先读这些。"]


def test_links_of_every_kind(taken_over):
    for root in ("/guide/", "/zh-Hans/guide/"):
        targets = ["next/docks/berths/", "next/cargo/crane/", "next/", "next/start/"]
        assert taken_over.hrefs(f"{root}next/start/") == [
            *(root + each for each in targets),
            f"{root.removesuffix('guide/')}blog/news/",
        ]
    assert taken_over.hrefs("/zh-Hans/guide/next/") == ["/zh-Hans/guide/next/start/", "/zh-Hans/guide/next/"]
    assert len(set(taken_over.hrefs("/guide/next/start/", "article img", "src"))) == 1
    assert "From the partial" in taken_over.html("/guide/next/start/")


@pytest.mark.parametrize(
    "sidebars",
    [
        "module.exports = {docs: require('./list').map(x => x)}",
        "const s = {docs: ['b']}; s.docs.push('a'); module.exports = s",
        "require('fs').writeFileSync('ran', ''); module.exports = make()",
        "module.exports = {docs: ['b',",
    ],
)
def test_a_computed_sidebar_gives_a_finding_and_the_folder_order(site, sidebars):
    site.make(
        {"sidebars.js": sidebars, "docs/a.md": "# A", "docs/b.md": "# B"}, source={"format": "docusaurus"}
    )
    assert [(each["path"], each["code"]) for each in site.findings()] == [
        ("sidebars.js", "unsupported-syntax")
    ]
    assert site.build().nav() == ["A", "B"]


def test_several_sidebars_and_an_unknown_document(site):
    sidebars = '{"guideSidebar": ["b"],\n"api": {"Calls": ["a", "aa"]}}'
    site.make(
        {"sidebars.json": sidebars, "docs/a.md": "# A", "docs/b.md": "# B"}, source={"format": "docusaurus"}
    )
    assert site.lines() == [
        'sidebars.json:2 broken-link: the sidebar lists "aa", which is no page; did you mean "a"?'
    ]
    site.command("check", "--accept")
    assert site.build().nav() == [{"Guide": ["B"]}, {"Api": [{"Calls": ["A"]}]}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("_category_.json", b'\xef\xbb\xbf{\r\n"label": "Z",\r\n"position": "1"}'),
        ("_category_.json", b'{\n\t"label": "Z",\n\t"position":1,\n}'),
        ("_category_.yml", b"Label: Z\nposition: 1"),
        ("_Category_.JSON", b'{"label": "Z", "position": 1.0}'),
    ],
)
def test_category_files(site, name, content):
    site.make(
        {"docs/a/a1.md": "# A1", "docs/z/z1.md": "# Z1", f"docs/z/{name}": content},
        source={"format": "docusaurus"},
    )
    assert site.build(strict=True).nav() == [{"Z": ["Z1"]}, {"a": ["A1"]}]


def test_literals_are_read_without_running_anything():
    text = """
        import type {Config} from 'x';  // a comment
        const shared = ['a', `b`,];
        export default async function () { return {...{n: -1.5}, 'k\\u00e9y': [...shared], shared, f: f()} satisfies Config }
    """
    assert exported_value(text) == {"n": -1.5, "kéy": ["a", "b"], "shared": ["a", "b"], "f": Computed(4)}


def test_values_that_expand_without_end_are_refused():
    doubling = "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(40))
    with pytest.raises(TextError, match="expand too far"):
        exported_value(f"const a0 = 1; {doubling} export default a40")


def test_one_computed_value_costs_only_itself(site):
    config = "module.exports = {presets: [['classic', {docs: {sidebarPath: path.join(__dirname, 'nav', 's.js')}}]]}"
    sidebar = """
        const last = ['a'];
        module.exports = {docs: [{type: 'doc', id: 'z', label: translate('Z')}, `${'m'}`, ...last]}
    """
    pages = {
        f"docs/{name}.md": f"---\nname: {name * 2}\n---\n# {name}\n\nIs {{frontMatter.name}}."
        for name in "amz"
    }
    site.make({"docusaurus.config.js": config, "nav/s.js": sidebar, **pages}, source={"format": "docusaurus"})
    assert site.build().nav("/a/")[-3:] == ["z", "m", "a"]
    assert site.texts("/a/", "article p") == ["Is aa."]
    assert [(each["path"], each["line"]) for each in site.findings()] == [("nav/s.js", 2)]


def test_pages_folder_sitemap_and_repository_follow_the_configuration(repo, tmp_path):
    config = """export default {title: 'Pond', url: 'https://example.org', baseUrl: '/p/',
      presets: [['classic', {pages: {path: 'src/extra'},
        sitemap: {ignorePatterns: ['/p/docs/old/**', '/p/blog/tags/**', '/p/legal']}}]],
      themeConfig: {navbar: {items: [{label: 'Give', href: 'https://github.com/sponsors/pond'},
        {label: 'Code', href: 'https://github.com/pond/ducks'}]}}}"""
    pages = dict.fromkeys(("docs/a.md", "docs/old/b.md", "src/extra/about.md", "src/extra/legal.md"), "# A")
    repo.commit(pages | {"docusaurus.config.js": config, "blog/2020-01-01-x.md": "---\ntags: [t]\n---\nX"})
    site = Site.from_init(tmp_path / "new", repo.path).build()
    assert "repo_url: https://github.com/pond/ducks" in site.config_file.read_text()
    unlisted = [each for each in site.addresses() if f"/p{each}<" not in site.html("/sitemap.xml")]
    assert unlisted == ["/blog/tags/", "/blog/tags/t/", "/docs/old/", "/docs/old/b/", "/legal/"]
    assert "/about/" in site.addresses()


@pytest.mark.parametrize("folder", ["docs", "documentation"])
def test_pages_without_their_site_are_recognised(repo, tmp_path, folder):
    pages = {
        f"{folder}/{name}.md": f"---\nsidebar_position: {place}\n---\n# {name}\n\n:::note\nMind it.\n:::\n"
        for place, name in enumerate(["walk", "feed"], 1)
    }
    repo.commit(pages | {"README.md": "# Pond"})
    assert "README.md is left out" in guidebook("init", repo.path, "-o", tmp_path / "new").output
    site = Site(tmp_path / "new").build()
    assert site.nav("/walk/")[-2:] == ["walk", "feed"]
    assert site.texts("/walk/", ".admonition p")[-1:] == ["Mind it."]


def test_a_link_to_a_sidebar_leads_to_its_first_page(repo, tmp_path):
    items = ", ".join(
        f"{{type: 'docSidebar', sidebarId: '{each}', label: '{each}'}}" for each in ("api", "made")
    )
    config = "presets: [['classic', {docs: {sidebarPath: './sidebars.js'}}]]"
    repo.commit(
        {
            "docusaurus.config.js": f"module.exports = {{{config}, themeConfig: {{navbar: {{items: [{items}]}}}}}}",
            "sidebars.js": "module.exports = {docs: ['a'], api: [{Calls: ['c']}, 'b'], made: ['made/index']}",
            **{f"docs/{name}.md": f"# {name}" for name in "abc"},
        }
    )
    output = guidebook("init", repo.path, "-o", tmp_path / "new").output
    assert "{label: api, to: c}" in (tmp_path / "new/mkdocs.yml").read_text()
    assert 'add the link "made"' in output


def test_a_guide_at_the_root_stays_with_the_labels_of_its_code(repo, tmp_path):
    page = "---\nslug: /\n---\nimport Tabs from '@theme/Tabs';\n\n<Tabs>\n<TabItem value='a'>\n\n"
    page += (
        '```sh title="run.sh" tab={"span":2,"label":"Node 22"}\nnpm add pond\n```\n\n</TabItem>\n</Tabs>\n'
    )
    config = "module.exports = {presets: [['classic', {docs: {routeBasePath: '/'}}]]}"
    repo.commit({"docusaurus.config.js": config, "docs/start.mdx": page})
    assert "Node 22: run.sh" in Site.from_init(tmp_path / "new", repo.url).build().html("/")


def test_an_index_page_with_nothing_to_list_is_empty(site):
    site.make({"alone/index.md": "---\ntitle: A\n---\n", "full/index.md": "", "full/deep/index.md": "Text."})
    assert [each["path"] for each in site.findings(code="page-empty")] == ["alone/index.md"]

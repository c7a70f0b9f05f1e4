"""Posts, their lists and their feeds."""

import json

import feedparser
import pytest

from guidebook.formats.docusaurus.posts import kebab_case
from tests.support.repos import PNG

DOCK = "/blog/Dry dock & more/"
SPRING = "/blog/2025/03/01/spring/"


def entries(site, address, *keys):
    feed = feedparser.parse(site.file(address).read_bytes())
    assert not feed.bozo
    return [tuple(each.get(key) for key in keys) for each in feed.entries]


def post(title, day, more=""):
    return f"---\ntitle: {title}\ndate: {day}\n{more}\n---\n\nA paragraph that is all about {title}.\n"


@pytest.fixture
def own(site):
    def make(files, **options):
        files = {f"content/blog/{name}": text for name, text in files.items()}
        return site.make(
            {"a.md": "# A"}, files=files, mkdocs={"site_url": "https://x.example/d/"}, blog="blog", **options
        )

    return make


def test_docusauruss_addresses(harbour):
    assert [
        each for each in harbour.addresses() if each.startswith(("/blog", "/notices", "/changelog", "/rules"))
    ] == [
        "/blog/",
        SPRING,
        DOCK,
        "/blog/ahead/",
        "/blog/archive/",
        "/blog/authors/",
        "/blog/authors/pilot/",
        "/blog/page/2/",
        "/blog/tags/",
        "/blog/tags/tall/",
        "/blog/tags/v-gpu/",
        "/changelog/",
        "/changelog/authors/",
        "/changelog/v1.0/",
        "/changelog/v1.1/",
        "/notices/",
        "/notices/2025/05/05/fog/",
        "/notices/archive/",
        "/rules/",
    ]


@pytest.mark.parametrize(
    ("tag", "address"),
    [
        ("HAMi", "ha-mi"),
        ("K8s", "k-8-s"),
        ("AI 基础设施", "ai-基础设施"),
        ("GPU虚拟化", "gpu虚拟化"),
        ("Café's 2nd", "cafes-2nd"),
        ("C++", "c"),
    ],
)
def test_a_tags_address(tag, address):
    assert kebab_case(tag) == address


def test_lists(harbour):
    assert harbour.texts("/blog/", ".gb-entry h2") == ["Far ahead", "Dry dock & <more>"]
    assert harbour.hrefs("/blog/page/2/", ".gb-pages a") == ["/blog/", "/blog/page/2/"]
    assert harbour.texts("/blog/page/2/", ".gb-excerpt") == ["The water stands higher than on any other day."]
    assert harbour.texts("/blog/tags/", ".gb-terms a") == ["Tall cranes 2", "vGPU 1"]
    assert harbour.texts("/blog/archive/", ".gb-year h2") == ["2999", "2025"]
    assert harbour.texts("/blog/authors/pilot/", ".gb-entry h2") == ["Spring tides"]
    assert harbour.texts("/changelog/", ".gb-entry h2") == ["v1.1", "v1.0"]


def test_a_post(harbour):
    assert harbour.texts(SPRING, ".gb-facts > *") == ["March 1, 2025", "1 min read"]
    assert harbour.texts(SPRING, ".gb-author") == ["The pilot On the bridge"]
    assert harbour.hrefs(SPRING, ".gb-avatar img", "src") == ["/img/flag.svg"]
    assert harbour.hrefs(SPRING, ".gb-post-end a") == [
        "/blog/tags/tall/",
        "/blog/tags/v-gpu/",
        "/blog/Dry%20dock%20%26%20more/",
    ]
    assert harbour.page(SPRING).css(".gb-figure svg") and not harbour.page(SPRING).css(".gb-banner--version")


def test_translations(harbour):
    assert harbour.texts("/zh/blog/tags/tall/", "h1, .gb-entry h2") == ["起重机", "Dry dock & <more>", "大潮"]
    assert harbour.texts(f"/zh{SPRING}", ".gb-back, time") == ["日志", "2025年3月1日"]
    assert harbour.page(f"/zh{DOCK}").css(".gb-notice--untranslated")


@pytest.mark.parametrize("root", ["/", "/docs/next/", "/zh/docs/next/"])
def test_search_finds_posts_from_each_version(harbour, root):
    titles = set(harbour.search_pages(root).values())
    assert "Far ahead" in titles and not titles & {"Quiet", "Archive"}


@pytest.mark.parametrize("name", ["rss.xml", "atom.xml"])
def test_feeds_keep_docusauruss_ids(harbour, name):
    assert entries(harbour, f"/zh/blog/{name}", "id") == [
        (f"https://harbour.example/zh/blog/{each}",)
        for each in ("ahead", "Dry dock & more", "2025/03/01/spring")
    ]
    _, dock, spring = entries(
        harbour,
        f"/blog/{name}",
        "published_parsed" if name == "rss.xml" else "updated_parsed",
        "author",
        "content",
    )
    assert (tuple(dock[0])[:5], dock[1]) == ((2025, 4, 2, 8, 30), "The welder")
    assert 'href="https://harbour.example/docs/mooring/"' in spring[2][0].value
    assert f"/blog/{name}" in harbour.hrefs("/docs/mooring/", "link[rel=alternate]")


def test_the_json_feed_and_the_changelogs(harbour):
    assert json.loads(harbour.html("/blog/feed.json"))["items"][1]["summary"] == "Hulls < keels"
    assert entries(harbour, "/changelog/atom.xml", "updated") == [
        ("2025-06-01T20:00:00+00:00",),
        ("2025-06-01T19:00:00+00:00",),
    ]
    assert harbour.hrefs("/changelog/v1.1/", ".gb-author") == ["https://github.example/pilot"]


def test_hugos_blog(in_place):
    site, _ = in_place("hugo")
    assert site.addresses() == [
        "/",
        "/about/",
        "/blog/",
        "/blog/2024/storm/",
        "/blog/2025/blé/",
        "/blog/2025/rye/",
        "/blog/archive/",
        "/blog/harvests/",
        "/blog/page/2/",
        "/categories/",
        "/categories/sails/",
        "/docs/",
        "/tags/",
        "/tags/bad-weather/",
    ]
    assert site.texts("/blog/", ".gb-blog > p, .gb-entry h2") == ["What happens at the mill.", "Wheat", "Rye"]
    assert site.redirect("/blog/page/1/") == "/blog/"
    assert site.texts("/blog/harvests/", ".gb-entry h2") == ["Wheat", "Rye"]
    assert site.texts("/tags/bad-weather/", ".gb-excerpt") == ["The sails were tied down in good time."]
    ids = [(f"https://mill.example/blog/{each}/",) for each in ("2025/bl%C3%A9", "2025/rye", "2024/storm")]
    assert entries(site, "/blog/index.xml", "id") == entries(site, "/index.xml", "id") == ids
    assert entries(site, "/tags/bad-weather/index.xml", "id") == ids[2:]


def test_the_sites_own_posts(own):
    site = own(
        {
            "index.md": "# News\n\nFrom us.",
            "2025-01-02-a.md": "\ufeff---\r\nTags: Big news\r\nauthors: [Ops, {name: Dev, url: 'javascript:x()'}]\r\nimage: c.png\r\n---\r\n# First\r\n".encode(),
            "2025-01-02-a.zh.md": "# 第一",
            "b.md": post("Second", "'2025-2-3 8:30:00 +00:00'"),
            "c.png": PNG,
            "d.md": post("Draft", "2025-03-01", "draft: true"),
        },
        languages=["en", "zh"],
        versions={"names": ["latest", "v1"]},
    ).build(strict=True)
    assert site.texts("/blog/", "h1, .gb-entry h2") == ["News", "Second", "First"]
    assert site.texts("/zh/blog/", "time") == ["2025年2月3日", "2025年1月2日"]
    assert site.hrefs("/blog/tags/big-news/", ".gb-cover", "src") == ["/blog/c.png"]
    assert site.texts("/blog/2025-01-02-a/", ".gb-author:not([href])") == ["Ops", "Dev"]
    assert entries(site, "/zh/blog/rss.xml", "id")[0] == ("https://x.example/d/zh/blog/b/",)
    assert not [each for each in site.addresses() if "v1/blog" in each or "/d/" in each]


def test_own_posts_join_a_sources_blog(site):
    upstream = {
        "docusaurus.config.js": "module.exports = {presets: ['classic']}",
        "docs/a.md": "# A",
        "blog/old.md": post("Old", "2020-01-01"),
    }
    site.make(
        upstream,
        files={"content/blog/new.md": post("New", "2025-01-01")},
        source={"format": "docusaurus", "blog": True},
        blog="blog",
    )
    assert site.build().texts("/blog/", ".gb-entry h2") == ["New", "Old"]
    assert [each["message"] for each in site.findings()] == [
        "the links in the blog's feeds lack a host, which most feed readers need; set `site_url`"
    ]


def test_a_post_without_a_date_is_named(own):
    site = own(
        {
            "a.md": "# Undated",
            "b.md": post("Odd", "May the fourth"),
            "c.md": post("Dated \\x01", "2025-01-01"),
        }
    ).build()
    assert site.lines() == [
        "blog/a.md:1 front-matter: the post is listed last, and is in no feed: it has no date",
        "blog/b.md:3 front-matter: the post is listed last, and is in no feed: its date is not written like 2026-05-30",
    ]
    assert (len(entries(site, "/blog/atom.xml", "id")), site.texts("/blog/", ".gb-entry h2")[1:]) == (
        1,
        ["Undated", "Odd"],
    )


def test_a_renamed_post_and_a_dropped_tag_redirect(own):
    site = own({"a.md": post("Launch", "2025-01-01", "tags: [old, kept]")})
    site.update()
    (site.path / "content/blog/a.md").unlink()
    own({"launch.md": post("Launch", "2025-01-01", "tags: [kept]")}).build()
    assert (site.redirect("/blog/a/"), site.redirect("/blog/tags/old/")) == ("/blog/launch/", "/blog/tags/")


def test_a_preview_shows_a_changed_post(own, tmp_path):
    site = own({"a.md": post("Launch", "2025-01-01")}).build(site_dir=str(tmp_path / "before"))
    own({"a.md": post("Launch", "2025-01-01") + "\nOne more thing."})
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(tmp_path / "before")})
    assert (site.texts("/_preview/", "ins"), site.texts("/_preview/", "del")) == (["One more thing."], [])


@pytest.mark.parametrize(("files", "count"), [({}, 1), ({"static/_redirects": "/old /docs/a/"}, 0)])
def test_a_static_folder_is_named_only_if_it_is_not_there(site, files, count):
    site.make({"docs/a.md": "# A"} | files, source={"format": "docusaurus", "static": True})
    assert len(site.findings(code="setting-ignored")) == count


def test_a_blog_that_is_not_there_is_named(site):
    site.make({"docs/a.md": "# A"}, source={"format": "docusaurus", "blog": True})
    assert [each["message"] for each in site.findings()] == [
        '`blog` publishes nothing: the source "up" has no such folder'
    ]
    assert 'blog: `docs_dir` has no folder "news"' in site.configure(blog="news").try_build().output


def test_no_route_leaves_the_site(site):
    options = (
        "{routeBasePath: '../../out', tagsBasePath: '../../../t', pageBasePath: '../../p', postsPerPage: 1}"
    )
    config = f"module.exports = {{presets: [['classic', {{blog: {options}}}]]}}"
    posts = {f"blog/{name}.md": post(name, "2025-01-01", "tags: [x]") for name in "ab"}
    site.make(
        {"docusaurus.config.js": config, "docs/a.md": "# A", **posts},
        source={"format": "docusaurus", "blog": True},
    )
    before = set(site.path.parent.parent.iterdir()) | set(site.path.parent.iterdir())
    site.build()
    assert set(site.path.parent.parent.iterdir()) | set(site.path.parent.iterdir()) == before
    assert {"/out/a/", "/p/2/", "/t/x/"} <= set(site.addresses()) and site.file("/out/rss.xml").exists()


def test_a_tag_that_another_language_lacks_leads_to_its_blog(harbour):
    assert harbour.hrefs("/blog/tags/v-gpu/", ".gb-menu--language a")[1] == "/zh/blog/"


def test_a_partial_build_leads_posts_to_the_version_that_it_has(harbour, tmp_path):
    harbour.build({"GUIDEBOOK_EDITIONS": "current"}, site_dir=str(tmp_path))
    assert 'href="../../../../../docs/next/mooring/"' in (tmp_path / SPRING[1:] / "index.html").read_text()
    assert "/docs/mooring/" not in (tmp_path / "blog/rss.xml").read_text()


def test_a_post_keeps_its_id_in_the_feed_however_often_it_moves(site):
    text = "# Herons\n\n" + " ".join(f"word{number}" for number in range(50))
    site.make(
        files={"content/blog/2024-03-05-p.md": text}, blog="blog", mkdocs={"site_url": "https://example.org/"}
    )
    for slug in ("2024-03-05-p", "better", "best", "2024-03-05-p"):
        (site.path / "content/blog/2024-03-05-p.md").write_text(f"---\nslug: {slug}\n---\n{text}")
        for _ in ("before the update", "after it"):
            assert "<id>https://example.org/blog/2024-03-05-p/</id>" in site.build().html("/blog/atom.xml")
            site.update()


def test_tags_that_differ_only_in_symbols_stay_apart(site):
    tags = enumerate(["C++", "C#", "c++"], 1)
    site.make(
        files={f"content/blog/2024-03-0{day}-p.md": f'---\ntags: ["{tag}"]\n---' for day, tag in tags},
        blog="blog",
    )
    assert [each for each in site.build().addresses() if "/tags/c" in each] == [
        "/blog/tags/c-sharp/",
        "/blog/tags/c/",
    ]


def test_two_authors_of_one_name_are_both_listed(site):
    files = {
        "docs/a.md": "# A",
        "blog/authors.yml": "one: {name: Warden, page: true}\ntwo: {name: Warden, page: true}\nold: {name: Warden}",
        "blog/2026-01-01-a.md": "---\nauthors: [one, two]\n---\n# Post",
    }
    site.make(files, source={"format": "docusaurus", "blog": True}).build()
    assert {"/blog/authors/one/", "/blog/authors/two/"} <= set(site.hrefs("/blog/authors/"))

"""What pages tell other programs: descriptions, Open Graph, dates and Markdown."""

from datetime import UTC, datetime

import pytest

from tests.support.repos import git
from tests.support.sites import FIXTURES


def tags(site, address):
    nodes = site.page(address).css("meta[property], meta[name=description]")
    return {each.attrs.get("property") or "description": each.attrs["content"] for each in nodes}


def test_open_graph(harbour):
    assert tags(harbour, "/docs/next/mooring/") == {
        "description": "Every ship is tied to two bollards at least.",
        "og:type": "website",
        "og:site_name": "Harbour",
        "og:title": "Mooring",
        "og:description": "Every ship is tied to two bollards at least.",
        "og:url": "https://harbour.example/docs/mooring/",
        "og:image": "https://harbour.example/img/flag.svg",
    }
    post = tags(harbour, "/blog/Dry dock & more/")
    assert (post["og:title"], post["og:type"], post["article:published_time"]) == (
        "Dry dock & <more>",
        "article",
        "2025-04-02T08:30:00+00:00",
    )


def test_front_matter_of_another_generator_breaks_no_trusted_page(site):
    page = '---\ndescription: A "quoted" word\nicon: fas fa-ship\ntemplate: splash\n---\n# A'
    site.make({"a.md": page}, source={"trusted": True}).build(strict=True)
    assert tags(site, "/a/") == {"description": 'A "quoted" word'}


def test_update_records_the_last_change_and_builds_only_read_it(site, repo, monkeypatch):
    for day, files in (("2024-01-05", {"a.md": "# A", "b.md": "# B"}), ("2024-06-07", {"b.md": "# B\nMore"})):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
        repo.commit(files | {"c.md": "---\nlastmod: 2020-02-03\n---\n# C"})
    site.make(source={"repo": str(repo.path)}, last_changed=True, languages=["en", "zh"])

    def days():
        return [site.texts(each, ".md-source-file__fact") for each in ("/a/", "/zh/b/", "/c/")]

    assert site.build() and days() == [[], [], ["February 3, 2020"]]
    site.update()
    assert site.build() and days() == [["January 5, 2024"], ["2024年6月7日"], ["February 3, 2020"]]
    (repo.path / "a.md").write_text("# A\nNot committed")
    assert site.build() and days()[0] == []
    site.update()
    assert site.build() and days()[0][0].endswith(str(datetime.now(UTC).year))


def test_a_shallow_checkout_gives_no_false_day(site, repo, tmp_path):
    repo.commit({"a.md": "# A"})
    repo.commit({"b.md": "# B"})
    git(tmp_path, "clone", "--quiet", "--depth=1", repo.url, "shallow")
    output = site.make(source={"repo": str(tmp_path / "shallow")}, last_changed=True).update()
    assert "the last change of 2 pages is not known" in output
    assert site.build().texts("/a/", ".md-source-file__fact") == []


def test_llms_txt_lists_the_default_version(harbour):
    text = harbour.html("/llms.txt")
    assert text.startswith(
        "# Harbour\n\n> Berths for every ship\n\n## Documentation\n\n- [Mooring](https://harbour.example/docs/mooring/index.md): Every ship is tied to one"
    )
    assert "## Log" in text and "/next/" not in text and "Quiet" not in text
    assert "[大潮](https://harbour.example/zh/blog/2025/03/01/spring/index.md)" in harbour.html(
        "/zh/llms.txt"
    )
    assert harbour.hrefs("/docs/next/mooring/", "link[type='text/markdown']") == [
        "/docs/next/mooring/index.md"
    ]


def test_a_pages_markdown_has_its_links_and_includes_resolved(site):
    folder = FIXTURES / "websites/markdown"
    source = {"repo": str(folder), "format": "docusaurus"}
    site.make(source=source, llms=True, mkdocs={"site_url": "https://x.example/"}).build(strict=True)
    assert site.html("/page/index.md") == (folder / "expected.txt").read_text()


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Tie <mark>both</mark> ropes.", "Tie ==both== ropes."),
        ("Tie <svg><text>a knot</text></svg>both ropes.", "Tie both ropes."),
        ("See [<svg></svg>](https://x.example/a).", "See [https://x.example/a](https://x.example/a)."),
        (
            '<div class="highlight"><div class="highlight"><pre><code>tie</code></pre></div></div>',
            "```\ntie\n```",
        ),
        ("a_b \\_c\\_ 2\\*3", "a_b \\_c\\_ 2\\*3"),
    ],
)
def test_a_pages_markdown_keeps_the_meaning_of_its_html(site, text, wanted):
    site.make({"a.md": f"# A\n\n{text}\n"}, source={"trusted": True}, llms=True).build()
    assert site.html("/a/index.md") == f"# A\n\n{wanted}\n"


def test_the_sites_own_llms_txt_is_kept(site):
    source = {"format": "docusaurus", "static": True, "trusted": True}
    site.make({"docs/a.md": "# A", "static/llms.txt": "Ours"}, source=source, llms=True).build(strict=True)
    assert (site.html("/llms.txt"), site.html("/a/index.md")) == ("Ours", "# A\n")


def test_a_picture_that_is_not_published_is_named(site):
    site.make({"a.md": "# A"}, open_graph=True, open_graph_image="img/card.png")
    assert [each["message"] for each in site.findings()] == ['"img/card.png" is not published']


def test_a_preview_into_a_used_folder_keeps_the_markdown_copies(site, tmp_path):
    site.make({"a.md": "# A\n\nOld."}, llms=True).build(site_dir=str(tmp_path / "before"))
    site.make({"a.md": "# A\n\nNew."}, llms=True).build()
    site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(tmp_path / "before")})
    assert site.html("/a/index.md") == "# A\n\nNew.\n"


def test_a_markdown_copy_keeps_a_power(site):
    site.make({"a.md": "# A\n\n10<sup>6</sup> litres"}, llms=True).build()
    assert "10<sup>6</sup> litres" in site.html("/a/index.md")


def test_a_markdown_copy_has_each_formula_as_tex(site):
    site.make({"a.md": "# A\n\nSo $\\sqrt{x_1}$ is\n\n$$\na < b\n$$\n"}, llms=True).build()
    assert (site.out / "a/index.md").read_text() == "# A\n\nSo $`\\sqrt{x_1}`$ is\n\n```math\na < b\n```\n"


def test_a_markdown_copy_keeps_the_lines_of_a_cell(site):
    site.make(
        {"a.md": "# A\n\n| a | b |\n|---|---|\n| cd a<br>make | <pre>a:&#10;  b: 1</pre> |"}, llms=True
    ).build()
    assert "| cd a<br>make | `a:`<br>`\xa0\xa0b: 1` |" in (site.out / "a/index.md").read_text()

import pytest

from guidebook import limits
from tests.support.repos import PNG

GITHUB = "https://github.com/acme/tool"


@pytest.mark.parametrize("directory_urls", [True, False])
def test_where_links_lead(site, repo, directory_urls):
    page = f"""
        [page](b.md#part) <a href="../design/c.md">other source</a> [root](/docs/b.md) [folder](sub)
        [url]({GITHUB}/blob/main/design/c.md) [code](../main.go#L3) [tree](../pkg/) [issues](../../../issues)
        [other ref]({GITHUB}/blob/old/gone.md) [attachment](../slides.pdf)

        ![](../img/a.png?raw=true) <picture><source srcset="/img/copy.png 2x"><img src="../img/a.png"></picture>
    """
    repo.commit(
        {"docs/a.md": page, "docs/b.md": "# B\n## Part", "docs/sub/README.md": "# Sub", "design/c.md": "C"}
        | {"main.go": "", "pkg/x.go": "", "slides.pdf": b"%PDF", "img/a.png": PNG, "img/copy.png": PNG}
    )
    place = {"repo": repo.url, "web_url": GITHUB}
    sources = {"up": {**place, "path": "docs"}, "design": {**place, "path": "design", "into": "design"}}
    site.make(
        sources=sources, mkdocs={"use_directory_urls": directory_urls, "site_url": "https://example.org/sub/"}
    ).build(strict=True)
    a, b, c, folder = (
        ("/a/", "/b/", "/design/c/", "/sub/")
        if directory_urls
        else ("/a.html", "/b.html", "/design/c.html", "/sub/index.html")
    )
    *hrefs, attachment = site.hrefs(a)
    assert hrefs == [
        f"{b}#part",
        c,
        b,
        folder,
        c,
        *(
            f"{GITHUB}/{rest}"
            for rest in ("blob/main/main.go#L3", "tree/main/pkg", "issues", "blob/old/gone.md")
        ),
    ]
    assert site.file(attachment).read_bytes() == b"%PDF"
    assert [path.name for path in site.out.glob("assets/media/*/*.png")] == ["a.png"]
    assert site.dead_links("/sub/") == []


def test_without_a_forge_linked_files_are_copied(site):
    site.make(
        {"a.md": "[y](job.yaml) [h](demo.html)", "job.yaml": "kind: Job", "demo.html": "<script>"}
    ).build()
    manifest, page = site.hrefs("/a/")
    assert site.file(manifest).read_text() == "kind: Job"
    assert page.endswith("/demo.html.txt")
    assert site.hrefs("/a/", "[rel=edit]") == []


def test_findings_name_the_line_and_the_nearest_target(site):
    page = """
        ---
        title: A
        ---
        [one](instal.md)
        [two](install.md#step) [fine](install.md#Steps) [top](#top)

        <img src="img/Logo.png">

        [three](me@example.org) [four](moved.md)
    """
    site.make({"a.md": page, "install.md": "# I\n## Steps", "img/logo.png": PNG, "deep/moved.md": "M"})
    assert site.lines() == [
        'a.md:4 broken-link: "instal.md" does not exist; did you mean "install.md"?',
        'a.md:5 broken-anchor: install.md has no heading "step"; did you mean "steps"?',
        'a.md:7 missing-image: "img/Logo.png" does not exist; did you mean "img/logo.png"?',
        'a.md:9 broken-link: "me@example.org" does not exist; did you mean "mailto:me@example.org"?',
        'a.md:9 broken-link: "moved.md" does not exist; did you mean "deep/moved.md"?',
    ]
    result = site.try_build()
    assert (result.status, "up:a.md:4: error broken-link" in result.output) == (1, True)


def test_severities(site):
    site.make({"a.md": "[x](gone.md)"}, checks={"broken-link": "warning"})
    assert (site.try_build().status, site.try_build(strict=True).status, site.command("check").status) == (
        0,
        1,
        0,
    )
    assert site.configure(checks={"broken-link": "ignore"}).findings("--all") == []


def test_urls_into_a_source_are_checked_against_its_clone(site, repo):
    raw = "https://raw.githubusercontent.com/acme/tool/main"
    page = f"```sh\nkubectl apply -f {raw}/deploy/app.yaml\nkubectl apply -f {raw}/install/app.yaml\ncurl {raw}/$NAME\n```\n[x]({GITHUB}/tree/main/gone)"
    repo.commit({"a.md": page, "install/app.yaml": ""})
    site.make(source={"repo": repo.url, "web_url": GITHUB})
    assert [(each["code"], each["line"]) for each in site.findings()] == [
        ("external-link", 2),
        ("external-link", 6),
    ]


def test_name_mismatch_is_off_until_asked_for(site):
    files = {
        "default-use.md": "# Allocate a GPU",
        "fine-name.md": "# Fine Name",
        "label.md": "---\nsidebar_label: Other\n---\n# Label",
    }
    assert site.make(files).findings() == []
    first, second = site.configure(checks={"name-mismatch": "warning"}).lines()
    assert first.endswith('name it "allocate-a-gpu.md"') and second.startswith("label.md")


def test_thousands_of_broken_anchors_are_all_found_and_the_first_get_hints(site):
    findings = site.make(
        {"a.md": "".join(f"## Part {n}\n[x](#prat-{n})\n\n" for n in range(3000))}
    ).findings()
    assert (len(findings), sum("did you mean" in each["message"] for each in findings)) == (
        3000,
        limits.HINTS,
    )


def test_a_title_and_a_text_fragment_are_no_broken_anchors(site):
    site.make(
        {"a.md": "[1](b.md#tall-birds) [2](b.md#:~:text=heron)", "b.md": "---\ntitle: Tall birds\n---\nA"}
    )
    assert site.build().hrefs("/a/") == ["/b/", "/b/#:~:text=heron"]
    assert site.findings() == []


def test_a_link_to_a_generated_page_says_so(site):
    site.make({"a.md": "[1](api/cli.md) [2](gone.md)", "api/.gitignore": "*.md"})
    assert sorted(each["message"].partition(":")[0] for each in site.findings()) == [
        '"api/cli.md" is not published',
        '"gone.md" does not exist',
    ]


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        ({"web_url": "https://codeberg.org/o/r"}, "https://codeberg.org/o/r/_edit/main/a.md"),
        ({"web_url": "https://bitbucket.org/o/r"}, "https://bitbucket.org/o/r/src/main/a.md?mode=edit"),
        (
            {"web_url": "https://git.example/o/r", "forge": "gitlab"},
            "https://git.example/o/r/-/edit/main/a.md",
        ),
    ],
)
def test_edit_links_fit_the_forge(site, repo, source, edit):
    repo.commit({"a.md": "# A"})
    site.make(source={"repo": repo.url, "ref": "main", **source}).build()
    assert site.hrefs("/a/", "a.md-content__button") == [edit]


def test_a_link_is_not_blamed_for_what_only_upstreams_templates_give(site):
    files = {
        "hugo.toml": "",
        "layouts/index.redirects": "{{ range .Pages }}{{ end }}",
        "content/a.md": "[1](b.md#listed) [2](/short)",
        "content/b.md": "{{< list >}}",
    }
    assert site.make(files, source={"format": "hugo"}).findings(code="broken-anchor") == []
    assert "layouts/index.redirects, which may redirect it, is not run" in site.lines(code="broken-link")[0]


def test_a_page_is_not_suggested_to_itself(site):
    site.make({"one.md": "[x](gone.md)", "a/setup.md": "[x](../setup.md)", "other/setup.md": "# Setup"})
    assert site.lines(code="broken-link") == [
        'a/setup.md:1 broken-link: "../setup.md" does not exist; did you mean "../other/setup.md"?',
        'one.md:1 broken-link: "gone.md" does not exist',
    ]

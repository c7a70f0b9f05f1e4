"""`guidebook init` in the checkout of a whole website."""

import json
import subprocess
from datetime import date

import pytest
import yaml

from tests.support.repos import write
from tests.support.sites import FIXTURES, ROOT, Site, guidebook


def test_the_identity_becomes_options(harbour):
    config = yaml.safe_load(harbour.config_file.read_text())
    options = config["plugins"][1]["guidebook"]
    assert (config["site_url"], config["repo_url"], config["site_description"]) == (
        "https://harbour.example/",
        "https://github.com/harbour/harbour",
        "Berths for every ship",
    )
    # The computed owner costs only itself.
    assert (
        config["copyright"]
        == f'© {date.today().year} Harbour. A trademark of <a href="https://port.example">the port</a>.'
    )
    assert (config["theme"]["logo"], config["theme"]["favicon"], options["dark_logo"]) == (
        "img/flag.svg",
        "img/flag.svg",
        "img/night.svg",
    )
    assert config["extra"]["analytics"] == {"provider": "google", "property": "G-12345"}
    assert [each["link"] for each in config["extra"]["social"]] == [
        "https://discord.gg/harbour",
        "https://github.com/harbour/harbour",
    ]
    assert (options["colour"], options["announcement"]) == ("#10d05d", "<b>New</b> cranes")
    assert "elsewhere" not in options


def test_readers_see_the_identity_in_their_language(harbour):
    assert harbour.texts("/zh/docs/next/mooring/", ".gb-top a") == ["指南", "Log", "Releases"]
    assert harbour.hrefs("/zh/docs/next/mooring/", ".gb-top a") == [
        "/zh/docs/next/mooring/",
        "/zh/blog/",
        "/zh/changelog/",
    ]
    assert harbour.texts("/zh/blog/ahead/", ".gb-top [aria-current]") == ["Log"]
    assert harbour.texts("/zh/", ".md-copyright__highlight") == ["© 港口"]
    assert harbour.texts("/", ".gb-footer b, .gb-footer a") == ["Talk", "Chat"]
    assert harbour.texts("/", ".md-banner b") == ["New"]
    assert harbour.texts("/", ".gb-menu--language a") == ["English", "汉语"]
    assert set(harbour.hrefs("/zh/docs/mooring/", ".md-logo")) == {"/zh/"}


def test_it_ends_with_what_is_left_to_do(harbour_and_output):
    said, tasks = harbour_and_output[1].split("Left to do by hand:\n")
    assert "This checkout is `trusted`" in said
    *steps, last = tasks.splitlines()
    assert last == "Next, look at the site: mkdocs serve"
    assert all(line.startswith("  - ") for line in steps)
    for task in (
        "to make netlify.toml build this site, run `guidebook init --host netlify`",
        "React pages anew in `docs_dir`, with `standalone: true`: /crew, /tides/*",
        "write a link into mkdocs.yml: docusaurus.config.js:41 computes it",
        'add the link "Run"',
    ):
        assert task in tasks
    for note in ("copyright, from docusaurus.config.js", "site_url, from", "delete the old generator"):
        assert note in said and note not in tasks


def test_only_what_is_missing_is_found(harbour):
    assert [(each["path"], each["code"]) for each in harbour.findings("--all")] == [
        ("mkdocs.yml", "broken-link"),
        ("CHANGELOG.md", "broken-link"),
        ("docusaurus.config.js", "setting-ignored"),
        ("src/pages/rules.md", "page-unreachable"),
    ]
    assert harbour.findings("--all")[1]["line"] == 7
    # The accepted dead link is shown as text.
    assert harbour.dead_links() == []


def test_it_adds_to_gitignore_and_keeps_netlify_toml(harbour):
    assert (harbour.path / ".gitignore").read_bytes() == b"build\r\n/.cache\r\n/site/\r\n"
    assert "npm run build" in (harbour.path / "netlify.toml").read_text()


def test_the_home_page_starts_from_the_title_and_the_chapters(harbour):
    assert harbour.texts("/", ".gb-hero h1, .gb-hero .gb-lead") == ["Harbour", "Berths for every ship"]
    assert harbour.hrefs("/zh/", ".gb-hero a")[0] == "/zh/docs/mooring/"
    assert harbour.texts("/", ".gb-tile h3") == ["Mooring", "Far ahead", "Dry dock & <more>", "Spring tides"]
    assert "/next/" not in harbour.addresses()


def test_netlify_finds_the_go_module_and_the_former_copies(harbour, need):
    expected = {
        "/harbour/x?go-get=1": [200, "/golang/harbour.html"],
        "/harbour/x": None,
        "/zh/img/flag.svg": [301, "/img/flag.svg"],
        "/zh/robots.txt": [301, "/robots.txt"],
        "/docs/next/tags/ropes": [301, "/docs/next/"],
    }
    command = [need("node"), ROOT / "tests/tools/netlify.js", harbour.out / "_redirects", *expected]
    output = subprocess.run(command, capture_output=True, text=True)
    assert json.loads(output.stdout or output.stderr) == {"errors": [], "answers": list(expected.values())}
    assert "go-import" in harbour.html("/golang/harbour.html")


def test_a_checkout_that_it_is_not_run_in_is_not_trusted(tmp_path):
    output = guidebook("init", FIXTURES / "websites/docusaurus", "-o", tmp_path).output
    assert "trusted" not in Site(tmp_path).config_file.read_text()
    assert (
        "set `trusted: true` on the source if it is yours, to publish the contents of static/.well-known/security.txt"
        in output
    )


def test_hugos_content_stays_hugos(in_place):
    site, output = in_place("hugo")
    assert "in pages/index.md, which takes the place of content/_index.md" in output
    config = yaml.safe_load(site.config_file.read_text())
    assert (config["docs_dir"], config["copyright"]) == ("pages", "© The millers")
    assert not (site.path / "content/index.md").exists()
    assert site.hrefs("/about/", ".gb-top a") == ["/docs/", "/blog/", "/about/"]
    assert site.texts("/", ".gb-hero .gb-lead") == ["Flour from wind"]
    assert (site.findings("--all"), site.dead_links()) == ([], [])


def test_a_folder_called_site_is_not_built_into(tmp_path, monkeypatch):
    write(tmp_path, {"site/docusaurus.config.js": "module.exports = {}", "site/docs/a.md": "# A"})
    monkeypatch.chdir(tmp_path)
    assert guidebook("init", ".", "--host", "netlify").status == 0
    Site(tmp_path).build()
    assert (tmp_path / "site/docs/a.md").exists() and (tmp_path / "built/docs/a/index.html").exists()
    assert 'publish = "built"' in (tmp_path / "netlify.toml").read_text()


def test_a_site_that_asks_for_nothing_gains_nothing(site):
    source = {"repo": str(FIXTURES / "websites/docusaurus"), "format": "docusaurus"}
    site.make(source=source, checks={"broken-link": "warning"}).build()
    assert site.addresses() == ["/", "/mooring/"]
    assert {each.name for each in site.out.iterdir()} == {
        "404.html",
        "assets",
        "guidebook-manifest.json",
        "index.html",
        "mooring",
        "search",
        "sitemap.xml",
        "sitemap.xml.gz",
        "versions.json",
    }
    assert not site.page("/mooring/").css("meta[property], .gb-top, .gb-footer")


@pytest.mark.parametrize(
    ("preset", "files", "title"),
    [
        ("{docs: {routeBasePath: '/'}}", {"docs/a.md": "# A"}, "Port"),
        ("{docs: {routeBasePath: '/'}}", {"docs/index.md": "# Front"}, "Front"),
        (
            "{docs: false, blog: {routeBasePath: '/'}}",
            {"blog/2025-01-01-a.md": "# A", "README.md": "# R"},
            "Blog",
        ),
    ],
    ids=["documentation at the root", "a page at the root", "only a blog"],
)
def test_what_stands_at_the_root(tmp_path, preset, files, title):
    config = f"module.exports = {{title: 'Port', presets: [['classic', {preset}]]}}"
    write(tmp_path / "up", {"docusaurus.config.js": config, **files})
    site = Site.from_init(tmp_path / "new", tmp_path / "up").build()
    assert (site.texts("/", "h1"), site.dead_links()) == ([title], [])
    assert not [each for each in site.addresses() if "README" in each or "2025-01" in each]


def test_the_hashed_name_of_a_linked_document_redirects(tmp_path):
    files = {
        "docusaurus.config.js": "module.exports = {title: 'Port'}",
        "docs/a.md": "# A\n[Tides](./tides.pdf)",
        "docs/tides.pdf": "%PDF tides",
        "static/robots.txt": "",
        "build/assets/files/tides-0123abcd.pdf": "%PDF tides",
    }
    write(tmp_path / "up", files)
    site = Site.from_init(tmp_path / "new", tmp_path / "up", "--host", "netlify").build()
    assert f"/assets/files/tides-0123abcd.pdf {site.hrefs('/docs/a/')[0]} 301" in site.html("/_redirects")


@pytest.mark.parametrize(
    ("files", "said", "written"),
    [
        (
            {
                "hugo.yaml": "title: Pond\nmenu: {main: [{name: Ducks}]}",
                "content/docs/a.md": "---\ntitle: A\n---",
            },
            'add "Ducks" to `top_links`',
            "",
        ),
        (
            {"mkdocs.yml": "site_name: P\nextra: {analytics: {property: G-12}}", "docs/a.md": "# A"},
            "",
            "G-12",
        ),
        (
            {"mkdocs.yml": "site_name: P\nextra: {analytics: {provider: own}}", "docs/a.md": "# A"},
            "extra.analytics",
            "",
        ),
    ],
)
def test_menu_entries_and_analytics_are_taken_over_or_named(
    tmp_path, repo, monkeypatch, files, said, written
):
    repo.commit(files)
    (tmp_path / "new").mkdir()
    monkeypatch.chdir(tmp_path / "new")
    assert said in guidebook("init", repo.url).output
    assert written in (tmp_path / "new/mkdocs.yml").read_text()

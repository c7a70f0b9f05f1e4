import json

from guidebook.site import theming
from tests.support.repos import PNG

HOOK = """
    from pathlib import Path

    from mkdocs.structure.files import File

    def on_files(files, config):
        files.append(File.generated(config, "made.md", content="# Made"))

    def on_page_markdown(markdown, page, config, files):
        return markdown.replace("@VERSION@", config.extra["guidebook"]["version"]).replace("@LINK@", "b.md").replace("@IMG@", "![](i.png)")

    def on_page_content(html, page, config, files):
        return html + f"<p>Hooked {page.meta.get('owner')}</p>"

    def on_post_build(config):
        Path(config.site_dir, "same.txt").write_text("same")
        Path(config.site_dir, "language.txt").write_text(config.theme["language"])
"""
TEMPLATE = '{% extends "base.html" %}{% block announce %}Custom {{ page.title }}{% endblock %}{% block extrahead %}{% endblock %}'


def test_hooks_templates_and_styles_work_in_every_edition(site):
    files = {
        "hook.py": HOOK,
        "theme/main.html": TEMPLATE,
        "content/extra.css": "a {}",
        "content/own.md": "# Own @VERSION@\n[m](made.md)",
    }
    mkdocs = {
        "hooks": ["hook.py"],
        "extra_css": ["extra.css"],
        "theme": {"name": "material", "custom_dir": "theme", "features": ["navigation.tabs"]},
    }
    upstream = {
        "a.md": "---\nowner: me\n---\n# A\nIn @VERSION@, see [b](@LINK@). @IMG@",
        "b.md": "# B",
        "i.png": PNG,
    }
    site.make(
        upstream, files=files, mkdocs=mkdocs, languages=["en", "zh"], versions={"names": ["latest", "v1"]}
    ).build(strict=True)
    assert site.texts("/zh/a/", "article p") == ["In latest, see b.", "Hooked me"]
    assert site.hrefs("/zh/a/") == ["/zh/b/"]
    assert site.texts("/zh/v1/own/", ".md-banner") == ["Custom Own v1"]
    assert site.hrefs("/zh/v1/own/") == ["/zh/v1/made/"]
    assert "/extra.css" in site.hrefs("/zh/v1/own/", "link[rel=stylesheet]")
    assert site.page("/zh/v1/own/").css(".md-tabs, .gb-menu")
    assert "Hooked me" in site.html("/search/search_index.json")
    assert (
        site.html("/language.txt"),
        site.html("/zh/language.txt"),
        len(list(site.out.rglob("same.txt"))),
    ) == ("en", "zh", 1)
    assert site.findings() == []
    assert site.dead_links() == []


def test_what_a_hook_breaks_or_logs_fails_the_build(site):
    site.make(
        {"a.md": "# A"},
        files={"hook.py": "def on_page_markdown(markdown, **_): return markdown + '\\n[x](gone.md)'"},
        mkdocs={"hooks": ["hook.py"]},
    )
    assert (site.try_build().status, site.command("check").status) == (1, 1)
    warning = "import logging\ndef on_nav(nav, **_): logging.getLogger('mkdocs.hooks').warning('Careful')"
    result = site.make(
        files={"warn.py": warning}, mkdocs={"hooks": ["warn.py"]}, languages=["en", "zh"]
    ).try_build(strict=True)
    assert (result.status, result.output.count("Careful")) == (1, 1)


def test_materials_tags_are_listed_in_each_edition(site):
    page = "---\ntags: [gpu]\n---\n# {}"
    files = {"a.md": page.format("A"), "a.zh.md": page.format("甲")}
    site.make(
        files,
        files={"content/tags.md": "# Tags\n\n<!-- material/tags -->"},
        mkdocs={"plugins": ["tags"]},
        languages=["en", "zh"],
    ).build(strict=True)
    assert (site.hrefs("/tags/", "article li a"), site.hrefs("/zh/tags/", "article li a")) == (
        ["/a/"],
        ["/zh/a/"],
    )
    assert ["gpu"] in [
        entry.get("tags") for entry in json.loads(site.html("/zh/search/search_index.json"))["docs"]
    ]


def test_the_shortcuts_change_no_byte(site, monkeypatch, tmp_path):
    files = {f"{folder}/{name}.md": f"# {name}\n## Part" for folder in ("a", "a/b", "c") for name in "xy"}
    features = ["navigation.tabs", "navigation.sections", "navigation.path"]
    site.make(files, mkdocs={"theme": {"name": "material", "features": features}}).build()
    quick = {address: site.html(address) for address in site.addresses()}
    trimmed = theming._trimmed
    monkeypatch.setattr(theming, "_trimmed", lambda source, takes_shortcuts: trimmed(source, False))
    site.build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "empty")})
    assert {address: site.html(address) for address in site.addresses()} == quick


def test_another_theme_gets_the_pages_and_menus(site):
    site.make(
        {"a.md": "# A\n[b](b.md)", "b.md": "# B"}, mkdocs={"theme": "mkdocs"}, languages=["en", "zh"]
    ).build()
    assert site.hrefs("/zh/a/", "[role=main] p a") == ["/zh/b/"]
    assert site.hrefs("/zh/a/", ".gb-menu a") == ["/a/", "/zh/a/"]


def test_each_editions_home_is_a_homepage_to_templates(site):
    template = '{% extends "base.html" %}{% block announce %}{{ page and page.is_homepage }}{% endblock %}'
    files = {"theme/main.html": template, "content/index.md": "# Home"}
    theme = {"name": "material", "custom_dir": "theme"}
    site.make({"a/README.md": ""}, files=files, mkdocs={"theme": theme}, languages=["en", "zh"]).build()
    assert [site.texts(address, ".md-banner") for address in ("/", "/zh/", "/a/")] == [
        ["True"],
        ["True"],
        ["False"],
    ]

import json
import re

import pytest

from guidebook.reading.markdown import rendering
from guidebook.site.plugins import BY_EDITION
from tests.support.repos import PNG, write
from tests.support.sites import snapshot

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
    assert "Hooked me" in site.searched()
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
    assert "gpu" in json.loads(site.html("/zh/search/index.json"))["terms"].split()


def test_each_editions_markdown_is_checked_as_the_hook_left_it(site):
    hook = "def on_page_markdown(markdown, config, **_): return markdown.replace('LANG', config.extra['guidebook']['language'])"
    site.make(
        {"a.md": "[x](b-LANG.md)", "b-en.md": "B"},
        files={"h.py": hook},
        mkdocs={"hooks": ["h.py"]},
        languages=["en", "zh"],
    )
    assert [(each["message"].split()[0], each["editions"]) for each in site.findings()] == [
        ('"b-zh.md"', ["latest/zh"])
    ]


def test_a_revised_page_is_rendered_once(site, cache, monkeypatch):
    hook = "def on_page_markdown(markdown, **_): return markdown + ' revised'"
    site.make({"a.md": "Text"}, files={"h.py": hook}, mkdocs={"hooks": ["h.py"]}, languages=["en", "zh"])
    bodies, render = [], rendering.render
    monkeypatch.setattr(rendering, "render", lambda job, *rest: bodies.append(job.body) or render(job, *rest))
    assert (site.build().texts("/zh/a/", "article p"), bodies) == (["Text revised"], ["Text revised"])


def test_macros_and_mkdocstrings(site):
    page = "# API of {{ product }}\n\n[It][json.loads]\n\n::: json.loads"
    site.make(
        files={"content/api.md": page},
        mkdocs={"plugins": ["macros", "mkdocstrings"], "extra": {"product": "Pond"}},
        languages=["en", "zh"],
    )
    site.build(strict=True)
    assert site.texts("/zh/api/", "h1") == ["API of Pond"]
    assert site.hrefs("/zh/api/", "article > p a") == ["/zh/api/#json.loads"]
    assert site.dead_links() == []


def test_a_cacheable_hook_runs_only_where_something_changed(site, cache):
    hook = "def on_page_markdown(markdown, page, config, **_): print(page.file.dest_uri, file=open(config.docs_dir + '/../calls', 'a'))"
    site.make(
        {"a.md": "# A", "a.zh.md": "# 甲"},
        files={"h.py": hook},
        mkdocs={"hooks": ["h.py"]},
        languages=["en", "zh"],
        cacheable_plugins=["h.py"],
    )

    def calls(files):
        write(site.path, {"calls": "", **files})
        site.build()
        return {name for name in (site.path / "calls").read_text().split() if "a/" in name}

    both = {"a/index.html", "zh/a/index.html"}
    assert [calls({}), calls({}), calls({"up/a.zh.md": "# 乙"}), calls({"h.py": f"{hook}\n#"})] == [
        both,
        set(),
        {"zh/a/index.html"},
        both,
    ]
    site.configure(cacheable_plugins=[])
    assert calls({}) == calls({}) == both
    assert 'did you mean "h.py"' in site.configure(cacheable_plugins=["hh.py"]).command("check").output


@pytest.mark.parametrize("name", [name for name in BY_EDITION if name != "materialx/search"])
def test_the_plugins_that_are_cached_give_what_a_cold_build_does(site, cache, tmp_path, name):
    def edition(word):
        return {
            "up/a.md": f"---\ntags: [{word}]\n---\n# A\n{word} ![](i.png)",
            "content/.meta.yml": f"description: {word}",
            "content/.nav.yml": f"nav: [{{{word}: b.md}}, '*']",
            "content/extra.css": f"a {{ content: '{word}' }}",
        }

    plugins = {
        "search": [],
        "minify": [{"minify": {"minify_html": True, "minify_css": True, "css_files": ["extra.css"]}}],
    }
    mkdocs = {
        "plugins": plugins.get(name, [name]),
        "extra_css": ["extra.css"],
        **({"theme": "mkdocs"} if name == "search" else {}),
    }
    site.make(
        {"b.md": "# B", "i.png": PNG},
        files={"content/t.md": "<!-- material/tags -->", **edition("one")},
        mkdocs=mkdocs,
        languages=["en", "zh"],
    ).build()
    for number, (file, text) in enumerate(edition("two").items()):
        write(site.path, {file: text})
        site.build().build(
            {"GUIDEBOOK_CACHE_DIR": str(tmp_path / f"empty{number}")}, site_dir=str(tmp_path / "cold")
        )
        warm, cold = (
            {key: re.sub(rb"Build Date UTC.*", b"", each) for key, each in snapshot(folder).items()}
            for folder in (site.out, tmp_path / "cold")
        )
        assert warm == cold
    assert "built" not in site.try_build().output.replace("Documentation built", "")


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


def test_beside_a_cacheable_hook_only_the_changed_page_is_drawn(site):
    hook = "def on_post_page(output, page, config, **_): print(page.url, file=open(config.docs_dir + '/../calls', 'a'))"
    site.make(
        {"a.md": "# A", "b.md": "# B"},
        files={"h.py": hook},
        mkdocs={"hooks": ["h.py"]},
        cacheable_plugins=["h.py"],
    ).build()
    write(site.path, {"calls": "", "up/b.md": "# B\nText"})
    assert site.build().texts("/b/", "article p") == ["Text"]
    assert (site.path / "calls").read_text().split() == ["b/"]


def test_update_records_the_headings_that_a_hook_publishes(site):
    hook = 'def on_page_markdown(markdown, **_):\n    return markdown.replace("%NAME%", "Pond")\n'
    page = "# A\n## {}\nDig a hole in the garden, line it with clay, and fill it with rain water."
    site.make({"a.md": page.format("Install %NAME%")}, files={"hook.py": hook}, mkdocs={"hooks": ["hook.py"]})
    site.update()
    assert site.change({"a.md": page.format("Setting up")}).build().page("/a/").css("#install-pond")


def test_an_extension_that_needs_mkdocs_link_processor_works(site):
    extensions = [{"material.extensions.preview": {"targets": {"include": ["*"]}}}]
    files = {"content/index.md": "[B](b.md)", "content/b.md": "# B"}
    site.make(files=files, mkdocs={"markdown_extensions": extensions}).build()
    assert site.hrefs("/", "article a[data-preview]") == ["/b/"]

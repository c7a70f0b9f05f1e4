"""What a hook removes or redacts, at any event, is in no file of the built site."""

import json

import pytest

from tests.support.repos import PNG, Repo, write
from tests.support.sites import leaks, snapshot

# Each hook counts on finding its page, as those that people write do.
REMOVALS = {
    "files": """
        def on_files(files, **_):
            for name in NAMES:
                files.remove(files.get_file_from_path(name))
    """,
    "inclusion": """
        from mkdocs.structure.files import InclusionLevel
        def on_files(files, **_):
            for name in NAMES:
                files.get_file_from_path(name).inclusion = InclusionLevel.EXCLUDED
    """,
    "nav": """
        def on_nav(nav, files, **_):
            for name in NAMES:
                files.remove(files.get_file_from_path(name))
    """,
    "env": """
        def on_env(env, files, **_):
            for name in NAMES:
                files.remove(files.get_file_from_path(name))
    """,
    "post_page": """
        def on_post_page(output, page, **_):
            return "" if page.file.src_uri in NAMES else output
    """,
    "post_build": """
        import os
        found = {}
        def on_files(files, **_):
            found.update({name: files.get_file_from_path(name).abs_dest_path for name in NAMES})
        def on_post_build(config):
            for path in found.values():
                os.remove(path)
    """,
}
REDACTIONS = {
    "page_read_source": "def on_page_read_source(page, **_): return hush(page.file.content_string)",
    "page_markdown": "def on_page_markdown(markdown, **_): return hush(markdown)",
    "page_content": "def on_page_content(html, **_): return hush(html)",
    "env": """
        def on_env(env, files, **_):
            for file in files.documentation_pages():
                file.page.content = hush(file.page.content)
    """,
    "page_context": "def on_page_context(context, page, **_): page.content = hush(page.content)",
    "post_page": "def on_post_page(output, **_): return hush(output)",
    "post_build": """
        from pathlib import Path
        def on_post_build(config):
            for path in Path(config.site_dir).rglob("*.html"):
                path.write_text(hush(path.read_text()))
    """,
}
EVERYTHING = {
    "blog": "blog",
    "llms": True,
    "open_graph": True,
    "languages": ["en", "zh"],
    "versions": {"names": ["latest", "v1"]},
}
URL = "https://pond.example.org/"
SENTENCE = "The herons nest at MARKER this year, as they did before."
PUBLIC = {
    "up/birds/keep.md": "# Keep\n\nThe ducks stay on the pond for the whole year.",
    "content/blog/2024-01-01-a.md": "# First\n\nThe pond was dug in the spring of that year.",
    "content/index.md": "# Pond",
}


def make(site, hook, files, constants="", mkdocs=None, **options):
    write(site.path, {"hook.py": hook})
    (site.path / "hook.py").write_text(f"{constants}\n{(site.path / 'hook.py').read_text()}")
    mkdocs = {"hooks": ["hook.py"], "site_url": URL, **(mkdocs or {})}
    site.make(files=PUBLIC | files, source={"release_ref": "main"}, mkdocs=mkdocs, **EVERYTHING | options)
    Repo(site.path / "up").commit()
    return site


def preview(site):
    before = site.out.rename(site.path / "before")
    write(site.path, {"up/birds/keep.md": "# Keep\n\nNew words."})
    return site.build({"GUIDEBOOK_PREVIEW": "1", "GUIDEBOOK_PREVIEW_BASELINE": str(before)})


@pytest.mark.parametrize("event", REMOVALS)
def test_a_removed_page_is_named_nowhere(site, event):
    page = f"---\ntitle: MARKER\ndescription: MARKER\ntags: [MARKER]\naliases: [/was/]\n---\n{SENTENCE} ![](i.png)"
    files = {
        "up/birds/marker.md": page,
        "up/birds/i.png": PNG + b"MARKER",
        "up/fish/README.md": "# MARKER",
        "up/fish/carp.md": "# Carp",
        "content/blog/2024-01-02-marker.md": page.replace("/was/", "/old/"),
        "content/blog/i.png": PNG + b"MARKER",
    }
    names = "NAMES = ['birds/marker.md', 'fish/README.md', 'blog/2024-01-02-marker.md']"
    make(
        site,
        REMOVALS[event],
        files,
        names,
        {"plugins": ["tags"]},
        pages={"birds/marker": {"label": "MARKER"}},
    )
    site.update()
    assert leaks(site.build(strict=True)) == []
    assert {"/birds/keep/", "/zh/v1/fish/carp/", "/blog/2024-01-01-a/"} <= set(site.addresses())
    assert not site.file("/was/").exists()
    assert site.dead_links() == []
    assert leaks(preview(site)) == []


@pytest.mark.parametrize("event", REDACTIONS)
def test_redacted_text_is_quoted_nowhere(site, event):
    text = f"{SENTENCE} ![](i.png) [Keep](/birds/keep/#keep)\n\n<!-- more -->\n\n```\nkey = MARKER\n```"
    files = {
        "up/birds/nests.md": f"# Nests\n\n{text}",
        "up/birds/i.png": PNG,
        "content/blog/2024-01-02-b.md": f"# Second\n\n{text}",
        "content/blog/i.png": PNG,
    }
    make(site, REDACTIONS[event], files, "def hush(text): return text.replace('MARKER', 'a quiet place')")
    assert leaks(site.build()) == []
    for address in ("/birds/nests/", "/birds/", "/blog/", "/zh/v1/birds/nests/index.md", "/llms.txt"):
        assert "nest at a quiet place" in site.html(address), address
    feeds = [content for name, content in snapshot(site.out).items() if name.endswith("rss.xml")]
    assert feeds and all(b"key = a quiet place" in each for each in feeds)
    assert f"[Keep]({URL}birds/keep/#keep)" in site.html("/birds/nests/index.md")
    assert site.searched("/v1/").count("nest at a quiet place") >= 2
    assert leaks(preview(site)) == []


@pytest.mark.parametrize("event", ["page_content", "post_page"])
def test_a_landing_page_is_copied_as_it_was_written(site, event):
    home = "---\nstandalone: true\nhero: {title: Pond, text: At MARKER}\nsections: [{title: By MARKER}, {posts: 3}]\n---\n"
    files = {"content/index.md": home, "content/blog/2024-01-02-b.md": f"# Second\n\n{SENTENCE}"}
    hush = "def hush(text): return text.replace('MARKER', 'X')"
    make(site, REDACTIONS[event], files, hush).build()
    assert leaks(site) == []
    assert all(each in site.html("/index.md") for each in ("# Pond", "At X", "## By X"))


def test_what_one_edition_redacts_on_one_page_is_not_quoted_by_the_others(site):
    hook = """
        import re
        def on_post_page(output, page, config):
            if page.title == "Second" and config.extra["guidebook"]["version"] == "latest":
                return re.sub('MARKER|<img[^>]*assets/media[^>]*>', "", output)
    """
    files = {"up/birds/b.md": f"# Second\n\n{SENTENCE} ![](i.png)", "up/birds/i.png": PNG + b"MARKER"}
    assert leaks(make(site, hook, files, versions={"names": ["latest"]}).build()) == []
    files = {"up/birds/b.md": None, "content/blog/2024-01-02-b.md": f"# Second\n\n{SENTENCE}"}
    assert leaks(make(site, hook, files).build()) == []
    assert "The herons nest" in site.searched("/v1/")


@pytest.mark.parametrize("event", ["post_page", "post_build"])
def test_redacted_front_matter_is_quoted_nowhere(site, event):
    page = "---\ntitle: At MARKER\ndescription: Of MARKER & co\ntags: [MARKER]\n---\nText."
    post = "---\ntitle: On MARKER\ndescription: By MARKER\nauthors: [{name: Ann MARKER}]\n---\nText."
    files = {"up/birds/nests.md": page, "content/blog/2024-01-02-b.md": post}
    options = {
        "chapters": {"birds": {"title": "MARKER birds"}},
        "pages": {"birds/keep": {"label": "Keep MARKER"}},
    }
    hush = "def hush(text): return text.replace('MARKER', 'X')"
    make(site, REDACTIONS[event], files, hush, **options).build()
    # MkDocs gives the 404 page to `on_post_template` instead.
    assert [name for name in leaks(site) if not name.endswith("404.html")] == []
    assert f"- [At X]({URL}birds/nests/index.md): Of X & co" in site.html("/llms.txt")
    assert ["birds/nests/", "At X", ["X birds", "At X"]] in [
        each[:3] for each in json.loads(site.html("/search/index.json"))["pages"]
    ]


@pytest.mark.parametrize("cacheable", [[], ["hook.py"]])
def test_a_title_that_is_changed_while_pages_are_drawn_is_in_every_navigation(site, cacheable):
    hook = """
        def on_page_context(context, page, **_):
            if "MARKER" in page.title or "Nests" in page.title:
                page.title = page.meta["title"] = page.title.replace("MARKER", "Nests") + "!"
    """
    page = "---\ntitle: MARKER\n---\n# Heading"
    files = {"up/birds/nests.md": page, "up/fish/README.md": page, "up/fish/carp.md": "# Carp"}
    make(site, hook, files, cacheable_plugins=cacheable, versions={"names": ["latest"]}).build()
    assert leaks(site) == []
    for address in ("/birds/keep/", "/birds/nests/", "/fish/carp/"):
        assert "Nests!" in site.texts(address, ".md-nav__link")


@pytest.mark.parametrize("cacheable", [[], ["hook.py"]])
def test_front_matter_that_a_hook_changes_is_followed(site, cacheable):
    hook = """
        def on_page_markdown(markdown, page, **_):
            if "hush" in markdown:
                page.meta.update(title="Nests", description="Quiet")
                page.meta["tags"].remove("MARKER")
    """
    page = "---\ntitle: MARKER\ndescription: MARKER\ntags: [MARKER]\n---\n# Heading\n\n"
    make(site, hook, {"up/birds/nests.md": page}, cacheable_plugins=cacheable, versions={"names": ["latest"]})
    site.build(env := {"GUIDEBOOK_CACHE_DIR": str(site.path / "cache")})
    assert leaks(site.change({"birds/nests.md": f"{page}hush"}).build(env)) == []
    assert "Nests" in site.texts("/birds/keep/", ".md-nav__link")
    assert f"- [Nests]({URL}birds/nests/index.md): Quiet" in site.html("/llms.txt")


def test_lists_follow_a_navigation_that_a_hook_changes(site):
    hook = """
        def on_nav(nav, **_):
            for chapter in (each for each in nav if each.is_section):
                chapter.title = "Waders"
                chapter.children = [each for each in chapter.children if each.title != "Nests"]
    """
    make(site, hook, {"up/birds/nests.md": "# Nests"}).build()
    assert site.texts("/birds/", ".gb-cards a") == ["Keep"]
    assert "/birds/nests/" in site.addresses()
    lines = json.loads(site.html("/guidebook-manifest.json"))["navigation"]
    assert ("Waders" in str(lines), "Nests" in str(lines)) == (True, False)


def test_a_cached_build_is_the_same_and_runs_no_hook(site, cache, tmp_path):
    hook = """
        def on_post_page(output, page, config):
            print(page.url, file=open(config.docs_dir + "/../calls", "a"))
            return "" if "gone" in page.content.split("<ul")[0] else output.replace("MARKER", "X")
    """
    make(site, hook, {}, cacheable_plugins=["hook.py"])
    for text in ("Open to all, as the herons nest elsewhere.", SENTENCE, "gone MARKER", SENTENCE):
        site.change({"birds/nests.md": f"# Nests\n\n{text}"}).build()
        site.build({"GUIDEBOOK_CACHE_DIR": str(tmp_path / "empty" / text)}, site_dir=str(tmp_path / "cold"))
        assert snapshot(site.out) == snapshot(tmp_path / "cold")
        assert (leaks(site), site.file("/birds/nests/").exists()) == ([], "gone" not in text)
        write(site.path, {"calls": ""})
        assert (site.build().path / "calls").read_text() == ""


@pytest.mark.parametrize(("event", "status"), [("files", 1), ("post_page", 0)])
def test_a_link_to_a_removed_page_is_reported(site, event, status):
    files = {"up/a.md": "[Nests](nests.md)", "up/nests.md": "# Nests"}
    result = make(site, REMOVALS[event], files, "NAMES = ['nests.md']").try_build()
    assert (result.status, '"nests.md" is not published' in result.output) == (status, True), result.output


def test_a_published_page_that_a_hook_then_removes_is_reported(site):
    files = {"up/marker.md": "# MARKER"}
    mkdocs = {"nav": ["index.md", {"MARKER": [{"MARKER": "marker.md"}]}, "birds"]}
    make(site, "", files, "", mkdocs | {"hooks": []}).update()
    make(site, REMOVALS["files"], files, "NAMES = ['marker.md']", mkdocs)
    assert {each["code"] for each in site.findings()} == {"page-withheld"}
    assert leaks(site.build()) == []


@pytest.mark.parametrize("event", ["files", "post_page"])
@pytest.mark.parametrize(
    "names", [["index.md"], ["birds/index.md"], ["index.md", "birds/index.md", "birds/a.md"]]
)
def test_a_hook_can_remove_the_home_page_and_lists(site, event, names):
    write(site.path, {"hook.py": REMOVALS[event].replace("NAMES", repr(names))})
    site.make({"birds/a.md": "# A"}, mkdocs={"hooks": ["hook.py"]}, llms=True).build()
    removed = {"/" + each.removesuffix("index.md").replace(".md", "/") for each in names}
    assert set(site.addresses()) == {"/", "/birds/", "/birds/a/"} - removed


def test_no_menu_leads_to_a_page_that_one_edition_lacks(site):
    hook = """
        def on_post_page(output, page, config):
            return "" if page.url == "birds/nests/" else output
    """
    make(site, hook, {"up/birds/nests.md": "# Nests", "up/birds/nests.zh.md": "# 巢"}).build()
    assert {"/birds/nests/", "/zh/birds/nests/", "/v1/birds/nests/"} - set(site.addresses()) == {
        "/birds/nests/"
    }
    assert f"{URL}birds/nests/" not in site.html("/sitemap.xml") + site.html("/zh/birds/nests/")
    assert site.dead_links() == []


@pytest.mark.parametrize("event", ["page_markdown", "post_page"])
def test_a_translation_names_no_section_that_its_original_lost(site, event):
    files = {"up/a.md": "# A\n\nOne.", "up/a.zh.md": "# 甲\n\n一。"}
    hook = REDACTIONS[event]
    make(site, hook, files, "import re\ndef hush(text): return re.sub('(?i)MARKER', 'X', text)").update()
    site.change({"a.md": f"# A\n\nOne.\n\n## MARKER\n\n{SENTENCE}\n\n## Food\n\nThey eat minnows."}).build()
    assert "Food" in site.texts("/zh/a/", ".gb-section")
    assert leaks(site) == []


def test_the_themes_own_search_has_no_redacted_text(site):
    hush = "def hush(text): return text.replace('MARKER', 'X')"
    make(site, REDACTIONS["post_page"], {"up/a.md": f"# A\n\n{SENTENCE}"}, hush, {"theme": "mkdocs"}).build()
    assert leaks(site) == []
    assert "nest at X" in site.html("/search/search_index.json")


@pytest.mark.parametrize("event", ["page_content", "env"])
def test_a_heading_that_is_redacted_in_the_content_leaves_the_theme_too(site, event):
    files = {
        "up/birds/README.md": "# MARKER birds {#birds}",
        "up/birds/nests.md": "---\ntitle: At MARKER\ntags: [reeds]\n---\n## By MARKER {#by}\n\n## Eggs",
    }
    theme = {"name": "material", "features": ["navigation.footer", "navigation.path"]}
    hush = "import re\ndef hush(text): return re.sub('(?i)MARKER', 'X', text)"
    make(site, REDACTIONS[event], files, hush, {"plugins": ["tags"], "theme": theme}).build()
    assert leaks(site) == []
    assert "At X" in site.texts("/birds/keep/", ".md-nav__link")
    assert site.texts("/birds/nests/", "title")[0].startswith("At X")
    assert "Eggs" in site.texts("/birds/nests/", ".md-nav--secondary a")


@pytest.mark.parametrize(
    "hook",
    [
        "def on_page_markdown(markdown, page, **_): drop(page)",
        "def on_page_content(html, page, **_): drop(page)",
        "def on_post_page(output, **_): return output.replace('MARKER', 'X')",
    ],
    ids=["page_markdown", "page_content", "post_page"],
)
def test_a_redacted_tag_has_no_page_and_is_in_no_index(site, hook):
    title = "At MARKER" if "post_page" in hook else "Nests"
    page = f"---\ntitle: {title}\ntags: [MARKER, reeds]\n---\nText."
    files = {"up/birds/nests.md": page, "content/blog/2024-01-02-b.md": page}
    drop = (
        "def drop(page): page.meta['tags'] = [each for each in page.meta.get('tags', []) if each != 'MARKER']"
    )
    make(site, hook, files, drop, {"plugins": ["tags"]}).update()
    assert [name for name in leaks(site.build()) if not name.endswith("404.html")] == []
    assert "/blog/tags/reeds/" in site.addresses()
    assert [each["tags"] for each in json.loads(site.html("/tags.json"))["mappings"]] == [["reeds"]] * 2
    assert site.dead_links() == []


def test_the_lock_file_gives_no_unlisted_address_to_the_site_or_its_report(site):
    make(site, "", {"up/marker.md": "---\nunlisted: true\n---\n# MARKER"}).update()
    assert "marker" in (site.path / "guidebook.lock").read_text()
    for built in (leaks(site.build()), leaks(preview(site))):
        assert built and all(name.endswith("marker/index.html") for name in built)

"""Hidden names and notes reach neither a finding's advice nor a page's HTML."""

import pytest

from tests.support.sites import snapshot


def test_a_suggestion_names_nothing_hidden(site):
    pages = {
        "a.md": "[1](plan-old.md) [2](private/deal-old.md) [3](nests-old.md) [4](publik.md)",
        "plan-acme.md": "---\ndraft: true\n---",
        "private/deal-acme.md": "# Deal",
        "nests-acme.md": "---\nunlisted: true\n---\nNests.",
        "public.md": "# Public",
    }
    output = site.make(pages, source={"exclude": ["private/"]}).command("check").output
    assert 'did you mean "public.md"' in output
    assert "acme" not in output


@pytest.mark.parametrize(
    ("name", "path"), [("hugo", "content/docs"), ("docusaurus", "docs"), ("github", "docs")]
)
def test_a_trusted_sources_comments_stay_private(site, name, path):
    text = "# A\n\n<!-- MARKER -->\n\nSee <!-- MARKER --> `<!-- code -->`.\n"
    site.make({f"{path}/a.md": text, "hugo.toml": ""}, source={"format": name, "trusted": True}).build()
    [html] = (site.html(each) for each in site.addresses() if each.endswith("/a/"))
    assert "MARKER" not in html and "&lt;!-- code --&gt;" in html


def test_a_drafts_translation_into_a_language_that_the_site_lacks_stays_out(site):
    pages = {"a.md": "---\ndraft: true\n---\n# A", "a.fr.md": "# MARKER", "a.js.md": "# A.js"}
    assert [each for each in site.make(pages).build().addresses() if "a." in each] == ["/a.js/"]


def test_front_matter_in_a_comment_hides_its_page(site):
    pages = {f"{key}.md": f"<!--\n---\n{key}: true\n---\n-->\n# A" for key in ("draft", "unlisted")}
    site.make(pages | {"b.md": "# B"}).build()
    assert "/draft/" not in site.addresses() and "noindex" in site.html("/unlisted/")


def test_a_feed_quotes_no_comment_and_no_hidden_text(site):
    post = "# News\n\nShown <!-- MARKER -->\n\n<div hidden>MARKER</div>\n"
    site.make({"a.md": "# A"}, files={"content/blog/2026-01-01-news.md": post}, blog="blog").build()
    feeds = [each.read_text() for each in (site.out / "blog").glob("*.xml")]
    assert feeds and all("Shown" in each and "MARKER" not in each for each in feeds)


@pytest.mark.parametrize("name", ["a", "part/index"])
def test_an_unlisted_translation_is_in_no_navigation(site, name):
    pages = {
        f"{name}.md": "# A",
        f"{name}.zh.md": "---\nunlisted: true\n---\n# MARKER\n\n这是一段中文。",
        "part/b.md": "# B",
    }
    built = snapshot(site.make(pages, languages=["en", "zh"]).build().out)
    assert [path for path, content in built.items() if b"MARKER" in content] == [
        f"zh/{name.removesuffix('/index')}/index.html"
    ]


def test_the_backup_of_a_draft_stays_out(site):
    draft = "---\ndraft: true\n---\nMARKER"
    files = {f"content/plan.md{end}": draft for end in ("", "~", ".orig", "-e", ".~1~", ".20260101", "_old")}
    files |= {"content/#plan.md#": draft, "content/plan.bak": draft}
    assert not any(
        b"MARKER" in each for each in snapshot(site.make({"a.md": "# A"}, files=files).build().out).values()
    )

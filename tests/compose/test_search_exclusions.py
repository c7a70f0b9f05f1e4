"""What authors keep out of search is on its page, and not in the index."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from material.plugins.search.plugin import Parser

from guidebook.reading.markdown.sections import split_sections, without_excluded

RAW = """# A

<div data-search-exclude>

hiddenblock, in a paragraph that is long enough for a summary

</div>

shownfirst <span data-search-exclude>hiddenspan</span>

<section data-search-exclude><p>hiddensection</p></section>

<h2 id="nests" data-search-exclude>hiddentitle</h2>

hiddentext

### Food

shownlast
"""
LISTS = "# A\n\n## B { data-search-exclude }\n\nhiddentext\n\n## C\n\nhiddenblock\n{ data-search-exclude }\n\nshownlast"
PLACES = {
    "github": ("docs/a.md", {}),
    "docusaurus": ("docs/a.md", {}),
    "hugo": ("content/docs/a.md", {"hugo.toml": ""}),
    "mkdocs": ("docs/a.md", {"mkdocs.yml": "site_name: M\nmarkdown_extensions: [attr_list, md_in_html]"}),
    "mdbook": (
        "src/a.md",
        {"book.toml": "", "src/SUMMARY.md": "- [B](b.md)\n- [A](a.md)", "src/b.md": "# B"},
    ),
}


def words(text, start):
    return set(re.findall(rf"\b{start}[a-z0-9]+", text))


@pytest.mark.parametrize(
    ("format_name", "text"), [*((name, RAW) for name in PLACES), ("mkdocs", LISTS), ("hugo", LISTS)]
)
def test_marked_parts_of_an_untrusted_page_are_left_out(site, format_name, text):
    path, files = PLACES[format_name]
    mkdocs = {"markdown_extensions": ["attr_list"]}
    site.make(files | {path: text}, source={"format": format_name}, mkdocs=mkdocs).build()
    page = next(each for each in site.addresses() if each.endswith(("/a/", "/a.html")))
    assert words(site.article(page).text(separator=" "), "hidden") == words(text, "hidden")
    assert words(site.searched(), "hidden") == set()
    assert words(site.searched(), "shown") == words(text, "shown")


@pytest.mark.parametrize("format_name", ["docusaurus", "hugo", "mkdocs", "mdbook"])
def test_what_html_hides_stays_hidden_and_is_quoted_nowhere(site, format_name):
    text = (
        '# A\n\n<div hidden>hiddenblock</div>\n\n<main hidden>hiddenmain</main>\n\nshownfirst <span style="'
        'visibility: hidden">hiddenspan</span>\n\n<p style="display:none">hiddenstyle</p>\n\nshownlast'
    )
    path, files = PLACES[format_name]
    site.make(files | {path: text}, source={"format": format_name}, llms=True).build()
    page = next(each for each in site.addresses() if each.endswith(("/a/", "/a.html")))
    hidden = site.article(page).css("[hidden], [style]")
    assert words(" ".join(each.text() for each in hidden), "hidden") == words(text, "hidden")
    for quoted in (site.searched(), " ".join(each.read_text() for each in site.out.rglob("*.md"))):
        assert words(quoted, "(?:hidden|shown)") == words(text, "shown")


def test_hidden_text_in_a_heading_is_in_no_title(site):
    site.make(
        {"docs/a.md": "# Ducks <span hidden>hiddenword</span>"}, source={"format": "docusaurus"}
    ).build()
    assert site.nav() == ["Ducks"]


def test_a_mark_that_a_hook_adds_counts(site):
    hook = "def on_page_content(html, **_): return html.replace('<p>hidden', '<p data-search-exclude>hidden')"
    site.make({"a.md": "# A\n\nhiddentext\n\nshowntext"}, files={"h.py": hook}, mkdocs={"hooks": ["h.py"]})
    assert words(site.build().searched(), "(?:hidden|shown)") == {"showntext"}


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_the_same_words_are_left_out_as_by_material(random):
    numbers = iter(range(1000))

    def element(tags):
        tag, number = random.choice(tags), next(numbers)
        mark = " data-search-exclude" if random.random() < 0.3 else ""
        # Material goes by a tag's name, so it errs once a `div` inside a marked one has ended.
        inner = "".join(element(["p", "h3"]) for _ in range(3)) if tag == "div" else ""
        return f'<{tag} id="n{number}"{mark}> word{number} {inner}</{tag}>\n'

    html = '<h1 id="top">Title</h1>' + "".join(element(["p", "p", "h2", "h3", "div"]) for _ in range(6))
    parser = Parser()
    parser.feed(html)
    theirs = " ".join(
        text for each in parser.data if not each.is_excluded() for text in each.title + each.text
    )
    ours = " ".join(f"{each.title} {each.text}" for each in split_sections(without_excluded(html)))
    assert words(ours, "word") == words(theirs, "word")


@pytest.mark.parametrize(
    ("line", "is_found"),
    [
        ("exclude_search: true", False),
        ("Exclude_Search: 'true'", False),
        ("params: {exclude_search: true}", False),
        ("excludeSearch: true", False),
        ("bookSearchExclude: true", False),
        ("search_exclude: true", False),
        ("search: false", False),
        ("pagefind: false", False),
        ("exclude_search: false", True),
        ("search: {boost: 2}", True),
    ],
)
def test_other_generators_keys_keep_a_page_out(site, line, is_found):
    page = f"---\n{line}\n---\n# A"
    site.make({"a.md": page}, files={"content/b.md": page}).build()
    assert [each in site.search_pages() for each in ("/a/", "/b/")] == [is_found, is_found]


def test_a_section_passes_exclude_search_to_its_pages(site):
    files = {
        "old/_index.md": "---\ncascade: {exclude_search: true}\n---",
        "old/a.md": "hiddentext",
        "b.md": "B",
    }
    upstream = {f"content/docs/{name}": text for name, text in files.items()}
    site.make(upstream | {"hugo.toml": ""}, source={"format": "hugo"}).build()
    assert "hiddentext" in site.html("/old/a/")
    assert "hiddentext" not in site.searched()


def test_a_translation_stays_out_with_its_original(site):
    pages = {
        "a.md": "---\nsearch: {exclude: true}\n---\n# A",
        "a.de.md": "# A\n\nhiddentext",
        "b.de.md": "shown",
    }
    site.make(pages | {"b.md": "# B"}, languages=["en", "de"]).build()
    texts = "".join(each.read_text() for each in (site.out / "de/search").glob("*.json"))
    assert "shown" in texts and "hiddentext" not in texts

"""Files as people really save and type them."""

import pytest

from guidebook import limits
from guidebook.reading.front_matter import split_page

CLEAN = "---\ntitle: Queues\nweight: 2\n---\nText\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN,
        "-" + CLEAN,
        CLEAN.replace("---", "--- "),
        CLEAN.replace("title", "Title").replace("weight", "WEIGHT"),
        CLEAN.replace(": ", ":"),
        "<!-- Licence -->\n" + CLEAN,
        "# Queues\n\n" + CLEAN,
        '+++\ntitle = "Queues"\nweight = 2\n+++\nText\n',
    ],
)
def test_front_matter_variants(text):
    page = split_page(text.encode())
    assert (page.meta, page.error) == ({"title": "Queues", "weight": 2}, None)
    assert page.body.endswith("Text\n") and "weight" not in page.body.lower()
    assert page.first_line + page.body.count("\n") - 1 == len(text.splitlines())


@pytest.mark.parametrize("title", ["1.10", "No", "2024-13-45", "null"])
def test_a_title_is_text(title):
    assert split_page(f"---\ntitle: {title}\n---\n".encode()).meta["title"] == title


@pytest.mark.parametrize(
    "text",
    [
        "---\n\nText\n",
        "---\n\nSome *text*.\n\n---\nMore\n",
        "---\n# Title\n---\n",
        "# T\n\n---\nNote: this\n---\n",
    ],
)
def test_a_page_may_open_with_a_rule(text):
    page = split_page(text.encode())
    assert (page.body, page.error) == (text, None)


@pytest.mark.parametrize(
    "block", ["# title: Old", "# SPDX-License-Identifier: MIT", "# Some words\n# And more", "# Why\nweight:3"]
)
def test_a_comment_in_front_matter_is_no_title(block):
    assert split_page(f"---\n{block}\n---\nText".encode()).body == "Text"


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (b"---\ntitle: A\nweight: [\n---\nText", 4, "cannot be parsed"),
        (b"---\nid: a\ntitle: A: B\n---\nText", 3, "cannot be parsed"),
        (b'+++\ntitle = "A"\nweight = \n+++\n', 3, "cannot be parsed"),
        (b"---\ntitle: A\n\nText", 1, "no closing"),
        (b"---\nx\ntitle: A\ndraft: true\n---\nText", 4, "meant to hide"),
        (b"Title: A\nDraft: true\n\nText", 2, "meant to hide"),
        (b"<!--\ndraft: true\n-->\nText", 2, "meant to hide"),
        (b"---\ndraft: true\nDraft: false\n---\nText", 3, "given twice"),
        (b"<!--\n---\ntitle: A: B\ndraft: true\n---\n-->\nText", 4, "meant to hide"),
        (b"<!--\n+++\ndraft = true\n+++\n-->\nText", 3, "meant to hide"),
        (b"<!-- Licence -->\n<!--\n---\ndraft: true\n---\n-->\nText", 4, "meant to hide"),
        (b"<!-- Licence -->\n---\ntitle: A: B\ndraft: true\n---\n", 4, "meant to hide"),
        (b'{\n"draft": true,\n}\nText', 2, "meant to hide"),
        ("# A\n\nCafé".encode("cp1252"), 3, "save it as UTF-8"),
        ("# A".encode("utf-16"), 1, "save it as UTF-8"),
        ("# A".encode("utf-16-le"), 1, "may be UTF-16"),
        (b"a" * (limits.PAGE_BYTES + 1), 1, "limit of 2 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_named(content, line, words):
    page = split_page(content)
    assert (page.error[1], words in page.error[0], page.body) == (line, True, "")


@pytest.mark.parametrize(
    ("text", "meta"),
    [
        ('---\ntitle: "\\ud83d\\udd27"\n---\n', {"title": "🔧"}),
        ("---\ntitle: {{ x }}\n---\n", {"title": "{{ x }}"}),
        ("---\ntags:\n\t- a\n\t\nid: b\n---\n", {"tags": ["a"], "id": "b"}),
        ("---yaml\nid: b\n--- # end\n", {"id": "b"}),
        ("+++\nmenu = {\n  a = 1,\n}\n+++\n", {"menu": {"a": 1}}),
    ],
)
def test_front_matter_that_its_generator_accepts_is_read(text, meta):
    assert split_page(text.encode()).meta == meta


def test_odd_file_names(site):
    names = ["a b.md", "c#.md", "100%.md", "安装.md", "UPPER.MD", "long.markdown", "a.b.c.md"]
    links = "[1](<a b.md>) [2](c%23.md) [3](100%25.md) [4](%E5%AE%89%E8%A3%85.md#%E6%AD%A5%E9%AA%A4) [5](UPPER.MD#Step-One) [6](long.markdown)"
    site.make(
        {**dict.fromkeys(names, "# T\n## 步骤\n## Step One"), "index.md": links, "empty.md": ""}
    ).build()
    assert site.lines() == ["empty.md:1 page-empty: this page has no text"]
    assert site.hrefs("/") == [
        "/a%20b/",
        "/c%23/",
        "/100%25/",
        "/%E5%AE%89%E8%A3%85/#%E6%AD%A5%E9%AA%A4",
        "/UPPER/#step-one",
        "/long/",
    ]
    assert site.texts("/empty/", "h1") == ["Empty"]
    assert site.dead_links() == []


def test_names_that_macos_stored_decomposed(site):
    site.make(
        {"cafe\u0301.md": "T", "e\u0301.png": b"", "a.md": "[1](caf\xe9.md) [2](cafe\u0301.md) ![](\xe9.png)"}
    )
    assert site.build(strict=True).hrefs("/a/") == ["/caf%C3%A9/"] * 2


def test_a_page_beside_a_readme_of_its_name(site):
    site.make({"foo.md": "# Page\n[r](foo/README.md)", "foo/README.md": "# Readme"}).build(strict=True)
    assert site.hrefs("/foo/") == ["/foo/README/"]
    assert site.nav() == [{"Page": ["Readme"]}]


@pytest.mark.parametrize("other", ["Foo.md", "foo/index.md", "foo.markdown"])
def test_two_pages_at_one_address_are_named(site, other):
    (finding,) = site.make({"foo.md": "A", other: "B"}).findings()
    assert finding["code"] == "address-conflict"
    assert {finding["path"], *(name for name in ("foo.md", other) if name in finding["message"])} == {
        "foo.md",
        other,
    }


@pytest.mark.parametrize(
    ("text", "title", "headings"),
    [
        ("---\ntitle: Front\n---\n## Part", "Front", ["Front", "Part"]),
        ("---\ntitle: Same\n---\n# Same", "Same", ["Same"]),
        ("Badge\n\n# The `first`\n## Part", "The first", ["The first", "Part"]),
        ("## Lower\n## Part", "Lower", ["Lower", "Part"]),
        ("Text", "How to start", ["How to start"]),
    ],
)
def test_a_title_shows_once(site, text, title, headings):
    site.make({"how_to-start.md": text}).build()
    assert site.nav() == [title]
    assert site.texts("/how_to-start/", "article :is(h1, h2)") == headings


def test_a_language_with_an_underscore_and_a_label_with_an_escaped_emoji(site):
    files = {"docs/c/x.md": "# X", "docs/c/_category_.json": r'{"label": "Tools \ud83d\udd27"}'}
    site.make(files, source={"format": "docusaurus"}, languages=["en", "pt_BR"]).build()
    assert site.nav("/c/x/") == [{"Tools 🔧": ["X"]}]
    assert 'lang="pt-BR"' in site.html("/pt_BR/c/x/") and 'lang="pt_BR"' not in site.html("/pt_BR/c/x/")


def test_an_unresolved_merge_conflict_is_reported_unless_it_is_an_example(site):
    conflict = "<<<<<<< HEAD\nPeas.\n=======\nOats.\n>>>>>>> topic\n"
    site.make({"a.md": f"# A\n\n{conflict}", "b.md": f"# B\n\n```\n{conflict}```\n"})
    assert site.lines() == ["a.md:3 unsupported-syntax: this merge conflict is not resolved"]


def test_a_published_page_that_cannot_be_read_is_not_called_a_draft(site):
    site.make({"a.md": "# A", "b.md": "# B"}).update()
    lines = site.change({"a.md": "---\ntitle: a: b: [\n---\n"}).lines()
    assert any("/a/ was published, and is now withheld, since it cannot be read" in each for each in lines)


def test_a_book_hides_the_lines_that_have_its_prefix(site):
    page = "# A\n\n```python\n~MARKER()\nshown()\n```\n\n```sh,hidelines=!!\n  !!MARKER\nls\n```\n"
    book = {"book.toml": '[output.html.code.hidelines]\npython = "~"', "src/SUMMARY.md": "- [A](a.md)"}
    site.make(book | {"src/a.md": page}, source={"format": "mdbook"}).build()
    assert site.texts("/a.html", "article pre") == ["shown()", "ls"]

import pytest

from guidebook import limits
from tests.support.rendering import article_of, html_of


def test_each_link_knows_its_line():
    text = "# T\n\nA `code\nspan` [a](a.md)\n[b][ref] <img\n src='c.png'>\n\n| x |\n|---|\n| [a](a.md) |\n\n[ref]: b.md\n"
    assert [(link.url, link.line) for link in article_of(text).links] == [
        ("a.md", 4),
        ("b.md", 5),
        ("c.png", 6),
        ("a.md", 10),
    ]


def test_trusted_html_stays():
    assert "<script>go()</script>" in html_of(article_of("<script>go()</script>", trusted=True))


def test_a_deep_list_loses_nothing():
    text = "".join(f"{'  ' * depth}- item\n" for depth in range(60))
    assert html_of(article_of(text)).count("<li>") == 60


@pytest.mark.parametrize(
    "text",
    [
        "> " * 5000 + "a",
        "<div>" * 50_000,
        "".join(f"{'  ' * n}- a\n" for n in range(150)),
        "*a " * 3000 + "b* " * 3000,
    ],
)
def test_nesting_past_the_limit_is_refused(text):
    (problem,) = article_of(text).problems
    assert (problem.code, str(limits.PAGE_NESTING) in problem.message) == ("page-unreadable", True)


def test_a_partial_has_its_own_lines_and_takes_props():
    article = article_of(
        "import P from './_p.mdx';\n\n## A\n\n<P name=\"x\" />\n",
        "docusaurus",
        {"_p.mdx": "## A\n\n{props.name} [l](l.md)\n"},
    )
    assert [heading.id for heading in article.headings] == ["a", "a-1"]
    assert [(link.include, link.line) for link in article.links] == [("_p.mdx", 3)]
    assert "<p>x <a" in html_of(article)


@pytest.mark.parametrize("uses", [1, 9])
def test_partials_that_import_each_other_are_refused(uses):
    def importing(name):
        return f"import P from './{name}.md';\n\n" + "<P />\n\n" * uses

    article = article_of(importing("a"), "docusaurus", {"a.md": importing("b"), "b.md": importing("a")})
    assert [problem.code for problem in article.problems] == ["page-unreadable"]


def test_code_is_highlighted_and_searchable():
    article = article_of("```yml\nkind: Queue\n```\n")
    assert '<span class="nt">kind</span>' in html_of(article)
    assert "kind: Queue" in article.sections[0].text


@pytest.mark.parametrize(
    ("opening", "title"),
    [("Ducks swim\nin ponds.", None), ("`pond` holds ducks.", None), ("*This is a draft.*", "Feeding")],
)
def test_a_heading_after_prose_is_no_title_however_the_prose_is_written(opening, title):
    assert article_of(f"{opening}\n\n# Feeding\n").title == title

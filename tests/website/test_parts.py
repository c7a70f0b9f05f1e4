"""Pages that are made of a hero and sections, and the links around every page."""

import pytest

from tests.support.repos import PNG
from tests.support.sites import FIXTURES

HOME = (FIXTURES / "websites/home.md").read_text()


@pytest.fixture
def home(site):
    def make(text=HOME, files=None, **options):
        own = {"content/index.md": text, "content/logo.png": PNG, **(files or {})}
        options = {"url": "{language}/docs/{version}/{page}", "languages": ["en", "zh"], **options}
        return site.make({"index.md": "# Manual", "guide/a.md": "# A"}, files=own, **options)

    return make


def test_the_parts_and_their_links(home):
    site = home(versions={"names": ["latest", "v1"]}).build(strict=True)
    assert site.texts("/", "article h1, article h2, .gb-prose p") == [
        "Ships <welcome>",
        "Written below the hero.",
        "Services",
        "Lines",
    ]
    assert site.hrefs("/zh/", "article a[href]:not(.md-content__button)") == [
        "/zh/docs/guide/a/",
        "/zh/docs/guide/",
        "https://line.example/",
    ]
    assert set(site.hrefs("/zh/", "article img", "src")) == {"/logo.png"}
    assert site.page("/").css(".gb-icon svg")
    assert (site.texts("/docs/", "h1"), site.texts("/", "title")) == (["Manual"], ["Test"])
    assert "Towing" in site.searched("/docs/v1/")


def test_a_translation_gives_only_what_differs(home):
    translation = "---\nhero: {title: 欢迎}\nsections: [{title: 服务}, {}]\n---\n这段文字写在标题区域的下方。"
    site = home(files={"content/index.zh.md": translation}).build(strict=True)
    assert site.texts("/zh/", "article :is(h1, h2, h3)") == ["欢迎", "服务", "Towing", "Lines"]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("guide/a.md", "guide/b.md", 'index.md:7 broken-link: "guide/b.md" does not exist'),
        (
            "material/ferry",
            "material/fery",
            'index.md:11 front-matter: the theme has no icon "material/fery"',
        ),
        (
            "cards:",
            "card:",
            "index.md:8 page-unreadable: the hero and the sections are left out: Object contains unknown field `card` in `sections[0]`",
        ),
        ("title: Lines", "posts: 3", "index.md:12 front-matter: the site has no blog"),
    ],
)
def test_a_mistake_is_named_at_its_line(home, old, new, line):
    translation = {} if "card:" in new else {"content/index.zh.md": "这段文字写在标题区域的下方。"}
    [found] = home(HOME.replace(old, new), translation).lines()
    assert found.startswith(line)


def test_a_script_is_no_link(home):
    assert (
        "javascript:"
        not in home(HOME.replace("https://line.example/", "javascript:run()")).build().article("/").html
    )


def test_links_around_the_page_stay_in_the_readers_edition(home):
    links = [
        {"label": "Start", "to": "/"},
        {"label": {"en": "Guide", "zh": "指南"}, "to": "guide"},
        {"label": "<Gone>", "to": "/gone"},
    ]
    site = home(
        versions={"names": ["latest", "v1"]},
        top_links=links,
        files={"content/guide/b.md": "# B"},
        checks={"broken-link": "warning"},
    ).build()
    assert site.hrefs("/zh/docs/v1/guide/b/", ".gb-top a") == ["/zh/", "/zh/docs/v1/guide/"]
    assert [site.texts(each, ".gb-top [aria-current]") for each in ("/", "/zh/docs/v1/")] == [
        ["Start"],
        ["指南"],
    ]
    assert [each["message"] for each in site.findings()] == [
        '`top_links` leaves out "/gone", which is no page'
    ]


def test_another_theme_gets_them_too(home):
    links = [{"label": "Guide", "to": "guide"}]
    site = home(
        top_links=links, footer_links=links, announcement="Open <b>today</b>", mkdocs={"theme": "mkdocs"}
    ).build()
    assert site.texts("/docs/", ".gb-top a, .gb-banner b, .gb-footer a") == ["Guide", "today", "Guide"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top_links": [{"label": "A"}]}, 'give either "to" or "links"'),
        ({"colour": "red;"}, "colour"),
        ({"translated": {"fr": {}}}, 'no language "fr"'),
        ({"footer_links": [{"lable": "A"}]}, 'did you mean "label"'),
    ],
)
def test_a_wrong_option_gets_a_message(home, options, message):
    result = home(**options).try_build()
    assert result.status == 2 and message in result.output and "mkdocs.yml:" in result.output


def test_no_top_link_is_current_outside_the_chapters_that_they_lead_to(site):
    guides = {f"{name}/a.md": "# A" for name in ("design", "help", "use")}
    site.make(guides, top_links=[{"label": name, "to": name} for name in ("design", "help")]).build()
    assert [site.texts(f"/{each}/a/", ".gb-top [aria-current]") for each in ("help", "use")] == [["help"], []]

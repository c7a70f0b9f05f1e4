import pytest


def page(title, **meta):
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in meta.items()) + f"---\n# {title}\n"


def test_pages_sort_by_weight_and_then_naturally(site):
    files = {
        "a.md": page("Step 10"),
        "b.md": page("step 9"),
        "c.md": page("Z", weight=2),
        "d.md": page("Y", sidebar_position=1),
    }
    site.make(files, files={"content/own.md": page("Own", weight=1.5), "content/index.md": "# Home"})
    assert site.build().nav() == ["Home", "Y", "Own", "Z", "step 9", "Step 10"]


def test_chapters_take_titles_weights_and_neighbours(site):
    chapters = {
        "c": {"title": "First", "weight": 1},
        "a": {"after": "d"},
        "b": {"after": "a"},
        "e": {"before": "c"},
    }
    site.make({f"{name}/page.md": "# P" for name in "abcde"}, chapters=chapters).build()
    assert [next(iter(item)) for item in site.nav()] == ["E", "First", "D", "A", "B"]


def test_a_page_under_chapters_takes_its_title_and_weight(site):
    chapters = {"b": {"title": {"en": "First", "zh": "第一"}, "weight": 1}}
    site.make(
        {"a.md": "# A", "b.md": page("B", sidebar_label="Own")}, chapters=chapters, languages=["en", "zh"]
    )
    assert (site.build().nav(), site.nav("/zh/")) == (["First", "A"], ["第一", "A"])


def test_globs_regroup_and_order_pages_without_moving_them(site):
    files = {f"{name}.md": f"# {name}" for name in ("a_plugin", "b_plugin", "intro", "zoo")}
    chapters = {
        "guide": {"pages": ["zoo.md"]},
        "guide/plugins": {"title": "Plugins", "pages": ["b_*", "*_plugin"]},
    }
    site.make(files, source={"into": "guide"}, chapters=chapters).build()
    assert site.nav() == [{"Guide": ["zoo", "intro", {"Plugins": ["b_plugin", "a_plugin"]}]}]
    assert site.hrefs("/guide/plugins/") == ["/guide/b_plugin/", "/guide/a_plugin/"]
    assert site.change({"c_plugin.md": "# c"}).build().texts("/guide/plugins/", ".gb-cards a")[-1] == "c"


def test_a_readme_leads_its_chapter_and_other_chapters_get_a_list(site):
    site.make(
        {"a/README.md": page("Own", weight=1), "a/x.md": "# X", "b/y.md": page("Y", description="Why <b>")}
    ).build()
    assert site.nav() == [{"Own": ["X"]}, {"B": ["Y"]}]
    assert site.texts("/b/", ".gb-cards li") == ["Y Why <b>"]


def test_an_explicit_nav_is_honoured(site):
    nav = [{"Start": "b.md"}, {"Group": ["own.md", "a.md"]}, {"All": "more/"}, {"Web": "https://example.org"}]
    site.make(
        {"a.md": "# A", "b.md": "# B", "c.md": "# C", "more/d.md": "# D"},
        files={"content/own.md": "# Own"},
        mkdocs={"nav": nav},
    )
    assert site.build().nav() == ["Start", {"Group": ["Own", "A"]}, {"All": ["D"]}, "Web"]
    assert [(each["path"], each["code"]) for each in site.findings()] == [("c.md", "page-unreachable")]
    assert site.texts("/c/", "h1") == ["C"]
    assert (
        'did you mean "more/d.md"' in site.make(mkdocs={"nav": ["more/dd.md"]}).lines(code="broken-link")[0]
    )


def test_include_and_exclude(site):
    files = dict.fromkeys(["a.md", "a.zh.md", "b.md", "b.zh.md", "x/c.md", "x/old/d.md"], "Text")
    site.make(files, source={"include": ["a.md", "x/"], "exclude": "old/"}, languages=["en", "zh"]).build(
        strict=True
    )
    assert [each for each in site.addresses() if "zh" not in each] == ["/", "/a/", "/x/", "/x/c/"]
    assert not site.page("/zh/a/").css(".gb-notice")


def test_replace_wins_page_by_page(site):
    old = {"old/g/p_a.md": page("Copy", slug="kept"), "old/g/p_a.zh.md": "# 译文", "old/g/p_b.md": "# Stays"}
    sources = {"old": {"repo": "old"}, "up": {"repo": "up", "into": "g", "prefix": "p_"}}
    result = site.make({"a.md": "# Original"}, files=old, sources=sources, languages=["en", "zh"]).try_build()
    assert (result.status, 'up:a.md:1: old:g/p_a.md:1 has the page id "g/p_a" too' in result.output) == (
        2,
        True,
    )
    sources["up"]["replace"] = True
    site.configure(sources=sources).build()
    assert [site.texts(address, "h1")[0] for address in ("/g/kept/", "/zh/g/kept/", "/g/p_b/")] == [
        "Original",
        "译文",
        "Stays",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"langauges": ["en"]}, 'unknown option "langauges"; did you mean "languages"?'),
        (
            {"source": {"fromat": "hugo"}},
            'sources.up.fromat: unknown option "fromat"; did you mean "format"?',
        ),
        ({"source": {"format": "docusauros"}}, 'did you mean "docusaurus"?'),
        ({"sources": {"up": {}}}, '"repo" is missing'),
        (
            {"versions": {"names": ["latest", 1.10]}},
            'reads this as the number 1.1; put it in quotes, as in "1.10"',
        ),
        ({"versions": {"default": "v9"}}, 'there is no version "v9"'),
        ({"versions": {"from": "upp"}}, 'did you mean "up"?'),
        ({"languages": ["en", False]}, "put it in quotes"),
        ({"languages": ["en", "zh"], "url": "docs/{page}"}, "must contain {language}"),
        ({"url": "{lang}/{page}"}, 'did you mean "language"?'),
        ({"checks": {"broken-links": "ignore"}}, 'did you mean "broken-link"?'),
        ({"chapters": {"guid": {"weight": 1}}}, 'did you mean "guide"?'),
        ({"chapters": {"guide": {"after": "nothing"}}}, 'there is no chapter or page "nothing"'),
        ({"source": {"include": ["!"]}}, '"!" is no gitignore pattern'),
        ({"source": {"exclude": ["[z-a]"]}}, "is no gitignore pattern"),
        ({"source": {"schemas": ["[z-a]"]}}, "is no gitignore pattern"),
        ({"source": {"repo": "~nobody9/x"}}, "does not exist"),
        ({"source": {"path": "a\0"}}, "null character"),
        ({"external": {"timeout": float("inf")}}, "external.timeout"),
        ({"source": {"into": "../out"}}, 'must not contain ".."'),
        ({"source": {"schemas": ["crd/*.yaml"]}}, "no file matches"),
    ],
)
def test_a_bad_option_is_named_with_its_line(site, options, message):
    result = site.make({"guide/a.md": ""}, **options).command("check")
    assert (result.status, len(result.output.splitlines())) == (2, 1)
    assert message in result.output
    assert int(result.output.split(":")[2]) > 7

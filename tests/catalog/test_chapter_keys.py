"""`chapter` in a guide's front matter."""


def page(title, chapter, more=""):
    return f"---\ntitle: {title}\nchapter: {chapter}\n{more}---\nText."


def test_guides_name_their_chapters_and_keep_their_addresses(site):
    site.make(
        {
            "birds/coot.md": "# Coot",
            "heron.md": page("Heron", "birds", "weight: 1\n"),
            "waders/index.md": page("Waders", "birds"),
            "waders/snipe.md": "# Snipe",
            "otter.md": page("Otter", "birds"),
            "frog.md": page("Frog", "/about"),
            "newt.md": page("Newt", "new"),
            "swan.md": page("Swan", "brids"),
            "themed.md": page("Themed", "true"),
            "secret.md": page("Secret", "birds", "unlisted: true\n"),
        },
        files={"content/index.md": "# Home", "content/about/us.md": "# Us"},
        source={"into": "pond"},
        chapters={"pond/mammals": {"pages": ["otter"]}, "pond/new": {"title": "Novel", "pages": ["none"]}},
    ).build()
    assert site.nav() == [
        "Home",
        {"About": ["Frog", "Us"]},
        {
            "Pond": [
                {"Birds": ["Heron", "Coot", {"Waders": ["Snipe"]}]},
                {"Mammals": ["Otter"]},
                {"Novel": ["Newt"]},
                "Swan",
                "Themed",
            ]
        },
    ]
    assert {"/pond/heron/", "/pond/frog/", "/pond/waders/snipe/"} <= set(site.addresses())
    assert site.lines() == [
        'swan.md:3 front-matter: chapter "brids" is ignored: there is no such chapter; did you mean "birds"?'
    ]
    assert "from `chapter` in its front matter" in site.command("explain", "heron.md").output


def test_a_guide_needs_no_entry_in_a_sidebar_and_no_chapter_goes_into_itself(site):
    files = {"docs/a/index.md": page("A", "a/b"), "docs/a/b/c.md": "# C", "docs/new.md": page("New", "a/b")}
    site.make({name.removeprefix("docs/"): text for name, text in files.items()})
    assert site.lines() == [
        'a/index.md:3 front-matter: chapter "a/b" is ignored: this page opens a chapter around that one'
    ]
    config = "site_name: Up\nnav:\n- Birds: [birds/coot.md]"
    site.make(
        {"mkdocs.yml": config, "docs/birds/coot.md": "# Coot", "docs/new.md": page("New", "birds")},
        source={"format": "mkdocs"},
    )
    assert {"Birds": ["Coot", "New"]} in site.build().nav("/new/")


def test_a_translation_cannot_name_another_chapter_than_its_original(site):
    guides = {"birds/coot.md": "# Coot", "a.md": page("A", "birds"), "b.md": "# B"}
    site.make(guides | {f"{name}.zh.md": page("鸭", "birds") for name in "ab"}, languages=["en", "zh"])
    assert site.lines(code="front-matter") == [
        'b.zh.md:3 front-matter: chapter "birds" is ignored: a translation goes where its original does; '
        "set it in b.md"
    ]


def test_a_chapter_that_looks_like_a_number_is_read_as_it_is_written(site):
    site.make({"1.1/a.md": "# A", "1.10/b.md": "# B", "c.md": page("C", "1.10")}).build()
    assert "/c/" in site.hrefs("/1.10/")
    assert "/c/" not in site.hrefs("/1.1/")


def test_a_chapter_with_part_of_its_path_gets_a_suggestion(site):
    site.make({"a.md": "---\nchapter: deep\n---\n# A", "design/deep/b.md": "# B"})
    assert site.lines()[0].endswith('did you mean "design/deep"?')


def test_a_chapters_title_leads_to_its_id(site):
    files = {"care/feed.md": "# Feed", "a.md": "---\nchapter: Every day\n---\n# A"}
    assert 'did you mean "care"?' in site.make(files, chapters={"care": {"title": "Every day"}}).lines()[0]

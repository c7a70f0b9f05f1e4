"""What translators and readers are told."""

import json

import pytest

from tests.support.sites import Site
from tests.support.translations import CAUGHT_UP, EDITED, ORIGINAL, TRANSLATION

MORE = "\n## Limits\n\nCap it with `capability`.\n\n### Memory\n\nIt counts in bytes, as `1Gi`.\n"


def printed(site, *arguments):
    result = site.command("translations", *arguments)
    assert result.status == 0, result.output
    return result.output


def test_the_list_counts_words(recorded):
    recorded.change(
        {"q.md": EDITED, "new.md": "# New\nTwo words.", "copy.md": ORIGINAL, "copy.zh.md": ORIGINAL}
    )
    assert [line.split() for line in printed(recorded).splitlines() if line] == [
        ["zh:", "3", "pages,", "45", "words"],
        ["latest"],
        ["untranslated", "33", "copy.zh.md"],
        ["missing", "3", "new.md"],
        ["behind", "9", "q.zh.md"],
    ]
    assert "- [ ] `q.zh.md`: behind, 9 words" in printed(recorded, "--format", "markdown")
    assert "zh: 1 of 3 pages translated (33%), 1 stale\n" in recorded.command("check").output


@pytest.mark.parametrize("name", ["q", "q.md", "q.zh.md", "/q/", "/zh/q/"])
def test_a_page_shows_the_diff_since_it_matched(site, repo, name):
    repo.commit({"q.md": ORIGINAL, "q.zh.md": TRANSLATION})
    repo.commit({"q.md": ORIGINAL.replace("is empty", "is idle")})
    repo.commit({"q.md": EDITED})
    site.make(source={"repo": repo.url}, languages=["en", "zh"]).update()
    assert printed(site, name).splitlines()[2:] == [
        "q.zh.md:18: changed: Delete",
        "    -A queue can go once it is empty.",
        "    +A queue can go once it is closed.",
    ]


def test_without_history_a_page_shows_its_sections_as_they_are(recorded):
    recorded.change({"q.md": EDITED.replace("an owner", "a @name") + MORE})
    (page,) = json.loads(printed(recorded, recorded.path / "up/q.zh.md", "--format", "json"))["pages"]
    assert [(each["title"], each["state"], each["line"], each["diff"]) for each in page["sections"]] == [
        ("Create", "changed", 5, None),
        ("Delete", "changed", 18, None),
        ("Limits", "missing", 21, None),
        ("Memory", "missing", 21, None),
    ]
    markdown = printed(recorded, "q", "--format", "markdown")
    assert "  ````markdown\n  ## Create\n\n  Give it a `weight` of 1.5 and a @name." in markdown


def test_marking_a_page_changes_only_its_own_line(recorded):
    lock = recorded.path / "guidebook.lock"
    before = set(lock.read_text().splitlines())
    printed(recorded.change({"q.md": EDITED + MORE, "new.md": "# New"}), "q", "--mark-current")
    assert [line[:14] for line in before ^ set(lock.read_text().splitlines())] == ['["translation"'] * 2
    assert recorded.build().texts("/zh/q/", ".gb-notice") == []
    recorded.change({"q.zh.md": CAUGHT_UP})
    assert printed(recorded, "q") == "Nothing is missing or behind.\n"


@pytest.mark.parametrize(
    ("arguments", "message"), [(["q.mdx"], 'did you mean "q.md"'), (["--mark-current"], "Name the pages")]
)
def test_a_page_has_to_be_named(translated, arguments, message):
    result = translated.command("translations", *arguments)
    assert (result.status, message in result.output) == (2, True)


def test_readers_are_told_at_the_section_and_at_the_top(recorded):
    site = recorded.change({"q.md": EDITED + MORE}).build()
    assert site.texts("/zh/q/", "h2:has(+ .gb-notice)") == ["删除"]
    assert site.hrefs("/zh/q/", "h2 + .gb-notice a") == ["/q/#delete"]
    assert (site.texts("/zh/q/", ".gb-section"), site.hrefs("/zh/q/", ".gb-section a")) == (
        ["Limits"],
        ["/q/#limits"],
    )
    assert site.texts("/q/", ".gb-notice") == []
    assert site.dead_links() == site.build({"GUIDEBOOK_EDITIONS": "zh"}).dead_links() == []


def test_a_copy_of_the_original_says_that_it_is_not_translated(translated):
    site = translated.change({"q.zh.md": ORIGINAL}).build(strict=True)
    assert "尚未翻译" in site.texts("/zh/q/", ".gb-notice--untranslated")[0]
    assert site.article("/zh/q/").attrs["lang"] == "en"


def test_the_palettes_toggle_is_in_the_readers_language(repo, tmp_path):
    repo.commit({"docs/q.md": ORIGINAL, "docs/q.zh.md": TRANSLATION})
    site = Site.from_init(tmp_path / "demo", repo.path).build()
    assert [
        [each.attrs["title"] for each in site.page(address).css("label[for^=__palette]")]
        for address in ("/q/", "/zh/q/")
    ] == [
        ["Dark mode", "Light mode"],
        ["深色模式", "浅色模式"],
    ]

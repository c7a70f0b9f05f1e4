"""A preview and its report, as a reviewer sees them."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.repos import PNG
from tests.support.sites import snapshot

PHONE = {"viewport": {"width": 375, "height": 667}}
DIAGRAM = "```mermaid\ngraph TD\nA --> {}\n```\n"
FILLER = "\n\n".join(f"Paragraph {number} of the part that stays." for number in range(30))


@pytest.fixture
def review(site, visit, tmp_path, monkeypatch):
    """Opens the report of a change. Without files, the site is the one that the test has made."""

    @contextmanager
    def opened(before, change, between=lambda: None, **options):
        if before:
            site.make(before, **options)
        site.configure(preview={"baseline": "../before", "fail_on_errors": False}).update()
        site.build(site_dir=str(tmp_path / "before"))
        between()
        monkeypatch.setenv("GUIDEBOOK_PREVIEW", "1")
        with visit(site.change(change), **PHONE) as page:
            page.goto("_preview/")
            assert page.evaluate("document.documentElement.scrollWidth") == 375
            yield page

    return opened


def expect_change(page, deleted, inserted, within=".gb-comparison"):
    expect(page.locator(f"{within} del")).to_have_text(deleted)
    expect(page.locator(f"{within} ins")).to_have_text(inserted)


def test_a_word_a_target_and_an_image_all_show(review):
    text = "# A\n\nGet the {} [installer](https://{}.example.org/x) here.\n\n![Plan]({}.png)"
    before = {"a.md": text.format("old", "good", "one"), "one.png": PNG}
    with review(
        before, {"a.md": text.format("new", "other", "two"), "one.png": None, "two.png": PNG + b"2"}
    ) as page:
        expect_change(
            page,
            ["old", "https://good.example.org/x", '"Plan" one.png'],
            ["new", "https://other.example.org/x", '"Plan" two.png'],
        )
        for side in ("del", "ins"):
            expect(page.locator(f"{side} img")).to_have_js_property("naturalWidth", 1)


def test_code_is_compared_by_lines_with_their_indentation(review):
    text = "# A\n\n```yaml\nspec:\n  queue: a\n{}weight: 1\n```"
    with review({"a.md": text.format("  ")}, {"a.md": text.format("")}) as page:
        assert page.locator(".gb-edited").text_content() == "  weight: 1\n"
        assert page.locator(".gb-edited del").text_content() == "  "
        expect(page.locator(".gb-edited del")).to_be_visible()


def test_tables_are_compared_by_cells(review):
    text = "# A\n\n| Name | Least | Most |\n|---|---|---|\n| cpu | {} | {} |"
    with review({"a.md": text.format("4", "")}, {"a.md": text.format("", "4")}) as page:
        expect_change(page, ["4"], [], "td:nth-child(2)")
        expect_change(page, [], ["4"], "td:nth-child(3)")
        expect(page.locator(".gb-comparison th")).to_have_text(["Name", "Least", "Most"])


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [("# Queue\n\nQueues {} jobs.", "hold", "keep"), ("# 队列\n\n队列可以{}任务。", "暂停", "删除")],
)
def test_prose_is_compared_by_words(review, text, old, new):
    with review({"a.md": text.format(old)}, {"a.md": text.format(new)}) as page:
        expect_change(page, [old], [new])
        expect(page.locator(".gb-comparison p")).to_have_text(text.split("\n")[-1].format(old + new))


def test_blocks_keep_their_form_and_what_stays_is_left_out(review):
    text = "# A\n\n## Steps\n\n- [{}] Ship it\n\n> [!NOTE]\n> Mind the {}.\n\n{}\n\n## Flow\n\n{}"
    before, after = (
        text.format(box, word, FILLER, DIAGRAM.format(word)) for box, word in [(" ", "gap"), ("x", "step")]
    )
    with review({"a.md": before}, {"a.md": after}) as page:
        comparison = page.locator(".gb-comparison")
        expect(comparison.locator("h2")).to_have_text(["Steps", "Flow"])
        expect(comparison.locator("li del input")).not_to_be_checked()
        expect(comparison.locator("li ins input")).to_be_checked()
        old_box, new_box = (each.bounding_box() for each in comparison.locator(".task-list-control").all())
        assert 0 < old_box["width"] <= new_box["x"] - old_box["x"]
        expect_change(page, ["gap"], ["step"], ".admonition.note")
        expect(comparison.locator("h2:text('Flow') + .gb-pair .gb-drawing > svg")).to_have_text(
            ["Agap", "Astep"]
        )
        expect(comparison).not_to_contain_text("Paragraph 7")


def test_the_navigation_is_shown_before_and_after(review):
    text = "---\nweight: {}\ndescription: {}\n---\n# {}"
    before = {"a.md": text.format(1, "Old words", "Alpha"), "b.md": text.format(2, "Same", "Beta")}
    with review(before, {"a.md": text.format(3, "New words", "Alpha")}) as page:
        sides = page.locator(".gb-navigation")
        expect(sides.first).to_contain_text("Alpha Old words Beta")
        expect(sides.last).to_contain_text("Beta Alpha New words")


def test_what_needs_a_decision_is_on_the_first_screen(site, repo, review, instead_of):
    pages = {f"p{number}.md": f"# Page {number}\nIts own text, number {number}." for number in range(3)}
    translations = {name.replace(".md", ".zh.md"): f"# 译文 {name}" for name in pages}
    repo.commit({"a.md": "# A", "a.zh.md": "# 甲", "gone.md": "# Gone", **pages, **translations})
    git_url = "https://github.com/acme/docs"
    instead_of(git_url, repo.path)
    site.make(source={"repo": git_url}, languages=["en", "zh"], checks={"url-lost": "warning"})
    renames = dict.fromkeys(pages) | {f"new-{name}": text for name, text in pages.items()}

    def change():
        repo.commit({"a.md": "# A\n\nSee [this](nowhere.md).", "gone.md": None, **renames})
        site.command("update")

    with review(None, {}, change) as page:
        headlines = page.locator(".gb-summary li")
        expect(headlines).to_have_text(
            [
                "1 link broke",
                "2 addresses no longer answer",
                "3 Chinese pages fell back to English",
                "1 translation fell behind",
            ]
        )
        expect(headlines.last).to_be_in_viewport(ratio=1)
        assert page.locator(".gb-report > h2").all_inner_texts()[4:6] == ["Changed", "Navigation"]
        expect(page.locator(".gb-move")).to_have_count(3)
        expect_change(page, ["p0", "p1", "p2"], ["new-p0", "new-p1", "new-p2"], ".gb-move")
        error = page.locator("#decision-1 + ul")
        assert error.locator(".gb-source").get_attribute("href").endswith("/a.md?plain=1#L3")
        error.get_by_role("link", name="A", exact=True).click()
        expect(page.locator(".gb-finding:target")).to_be_in_viewport()
        expect(page.locator(".gb-banner--preview")).to_contain_text("It has 1 error.")


VERSIONED = {"source": {"format": "docusaurus"}, "versions": {"from": "up", "default": "2"}}


def versioned(text):
    names = ["docs/a.md", "versioned_docs/version-1/a.md", "versioned_docs/version-2/a.md"]
    return {name: f"# A\n\nOnly in {name}.\n\n{FILLER}\n\n{text}" for name in names}


def docusaurus(files):
    return {"docusaurus.config.js": "module.exports = {}", "versions.json": '["2", "1"]', **files}


def test_one_change_in_several_versions_is_shown_once_and_each_page_leads_to_it(review):
    with review(docusaurus(versioned("Old.")), versioned("New."), **VERSIONED) as page:
        expect_change(page, ["Old"], ["New"])
        expect(page.locator(".gb-editions a")).to_have_count(3)
        page.locator(".gb-editions a").last.click()
        page.click(".gb-banner--preview a")
        expect(page.locator(".gb-comparison:target")).to_be_in_viewport()


def test_a_long_change_is_folded_until_its_page_leads_there(review):
    long_text = "# {}\n\n" + "\n\n".join([FILLER] * 3)
    change = {"a.md": long_text.format("A"), "b.md": long_text.format("B")}
    with review({"a.md": "# A", "b.md": "# B"}, change) as page:
        expect(page.locator(".gb-comparison").last).to_be_hidden()
        page.goto("b/")
        page.click(".gb-banner--preview a")
        expect(page.locator(".gb-comparison").last).to_be_visible()


def test_editions_that_were_not_built_are_not_removed(review, monkeypatch):
    def build_less():
        monkeypatch.setenv("GUIDEBOOK_EDITIONS", "default")

    before = docusaurus(versioned("Old."))
    with review(before, versioned("New."), build_less, **VERSIONED) as page:
        expect(page.locator(".gb-totals")).to_contain_text("1 changed, 0 added, 0 moved, 0 removed.")
        expect(page.locator(".gb-totals")).to_contain_text("Not compared, as they were not built")
        expect(page.locator(".gb-summary")).to_have_text("Nothing broke.")


def test_a_page_that_could_not_be_fetched_says_so(review, tmp_path):
    with review({"a.md": "# A"}, {"a.md": "# A\nMore."}, (tmp_path / "before/a/index.html").unlink) as page:
        expect(page.locator(".gb-change")).to_contain_text("The earlier page could not be fetched")


def test_findings_are_marked_in_a_preview_and_nowhere_in_production(site, review, monkeypatch):
    text = "# A\n\n[Fine](a.md) and [lost](gone.md).\n\n```mermaid\ngraph TD\nA --> (\n```\n\n"
    text += "```yaml\na: 1\n```\n\n```yaml\na: [1\n```"
    with review({"a.md": "# A"}, {"a.md": text}) as page:
        page.goto("a/")
        expect(page.locator("[data-gb-finding]")).to_contain_text(["lost", "A --> (", "a: [1"])
        expect(page.locator("[data-gb-finding] + .gb-finding")).to_contain_text(
            ["a.md, line 3", "a.md, line 7", "a.md, line 15"]
        )
    assert site.command("check").status == 1
    monkeypatch.delenv("GUIDEBOOK_PREVIEW")
    assert site.try_build().status == 1
    site.configure(checks={"broken-link": "warning", "diagram-error": "warning"}).build()
    assert [name for name, content in snapshot(site.out).items() if b"gb-finding" in content] == []

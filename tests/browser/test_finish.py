"""Tabs, the drawer, tables and other details of a page."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 380, "height": 700}}
LINKED = {"theme": {"name": "material", "font": False, "features": ["content.tabs.link"]}}


def tabs(**bodies):
    items = (
        f'<TabItem value="{name.lower()[:3]}" label="{name}">\n\n{text}\n\n</TabItem>'
        for name, text in bodies.items()
    )
    return f'<Tabs groupId="os">\n{"".join(items)}\n</Tabs>\n\n'


def test_the_chosen_tab_stays_chosen_and_in_its_place_and_all_tabs_print(site, visit):
    long = "Line\n\n" * 30
    pages = {
        "docs/a.md": tabs(macOS="Short", Linux=long) + long + tabs(macOS="Brew", Linux="Apt") + long,
        "docs/b.md": tabs(macOS="Brew", LinuxAndBSD="Apt"),
    }
    with visit(site.make(pages, source={"format": "docusaurus"}, mkdocs=LINKED)) as page:
        page.goto("a/")
        for name in ("Linux", "macOS", "Linux"):
            label = page.locator(".tabbed-labels label", has_text=name).last
            label.scroll_into_view_if_needed()
            top = label.bounding_box()["y"]
            label.click()
            page.wait_for_timeout(300)
            assert abs(label.bounding_box()["y"] - top) < 3
        page.goto("b/", wait_until="networkidle")
        expect(page.get_by_text("Apt")).to_be_visible()
        page.emulate_media(media="print")
        expect(page.get_by_text("Brew")).to_be_visible()


def test_the_keyboard_opens_the_drawer_which_has_the_top_links(site, visit):
    with visit(
        site.make({"a.md": "# A", "b.md": "# B"}, top_links=[{"label": "Bees", "to": "b"}]), **PHONE
    ) as page:
        page.goto("a/", wait_until="networkidle")
        page.locator(".md-header__button[for=__drawer]").focus()
        page.keyboard.press("Enter")
        expect(page.locator(".gb-drawer-links a", has_text="Bees")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(page.locator("#__drawer")).not_to_be_checked()


def test_a_wide_table_keeps_its_prose_readable(site, visit):
    row = f"| `{'a' * 40}` | `{'b' * 40}` | {'Some words of description. ' * 6} |"
    with visit(site.make({"a.md": f"|A|B|C|\n|-|-|-|\n{row}"}), **PHONE) as page:
        page.goto("a/")
        assert page.locator("td").last.bounding_box()["width"] > 250


def test_english_runs_left_to_right_in_an_arabic_edition(site, visit):
    files = {"content/own.md": "---\nlastmod: 2026-01-02\n---\n# Own"}
    with visit(site.make({"a.md": "# A"}, files=files, languages=["en", "ar"], last_changed=True)) as page:
        page.goto("ar/own/")
        expect(page.locator("h1")).to_have_css("direction", "ltr")
        expect(page.locator(".md-source-file")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_authors_and_later_pages_of_a_blog(site, visit):
    authors = "a: {name: Warden}\nagain: {name: Warden}\nidle: {name: Idle}\nb: {name: Keeper, page: true}"
    posts = {
        f"blog/2026-01-{day:02}-p.md": f"---\nauthors: [{key}]\n---\n# P{day}"
        for day, key in enumerate(["a", "again", "b"] * 4, 1)
    }
    files = {
        "docusaurus.config.js": "export default {presets: ['classic']}",
        "docs/a.md": "# A",
        "blog/authors.yml": authors,
    }
    with visit(site.make(files | posts, source={"format": "docusaurus", "blog": True})) as page:
        page.goto("blog/authors/")
        expect(page.locator(".gb-terms > *")).to_have_text(["Warden 8", "Keeper 4"])
        for width in (1280, 375):
            page.set_viewport_size({"width": width, "height": 500})
            page.click(".gb-terms a:has-text('Warden')")
            expect(page.locator(".gb-year:has(:target) a")).to_have_count(8)
            expect(page.locator(".gb-year a").first).to_be_in_viewport()
        for address, title in (
            ("blog/page/2/", "Blog, page 2 - Test"),
            ("404.html", "Page not found - Test"),
        ):
            page.goto(address)
            expect(page).to_have_title(title)

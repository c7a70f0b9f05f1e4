"""No guide vanishes from the navigation without a word."""

import pytest

from tests.support.repos import write

ZH = "i18n/zh/docusaurus-plugin-content-docs/current"
SIDEBAR = '{"docs": [{"type": "category", "label": "Manual", "items": ["Guide/feed", "Guide/dig"]}]}'


@pytest.mark.parametrize("is_translated", [True, False])
@pytest.mark.parametrize(
    ("settings", "order"),
    [
        ({"docs/Guide/_category_.json": '{"label": "Manual"}'}, ["Dig", "Feed"]),
        ({"sidebars.json": SIDEBAR}, ["Feed", "Dig"]),
    ],
)
def test_guides_keep_their_places_when_all_hand_copies_are_deleted(site, settings, order, is_translated):
    website = {"repo": "up", "format": "docusaurus"}
    site.make(
        settings
        | ({f"{ZH}/Guide/feed.md": "# Feed\n\n给鱼喂食。"} if is_translated else {})
        | {"docs/.keep": ""},
        sources={"website": website, "guides": {"repo": "code", "into": "Guide", "replace": True}},
        languages=["en", "zh"],
    )
    write(site.path / "code", {"feed.md": "# Feed", "dig.md": "# Dig"})
    site.build(strict=True)
    assert site.nav("/Guide/feed/") == site.nav("/zh/Guide/feed/") == [{"Manual": order}]


def test_a_page_that_nothing_leads_to_is_reported(site):
    pages = {"a.md": "[b](b.md)", "b.md": "# B", "c.md": "[d](d.md)", "d.md": "[c](c.md)", "e.md": "# E"}
    site.make(
        pages | {"f.md": "---\nunlisted: true\n---"},
        mkdocs={"nav": ["a.md"]},
        top_links=[{"label": "E", "to": "e"}],
    )
    assert [each["path"] for each in site.findings(code="page-unreachable")] == ["c.md", "d.md"]

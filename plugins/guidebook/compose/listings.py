"""The list of a chapter's pages."""

from guidebook.catalog.model import Listing
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.compose.urls import relative
from guidebook.formats.model import localized
from guidebook.templating import render_template


def listing_html(page: Listing, navigation: Navigation) -> str:
    chapter = navigation.led_by[page.id]
    items = _with_targets(navigation.by_chapter.get(chapter.id, []))
    return render_template(
        "guidebook/chapter.html",
        description=localized(chapter.descriptions, page.edition.language),
        cards=[_card(item, page, navigation) for item in items if item.page is not page],
    )


def _card(item: NavItem, listing: Listing, navigation: Navigation) -> dict[str, str]:
    target, description = item.url or "", None
    if item.page:
        target = f"/{item.page.address}"
        description = (
            item.page.guide.meta.get("description")
            if item.page.kind == "guide"
            else localized(navigation.led_by[item.page.id].descriptions, listing.edition.language)
        )
    return {
        "href": relative(listing.address, target[1:]) if target.startswith("/") else target,
        "label": item.label,
        "description": description if isinstance(description, str) else "",
    }


def _with_targets(items: list[NavItem]) -> list[NavItem]:
    return [
        found
        for item in items
        for found in ([item] if item.page or item.url else _with_targets(item.children or []))
    ]

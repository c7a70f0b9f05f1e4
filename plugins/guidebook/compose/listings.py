"""The list of a chapter's pages."""

from guidebook.catalog.model import Page
from guidebook.catalog.navigation import Navigation, NavItem
from guidebook.compose.urls import relative
from guidebook.formats.model import localized
from guidebook.templating import render_template


def listing_html(page: Page, navigation: Navigation) -> str:
    """Of the chapter that the page leads, or else of the one that it is in."""
    led = navigation.led_by.get(page.id)
    items = _with_targets(
        navigation.by_chapter.get(led.id if led else page.place.chapter if page.place else "", [])
    )
    return render_template(
        "guidebook/chapter.html",
        description=led and localized(led.descriptions, page.edition.language),
        cards=[_card(item, page, navigation) for item in items if not item.page or item.page.id != page.id],
    )


def description_of(page: Page, navigation: Navigation) -> str:
    description = (
        page.guide.meta.get("description")
        if page.kind == "guide"
        else localized(navigation.led_by[page.id].descriptions, page.edition.language)
    )
    return description if isinstance(description, str) else ""


def _card(item: NavItem, listing: Page, navigation: Navigation) -> dict[str, str]:
    target = f"/{item.page.address}" if item.page else item.url or ""
    return {
        "href": relative(listing.address, target[1:]) if target.startswith("/") else target,
        "label": item.label,
        "description": description_of(item.page, navigation) if item.page else "",
    }


def _with_targets(items: list[NavItem]) -> list[NavItem]:
    return [
        found
        for item in items
        for found in ([item] if item.page or item.url else _with_targets(item.children or []))
    ]

"""Build mkdocs.yml options that keep a copied page's title, order and aliases once its guide replaces it."""

import glob
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from guidebook.book import Book
from guidebook.catalog.model import Edition, GuidePage
from guidebook.catalog.navigation import NavItem, all_items
from guidebook.catalog.source_overlay import page_slug
from guidebook.config.options import PageOptions
from guidebook.editing.adding.copies import Copy, file_key
from guidebook.support.languages import by_language


class Appearance(Struct, frozen=True):
    """How a page appears on the site, apart from its text."""

    page: GuidePage
    title: str
    # The page's label in the navigation, or "" if it is not listed there.
    label: str
    description: str


def appearances(book: Book) -> dict[tuple[Edition, str], Appearance]:
    """Return the appearance of each page by its edition and id, starting with the default edition."""
    found = {}
    for edition in sorted(book.editions, key=lambda each: each != book.catalog.default):
        navigation = book.navigations[edition]
        labels = {item.page.id: item.label for item in all_items(navigation.items) if item.page}
        for name, page in book.catalog.editions[edition].pages.items():
            if page.kind == "guide":
                article, description = book.articles[page.guide], navigation.description(page)
                has_heading = article.has_top_heading and not navigation.override(page, "title")
                title = (has_heading and article.title) or navigation.title(page)
                found[edition, name] = Appearance(page, title, labels.get(name, ""), description)
    return found


def carried_options(before: Book, after: Book, copies: list[Copy]) -> dict[str, Any]:
    """Return `pages` and `redirects` options that apply the copies' titles, weights and aliases to guides."""
    keys, ids = {each.key for each in copies}, {each.page_id for each in copies}
    default, now = before.catalog.default.language, appearances(after)
    # The settings that each page would lose, by its id and then by language.
    lost: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    # `restored` has the addresses that a `slug` will bring back.
    redirects, restored = {}, set[str]()
    for (edition, name), old in appearances(before).items():
        if name not in ids or not (new := now.get((edition, name))):
            continue
        if file_key(old.page.guide) in keys and old.page.guide.language == edition.language:
            lost[name].setdefault(edition.language, dict(_lost_settings(old, new)))
        if "slug" in lost[name].get(default, ()):
            restored.add(f"/{old.page.address}")
        elif not after.catalog.page_at(old.page.address):
            redirects[f"/{old.page.address}"] = f"/{new.page.address}"
    configured = before.project.options.pages
    pages = {name: _page_options(each, default, configured.get(name)) for name, each in lost.items()}
    for key, each in before.redirects.by_key.items():
        target = redirects.get(each.target, each.target)
        has_page = target in restored or after.catalog.page_at(target)
        if key not in after.redirects.by_key and each.permanent and has_page:
            redirects[each.source] = target
    options = {"pages": {name: each for name, each in sorted(pages.items()) if each}, "redirects": redirects}
    return {key: value for key, value in options.items() if value}


def _page_options(lost: dict[str, dict[str, Any]], default: str, old: PageOptions | None) -> dict[str, Any]:
    """Merge a page's lost settings, which are given by language. Only texts can differ between languages.

    The texts that `old` has for other languages are kept.
    """
    options = dict(lost.get(default, {}))
    if old and old.slug is not None:
        options.pop("slug", None)
    for key in ("title", "label", "description"):
        texts = {language: each[key] for language, each in lost.items() if key in each}
        if texts:
            texts = by_language(getattr(old, key, None), default) | texts
        if texts.keys() - {default}:
            options[key] = texts
    return options


def _lost_settings(old: Appearance, new: Appearance) -> Iterator[tuple[str, object]]:
    # Compare the slugs too, since a translation that stays may be all that keeps the address.
    is_moved = old.page.address != new.page.address or page_slug(old.page.guide) != page_slug(new.page.guide)
    if is_moved and old.page.guide.route.address is None:
        yield "slug", page_slug(old.page.guide)
    if old.title != new.title:
        yield "title", old.title
    # Setting `title` above changes the navigation label too. Set `label` only if the resulting label would
    # differ from the old one.
    if old.label and old.label != (old.title if old.title != new.title else new.label):
        yield "label", old.label
    if old.description and old.description != new.description:
        yield "description", old.description.strip()
    if old.description and old.page.guide.lead.strip() == old.description.strip() and not new.page.guide.lead:
        yield "lead", True
    if (weight := old.page.guide.nav.weight) is not None and weight != new.page.guide.nav.weight:
        yield "weight", int(weight) if weight == int(weight) else weight
    if old.page.guide.is_unlisted and not new.page.guide.is_unlisted:
        yield "unlisted", True
    elif new.label and not old.label:
        yield "in_nav", False


def carried_order(before: Book, after: Book) -> dict[str, Any]:
    """Return a `chapters` option that gives each reordered chapter its old order."""
    configured, chapters = before.project.options.chapters, dict[str, dict[str, Any]]()
    for name, entries in reordered_chapters(before, after).items():
        if name in configured and configured[name].pages:
            continue
        # The option cannot name a link to another site.
        items = [each for each in entries if each.id]
        pages = [each.id for each in items if each.page and each.page.id == each.id]
        if patterns := [glob.escape(each.removeprefix(f"{name}/")) for each in pages]:
            chapters.setdefault(name, {})["pages"] = patterns
        # `pages` puts the pages first, so move each subchapter back to its neighbour.
        for place, item in enumerate(items):
            if item.id not in pages and (place or pages):
                neighbour = {"after": items[place - 1].id} if place else {"before": pages[0]}
                chapters.setdefault(item.id, {}).update(neighbour)
    return {"chapters": chapters} if chapters else {}


def reordered_chapters(before: Book, after: Book) -> dict[str, list[NavItem]]:
    """Return the old entries of each chapter in which these entries have changed places."""
    old, new = (book.navigations[before.catalog.default].by_chapter for book in (before, after))
    found = {}
    for name, items in old.items() if before.project.own.nav is None else ():
        now = [each.id or each.url for each in new.get(name, ())]
        former = [each for each in items if (each.id or each.url) and (each.id or each.url) in now]
        if former != sorted(former, key=lambda each: now.index(each.id or each.url)):
            found[name] = former
    return found

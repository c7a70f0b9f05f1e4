"""Generate the initial home page of a website for `guidebook init`."""

from typing import Any

from guidebook.book import Book
from guidebook.catalog.model import Edition, Page
from guidebook.catalog.navigation import NavItem
from guidebook.compose.listings import summary_of
from guidebook.compose.urls import encoded
from guidebook.reading.audience import first_step
from guidebook.reading.identity import Identity
from guidebook.reading.markdown.model import Article
from guidebook.reading.model import STANDALONE, Guide, localized
from guidebook.support.languages import words_for
from guidebook.support.yaml_text import as_yaml

_CARDS = 6
_DOCUMENTATION = ("docs", "doc", "documentation")
# Icons for chapters, chosen by a word in the chapter's name.
_ICONS = (
    ("start", "rocket-launch-outline"),
    ("intro home about overview", "compass-outline"),
    ("install deploy setup", "download-outline"),
    ("concept architecture design", "lightbulb-outline"),
    ("feature", "star-outline"),
    ("tutorial lab example", "school-outline"),
    ("ecosystem integration plugin", "puzzle-outline"),
    ("develop api reference cli", "code-braces"),
    ("contribut community", "account-group-outline"),
    ("trouble faq", "lifebuoy"),
)


def page_at_root(book: Book) -> Page | None:
    return book.catalog.page_at("/") or book.catalog.page_at(book.catalog.default.language)


def home_pages(book: Book, identity: Identity) -> dict[str, str]:
    """Return the text of a new home page for each language, by its file name in `docs_dir`.

    Return nothing if the site already has a usable home page.
    """
    catalog, page = book.catalog, page_at_root(book)
    if page and page.id in catalog.editions[catalog.default].blogs.lists:
        return {}
    if page and page.kind == "guide" and _is_usable(page.guide, book):
        return {}
    files = {}
    for language in catalog.languages:
        name = "index.md" if language == catalog.default.language else f"index.{language}.md"
        files[name] = f"---\n{as_yaml(_front_matter(book, identity, language))}\n---\n"
    return files


def _is_usable(home: Guide, book: Book) -> bool:
    """Whether an existing home page can stay.

    It cannot if it is empty, or if it opens with a component, which lays the page out for upstream's theme.
    A page with a code block is taken to be a guide, and stays.
    """
    lines = (each.strip() for each in home.body.split("\n"))
    first = next((each for each in lines if each and not each.startswith(("#", "<!--", "import "))), "")
    opens_with_component = book.articles.component_uses(home) and first.startswith(("{{", "<"))
    is_laid_out = opens_with_component and "```" not in home.body
    return home.source.is_own or (_shows_something(book.articles[home]) and not is_laid_out)


def _shows_something(article: Article) -> bool:
    return bool(article.links or article.headings or any(each.text for each in article.sections))


def _front_matter(book: Book, identity: Identity, language: str) -> dict[str, Any]:
    project, catalog = book.project, book.catalog
    contents, words = catalog.editions[Edition(catalog.default.version, language)], words_for(language, {})
    navigation = book.navigations[contents.edition]
    items = [each for each in navigation.items if each.page and each.page is not contents.front]
    chapters = ([each for each in items if each.children] or items)[:_CARDS]
    buttons = (
        [{"label": words["get_started"], "to": _link(book, _first_guide(_entrance(items)))}] if items else []
    )
    if url := identity.repo_url:
        buttons.append({"label": "GitHub" if "//github.com/" in url else "Git", "to": url})
    tagline = localized(identity.texts.get("site_description", {}), language) or project.description
    logo = identity.logo if identity.logo in catalog.static and not identity.is_logo_white else None
    hero = {"title": project.name, "text": tagline, "image": logo and f"/{logo}", "buttons": buttons}
    if logo and identity.logo_has_name and tagline:
        # The logo in the header already spells out the site's name. So the hero (the banner at the top of the
        # page) gets the tagline as its title, and no logo.
        hero |= {"title": tagline, "text": "", "image": ""}
    cards = [
        {
            "title": each.label,
            "text": navigation.description(each.page) or summary_of(each, book),
            "icon": _icon(each.id),
            "to": _link(book, each.page),
        }
        for each in chapters
        if each.page
    ]
    sections: list[dict[str, Any]] = [{"title": words["documentation"], "cards": cards}]
    sections += [{"title": words["latest_posts"], "posts": 3}] if contents.blogs.posts else []
    return {
        "standalone": True,
        "hero": {key: value for key, value in hero.items() if value},
        "sections": sections,
    }


def _entrance(items: list[NavItem]) -> NavItem:
    """Return the navigation entry that the "Get started" button should lead to."""
    guides = [each for each in items if not each.id.startswith(STANDALONE)] or items
    if named := [each for each in items if each.id.removeprefix(f"{STANDALONE}/").lower() in _DOCUMENTATION]:
        return named[0]
    first = guides[0].page
    if first and first.place and (first.place.weight is not None or first.place.order):
        return guides[0]
    # Upstream sets no order, so the first entry is only first alphabetically. Prefer an entry that is named
    # like an introduction, and then a chapter.
    return min(guides, key=lambda each: (first_step(each.id) is None, not each.children))


def _first_guide(item: NavItem) -> Page:
    assert item.page
    inner = next((each for each in item.children or () if each.page), None)
    return _first_guide(inner) if inner and item.page.kind == "listing" else item.page


def _link(book: Book, page: Page) -> str:
    """Return the page's address in the default language. The link resolver adapts it to each language."""
    return f"/{encoded(book.catalog.editions[book.catalog.default].pages.get(page.id, page).address)}"


def _icon(chapter: str) -> str:
    icons = (icon for words, icon in _ICONS if any(word in chapter.lower() for word in words.split()))
    return f"material/{next(icons, 'book-open-outline')}"
